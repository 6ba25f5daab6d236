"""`/effect`, `/item` and `/sheet entry`."""

from discord import app_commands

from bot.chat.commands.campaign.shelves import numbers_of
from bot.chat.commands.characters.bookkeeping import HOLDERS, SEVERAL, TARGETS, report
from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import (
    MOST,
    Suggestion,
    character_names,
    containing,
    entry_names,
    explained,
    from_sheet,
    named_sheet,
    suggester,
)
from bot.core.message import msg
from bot.core.names import name_key
from bot.play.campaign.library import armoury, shelves
from bot.play.characters import bookkeeping, finding, ledger
from bot.play.context import Context
from bot.play.procedures import offers
from bot.rules.orders import Changes, Order, SetEffect
from bot.sheets.as_typed import belongings
from bot.sheets.changing.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM
from bot.store.campaign import library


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


@suggester
async def _item_names(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
    """What the sheet has, then what the armoury has for its game."""
    who = (await named_sheet(context, interaction)).sheet
    own = containing(typed, (each.name for each in who.all(ITEM)))
    found = await shelves.search(
        context, "armoury", typed, await armoury.game_of(context, who), MOST
    )
    saved = await library.whole(context.reader, shelves.nearest_first(context, found))
    return [
        *own,
        *(
            explained(f'"{it.name}"' if "," in it.name else it.name, numbers_of(it) or it.game)
            for it in saved
        ),
    ]


@app_commands.command(description="Add, change, use up or drop gear")
@app_commands.describe(
    name="The item, or several with commas between",
    count="3 sets how many, +5 adds, -1 uses one, 0 drops it",
    properties="Its numbers: bonus 1, damage 2, armour 1. stowed puts it away; stowed no, back",
    note="Anything else about it",
    character=SEVERAL,
)
@app_commands.autocomplete(name=_item_names, character=HOLDERS)
async def item(
    interaction: Interaction,
    name: str,
    count: str | None = None,
    properties: str | None = None,
    note: str | None = None,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    propose = await armoury.orders(context, name, count, properties, note)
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
