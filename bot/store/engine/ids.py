"""Keeping the ids of sheets, deeds and plays from being given out twice after a restore.

Old buttons carry those ids, and must never point at something newer. Each start is counted both in
the database and in a file beside it, so that an older copy put in its place is noticed.
"""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

_TABLES = ("clocks", "library", "sheets", "deeds", "plays")
_EPOCH = 1_767_225_600
"""The start of 2026, before any release."""
_IDS_A_SECOND = 1_000
_LEAST_LEAP = 1_000_000
"""For a host whose clock is behind."""


def _counter(path: Path) -> Path:
    return path.with_name(f"{path.name}.starts")


def _starts_beside(path: Path) -> int | None:
    with suppress(FileNotFoundError, ValueError):
        return int(_counter(path).read_text(encoding="ascii"))
    return None


def _lineage(connection: sqlite3.Connection) -> tuple[int, int] | None:
    """What a database shares with its backups, and its starts. The first release had neither."""
    if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'lineage'").fetchall():
        return None
    ((origin, starts),) = connection.execute("SELECT origin, starts FROM lineage").fetchall()
    return origin, starts


def _last_ids(connection: sqlite3.Connection) -> dict[str, int]:
    used = dict(connection.execute("SELECT name, seq FROM sqlite_sequence"))
    return {table: used.get(table, 0) for table in _TABLES}


def _go_on_from(connection: sqlite3.Connection, last: dict[str, int]) -> None:
    connection.execute("BEGIN IMMEDIATE")
    connection.executemany("DELETE FROM sqlite_sequence WHERE name = ?", zip(last))
    connection.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last.items())
    connection.commit()


def is_latest(connection: sqlite3.Connection, path: Path) -> bool:
    """Whether this is the file that the bot last ran on. A backup is never in WAL mode."""
    if connection.execute("PRAGMA journal_mode").fetchall() != [("wal",)]:
        return False
    lineage, counted = _lineage(connection), _starts_beside(path)
    starts = lineage[1] if lineage else 0
    return starts == 0 if counted is None else starts >= counted


def leap(connection: sqlite3.Connection) -> None:
    """Skip every id that can have been given out by now, when the last ones are not known."""
    floor = int((time.time() - _EPOCH) * _IDS_A_SECOND)
    last = _last_ids(connection)
    _go_on_from(connection, {table: max(floor, id + _LEAST_LEAP) for table, id in last.items()})


def count_start(connection: sqlite3.Connection, path: Path) -> None:
    """Count a start, in the database first, so that a kill in between changes no ids."""
    if lineage := _lineage(connection):
        starts = max(lineage[1], _starts_beside(path) or 0) + 1
        connection.execute("UPDATE lineage SET starts = ?", (starts,))
        partial = path.with_name(f"{_counter(path).name}.partial")
        with partial.open("w", encoding="ascii") as file:
            print(starts, file=file, flush=True)
            os.fsync(file.fileno())
        partial.replace(_counter(path))


def carry(replaced: sqlite3.Connection, path: Path, backup: sqlite3.Connection) -> None:
    """Have a backup go on from the ids of the database at `path`, if that descends from it.

    Otherwise it is left as a backup, and its ids leap when it is first opened.
    """
    theirs, ours = _lineage(replaced), _lineage(backup)
    if theirs and ours and theirs[0] == ours[0] and is_latest(replaced, path):
        given, own = _last_ids(replaced), _last_ids(backup)
        if all(given[table] >= own[table] for table in _TABLES):
            _go_on_from(backup, given)
            backup.execute("UPDATE lineage SET starts = ?", (theirs[1],))
            backup.commit()
            backup.execute("PRAGMA journal_mode = WAL")
