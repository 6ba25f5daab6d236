"""Write transactions that were waiting together, and so share one sync of the disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Hashable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias

import aiosqlite

from bot.store.cache import Cache, Outdated
from bot.store.failures import cause_of, unsaved

log = logging.getLogger(__name__)
Queued: TypeAlias = dict[str, dict[Hashable, Sequence[Any]]]
"""For each statement, the rows that go in place of its `{}`, by what they write."""

_ROWS_A_STATEMENT = 64


async def run(connection: aiosqlite.Connection, queued: Queued) -> None:
    """Many rows to a statement, since between statements the thread vies with the loop."""
    for sql in list(queued):
        rows = list(queued.pop(sql).values())
        marks = f"({','.join('?' * len(rows[0]))})"
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[start : start + _ROWS_A_STATEMENT]
            await connection.execute_fetchall(
                sql.format(",".join([marks] * len(some))), list(chain.from_iterable(some))
            )


class Group:
    """One SQLite transaction. Its members take turns in it, and each can be taken back alone."""

    def __init__(self, connection: aiosqlite.Connection, cache: Cache) -> None:
        self.connection = connection
        self.queued: Queued = {}
        self.outdated = Outdated()
        self.last_deed = 0
        self.ended = asyncio.Event()
        self._cache = cache
        self._failure: BaseException | None = None

    def fail(self, error: BaseException) -> None:
        if self._failure is None:
            self._failure = error
            if cause := cause_of(error):
                log.warning("The database is unavailable: %s (%s)", cause, error)

    def check(self) -> None:
        if self._failure:
            raise unsaved(self._failure) from self._failure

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
        ((version, self.last_deed),) = await self.connection.execute_fetchall(
            "SELECT data_version, ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'deeds'), 0)"
            " FROM pragma_data_version"
        )
        self._cache.hold_to(version)

    async def mark(self) -> None:
        """Before a member's first statement: where `take_back` returns to."""
        await self._for_all(self._finish_with("SAVEPOINT member"))
        self.check()

    async def take_back(self) -> None:
        await self._for_all(self._finish_with("ROLLBACK TO member"))

    async def _finish_with(self, sql: str) -> None:
        if not self._failure:
            await run(self.connection, self.queued)
            await self.connection.execute_fetchall(sql)

    async def end(self) -> None:
        try:
            await self._attempt(self._finish_with("COMMIT"))
            if self._failure:
                self._cache.clear()
                with suppress(sqlite3.Error):
                    await self.connection.rollback()
            else:
                self._cache.update(self.outdated)
        finally:
            self.ended.set()
