"""Two connections: one for readers, and one that takes whole write transactions in turn."""

from __future__ import annotations

import asyncio
import logging
import sqlite3
from collections import Counter
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Hashable,
    Iterable,
    Sequence,
)
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite
from cachetools import LRUCache

from bot.refusal import Refusal
from bot.store.migrate import migrate

T = TypeVar("T")
log = logging.getLogger(__name__)

EVERY_GUILD = 0
"""For upkeep that spans guilds."""
_ROWS_A_STATEMENT = 64
_CACHED_THINGS = 4_096
_BUSY_MILLISECONDS = 1_000
_WAL_BYTES = 16 * 2**20
"""What the write-ahead log shrinks back to, after growing during a backup."""
_ABSENT: Any = object()


class Unavailable(Refusal):
    """The database could not do its part, and nothing was changed."""


def _unavailable(error: BaseException) -> Unavailable | None:
    causes = {
        sqlite3.SQLITE_FULL: "the host's disk is full",
        sqlite3.SQLITE_IOERR: "the host's disk is full or failing",
        sqlite3.SQLITE_READONLY: "the database is read-only",
        sqlite3.SQLITE_CANTOPEN: "the database cannot be opened",
        sqlite3.SQLITE_BUSY: "another program has locked the database",
    }
    cause = causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if cause is None:
        return None
    log.warning("The database is unavailable: %s (%s)", cause, error)
    return Unavailable(
        f"I can't save anything just now, because {cause}. Nothing was changed, and plain rolls "
        "still work. Try again soon, or tell whoever hosts me."
    )


class Reader:
    """Reads what is committed. Queries name the guild as `:guild`."""

    def __init__(self, database: Database, connection: aiosqlite.Connection, guild: int) -> None:
        self.database = database
        self.guild = guild
        self._connection = connection

    async def rows(self, sql: str, **values: Any) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, {"guild": self.guild, **values}))

    async def cached(self, key: Hashable, load: Callable[[], Awaitable[T]]) -> T:
        """Whoever changes what `load` reads calls `Writer.forget` with the same key."""
        database, guild = self.database, self.guild
        found: T = database.cache.get((guild, key), _ABSENT)
        if found is _ABSENT:
            commits = database.commits[guild]
            found = await load()
            if database.commits[guild] == commits:
                database.cache[guild, key] = found
        return found


class Writer(Reader):
    """One open transaction. It never trusts the cache."""

    def __init__(self, database: Database, connection: aiosqlite.Connection, guild: int) -> None:
        super().__init__(database, connection, guild)
        self.replaced: dict[Hashable, Any] = {}
        self.sheets_changed: set[int] = set()
        self.forgets_all = False

    async def many(self, sql: str, rows: Iterable[Iterable[Any]]) -> None:
        await self._connection.executemany(sql, rows)

    async def insert(self, into: str, rows: Sequence[Sequence[Any]]) -> None:
        """Many rows to a statement, since between statements the thread vies with the loop."""
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            batch = rows[start : start + _ROWS_A_STATEMENT]
            marks = ",".join([f"({','.join('?' * len(batch[0]))})"] * len(batch))
            values = [value for row in batch for value in row]
            await self._connection.execute_fetchall(f"INSERT {into} VALUES {marks}", values)

    async def cached(self, key: Hashable, load: Callable[[], Awaitable[T]]) -> T:
        return await load()

    def forget(self, key: Hashable, now: Any = _ABSENT) -> None:
        """`now` is what a reader would load once this has been committed, if that is at hand."""
        self.replaced[key] = now

    def forget_all(self) -> None:
        self.forgets_all = True


class Database:
    def __init__(self, reading: aiosqlite.Connection, writing: aiosqlite.Connection) -> None:
        self._reading = reading
        self._writing = writing
        self._turn = asyncio.Lock()
        self._failure: Exception | None = None
        self._background: set[asyncio.Task[None]] = set()
        self.cache: LRUCache[Hashable, Any] = LRUCache(_CACHED_THINGS)
        self.commits: Counter[int] = Counter()
        self.on_sheets_changed: Callable[[int, set[int]], None] = lambda guild, sheets: None

    @classmethod
    async def open(cls, path: Path) -> Database:
        await asyncio.to_thread(migrate, path)
        return cls(
            await _connect(path, "query_only = ON"), await _connect(path, "synchronous = FULL")
        )

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        async with self._turn:
            await self._reading.close()
            await self._writing.close()

    def read(self, guild: int) -> Reader:
        return Reader(self, self._reading, guild)

    @asynccontextmanager
    async def write(self, guild: int) -> AsyncIterator[Writer]:
        """Committed durably when the block ends. Never await Discord inside it."""
        failure_before = self._failure
        async with self._turn:
            # Those who queued behind a failure share it, rather than each waiting out the lock.
            if self._failure is not failure_before and self._failure:
                raise Unavailable(*self._failure.args)
            writer = Writer(self, self._writing, guild)
            try:
                await self._writing.execute_fetchall("BEGIN IMMEDIATE")
                yield writer
                await self._writing.commit()
            except BaseException as error:
                with suppress(sqlite3.Error):
                    await asyncio.shield(self._writing.rollback())
                if failure := _unavailable(error):
                    self._failure = failure
                    raise failure from error
                raise
            finally:
                self._drop_from_cache(writer)
            for key, now in writer.replaced.items():
                if now is not _ABSENT and not writer.forgets_all:
                    self.cache[guild, key] = now
        if writer.sheets_changed:
            self.on_sheets_changed(guild, writer.sheets_changed)

    def _drop_from_cache(self, writer: Writer) -> None:
        if writer.forgets_all:
            self.cache.clear()
            self.commits.update(list(self.commits))
        if writer.replaced or writer.forgets_all:
            self.commits[writer.guild] += 1
        for key in writer.replaced:
            self.cache.pop((writer.guild, key), None)

    async def empty_log(self) -> None:
        """So that what was deleted does not linger in the write-ahead log."""
        async with self._turn:
            with suppress(sqlite3.OperationalError):
                await self._writing.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")

    def later(self, work: Coroutine[Any, Any, None]) -> None:
        """Writing that no reply waits for."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)


async def _connect(path: Path, setting: str) -> aiosqlite.Connection:
    connection = await aiosqlite.connect(path, isolation_level=None)
    await connection.executescript(
        f"PRAGMA foreign_keys = ON; PRAGMA busy_timeout = {_BUSY_MILLISECONDS}; "
        f"PRAGMA secure_delete = ON; PRAGMA journal_size_limit = {_WAL_BYTES}; PRAGMA {setting}"
    )
    return connection
