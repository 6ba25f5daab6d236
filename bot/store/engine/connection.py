"""Running several statements in one trip to SQLite's thread, which costs more than most of them."""

import sqlite3
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

T = TypeVar("T")


class Connection(aiosqlite.Connection):
    """An aiosqlite connection that can also run a function on its thread."""

    def __init__(self, path: Path) -> None:
        super().__init__(partial(sqlite3.connect, path, isolation_level=None), iter_chunk_size=64)

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` after all that was asked for before it, even if the caller is cancelled."""
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Statements:
    """A transaction as work on SQLite's thread sees it. Statements name the guild as `:guild`."""

    def __init__(self, connection: sqlite3.Connection, guild: int) -> None:
        self._connection = connection
        self._guild = guild

    def _cursor(self, sql: str, values: dict[str, Any]) -> sqlite3.Cursor:
        return self._connection.execute(sql, {"guild": self._guild, **values})

    def execute(self, sql: str, **values: Any) -> list[Any]:
        return self._cursor(sql, values).fetchall()

    def insert(self, sql: str, **values: Any) -> int:
        """Insert one row, and return the id that SQLite gave it."""
        id = self._cursor(sql, values).lastrowid
        assert id is not None
        return id

    def many(self, sql: str, rows: Iterable[Iterable[Any]]) -> None:
        self._connection.executemany(sql, map(tuple, rows))
