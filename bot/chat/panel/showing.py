"""Showing a panel, and keeping it up with its sheet for as long as Discord lets it be edited."""

from contextlib import suppress
from functools import partial
from gettext import NullTranslations

from cachetools import TTLCache
from msgspec import Struct, field

from bot.chat.panel.controls import back, to
from bot.chat.panel.screens import Screen, drawn
from bot.chat.runtime.answering import mark_told, respond_and_keep, update
from bot.chat.runtime.client import Astragal, Interaction
from bot.chat.runtime.messages import live
from bot.chat.runtime.messages.replies import UNDELIVERED, Reply, edit
from bot.chat.runtime.readers import only
from bot.chat.runtime.registry import listener
from bot.core import workload
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.context import Caller, Context
from bot.render import wording
from bot.render.wording import word


class _Open(Struct):
    """The newest panel of a sheet."""

    message: int
    screen: Screen
    caller: Caller
    edit: live.Edit | None = None
    language: NullTranslations = field(default_factory=wording.language)
    """Its reader's, since anyone may cause a redraw."""


# An interaction's token lasts a quarter of an hour. After that, any tap brings a panel up to date.
_open: TTLCache[tuple[int, int], _Open] = TTLCache(5_000, 14 * 60)
"""By server and sheet."""
_showing: TTLCache[int, _Open] = TTLCache(5_000, 14 * 60)
"""By message, since a panel may move from one sheet to another."""


async def open_panel(interaction: Interaction, context: Context, screen: Screen) -> None:
    reply = await drawn(context, screen)
    if message := await respond_and_keep(interaction, reply):
        live.note_shown(message.id, reply)
        _open[context.caller.guild, screen.sheet] = _showing[message.id] = _Open(
            message.id, screen, context.caller, message.edit
        )


async def show(interaction: Interaction, context: Context, screen: Screen) -> None:
    """Answer a tap with a screen. It is always sent, since that is what clears a menu."""
    assert interaction.message
    caller, message = context.caller, interaction.message.id
    panel = _open[caller.guild, screen.sheet] = _showing[message] = _Open(message, screen, caller)
    await live.redraw(
        message, partial(_drawn_now, context, panel), partial(update, interaction), always=True
    )
    mark_told(interaction)
    panel.edit = interaction.edit_original_response


async def _drawn_now(context: Context, panel: _Open) -> Reply:
    try:
        return await drawn(context, panel.screen)
    except workload.TooMuchWork as refusal:
        at = panel.screen
        again = to(msg("Try again"), at.sheet, at.name, at.page)
        return Reply(word(refusal.message), [again], private=True)
    except Refusal as refusal:
        return Reply(word(refusal.message), [back(0)], private=True)


@listener
async def on_sheets_changed(client: Astragal, guild: int, sheet_ids: set[int]) -> None:
    async def refresh(panel: _Open, editor: live.Edit) -> None:
        async def draw() -> Reply | None:
            """Nothing once a tap has moved the panel on."""
            context = await client.services.context_for(panel.caller)
            return (
                await _drawn_now(context, panel) if _showing.get(panel.message) is panel else None
            )

        try:
            with only(panel.language):
                await live.redraw(panel.message, draw, partial(edit, editor))
        except UNDELIVERED:
            panel.edit = None

    cause = workload.current()
    for panel in filter(None, [_open.get((guild, id)) for id in sheet_ids]):
        if panel.edit:
            work = refresh(panel, panel.edit)
            with suppress(Refusal):
                await (cause.run(work) if cause else work)
