"""`/help`."""

from discord import app_commands

from bot.chat.commands.admin.manual import games_here
from bot.chat.panel.controls import OPEN
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Item, button, menu, page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply, chosen
from bot.chat.runtime.places.reach import inline_limitation
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import game_names
from bot.chat.start.controls import START
from bot.core.message import msg
from bot.render.text.admin.help import FIRST, first_screen, pages_of, titles
from bot.render.wording import tr
from bot.rules.procedures.lines import Option

HELP = Control[str, int]("help")


async def _help(interaction: Interaction, key: str, page: int = 0) -> Reply:
    context = await context_of(interaction)
    game = next(iter(await games_here(context)), None)
    commands = {
        each.qualified_name: each.description
        for each in interaction.client.tree.walk_commands()
        if isinstance(each, app_commands.Command)
    }
    pages = pages_of(key, context.games, commands)
    first = [first_screen(context.games, game, inline_limitation(interaction))]
    (text,), page, count = page_of(pages or first, page, 1)
    if count > 1:
        text += "\n-# " + tr("page {page} of {pages}", page=page + 1, pages=count)
    options = [
        Option(name, title, chosen=bool(pages) and name == key)
        for name, title in titles(context.games, game).items()
        if pages or name != FIRST
    ]
    items: list[Item] = [menu(msg("More help…"), options, HELP, "", 0)]
    if not pages:
        items += [button(msg("Start"), START, primary=True), button(msg("My panel"), OPEN, 0)]
    return Reply(text, [*items, *page_buttons(page, count, HELP, key)], private=True)


@app_commands.command(name="help", description="A short way into everything that I do")
@app_commands.describe(game="Go straight to one game's page")
@app_commands.autocomplete(game=game_names())
async def help_command(interaction: Interaction, game: str = "") -> None:
    key = (await context_of(interaction)).games.called(game).key if game else FIRST
    await respond(interaction, await _help(interaction, key))


@HELP.handler
async def help_page(interaction: Interaction, key: str = "", page: int = 0) -> None:
    await update(interaction, await _help(interaction, key or chosen(interaction)[0], page))
