"""Spells that stay on a sheet as effects, and what they are worth when something opposes them."""

from collections.abc import Callable

from bot.core.markup import shorten
from bot.core.names import name_key
from bot.dice.rolling.results import Result
from bot.games.twod6.working import Working, term, twice, versus
from bot.sheets import limits
from bot.sheets.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

FORESTALLED = "Dispel Magic"
TO_BEAT = "to beat"
DEFENDS_WITH = "defends with"
_SALT = {"salt", "salted", "saltwater"}


def under(character: Character, name: str) -> Entry | None:
    return character.sheet.entry(EFFECT, name)


def is_helpless(character: Character) -> bool:
    return any(under(character, name) for name in ("Paralysed", "Paralyzed", "Unconscious"))


def ward_on(holder: Character, thing: str = "") -> Entry | None:
    """On the holder itself, or on a thing of that name. Other effects called Ward do not count."""
    wanted = _words(shorten(f"Ward: {thing}", limits.MAX_NAME))
    wards = (each for each in holder.sheet.all(EFFECT) if DEFENDS_WITH in each.data)
    return next((each for each in wards if _words(each.name) == wanted), None)


def _words(name: str) -> list[str]:
    return [word for word in name_key(name).split() if word not in ("the", "a", "an")]


def is_salted(character: Character) -> bool:
    return any(_SALT & set(name_key(each.name).split()) for each in character.sheet.all(EFFECT))


def power_roll(caster: Character, tier: int, modifier: int = 0, *, salted: bool = False) -> str:
    worse = salted or is_salted(caster)
    return f"2d6{term(tier, 'tier')}+WIL{term(modifier)}{twice(worse=worse)}"


def spell_effect(
    working: Working,
    caster: Character,
    spell: str,
    tier: int,
    name: str,
    rounds: int,
    total: int | None = None,
) -> Entry:
    """It keeps what a Dispel will have to beat: a total, or a bonus to roll with.

    A player can export their sheet, so a hidden caster's bonus is never written on one.
    """
    if total is None and caster.sheet.hidden:
        total = working.scene.roll(f"2d6{term(tier)}+WIL", caster).total
    strength = (
        {"_spell_power": tier + caster.whole("WIL")} if total is None else {"_spell_total": total}
    )
    return Entry(EFFECT, shorten(name, limits.MAX_NAME), rounds, data={"_spell": spell, **strength})


def standing(effect: Entry) -> str:
    """What an effect rolls in its own defence."""
    if "_spell_total" in effect.data:
        return str(effect.number("_spell_total"))
    return "2d6" + term(effect.number("_spell_power"), "spell")


def is_forestalled(
    working: Working,
    caster: Character,
    tier: int,
    salted: bool,
    backfires: Callable[[Result], bool] | None = None,
) -> bool:
    """A Dispel that lies in wait is spent on the next spell, which must beat it."""
    waiting = under(caster, FORESTALLED)
    if waiting is None or TO_BEAT not in waiting.data:
        return False
    working.charge(caster, Remove(caster.id, EFFECT, waiting.name))
    roll = power_roll(caster, tier, salted=salted)
    result = versus(working.scene, roll, caster, standing(waiting), caster)
    if backfires and backfires(result):
        return True
    working.show(result, against=FORESTALLED)
    if not result.succeeded:
        working.say("The spell is **dispelled** as it forms.", about=[])
    return not result.succeeded
