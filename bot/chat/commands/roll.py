"""`/roll`, and the buttons under a roll."""

from discord import app_commands

from bot import workload
from bot.chat.answering import acknowledge, announce, ask, respond, update
from bot.chat.client import Interaction, table_of
from bot.chat.controls import button
from bot.chat.registry import control
from bot.chat.replies import Field, Reply, filled_in, is_public, overflow
from bot.chat.suggesting import character_names, suggester
from bot.play import adjusting, audience, completion, effort, rolling
from bot.play.table import Table
from bot.store.rolls import Record, To
from bot.text.records import notice_text, record_text
from bot.text.rolls import MESSAGE_LIMIT

_rolling_again: set[tuple[int, str]] = set()


async def roll_reply(
    table: Table, record: Record, *, public: bool, room: int = MESSAGE_LIMIT
) -> Reply:
    """The caller has checked that the audience may view the record."""
    return await _worded(record, await audience.seen(table, record, public=public), public, room)


async def _text(record: Record, room: int = MESSAGE_LIMIT) -> tuple[str, str | None]:
    heavy = effort.is_heavy(result.check for result in record.results)
    return await workload.off_loop(lambda: record_text(record, room), when=heavy)


async def _worded(record: Record, shown: Record, public: bool, room: int = MESSAGE_LIMIT) -> Reply:
    text, whole = await _text(shown, room)
    items = [button("Roll again", "again", record.id), button("±", "adjust", record.id)]
    if not record.texts:
        items = []
    if record.secret:
        items.append(button("Reveal", "reveal", record.id))
    elif shown is not record:
        items.append(button("GM's view", "view", record.id))
    return Reply(text, items, not public, uploads=overflow(whole, record.spoiler))


async def deliver(interaction: Interaction, table: Table, record: Record) -> None:
    """Anyone can read the options of a public answer, so a secret is answered privately."""
    if record.to == "everyone":
        shown = await audience.seen(table, record, public=True)
        reply = await _worded(record, shown, public=True)
        if shown is not record:
            await respond(interaction, Reply((await _text(record))[0], private=True))
            await announce(interaction, reply)
        else:
            await respond(interaction, reply)
        return
    if audience.may_view(table, record):
        await respond(interaction, await roll_reply(table, record, public=False))
    else:
        again = [button("Roll again", "again", record.id)]
        await respond(interaction, Reply("Rolled. Only the GM can see the result.", again, True))
    if record.to != "me" and not table.alone:
        view = [button("View", "view", record.id)]
        await announce(interaction, Reply(notice_text(await rolling.noticed(table, record)), view))


@suggester
async def expressions(table: Table, interaction: Interaction, typed: str) -> list[str]:
    character = await rolling.roller_of(table, interaction.namespace.character)
    return await completion.complete(table, character, typed)


@app_commands.command(description="Roll dice: 2d6+3 vs Challenging, 4d12 s6 c10, stress d10+7")
@app_commands.describe(
    expression="Dice, numbers, names from your sheet, macros",
    character="Who rolls, if not the character you use here",
    to="Who sees it: everyone, only you, you and the GM, or only the GM (blind)",
    faces="Real dice that you threw, in order: 3, 4",
)
@app_commands.autocomplete(expression=expressions, character=character_names("change"))
async def roll(
    interaction: Interaction,
    expression: str,
    character: str | None = None,
    to: To = "everyone",
    faces: str | None = None,
) -> None:
    table = await table_of(interaction)
    roller = await rolling.roller_of(table, character)
    await deliver(interaction, table, await rolling.roll(table, [expression], roller, to, faces))


@control("again")
async def again(interaction: Interaction, id: str) -> None:
    click = interaction.user.id, id
    # The button may be used again and again, but not while its last roll is still on its way.
    if click in _rolling_again:
        await acknowledge(interaction)
        return
    _rolling_again.add(click)
    try:
        table = await table_of(interaction)
        await deliver(interaction, table, await rolling.again(table, int(id)))
    finally:
        _rolling_again.remove(click)


@control("view")
async def view(interaction: Interaction, id: str) -> None:
    table = await table_of(interaction)
    record = await rolling.view(table, int(id))
    await respond(interaction, await roll_reply(table, record, public=False))


@control("reveal")
async def reveal(interaction: Interaction, id: str) -> None:
    table = await table_of(interaction)
    record = await rolling.reveal(table, int(id))
    await update(interaction, Reply("Revealed."))
    await announce(interaction, await roll_reply(table, record, public=True))


@control("adjust")
async def adjust(interaction: Interaction, id: str) -> None:
    record = await adjusting.adjustable(await table_of(interaction), int(id))
    fields = [Field("modifier", "The modifier that was forgotten", 60, "+2", required=True)]
    if len(record.results) > 1:
        fields.append(Field("which", f"Which roll, 1 to {len(record.results)}", 3, "all of them"))
    await ask(interaction, "Adjust the roll", fields, "adjusted", id, record.times_adjusted)


@control("adjusted")
async def adjusted(interaction: Interaction, id: str, seen: str) -> None:
    table, typed = await table_of(interaction), filled_in(interaction)
    record = await adjusting.adjust(
        table, int(id), int(seen), typed["modifier"], typed.get("which", "")
    )
    public = is_public(interaction)
    await update(interaction, await roll_reply(table, record, public=public))
    if not public and not record.secret:
        await announce(interaction, await roll_reply(table, record, public=True))
