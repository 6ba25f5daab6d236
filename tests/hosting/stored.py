"""Looking into a database file from outside the bot."""

import sqlite3
from contextlib import closing


def query(path, sql, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(sql, values).fetchall()


def count(path, rows, *values):
    return query(path, f"SELECT count(*) FROM {rows}", *values)[0][0]


def tables(path):
    """Those that hold guilds' data."""
    sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in query(path, sql) if name != "lineage"]


def rows_by_table(path, guild):
    return {table: count(path, f"{table} WHERE guild = ?", guild) for table in tables(path)}


def assert_sound(path):
    assert query(path, "PRAGMA integrity_check") == [("ok",)]
    assert query(path, "PRAGMA foreign_key_check") == []
