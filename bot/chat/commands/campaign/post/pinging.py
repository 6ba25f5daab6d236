"""Sending pings: above a new message, or else by themselves, since an edit pings nobody."""

import logging
import secrets
from collections.abc import Sequence
from functools import partial

import discord
from msgspec.structs import replace

from bot.chat.runtime import readers
from bot.chat.runtime.answering import announce
from bot.chat.runtime.client import Astragal, Interaction
from bot.chat.runtime.messages.replies import (
    UNDELIVERED,
    Reply,
    describe,
    may_send,
    permissions_in,
    persistently,
    send,
)
from bot.chat.runtime.places.access import safe_to_mention
from bot.chat.runtime.places.reach import is_all_private
from bot.chat.runtime.readers import speaking_to
from bot.play.campaign.post.pings import Ping
from bot.play.context import Context
from bot.render.text.campaign.waiting import link_to, mentions, ping_text
from bot.store.post.waits import Post

log = logging.getLogger(__name__)


async def heading(channel: object, pings: Sequence[Ping]) -> Reply:
    """The line of mentions that goes above a new message."""
    users = await safe_to_mention(channel, [each.user for each in pings])
    return Reply(mentions(users) + "\n" * bool(users), ping=users)


def headed(head: Reply, reply: Reply) -> Reply:
    return replace(reply, text=head.text + reply.text, ping=head.ping)


async def _note(channel: object, context: Context, pings: Sequence[Ping], message: int) -> Reply:
    users = await safe_to_mention(channel, [each.user for each in pings])
    newest = getattr(channel, "last_message_id", None)
    is_just_above = newest is not None and newest <= message
    post = Post(context.caller.channel, message=message)
    link = "" if is_just_above else link_to(context.caller.guild, post)
    with speaking_to(private=False):
        return Reply(ping_text([each for each in pings if each.user in users], link), ping=users)


async def after(
    interaction: Interaction, context: Context, pings: Sequence[Ping], message: int
) -> None:
    """Point to a message that an interaction has changed. A lost ping is no failure of that."""
    if not pings or is_all_private(interaction):
        return
    note = await _note(interaction.channel, context, pings, message)
    try:
        if note.ping:
            await announce(interaction, note)
    except UNDELIVERED as error:
        log.warning("Discord refused a ping: %s", describe(error))


async def in_channel(
    client: Astragal, channel: object, context: Context, pings: Sequence[Ping], message: int
) -> None:
    """The same, where there is no interaction."""
    if pings:
        async with readers.in_channel(client, context.caller.guild, context.caller.channel):
            await post(channel, await _note(channel, context, pings, message))


async def post(channel: object, note: Reply) -> bool:
    """Send a ping as the bot. Returns whether it arrived."""
    if not (note.ping and may_send(channel, permissions_in(channel))):
        return False
    if not isinstance(channel, discord.abc.Messageable):
        return False
    try:
        await persistently(partial(send, channel.send, note, nonce=secrets.randbits(63)))
    except UNDELIVERED as error:
        log.warning("Discord refused a ping: %s", describe(error))
        return False
    return True
