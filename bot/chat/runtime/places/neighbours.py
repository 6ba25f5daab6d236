"""The other channels and threads of a campaign, as far as those who will read a reply can see."""

import discord

from bot.chat.runtime.places.reach import AnyInteraction
from bot.play.context import Context

_MOST = 100


def _may_read(channel: discord.abc.GuildChannel, who: discord.Member | discord.Role) -> bool:
    allowed = channel.permissions_for(who)
    return allowed.view_channel and allowed.read_message_history


def _is_open_to_all_here(channel: discord.abc.GuildChannel, context: Context) -> bool:
    """Whether whoever reads this channel reads that one: it is alike, or closed to nobody."""
    here = channel.guild.get_channel(context.caller.parent)
    if here and channel.overwrites == here.overwrites:
        return True
    closed = (
        rule.view_channel is False or rule.read_message_history is False
        for rule in channel.overwrites.values()
    )
    return _may_read(channel, channel.guild.default_role) and not any(closed)


def readable(interaction: AnyInteraction, context: Context, *, public: bool = False) -> list[int]:
    """This channel, and those of its campaign that the user reads, with their open public threads.

    With `public`, only those that everyone here reads too.
    """
    found, user = [context.caller.channel], interaction.user
    guild = interaction.client.get_guild(context.caller.guild)
    if guild and isinstance(user, discord.Member):
        channels = [
            channel.id
            for channel in filter(None, map(guild.get_channel, sorted(context.homes)))
            if _may_read(channel, user) and (not public or _is_open_to_all_here(channel, context))
        ]
        threads = (it for it in guild.threads if it.parent_id in channels and not it.is_private())
        found += [*channels, *sorted((thread.id for thread in threads), reverse=True)]
    return [*dict.fromkeys(found)][:_MOST]
