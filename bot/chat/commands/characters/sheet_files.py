"""`/sheet export` and `/sheet import`. Both answer privately, since a file may hold secrets."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.sheet import GAME_CHOICES, WHICH, sheet
from bot.chat.commands.characters.undo import UNDO
from bot.chat.runtime.answering import defer, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.controls import button
from bot.chat.runtime.replies import Reply, Upload, overflow
from bot.chat.runtime.suggesting import character_names
from bot.core.markup import escape, one_line
from bot.core.refusal import Refusal
from bot.play.characters import files
from bot.play.characters.ledger import Done
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.sheets.files.exporting import SUFFIXES, Format
from bot.sheets.files.importing import Hints, Imported

_MORE = "-# The rest is in the attached file."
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
    what = f"**{escape(made.names[0])}**" if lone else f"your {len(made.names)} characters"
    text = f"Here {'is' if lone else 'are'} {what}. `/sheet import` reads this file in any server."
    if made.has_secrets:
        text += "\n-# It holds private notes or hidden NPCs, so mind who you share it with."
    stem = "-".join(re.findall(r"\w+", made.names[0])) if lone else "characters"
    upload = Upload((stem or "character") + SUFFIXES[form], made.data)
    await respond(interaction, Reply(text, private=True, uploads=[upload]))


@sheet.command(name="import", description="Make characters from an export, a spreadsheet or notes")
@app_commands.describe(
    file="JSON from /sheet export, or your own CSV or text: one character or a party",
    game="Which game it is for, if the file does not say",
    name="A name for the character, in place of the one in the file",
)
@app_commands.choices(game=GAME_CHOICES)
async def import_file(
    interaction: Interaction, file: discord.Attachment, game: str = "", name: str = ""
) -> None:
    await defer(interaction, private=True)
    context = await context_of(interaction)
    hints = Hints(game, " ".join(one_line(name).split()), language=interaction.locale.value)
    download = partial(_download, file)
    done, imported = await files.import_file(context, _name_of(file), file.size, download, hints)
    lines = list(_summary(done, imported))
    text, *more = paged(lines, MESSAGE_LIMIT - len(_MORE) - 1)
    if len(done.changed) == 1:
        reply = await card(context, done.changed[0][0])
    else:
        reply = Reply(items=[button("Undo", UNDO, done.id)], private=True)
    whole = overflow("\n".join(lines) if more else None)
    await respond(interaction, replace(reply, text=text + f"\n{_MORE}" * bool(more), uploads=whole))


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
    names = [f"**{escape(each.name)}** ({each.game.title})" for each in made[:_NAMES_SHOWN]]
    rest = len(made) - len(names)
    yield f"Imported {', '.join(names)}{f' and {rest} more' * bool(rest)}."
    if any(each.sheet.npc for each in made):
        yield "-# NPCs are hidden until `/npc reveal`."
    if players := [each for each in made if not each.sheet.npc]:
        yield (
            f"-# You now play {escape(players[0].name)} here."
            if len(made) == 1
            else "-# They are yours: play one with `/sheet use`, or hand it on with `/sheet give`."
        )
    if imported.left_out:
        yield "**Not understood, and left out**"
        yield from (f"- {line}" for line in imported.left_out)
    yield from (f"-# {warning}" for warning in imported.warnings)
