"""Rolls in chat messages, and the Roll this menu."""

import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import discord
from cachetools import LRUCache
from discord import app_commands
from msgspec import Struct
from msgspec.structs import replace

from bot.chat.commands.campaign.post import answers
from bot.chat.commands.rolls.roll import deliver, notice_reply, roll_reply
from bot.chat.runtime.answering import APOLOGY, own_up_to_roll
from bot.chat.runtime.client import Astragal, Interaction, caller_of, context_of
from bot.chat.runtime.messages.controls import offered
from bot.chat.runtime.messages.replies import (
    UNDELIVERED,
    Reply,
    describe,
    may_send,
    permissions_in,
    persistently,
    send,
)
from bot.chat.runtime.readers import in_channel
from bot.chat.runtime.registry import listener
from bot.core.markup import shorten
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.core.workload import Request
from bot.play.rolls.inline import making, spotting
from bot.play.rolls.inline.spotting import Found
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import word

log = logging.getLogger(__name__)
_MOST_EXPLAINED = 2
_GREETINGS = ("", "help", "hi", "hello", "hey", "roll")
_HINT = msg("Give me a roll, such as `2d6+3`, or see `/help`.")


class _Unfinished(Struct, frozen=True):
    """A message with rolls that an edit may still mend."""

    refused: frozenset[int]
    """Their places among its rolls."""
    settled: tuple[str, ...]
    """Its other brackets, which no edit rolls."""
    content: str
    reply: int
    only_explains: bool


class _Answer(Struct, frozen=True):
    reply: Reply
    refused: frozenset[int] = frozenset()
    """The places of the rolls that were refused."""
    rolled: bool = False
    afterwards: Callable[[], Awaitable[None]] | None = None


_unfinished: LRUCache[int, _Unfinished] = LRUCache(
    4_000_000, getsizeof=lambda each: 1_000 + 8 * len(each.content) + 100 * len(each.refused)
)


def _rolls_in(client: Astragal, message: discord.Message) -> tuple[list[Found], str]:
    """The rolls, and the inline mode that they need: none, for a message addressed to the bot.

    A `/roll` sent as text is a "command", which works wherever brackets do.
    """
    content = message.content
    addressed = message.guild is None
    if content.startswith("<@") and client.user:
        mention, _, rest = content.partition(">")
        own_role = message.guild and message.guild.self_role
        if mention[2:].lstrip("!") == str(client.user.id) or (
            own_role and mention == f"<@&{own_role.id}"
        ):
            addressed, content = True, rest.lstrip(" ,:")
    if "[[" in content:
        return spotting.in_brackets(content), "" if addressed else "brackets"
    if content[:1] in "/!" and (command := spotting.after_command(content)):
        return [command], "" if addressed else "command" if content[0] == "/" else "bare"
    if addressed:
        return [spotting.whole(content)], ""
    return [spotting.whole(content)] if spotting.may_be_bare(content) else [], "bare"


@listener
async def on_message(client: Astragal, message: discord.Message) -> None:
    if message.author.bot or message.webhook_id or not message.content:
        return
    found, needs = _rolls_in(client, message)
    if found and not message.is_system() and client.is_first_delivery(message.id):
        await _answer_there(client, message, found, needs, None)


@listener
async def on_raw_message_edit(client: Astragal, event: discord.RawMessageUpdateEvent) -> None:
    earlier = _unfinished.get(event.message_id)
    if earlier and event.message.content != earlier.content:
        del _unfinished[event.message_id]
        await _answer_there(client, event.message, *_rolls_in(client, event.message), earlier)


async def _answer_there(
    client: Astragal,
    message: discord.Message,
    found: Sequence[Found],
    needs: str,
    earlier: _Unfinished | None,
) -> None:
    guild = message.guild.id if message.guild else -message.author.id
    async with in_channel(client, guild, message.channel.id):
        await _answer(client, message, found, needs, earlier)


async def _answer(
    client: Astragal,
    message: discord.Message,
    found: Sequence[Found],
    needs: str,
    earlier: _Unfinished | None,
) -> None:
    channel = message.channel
    allowed = permissions_in(channel)
    if not may_send(channel, allowed):
        return
    try:
        request = Request(client.services.accounts, message.author.id)
        answer = await request.run(_roll(client, message, found, needs, earlier))
    except Refusal as refusal:
        answer = _Answer(Reply(f"⚠ {word(refusal.message)}"))
    except Exception:
        log.exception("An inline roll failed")
        answer = _Answer(Reply(word(APOLOGY)))
    if answer is None:
        return
    reply, refused = answer.reply, answer.refused
    if reply.uploads and not allowed.attach_files:
        reply = replace(reply, uploads=())
    # A proxy bot may already have deleted the message and reposted it.
    to = message.to_reference(fail_if_not_exists=False) if allowed.read_message_history else None
    sent = None
    try:
        sent = await persistently(
            partial(send, channel.send, reply, reference=to, nonce=secrets.randbits(63))
        )
        if refused:
            settled = tuple(each.text for at, each in enumerate(found) if at not in refused)
            _unfinished[message.id] = _Unfinished(
                refused, settled, message.content, sent.id, not answer.rolled
            )
        if earlier and earlier.only_explains:
            await (
                client.get_partial_messageable(channel.id)
                .get_partial_message(earlier.reply)
                .delete()
            )
    except UNDELIVERED as error:
        log.warning("Discord refused an inline reply: %s", describe(error))
        if answer.rolled and not sent:
            await own_up_to_roll(message, error)
    if answer.afterwards:
        await answer.afterwards()


async def _roll(
    client: Astragal,
    message: discord.Message,
    found: Sequence[Found],
    needs: str,
    earlier: _Unfinished | None,
) -> _Answer | None:
    guild = message.guild.id if message.guild else None
    parent = getattr(message.channel, "parent_id", None)
    # A mended roll is logged under the id of its refusal, since the message's own may be taken.
    request = earlier.reply if earlier else message.id
    context = await client.services.context_for(
        caller_of(message.author, guild, message.channel.id, parent, request)
    )
    mode = context.here.get("inline", "brackets")
    if needs and (mode == "off" or (needs == "bare" and mode != "bare")):
        return None
    if found and not needs and found[0].text.strip(" /!?.").lower() in _GREETINGS:
        return _Answer(Reply(word(_HINT)), frozenset([0]))

    wanted = (
        spotting.mended(found, earlier.settled, earlier.refused)
        if earlier
        else dict(enumerate(found))
    )
    made = await making.roll(
        context,
        wanted,
        message.content,
        asked=needs in ("", "command") and "[[" not in message.content,
    )
    record, problems = made.record, made.problems
    if problems and needs == "bare" and not made.answers:
        return None
    explanation = _explained(problems, wanted) if problems else ""
    ways = next((offered(why) for at, why in problems.items() if not wanted[at].spoiler), [])
    if record is None and not made.answers:
        return _Answer(Reply(explanation.strip(), ways), frozenset(problems)) if problems else None
    room = MESSAGE_LIMIT - len(explanation)
    answered = await answers.text(context, made.answers, room // 2 if record else room)
    if record is None:
        reply = Reply()
    elif record.secret:
        reply = await notice_reply(context, record)
    else:
        reply = await roll_reply(context, record, public=True, room=room - len(answered))
    text = (answered + reply.text).rstrip() + explanation
    return _Answer(
        replace(reply, text=text, items=[*reply.items, *ways]),
        frozenset(problems),
        rolled=True,
        afterwards=partial(answers.show, client, message.channel, context, made.answers),
    )


def _explained(problems: dict[int, Refusal], found: dict[int, Found]) -> str:
    lines = [
        f"||{word(problem.message)}||" if found[at].spoiler else word(problem.message)
        for at, problem in list(problems.items())[:_MOST_EXPLAINED]
    ]
    return "".join(f"\n⚠ {shorten(line, 400)}" for line in dict.fromkeys(lines))


@app_commands.context_menu(name="Roll this")
async def roll_this(interaction: Interaction, message: discord.Message) -> None:
    context = await context_of(interaction)
    found = spotting.in_brackets(message.content) or spotting.in_prose(message.content)
    await deliver(interaction, context, await making.roll_anothers(context, found))
