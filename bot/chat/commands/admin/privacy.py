"""`/privacy`, and noting when the bot joins or leaves a server."""

import time
from contextlib import suppress

import discord
from discord import app_commands

from bot.chat.commands.characters.card import COLOUR
from bot.chat.runtime.answering import acknowledge, defer, respond, update
from bot.chat.runtime.client import Astragal, Interaction
from bot.chat.runtime.controls import button
from bot.chat.runtime.registry import Control, listener
from bot.chat.runtime.replies import Reply, Upload
from bot.core import workload
from bot.core.refusal import Refusal
from bot.play.admin import privacy
from bot.render.text.privacy import POLICY, export_file, warning_text
from bot.store.engine.failures import Unavailable
from bot.store.upkeep import expiry

group = app_commands.Group(name="privacy", description="What I store about you")
CONFIRM_WITHIN_SECONDS = 15 * 60
KEEPME = Control[()]("keepme")
FORGETME = Control[int, int]("forgetme")


@group.command(description="What is stored, who sees it and for how long")
async def policy(interaction: Interaction) -> None:
    embed = discord.Embed(description=POLICY, colour=COLOUR)
    await respond(interaction, Reply(private=True, embed=embed))


@group.command(description="Get a file of your data from every server and your DMs")
async def export(interaction: Interaction) -> None:
    services, user = interaction.client.services, interaction.user.id
    await defer(interaction, private=True)
    holdings = await privacy.gather(services, user)
    name, content = await workload.off_loop(lambda: export_file(user, holdings))
    if len(content) > interaction.filesize_limit:
        raise Refusal("Your data is too large for Discord to carry. Ask whoever hosts me for it.")
    text = "Here is your data, from every server and your DMs."
    await respond(interaction, Reply(text, private=True, uploads=[Upload(name, content)]))


@group.command(description="Delete your data from every server and your DMs; I ask first")
async def delete(interaction: Interaction) -> None:
    user = interaction.user.id
    at_stake = await privacy.characters_at_stake(interaction.client.services, user)
    items = [
        button("Keep it", KEEPME, primary=True),
        button("Delete everything", FORGETME, user, int(time.time())),
    ]
    await respond(interaction, Reply(warning_text(at_stake), items, private=True))


@KEEPME.handler
async def keep(interaction: Interaction) -> None:
    await update(interaction, Reply("Nothing was deleted."))


@FORGETME.handler
async def confirm(interaction: Interaction, user: int, asked_at: int) -> None:
    if user != interaction.user.id or time.time() - asked_at > CONFIRM_WITHIN_SECONDS:
        raise Refusal("That question has lapsed, and nothing was deleted. Run `/privacy delete`.")
    await acknowledge(interaction)
    await privacy.erase(interaction.client.services, interaction.user.id)
    await update(
        interaction, Reply("Your data has been deleted. `/privacy policy` covers backups.")
    )


# If either cannot be stored now, the hourly census catches up.
@listener
async def on_guild_join(client: Astragal, guild: discord.Guild) -> None:
    with suppress(Unavailable):
        await expiry.note_joined(client.services.database, guild.id)


@listener
async def on_guild_remove(client: Astragal, guild: discord.Guild) -> None:
    with suppress(Unavailable):
        await expiry.note_removed(client.services.database, guild.id, int(time.time()))
