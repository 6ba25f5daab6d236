"""Write transactions that were waiting together, and so share one sync of the disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable
from contextlib import suppress

import aiosqlite

from bot.store.engine.cache import TAKE_OUTDATED, Cache, Key
from bot.store.engine.failures import cause_of, unsaved

log = logging.getLogger(__name__)


class Group:
    """One SQLite transaction. Its members take turns in it, and each can be taken back alone."""

    def __init__(self, connection: aiosqlite.Connection, cache: Cache) -> None:
        self.connection = connection
        self.outdated: set[Key] = set()
        """What it changed, once it has been committed."""
        self.ended = asyncio.Event()
        self.failure: BaseException | None = None
        self._cache = cache

    def fail(self, error: BaseException) -> None:
        if self.failure is None:
            self.failure = error
            if cause := cause_of(error):
                log.warning("The database is unavailable: %s (%s)", cause, error)

    def check(self) -> None:
        if self.failure:
            raise unsaved(self.failure) from self.failure

    async def _attempt(self, work: Awaitable[None]) -> None:
        """Work that no member can do without, so that its failure is everyone's."""
        try:
            await work
        except BaseException as error:
            self.fail(error)
            if not isinstance(error, Exception):
                raise

    async def _for_all(self, work: Awaitable[None]) -> None:
        """It is finished even if the member that set it going is cancelled."""
        task = asyncio.create_task(self._attempt(work))
        try:
            await asyncio.wait([task])
        finally:
            await task

    async def begin(self) -> None:
        await self._for_all(self._begin())

    async def _begin(self) -> None:
        await self.connection.execute_fetchall("BEGIN IMMEDIATE")
        ((version,),) = await self.connection.execute_fetchall("PRAGMA data_version")
        self._cache.hold_to(version)

    async def mark(self) -> None:
        """Before a member's first statement: where `take_back` returns to."""
        await self._for_all(self._execute("SAVEPOINT member"))

    async def take_back(self) -> None:
        await self._for_all(self._execute("ROLLBACK TO member"))

    async def _execute(self, sql: str) -> None:
        if not self.failure:
            await self.connection.execute_fetchall(sql)

    async def _commit(self) -> None:
        if not self.failure:
            outdated = await self.connection.execute_fetchall(TAKE_OUTDATED)
            await self.connection.execute_fetchall("COMMIT")
            self.outdated = {(guild, topic, id) for guild, topic, id in outdated}

    async def end(self) -> None:
        try:
            await self._attempt(self._commit())
            if self.failure:
                self._cache.clear()
                with suppress(sqlite3.Error):
                    await self.connection.rollback()
            self._cache.drop(self.outdated)
        finally:
            self.ended.set()
