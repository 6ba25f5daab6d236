"""Walking the roll log along its indexes, a little at a time and only so far."""

import asyncio
from collections.abc import AsyncIterator, Collection

from bot.store.engine.database import Reader
from bot.store.rolls import SIZED, Record, decode, shrunk

NEWEST = 2**63 - 1
_BATCH = 50
_BYTES_A_TURN = 50_000


def _batch_sql(by_channel: bool, by_user: bool, newer: bool) -> str:
    """The next records of some channels, or those that a user made or had thrown for them."""
    where = "guild = :guild" + " AND user = :user" * by_user + " AND channel = value" * by_channel
    index = "by_channel" if not by_user else "by_user_here" if by_channel else "by_user"
    beyond, order = (">", "ASC") if newer else ("<", "DESC")

    def batch(table: str, key: str) -> str:
        """A batch from each channel, so that none is read further than it must be."""
        ids = (
            f"SELECT {key} FROM {table} INDEXED BY {table}_{index} WHERE {where} "
            f"AND {key} {beyond} :start ORDER BY {key} {order} LIMIT {_BATCH}"
        )
        return f"SELECT it.id FROM json_each(:channels) CROSS JOIN rolls it ON it.id IN ({ids})"

    batches = [batch("rolls", "id"), *[batch("thrown_for", "roll")] * by_user]
    return (
        f"SELECT {SIZED} FROM rolls WHERE id IN ({' UNION '.join(batches)}) "
        f"ORDER BY id {order} LIMIT {_BATCH}"
    )


class Scan:
    """Iterates over some channels' records, a user's, or a user's in some channels.

    A user's are those that they made, and those that another's click threw for them. It stops at
    a number of records and of bytes. Its cost follows those limits, however long the log is. Other
    work runs between batches.
    """

    def __init__(
        self,
        reader: Reader,
        *,
        channels: Collection[int] = (),
        user: int = 0,
        start: int = NEWEST,
        newer: bool = False,
        most_records: int,
        most_bytes: int,
    ) -> None:
        self._reader = reader
        self._whose = {"channels": str([*channels] or [0]), "user": user}
        self._sql = _batch_sql(bool(channels), bool(user), newer)
        self._most_records, self._most_bytes = most_records, most_bytes
        self.reached = start
        """The id of the last record read, from which another scan can go on."""
        self.records = self.bytes = 0
        self.cut_short = False

    async def __aiter__(self) -> AsyncIterator[Record]:
        while rows := await self._reader.rows(self._sql, **self._whose, start=self.reached):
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
