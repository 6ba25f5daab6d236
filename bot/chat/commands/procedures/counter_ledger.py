"""The command that lists a counter's gains and uses, for a game that declares one."""

from typing import Any

from discord import app_commands

from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names
from bot.core.markup import shorten, with_sign
from bot.core.message import declared
from bot.core.refusal import Refusal
from bot.play.characters import counter_history, finding
from bot.play.context import Context
from bot.render.text.changes import paged
from bot.render.wording import plain, tr, word
from bot.rules.declaration import Ledger
from bot.rules.game import Game
from bot.sheets.character import Character

_PAGE = 1_500
XP_LEDGER = Control[int, int]("xp-ledger")


async def _listing(context: Context, who: Character, page: int) -> Reply:
    ledger = context.games[who.game.key].declared.ledger
    if ledger is None:
        raise Refusal("That character's game keeps no ledger.")
    history = await counter_history.of(context, who, ledger.track)
    lines = [
        tr(
            "`{by:raw}` {title} · {at:date}",
            by=f"{with_sign(by):>4}",
            title=shorten(plain(deed.title), 120),
            at=deed.at,
        )
        for deed, by in history.moves
    ]
    if history.start:
        lines.append(tr("`{by:raw}` To start with", by=f"{with_sign(history.start):>4}"))
    (text,), page, pages = page_of(paged(lines or [word(declared(ledger.empty))], _PAGE), page, 1)
    head = tr(
        "**{who}** has **{left} {track}** · {earned} earned, {spent} spent",
        who=who,
        track=ledger.track,
        left=history.left,
        earned=history.left + history.spent,
        spent=history.spent,
    )
    return Reply(f"{head}\n{text}", page_buttons(page, pages, XP_LEDGER, who.id), private=True)


def ledger_command(game: Game, ledger: Ledger) -> app_commands.Command[Any, ..., None]:
    @app_commands.command(name=ledger.command.split()[-1], description=ledger.description)
    @app_commands.describe(character="If not your own")
    @app_commands.autocomplete(character=character_names("see", game))
    async def show(interaction: Interaction, character: str | None = None) -> None:
        context = await context_of(interaction)
        who = await finding.find(context, character, "see", game)
        await respond(interaction, await _listing(context, who, 0))

    return show


@XP_LEDGER.handler
async def turn_page(interaction: Interaction, sheet: int, page: int) -> None:
    context = await context_of(interaction)
    who = await finding.load(context, sheet)
    await update(interaction, await _listing(context, who, page))
