"""`/fight`, and the buttons under its tracker."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from discord import app_commands

from bot.chat.commands.campaign.post import pinging
from bot.chat.commands.fights import tracker
from bot.chat.commands.fights.tracker import (
    FIGHT_BACK,
    FIGHT_JOIN,
    FIGHT_NEXT,
    FIGHT_REFRESH,
    FIGHT_VIEW,
)
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.suggesting import character_names, containing, suggester
from bot.core.message import Message, term
from bot.core.refusal import Refusal
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.fights import fight_view, fighting, roster
from bot.play.fights.fighting import Joined, Joiner
from bot.render.text.fights import joined_text, left_text, over_text, turn_text

group = app_commands.Group(name="fight", description="Turn order, rounds and effects")
WHO = term("One or several: Ogre, Goblin. Goblin alone means every numbered Goblin")
First: TypeAlias = Callable[[], Awaitable[None]] | None
"""What a panel does once the change is made, ahead of the replies."""
Order = app_commands.Range[str, 1, 200]


async def _own(context: Context) -> Joiner:
    return await finding.active(context) or context.caller.name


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
    await start_fight(
        interaction, await context_of(interaction), characters, party=party, order=order
    )


def _joined_reply(
    context: Context, joined: Joined, notes: Sequence[Message] = (), *, private: bool
) -> Reply:
    with speaking_to(private=private):
        return Reply(joined_text(context, joined, notes), private=private)


async def start_fight(
    interaction: Interaction,
    context: Context,
    characters: str | None,
    *,
    party: bool,
    order: str = "",
    first: First = None,
) -> None:
    players, left_out = await roster.party(context) if party else ([], None)
    named, fallen = await roster.named(context, characters)
    joiners = [*players, *named]
    joined = await fighting.start(context, joiners, order)
    if first:
        await first()
    # Anyone can read the options of a command whose answer is public.
    private = bool(fallen) or await fight_view.any_hidden(context, joiners, joined)
    notes = [note for note in (left_out, fallen) if note]
    if answered := private or party or any(result for _, result in joined):
        await respond(interaction, _joined_reply(context, joined, notes, private=private))
    await tracker.post(interaction, context, announced=answered)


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
    await join_fight(interaction, await context_of(interaction), characters, order, name)


async def join_fight(
    interaction: Interaction,
    context: Context,
    characters: str | None,
    order: str = "",
    name: str | None = None,
    *,
    first: First = None,
) -> None:
    named, fallen = await roster.named(context, characters)
    joiners: list[Joiner] = [*named, name] if name else [*named]
    if fallen and not joiners:
        raise Refusal(fallen)
    joiners = joiners or [await _own(context)]
    joined = await fighting.join(context, joiners, order)
    if first:
        await first()
    private = bool(fallen) or await fight_view.any_hidden(context, joiners, joined)
    notes = [fallen] if fallen else []
    await respond(interaction, _joined_reply(context, joined, notes, private=private))
    await tracker.keep_current(interaction, context)


@suggester
async def fighters(context: Context, interaction: Interaction, typed: str) -> list[str]:
    view = await fight_view.view(context, await fighting.load(context), public=True)
    return [typed.strip(), *containing(typed, (row.name for row in view.rows))]


@group.command(description="Leave the fight, or take others out of it")
@app_commands.describe(characters=WHO)
@app_commands.autocomplete(characters=fighters)
async def leave(interaction: Interaction, characters: str | None = None) -> None:
    context = await context_of(interaction)
    names = await fighting.leave(context, characters)
    with speaking_to(private=False):
        await respond(interaction, Reply(left_text(names)))
    await tracker.keep_current(interaction, context)


@group.command(name="next", description="End this turn or round; effects run down")
async def next_turn(interaction: Interaction) -> None:
    context = await context_of(interaction)
    with speaking_to(private=False):
        reply = Reply(turn_text(await fight_view.next_turn(context)))
    head = await pinging.heading(interaction.channel, await tracker.owed_pings(context))
    await respond(interaction, pinging.headed(head, reply))
    await tracker.keep_current(interaction, context)


@group.command(description="Bring the tracker down to here")
async def show(interaction: Interaction) -> None:
    context = await context_of(interaction)
    await tracker.post(interaction, context)


@group.command(description="End the fight")
async def end(interaction: Interaction) -> None:
    await end_fight(interaction, await context_of(interaction))


async def end_fight(interaction: Interaction, context: Context, first: First = None) -> None:
    fight = await fighting.end(context)
    if first:
        await first()
    with speaking_to(private=False):
        over = over_text(fight.clock.round)
    await respond(interaction, Reply(over))
    await tracker.retire(interaction.client, context, fight, f"-# {over}")
    await tracker.confide(interaction, context, fight)


@FIGHT_NEXT.handler
async def next_button(interaction: Interaction, id: int, steps: int) -> None:
    async with tracker.clicked(interaction, id) as context:
        await fighting.advance(context, id, steps)


@FIGHT_BACK.handler
async def back_button(interaction: Interaction, id: int, steps: int) -> None:
    async with tracker.clicked(interaction, id) as context:
        await fighting.go_back(context, id, steps)


@FIGHT_JOIN.handler
async def join_button(interaction: Interaction, id: int) -> None:
    async with tracker.clicked(interaction, id) as context:
        joiners = [await _own(context)]
        joined = await fighting.join(context, joiners, id=id)
    if any(result for _, result in joined):
        private = await fight_view.any_hidden(context, joiners, joined)
        await respond(interaction, _joined_reply(context, joined, private=private))


@FIGHT_REFRESH.handler
async def refresh_button(interaction: Interaction, id: int) -> None:
    async with tracker.clicked(interaction, id) as context:
        await fighting.load(context, id)


@FIGHT_VIEW.handler
async def view_button(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    fight = await fighting.load(context, id)
    view = await fight_view.view(context, fight, public=False)
    if view == await fight_view.view(context, fight, public=True):
        raise Refusal("The rest of that is for the GM.")
    await respond(interaction, Reply(private=True, box=tracker.box_of(view)))
    await tracker.confide(interaction, context, fight)
