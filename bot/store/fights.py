"""A channel's fight. The struct is stored whole; `fighters` only indexes its sheets."""

import msgspec

from bot.rules.fight import Fight
from bot.store.engine.database import Reader, Writer, cached

_FIGHT = msgspec.json.Decoder(Fight)
_HERE = "guild = :guild AND channel = :channel"


async def get(reader: Reader, channel: int) -> Fight | None:
    rows = await reader.rows(f"SELECT data FROM fights WHERE {_HERE}", channel=channel)
    return _FIGHT.decode(rows[0][0]) if rows else None


async def put(writer: Writer, channel: int, fight: Fight) -> None:
    await remove(writer, channel)
    data = msgspec.json.encode(fight).decode()
    sql = "INSERT INTO fights VALUES (:guild, :channel, :data)"
    await writer.execute(sql, channel=channel, data=data)
    # A sheet may have been erased for good since it joined.
    await writer.many(
        "INSERT INTO fighters SELECT guild, ?, id FROM sheets WHERE guild = ? AND id = ?",
        [(channel, writer.guild, each.sheet) for each in fight.fighters if each.sheet],
    )


async def remove(writer: Writer, channel: int) -> None:
    await writer.execute(f"DELETE FROM fights WHERE {_HERE}", channel=channel)


@cached("fighters", size=lambda rows: 150 * len(rows))
async def _fighters(reader: Reader) -> list[tuple[int, int]]:
    return await reader.rows("SELECT channel, sheet FROM fighters WHERE guild = :guild")


async def channels_of(reader: Reader, sheets: set[int]) -> list[int]:
    """Where any of these sheets is fighting."""
    return sorted({channel for channel, sheet in await _fighters(reader) if sheet in sheets})
