"""Two connections: one for readers, and one that takes whole write transactions in turn."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Hashable,
    Iterable,
    Mapping,
    Sequence,
)
from contextlib import asynccontextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import aiosqlite

from bot.store.cache import UNKNOWN, Cache, Outdated, Uncommitted
from bot.store.failures import cause_of
from bot.store.group import Group, Queued, run
from bot.store.migrate import migrate

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

EVERY_GUILD = 0
"""For upkeep that spans guilds."""
_BUSY_MILLISECONDS = 1_000
_WAL_BYTES = 16 * 2**20
"""What the write-ahead log shrinks back to, after growing during a backup."""


class Reader:
    """Reads what is committed. Queries name the guild as `:guild`."""

    def __init__(self, database: Database, connection: aiosqlite.Connection, guild: int) -> None:
        self.database = database
        self.guild = guild
        self.cache: Cache | Uncommitted = database.cache
        self._connection = connection

    async def rows(self, sql: str, **values: Any) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, {"guild": self.guild, **values}))


def cached(
    read: Callable[[Reader, *Arguments], Awaitable[T]],
) -> Callable[[Reader, *Arguments], Awaitable[T]]:
    """Whoever changes what it reads calls `Writer.forget` with it and the same arguments."""

    @wraps(read)
    async def remembering(reader: Reader, /, *arguments: *Arguments) -> T:
        key = reader.guild, remembering, arguments
        found: T = reader.cache.get(key)
        return await reader.cache.fill(key, read(reader, *arguments)) if found is UNKNOWN else found

    return remembering


class Writer(Reader):
    """One open transaction. It sees its own writes, and those of all that came before it."""

    def __init__(self, database: Database, group: Group, guild: int) -> None:
        super().__init__(database, group.connection, guild)
        self.sheets_changed: set[int] = set()
        self._group = group
        self._queued: Queued = {}
        self._outdated = Outdated()
        self._marked = False
        self.cache = Uncommitted(database.cache, self._outdated, group.outdated)

    async def _catch_up(self) -> None:
        if not self._marked:
            await self._group.mark()
            self._marked = True
        await run(self._connection, self._queued)

    async def rows(self, sql: str, **values: Any) -> list[Any]:
        await self._catch_up()
        return await super().rows(sql, **values)

    async def many(self, sql: str, rows: Iterable[Iterable[Any]]) -> None:
        await self._catch_up()
        await self._connection.executemany(sql, rows)

    def queue(self, sql: str, rows: Mapping[Any, Sequence[Any]]) -> None:
        """Write rows before anything is next read, or else with the commit.

        They take the place of `{}`. Those of one statement go together, whichever transaction
        queued them, and a later row replaces an earlier one with its key.
        """
        if rows:
            self._queued.setdefault(sql, {}).update(rows)

    @property
    def last_deed(self) -> int:
        return self._group.last_deed

    def next_deed(self) -> int:
        self._group.last_deed += 1
        return self._group.last_deed

    def forget(self, read: object, *arguments: Hashable, now: Any = UNKNOWN) -> None:
        """`now` is what `read` would give once this has been committed, if that is at hand."""
        self._outdated.now[self.guild, read, arguments] = now

    def forget_all(self) -> None:
        self._outdated.everything = True

    def keep(self) -> None:
        for sql, rows in self._queued.items():
            self._group.queued.setdefault(sql, {}).update(rows)
        self._group.outdated.add(self._outdated)

    async def take_back(self, error: BaseException) -> None:
        # On such an error SQLite may have rolled the whole group back by itself.
        if cause_of(error):
            self._group.fail(error)
        elif self._marked:
            await self._group.take_back()


class Database:
    def __init__(self, reading: aiosqlite.Connection, writing: aiosqlite.Connection) -> None:
        self._reading = reading
        self._writing = writing
        self._turn = asyncio.Lock()
        self._group: Group | None = None
        self._ending: asyncio.Task[None] | None = None
        self._background: set[asyncio.Task[None]] = set()
        self.cache = Cache()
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
            await self._end_group()
            await self._reading.close()
            await self._writing.close()

    def read(self, guild: int) -> Reader:
        return Reader(self, self._reading, guild)

    @asynccontextmanager
    async def write(self, guild: int) -> AsyncIterator[Writer]:
        """Committed durably when the block ends. Never await Discord inside it."""
        refusal = None
        async with self._turn:
            group = self._group or await self._begin_group()
            group.check()
            writer = Writer(self, group, guild)
            try:
                yield writer
                writer.keep()
            except BaseException as error:
                await writer.take_back(error)
                if not isinstance(error, Exception):
                    raise
                refusal = error
        # A refusal waits too: "already applied" is untrue if that commit fails.
        await group.ended.wait()
        group.check()
        if refusal:
            raise refusal
        if writer.sheets_changed:
            self.on_sheets_changed(guild, writer.sheets_changed)

    async def _begin_group(self) -> Group:
        """It ends when all who are waiting by now have had their turn."""

        async def end_in_turn() -> None:
            async with self._turn:
                await self._end_group()

        group = self._group = Group(self._writing, self.cache)
        try:
            await group.begin()
        finally:
            self._ending = asyncio.create_task(end_in_turn())
        return group

    async def _end_group(self) -> None:
        group, self._group = self._group, None
        if group:
            await group.end()

    async def empty_log(self) -> None:
        """So that what was deleted does not linger in the write-ahead log."""
        async with self._turn:
            await self._end_group()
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
