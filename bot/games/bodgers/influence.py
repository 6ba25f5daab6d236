"""What a character's wounds, load, weapon and spells do to any check that they make."""

from collections.abc import Sequence
from fractions import Fraction

import msgspec
from msgspec.structs import replace

from bot.core.message import term
from bot.dice.arithmetic import half_up
from bot.games.bodgers import weapons
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic.spells import frenzy
from bot.games.bodgers.tables import TABLES
from bot.games.bodgers.values import bonuses, divided, encumbrance, number
from bot.games.bodgers.weapons import COMBAT, Weapon
from bot.rules.checks import Influence, Term, Trial
from bot.sheets.character import Character


def influence(trial: Trial) -> Influence:
    who, names = trial.who, trial.abilities
    if trial.using:
        held = [msgspec.json.decode(trial.using, type=Weapon)]
        names = held[0].abilities(who)
    else:
        held = _weapons_meant(who, names)
    if not held and TABLES.skills["physical"].isdisjoint(names):
        return Influence()
    wounds.require_able(who)
    limbs = {limb for weapon in held for limb in weapons.wielded(who, weapon).limbs}
    for name in names:
        limbs |= wounds.limbs_for(name)
        wounds.require_use(who, wounds.limbs_for(name), name)
    terms = _combat_terms(trial, held[0], names) if held else []
    burden = 0 if "EM" in trial.named else encumbrance(who)
    return Influence((*terms, *wounds.hindrance(who, limbs), (-burden, "EM")))


def _weapons_meant(who: Character, names: Sequence[str]) -> list[Weapon]:
    """The weapons that a typed roll is made with, going by the skills in it."""
    held = [weapon for name in names if (weapon := weapons.used_with(who, name))]
    is_shot = "Missile" in names
    if not held and (is_shot or "Melee" in names or COMBAT in names):
        held = [weapons.unnamed(who, missile=is_shot)]
    if is_shot:
        return [replace(weapon, kind="missile") for weapon in held]
    return [weapon.swung for weapon in held] if "Melee" in names else held


def _combat_terms(trial: Trial, weapon: Weapon, names: Sequence[str]) -> list[Term]:
    """What a roll with a weapon gains or loses, leaving out whatever it names already."""
    who, typed = trial.who, trial.named - set(names)
    terms = _skill_terms(who, weapon, names, 0 if COMBAT in typed else half_up(who.boost(COMBAT)))
    if weapon.name not in typed:
        terms.append((weapon.number(who, "bonus"), weapon.name))
    return terms if "To Hit" in typed else terms + bonuses(who, "To Hit", weapon.takes)


def _skill_terms(who: Character, weapon: Weapon, names: Sequence[str], boost: int) -> list[Term]:
    """How an effect on Combat, a weapon's minimum and a frenzy change the average of the skills."""
    minimum = weapon.number(who, "minimum") if weapon.skill in names else 0
    short = max(0, minimum - number(who, "STR") - number(who, "DEX")) if minimum else 0
    times, spell = (0, "") if weapon.kind == "missile" else frenzy(who)
    if not (boost or short or times):
        return []
    total = gain = 0
    for name in names:
        is_skill = name == weapon.skill
        total += weapons.skill_with(who, weapon) if is_skill else number(who, name)
        # A skill that Combat stands for includes the effect already.
        stood_for = is_skill and not (who.is_set(name) or weapon.makeshift)
        gain += 0 if stood_for or COMBAT in (name, who.formula(name)) else boost
    plain, boosted, worth = (divided(total + by, len(names)) for by in (0, gain, gain - short))
    rage = half_up(max(0, worth) * (Fraction(times) - 1)) if times else 0
    return [(boosted - plain, COMBAT), (worth - boosted, term("weapon minimum")), (rage, spell)]
