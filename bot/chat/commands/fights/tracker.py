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

from bot.chat.runtime import live
from bot.chat.runtime.answering import announce, aside, respond
from bot.chat.runtime.client import Astragal, Interaction, context_of
from bot.chat.runtime.controls import button
from bot.chat.runtime.reach import is_all_private, limitation, sees_channel
from bot.chat.runtime.registry import Control, listener
from bot.chat.runtime.replies import UNDELIVERED, Reply, describe, edit, persistently
from bot.core import workload
from bot.core.refusal import Refusal
from bot.play.context import Caller, Context
from bot.play.fights import fight_view, fighting
from bot.render.text.fights import tracker_text
from bot.rules.fight import Fight
from bot.store import fights
from bot.store.engine.failures import Unavailable

log = logging.getLogger(__name__)
_TOKEN_SECONDS = 14 * 60
_REMEMBERED = 2_000
_OLD = Reply("-# The tracker has moved down the channel.")

Edit = Callable[..., Awaitable[Any]]


_tokens: TTLCache[tuple[int, int], Edit] = TTLCache(_REMEMBERED, _TOKEN_SECONDS)

FIGHT_NEXT = Control[int, int]("fight_next")
FIGHT_BACK = Control[int, int]("fight_back")
FIGHT_JOIN = Control[int]("fight_join")
FIGHT_REFRESH = Control[int]("fight_refresh")
FIGHT_VIEW = Control[int]("fight_view")


async def _tracker(context: Context, fight: Fight) -> Reply:
    view = await fight_view.view(context, fight, public=True)
    items = [
        button(
            "Next round" if view.simultaneous else "Next",
            FIGHT_NEXT,
            fight.id,
            fight.steps,
            primary=True,
        ),
        button("Join", FIGHT_JOIN, fight.id),
    ]
    if fight.before:
        items.append(button("Back", FIGHT_BACK, fight.id, fight.steps))
    if view.veiled:
        items.append(button("GM's view", FIGHT_VIEW, fight.id))
    if not fight.reachable:
        items.append(button("Refresh", FIGHT_REFRESH, fight.id))
    return Reply(tracker_text(view), items)


def _message(client: Astragal, context: Context, fight: Fight) -> discord.PartialMessage:
    return client.get_partial_messageable(context.caller.channel).get_partial_message(fight.message)


def _editor(client: Astragal, context: Context, fight: Fight) -> Edit | None:
    if fight.reachable:
        return _message(client, context, fight).edit
    return _tokens.get((fight.id, fight.message))


async def post(interaction: Interaction, context: Context, *, announced: bool = False) -> None:
    """Send the tracker anew, and take the old one away. `announced` follows another answer."""
    reachable = sees_channel(interaction)
    fight = await fighting.load(context)
    reply = await _tracker(context, replace(fight, reachable=reachable))
    if announced:
        message = await announce(interaction, reply)
    else:
        message = await respond(interaction, reply) or await persistently(
            interaction.original_response
        )
    live.note_shown(message.id, reply)
    if not reachable:
        _tokens[fight.id, message.id] = message.edit
    old = await fighting.move_tracker(context, fight.id, message.id, reachable)
    if old and old.message:
        with suppress(*UNDELIVERED):
            if old.reachable:
                await _message(interaction.client, context, old).delete()
            elif editor := _editor(interaction.client, context, old):
                await edit(editor, _OLD)
    # Where every reply is private, `attend` gives the same explanation.
    if not reachable and (fight.reachable or not fight.message) and not is_all_private(interaction):
        await aside(interaction, limitation(interaction))
    await refresh(interaction.client, context)


async def _drawn(context: Context, id: int) -> Reply | None:
    fight = await fights.get(context.reader, context.caller.channel)
    return await _tracker(context, fight) if fight and fight.id == id else None


@asynccontextmanager
async def clicked(interaction: Interaction, id: int) -> AsyncIterator[Context]:
    """Around what a click on the tracker does. The tracker is then redrawn from what is stored."""
    context = await context_of(interaction)
    try:
        yield context
    except Refusal:
        await live.redraw_if_stale(interaction, partial(_drawn, context, id))
        raise
    assert interaction.message
    message = interaction.message.id
    fight = await fights.get(context.reader, context.caller.channel)
    is_adrift = fight and not (fight.reachable and fight.message)
    if is_adrift:
        await fighting.move_tracker(context, id, message, sees_channel(interaction))
    await live.redraw_clicked(interaction, partial(_drawn, context, id))
    if is_adrift:
        # Not sooner: a token is unknown to Discord until its interaction has been answered.
        _tokens[id, message] = interaction.edit_original_response
    await refresh(interaction.client, context)


async def keep_current(interaction: Interaction, context: Context) -> None:
    """After a command's own answer: edit the tracker, or post it if it is out of reach."""
    if not await refresh(interaction.client, context):
        await post(interaction, context, announced=True)


async def refresh(client: Astragal, context: Context) -> bool:
    """Edit the tracker if it is out of date. False if it is out of reach."""
    fight = await fights.get(context.reader, context.caller.channel)
    if fight is None:
        return True
    editor = _editor(client, context, fight)
    if editor is None:
        return False

    async def draw() -> Reply | None:
        """Nothing once an earlier edit has found the message gone."""
        now = await fights.get(context.reader, context.caller.channel)
        same = now and (now.id, now.message) == (fight.id, fight.message)
        return await _tracker(context, now) if now and same else None

    async def write(reply: Reply) -> None:
        try:
            await persistently(lambda: edit(editor, reply))
        except (discord.Forbidden, discord.NotFound):
            await _lose(context, fight)
            raise

    try:
        await live.redraw(fight.message, draw, write)
    except UNDELIVERED as error:
        log.warning("Discord refused to edit a tracker: %s", describe(error))
        return False
    return True


async def _lose(context: Context, fight: Fight) -> None:
    """Stop trying a message that is gone or forbidden: refused requests count against the host."""
    _tokens.pop((fight.id, fight.message), None)
    with suppress(Unavailable):
        await fighting.lose_tracker(context, fight.message)


async def retire(client: Astragal, context: Context, fight: Fight, text: str) -> None:
    if editor := _editor(client, context, fight):
        with suppress(*UNDELIVERED):
            await edit(editor, Reply(text))


@listener
async def on_sheets_changed(client: Astragal, guild: int, sheet_ids: set[int]) -> None:
    services = client.services

    async def refresh_all() -> None:
        for channel in await fights.channels_of(services.database.read(guild), sheet_ids):
            await refresh(
                client, await services.context_for(Caller(guild, channel, channel, 0, ""))
            )

    # At the cost of whoever made the change.
    cause = workload.current()
    with suppress(Refusal):
        await (cause.run(refresh_all()) if cause else refresh_all())
