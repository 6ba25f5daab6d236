"""The database as a file: claiming it, copying it and migrating it. All of this blocks."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from bot.core.refusal import Refusal
from bot.store.engine import ids

# Sheets and secret rolls are for the bot's own user; SQLite's side files copy this mode.
PRIVATE = 0o600
_NOT_IN_WAL_MODE = b"\1\1"


class UnusableDatabase(Refusal):
    """Its message is for the host, and says what to do."""


def migrations() -> list[str]:
    """Each script in order; a database's `user_version` is how many it has had."""
    folder = files("astragal_migrations")
    names = sorted(file.name for file in folder.iterdir() if file.name.endswith(".sql"))
    return [folder.joinpath(name).read_text(encoding="utf-8") for name in names]


@contextmanager
def explained(what: str, advice: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise UnusableDatabase(f"{what}: {reason}. {advice}") from error


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    with explained(
        f"The database {path} cannot be used",
        "Check that this user may write to it and its folder, or set DATABASE_PATH to another "
        "place. If it is damaged, `astragal restore` puts a backup in its place.",
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        yield


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """One bot, or one restore, at a time. The system lifts the claim when its process dies."""
    with _opening(path):
        lock = sqlite3.connect(path.with_name(f"{path.name}.lock"), timeout=0.2)
    with closing(lock):
        with _opening(path):
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise UnusableDatabase(
                    f"Astragal is already running on the database {path}. Stop it first."
                ) from None
        yield


def copy(source: sqlite3.Connection, target: Path) -> None:
    """Copy one moment's rows, and none of the space between them, to a single file.

    The file has its name only once it is whole.
    """
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=PRIVATE)
        source.execute("VACUUM INTO ?", (str(partial.resolve()),))
        make_durable(partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def make_durable(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def version_of(connection: sqlite3.Connection, path: Path, newest: int) -> int:
    """0 for an empty file. Another program's database, or a newer release's, is refused."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema")}
    if (version or tables) and not (version and {"sheets", "deeds"} <= tables):
        raise UnusableDatabase(f"{path} is not Astragal's database, and was left untouched.")
    if version > newest:
        raise UnusableDatabase(
            f"The database {path} was written by a newer Astragal, and was left untouched. "
            "Upgrade Astragal, or restore an older backup."
        )
    return version


def _set_aside_foreign_log(path: Path) -> None:
    """Keep a killed bot's log from being played into a backup that was copied over its file."""
    log = path.with_name(f"{path.name}-wal")
    if log.exists():
        with path.open("rb") as file:
            header = file.read(20)
        if header.startswith(b"SQLite format 3") and header[18:] == _NOT_IN_WAL_MODE:
            log.replace(path.with_name(f"{path.name}.before-copy-wal"))


def migrate(path: Path, scripts: Sequence[str] = ()) -> None:
    scripts = scripts or migrations()
    with _opening(path):
        if not path.exists():
            path.touch(mode=PRIVATE)
        _set_aside_foreign_log(path)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            version = version_of(connection, path, len(scripts))
            if 0 < version < len(scripts):
                copy(connection, path.with_name(f"{path.name}.before-{version + 1:04}"))
            connection.execute("PRAGMA secure_delete = ON")
            if version and not ids.is_latest(connection, path):
                ids.leap(connection)
            connection.execute("PRAGMA journal_mode = WAL")
            # With nothing to migrate, a read-only file would go unnoticed until the first change.
            pending = list(enumerate(scripts[version:], version + 1)) or [(version, "")]
            for number, script in pending:
                connection.executescript(
                    f"BEGIN IMMEDIATE; {script}\n; PRAGMA user_version = {number}; COMMIT"
                )
            ids.count_start(connection, path)
