"""Walking the roll log along one index, a little at a time and only so far."""

import asyncio
from collections.abc import AsyncIterator
from typing import Literal

from bot.store.engine.database import Reader
from bot.store.rolls import SIZED, Record, decode, shrunk

NEWEST = 2**63 - 1
_BATCH = 50
_BYTES_A_TURN = 50_000


class Scan:
    """Iterates over a channel's or a user's records, up to a number of records and of bytes.

    Its cost follows those limits, however long the log is. Other work runs between batches.
    """

    def __init__(
        self,
        reader: Reader,
        column: Literal["channel", "user"],
        value: int,
        *,
        start: int = NEWEST,
        newer: bool = False,
        most_records: int,
        most_bytes: int,
    ) -> None:
        self._reader = reader
        self._value = value
        self._sql = (
            f"SELECT {SIZED} FROM rolls INDEXED BY rolls_by_{column} WHERE guild = :guild "
            f"AND {column} = :value AND id {'>' if newer else '<'} :start "
            f"ORDER BY id {'ASC' if newer else 'DESC'} LIMIT {_BATCH}"
        )
        self._most_records, self._most_bytes = most_records, most_bytes
        self.reached = start
        """The id of the last record read, from which another scan can go on."""
        self.records = self.bytes = 0
        self.cut_short = False

    async def __aiter__(self) -> AsyncIterator[Record]:
        while rows := await self._reader.rows(self._sql, value=self._value, start=self.reached):
            unpaused = 0
            for id, size, data in rows:
                if self.records >= self._most_records or self.bytes >= self._most_bytes:
                    self.cut_short = True
                    return
                self.reached = id
                self.records += 1
                self.bytes += size
                unpaused += size
                if unpaused > _BYTES_A_TURN:
                    unpaused = 0
                    await asyncio.sleep(0)
                if data := data or await shrunk(self._reader, id):
                    yield decode(data)
