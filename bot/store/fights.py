"""A channel's fight. The struct is stored whole; `fighters` only indexes its sheets."""

import time
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import msgspec

from bot.core.frozen import Frozen
from bot.rules.fight import Fight
from bot.store.engine.database import Reader, Writer, cached

_FIGHT = msgspec.json.Decoder(Fight)
_MOST_PAST_FIGHTERS = 2_000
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


async def note_turn(writer: Writer, sheets: Iterable[int]) -> None:
    """Mark the place in each sheet's journal at which its fight moves on."""
    await writer.execute(
        "INSERT OR REPLACE INTO last_turns SELECT sheets.id, guild, "
        "coalesce((SELECT max(deed) FROM revisions WHERE sheet = sheets.id), 0) "
        "FROM json_each(:sheets) CROSS JOIN sheets ON sheets.id = value WHERE guild = :guild",
        sheets=str([*sheets]),
    )


async def last_turn(reader: Reader, sheet: int) -> int:
    """The sheet's latest deed when a fight that it was in last moved on, or 0."""
    sql = "SELECT deed FROM last_turns WHERE guild = :guild AND sheet = :sheet"
    return next((deed for (deed,) in await reader.rows(sql, sheet=sheet)), 0)


class PastFight(Frozen, frozen=True):
    rounds: int
    foes: tuple[str, ...]
    """Its NPCs' names."""


async def remember(writer: Writer, channel: int, fight: Fight) -> None:
    """Note a fight that ends now, for recaps."""
    await writer.execute(
        "INSERT INTO past_fighters SELECT :guild, :channel, :at, :fight, :rounds, id, name, npc "
        "FROM fighters CROSS JOIN sheets ON id = sheet "
        "WHERE fighters.guild = :guild AND channel = :channel",
        channel=channel,
        at=int(time.time()),
        fight=fight.id,
        rounds=fight.clock.round,
    )


async def ended_since(reader: Reader, channels: Iterable[int], since: int) -> list[PastFight]:
    """Oldest first."""
    rows = await reader.rows(
        "SELECT fight, rounds, name, npc FROM past_fighters INDEXED BY past_fighters_by_channel "
        "WHERE guild = :guild AND channel IN (SELECT value FROM json_each(:channels)) "
        "AND at >= :since ORDER BY at DESC, fight DESC, sheet DESC LIMIT :most",
        channels=str([*channels]),
        since=since,
        most=_MOST_PAST_FIGHTERS,
    )
    return [
        PastFight(rounds, tuple(name for *_, name, npc in fighters if npc))
        for (_, rounds), fighters in groupby(reversed(rows), lambda row: row[:2])
    ]


async def _latest(reader: Reader, where: str, limit: int, **values: Any) -> dict[int, Fight]:
    sql = f"SELECT channel, data FROM fights WHERE guild = :guild AND ({where})"
    rows = await reader.rows(f"{sql} ORDER BY +rowid DESC LIMIT :limit", limit=limit, **values)
    return {channel: _FIGHT.decode(data) for channel, data in rows}


async def with_user(reader: Reader, user: int, sheets: set[int], limit: int) -> dict[int, Fight]:
    """By channel, the latest fights that these sheets are in, or the user without one."""
    return await _latest(
        reader,
        "channel IN (SELECT value FROM json_each(:channels)) OR instr(data, :user)",
        limit,
        channels=msgspec.json.encode(await channels_of(reader, sheets)).decode(),
        user=f'"user":{user}',
    )


async def in_homes(reader: Reader, homes: tuple[list[int], bool], limit: int) -> dict[int, Fight]:
    """Those in these channels, or with True in all but those, and any whose parent is unknown."""
    return await _latest(
        reader,
        "coalesce((json_extract(data, '$.parent') IN (SELECT value FROM json_each(:homes))) "
        "!= :all_but, true)",
        limit,
        homes=msgspec.json.encode(homes[0]).decode(),
        all_but=homes[1],
    )
