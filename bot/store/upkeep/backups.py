"""Making, rotating and restoring copies of the database. All of this blocks."""

import glob
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from bot.store.engine import ids
from bot.store.engine.migrate import (
    UnusableDatabase,
    claimed,
    copy,
    explained,
    make_durable,
    migrations,
    version_of,
)

SAFETY_COPY_DAYS = 30
"""How long the copies made before a migration or a restore are kept."""
_SPARE_BYTES = 32 * 2**20
_DAY = 24 * 3600


def _open(path: Path) -> closing[sqlite3.Connection]:
    """Never creates the file."""
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True))


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _require_sound(connection: sqlite3.Connection, path: Path) -> None:
    if not version_of(connection, path, len(migrations())):
        raise UnusableDatabase(f"{path} is empty, so nothing was changed.")
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise UnusableDatabase(f"{path} is damaged, so nothing was changed. Use an older backup.")


def make(database: Path, target: Path) -> None:
    """It holds up neither readers nor writers."""
    if not database.exists():
        raise UnusableDatabase(
            f"There is no database at {database}. Run this as the bot's user, with its settings."
        )
    with explained(f"The backup {target} could not be made", "The database is unchanged."):
        if target.exists():
            raise UnusableDatabase(f"{target} already exists. Name a new file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(target.parent).free < database.stat().st_size + _SPARE_BYTES:
            raise UnusableDatabase(f"The backup {target} would fill its disk. Make room for it.")
        with _open(database) as source:
            # Or rotation would, day by day, replace the sound backups with damaged ones.
            _require_sound(source, database)
            copy(source, target)


def rotate(database: Path, folder: Path, kept: int, now: float) -> Path | None:
    """Make today's backup unless it is there, then drop the copies that are no longer kept."""
    today = folder / f"{database.stem}-daily-{time.strftime('%Y-%m-%d', time.gmtime(now))}.sqlite3"
    with explained(f"The backups in {folder} could not be rotated", "Check BACKUP_FOLDER."):
        due = kept > 0 and not today.exists()
        if due:
            make(database, today)
        daily = f"{glob.escape(database.stem)}-daily-????-??-??.sqlite3"
        others = sorted(set(folder.glob(daily)) - {today}, reverse=True)
        stale = [*others[kept - 1 :], *folder.glob(f"{daily}.partial*")] if kept else []
        for each in database.parent.glob(f"{glob.escape(database.name)}.before-*"):
            if each.stat().st_mtime < now - SAFETY_COPY_DAYS * _DAY:
                stale.append(each)
        for each in stale:
            each.unlink()
    return today if due else None


def restore(backup: Path, database: Path) -> Path | None:
    """Returns where the database that it replaced now is."""
    incoming = _beside(database, ".incoming")
    with claimed(database), explained(f"{backup} could not be restored", "Nothing was lost."):
        if not backup.is_file():
            raise UnusableDatabase(f"There is no file {backup}.")
        with _open(backup) as source:
            _require_sound(source, backup)
            copy(source, incoming)
        try:
            kept = _keep(database) if database.exists() else None
            if kept:
                _carry_ids(kept, database, incoming)
            # The old database's write-ahead log would otherwise be played into the new one.
            for ending in ("-wal", "-shm", "-journal"):
                _beside(database, ending).unlink(missing_ok=True)
            incoming.replace(database)
        finally:
            incoming.unlink(missing_ok=True)
    return kept


def _carry_ids(kept: Path, database: Path, incoming: Path) -> None:
    """Keep ids short, if the replaced database is sound enough to say which it gave out."""
    # Read-only, so that closing it does not fold its log into it.
    address = f"{kept.resolve().as_uri()}?mode=ro"
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(address, uri=True)) as replaced,
        _open(incoming) as backup,
    ):
        ids.carry(replaced, database, backup)


def _keep(database: Path) -> Path:
    """Byte for byte, since it may be damaged."""
    number = 1
    while (kept := _beside(database, f".before-restore-{number}")).exists():
        number += 1
    for ending in ("", "-wal"):
        if _beside(database, ending).exists():
            make_durable(Path(shutil.copy(_beside(database, ending), _beside(kept, ending))))
    return kept
