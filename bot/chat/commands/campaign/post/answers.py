"""Showing that a roll in a message has answered an ask."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from bot.chat.commands.campaign.post import pinging
from bot.chat.commands.procedures.messages import reply_of
from bot.chat.runtime.client import Astragal
from bot.chat.runtime.messages.live import LiveMessage
from bot.chat.runtime.messages.replies import Reply
from bot.play.campaign.post import waiting
from bot.play.context import Context
from bot.play.procedures import procedure_view, stored
from bot.play.procedures.runner import Played
from bot.render.text.campaign.waiting import link_to
from bot.render.text.procedures import play_in_chat
from bot.render.wording import tr
from bot.rules.procedures.lines import Shown
from bot.store.engine.failures import Unavailable


async def text(context: Context, answers: Sequence[Played], room: int) -> str:
    """Each roll as the ask's own message shows it, on lines of its own."""
    lines = []
    for played in answers:
        view = await procedure_view.view(context, played.play, public=True)
        rolled = [line for line in view.lines if isinstance(line, Shown)][-1:]
        alone = replace(view, title=None, lines=tuple(rolled), prompt=None, applied=())
        link = tr("-# Answers {link:raw}", link=link_to(context.caller.guild, played.play.post))
        shown, whole = play_in_chat(context, alone, room // len(answers) - len(link) - 2)
        lines += [link] if whole else [shown, link]
    return "".join(f"{line}\n" for line in lines)


async def _drawn(context: Context, id: int) -> Reply | None:
    play = await stored.find(context, id)
    return await reply_of(context, play) if play else None


async def _leave(context: Context, id: int) -> None:
    with suppress(Unavailable):
        await waiting.forget_messages(context, [id])


async def show(
    client: Astragal, channel: object, context: Context, answers: Sequence[Played]
) -> None:
    """Bring each ask's message up to date, and ping its GM if that was the last roll."""
    for played in answers:
        id, post = played.play.id, played.play.post
        if post.message:
            live = LiveMessage(
                client, context.caller.guild, post.channel, post.message, reachable=True
            )
            await live.refresh(partial(_drawn, context, id), partial(_leave, context, id))
        await pinging.in_channel(client, channel, context, played.pings, post.message)
