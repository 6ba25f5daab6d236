"""The log of rolls. Public ones are committed in batches, after their reply has gone."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from bot.core import workload
from bot.store.engine.database import EVERY_GUILD, Database, Reader, Writer
from bot.store.engine.failures import Unavailable
from bot.store.records import MOST_BYTES, encode, secret_marks, texts_in
from bot.store.records import Record as Record
from bot.store.records import To as To
from bot.store.records import decode as decode

_Row: TypeAlias = tuple[int, int, int, int, int, int, bytes]
_Link: TypeAlias = tuple[int, int, int, int]
"""A row of `thrown_for`."""

SIZED = f"id, length(data), iif(length(data) <= {MOST_BYTES}, data, NULL)"
"""The columns to select: SQLite knows a blob's length without reading it. See `shrunk`."""
_PAUSE_SECONDS = 0.5
_RETRY_SECONDS = 10
_MOST_WAITING = 10_000
_MOST_WAITING_BYTES = 32_000_000
_ROWS_A_STATEMENT = 64


def _row(record: Record) -> _Row:
    r = record
    return r.id, r.guild, r.channel, r.user, r.sheet, r.at, encode(record)


async def put(writer: Writer, record: Record) -> None:
    await writer.many("INSERT OR REPLACE INTO rolls VALUES (?, ?, ?, ?, ?, ?, ?)", [_row(record)])
    await index_throwers(writer, [record])


async def index_throwers(writer: Writer, records: Iterable[Record]) -> None:
    """Note whom stored records were thrown for, besides whoever clicked."""
    await _insert_links(writer, [link for record in records for link in _links(record)])


def _links(record: Record) -> list[_Link]:
    others = {each.user for sides in record.throwers for each in sides} - {0, record.user}
    return [(record.id, user, record.guild, record.channel) for user in others]


async def _insert_links(writer: Writer, links: list[_Link]) -> None:
    if links:
        await writer.many("INSERT OR IGNORE INTO thrown_for VALUES (?, ?, ?, ?)", links)


async def _insert(writer: Writer, rows: list[_Row]) -> None:
    """Insert many rows to a statement, since between statements SQLite vies with the loop."""
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        marks = ", ".join(["(?, ?, ?, ?, ?, ?, ?)"] * len(some))
        # A roll that was adjusted meanwhile is already there.
        await writer.many(f"INSERT OR IGNORE INTO rolls VALUES {marks}", [[*chain(*some)]])


async def latest(reader: Reader, where: str, limit: int, **values: Any) -> list[Record]:
    sql = (
        f"SELECT {SIZED} FROM rolls WHERE guild = :guild AND {where} ORDER BY id DESC LIMIT :limit"
    )
    rows = await reader.rows(sql, limit=limit, **values)
    found = [data or await shrunk(reader, id) for id, _, data in rows]
    return [decode(data) for data in found if data]


async def among(reader: Reader, channel: int, ids: list[int], limit: int) -> list[Record]:
    """The latest of these records that were made in a channel, newest first."""
    where = "+channel = :channel AND id IN (SELECT value FROM json_each(:ids))"
    return await latest(reader, where, limit, channel=channel, ids=str(ids))


async def shrunk(reader: Reader, id: int) -> bytes | None:
    """Abridge an oversized row of the first release and store it so, or None if it has gone."""
    if isinstance(reader, Writer):
        return await _shrink(reader, id, off_loop=False)
    # One at a time, since each may take tens of megabytes until it is done.
    async with _shrinking.setdefault(reader.database, asyncio.Lock()):
        return await _shrink(reader, id, off_loop=True)


_shrinking: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()


async def _shrink(reader: Reader, id: int, *, off_loop: bool) -> bytes | None:
    rows = await reader.rows("SELECT data FROM rolls WHERE guild = :guild AND id = :id", id=id)
    old: bytes | None = rows[0][0] if rows else None
    if old is None or len(old) <= MOST_BYTES:
        return old
    data = await workload.off_loop(lambda: encode(decode(old)), when=off_loop)
    if off_loop:
        with suppress(Unavailable):
            async with reader.database.write(reader.guild) as writer:
                sql = "UPDATE rolls SET data = :data WHERE id = :id AND length(data) = :size"
                await writer.execute(sql, data=data, id=id, size=len(old))
    return data


async def latest_texts(reader: Reader, user: int, rolls: int) -> list[str]:
    """What a user typed for their latest rolls, newest first, passing over oversized rows."""
    sql = (
        f"SELECT {SIZED} FROM rolls WHERE guild = :guild AND user = :user "
        "ORDER BY id DESC LIMIT :rolls"
    )
    rows = await reader.rows(sql, user=user, rolls=rolls)
    return [text for _, _, data in rows if data for text in texts_in(data)]


async def secrets_around(reader: Reader, record: Record, seconds: int) -> int:
    """How many other secret rolls its user made in its channel, that long before or after it."""
    me, gm, blind = secret_marks()
    ((count,),) = await reader.rows(
        "SELECT count(*) FROM rolls INDEXED BY rolls_by_user WHERE guild = :guild AND user = :user "
        "AND channel = :channel AND id != :id AND abs(at - :at) <= :seconds "
        "AND (instr(data, :me) OR instr(data, :gm) OR instr(data, :blind))",
        user=record.user,
        channel=record.channel,
        id=record.id,
        at=record.at,
        seconds=seconds,
        me=me,
        gm=gm,
        blind=blind,
    )
    return int(count)


async def leave_trace(writer: Writer, user: int) -> None:
    """Note that the user is named in this guild, so that `/privacy delete` looks here."""
    sql = "INSERT OR IGNORE INTO traces (user, guild) VALUES (:user, :guild)"
    await writer.execute(sql, user=user)


class RollLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[int, _Row] = {}
        self._links: dict[int, list[_Link]] = {}
        self._bytes = 0
        self._draining = False

    def add(self, record: Record) -> None:
        if len(self._waiting) < _MOST_WAITING and self._bytes < _MOST_WAITING_BYTES:
            row = self._waiting[record.id] = _row(record)
            self._bytes += len(row[-1])
            if record.throwers:
                self._links[record.id] = _links(record)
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
                    links = [*chain(*self._links.values())]
                    await _insert(writer, list(batch.values()))
                    await _insert_links(writer, links)
                for id in batch:
                    self._waiting.pop(id, None)
                    self._links.pop(id, None)
                self._bytes = sum(len(row[-1]) for row in self._waiting.values())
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
