"""`/armoury`."""

from functools import partial

import discord
from discord import app_commands

from bot.chat.commands.campaign.shelves import export_reply, kept_reply, listing, saved_names
from bot.chat.commands.uploads import Attached, take_file
from bot.chat.runtime.answering import defer, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.suggesting import game_names
from bot.core.message import msg, term
from bot.play.campaign.library import armoury
from bot.sheets.files import limits
from bot.sheets.files.importing import Hints

group = app_commands.Group(name="armoury", description="Items that /item offers to everyone")
_GAME = term("Which game, if not this channel's")
_OFFERED = msg("`/item` offers what is saved to everyone. Items already on sheets are unchanged.")


@group.command(description="Save an item with its numbers, or change a saved one")
@app_commands.describe(
    name="The item",
    properties="Its numbers: damage 2, parry 3. A property with no takes it off",
    note="Anything else about it, for anyone to read",
    game=_GAME,
)
@app_commands.autocomplete(name=saved_names("armoury", numbered=False), game=game_names())
async def save(
    interaction: Interaction,
    name: str,
    properties: str = "",
    note: str | None = None,
    game: str = "",
) -> None:
    kept = await armoury.save(await context_of(interaction), name, properties, note, game)
    await respond(interaction, kept_reply(kept, [_OFFERED], of_items=True))


@group.command(name="list", description="The saved items, with their numbers")
async def list_items(interaction: Interaction) -> None:
    await respond(interaction, await listing(await context_of(interaction), "armoury", 0))


@group.command(description="Take an item out of the armoury. Sheets keep theirs")
@app_commands.describe(name="The item")
@app_commands.autocomplete(name=saved_names("armoury"))
async def remove(interaction: Interaction, name: str) -> None:
    await respond(
        interaction, kept_reply(await armoury.remove(await context_of(interaction), name))
    )


@group.command(name="import", description="Save the items in a spreadsheet or a list")
@app_commands.describe(file="An Item column, and one for each property", game=_GAME)
@app_commands.autocomplete(game=game_names())
async def import_file(interaction: Interaction, file: discord.Attachment, game: str = "") -> None:
    await defer(interaction, private=True)
    limits.check_size(file.size)
    await take_file(interaction, file, partial(_import, game))


async def _import(game: str, interaction: Interaction, file: Attached) -> Reply:
    hints = Hints(game, language=file.language, code_page=file.code_page)
    context = await context_of(interaction)
    kept, imported = await armoury.import_file(context, file.name, file.data, hints)
    return kept_reply(kept, [_OFFERED], imported, of_items=True)


@group.command(description="The armoury as a spreadsheet")
@app_commands.describe(game="One game's items, in place of all")
@app_commands.autocomplete(game=game_names())
async def export(interaction: Interaction, game: str = "") -> None:
    await defer(interaction, private=True)
    data = await armoury.export(await context_of(interaction), game)
    about = msg("`/armoury import` reads this file in any server.")
    await respond(interaction, export_reply(about, "armoury.csv", data))
