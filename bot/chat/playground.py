"""The real bot on a simulated server, shown in a local browser page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.chat.client import Astragal
from bot.dice.faces import FAIR, Faces
from bot.games.registry import GAMES

# The character made last is the one in use.
_PLAYS = {"Player One": ("freeform", "empyrean", "2d6"), "Player Two": ("bodgers",)}
_WELCOME = (
    "Welcome! Type `/` for commands, or put a roll in any message: [[2d6+3 vs Challenging]]\n"
    "Try `/sheet show`, `/roll melee+1` and `/help`. You can be either player, or me."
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
                await _set_table(env, port) as page,
            ):
                yield page
        finally:
            await bot.close_house()


async def _set_table(env: simcord.Env, port: int | None) -> simcord.Preview:
    guild = env.create_guild("Astragal playground")
    channel = guild.create_text_channel("table")
    managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    gm = guild.add_member(env.create_user("GM"), roles=[managers])
    players = [guild.add_member(env.create_user(name)) for name in _PLAYS]
    await gm.slash(channel, "setup gm", who=gm)
    for player in players:
        for game in _PLAYS[player.name]:
            name, values = GAMES[game].declared.sample
            await player.slash(channel, "sheet new", name=name, game=game, values=values)
    # The set-up's own replies would bury the welcome.
    for message in {each.id: each for p in players for each in channel.history(viewer=p)}:
        env.backend.delete_message(channel.id, message)
    await gm.send(channel, _WELCOME)
    return env.preview(channel, viewers=[*players, gm], layout="channel", port=port)
