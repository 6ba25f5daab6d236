"""`/fight`, and the buttons under its tracker."""

from discord import app_commands

from bot.chat.answering import respond
from bot.chat.client import Interaction, table_of
from bot.chat.commands import tracker
from bot.chat.registry import control
from bot.chat.replies import Reply
from bot.chat.suggesting import character_names, containing, suggester
from bot.markup import either, escape, shorten
from bot.play import characters, fighting, lookups, tracking
from bot.play.fighting import Joiner
from bot.play.table import Table
from bot.refusal import Refusal
from bot.text.fights import joined_text, over_text, tracker_text, turn_text

group = app_commands.Group(name="fight", description="Turn order, rounds and effects")
WHO = "One or several: Ogre, Goblin. Goblin alone means every numbered Goblin"
Order = app_commands.Range[str, 1, 200]


async def _own(table: Table) -> Joiner:
    return await characters.active(table) or table.seat.name


async def _named(table: Table, names: str | None) -> list[Joiner]:
    return [*await characters.find_several(table, names, "change")] if names else []


async def _party(table: Table) -> list[Joiner]:
    table.require_gm("Bringing in the whole party")
    ids = [each.id for each in await lookups.party(table) if await characters.controls(table, each)]
    return [*await characters.load_all(table, ids)]


@group.command(
    description="Begin a fight in this channel, with a tracker that keeps itself current"
)
@app_commands.describe(
    characters=WHO,
    party="Bring in everyone who plays here, instead of each pressing Join",
    order="What everyone rolls for their place, if not the game's own rule: d20+dex",
)
@app_commands.autocomplete(characters=character_names("change", several=True))
async def start(
    interaction: Interaction, characters: str | None = None, party: bool = False, order: Order = ""
) -> None:
    table = await table_of(interaction)
    joiners = (await _party(table) if party else []) + await _named(table, characters)
    joined = await fighting.start(table, joiners, order)
    # Anyone can read the options of a command whose answer is public.
    private = await tracking.any_hidden(table, joiners, joined)
    if answered := private or any(result for _, result in joined):
        await respond(interaction, Reply(joined_text(joined), private=private))
    await tracker.post(interaction, table, announced=answered)


@group.command(description="Join the fight, or bring others into it")
@app_commands.describe(
    characters=WHO,
    order="A number or roll for their place, if not the usual; it also moves someone already in",
    name="Someone or something without a sheet: Bandits, Rising tide",
)
@app_commands.autocomplete(characters=character_names("change", several=True))
async def join(
    interaction: Interaction,
    characters: str | None = None,
    order: Order = "",
    name: str | None = None,
) -> None:
    table = await table_of(interaction)
    joiners = await _named(table, characters) + ([name] if name else []) or [await _own(table)]
    joined = await fighting.join(table, joiners, order)
    private = await tracking.any_hidden(table, joiners, joined)
    await respond(interaction, Reply(joined_text(joined), private=private))
    await tracker.keep_current(interaction, table)


@suggester
async def fighters(table: Table, interaction: Interaction, typed: str) -> list[str]:
    view = await tracking.view(table, await fighting.load(table), public=True)
    return [typed.strip(), *containing(typed, (row.name for row in view.rows))]


@group.command(description="Leave the fight, or take others out of it")
@app_commands.describe(characters=WHO)
@app_commands.autocomplete(characters=fighters)
async def leave(interaction: Interaction, characters: str | None = None) -> None:
    table = await table_of(interaction)
    names = await fighting.leave(table, characters)
    await respond(
        interaction, Reply(f"{escape(shorten(either(names, 'and'), 900))} left the fight.")
    )
    await tracker.keep_current(interaction, table)


@group.command(name="next", description="End this turn or round; effects run down")
async def next_turn(interaction: Interaction) -> None:
    table = await table_of(interaction)
    await respond(interaction, Reply(turn_text(await tracking.next_turn(table))))
    await tracker.keep_current(interaction, table)


@group.command(description="Bring the tracker down to here")
async def show(interaction: Interaction) -> None:
    await tracker.post(interaction, await table_of(interaction))


@group.command(description="End the fight")
async def end(interaction: Interaction) -> None:
    table = await table_of(interaction)
    fight = await fighting.end(table)
    over = over_text(fight.clock.round)
    await respond(interaction, Reply(over))
    await tracker.retire(interaction.client, table, fight, f"-# {over}")


@control("fight_next")
async def next_button(interaction: Interaction, id: str, steps: str) -> None:
    async with tracker.clicked(interaction, int(id)) as table:
        await fighting.advance(table, int(id), int(steps))


@control("fight_back")
async def back_button(interaction: Interaction, id: str, steps: str) -> None:
    async with tracker.clicked(interaction, int(id)) as table:
        await fighting.go_back(table, int(id), int(steps))


@control("fight_join")
async def join_button(interaction: Interaction, id: str) -> None:
    async with tracker.clicked(interaction, int(id)) as table:
        joiners = [await _own(table)]
        joined = await fighting.join(table, joiners, id=int(id))
    if any(result for _, result in joined):
        private = await tracking.any_hidden(table, joiners, joined)
        await respond(interaction, Reply(joined_text(joined), private=private))


@control("fight_refresh")
async def refresh_button(interaction: Interaction, id: str) -> None:
    async with tracker.clicked(interaction, int(id)) as table:
        await fighting.load(table, int(id))


@control("fight_view")
async def view_button(interaction: Interaction, id: str) -> None:
    table = await table_of(interaction)
    fight = await fighting.load(table, int(id))
    view = await tracking.view(table, fight, public=False)
    if view == await tracking.view(table, fight, public=True):
        raise Refusal("The rest of that is for the GM.")
    await respond(interaction, Reply(tracker_text(view), private=True))
