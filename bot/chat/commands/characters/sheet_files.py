"""`/sheet export` and `/sheet import`. Both answer privately, since a file may hold secrets."""

import re
from collections.abc import Iterator
from pathlib import PurePath

import discord
from cachetools import TTLCache
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.sheet import GAME_CHOICES, WHICH, sheet
from bot.chat.commands.characters.undo import UNDO, small_print
from bot.chat.runtime.answering import defer, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.controls import button, menu
from bot.chat.runtime.registry import Control
from bot.chat.runtime.replies import Reply, Upload, chosen, overflow
from bot.chat.runtime.suggesting import character_names
from bot.core.frozen import Frozen
from bot.core.markup import one_line
from bot.core.message import declared, msg, plural, sentences
from bot.core.refusal import Refusal
from bot.play.characters import files
from bot.play.characters.ledger import Done
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, tr_plural, word
from bot.rules.procedures.lines import Option
from bot.sheets.files import limits
from bot.sheets.files.decoding import Unconfirmed
from bot.sheets.files.exporting import SUFFIXES, Format
from bot.sheets.files.importing import Hints, Imported

_NAMES_SHOWN = 10
_ALPHABETS = {
    "cp1252": msg("Western European"),
    "cp1250": msg("Central European"),
    "cp1251": msg("Cyrillic"),
    "cp1253": msg("Greek"),
    "cp1254": msg("Turkish"),
    "cp1257": msg("Baltic"),
    "cp1258": msg("Vietnamese"),
    "cp874": msg("Thai"),
    "cp932": msg("Japanese"),
    "cp949": msg("Korean"),
    "gb18030": msg("Simplified Chinese"),
    "big5": msg("Traditional Chinese"),
}


class _Waiting(Frozen, frozen=True):
    """A file whose owner has been asked about its accents."""

    filename: str
    data: bytes
    hints: Hints
    code_page: str
    readings: dict[str, str]


# By user and interaction. They are not stored, since nothing is saved before the answer.
_waiting: TTLCache[tuple[int, int], _Waiting] = TTLCache(
    4 * limits.MAX_BYTES, ttl=3_600, getsizeof=lambda file: len(file.data) + 5_000
)

ACCENTS = Control[int, bool]("accents")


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
@app_commands.choices(game=GAME_CHOICES)
async def import_file(
    interaction: Interaction, file: discord.Attachment, game: str = "", name: str = ""
) -> None:
    await defer(interaction, private=True)
    hints = Hints(game, " ".join(one_line(name).split()), language=interaction.locale.value)
    limits.check_size(file.size)
    filename, data = _name_of(file), await _download(file)
    try:
        reply = await _import(interaction, filename, data, hints)
    except Unconfirmed as doubt:
        waiting = _Waiting(filename, data, hints, doubt.code_page, doubt.readings)
        _waiting[interaction.user.id, interaction.id] = waiting
        answers = [
            button(msg("They are right"), ACCENTS, interaction.id, True),
            button(msg("They are wrong"), ACCENTS, interaction.id, False),
        ]
        question = sentences(doubt.message, msg("Are those words right?"))
        reply = Reply(word(question), answers, private=True)
    await respond(interaction, reply)


@ACCENTS.handler
async def accents(interaction: Interaction, id: int, are_right: bool) -> None:
    key = interaction.user.id, id
    if (file := _waiting.get(key)) is None:
        raise Refusal("I no longer have that file. If it was not imported, attach it again.")
    if not are_right:
        options = [Option(page, words, _ALPHABETS[page]) for page, words in file.readings.items()]
        text = tr(
            "Pick the right spelling to import the file. If none is right, save it as **CSV "
            "UTF-8** or `.xlsx`, and import that."
        )
        items = [menu(msg("The right spelling"), options, ACCENTS, id, True)] if options else []
        await update(interaction, Reply(text, items, private=True))
        return
    # Taken out first, so that a double click imports once.
    del _waiting[key]
    picked = next((page for page in chosen(interaction) if page in file.readings), file.code_page)
    try:
        hints = replace(file.hints, code_page=picked)
        reply = await _import(interaction, file.filename, file.data, hints)
    except Refusal:
        _waiting[key] = file
        raise
    await update(interaction, reply)


async def _import(interaction: Interaction, filename: str, data: bytes, hints: Hints) -> Reply:
    context = await context_of(interaction)
    done, imported = await files.import_file(context, filename, data, hints)
    lines = list(_summary(done, imported))
    rest = "\n" + tr("-# The rest is in the attached file.")
    text, *more = paged(lines, MESSAGE_LIMIT - len(rest))
    if len(done.changed) == 1:
        reply = await card(context, done.changed[0][0])
    else:
        reply = Reply(items=[button(msg("Undo"), UNDO, done.id)], private=True)
    whole = overflow("\n".join(lines) if more else None)
    return replace(reply, text=text + rest if more else text, uploads=whole)


def _name_of(file: discord.Attachment) -> str:
    """The name that the file was uploaded with.

    Discord strips a filename to plain ASCII, and keeps the original stem as the title.
    """
    suffix = PurePath(file.filename).suffix
    return file.title.removesuffix(suffix) + suffix if file.title else file.filename


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except (discord.HTTPException, OSError):
        raise Refusal("Discord would not give me that file. Attach it again.") from None


def _summary(done: Done, imported: Imported) -> Iterator[str]:
    made = [character for character, _ in done.changed]
    names = [
        msg("**{who}** ({game})", who=each, game=declared(each.game.title))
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
    if players := [each for each in made if not each.sheet.npc]:
        yield (
            tr("-# You now play {who} here.", who=players[0])
            if len(made) == 1
            else tr(
                "-# They are yours: play one with `/sheet use`, or hand it on with `/sheet give`."
            )
        )
    if imported.left_out:
        yield tr("**Not understood, and left out**")
        yield from (f"- {word(line)}" for line in imported.left_out)
    yield from small_print(imported.warnings)
