"""The bot: one auto-sharded client that routes commands, controls and messages."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import discord
from discord import app_commands

from bot.chat.runtime.answering import apologise, attend
from bot.chat.runtime.clock import DiscordClock
from bot.chat.runtime.messages.replies import read_labels_as_values
from bot.chat.runtime.places.reach import require_own_message
from bot.chat.runtime.readers import address_user
from bot.chat.runtime.registry import LISTENERS, discover, tell_listeners, use_control
from bot.chat.runtime.syncing import sync_if_changed
from bot.core.refusal import Refusal
from bot.core.workload import Request
from bot.dice.rolling.faces import FAIR, Faces
from bot.games.shipped import SHIPPED
from bot.play.context import Caller, Context, Services
from bot.store.engine.database import Database

log = logging.getLogger(__name__)
Interaction: TypeAlias = discord.Interaction["Astragal"]
_REMEMBERED_EVENTS = 16_000
"""Much past this a set takes four times the room, and replacing it fragments the heap."""
_SECONDS_TO_FINISH = 5
_ANSWERING = "answering"
_MANAGES_SERVER = discord.Permissions(manage_guild=True, administrator=True).value
_CONTROL_TYPES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class _Tree(app_commands.CommandTree["Astragal"]):
    async def _call(self, interaction: Interaction) -> None:
        """discord.py has no public hook around the whole of a command."""
        await self.client.take_on(interaction, partial(self._invoke, interaction))

    async def _invoke(self, interaction: Interaction) -> None:
        read_labels_as_values(interaction)
        try:
            await super()._call(interaction)
        except app_commands.AppCommandError as error:
            await self.on_error(interaction, error)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        if interaction.type is discord.InteractionType.autocomplete:
            return
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            await apologise(interaction, Refusal("That command has changed. Reload Discord."))
        else:
            await apologise(interaction, error.__cause__ or error)


class Astragal(discord.AutoShardedClient):
    services: Services
    """From `setup_hook` on."""

    def __init__(
        self,
        database: Path,
        *,
        message_content: bool = True,
        user_install: bool = True,
        faces: Faces = FAIR,
        shard_count: int | None = None,
        clock: DiscordClock | None = None,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            chunk_guilds_at_startup=False,
            shard_count=shard_count,
        )
        self.database_path = database
        self._faces = faces
        self._delivered: tuple[set[int], set[int]] = (set(), set())
        self._stopping = False
        self._clock = clock or DiscordClock()
        self.tree = _Tree(
            self,
            allowed_installs=app_commands.AppInstallationType(guild=True, user=user_install),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=user_install
            ),
        )
        for command in discover():
            self.tree.add_command(command)
        for event in LISTENERS:
            setattr(self, event, partial(tell_listeners, event, self))

    async def setup_hook(self) -> None:
        database = await Database.open(self.database_path, SHIPPED)
        database.on_sheets_changed = partial(self.dispatch, "sheets_changed")
        self.services = Services(database, self._faces)
        await sync_if_changed(self.tree)

    async def close(self) -> None:
        """What is being answered is finished first, and nothing new is begun."""
        self._stopping = True
        answering = {task for task in asyncio.all_tasks() if task.get_name() == _ANSWERING}
        if unfinished := answering - {asyncio.current_task()}:
            await asyncio.wait(unfinished, timeout=_SECONDS_TO_FINISH)
        await super().close()

    async def __aexit__(self, *exception: Any) -> None:
        try:
            await super().__aexit__(*exception)
        finally:
            await self.close_services()

    async def close_services(self) -> None:
        if services := vars(self).pop("services", None):
            await services.close()

    def is_first_delivery(self, id: int) -> bool:
        """Discord may send an event twice, and discord.py does not notice. True takes it on."""
        newer, older = self._delivered
        if id in newer or id in older or self._stopping:
            return False
        if task := asyncio.current_task(self.loop):
            task.set_name(_ANSWERING)
        newer.add(id)
        if len(newer) > _REMEMBERED_EVENTS:
            self._delivered = (set(), newer)
        return True

    async def take_on(
        self, interaction: Interaction, handle: Callable[[], Coroutine[Any, Any, None]]
    ) -> None:
        """Every interaction comes through here: it acts once, in time, and at its user's cost."""
        if self.is_first_delivery(interaction.id):
            is_keystroke = interaction.type is discord.InteractionType.autocomplete
            handle = partial(_in_language, interaction, handle)
            work = handle() if is_keystroke else attend(interaction, self._clock, handle)
            await Request(self.services.accounts, interaction.user.id).run(work)

    async def on_ready(self) -> None:
        log.info("Ready as %s; servers: %d", self.user, len(self.guilds))

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in _CONTROL_TYPES:
            await self.take_on(interaction, partial(_use_control, interaction))


async def _in_language(interaction: Interaction, handle: Callable[[], Awaitable[None]]) -> None:
    await address_user(interaction)
    await handle()


async def _use_control(interaction: Interaction) -> None:
    require_own_message(interaction)
    await use_control(interaction)


def caller_of(
    user: discord.User | discord.Member,
    guild: int | None,
    channel: int,
    parent: int | None,
    request: int,
    manages_server: bool = False,
) -> Caller:
    roles = user.roles if isinstance(user, discord.Member) else ()
    return Caller(
        guild or -user.id,
        channel,
        parent or channel,
        user.id,
        user.display_name,
        request,
        frozenset([role.id for role in roles]),
        manages_server,
    )


async def context_of(interaction: Interaction) -> Context:
    caller = caller_of(
        interaction.user,
        interaction.guild_id,
        interaction.channel_id or 0,
        getattr(interaction.channel, "parent_id", None),
        interaction.id,
        bool(interaction.permissions.value & _MANAGES_SERVER),
    )
    return await interaction.client.services.context_for(caller)
