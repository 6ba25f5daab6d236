"""The hidden NPCs whose names a channel has seen."""

from collections.abc import Iterable

from bot.store.engine.database import Writer


async def add(writer: Writer, channel: int, sheets: Iterable[int]) -> None:
    if rows := [(writer.guild, channel, sheet) for sheet in sheets]:
        await writer.many("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?)", rows)
