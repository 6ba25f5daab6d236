"""Looking up characters: `/sheet list`, `/sheet log` and the Characters menu."""

import discord
from discord import app_commands

from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Item, button, menu, page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply, chosen
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names
from bot.chat.start.controls import MAKE
from bot.core.markup import escape
from bot.core.message import Message, key_text, msg
from bot.core.refusal import MAKE_A_CHARACTER
from bot.play.campaign import seating
from bot.play.campaign.goods import stash
from bot.play.characters import finding, lookups
from bot.play.context import Context
from bot.render.text.changes import deed_text
from bot.render.wording import tr
from bot.rules.procedures.lines import Option
from bot.sheets.sheet import Sheet

LISTED = 12
_LOGGED = 8
OPEN = Control[()]("open")
LIST = Control[int, int]("list")
LOG = Control[int, int]("log")
LOG_OF = Control[int]("log_of")


def _game_of(context: Context, heading: Sheet) -> Message:
    return key_text(context.games[heading.game].title)


def opener(context: Context, found: list[Sheet]) -> list[Item]:
    options = [Option(str(each.id), each.name, _game_of(context, each)) for each in found]
    return [menu(msg("Show a character…"), options, OPEN)] if options else []


@OPEN.handler
async def open_card(interaction: Interaction) -> None:
    context = await context_of(interaction)
    character = await finding.load(context, int(chosen(interaction)[0]))
    await respond(interaction, await card(context, character))


async def _listing(context: Context, user: int, page: int) -> Reply:
    found, page, pages = page_of(await lookups.owned_by(context, user), page, LISTED)
    playing = await seating.active_heading(context, user)
    lines = [
        tr(
            "**{who}** · {game} · playing here"
            if playing and playing.id == each.id
            else "**{who}** · {game}",
            who=each,
            game=_game_of(context, each),
        )
        for each in found
    ]
    none = tr("You have no characters here yet. Make one with `/sheet new`.")
    if user != context.caller.user:
        none = tr("{user:user} has no characters here.", user=user)
    items = [*opener(context, found), *page_buttons(page, pages, LIST, user)]
    if not found and user == context.caller.user:
        items.append(button(MAKE_A_CHARACTER.label, MAKE, primary=True))
    return Reply("\n".join(lines) or none, items, private=True)


@sheet.command(name="list", description="A player's characters")
@app_commands.describe(player="Whose, if not yours")
async def list_sheets(interaction: Interaction, player: discord.User | None = None) -> None:
    user = (player or interaction.user).id
    await respond(interaction, await _listing(await context_of(interaction), user, 0))


@LIST.handler
async def list_page(interaction: Interaction, user: int, page: int) -> None:
    await update(interaction, await _listing(await context_of(interaction), user, page))


@app_commands.context_menu(name="Characters")
async def characters_of(interaction: Interaction, player: discord.User) -> None:
    context = await context_of(interaction)
    owned = await lookups.owned_by(context, player.id)
    if len(owned) == 1:
        await respond(interaction, await card(context, await finding.load(context, owned[0].id)))
    else:
        await respond(interaction, await _listing(context, player.id, 0))


async def _log(context: Context, id: int, page: int) -> Reply:
    character = await finding.load(context, id)
    deeds = await lookups.log_of(context, character, page * _LOGGED, _LOGGED + 1)
    lines = [f"**{escape(character.name)}**", *(deed_text(deed, 230) for deed in deeds[:_LOGGED])]
    pages = page + 1 + (len(deeds) > _LOGGED)
    return Reply("\n".join(lines), page_buttons(page, pages, LOG, id), private=True)


@sheet.command(description="Who changed a character, when, and from what to what")
@app_commands.describe(character=WHICH)
@app_commands.autocomplete(character=character_names("see", more=stash.word_for))
async def log(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    found = await stash.find(context, character, "see")
    await respond(interaction, await _log(context, found.id, 0))


@LOG_OF.handler
async def open_log(interaction: Interaction, id: int) -> None:
    await respond(interaction, await _log(await context_of(interaction), id, 0))


@LOG.handler
async def log_page(interaction: Interaction, id: int, page: int) -> None:
    await update(interaction, await _log(await context_of(interaction), id, page))
