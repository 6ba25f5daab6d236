"""`/sheet export` and `/sheet import`. Both answer privately, since a file may hold secrets."""

import re
from collections.abc import Iterator
from functools import partial

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.campaign.choosing import after_making
from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import UNDO, small_print
from bot.chat.commands.uploads import Attached, take_file
from bot.chat.runtime.answering import defer, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.controls import Row, button
from bot.chat.runtime.replies import Reply, Upload, overflow
from bot.chat.runtime.suggesting import character_names, game_names
from bot.core.markup import one_line
from bot.core.message import Message, key_text, msg, plural, sentences
from bot.core.refusal import Refusal
from bot.play.characters import files
from bot.play.characters.ledger import Done
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, tr_plural, word
from bot.sheets.files import limits
from bot.sheets.files.exporting import SUFFIXES, Format
from bot.sheets.files.importing import Hints, Imported

_NAMES_SHOWN = 10


@sheet.command(description="Save a character, or all of yours, as a file")
@app_commands.rename(form="format", everyone="all")
@app_commands.describe(
    character=WHICH,
    form="json keeps everything exactly; csv opens in a spreadsheet; text reads anywhere",
    everyone="All your characters and NPCs in this server, in one file",
)
@app_commands.autocomplete(character=character_names("see"))
async def export(
    interaction: Interaction,
    character: str | None = None,
    form: Format = "json",
    everyone: bool = False,
) -> None:
    if everyone and character:
        raise Refusal("Choose either one `character` or `all`.")
    await defer(interaction, private=True)
    context = await context_of(interaction)
    made = await (
        files.export_own(context, form) if everyone else files.export_one(context, character, form)
    )
    lone = len(made.names) == 1
    if lone:
        here = msg("Here is **{who}**.", who=made.names[0])
    else:
        here = plural(
            "Here is your {count} character.", "Here are your {count} characters.", len(made.names)
        )
    text = word(sentences(here, msg("`/sheet import` reads this file in any server.")))
    if made.has_secrets:
        text += "\n" + tr(
            "-# It holds private notes or hidden NPCs, so mind who you share it with."
        )
    stem = "-".join(re.findall(r"\w+", made.names[0])) if lone else "characters"
    upload = Upload((stem or "character") + SUFFIXES[form], made.data)
    await respond(interaction, Reply(text, private=True, uploads=[upload]))


@sheet.command(name="import", description="Make characters from an export, a spreadsheet or notes")
@app_commands.describe(
    file="JSON from /sheet export, or your own workbook, CSV or text: one character or a party",
    game="Which game it is for, if the file does not say",
    name="A name for the character, in place of the one in the file",
)
@app_commands.autocomplete(game=game_names())
async def import_file(
    interaction: Interaction, file: discord.Attachment, game: str = "", name: str = ""
) -> None:
    await defer(interaction, private=True)
    hints = Hints(game, " ".join(one_line(name).split()))
    limits.check_size(file.size)
    await take_file(interaction, file, partial(_import, hints))


async def _import(hints: Hints, interaction: Interaction, file: Attached) -> Reply:
    context = await context_of(interaction)
    game = hints.game and context.games.called(hints.game).key
    hints = replace(hints, game=game, language=file.language, code_page=file.code_page)
    done, imported = await files.import_file(context, file.name, file.data, hints)
    first = done.changed[0][0].sheet
    is_lone = len(done.changed) == 1 and not first.npc
    playing, choices = await after_making(context, first) if is_lone else (None, Row(()))
    lines = list(_summary(done, imported, playing))
    rest = "\n" + tr("-# The rest is in the attached file.")
    text, *more = paged(lines, MESSAGE_LIMIT - len(rest))
    if len(done.changed) == 1:
        reply = await card(context, done.changed[0][0])
    else:
        reply = Reply(items=[button(msg("Undo"), UNDO, done.id)], private=True)
    whole = overflow("\n".join(lines) if more else None)
    return replace(
        reply, text=text + rest if more else text, uploads=whole, items=[*reply.items, choices]
    )


def _summary(done: Done, imported: Imported, playing: Message | None) -> Iterator[str]:
    made = [character for character, _ in done.changed]
    names = [
        msg("**{who}** ({game})", who=each, game=key_text(each.game.title))
        for each in made[:_NAMES_SHOWN]
    ]
    if rest := len(made) - len(names):
        yield tr_plural(
            "Imported {names} and {count} more.",
            "Imported {names} and {count} more.",
            rest,
            names=names,
        )
    else:
        yield tr("Imported {names}.", names=names)
    if any(each.sheet.npc for each in made):
        yield tr("-# NPCs are hidden until `/npc reveal`.")
    if playing:
        yield from small_print([playing])
    elif not all(each.sheet.npc for each in made):
        yield tr("-# They are yours: play one with `/sheet use`, or hand it on with `/sheet give`.")
    if imported.left_out:
        yield tr("**Not understood, and left out**")
        yield from (f"- {word(line)}" for line in imported.left_out)
    yield from small_print(imported.warnings)
