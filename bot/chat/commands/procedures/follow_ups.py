"""The buttons that follow a roll up, such as **Push**, or make it at a cost."""

from functools import partial

from bot.chat.commands.procedures.messages import FOLLOW_LINE, answer_with, drawn
from bot.chat.commands.rolls.roll import FOLLOW, notice_reply, roll_reply, settle_offer
from bot.chat.runtime.answering import announce, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages import live
from bot.chat.runtime.messages.replies import is_public
from bot.chat.runtime.registry import Control
from bot.chat.runtime.tapping import one_at_a_time
from bot.play.context import Context
from bot.play.procedures import follow_ups
from bot.play.procedures.runner import Played
from bot.rules.checks import EXERT_CONTROL
from bot.store.records import To

EXERT = Control[int, To, str](EXERT_CONTROL)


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


@EXERT.handler
@one_at_a_time
async def exert(interaction: Interaction, sheet: int, to: To, text: str) -> None:
    context = await context_of(interaction)
    played = await follow_ups.exert(context, sheet, to, text)
    await settle_offer(interaction, text)
    await _tell(interaction, context, played)
