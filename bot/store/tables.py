"""A server's random tables and decks, and the earlier versions that an undo may bring back."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import msgspec

from bot.core.frozen import Frozen
from bot.core.names import name_key
from bot.rules.tables.decks import Deck
from bot.rules.tables.table import Table
from bot.store.engine.database import Reader, Writer

Kind: TypeAlias = Literal["table", "deck"]
Out: TypeAlias = dict[int, int]
"""The places of a deck's cards that are out, in order, each with the id of its draw's record."""

MOST_RETIRED = 30
"""Of one owner's, of each kind. The oldest make way."""
decode_table = msgspec.json.Decoder(Table).decode
decode_deck = msgspec.json.Decoder(Deck).decode
_decode_calls = msgspec.json.Decoder(tuple[str, ...]).decode
_decode_out = msgspec.json.Decoder(Out).decode
_HEADING = "SELECT id, kind, name, owner, home, calls FROM tables_and_decks"
_THIS = "guild = :guild AND id = :id"
_RETIRED = "FROM tables_and_decks WHERE guild = :guild AND owner = :owner AND kind = :kind"


class Heading(Frozen, frozen=True):
    """All of a table or deck but its rows or cards."""

    id: int
    kind: Kind
    name: str
    owner: int
    home: int
    calls: tuple[str, ...]


def _heading(row: Any) -> Heading:
    id, kind, name, owner, home, calls = row
    return Heading(id, kind, name, owner, home, _decode_calls(calls))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


async def in_use(reader: Reader, kind: Kind) -> dict[str, Heading]:
    """By key, in order of name."""
    sql = f"{_HEADING} WHERE guild = :guild AND kind = :kind AND NOT retired ORDER BY name_key"
    return {name_key(row[2]): _heading(row) for row in await reader.rows(sql, kind=kind)}


async def heading(reader: Reader, id: int) -> Heading | None:
    """Of one in use or retired."""
    rows = await reader.rows(f"{_HEADING} WHERE {_THIS}", id=id)
    return _heading(rows[0]) if rows else None


async def tables(reader: Reader, ids: Iterable[int]) -> dict[str, Table]:
    """By key."""
    rows = await reader.rows(
        "SELECT name_key, data FROM tables_and_decks "
        "WHERE +guild = :guild AND id IN (SELECT value FROM json_each(:ids))",
        ids=_json(list(ids)),
    )
    return {key: decode_table(data) for key, data in rows}


async def deck(reader: Reader, id: int) -> tuple[Deck, Out] | None:
    rows = await reader.rows(f"SELECT data, drawn FROM tables_and_decks WHERE {_THIS}", id=id)
    return (decode_deck(rows[0][0]), _decode_out(rows[0][1])) if rows else None


async def set_out(writer: Writer, id: int, out: Out) -> None:
    sql = f"UPDATE tables_and_decks SET drawn = :drawn WHERE {_THIS}"
    await writer.execute(sql, id=id, drawn=_json(out))


async def add(writer: Writer, made: Table | Deck, owner: int, home: int) -> int:
    """Store a new version and return its id. Whatever had its name has been retired."""
    ((id,),) = await writer.execute(
        "INSERT INTO tables_and_decks "
        "VALUES (NULL, :guild, :kind, :key, :name, :owner, :home, 0, :calls, '{}', :data) "
        "RETURNING id",
        kind=kind_of(made),
        key=name_key(made.name),
        name=made.name,
        owner=owner,
        home=home,
        calls=_json(made.calls),
        data=_json(made),
    )
    return int(id)


def kind_of(made: Table | Deck) -> Kind:
    return "table" if isinstance(made, Table) else "deck"


async def retire(writer: Writer, old: Heading) -> None:
    await writer.execute(
        f"UPDATE tables_and_decks SET retired = 1 + (SELECT max(retired) {_RETIRED}) WHERE {_THIS}",
        id=old.id,
        owner=old.owner,
        kind=old.kind,
    )


async def bring_back(writer: Writer, old: Heading) -> None:
    await writer.execute(f"UPDATE tables_and_decks SET retired = 0 WHERE {_THIS}", id=old.id)


async def prune(writer: Writer, owner: int, kind: Kind) -> None:
    await writer.execute(
        f"DELETE FROM tables_and_decks WHERE id IN (SELECT id {_RETIRED} AND retired "
        "ORDER BY retired DESC LIMIT -1 OFFSET :kept)",
        owner=owner,
        kind=kind,
        kept=MOST_RETIRED,
    )
