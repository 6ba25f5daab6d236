"""A campaign's progress clocks."""

import time
from collections.abc import Iterable
from typing import Any

import msgspec

from bot.core.frozen import Frozen
from bot.store.engine.database import Reader, Writer


class Progress(Frozen, frozen=True):
    """What a clock shows. It is stored, and journalled, as JSON."""

    name: str
    size: int
    filled: int = 0
    hidden: bool = False


class ProgressClock(Frozen, frozen=True):
    id: int
    home: int
    at: int
    channel: int
    message: int
    progress: Progress


def packed(progress: Progress | None) -> str | None:
    return msgspec.json.encode(progress).decode() if progress else None


def unpacked(data: str) -> Progress:
    return msgspec.json.decode(data, type=Progress)


async def _clocks(reader: Reader, where: str, **values: Any) -> list[ProgressClock]:
    sql = (
        f"SELECT id, home, at, channel, message, data FROM clocks WHERE guild = :guild AND {where}"
    )
    rows = await reader.rows(sql, **values)
    return [
        ProgressClock(id, home, at, channel, message, unpacked(data))
        for id, home, at, channel, message, data in sorted(rows)
    ]


async def get(reader: Reader, id: int) -> ProgressClock | None:
    return next(iter(await _clocks(reader, "id = :id", id=id)), None)


async def of(reader: Reader, homes: Iterable[int]) -> list[ProgressClock]:
    """Oldest first."""
    return await _clocks(
        reader, "home IN (SELECT value FROM json_each(:homes))", homes=str([*homes])
    )


async def put(writer: Writer, id: int | None, home: int, data: str) -> int:
    """Store a clock under its id, or with None as a new one. Returns its id."""
    rows = await writer.execute(
        "INSERT INTO clocks (id, guild, home, at, data) VALUES (:id, :guild, :home, :at, :data) "
        "ON CONFLICT DO UPDATE SET at = :at, data = :data RETURNING id",
        id=id,
        home=home,
        at=int(time.time()),
        data=data,
    )
    return int(rows[0][0])


async def remove(writer: Writer, id: int) -> None:
    await writer.execute("DELETE FROM clocks WHERE guild = :guild AND id = :id", id=id)


async def shown_in(writer: Writer, id: int, channel: int, message: int) -> None:
    sql = (
        "UPDATE clocks SET channel = :channel, message = :message WHERE guild = :guild AND id = :id"
    )
    await writer.execute(sql, id=id, channel=channel, message=message)
