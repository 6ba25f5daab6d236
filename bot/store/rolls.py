"""The log of rolls. Public ones are committed in batches, after their reply has gone."""

import asyncio
from contextlib import suppress
from itertools import chain
from typing import Any, Literal, TypeAlias

import msgspec

from bot.dice.results import Result
from bot.dice.tree import Frozen
from bot.store.database import EVERY_GUILD, Database, Reader, Writer
from bot.store.failures import Unavailable
from bot.store.settings import Gm

To: TypeAlias = Literal["everyone", "me", "gm", "blind"]
_Row: TypeAlias = tuple[int, int, int, int, int, int, bytes]

_PAUSE_SECONDS = 0.5
_RETRY_SECONDS = 10
_MOST_WAITING = 10_000
_ROWS_A_STATEMENT = 64


class Record(Frozen, frozen=True):
    """What one command or message rolled. Fields may be added, never renamed or removed."""

    id: int
    guild: int
    channel: int
    user: int
    at: int
    who: str
    """The name it was shown under."""
    results: tuple[Result, ...]
    texts: tuple[str, ...] = ()
    """As typed. Empty for the rolls of a procedure."""
    sheet: int = 0
    to: To = "everyone"
    gms: tuple[Gm, ...] = ()
    """For a secret, the GMs at the time."""
    revealed: bool = False
    entered: bool = False
    """The faces were entered by hand."""
    spoiler: bool = False
    adjustments: tuple[str, ...] = ()
    thrown: tuple[Result, ...] = ()
    """Once adjusted: each result as it stood with the most dice, so that none is thrown twice."""

    @property
    def secret(self) -> bool:
        return self.to != "everyone" and not self.revealed


_encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Record).decode


def _row(record: Record) -> _Row:
    r = record
    return r.id, r.guild, r.channel, r.user, r.sheet, r.at, _encode(record)


async def put(writer: Writer, record: Record) -> None:
    await writer.many("INSERT OR REPLACE INTO rolls VALUES (?, ?, ?, ?, ?, ?, ?)", [_row(record)])


async def _insert(writer: Writer, rows: list[_Row]) -> None:
    """Many rows to a statement, since between statements SQLite's thread vies with the loop."""
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        marks = ", ".join(["(?, ?, ?, ?, ?, ?, ?)"] * len(some))
        # A roll that was adjusted meanwhile is already there.
        await writer.many(f"INSERT OR IGNORE INTO rolls VALUES {marks}", [[*chain(*some)]])


async def latest(reader: Reader, where: str, limit: int, **values: Any) -> list[Record]:
    sql = f"SELECT data FROM rolls WHERE guild = :guild AND {where} ORDER BY id DESC LIMIT :limit"
    return [decode(data) for (data,) in await reader.rows(sql, limit=limit, **values)]


async def latest_by(reader: Reader, user: int, limit: int) -> list[Record]:
    return await latest(reader, "user = :user", limit, user=user)


class RollLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[int, _Row] = {}
        self._draining = False

    def add(self, record: Record) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting[record.id] = _row(record)
        if not self._draining:
            self._draining = True
            self._database.later(self._drain())

    async def get(self, reader: Reader, id: int) -> Record | None:
        waiting = self._waiting.get(id)
        stored = await latest(reader, "id = :id", 1, id=id)
        if stored:
            return stored[0]
        return decode(waiting[-1]) if waiting and waiting[1] == reader.guild else None

    async def flush(self) -> bool:
        """Commit what is waiting, if the database can take it. Call it before reading the log."""
        if self._waiting:
            with suppress(Unavailable):
                async with self._database.write(EVERY_GUILD) as writer:
                    batch = self._waiting.copy()
                    await _insert(writer, list(batch.values()))
                for id in batch:
                    self._waiting.pop(id, None)
                return True
            return False
        return True

    async def _drain(self) -> None:
        try:
            while self._waiting:
                committed = await self.flush()
                if self._waiting:
                    await asyncio.sleep(_PAUSE_SECONDS if committed else _RETRY_SECONDS)
        finally:
            self._draining = False
