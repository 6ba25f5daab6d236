"""Forgetting what is no longer needed, in transactions too small to hold up a table."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import msgspec

from bot.store.engine.database import EVERY_GUILD, Database, Reader, cached
from bot.store.engine.failures import Unavailable

log = logging.getLogger(__name__)
KEEP_DAYS = 90
"""How long logged rolls, past fights and untouched plays are kept."""
REMOVED_DAYS = 30
"""How long a server's data outlasts the bot's removal from it, and its last use since."""
BATCH = 200
_DAY = 24 * 3600
_USE_SECONDS = 60
"""A use is stored at most this often."""

_BATCHES = {
    "rolls": BATCH,
    "plays": BATCH,
    "deeds": BATCH,
    "sheets": 5,
    "tables_and_decks": 5,
    "games": 5,
    "library": 20,
}
_SMALL_TABLES = ("clocks", "fights", "macros", "gms", "settings", "pings", "traces", "guilds")
"""The others follow by their foreign keys."""


async def _delete_all(database: Database, guild: int, sql: str, **values: Any) -> None:
    """Repeat a statement that deletes a batch, until it finds nothing."""
    deleted = True
    while deleted:
        async with database.write(guild) as writer:
            deleted = bool(await writer.execute(f"{sql} RETURNING 1", batch=BATCH, **values))


async def expire(database: Database, now: int) -> None:
    for sql in (
        # Ids are in order of time, which spares every roll an index.
        "DELETE FROM rolls WHERE id IN (SELECT id FROM rolls ORDER BY id LIMIT :batch) "
        "AND at < :before",
        "DELETE FROM plays WHERE id IN (SELECT id FROM plays WHERE at < :before LIMIT :batch)",
        "DELETE FROM past_fighters WHERE rowid IN "
        "(SELECT rowid FROM past_fighters WHERE at < :before LIMIT :batch)",
        "DELETE FROM pings WHERE (guild, user) IN "
        "(SELECT guild, user FROM pings WHERE NOT muted AND nudged_at < :before LIMIT :batch)",
    ):
        await _delete_all(database, EVERY_GUILD, sql, before=now - KEEP_DAYS * _DAY)


@cached("removal", size=lambda _: 0)
async def removed_at(reader: Reader) -> int | None:
    """When the server's 30 days last began, if the bot has been removed from it."""
    rows = await reader.rows("SELECT removed_at FROM guilds WHERE guild = :guild")
    return rows[0][0] if rows else None


async def note_use(reader: Reader) -> None:
    """Restart the count of a server that removed the bot, where people play on by user install."""

    async def restart(now: int) -> None:
        with suppress(Unavailable):
            async with reader.database.write(reader.guild) as writer:
                await writer.execute(
                    "UPDATE guilds SET removed_at = :now "
                    "WHERE guild = :guild AND removed_at < :now",
                    now=now,
                )

    if (since := await removed_at(reader)) and (now := int(time.time())) > since + _USE_SECONDS:
        reader.database.later(restart(now))


async def note_joined(database: Database, guild: int) -> None:
    async with database.write(guild) as writer:
        await writer.execute("INSERT OR REPLACE INTO guilds VALUES (:guild, NULL)")


async def note_removed(database: Database, guild: int, now: int) -> None:
    async with database.write(guild) as writer:
        await writer.execute("INSERT OR REPLACE INTO guilds VALUES (:guild, :now)", now=now)


async def take_census(database: Database, members: Callable[[], Iterable[int]], now: int) -> None:
    """Catch up on joins and removals that went unseen. Servers in an outage are members too."""
    async with database.write(EVERY_GUILD) as writer:
        ids = msgspec.json.encode(list(members())).decode()
        await writer.execute(
            "INSERT INTO guilds SELECT value, NULL FROM json_each(:ids) WHERE true "
            "ON CONFLICT DO UPDATE SET removed_at = NULL WHERE removed_at IS NOT NULL",
            ids=ids,
        )
        removed = await writer.execute(
            "UPDATE guilds SET removed_at = :now WHERE removed_at IS NULL "
            "AND guild NOT IN (SELECT value FROM json_each(:ids)) RETURNING guild",
            ids=ids,
            now=now,
        )
    if removed:
        log.warning(
            "Removed from %d servers. Their data goes in %d days unless used or invited back.",
            len(removed),
            REMOVED_DAYS,
        )


async def forget_removed(database: Database, now: int) -> None:
    sql = "SELECT guild FROM guilds WHERE removed_at <= :before LIMIT 1"
    before = now - REMOVED_DAYS * _DAY
    while due := await database.read(EVERY_GUILD).rows(sql, before=before):
        await forget_guild(database, due[0][0])
        database.needs_sweep = True
        log.info("Deleted the data of server %d, which removed the bot", due[0][0])


async def forget_guild(database: Database, guild: int) -> None:
    """Its row in `guilds` goes last, so that an interrupted removal is taken up again."""
    for table, most in _BATCHES.items():
        batch = f"SELECT id FROM {table} WHERE guild = :guild LIMIT {most}"
        await _delete_all(database, guild, f"DELETE FROM {table} WHERE id IN ({batch})")
    async with database.write(guild) as writer:
        for table in _SMALL_TABLES:
            await writer.execute(f"DELETE FROM {table} WHERE guild = :guild")
