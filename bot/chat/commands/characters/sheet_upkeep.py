"""`/sheet`: unsetting, renaming, moving, handing over, deleting and restoring."""

import discord
from discord import app_commands

from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names, from_sheet, game_names, suggester
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign.goods import stash
from bot.play.characters import editing, finding, lookups
from bot.play.context import Context
from bot.play.games import moving
from bot.sheets.sheet import FIELD, TRACK, VALUE

OWN = character_names("change")


@sheet.command(
    description="Remove values, counters or text fields, or let the game work them out again"
)
@app_commands.describe(names="One or several: Stealth, HP", character=WHICH)
@app_commands.autocomplete(
    names=from_sheet(
        lambda who: [e.name for e in who.sheet.entries if e.kind in (VALUE, TRACK, FIELD)]
    ),
    character=OWN,
)
async def unset(interaction: Interaction, names: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    done = await editing.unset(context, await stash.find(context, character, "change"), names)
    await respond(interaction, done_reply(done, private=True))


@sheet.command(description="Give a character a new name")
@app_commands.describe(name="The new name", character=WHICH)
@app_commands.autocomplete(character=OWN)
async def rename(interaction: Interaction, name: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    done = await editing.rename(context, await finding.find(context, character, "change"), name)
    await respond(interaction, done_reply(done, private=True))


@sheet.command(description="Move a character to another game, with all its values")
@app_commands.describe(game="Which game it is for", character=WHICH)
@app_commands.autocomplete(game=game_names(), character=OWN)
async def move(interaction: Interaction, game: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    done = await moving.move(context, (await finding.find(context, character, "change")).id, game)
    await respond(interaction, done_reply(done, private=True))


@sheet.command(description="Hand a character, with its private notes, to someone else")
@app_commands.describe(player="The new owner", character=WHICH)
@app_commands.autocomplete(character=OWN)
async def give(
    interaction: Interaction, player: discord.User, character: str | None = None
) -> None:
    if player.bot:
        raise Refusal("A bot cannot own a character.")
    context = await context_of(interaction)
    done = await editing.give(context, await finding.find(context, character, "change"), player.id)
    await respond(interaction, done_reply(done, private=False))


@sheet.command(description="Delete a character; /sheet restore brings it back")
@app_commands.describe(character=WHICH)
@app_commands.autocomplete(character=OWN)
async def delete(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    done = await editing.delete(context, await finding.find(context, character, "change"))
    hint = [msg("`/sheet restore` brings it back.")]
    await respond(interaction, done_reply(done, private=True, after=hint))


@suggester
async def deleted_names(context: Context, interaction: Interaction, typed: str) -> list[str]:
    return finding.labels(await lookups.restorable(context, typed))


@sheet.command(description="Bring back a character that was deleted, or given away by another")
@app_commands.describe(character="Which one, if not your newest")
@app_commands.autocomplete(character=deleted_names)
async def restore(interaction: Interaction, character: str | None = None) -> None:
    done = await editing.restore(await context_of(interaction), character)
    await respond(interaction, done_reply(done, private=True))
