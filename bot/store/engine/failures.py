"""The ways in which the host's database may fail, in words for players."""

import sqlite3

from bot.core.refusal import Refusal

_CAUSES = {
    sqlite3.SQLITE_FULL: "the host's disk is full",
    sqlite3.SQLITE_IOERR: "the host's disk is full or failing",
    sqlite3.SQLITE_READONLY: "the database is read-only",
    sqlite3.SQLITE_CANTOPEN: "the database cannot be opened",
    sqlite3.SQLITE_BUSY: "another program has locked the database",
}


class Unavailable(Refusal):
    """The database could not do its part, and nothing was changed."""


def cause_of(error: BaseException) -> str | None:
    """None for an error that is not the host's to mend."""
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


def unsaved(error: BaseException) -> Exception:
    if cause := cause_of(error):
        return Unavailable(
            f"I can't save anything just now, because {cause}. Nothing was changed, and plain "
            "rolls still work. Try again soon, or tell whoever hosts me."
        )
    return RuntimeError("A shared commit failed, and nothing in it was saved")
