"""`/sheet prefix`, and its form for those who tap."""

from discord import app_commands

from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import undo_button
from bot.chat.runtime.answering import ask, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Field, Reply, filled_in
from bot.chat.runtime.places.reach import inline_limitation
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import (
    Suggestion,
    character_names,
    containing,
    explained,
    suggester,
)
from bot.core.message import msg
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls.inline import prefixes
from bot.render.text.admin.setup import with_warning
from bot.render.wording import tr
from bot.sheets.character import Character

PREFIX = Control[int]("prefix")
TYPED = Control[int]("prefix_typed")


@suggester
async def own_prefixes(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
    known = await prefixes.listed(context)
    return [typed, *(explained(each, known[each]) for each in containing(typed, known))]


@sheet.command(description="Roll as a character in messages that start so, as with Tupperbox")
@app_commands.describe(
    text="What the message starts with: k:", character=WHICH, remove="It stops being a prefix"
)
@app_commands.autocomplete(text=own_prefixes, character=character_names("change"))
async def prefix(
    interaction: Interaction, text: str, character: str | None = None, remove: bool = False
) -> None:
    context = await context_of(interaction)
    if remove:
        removed, done = await prefixes.remove(context, text)
        said = tr("{text:code} is no longer a prefix.", text=removed)
        await respond(interaction, Reply(said, undo_button(done), private=True))
    else:
        await _give(interaction, context, text, await finding.find(context, character, "change"))


async def _give(interaction: Interaction, context: Context, typed: str, who: Character) -> None:
    given, done = await prefixes.give(context, typed, who)
    said = tr("Your messages that start with {text:code} roll as **{who}**.", text=given, who=who)
    if who.sheet.hidden:
        said += "\n" + tr("-# Those rolls show everyone its name and their totals.")
    said = with_warning(said, inline_limitation(interaction))
    await respond(interaction, Reply(said, undo_button(done), private=True))


@PREFIX.handler
async def open_form(interaction: Interaction, id: int) -> None:
    who = await finding.load(await context_of(interaction), id, "change")
    field = Field("text", msg("What the message starts with"), prefixes.LONGEST, required=True)
    await ask(interaction, msg("A prefix for {who}", who=who), [field], TYPED, id)


@TYPED.handler
async def form_sent(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    who = await finding.load(context, id, "change")
    await _give(interaction, context, filled_in(interaction)["text"], who)
