"""The buttons that follow a roll up, such as **Push**."""

from functools import partial

from bot.chat.commands.procedures.messages import FOLLOW_LINE, answer_with, drawn
from bot.chat.commands.rolls.roll import FOLLOW, notice_reply, roll_reply
from bot.chat.runtime import live
from bot.chat.runtime.answering import announce, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.replies import is_public
from bot.play.context import Context
from bot.play.procedures import follow_ups
from bot.play.procedures.runner import Played


async def _tell(interaction: Interaction, context: Context, played: Played) -> None:
    await answer_with(interaction, context, played)
    if played.record and played.record.gms and not context.alone:
        await announce(interaction, await notice_reply(context, played.record))


@FOLLOW.handler
async def follow(interaction: Interaction, id: int, at: int, key: str) -> None:
    context = await context_of(interaction)
    record, played = await follow_ups.follow_record(context, id, at, key)
    await update(interaction, await roll_reply(context, record, public=is_public(interaction)))
    await _tell(interaction, context, played)


@FOLLOW_LINE.handler
async def follow_line(interaction: Interaction, id: int, key: str) -> None:
    context = await context_of(interaction)
    async with live.around_click(interaction, partial(drawn, context, id, interaction)):
        played = await follow_ups.follow_line(context, id, key)
    await _tell(interaction, context, played)
