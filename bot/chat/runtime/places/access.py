"""Who can read a channel. Whatever Discord does not confirm counts as a no."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

import discord

from bot.chat.runtime.messages.replies import UNDELIVERED
from bot.chat.runtime.places.reach import AnyInteraction

Channel: TypeAlias = discord.abc.GuildChannel | discord.Thread
_MOST_FETCHED = 20
"""Threads that one command asks Discord about, since the cache has no archived one."""


async def channel_in(guild: discord.Guild, id: int) -> Channel | None:
    if found := guild.get_channel_or_thread(id):
        return found
    with suppress(*UNDELIVERED, discord.InvalidData):
        return await guild.fetch_channel(id)
    return None


async def _is_in(thread: discord.Thread, user: int) -> bool:
    with suppress(*UNDELIVERED):
        await thread.fetch_member(user)
        return True
    return False


async def safe_to_mention(channel: object, users: Sequence[int]) -> list[int]:
    """In a private thread only its members, since a mention would let anyone else in."""
    if not (isinstance(channel, discord.Thread) and channel.is_private()):
        return [*users]
    inside = await asyncio.gather(*(_is_in(channel, user) for user in users))
    return [user for user, is_in in zip(users, inside, strict=True) if is_in]


def _may_read(member: discord.Member, channel: discord.abc.GuildChannel | None) -> bool:
    allowed = channel.permissions_for(member) if channel else discord.Permissions.none()
    return allowed.view_channel and allowed.read_message_history


async def _parent_if_readable(member: discord.Member, id: int) -> int:
    channel = await channel_in(member.guild, id)
    if not isinstance(channel, discord.Thread):
        return id if _may_read(member, channel) else 0
    if not _may_read(member, channel.parent):
        return 0
    is_open = not channel.is_private() or channel.permissions_for(member).manage_threads
    return channel.parent_id if is_open or await _is_in(channel, member.id) else 0


async def readable(interaction: AnyInteraction, parents: dict[int, int]) -> dict[int, int]:
    """Those of the channels that the user can read, each with its parent, which may be given as 0.

    Where the bot is not a member, it knows only of the channel that the user is in.
    """
    here, member = interaction.channel_id or 0, interaction.user
    found = {here: getattr(interaction.channel, "parent_id", None) or here}
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    if guild is None or not isinstance(member, discord.Member):
        return found
    likely = [
        id
        for id, parent in parents.items()
        if id != here and (not parent or _may_read(member, guild.get_channel(parent)))
    ]
    known = [id for id in likely if guild.get_channel_or_thread(id)]
    ids = known + [id for id in likely if id not in known][:_MOST_FETCHED]
    answers = await asyncio.gather(*(_parent_if_readable(member, id) for id in ids))
    return found | {id: parent for id, parent in zip(ids, answers, strict=True) if parent}
