"""Write transactions that were waiting together, and so share one sync of the disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from bot.store.engine.cache import TAKE_OUTDATED, Cache, Key
from bot.store.engine.connection import Connection
from bot.store.engine.failures import cause_of, unsaved

log = logging.getLogger(__name__)
T = TypeVar("T")


class Group:
    """One SQLite transaction. Its members take turns in it, and each can be taken back alone.

    Its own statements, and any failure of theirs, are dealt with on SQLite's thread. So they are
    finished in order even if the member that set them going is cancelled.
    """

    def __init__(self, connection: Connection, cache: Cache) -> None:
        self.connection = connection
        self.outdated: set[Key] = set()
        """What it changed, once it has been committed."""
        self.ended = asyncio.Event()
        self.failure: BaseException | None = None
        self._cache = cache
        self._has_begun = False

    def fail(self, error: BaseException) -> None:
        if self.failure is None:
            self.failure = error
            if cause := cause_of(error):
                log.warning("The database is unavailable: %s (%s)", cause, error)

    def check(self) -> None:
        if self.failure:
            raise unsaved(self.failure) from self.failure

    @contextmanager
    def _for_all(self) -> Iterator[None]:
        """Treat a failure in the block as every member's."""
        try:
            yield
        except BaseException as error:
            self.fail(error)
            if not isinstance(error, Exception):
                raise

    async def run(self, work: Callable[[sqlite3.Connection], T], *, is_first: bool) -> T:
        """Run a member's statements. Its first also mark where `take_back` returns to."""

        def trip(connection: sqlite3.Connection) -> T:
            if is_first and not self.failure:
                with self._for_all():
                    if not self._has_begun:
                        connection.execute("BEGIN IMMEDIATE")
                        self._has_begun = True
                    connection.execute("SAVEPOINT member")
            self.check()
            return work(connection)

        return await self.connection.run(trip)

    async def take_back(self) -> None:
        """Undo all that the latest member wrote."""

        def trip(connection: sqlite3.Connection) -> None:
            if not self.failure:
                with self._for_all():
                    connection.execute("ROLLBACK TO member")

        await self.connection.run(trip)

    def _commit(self, connection: sqlite3.Connection) -> int:
        """Commit, and return the file's `data_version`."""
        self.check()
        version: int = connection.execute("PRAGMA data_version").fetchall()[0][0]
        outdated = set(connection.execute(TAKE_OUTDATED))
        connection.execute("COMMIT")
        self.outdated = outdated
        return version

    async def end(self) -> None:
        """Commit, or roll back after a failure, and drop what that outdates from the cache."""
        try:
            with self._for_all():
                self._cache.hold_to(await self.connection.run(self._commit))
            if self.failure:
                self._cache.clear()
                with suppress(sqlite3.Error):
                    await self.connection.rollback()
            self._cache.drop(self.outdated)
        finally:
            self.ended.set()
