"""A message that keeps up with stored state: a procedure's, or a fight's tracker.

Its edits take turns, so the last one shows the newest state. Those who wait share one edit, and
a click is acknowledged before it waits. A member bot can edit it through the channel at any time.
Elsewhere an interaction's token does so for a quarter of an hour, and then its own buttons.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeAlias
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache, TTLCache

from bot.chat.runtime.answering import acknowledge, mark_told, update
from bot.chat.runtime.messages.boxes import contents_of
from bot.chat.runtime.messages.controls import rows_of
from bot.chat.runtime.messages.replies import (
    UNDELIVERED,
    Reply,
    describe,
    edit,
    is_public,
    persistently,
)
from bot.chat.runtime.places.reach import AnyInteraction
from bot.chat.runtime.readers import in_channel, speaking_to
from bot.core.refusal import Refusal

log = logging.getLogger(__name__)

Draw: TypeAlias = Callable[[], Awaitable[Reply | None]]
"""Reads what is stored now. None leaves the message as it is."""
Write: TypeAlias = Callable[[Reply], Awaitable[object]]


class _Edits:
    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.asked = 0
        self.met = 0
        """How many of the requests so far the message already reflects."""


_edits: WeakValueDictionary[int, _Edits] = WeakValueDictionary()
# What each message last showed. Forgetting one costs at most one needless edit.
_shown: LRUCache[int, int] = LRUCache(5_000)
Edit: TypeAlias = Callable[..., Awaitable[object]]
_tokens: TTLCache[int, Edit] = TTLCache(2_000, 14 * 60)


def _look(reply: Reply) -> int:
    return hash((reply.text, reply.box, *reply.items))


def note_shown(message: int, reply: Reply) -> None:
    _shown[message] = _look(reply)


async def redraw(
    message: int,
    draw: Draw,
    write: Write,
    before_waiting: Callable[[], Awaitable[object]] | None = None,
    *,
    always: bool = False,
) -> None:
    """Bring a message up to date. If an edit fails, whoever is next in line makes their own.

    `always` edits it even if it is up to date.
    """
    edits = _edits.setdefault(message, _Edits())
    edits.asked = mine = edits.asked + 1
    if before_waiting and edits.met < mine - 1:
        await before_waiting()
    async with edits.turn:
        if edits.met >= mine and not always:
            return
        asked = edits.asked
        reply = await draw()
        # An edit that changed nothing would still show that a hidden sheet was touched.
        if reply and (always or _shown.get(message) != _look(reply)):
            _shown.pop(message, None)
            await write(reply)
            note_shown(message, reply)
        edits.met = asked


async def _redraw_clicked(interaction: AnyInteraction, draw: Draw) -> None:
    """Answer a click by bringing its message up to date, which needs no permission."""
    assert interaction.message
    await redraw(
        interaction.message.id,
        draw,
        lambda reply: update(interaction, reply),
        lambda: acknowledge(interaction),
    )
    mark_told(interaction)
    await acknowledge(interaction)


def _shows(message: discord.Message, reply: Reply) -> bool:
    """Whether a message has this text and these controls. It may start with a line of pings."""
    text, ids = contents_of(message)
    wanted = "\n".join([reply.text, *(reply.box.blocks if reply.box else ())])
    same_text = text.strip().endswith(wanted.strip())
    return same_text and ids == {item.custom_id for row in rows_of(reply.items) for item in row}


async def _redraw_if_stale(interaction: AnyInteraction, draw: Draw) -> None:
    """After a refused click: an edit may have been lost, or the state changed by another route."""
    assert interaction.message
    reply, clicked = await draw(), interaction.message
    if reply and not _shows(clicked, reply):
        await redraw(
            clicked.id,
            draw,
            lambda newest: update(interaction, newest),
            lambda: acknowledge(interaction),
        )


@asynccontextmanager
async def around_click(interaction: AnyInteraction, draw: Draw) -> AsyncIterator[None]:
    """Wrap what a click does. Its message is then redrawn from what is stored."""

    async def for_its_readers() -> Reply | None:
        with speaking_to(private=not is_public(interaction)):
            return await draw()

    try:
        yield
    except Refusal:
        await _redraw_if_stale(interaction, for_its_readers)
        raise
    await _redraw_clicked(interaction, for_its_readers)


def note_token(message: int, edit_by_token: Edit) -> None:
    """Remember how to edit a message that cannot be reached through its channel."""
    _tokens[message] = edit_by_token


class LiveMessage:
    """For changing the message when nobody has clicked it."""

    def __init__(
        self, client: discord.Client, guild: int, channel: int, id: int, reachable: bool
    ) -> None:
        self._place = client, guild, channel
        self._id = id
        self._message = client.get_partial_messageable(channel).get_partial_message(id)
        self._reachable = reachable
        self._edit: Edit | None = self._message.edit if reachable else _tokens.get(id)

    async def refresh(self, draw: Draw, when_gone: Callable[[], Awaitable[None]]) -> bool:
        """Edit it if it is out of date. False if it is out of reach.

        `when_gone` should stop further tries, since refused requests count against the host.
        """
        if (editor := self._edit) is None:
            return False

        async def write(reply: Reply) -> None:
            try:
                await persistently(lambda: edit(editor, reply))
            except (discord.Forbidden, discord.NotFound):
                _tokens.pop(self._id, None)
                await when_gone()
                raise

        try:
            async with in_channel(*self._place):
                await redraw(self._id, draw, write)
        except UNDELIVERED as error:
            log.warning("Discord refused to edit a message: %s", describe(error))
            return False
        return True

    async def end_with(self, reply: Reply) -> None:
        if self._edit:
            with suppress(*UNDELIVERED):
                await edit(self._edit, reply)

    async def remove(self, or_show: Reply) -> None:
        """Delete it, or where it is not the bot's to delete, leave this in its place."""
        if not self._reachable:
            return await self.end_with(or_show)
        with suppress(*UNDELIVERED):
            await self._message.delete()
        return None
