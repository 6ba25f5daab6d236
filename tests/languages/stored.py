import sqlite3
from contextlib import closing

import msgspec


def every_row(path):
    """As text, with the log's packed rolls unpacked."""
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return [
            f"{table} {[msgspec.msgpack.decode(it) if type(it) is bytes else it for it in row]}"
            for (table,) in tables
            for row in database.execute(f"SELECT * FROM {table}")
        ]
