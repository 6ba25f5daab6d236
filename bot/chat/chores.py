"""Periodic work: the daily backup, forgetting what has expired, and the pictures of dice."""

import asyncio
import logging
import time

from discord.ext import tasks

from bot.chat.pictures import keep_uploaded
from bot.chat.runtime.client import Astragal
from bot.core.refusal import Refusal
from bot.settings import Settings
from bot.store.engine.failures import Unavailable
from bot.store.upkeep import backups, expiry

log = logging.getLogger(__name__)


class Chores:
    """They run while this is entered. One that fails is logged and tried again in an hour."""

    def __init__(self, client: Astragal, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._database = client.services.database

    async def __aenter__(self) -> None:
        pictures = asyncio.create_task(keep_uploaded(self._client))
        self._running = [self._back_up.start(), self._tidy.start(), pictures]

    async def __aexit__(self, *_: object) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    @tasks.loop(hours=1)
    async def _back_up(self) -> None:
        chosen = self._settings
        try:
            made = await asyncio.to_thread(
                backups.rotate,
                chosen.database_path,
                chosen.backups,
                chosen.backups_kept,
                time.time(),
            )
        except Refusal as refusal:
            log.error("%s", refusal)
        else:
            if made:
                log.info("Backed up to %s", made)

    @tasks.loop(hours=1)
    async def _tidy(self) -> None:
        client, now = self._client, int(time.time())
        await client.wait_until_ready()
        try:
            # While a shard is away, a server may have invited the bot back without its knowing.
            if not any(shard.is_closed() for shard in client.shards.values()):
                await expiry.take_census(self._database, lambda: [g.id for g in client.guilds], now)
                await expiry.forget_removed(self._database, now)
            await expiry.expire(self._database, now)
            if self._database.needs_sweep:
                await self._database.sweep()
        except Unavailable:
            log.warning("Upkeep is put off for an hour")
        except Exception:
            log.exception("Upkeep failed")
        else:
            log.info("Upkeep done; servers: %d", len(client.guilds))
