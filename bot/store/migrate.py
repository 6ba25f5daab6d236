"""Bringing a database file up to this release's schema. It blocks, so it runs in a thread."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path


class UnusableDatabase(Exception):
    """Its message is for the host, and says what to do."""


def migrations() -> list[str]:
    """Each script in order; a database's `user_version` is how many it has had."""
    folder = files("astragal_migrations")
    names = sorted(file.name for file in folder.iterdir() if file.name.endswith(".sql"))
    return [folder.joinpath(name).read_text(encoding="utf-8") for name in names]


def migrate(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Sheets and secret rolls are for the bot's own user; SQLite's side files copy this mode.
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            _upgrade(connection, path)
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise UnusableDatabase(
            f"The database {path} cannot be used: {reason}. Check that this user may write to it "
            "and its folder, or set DATABASE_PATH to another place."
        ) from error


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    scripts = migrations()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(scripts):
        raise UnusableDatabase(
            f"The database {path} was written by a newer Astragal, and was left untouched. "
            "Upgrade Astragal, or restore a backup."
        )
    if 0 < version < len(scripts):
        backup = path.with_name(f"{path.name}.before-{version + 1:04}")
        backup.touch(mode=0o600)
        with closing(sqlite3.connect(backup)) as copy:
            connection.backup(copy)
    connection.execute("PRAGMA journal_mode = WAL")
    for number, script in enumerate(scripts[version:], version + 1):
        connection.executescript(
            f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT"
        )
    # With nothing to migrate, a read-only file would otherwise go unnoticed until the first change.
    connection.executescript(f"BEGIN IMMEDIATE; PRAGMA user_version = {len(scripts)}; COMMIT")
