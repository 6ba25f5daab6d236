"""Keeping a fight's one message current.

A member bot edits it through the channel. Where the bot is only user-installed, or cannot see the
channel, an interaction's token does so for a quarter of an hour; after that the message's own
buttons bring it up to date, and any `/fight` command posts it afresh.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import discord
from cachetools import TTLCache
from msgspec.structs import replace

from bot import workload
from bot.chat import live
from bot.chat.answering import announce, aside, respond
from bot.chat.client import Astragal, Interaction, table_of
from bot.chat.controls import button
from bot.chat.reach import is_all_private, limitation, sees_channel
from bot.chat.registry import listener
from bot.chat.replies import UNDELIVERED, Reply, describe, edit, persistently
from bot.games.fight import Fight
from bot.play import fighting, tracking
from bot.play.table import Seat, Table
from bot.refusal import Refusal
from bot.store import fights
from bot.store.failures import Unavailable
from bot.text.fights import tracker_text

log = logging.getLogger(__name__)
_TOKEN_SECONDS = 14 * 60
_REMEMBERED = 2_000
_OLD = Reply("-# The tracker has moved down the channel.")

Edit = Callable[..., Awaitable[Any]]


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


def _message(client: Astragal, table: Table, fight: Fight) -> discord.PartialMessage:
    return client.get_partial_messageable(table.seat.channel).get_partial_message(fight.message)


def _editor(client: Astragal, table: Table, fight: Fight) -> Edit | None:
    if fight.reachable:
        return _message(client, table, fight).edit
    return _tokens.get((fight.id, fight.message))


async def post(interaction: Interaction, table: Table, *, announced: bool = False) -> None:
    """Send the tracker anew, and take the old one away. `announced` follows another answer."""
    reachable = sees_channel(interaction)
    fight = await fighting.load(table)
    reply = await _tracker(table, replace(fight, reachable=reachable))
    if announced:
        message = await announce(interaction, reply)
    else:
        message = await respond(interaction, reply) or await persistently(
            interaction.original_response
        )
    live.note_shown(message.id, reply)
    if not reachable:
        _tokens[fight.id, message.id] = message.edit
    old = await fighting.move_tracker(table, fight.id, message.id, reachable)
    if old and old.message:
        with suppress(*UNDELIVERED):
            if old.reachable:
                await _message(interaction.client, table, old).delete()
            elif editor := _editor(interaction.client, table, old):
                await edit(editor, _OLD)
    # Where every reply is private, `attend` gives the same explanation.
    if not reachable and (fight.reachable or not fight.message) and not is_all_private(interaction):
        await aside(interaction, limitation(interaction))
    await refresh(interaction.client, table)


async def _drawn(table: Table, id: int) -> Reply | None:
    fight = await fights.get(table.reader, table.seat.channel)
    return await _tracker(table, fight) if fight and fight.id == id else None


@asynccontextmanager
async def clicked(interaction: Interaction, id: int) -> AsyncIterator[Table]:
    """Around what a click on the tracker does. The tracker is then redrawn from what is stored."""
    table = await table_of(interaction)
    try:
        yield table
    except Refusal:
        await live.redraw_if_stale(interaction, partial(_drawn, table, id))
        raise
    assert interaction.message
    message = interaction.message.id
    fight = await fights.get(table.reader, table.seat.channel)
    is_adrift = fight and not (fight.reachable and fight.message)
    if is_adrift:
        await fighting.move_tracker(table, id, message, sees_channel(interaction))
    await live.redraw_clicked(interaction, partial(_drawn, table, id))
    if is_adrift:
        # Not sooner: a token is unknown to Discord until its interaction has been answered.
        _tokens[id, message] = interaction.edit_original_response
    await refresh(interaction.client, table)


async def keep_current(interaction: Interaction, table: Table) -> None:
    """After a command's own answer: edit the tracker, or post it if it is out of reach."""
    if not await refresh(interaction.client, table):
        await post(interaction, table, announced=True)


async def refresh(client: Astragal, table: Table) -> bool:
    """Edit the tracker if it is out of date. False if it is out of reach."""
    fight = await fights.get(table.reader, table.seat.channel)
    if fight is None:
        return True
    editor = _editor(client, table, fight)
    if editor is None:
        return False

    async def draw() -> Reply | None:
        """Nothing once an earlier edit has found the message gone."""
        now = await fights.get(table.reader, table.seat.channel)
        same = now and (now.id, now.message) == (fight.id, fight.message)
        return await _tracker(table, now) if now and same else None

    async def write(reply: Reply) -> None:
        try:
            await persistently(lambda: edit(editor, reply))
        except (discord.Forbidden, discord.NotFound):
            await _lose(table, fight)
            raise

    try:
        await live.redraw(fight.message, draw, write)
    except UNDELIVERED as error:
        log.warning("Discord refused to edit a tracker: %s", describe(error))
        return False
    return True


async def _lose(table: Table, fight: Fight) -> None:
    """Stop trying a message that is gone or forbidden: refused requests count against the host."""
    _tokens.pop((fight.id, fight.message), None)
    with suppress(Unavailable):
        await fighting.lose_tracker(table, fight.message)


async def retire(client: Astragal, table: Table, fight: Fight, text: str) -> None:
    if editor := _editor(client, table, fight):
        with suppress(*UNDELIVERED):
            await edit(editor, Reply(text))


@listener
async def on_sheets_changed(client: Astragal, guild: int, sheet_ids: set[int]) -> None:
    house = client.house

    async def refresh_all() -> None:
        for channel in await fights.channels_of(house.database.read(guild), sheet_ids):
            await refresh(client, await house.sit(Seat(guild, channel, channel, 0, "")))

    # At the cost of whoever made the change.
    cause = workload.current()
    with suppress(Refusal):
        await (cause.run(refresh_all()) if cause else refresh_all())
