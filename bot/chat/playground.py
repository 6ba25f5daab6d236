"""The real bot on a simulated server, shown in a local browser page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.chat.runtime.client import Astragal
from bot.dice.rolling.faces import FAIR, Faces
from bot.games.shipped import SHIPPED
from bot.play.admin import setup
from bot.play.characters import editing
from bot.play.context import Caller, Context, Services
from bot.store.settings import Gm

# The character made last is the one in use.
_PLAYS = {"Player One": ("freeform", "empyrean", "2d6"), "Player Two": ("bodgers",)}
_WELCOME = (
    "Welcome! Put a roll in any message, like [[2d6+3 vs Challenging]], or type `/` for commands: "
    "try `/sheet show`, `/roll` and `/help`. **Viewing as**, above, makes you either player or me."
)


@asynccontextmanager
async def playground(
    port: int | None = None, faces: Faces = FAIR
) -> AsyncIterator[simcord.Preview]:
    with TemporaryDirectory(prefix="astragal-") as folder:
        bot = Astragal(Path(folder, "playground.sqlite3"), faces=faces, shard_count=1)
        try:
            async with (
                simcord.run(bot, check_errors=False) as env,
                await _set_table(env, bot.services, port) as page,
            ):
                yield page
        finally:
            await bot.close_services()


async def _set_table(env: simcord.Env, services: Services, port: int | None) -> simcord.Preview:
    guild = env.create_guild("Astragal playground")
    channel = guild.create_text_channel("table")
    managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    gm = guild.add_member(env.create_user("GM"), roles=[managers])
    players = [guild.add_member(env.create_user(name)) for name in _PLAYS]

    async def context_of(member: simcord.MemberActor) -> Context:
        caller = Caller(
            guild.id, channel.id, channel.id, member.id, member.name, manages_server=True
        )
        return await services.context_for(caller)

    await setup.name_gm(await context_of(gm), "server", Gm(gm.id, is_role=False), named=True)
    for player in players:
        for game in map(SHIPPED.__getitem__, _PLAYS[player.name]):
            await editing.new(await context_of(player), game, *game.declared.sample)
    await gm.send(channel, _WELCOME)
    return env.preview(channel, viewers=[*players, gm], layout="channel", port=port)
