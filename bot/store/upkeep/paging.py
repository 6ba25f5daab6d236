"""Reading all of a guild's rows, in pages small enough that no other request waits for one."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

import msgspec

from bot.core.frozen import Frozen
from bot.store.engine.database import Reader
from bot.store.rolls import SIZED

LISTED = "(SELECT value FROM json_each(:ids))"
_BYTES_A_PAGE = 200_000
_LEAST = -(2**63)


class Walk(Frozen, frozen=True):
    """A way through one table. Its index is on `group` and then `key`."""

    table: str
    index: str
    columns: str
    size: str
    group: str = "user"
    key: str = "id"
    most_rows: int = 200


ROLLS = Walk("rolls", "rolls_by_user", SIZED, "length(data)")
PLAYS = Walk("plays", "plays_by_user", "id, at, data", "length(data)", most_rows=50)
DEEDS = Walk("deeds", "deeds_by_user", "id", "length(title) + coalesce(length(setting), 0)")
SHEETS = Walk("sheets", "sheets_by_owner", "id, entries", "length(entries)", "owner", most_rows=10)
TABLES = Walk(
    "tables_and_decks",
    "tables_and_decks_by_owner",
    "id, data",
    "length(data)",
    "owner",
    most_rows=20,
)
LIBRARY = Walk("library", "library_by_owner", "id, entries", "length(entries)", "owner")
GAMES = Walk("games", "games_by_author", "id, text", "length(text)", "author", most_rows=20)
REVISIONS = Walk(
    "revisions",
    "revisions_by_sheet",
    "rowid, data, asked",
    "length(data) + coalesce(length(asked), 0)",
    group="sheet",
    key="deed",
)


def listed(ids: Iterable[int]) -> str:
    """The value of `:ids` in LISTED."""
    return msgspec.json.encode(list(ids)).decode()


async def pages(
    reader: Reader, walk: Walk, group: int, columns: str = "", **values: Any
) -> AsyncIterator[list[Any]]:
    """One user's rows, or one sheet's, oldest first. They may be changed between pages."""
    rest = (
        f"FROM {walk.table} INDEXED BY {walk.index} WHERE guild = :guild "
        f"AND {walk.group} = :group AND {walk.key} > :after"
    )
    sizes = f"SELECT {walk.key}, {walk.size} {rest} ORDER BY {walk.key} LIMIT {walk.most_rows}"
    page = f"SELECT {columns or walk.columns} {rest} AND {walk.key} <= :last ORDER BY {walk.key}"
    after = _LEAST
    while found := await reader.rows(sizes, group=group, after=after):
        total = 0
        for last, size in found:
            total += size
            if total >= _BYTES_A_PAGE or last == found[-1][0]:
                yield await reader.rows(page, group=group, after=after, last=last, **values)
                after, total = last, 0


async def every_page(reader: Reader, walk: Walk, columns: str = "") -> AsyncIterator[list[Any]]:
    """Everyone's rows, user by user."""
    sql = f"SELECT min({walk.group}) FROM {walk.table} WHERE guild = :guild AND {walk.group} > :at"
    group = _LEAST
    while (group := (await reader.rows(sql, at=group))[0][0]) is not None:
        async for page in pages(reader, walk, group, columns):
            yield page
