"""`/2d6`, and what its commands share."""

from collections.abc import Iterable, Mapping

from discord import app_commands

from bot.chat.runtime.suggesting import character_names
from bot.core.refusal import Refusal
from bot.games.twod6.working import GAME
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.procedures import runner
from bot.rules.actions import Need
from bot.sheets.character import Character

group = app_commands.Group(name="2d6", description="Checks, attacks, gear and magic of 2d6")

Modifier = app_commands.Range[int, -99, 99]
Name = app_commands.Range[str, 1, 60]
Level = app_commands.Range[int, 1, 20]
Tier = app_commands.Range[int, 1, 7]

CHARACTER = "Who acts, if not your own character"
VALUES = "Without a sheet: your numbers, such as WIL 3, Spellcasting 2"
MODIFIER = "A bonus or penalty for the situation"
mine = character_names("change", GAME)
anyone = character_names("target", GAME, several=True)


def choices(labels: Mapping[str, str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=label, value=value) for value, label in labels.items()]


def ids(cast: Iterable[Character]) -> tuple[int, ...]:
    return tuple(each.id for each in cast)


def stand_in(name: str, values: str = "", number: int = 1) -> Character:
    return runner.stand_in(GAME, name, values, number)


async def actor(context: Context, typed: str | None, values: str = "", hint: str = "") -> Character:
    """The user's character, or with `values` a stand-in for someone who has no sheet."""
    if values.strip() and typed:
        raise Refusal("`values` is for someone without a sheet, so leave out `character`.")
    if values.strip():
        return stand_in(context.caller.name, values)
    try:
        return await finding.find(context, typed, "change", GAME)
    except Refusal as refusal:
        if typed or not hint:
            raise
        raise Refusal(f"{refusal} Or give your numbers in `{hint}`.") from None


async def actor_or_nobody(context: Context, typed: str | None, values: str = "") -> Character:
    """For figures that anyone may ask for."""
    playing = await finding.active(context)
    if typed or values.strip() or (playing and playing.sheet.game == GAME.key):
        return await actor(context, typed, values)
    return stand_in(context.caller.name)


async def several(context: Context, typed: str, need: Need) -> list[Character]:
    return await finding.find_several(context, typed, need, GAME) if typed.strip() else []
