"""`/sheet export`. It answers privately, since a file may hold secrets."""

import re

from discord import app_commands

from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.runtime.answering import defer, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply, Upload
from bot.chat.runtime.suggesting import character_names
from bot.core.message import msg, plural, sentences
from bot.core.refusal import Refusal
from bot.play.characters import files
from bot.render.wording import tr, word
from bot.sheets.files.exporting import SUFFIXES, Format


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
