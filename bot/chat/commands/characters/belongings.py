"""`/effect`, `/item` and `/sheet entry`."""

from collections.abc import Callable

from discord import app_commands

from bot.chat.commands.characters.bookkeeping import SEVERAL, TARGETS
from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import entry_names, from_sheet
from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.play.characters import finding, ledger
from bot.rules.orders import Changes, Order, SetEffect, SetItem
from bot.sheets import belongings
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM


async def _change(
    interaction: Interaction,
    title: Message,
    names: str | None,
    propose: Callable[[Character], Order],
    private: bool = False,
) -> None:
    context = await context_of(interaction)
    ids = await finding.ids_of(context, names, "change")
    await respond(
        interaction, done_reply(await ledger.change(context, title, ids, propose), private=private)
    )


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
    def propose(who: Character) -> Order:
        if end:
            return Changes(tuple(belongings.removal(who, EFFECT, name)))
        return SetEffect(name, modifiers, lasts)

    await _change(interaction, msg("Effect"), character, propose)


@app_commands.command(description="Add, change, use up or drop gear")
@app_commands.describe(
    name="The item, or several with commas between",
    count="3 sets how many, +5 adds, -1 uses one, 0 drops it",
    properties="Its numbers: bonus 1, damage 2, armour 1. stowed puts it away; stowed no, back",
    note="Anything else about it",
    character=SEVERAL,
)
@app_commands.autocomplete(name=entry_names(ITEM), character=TARGETS)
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

    await _change(interaction, msg("Item"), character, propose)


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
    character=TARGETS,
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

    await _change(interaction, msg("Edit"), character, propose, private=True)
