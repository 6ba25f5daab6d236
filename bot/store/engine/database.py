"""Two connections: one for readers, and one on which transactions take turns to write."""

from __future__ import annotations

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from contextvars import Context
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from bot.rules.catalogue import Catalogue
from bot.store.engine.cache import UNKNOWN, Cache, Topic, watching_script
from bot.store.engine.connection import Connection, Statements
from bot.store.engine.failures import cause_of
from bot.store.engine.group import Group
from bot.store.engine.migrate import migrate
from bot.store.engine.sweeping import BYTES_AT_ONCE, Sweeper

log = logging.getLogger(__name__)
T = TypeVar("T")
Id = TypeVarTuple("Id")

EVERY_GUILD = 0
"""For upkeep that spans guilds."""
SWEEP_TRIES = 200
_SWEEP_PAUSE_SECONDS = 0.25
_BUSY_MILLISECONDS = 1_000
_WAL_BYTES = 16 * 2**20
"""What the write-ahead log shrinks back to, after growing during a backup."""


class Reader:
    """Reads what is committed. Queries name the guild as `:guild`."""

    def __init__(self, database: Database, connection: Connection, guild: int) -> None:
        self.database = database
        self.guild = guild
        self.cache: Cache | None = database.cache
        self._connection = connection

    async def rows(self, sql: str, **values: Any) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, {"guild": self.guild, **values}))


def cached(
    topic: Topic, size: Callable[[Any], int]
) -> Callable[[Callable[[Reader, *Id], Awaitable[T]]], Callable[[Reader, *Id], Awaitable[T]]]:
    """Keep what a function reads until a commit touches its topic. `size` estimates its bytes."""

    def decorate(
        read: Callable[[Reader, *Id], Awaitable[T]],
    ) -> Callable[[Reader, *Id], Awaitable[T]]:
        async def measured(reader: Reader, *id: *Id) -> tuple[T, int]:
            found = await read(reader, *id)
            return found, size(found)

        @wraps(read)
        async def remembering(reader: Reader, /, *id: *Id) -> T:
            if reader.cache is None:
                return await read(reader, *id)
            key: Any = (reader.guild, topic, *(id or (0,)))
            found: T = reader.cache.get(key)
            return (
                await reader.cache.fill(key, measured(reader, *id)) if found is UNKNOWN else found
            )

        return remembering

    return decorate


class Writer(Reader):
    """One open transaction. It reads SQLite, never the cache, and sees its own writes.

    It has its guild to itself throughout, and the writing connection only from its first write.
    So do slow work before writing, and no other guild waits for it.
    """

    def __init__(self, database: Database, connection: Connection, guild: int) -> None:
        super().__init__(database, connection, guild)
        self.cache = None
        self.group: Group | None = None
        self.games: Catalogue | None = None
        """The guild's, as this transaction has them. `store.games` fills it in."""

    async def at_once(self, work: Callable[[Statements], T]) -> T:
        """Run statements that write, in one trip to SQLite's thread. `work` is called there."""
        guild, is_first = self.guild, self.group is None
        if self.group is None:
            self.group = await self.database.join_group()
            self._connection = self.group.connection
        return await self.group.run(
            lambda connection: work(Statements(connection, guild)), is_first=is_first
        )

    async def execute(self, sql: str, **values: Any) -> list[Any]:
        """A statement that writes, and the rows that it returns."""
        return await self.at_once(lambda statements: statements.execute(sql, **values))

    async def many(self, sql: str, rows: Iterable[Iterable[Any]]) -> None:
        await self.at_once(lambda statements: statements.many(sql, rows))

    async def take_back(self, error: BaseException) -> None:
        # On such an error SQLite may have rolled the whole group back by itself.
        if self.group and cause_of(error):
            self.group.fail(error)
        elif self.group:
            await self.group.take_back()


class Database:
    def __init__(
        self,
        reading: Connection,
        writing: Connection,
        shipped: Catalogue,
        sweeper: Sweeper,
    ) -> None:
        self._sweeper = sweeper
        self._sweeping = asyncio.Lock()
        self.needs_sweep = True
        """Deleted data may linger in the file. At a start it may, since a kill can end a sweep."""
        self._reading = reading
        self._writing = writing
        self._guilds: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._in_transaction: set[asyncio.Task[Any] | None] = set()
        self._turn = asyncio.Lock()
        self._group: Group | None = None
        self._last_failed: Group | None = None
        self._ending: asyncio.Task[None] | None = None
        self._background: set[asyncio.Task[None]] = set()
        self.cache = Cache()
        self.shipped = shipped
        self.on_sheets_changed: Callable[[int, set[int]], None] = lambda guild, sheets: None

    @classmethod
    async def open(cls, path: Path, shipped: Catalogue) -> Database:
        await asyncio.to_thread(migrate, path)
        sweeper = Sweeper(path)
        reading = await _connect(path, "PRAGMA query_only = ON")
        writing = await _connect(
            path, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;" + watching_script()
        )
        return cls(reading, writing, shipped, sweeper)

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        async with self._turn:
            await self._end_group()
            await self._reading.close()
            await self._writing.close()
            self._sweeper.close()

    def read(self, guild: int) -> Reader:
        return Reader(self, self._reading, guild)

    @asynccontextmanager
    async def write(self, guild: int) -> AsyncIterator[Writer]:
        """Committed durably when the block ends. Never await Discord inside it."""
        task, failed_before = asyncio.current_task(), self._last_failed
        if task in self._in_transaction:
            raise RuntimeError("A transaction inside another would wait for it for ever")
        self._in_transaction.add(task)
        try:
            async with self._guilds.setdefault(guild, asyncio.Lock()):
                # Those who waited through a failure share it, rather than each timing out in turn.
                if self._last_failed and self._last_failed is not failed_before:
                    self._last_failed.check()
                writer = Writer(self, self._reading, guild)
                try:
                    yield writer
                except BaseException as error:
                    await self._leave_group(writer, error)
                    raise
                await self._leave_group(writer, None)
        finally:
            self._in_transaction.remove(task)
        if writer.group:
            self._announce(guild, writer.group)

    def _announce(self, guild: int, group: Group) -> None:
        if ids := {id for of, topic, id in group.outdated if (of, topic) == (guild, "sheet")}:
            self.on_sheets_changed(guild, ids)

    async def join_group(self) -> Group:
        """Wait for the writing connection. A group ends when all who waited have had a turn."""

        async def end_in_turn() -> None:
            async with self._turn:
                await self._end_group()

        await self._turn.acquire()
        if self._group is None:
            self._group = Group(self._writing, self.cache)
            self._ending = asyncio.create_task(end_in_turn(), context=Context())
        return self._group

    async def _leave_group(self, writer: Writer, error: BaseException | None) -> None:
        """Give the connection up, and keep the guild until what was written can be read."""
        if (group := writer.group) is None:
            return
        try:
            if error:
                await writer.take_back(error)
        finally:
            self._turn.release()
        if error is None or group.failure:
            try:
                await group.ended.wait()
            except asyncio.CancelledError:
                await group.ended.wait()
                raise
        if error is None or cause_of(error):
            group.check()

    async def _end_group(self) -> None:
        group, self._group = self._group, None
        if group:
            await group.end()
            if group.failure and cause_of(group.failure):
                self._last_failed = group

    async def sweep(self) -> bool:
        """Overwrite what deleted rows have left in the file and its log, between other writes.

        False if it had to give up, as it does behind a long backup. Callers who wait share a sweep.
        """
        self.needs_sweep = True
        async with self._sweeping:
            if self.needs_sweep:
                self.needs_sweep = swept = False
                try:
                    swept = await self._sweep()
                except (OSError, sqlite3.Error) as error:
                    log.warning("The database's unused space could not be overwritten: %s", error)
                finally:
                    self.needs_sweep |= not swept
                return swept
        return True

    async def _sweep(self) -> bool:
        sweeper, start = self._sweeper, 0
        while start < sweeper.size:
            if not await self._between_writes(partial(sweeper.clear, start)):
                return False
            start += BYTES_AT_ONCE
        await asyncio.to_thread(sweeper.make_durable)
        return await self._between_writes(sweeper.empty_log)

    async def _between_writes(self, step: Callable[[], bool]) -> bool:
        """Try a step of the sweep until nothing is in its way, or it has been tried too often."""

        async def attempt() -> bool:
            async with self._turn:
                await self._end_group()
                try:
                    return await asyncio.to_thread(step)
                finally:
                    await self._writing.execute_fetchall("PRAGMA shrink_memory")

        for _ in range(SWEEP_TRIES):
            # A thread cannot be cancelled, so the turn must be kept until it has ended.
            if await asyncio.shield(attempt()):
                return True
            await asyncio.sleep(_SWEEP_PAUSE_SECONDS)
        return False

    def later(self, work: Coroutine[Any, Any, None]) -> None:
        """Writing that no reply waits for, and that is no part of the request that began it."""
        task = asyncio.create_task(work, context=Context())
        self._background.add(task)
        task.add_done_callback(self._background.discard)


async def _connect(path: Path, script: str) -> Connection:
    connection = Connection(path)
    await connection
    await connection.executescript(
        f"PRAGMA foreign_keys = ON; PRAGMA busy_timeout = {_BUSY_MILLISECONDS}; "
        f"PRAGMA secure_delete = ON; PRAGMA journal_size_limit = {_WAL_BYTES}; {script}"
    )
    return connection
