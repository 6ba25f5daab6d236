"""`/privacy`, and noting when the bot joins or leaves a server."""

import time
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands

from bot.chat.commands.characters.card import COLOUR
from bot.chat.runtime.answering import acknowledge, defer, respond, update
from bot.chat.runtime.client import Astragal, Interaction
from bot.chat.runtime.messages.controls import button
from bot.chat.runtime.messages.replies import Reply, Upload
from bot.chat.runtime.registry import Control, listener
from bot.core import workload
from bot.core.message import Message, declared, msg
from bot.core.refusal import Refusal
from bot.play.admin import erasing, privacy
from bot.render.text.admin.privacy import POLICY, ExportFile, warning_text
from bot.render.wording import tr, word
from bot.store.engine.failures import Unavailable
from bot.store.upkeep import expiry

group = app_commands.Group(name="privacy", description="What I store about you")
CONFIRM_WITHIN_SECONDS = 15 * 60
KEEPME = Control[()]("keepme")
FORGETME = Control[int, int]("forgetme")
LARGEST_PART = 20 * 2**20
MOST_PARTS = 5
"""Discord allows a user-installed app no more follow-ups."""
_FULL = 0.75
"""Of the largest file. The rest is room for one more sheet at its limits."""
_WHOLE = msg("Here is your data, from every server and your DMs.")
_LAST_PART = msg("Here is the last part of your data, from every server and your DMs.")
_CUT_SHORT = msg(
    "This is as much of your data as Discord will carry. Ask whoever hosts me for the rest."
)
_DELETED = msg("Your data has been deleted. `/privacy policy` covers backups.")
_NOT_YET_SWEPT = msg(
    "Your data has been deleted. The database is busy, so the space that it took on disk is still "
    "to be overwritten, which I try every hour. `/privacy policy` covers backups."
)


@group.command(description="What is stored, who sees it and for how long")
async def policy(interaction: Interaction) -> None:
    embed = discord.Embed(description=word(declared(POLICY)), colour=COLOUR)
    await respond(interaction, Reply(private=True, embed=embed))


@group.command(description="Get a file of your data from every server and your DMs")
async def export(interaction: Interaction) -> None:
    services, user = interaction.client.services, interaction.user.id
    await defer(interaction, private=True)
    full = min(interaction.filesize_limit, LARGEST_PART) * _FULL
    async with workload.one_at_a_time():
        part, file = 1, ExportFile(user)
        async for guild, piece in privacy.gather(services, user):
            if file.size > full:
                if part == MOST_PARTS:
                    await _send(interaction, file, _CUT_SHORT)
                    return
                more = msg("Here is part {part} of your data. More follows.", part=part)
                await _send(interaction, file, more)
                part += 1
                file = ExportFile(user, part)
            await workload.off_loop(partial(file.add, guild, piece))
        await _send(interaction, file, _WHOLE if part == 1 else _LAST_PART)


async def _send(interaction: Interaction, file: ExportFile, text: Message) -> None:
    upload = Upload(*await workload.off_loop(file.finish))
    await respond(interaction, Reply(word(text), private=True, uploads=[upload]))


@group.command(description="Delete your data from every server and your DMs; I ask first")
async def delete(interaction: Interaction) -> None:
    user = interaction.user.id
    at_stake = await erasing.characters_at_stake(interaction.client.services, user)
    items = [
        button(tr("Keep it"), KEEPME, primary=True),
        button(tr("Delete everything"), FORGETME, user, int(time.time())),
    ]
    await respond(interaction, Reply(warning_text(at_stake), items, private=True))


@KEEPME.handler
async def keep(interaction: Interaction) -> None:
    await update(interaction, Reply(tr("Nothing was deleted.")))


@FORGETME.handler
async def confirm(interaction: Interaction, user: int, asked_at: int) -> None:
    if user != interaction.user.id or time.time() - asked_at > CONFIRM_WITHIN_SECONDS:
        raise Refusal("That question has lapsed, and nothing was deleted. Run `/privacy delete`.")
    await acknowledge(interaction)
    who = interaction.user
    names = {who.display_name, who.global_name or who.name}
    swept = await erasing.erase(interaction.client.services, who.id, names, interaction.guild_id)
    await update(interaction, Reply(word(_DELETED if swept else _NOT_YET_SWEPT)))


# If either cannot be stored now, the hourly census catches up.
@listener
async def on_guild_join(client: Astragal, guild: discord.Guild) -> None:
    with suppress(Unavailable):
        await expiry.note_joined(client.services.database, guild.id)


@listener
async def on_guild_remove(client: Astragal, guild: discord.Guild) -> None:
    with suppress(Unavailable):
        await expiry.note_removed(client.services.database, guild.id, int(time.time()))
