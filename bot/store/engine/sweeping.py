"""Overwriting the unused space in the database's pages, a few pages at a time. All of this blocks.

`secure_delete` overwrites a row where it stands, but not the copies left behind when SQLite moved
it between pages. Only VACUUM would clear those, and it stops every write until it is done. They lie
in what https://sqlite.org/fileformat2.html#b_tree_pages calls the unallocated region, which SQLite
never reads, so zeros written there change no data even if the write is cut short.
"""

import os
import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

BYTES_AT_ONCE = 2**20
_BUSY_SECONDS = 0.02
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a b-tree page's first byte."""
_MOST_PAGES = 2 << 24
"""Other pages start with a page number. From this one on, that could pass for a b-tree page."""
_LOCK_BYTE = 2**30
"""Its page holds nothing, and Windows refuses to read it."""


class Sweeper:
    """Make it before any connection to the file, and close it after the last.

    Closing a file drops all of the process's POSIX locks on it, SQLite's included.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("r+b", buffering=0)

    def close(self) -> None:
        self._file.close()

    @property
    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None))

    def clear(self, start: int) -> bool:
        """Clear the pages from this offset on. False if a reader or writer is in the way.

        A connection that writes must then drop its cache, which has those pages as they were.
        """
        with suppress(sqlite3.OperationalError), self._connect() as lock, self._connect() as other:
            # With the write lock held and the whole log copied in, nothing else writes to the file.
            lock.execute("BEGIN IMMEDIATE")
            ((busy, logged, copied),) = other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            if not busy and logged == copied:
                ((page_size,),) = lock.execute("PRAGMA page_size").fetchall()
                self._clear(start, page_size)
                return True
        return False

    def _clear(self, start: int, page_size: int) -> None:
        if self.size >= _MOST_PAGES * page_size:
            raise OSError(f"{self._path} is too large to be swept; VACUUM it instead")
        end = min(start + BYTES_AT_ONCE, self.size)
        start += page_size * (start in (0, _LOCK_BYTE))  # The first page has only the schema.
        self._file.seek(start)
        pages = self._file.read(max(0, end - start))
        for at in range(0, len(pages) - page_size + 1, page_size):
            if unused := _leftovers(pages[at : at + page_size]):
                self._file.seek(start + at + unused.start)
                self._file.write(bytes(len(unused)))

    def make_durable(self) -> None:
        os.fsync(self._file.fileno())

    def empty_log(self) -> bool:
        """Truncate the write-ahead log. False if a reader or writer is in the way."""
        with suppress(sqlite3.OperationalError), self._connect() as connection:
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
        return False


def _leftovers(page: bytes) -> range | None:
    """A sound b-tree page's unallocated region, if anything is left in it."""
    if (header := _HEADER_BYTES.get(page[0])) is None:
        return None
    cells, content = struct.unpack_from(">HH", page, 3)
    start, end = header + 2 * cells, content or 2**16
    if not start < end <= len(page) or page.count(0, start, end) == end - start:
        return None
    first_cell = min(struct.unpack_from(f">{cells}H", page, header), default=end)
    return range(start, end) if first_cell >= end else None
