"""Saved monsters and items, each as a sheet, and the earlier versions that an undo may need."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import msgspec

from bot.core.names import name_key
from bot.sheets.sheet import Entry, Sheet
from bot.store.engine.connection import Statements
from bot.store.engine.database import Reader, cached

Shelf: TypeAlias = Literal["bestiary", "armoury"]
MOST_RETIRED = 2_000
"""Of one owner's, on each shelf. The oldest make way."""
HEADING = "id, name, game, owner, home, hidden, retired"
_LISTED = "(SELECT value FROM json_each(:listed))"
_IN_USE = "guild = :guild AND shelf = :shelf AND retired = 0"
_decode = msgspec.json.Decoder(tuple[Entry, ...]).decode


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def unpacked(row: Any) -> Sheet:
    """A row of `HEADING`, perhaps with its entries. A retired one is `deleted`."""
    id, name, game, owner, home, hidden, retired, *packed = row
    entries = _decode(packed[0]) if packed else ()
    return Sheet(name, game, entries, id, owner, True, bool(hidden), home, bool(retired))


async def _headings(reader: Reader, where: str, **values: Any) -> list[Sheet]:
    rows = await reader.rows(f"SELECT {HEADING} FROM library WHERE {where}", **values)
    return list(map(unpacked, rows))


@cached("library", size=lambda _: 0)
async def is_begun(reader: Reader) -> bool:
    """Most servers have saved nothing, and their `/item` need not look."""
    return bool(await reader.rows("SELECT 1 FROM library WHERE guild = :guild LIMIT 1"))


async def called(reader: Reader, shelf: Shelf, names: Iterable[str]) -> list[Sheet]:
    if not await is_begun(reader):
        return []
    keys = _json([*map(name_key, names)])
    return await _headings(reader, f"{_IN_USE} AND name_key IN {_LISTED}", shelf=shelf, listed=keys)


async def search(
    reader: Reader,
    shelf: Shelf,
    typed: str,
    *,
    user: int,
    homes: tuple[list[int], bool],
    game: str = "",
    limit: int = -1,
    skip: int = 0,
) -> list[Sheet]:
    """Headings with a word that starts as typed, less hidden ones, as for `sheets.search`."""
    return await _headings(
        reader,
        f"{_IN_USE} AND instr(' ' || name_key, ' ' || :key) AND :game IN ('', game) "
        f"AND (NOT hidden OR owner = :user OR (home IN {_LISTED}) != :all_but) "
        "ORDER BY name_key LIMIT :limit OFFSET :skip",
        shelf=shelf,
        key=name_key(typed),
        user=user,
        listed=_json(homes[0]),
        all_but=homes[1],
        game=game,
        limit=limit,
        skip=skip,
    )


async def headings(reader: Reader, shelf: Shelf, ids: Iterable[int]) -> list[Sheet]:
    """Retired ones too."""
    where = f"+guild = :guild AND +shelf = :shelf AND id IN {_LISTED}"
    return await _headings(reader, where, shelf=shelf, listed=_json([*ids]))


async def whole(reader: Reader, found: Sequence[Sheet]) -> list[Sheet]:
    """These, with their entries."""
    sql = f"SELECT {HEADING}, entries FROM library WHERE +guild = :guild AND id IN {_LISTED}"
    rows = await reader.rows(sql, listed=_json([each.id for each in found])) if found else []
    read = {row[0]: unpacked(row) for row in rows}
    return [read[each.id] for each in found if each.id in read]


async def count(reader: Reader, shelf: Shelf, owner: int) -> int:
    sql = f"SELECT count(*) FROM library WHERE {_IN_USE} AND owner = :owner"
    return int((await reader.rows(sql, shelf=shelf, owner=owner))[0][0])


def insert(statements: Statements, shelf: Shelf, sheet: Sheet) -> int:
    return statements.insert(
        "INSERT INTO library "
        "VALUES (NULL, :guild, :shelf, :key, :name, :game, :owner, :home, :hidden, 0, :entries)",
        **msgspec.structs.asdict(sheet) | {"entries": _json(sheet.entries)},
        shelf=shelf,
        key=name_key(sheet.name),
    )


def swap(statements: Statements, shelf: Shelf, old: Sequence[Sheet], back: Sequence[Sheet]) -> None:
    """Retire some and bring others back."""
    these = f"+guild = :guild AND id IN {_LISTED}"
    last = "SELECT max(retired) FROM library WHERE guild = :guild AND shelf = :shelf"
    for to, found in ((f"1 + ({last})", old), ("0", back)):
        statements.execute(
            f"UPDATE library SET retired = {to} WHERE {these}",
            shelf=shelf,
            listed=_json([each.id for each in found]),
        )
    for owner in {each.owner for each in old}:
        statements.execute(
            "DELETE FROM library WHERE id IN (SELECT id FROM library WHERE guild = :guild AND "
            "shelf = :shelf AND retired > 0 AND owner = :owner "
            "ORDER BY retired DESC LIMIT -1 OFFSET :kept)",
            shelf=shelf,
            owner=owner,
            kept=MOST_RETIRED,
        )
