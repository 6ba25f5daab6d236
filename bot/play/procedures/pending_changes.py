"""Changes that wait for Apply, while the sheets they are for go on changing."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.play.characters import finding
from bot.play.context import Context
from bot.sheets.changing.changes import Adjust, Change, Put, Remove, address_of
from bot.sheets.sheet import EFFECT, Address
from bot.store import journal


async def anchored(context: Context, change: Change) -> Change:
    """With what it must remember of the sheet as it is now."""
    character = await finding.load(context, change.sheet, "target")
    if not isinstance(change, Put | Adjust | Remove):
        return change
    entry = character.sheet.index.get(address_of(change))
    # An effect is cast afresh, and an amount that is added begins its entry if need be.
    if entry is None or entry.kind == EFFECT or (isinstance(change, Adjust) and change.by > 0):
        return change
    if isinstance(change, Put):
        change = replace(change, base=entry)
    if entry.kind in character.listed_kinds:
        change = replace(change, as_of=await journal.latest_id(context.reader, character.id))
    return change


async def still_meant(context: Context, changes: Iterable[Change]) -> list[Change]:
    """Drop changes whose entry has gone and whose name is another's now, as a wound's may be."""
    made: dict[tuple[int, int], set[Address]] = {}
    meant = []
    for change in changes:
        if isinstance(change, Put | Adjust | Remove) and change.as_of:
            anchor = change.sheet, change.as_of
            if anchor not in made:
                since = await journal.of_sheet(context.reader, change.sheet, after=change.as_of)
                made[anchor] = journal.made_by(since)
            if address_of(change) in made[anchor]:
                continue
        meant.append(change)
    return meant
