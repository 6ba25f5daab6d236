"""The bestiary: `/npc save` and `/npc bestiary`. All of it answers privately."""

from collections.abc import Iterator
from functools import partial

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.campaign.shelves import export_reply, kept_reply, listing, saved_names
from bot.chat.commands.characters.card import COLOUR
from bot.chat.commands.characters.npc import group as npc
from bot.chat.commands.uploads import Attached, take_file
from bot.chat.runtime.answering import defer, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.boxes import Box
from bot.chat.runtime.messages.controls import page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names, game_names
from bot.core import workload
from bot.core.message import Message, msg
from bot.play.campaign.library import bestiary, shelves
from bot.play.campaign.library.shelves import Kept
from bot.play.context import Context
from bot.render.text.cards import card_blocks, card_pages
from bot.render.wording import word
from bot.sheets.files import limits
from bot.sheets.files.exporting import SUFFIXES, Format
from bot.sheets.files.importing import Hints
from bot.sheets.monsters import dice_of
from bot.sheets.sheet import Sheet

_group = app_commands.Group(name="bestiary", description="Saved monsters", parent=npc)
MONSTER = Control[int, int]("monster")
_MOST_DICE_SHOWN = 6


def _dice_notes(saved: Sheet) -> Iterator[Message]:
    if dice := [f"{each.name} {dice_of(each)}" for each in saved.entries if dice_of(each)]:
        yield msg("Rolled anew for each copy: {dice:code}.", dice=dice[:_MOST_DICE_SHOWN])


@npc.command(description="Keep an NPC in the bestiary, for /npc add to copy")
@app_commands.describe(
    character="The NPC. Its wounds and effects are left out",
    name="What to save it as, if not its own name",
    values="Values for the saved one only: HP 2d8+6, Gold 3d6 (rolled)",
)
@app_commands.autocomplete(character=character_names("change"))
async def save(interaction: Interaction, character: str, name: str = "", values: str = "") -> None:
    kept = await bestiary.save(await context_of(interaction), character, name, values)
    await respond(interaction, saved_reply(kept))


def saved_reply(kept: Kept) -> Reply:
    (saved,) = kept.new
    seen = msg(
        "Only you and its GM can see it. `/npc add` makes fresh copies."
        if saved.hidden
        else "Anyone can see it, as they can the NPC. `/npc add` makes fresh copies."
    )
    return kept_reply(kept, [seen, *_dice_notes(saved)])


@_group.command(name="list", description="The saved monsters that you can see")
async def list_monsters(interaction: Interaction) -> None:
    await respond(interaction, await listing(await context_of(interaction), "bestiary", 0))


async def _card(context: Context, typed: str, page: int) -> Reply:
    saved = await shelves.find(context, "bestiary", typed)
    who = bestiary.as_seen(context, saved)
    pages = await workload.off_loop(partial(card_pages, who, private_notes=True))
    (shown,), page, count = page_of(pages, page, 1)
    box = Box(card_blocks(who, shown, page + 1, count), COLOUR.value, "")
    text = "".join(map(word, _dice_notes(saved)))
    return Reply(text, page_buttons(page, count, MONSTER, saved.id), private=True, box=box)


@_group.command(description="A saved monster's sheet")
@app_commands.describe(name="Which")
@app_commands.autocomplete(name=saved_names("bestiary"))
async def show(interaction: Interaction, name: str) -> None:
    await respond(interaction, await _card(await context_of(interaction), name, 0))


@MONSTER.handler
async def turn_page(interaction: Interaction, id: int, page: int) -> None:
    await update(interaction, await _card(await context_of(interaction), f"#{id}", page))


@_group.command(description="Take a monster out of the bestiary. Its copies stay")
@app_commands.describe(name="Which")
@app_commands.autocomplete(name=saved_names("bestiary"))
async def remove(interaction: Interaction, name: str) -> None:
    kept = await shelves.remove(await context_of(interaction), "bestiary", name)
    await respond(interaction, kept_reply(kept))


@_group.command(name="import", description="Save the monsters in a spreadsheet, notes or an export")
@app_commands.describe(
    file="As for /sheet import. HP may be dice: 2d8+6",
    game="Which game it is for, if the file does not say",
)
@app_commands.autocomplete(game=game_names())
async def import_file(interaction: Interaction, file: discord.Attachment, game: str = "") -> None:
    await defer(interaction, private=True)
    limits.check_size(file.size)
    await take_file(interaction, file, partial(_import, Hints(game)))


async def _import(hints: Hints, interaction: Interaction, file: Attached) -> Reply:
    context = await context_of(interaction)
    game = hints.game and context.games.called(hints.game).key
    hints = replace(hints, game=game, language=file.language, code_page=file.code_page)
    kept, imported = await bestiary.import_file(context, file.name, file.data, hints)
    seen = msg("Only you and the GM can see them. `/npc add` makes fresh copies.")
    return kept_reply(kept, [seen], imported)


@_group.command(description="The bestiary, or one monster, as a file")
@app_commands.rename(form="format")
@app_commands.describe(
    name="One monster, in place of all that you can see",
    form="json keeps everything exactly; csv opens in a spreadsheet; text reads anywhere",
)
@app_commands.autocomplete(name=saved_names("bestiary"))
async def export(interaction: Interaction, name: str | None = None, form: Format = "csv") -> None:
    await defer(interaction, private=True)
    made = await bestiary.export(await context_of(interaction), name, form)
    about = msg("`/npc bestiary import` reads this file in any server. Mind who you share it with.")
    await respond(interaction, export_reply(about, f"bestiary{SUFFIXES[form]}", made.data))
