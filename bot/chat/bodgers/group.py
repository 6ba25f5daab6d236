"""The `/bodgers` group, and what its commands share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from discord import app_commands

from bot.chat.runtime.suggesting import character_names, from_sheet
from bot.core.markup import code, tidy_name
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.plain import make_plain
from bot.games.bodgers import gear
from bot.games.bodgers.progress import can_improve
from bot.games.bodgers.rolls import BODGERS
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.procedures import runner
from bot.rules.actions import Need
from bot.sheets.character import WHOLE, Character
from bot.sheets.pairs import read_pairs
from bot.sheets.sheet import VALUE

group = app_commands.Group(name="bodgers", description="The procedures of BODGERS")
WHO = "If not your own character"
WHO_OR_NUMBERS = "Another character, or numbers"
Modifier = app_commands.Range[int, -100, 100]
Name = app_commands.Range[str, 1, 200]

Means = str | Sequence[str]
"""The values that a bare number stands for."""

own_names = character_names("change", BODGERS)
target_names = character_names("target", BODGERS)
weapon_names = from_sheet(lambda who: [weapon.name for weapon in gear.weapons(who)])


def _abilities(who: Character) -> list[str]:
    names = [entry.name for entry in who.sheet.all(VALUE)] + [*who.rules.names.values()]
    return [name for name in dict.fromkeys(names) if who.role(name) in ("stat", "skill")]


ability_names = from_sheet(_abilities)
skill_names = from_sheet(lambda who: [name for name in _abilities(who) if can_improve(who, name)])


def choices(labels: Mapping[Any, str] | Iterable[str]) -> list[app_commands.Choice[str]]:
    pairs = labels.items() if isinstance(labels, Mapping) else ((each, each) for each in labels)
    return [app_commands.Choice(name=label, value=key) for key, label in pairs]


def _are_values(typed: str) -> bool:
    try:
        pairs = read_pairs(typed)
    except Refusal:
        return False
    return any(pair.value and name_key(pair.name) in BODGERS.rules.names for pair in pairs)


async def someone(
    context: Context,
    typed: str | None,
    need: Need,
    means: Means,
    *,
    name: str = "",
    number: int = 1,
) -> Character:
    """A character; or, for someone with no sheet, values or the one number that `means` names."""
    typed = (typed or "").strip()
    names = [means] if isinstance(means, str) else means
    is_number = WHOLE.fullmatch(make_plain(typed))
    values = ", ".join(f'"{name}" {typed}' for name in names) if is_number else typed
    try:
        if not is_number:
            return await finding.find(context, typed, need, BODGERS)
    except Refusal as refusal:
        if not typed and not await finding.active(context):
            example = code(f"{names[0]} 6")
            raise Refusal(f"{refusal} Or give numbers as the `character`: {example}.") from None
        if not _are_values(typed):
            raise
    name = name or (context.caller.name if name_key(context.caller.name) else "Someone")
    return runner.stand_in(BODGERS, tidy_name(name), values, number)


async def actor(context: Context, typed: str | None, means: Means) -> Character:
    return await someone(context, typed, "change", means)


async def other(context: Context, typed: str | None, means: Means, name: str = "Foe") -> Character:
    return await someone(context, typed, "target", means, name=name, number=2)


async def sheet_of(context: Context, typed: str | None) -> Character:
    """For what makes no sense without a sheet to keep it on."""
    return await finding.find(context, typed, "change", BODGERS)
