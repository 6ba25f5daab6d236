"""Spells that stay on a sheet as effects, and what they are worth when something opposes them."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.core.markup import shorten
from bot.core.message import term
from bot.core.names import name_key
from bot.dice.rolling.results import Result
from bot.dice.tree import Side
from bot.games.twod6.rolls import TWO_DICE, two_dice
from bot.games.twod6.states import is_salted
from bot.rules.procedures.scene import Scene
from bot.sheets.changes import Remove
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import EFFECT, Entry

TO_BEAT = term("to beat")
DEFENDS_WITH = term("defends with")


def ward_on(holder: Character, thing: str = "") -> Entry | None:
    """The Ward on the holder itself, or on its thing of that name. A namesake does not count."""
    wanted = _words(shorten(f"Ward: {thing}", MAX_NAME))
    wards = (each for each in holder.sheet.all(EFFECT) if DEFENDS_WITH in each.data)
    return next((each for each in wards if _words(each.name) == wanted), None)


def _words(name: str) -> list[str]:
    return [word for word in name_key(name).split() if word not in ("the", "a", "an")]


def power_roll(
    scene: Scene, caster: Character, tier: int, modifier: int = 0, *, salted: bool = False
) -> Side:
    """2d6 + tier + WIL: a spell's strength against whatever opposes it."""
    manner = "worse" if salted or is_salted(caster) else ""
    return two_dice(scene, caster, (tier, term("tier")), "WIL", modifier, manner=manner)


def spell_effect(
    scene: Scene, caster: Character, spell: str, tier: int, effect: Entry, total: int | None = None
) -> Entry:
    """Mark an effect with its spell, and with the total or the bonus that a Dispel must beat.

    A player can export their sheet, so a hidden caster's bonus is never written on one.
    """
    if total is None and caster.sheet.hidden:
        total = scene.attempt(caster, TWO_DICE, tier, "WIL").total
    strength = (
        {"_spell_power": tier + caster.whole("WIL")} if total is None else {"_spell_total": total}
    )
    data = {"_spell": spell, **strength, **effect.data}
    return replace(effect, name=shorten(effect.name, MAX_NAME), data=data)


def standing(scene: Scene, holder: Character, effect: Entry) -> Side:
    """What an effect rolls in its own defence, or the total that it was cast with."""
    if "_spell_total" in effect.data:
        return replace(scene.check(holder, effect.number("_spell_total")).left, reading="")
    return two_dice(scene, holder, (effect.number("_spell_power"), term("spell")))


def is_forestalled(
    scene: Scene,
    caster: Character,
    tier: int,
    salted: bool,
    backfires: Callable[[Result], bool] | None = None,
) -> bool:
    """Spend a Dispel that lies in wait on the caster, and say whether it stops this spell."""
    waiting = caster.sheet.entry(EFFECT, "Dispel Magic")
    if waiting is None or TO_BEAT not in waiting.data:
        return False
    scene.charge(Remove(caster.id, EFFECT, waiting.name))
    roll = power_roll(scene, caster, tier, salted=salted)
    result = scene.versus(roll, standing(scene, caster, waiting))
    if backfires and backfires(result):
        return True
    if not scene.show(result, against=waiting.name).succeeded:
        scene.announce("The spell is **dispelled** as it forms.")
    return not result.succeeded
