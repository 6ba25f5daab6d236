"""Keeping a fight's one message current.

A member bot edits it through the channel. Where the bot is only user-installed, or cannot see the
channel, an interaction's token does so for a quarter of an hour; after that the message's own
buttons bring it up to date, and any `/fight` command posts it afresh.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from cachetools import TTLCache
from msgspec import Struct
from msgspec.structs import replace

from bot.chat.client import Astragal, Interaction
from bot.chat.controls import button
from bot.chat.registry import listener
from bot.chat.replies import Reply, announce, edit, send, update
from bot.games.fight import Fight
from bot.play import fighting, tracking
from bot.play.table import Seat, Table
from bot.store import fights
from bot.store.failures import Unavailable
from bot.text.fights import tracker_text

log = logging.getLogger(__name__)
_TOKEN_SECONDS = 14 * 60
_REMEMBERED = 2_000
_OLD = Reply("-# The tracker has moved down the channel.")

Edit = Callable[..., Awaitable[Any]]


class _Posted(Struct):
    """What is known of a tracker's message. Forgetting it costs at most one needless edit."""

    shows: tuple[str, int] | None = None
    busy: bool = False
    stale: bool = False


_posted: TTLCache[tuple[int, int], _Posted] = TTLCache(_REMEMBERED, 24 * 60 * 60)
_tokens: TTLCache[tuple[int, int], Edit] = TTLCache(_REMEMBERED, _TOKEN_SECONDS)


async def _tracker(table: Table, fight: Fight) -> Reply:
    view = await tracking.view(table, fight, public=True)
    items = [
        button(
            "Next round" if view.simultaneous else "Next",
            "fight_next",
            fight.id,
            fight.steps,
            primary=True,
        ),
        button("Join", "fight_join", fight.id),
    ]
    if fight.before:
        items.append(button("Back", "fight_back", fight.id, fight.steps))
    if view.veiled:
        items.append(button("GM's view", "fight_view", fight.id))
    if not fight.reachable:
        items.append(button("Refresh", "fight_refresh", fight.id))
    return Reply(tracker_text(view), items)


def _reachable(interaction: Interaction) -> bool:
    if interaction.guild_id is None:
        return interaction.context.dm_channel
    is_member = interaction.client.get_guild(interaction.guild_id) is not None
    return is_member and interaction.app_permissions.view_channel


def _message(client: Astragal, table: Table, fight: Fight) -> discord.PartialMessage:
    return client.get_partial_messageable(table.seat.channel).get_partial_message(fight.message)


def _editor(client: Astragal, table: Table, fight: Fight) -> Edit | None:
    if fight.reachable:
        return _message(client, table, fight).edit
    return _tokens.get((fight.id, fight.message))


async def post(interaction: Interaction, table: Table) -> None:
    """Send the tracker anew, and take the old one away."""
    reachable = _reachable(interaction)
    fight = await fighting.load(table)
    reply = await _tracker(table, replace(fight, reachable=reachable))
    message: discord.Message
    if interaction.response.is_done():
        message = await announce(interaction, reply)
    else:
        sent = (await send(interaction.response.send_message, reply)).resource
        assert isinstance(sent, discord.InteractionMessage)
        message = sent
    _posted[fight.id, message.id] = _Posted((reply.text, fight.steps))
    if not reachable:
        _tokens[fight.id, message.id] = message.edit
    old = await fighting.move_tracker(table, fight.id, message.id, reachable)
    if old and old.message:
        with suppress(discord.HTTPException):
            if old.reachable:
                await _message(interaction.client, table, old).delete()
            elif editor := _editor(interaction.client, table, old):
                await edit(editor, _OLD)
    await refresh(interaction.client, table)


async def rewrite(interaction: Interaction, table: Table) -> None:
    """Answer a click on the tracker by rewriting it, which needs no permission."""
    fight = await fighting.load(table)
    reply = await _tracker(table, fight)
    await update(interaction, reply)
    clicked = interaction.message.id if interaction.message else 0
    if not fight.reachable or not fight.message:
        _tokens[fight.id, clicked] = interaction.edit_original_response
        await fighting.move_tracker(table, fight.id, clicked, _reachable(interaction))
    _posted.setdefault((fight.id, clicked), _Posted()).shows = reply.text, fight.steps
    await refresh(interaction.client, table)


async def keep_current(interaction: Interaction, table: Table) -> None:
    """After a command's own answer: edit the tracker, or post it if it is out of reach."""
    if not await refresh(interaction.client, table):
        await post(interaction, table)


async def refresh(client: Astragal, table: Table) -> bool:
    """Whether the tracker is current, or about to be. Changes during an edit share the next."""
    while fight := await fights.get(table.reader, table.seat.channel):
        editor = _editor(client, table, fight)
        if editor is None:
            return False
        posted = _posted.setdefault((fight.id, fight.message), _Posted())
        if posted.busy:
            posted.stale = True
            break
        posted.busy, posted.stale = True, False
        try:
            reply = await _tracker(table, fight)
            # An edit that changed nothing would still show that a hidden sheet was touched.
            if posted.shows != (reply.text, fight.steps):
                await edit(editor, reply)
                posted.shows = reply.text, fight.steps
        except discord.HTTPException as error:
            await _lose(table, fight, error)
            return False
        finally:
            posted.busy = False
        if not posted.stale:
            break
    return True


async def _lose(table: Table, fight: Fight, error: discord.HTTPException) -> None:
    """Stop trying a message that is gone or forbidden: refused requests count against the host."""
    if error.status >= 500:
        log.warning("Discord failed to edit a tracker: %s", error.status)
        return
    _tokens.pop((fight.id, fight.message), None)
    with suppress(Unavailable):
        await fighting.lose_tracker(table, fight.message)


async def retire(client: Astragal, table: Table, fight: Fight, text: str) -> None:
    if editor := _editor(client, table, fight):
        with suppress(discord.HTTPException):
            await edit(editor, Reply(text))


@listener
async def on_sheets_changed(client: Astragal, guild: int, sheet_ids: set[int]) -> None:
    house = client.house
    for channel in await fights.channels_of(house.database.read(guild), sheet_ids):
        await refresh(client, await house.sit(Seat(guild, channel, channel, 0, "")))
