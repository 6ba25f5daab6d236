"""Starts the bot on a simulated server, and sets a table there that is ready to play."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import discord
import simcord
from simcord._clock import Clock

from bot.chat.pictures import upload_missing
from bot.chat.playground.emoji import hold_pictures
from bot.chat.playground.page import Page
from bot.chat.runtime.client import Astragal
from bot.dice.rolling.faces import FAIR, Faces
from bot.games.shipped import SHIPPED
from bot.rules.written.game import WrittenGame

_ONE, _TWO, _NEWCOMER, _GM = _MEMBERS = "Player One", "Player Two", "Newcomer", "GM"
_WELCOME = (
    "Welcome! Tap a roll below, or **My panel** to attack the Goblin. You can also type `/help`, "
    "or a roll in any message: [[2d6+3 vs Challenging]]. **Viewing as**, above, makes you another "
    "player, or me."
)
_WELCOME_TO_EMPTY = "Nothing is set up here yet. Type `/start`."
_WELCOME_TO_A_GAME = "Your game is set up here. Tap a roll below, or type `/help`."
_BRAND = "STR 3, AGI 2, DEX 1, TOU 3, INT 0, WIL 1, CHA 1, EMP 0, Melee 2, Athletics 1"


def _sample(game: str) -> dict[str, Any]:
    name, values = SHIPPED[game].declared.sample
    return {"name": name, "game": game, "values": values}


# Who runs which command. The character that a player makes last is the one in use.
_SETTING: tuple[tuple[str, str, dict[str, Any]], ...] = (
    (_GM, "setup game", {"game": "2d6"}),
    (_GM, "setup npcs", {"mode": "auto"}),
    (_ONE, "sheet new", _sample("freeform")),
    (_ONE, "sheet new", _sample("empyrean")),
    (_ONE, "sheet new", _sample("2d6")),
    (_ONE, "item", {"name": "Dagger", "properties": "damage 1"}),
    (_ONE, "2d6 learn", {"spell": "Fireball", "free": True}),
    (_TWO, "sheet new", _sample("bodgers")),
    (_TWO, "item", {"name": "Sword", "properties": "damage 3, parry 2"}),
    (_TWO, "sheet new", {"name": "Brand", "game": "2d6", "values": _BRAND}),
    (_TWO, "item", {"name": "Axe", "properties": "damage 2"}),
    (_GM, "npc add", {"name": "Goblin", "game": "2d6", "values": SHIPPED["2d6"].declared.npc}),
    (_GM, "npc reveal", {"character": "Goblin"}),
)


def _setting_for(game: WrittenGame) -> tuple[tuple[str, str, dict[str, Any]], ...]:
    """Its sample character for each player, and as a hidden NPC."""
    name, values = game.declared.sample
    sheet = {"game": game.key, "values": values or " "}
    return (
        (_GM, "setup game", {"game": game.key}),
        (_ONE, "sheet new", {"name": name, **sheet}),
        (_TWO, "sheet new", {"name": "Brand", **sheet}),
        (_GM, "npc add", {"name": "Rival", **sheet}),
    )


class _RealClock(Clock):
    """simcord's own stands still, on the first day of 2026."""

    def now(self) -> datetime:
        return datetime.now(UTC)


@asynccontextmanager
async def playground(
    port: int = 0, faces: Faces = FAIR, *, empty: bool = False, game: WrittenGame | None = None
) -> AsyncIterator[Page]:
    with TemporaryDirectory(prefix="astragal-") as folder:
        bot = Astragal(Path(folder, "playground.sqlite3"), faces=faces, shard_count=1)
        try:
            async with simcord.run(bot, check_errors=False) as env:
                env.backend.clock = _RealClock()
                env.backend.bot_user.name = "Astragal"
                hold_pictures(env)
                await upload_missing(bot)
                async with await _open_server(env, port, game, empty=empty) as page:
                    yield page
        finally:
            await bot.close_services()


async def _open_server(
    env: simcord.Env, port: int, game: WrittenGame | None, *, empty: bool
) -> Any:
    guild = env.create_guild("Astragal playground")
    channel = guild.create_text_channel("table")
    managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    members = {
        name: guild.add_member(env.create_user(name), roles=[managers] * (name == _GM))
        for name in _MEMBERS
    }
    gm = members[_GM]
    if game:
        preview = await gm.slash(channel, "game import", file=("game.toml", game.text.encode()))
        assert preview.response
        await gm.click(
            preview.response, label="Replace it" if game.key in SHIPPED.by_key else "Add it"
        )
    if empty:
        await gm.send(channel, _WELCOME_TO_EMPTY)
        return Page(env, channel, [*reversed(members.values())], port)
    await gm.slash(channel, "setup gm", who=gm)
    for name, command, options in _setting_for(game) if game else _SETTING:
        await members[name].slash(channel, command, **options)
    env.backend.messages[channel.id].clear()
    await gm.send(channel, _WELCOME_TO_A_GAME if game else _WELCOME)
    await gm.slash(channel, "pad")
    return Page(env, channel, [*members.values()], port)
