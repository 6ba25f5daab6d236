"""The yardstick: a discord.py bot, as lean as the library allows, that answers with a constant."""

import asyncio
import gc
import os

import discord
import uvloop
import yarl

discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.AutoShardedClient(
    intents=discord.Intents(guilds=True, messages=True, message_content=True),
    member_cache_flags=discord.MemberCacheFlags.none(),
    max_messages=None,
    chunk_guilds_at_startup=False,
)
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def roll(interaction: discord.Interaction, expression: str):
    await interaction.response.send_message("7")


@client.event
async def on_message(message):
    if not message.author.bot and "[[" in message.content:
        await message.reply("7")


@client.event
async def on_ready():
    await tree.sync()
    print("Ready", flush=True)


# As in Astragal, so that the ratio is of the work and not of the tuning.
asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
gc.freeze()
gc.set_threshold(20_000)
client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
