"""Answering an interaction in time, and by another way when Discord turns the first one down."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal, TypeVar, TypeVarTuple

import discord
from cachetools import LRUCache
from msgspec.structs import replace

from bot.chat.runtime.clock import DiscordClock, seconds_since
from bot.chat.runtime.messages import first_response
from bot.chat.runtime.messages.boxes import Box
from bot.chat.runtime.messages.controls import offered
from bot.chat.runtime.messages.replies import (
    UNDELIVERED,
    Field,
    Reply,
    describe,
    edit,
    is_public,
    may_send,
    modal_of,
    persistently,
    send,
)
from bot.chat.runtime.places.reach import AnyInteraction, is_all_private, limitation, sees_channel
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.core import workload
from bot.core.message import Message, Text, msg
from bot.core.refusal import Refusal
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import speaking, tr, word

log = logging.getLogger(__name__)

T = TypeVar("T")
A = TypeVarTuple("A")

APOLOGY = msg("Sorry, something went wrong on my side. It has been logged for whoever hosts me.")
SAVED = msg(
    "That went through, but I could not show the result. Don't repeat it: `/sheet log`, "
    "`/history` and `/fight show` have things as they stand."
)
_NOT_SHOWN = msg(
    "Discord would not take my reply. Nothing was changed. If I rolled for you, `/history` has it."
)
_ROLL_NOT_SHOWN = msg(
    "I rolled that, but Discord would not take my reply. `/history` has the result."
)
_PART_NOT_SHOWN = msg("Discord would not take the rest of my reply. What I told you stands.")
_SAVED_EARLIER = msg(
    "Something that you did earlier went through, though I could not reach Discord to say so. "
    "`/undo` lists your latest changes, and `/history` has the rolls."
)

_PATIENCE_SECONDS = 1.5
"""An interaction this old is acknowledged, which leaves the rest for the way to Discord."""
_CLOCK_SLACK_SECONDS = 0.5
_ALREADY_ACKNOWLEDGED = 40060
_TOKEN_IS_DEAD = (401, 404)

# Those whose change stands although no message about it got through, by server and user.
_untold: LRUCache[tuple[int | None, int], bool] = LRUCache(10_000)
# Those who have been told why all their replies are private, by server and user.
_told_of_privacy: LRUCache[tuple[int | None, int], bool] = LRUCache(10_000)


class _Progress:
    """How far the answer to one interaction has come."""

    __slots__ = ("acknowledged", "first", "meant_public", "thinking", "told")

    def __init__(self) -> None:
        self.first = asyncio.Lock()
        """Held while the one first response that Discord allows is on its way."""
        self.acknowledged = False
        self.thinking: Literal["", "in public", "in private"] = ""
        self.told = False
        self.meant_public = False


def _progress(interaction: AnyInteraction) -> _Progress:
    progress: _Progress = interaction.extras["progress"]
    return progress


async def attend(
    interaction: AnyInteraction, clock: DiscordClock, handle: Callable[[], Awaitable[None]]
) -> None:
    """Run a command's or a control's handler under Discord's three-second rule.

    One that may be too old to answer is acknowledged first, and dropped if that fails, so that
    it changes nothing. A slow handler's interaction is acknowledged meanwhile.
    """
    progress = interaction.extras["progress"] = _Progress()
    apparent = seconds_since(interaction.id)
    age = clock.age(apparent)
    late: list[asyncio.Task[bool]] = []
    timer = None
    if -_CLOCK_SLACK_SECONDS < age < _PATIENCE_SECONDS:
        timer = asyncio.get_running_loop().call_later(
            _PATIENCE_SECONDS - age,
            lambda: late.append(asyncio.create_task(acknowledge(interaction))),
        )
    elif not await acknowledge(interaction):
        return
    try:
        await handle()
    except Exception as error:
        await apologise(interaction, error)
    finally:
        if timer:
            timer.cancel()
        for task in late:
            task.cancel()
    if progress.acknowledged:
        clock.learn(apparent)
        await _add_notices(interaction)


async def _add_notices(interaction: AnyInteraction) -> None:
    """After an answer, tell the user what they are owed. What fails to arrive stays owed."""
    progress, who = _progress(interaction), (interaction.guild_id, interaction.user.id)
    if _untold.pop(who, False) and not (progress.told and await aside(interaction, _SAVED_EARLIER)):
        _untold[who] = True
    if progress.meant_public and is_all_private(interaction) and not _told_of_privacy.get(who):
        _told_of_privacy[who] = await aside(interaction, limitation(interaction))


async def aside(interaction: AnyInteraction, text: Message | None) -> bool:
    """Add a private remark, whose loss is no failure of the command. Returns whether it arrived."""
    if text is None:
        return False
    try:
        await _respond(interaction, Reply(word(text), private=True))
    except UNDELIVERED:
        return False
    return True


async def _respond_first(
    interaction: AnyInteraction, call: Callable[[], Awaitable[T]]
) -> tuple[bool, T | None]:
    """Make the first response unless one has been made. Returns whether it did, and the result."""
    progress = _progress(interaction)
    async with progress.first:
        if progress.acknowledged:
            return False, None
        result = None
        try:
            result = await persistently(call)
        except discord.HTTPException as error:
            # An earlier try got through, and only Discord's confirmation of it was lost.
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
        progress.acknowledged = True
        return True, result


async def defer(interaction: AnyInteraction, *, private: bool) -> None:
    """Show "thinking", before work that is known to be slow."""
    call = interaction.response.defer
    if (await _respond_first(interaction, lambda: call(ephemeral=private, thinking=True)))[0]:
        _progress(interaction).thinking = "in private" if private else "in public"


async def acknowledge(interaction: AnyInteraction) -> bool:
    """Stop Discord's three seconds without showing anyone anything. False if it is too late."""
    try:
        if interaction.message:
            await _respond_first(interaction, interaction.response.defer)
        else:
            await defer(interaction, private=True)
    except UNDELIVERED as error:
        log.warning("Discord refused an acknowledgement: %s", describe(error))
        return False
    return True


async def ask(
    interaction: AnyInteraction,
    title: Text,
    fields: Sequence[Field],
    control: Control[*A],
    *arguments: *A,
) -> None:
    """Answer with a modal, which Discord takes only as the first response."""
    modal = modal_of(title, fields, control.custom_id(*arguments))
    if not (await _respond_first(interaction, lambda: interaction.response.send_modal(modal)))[0]:
        raise Refusal("Discord was too slow just now for me to open the form. Try again.")


async def _respond(
    interaction: AnyInteraction, reply: Reply, wants_message: bool = False
) -> discord.Message | None:
    progress = _progress(interaction)
    call: Callable[..., Awaitable[discord.InteractionCallbackResponse[Any] | None]] = (
        interaction.response.send_message
        if wants_message
        else partial(first_response.send_message, interaction)
    )
    first, sent = await _respond_first(
        interaction, lambda: send(call, reply, ephemeral=reply.private)
    )
    if first:
        resource = sent.resource if sent else None
        return resource if isinstance(resource, discord.Message) else None
    if progress.thinking == ("in private" if reply.private else "in public"):
        message = await persistently(lambda: edit(interaction.edit_original_response, reply))
        progress.thinking = ""
        return message
    if progress.thinking:
        # A follow-up would take the place of "thinking", and its privacy with it.
        await persistently(lambda: interaction.edit_original_response(content="…"))
        progress.thinking = ""
        with suppress(*UNDELIVERED):
            await interaction.delete_original_response()
    followed: discord.Message = await persistently(
        lambda: send(interaction.followup.send, reply, ephemeral=reply.private, wait=True)
    )
    return followed


async def respond(interaction: AnyInteraction, reply: Reply) -> None:
    """Send a new message. A public one that Discord turns down is posted to the channel."""
    await _deliver(interaction, reply, wants_message=False)


async def respond_and_keep(interaction: AnyInteraction, reply: Reply) -> discord.Message | None:
    """`respond`, for a message that is edited or linked to later. None if its echo was lost."""
    return await _deliver(interaction, reply, wants_message=True)


async def _deliver(
    interaction: AnyInteraction, reply: Reply, wants_message: bool
) -> discord.Message | None:
    try:
        message = await _respond(interaction, reply, wants_message)
    except UNDELIVERED as error:
        message = await _post_instead(interaction, reply, error)
    progress = _progress(interaction)
    progress.told = True
    progress.meant_public |= not reply.private
    return message


async def update(interaction: AnyInteraction, reply: Reply) -> None:
    """Rewrite the message whose control was used, through the channel if need be."""
    if not reply.box and interaction.message and interaction.message.flags.components_v2:
        reply = replace(reply, box=Box())
    try:
        first, _ = await _respond_first(
            interaction, lambda: edit(partial(first_response.edit_message, interaction), reply)
        )
        if not first:
            await persistently(lambda: edit(interaction.edit_original_response, reply))
    except UNDELIVERED as error:
        if not (interaction.message and is_public(interaction) and sees_channel(interaction)):
            raise
        log.warning("Discord refused an edit: %s", describe(error))
        channel = interaction.client.get_partial_messageable(interaction.channel_id)
        clicked = channel.get_partial_message(interaction.message.id)
        await persistently(lambda: edit(clicked.edit, reply))
        if not _is_dead(error):
            await acknowledge(interaction)
    mark_told(interaction)


def mark_told(interaction: AnyInteraction) -> None:
    """For a result that was shown by way of another interaction."""
    _progress(interaction).told = True


async def announce(interaction: AnyInteraction, reply: Reply) -> discord.Message:
    """After a private answer, post a message that does not show the command's options."""
    _progress(interaction).meant_public = True
    # Permissions may have just changed, and a follow-up needs none.
    message = await _post(interaction, reply)
    return message or await persistently(lambda: send(interaction.followup.send, reply, wait=True))


def _is_dead(error: BaseException) -> bool:
    return isinstance(error, discord.HTTPException) and error.status in _TOKEN_IS_DEAD


def _is_throttled(error: BaseException) -> bool:
    """More requests would only count towards a ban of the host's address."""
    return isinstance(error, discord.HTTPException) and error.status == 429


async def _post(interaction: AnyInteraction, reply: Reply) -> discord.Message | None:
    """Send to the channel as the bot. None if that is not allowed, or fails."""
    channel, allowed = interaction.channel, interaction.app_permissions
    fits = (allowed.attach_files or not reply.uploads) and (allowed.embed_links or not reply.embed)
    if not (fits and sees_channel(interaction) and may_send(channel, allowed)):
        return None
    if not isinstance(channel, discord.abc.Messageable):
        return None
    # Discord posts a message once, however often its nonce is sent.
    nonce = secrets.randbits(63)
    try:
        return await persistently(lambda: send(channel.send, reply, nonce=nonce))
    except UNDELIVERED as error:
        log.warning("Discord refused a post: %s", describe(error))
        return None


async def _post_instead(
    interaction: AnyInteraction, reply: Reply, error: Exception
) -> discord.Message:
    """Raises the error again where the channel cannot have the reply either."""
    with speaking(reply.language):
        signed = "\n".join([reply.text, tr("-# For {user:user}", user=interaction.user.id)]).strip()
    reply = replace(reply, text=signed) if len(signed) <= MESSAGE_LIMIT else reply
    if (
        reply.private
        or _is_throttled(error)
        or (message := await _post(interaction, reply)) is None
    ):
        raise error
    log.warning("Discord refused a reply, which went to the channel: %s", describe(error))
    if isinstance(error, discord.HTTPException) and error.status == 400:
        await aside(interaction, msg("The result is in the channel."))
    return message


async def own_up_to_roll(message: discord.Message, error: Exception) -> None:
    """Say that a chat message's roll was made, after Discord turned down the reply to it.

    A plain notice can pass where AutoMod or a broken connection stopped the reply. After any
    other refusal it would fail too, so the user is told with their next command.
    """
    user = message.author.id
    if not isinstance(error, discord.HTTPException) or error.status == 400:
        notice, nonce = (
            Reply(f"<@{user}> {word(_ROLL_NOT_SHOWN)}", ping=[user]),
            secrets.randbits(63),
        )
        with suppress(*UNDELIVERED):
            await persistently(lambda: send(message.channel.send, notice, nonce=nonce))
            return
    _untold[message.guild.id if message.guild else None, user] = True


async def apologise(interaction: AnyInteraction, error: BaseException) -> None:
    """The one place where an error becomes a reply. It never hides that a change stands."""
    request, told = workload.current(), _progress(interaction).told
    untold = bool(request and request.saved) and not told
    if isinstance(error, UNDELIVERED):
        log.warning("Discord refused a reply: %s", describe(error))
        text = SAVED if untold else _PART_NOT_SHOWN if told else _NOT_SHOWN
    else:
        if not isinstance(error, Refusal):
            log.error("An interaction failed", exc_info=error)
        cause = error.message if isinstance(error, Refusal) else APOLOGY
        text = msg("{lines:lines}", lines=[cause, SAVED] if untold else [cause])
    if not (_is_dead(error) or _is_throttled(error)):
        try:
            ways = offered(error) if isinstance(error, Refusal) else []
            await _respond(interaction, Reply(word(text), ways, private=True))
            return
        except UNDELIVERED as second:
            log.warning("Discord refused an apology: %s", describe(second))
    user = interaction.user.id
    with speaking_to(private=False):
        notice = Reply(f"<@{user}> {word(SAVED)}", ping=[user])
    if untold and (_is_throttled(error) or not await _post(interaction, notice)):
        _untold[interaction.guild_id, user] = True
