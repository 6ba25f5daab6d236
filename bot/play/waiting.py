"""Changes that wait for Apply, while the sheets they are for go on changing."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.dice.names import name_key
from bot.play import characters
from bot.play.table import Table
from bot.sheets.changes import Adjust, Change, Put, Remove
from bot.sheets.sheet import EFFECT
from bot.store import journal


async def anchored(table: Table, change: Change) -> Change:
    """With what it must remember of the sheet as it is now."""
    character = await characters.load(table, change.sheet, "target")
    # An effect is cast afresh, so it has no base.
    if isinstance(change, Put) and change.entry.kind != EFFECT:
        return replace(change, base=character.sheet.index.get(change.entry.address))
    if (
        isinstance(change, Adjust | Remove)
        and change.kind in character.rules.listed_kinds
        and character.sheet.entry(change.kind, change.name)
    ):
        return replace(change, as_of=table.writer.last_deed)
    return change


async def still_meant(table: Table, changes: Iterable[Change]) -> list[Change]:
    """A closed wound's name goes to the next one, which is not what was treated."""
    return [change for change in changes if not await _is_outlived(table, change)]


async def _is_outlived(table: Table, change: Change) -> bool:
    if not isinstance(change, Adjust | Remove) or not change.as_of:
        return False
    # What adds to an entry would make it afresh anyway.
    if isinstance(change, Adjust) and change.by > 0:
        return False
    since = await journal.of_sheet(
        table.reader, change.sheet, after=change.as_of, limit=journal.MOST_SINCE
    )
    return (change.kind, name_key(change.name)) in journal.made_by(since)
