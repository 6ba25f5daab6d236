"""`/privacy`, and noting when the bot joins or leaves a server."""

import time
from contextlib import suppress

import discord
from discord import app_commands

from bot import workload
from bot.chat.answering import acknowledge, defer, respond, update
from bot.chat.client import Astragal, Interaction
from bot.chat.commands.card import COLOUR
from bot.chat.controls import button
from bot.chat.registry import control, listener
from bot.chat.replies import Reply, Upload
from bot.play import privacy
from bot.refusal import Refusal
from bot.store import upkeep
from bot.store.failures import Unavailable
from bot.text.privacy import POLICY, export_file, warning_text

group = app_commands.Group(name="privacy", description="What I store about you")
CONFIRM_WITHIN_SECONDS = 15 * 60


@group.command(description="What is stored, who sees it and for how long")
async def policy(interaction: Interaction) -> None:
    embed = discord.Embed(description=POLICY, colour=COLOUR)
    await respond(interaction, Reply(private=True, embed=embed))


@group.command(description="Get a file of your data from every server and your DMs")
async def export(interaction: Interaction) -> None:
    house, user = interaction.client.house, interaction.user.id
    await defer(interaction, private=True)
    holdings = await privacy.gather(house, user)
    name, content = await workload.off_loop(lambda: export_file(user, holdings))
    if len(content) > interaction.filesize_limit:
        raise Refusal("Your data is too large for Discord to carry. Ask whoever hosts me for it.")
    text = "Here is your data, from every server and your DMs."
    await respond(interaction, Reply(text, private=True, uploads=[Upload(name, content)]))


@group.command(description="Delete your data from every server and your DMs; I ask first")
async def delete(interaction: Interaction) -> None:
    user = interaction.user.id
    at_stake = await privacy.characters_at_stake(interaction.client.house, user)
    items = [
        button("Keep it", "keepme", primary=True),
        button("Delete everything", "forgetme", user, int(time.time())),
    ]
    await respond(interaction, Reply(warning_text(at_stake), items, private=True))


@control("keepme")
async def keep(interaction: Interaction) -> None:
    await update(interaction, Reply("Nothing was deleted."))


@control("forgetme")
async def confirm(interaction: Interaction, user: str, asked_at: str) -> None:
    if int(user) != interaction.user.id or time.time() - int(asked_at) > CONFIRM_WITHIN_SECONDS:
        raise Refusal("That question has lapsed, and nothing was deleted. Run `/privacy delete`.")
    await acknowledge(interaction)
    await privacy.erase(interaction.client.house, interaction.user.id)
    await update(
        interaction, Reply("Your data has been deleted. `/privacy policy` covers backups.")
    )


# If either cannot be stored now, the hourly census catches up.
@listener
async def on_guild_join(client: Astragal, guild: discord.Guild) -> None:
    with suppress(Unavailable):
        await upkeep.note_joined(client.house.database, guild.id)


@listener
async def on_guild_remove(client: Astragal, guild: discord.Guild) -> None:
    with suppress(Unavailable):
        await upkeep.note_removed(client.house.database, guild.id, int(time.time()))
