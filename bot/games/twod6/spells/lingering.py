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
from bot.sheets.changing.changes import Put, Remove
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import EFFECT, SECRET, Entry

TO_BEAT = term("to beat")
DEFENDS_WITH = term("defends with")
RANK = "_rank"
CASTER = "_caster"
TOUCHES = "_touches"
WILL = "_will"


def ward_on(holder: Character, thing: str = "") -> Entry | None:
    """The Ward on the holder itself, or on its thing of that name. A namesake does not count."""
    wanted = _words(shorten(f"Ward: {thing}", MAX_NAME))
    wards = (each for each in holder.sheet.all(EFFECT) if DEFENDS_WITH in each.data)
    return next((each for each in wards if _words(each.name) == wanted), None)


def _words(name: str) -> list[str]:
    return [word for word in name_key(name).split() if word not in ("the", "a", "an")]


def power_roll(
    scene: Scene,
    caster: Character,
    tier: int,
    modifier: int = 0,
    *,
    salted: bool = False,
    will: int | None = None,
) -> Side:
    """2d6 + tier + WIL: a spell's strength. One that was stored has its maker's `will`."""
    if will is not None:
        return two_dice(scene, caster, (tier, term("tier")), (will, term("maker's WIL")), modifier)
    manner = "worse" if salted or is_salted(caster) else ""
    return two_dice(scene, caster, (tier, term("tier")), "WIL", modifier, manner=manner)


def fixed_total(scene: Scene, who: Character, total: int) -> Side:
    """A side that has been rolled already."""
    return replace(scene.check(who, total).left, reading="")


def spell_effect(
    scene: Scene,
    caster: Character,
    spell: str,
    tier: int,
    effect: Entry,
    total: int | None = None,
    will: int | None = None,
) -> Entry:
    """Mark an effect with its spell, and with the total or the bonus that a Dispel must beat.

    A roll against a bonus shows it, so a hidden caster's spell has a total.
    """
    power = tier + (caster.whole("WIL") if will is None else will)
    if total is None and (caster.sheet.hidden or SECRET in effect.data):
        total = scene.attempt(caster, TWO_DICE, power).total
    strength = {"_spell_power": power} if total is None else {"_spell_total": total}
    data = {"_spell": spell, RANK: tier, CASTER: max(0, caster.id), **strength, **effect.data}
    return replace(effect, name=shorten(effect.name, MAX_NAME), data=data)


def laid_on(bearer: Character, effect: Entry) -> Put:
    """Put an effect on a sheet, unless a stronger one of its name is there when it is applied."""
    return Put(bearer.id, effect, ranked_by=RANK)


def standing(scene: Scene, holder: Character, effect: Entry) -> Side:
    """What an effect rolls in its own defence, or the total that it was cast with."""
    if "_spell_total" in effect.data:
        return fixed_total(scene, holder, effect.number("_spell_total"))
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
    scene.levy(Remove(caster.id, EFFECT, waiting.name))
    roll = power_roll(scene, caster, tier, salted=salted)
    result = scene.versus(roll, standing(scene, caster, waiting))
    if backfires and backfires(result):
        return True
    if not scene.show(result, against=waiting.name).succeeded:
        scene.announce("The spell is **dispelled** as it forms.")
    return not result.succeeded
