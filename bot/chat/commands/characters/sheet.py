"""`/sheet`: making, showing and setting a character."""

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.campaign.choosing import after_making, playing_reply
from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.undo import done_reply, small_print
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names, game_names
from bot.chat.start.making import lead
from bot.core.message import msg, sentences, term
from bot.play.campaign.goods import stash
from bot.play.characters import editing, finding, lookups
from bot.render.wording import word

sheet = app_commands.Group(name="sheet", description="Character sheets")
VALUES = term("Names and values on one line: STR 3, agi=2; First Aid: 4, Class: Wizard")
WHICH = term("Which character, if not the one you use here")


@sheet.command(description="Make a character, and use it in this channel")
@app_commands.describe(
    name="The character's name", game="Which game it is for, if not this channel's", values=VALUES
)
@app_commands.autocomplete(game=game_names())
async def new(interaction: Interaction, name: str = "", game: str = "", values: str = "") -> None:
    context = await context_of(interaction)
    chosen = context.games.called(game) if game else context.game
    if not (chosen and name and values):
        await lead(interaction, context, chosen, name, values)
        return
    character, warnings = await editing.new(context, chosen, name, values)
    hint = msg("Roll from the menu, or use its names in `/roll`.")
    playing, choices = await after_making(context, character.sheet)
    lines = [word(sentences(playing, hint)), *small_print(warnings[:10])]
    shown = await card(context, character)
    await respond(interaction, replace(shown, text="\n".join(lines), items=[*shown.items, choices]))


@sheet.command(description="Look at a character: yours, or anyone's")
@app_commands.describe(character=WHICH, player="Whose character")
@app_commands.autocomplete(character=character_names("see", more=stash.word_for))
async def show(
    interaction: Interaction, character: str | None = None, player: discord.User | None = None
) -> None:
    context = await context_of(interaction)
    if player:
        found = await lookups.of_player(context, player.id, player.display_name, character)
    else:
        found = await stash.find(context, character, "see")
    await respond(interaction, await card(context, found))


@sheet.command(name="set", description="Set stats, skills, formulas, counters and text fields")
@app_commands.describe(values=VALUES, character=WHICH)
@app_commands.autocomplete(character=character_names("change"))
async def set_values(interaction: Interaction, values: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    found = await finding.find(context, character, "change")
    done, warnings = await editing.set_values(context, found, values)
    await respond(interaction, done_reply(done, private=True, after=warnings))


@sheet.command(description="Choose the character that you play in this channel")
@app_commands.describe(character="One of your characters")
@app_commands.autocomplete(character=character_names("change"))
async def use(interaction: Interaction, character: str) -> None:
    found = await editing.use(await context_of(interaction), character)
    await respond(interaction, playing_reply(found.sheet))
