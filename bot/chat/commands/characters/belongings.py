"""`/effect`, `/item` and `/sheet entry`."""

from discord import app_commands

from bot.chat.commands.characters.bookkeeping import HOLDERS, SEVERAL, TARGETS, report
from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names, entry_names, from_sheet
from bot.core.message import msg
from bot.core.names import name_key
from bot.play.characters import bookkeeping, finding, ledger
from bot.play.procedures import offers
from bot.rules.orders import Changes, Order, SetEffect, SetItem
from bot.sheets import belongings
from bot.sheets.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM


def _as_typed(*options: str | None) -> str:
    return ", ".join(filter(None, options))


@app_commands.command(description="Put an effect on a character, or end one")
@app_commands.describe(
    name="What it is called: Blessed",
    modifiers="What it adds to values: STR +2, Stealth -1",
    lasts="Game time: 3 rounds, 10 minutes. Without it, until ended",
    character=SEVERAL,
    end="End the effect instead",
)
@app_commands.autocomplete(name=entry_names(EFFECT), character=TARGETS)
async def effect(
    interaction: Interaction,
    name: str,
    modifiers: str | None = None,
    lasts: str | None = None,
    character: str | None = None,
    end: bool = False,
) -> None:
    context = await context_of(interaction)

    def propose(who: Character) -> Order:
        if end and not context.may_see(who.sheet):
            return Changes((Remove(who.id, EFFECT, name),))
        if end:
            return Changes(tuple(belongings.removal(who, EFFECT, name)))
        return SetEffect(name, modifiers, lasts)

    ids = await bookkeeping.ids_for(context, character)
    title = msg("End of an effect" if end else "Effect")
    typed = _as_typed(name, modifiers, lasts)
    await report(interaction, context, await offers.book(context, title, ids, propose, typed))


@app_commands.command(description="Add, change, use up or drop gear")
@app_commands.describe(
    name="The item, or several with commas between",
    count="3 sets how many, +5 adds, -1 uses one, 0 drops it",
    properties="Its numbers: bonus 1, damage 2, armour 1. stowed puts it away; stowed no, back",
    note="Anything else about it",
    character=SEVERAL,
)
@app_commands.autocomplete(name=entry_names(ITEM), character=HOLDERS)
async def item(
    interaction: Interaction,
    name: str,
    count: str | None = None,
    properties: str | None = None,
    note: str | None = None,
    character: str | None = None,
) -> None:
    def propose(who: Character) -> Order:
        first, *others = belongings.item_names(who, name)
        return SetItem(first, count, properties, note, tuple(others))

    context = await context_of(interaction)
    ids = await bookkeeping.ids_for(context, character, or_stash=True)
    typed = _as_typed(name, count, properties)
    await report(interaction, context, await offers.book(context, msg("Item"), ids, propose, typed))


@sheet.command(description="Add or remove a spell, talent, Drive or the like")
@app_commands.describe(
    kind="Which list: spell, talent, drive",
    name="What it is called",
    level="Its level, tier or points",
    note="Anything else about it",
    character=WHICH,
    remove="Take it off the sheet instead",
)
@app_commands.autocomplete(
    kind=from_sheet(lambda who: who.listed_kinds),
    name=from_sheet(lambda who: [e.name for e in who.sheet.entries if e.kind in who.listed_kinds]),
    character=character_names("change", several=True),
)
async def entry(
    interaction: Interaction,
    kind: str,
    name: str,
    level: app_commands.Range[int, 0, 1_000] | None = None,
    note: str | None = None,
    character: str | None = None,
    remove: bool = False,
) -> None:
    def propose(who: Character) -> Order:
        key = name_key(kind)
        listed = key if key in who.listed_kinds else key.removesuffix("s")
        changes = belongings.listed(who, listed, name, level, note)
        return Changes(tuple(belongings.removal(who, listed, name) if remove else changes))

    context = await context_of(interaction)
    ids = await finding.ids_of(context, character, "change")
    done = await ledger.change(context, msg("Edit"), ids, propose)
    await respond(interaction, done_reply(done, private=True))
