"""What a character's wounds, load, weapon and spells do to any check that they make."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import msgspec
from msgspec.structs import replace

from bot.core.message import Message, term
from bot.dice.arithmetic import half_up
from bot.games.bodgers import weapons
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic.spells import frenzy
from bot.games.bodgers.tables import TABLES
from bot.games.bodgers.values import bonuses, divided, encumbrance, number, optional
from bot.games.bodgers.weapons import COMBAT, Weapon
from bot.rules.checks import Influence, Term, Trial
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject

_SIGHT = "Visual Skills"


def influence(trial: Trial, rule: Callable[[str], str], unable: Message | None) -> Influence:
    """`rule` gives a house rule, and `unable` is why the roller cannot act, if they cannot."""
    who, names = trial.who, trial.abilities
    if trial.using:
        held = [msgspec.json.decode(trial.using, type=Weapon)]
        names = held[0].abilities(who)
    else:
        held = _weapons_meant(who, names)
    sight = bonuses(who, _SIGHT) if "SEE" in names and _SIGHT not in trial.named else []
    if not held and TABLES.skills["physical"].isdisjoint(names):
        return Influence(
            tuple(sight), barred=None if unable and _is_passive(who, names) else unable
        )
    limbs = {limb for weapon in held for limb in weapon.limbs}.union(*map(wounds.limbs_for, names))
    terms = _combat_terms(trial, held[0], names) if held else sight
    terms += wounds.hindrance(who, limbs)
    terms += wounds.handicaps(who, limbs, int(rule("handicap")), trunk=True)
    burden, label = encumbrance(who, rule("encumbrance"))
    burden -= number(who, "EM") * ("EM" in trial.named)
    return Influence((*terms, (-burden, label)), barred=unable or _lack(who, held, names))


def _is_passive(who: Character, names: Sequence[str]) -> bool:
    """Whether someone who cannot act may still roll these: to resist, or if awake to perceive."""
    allowed = TABLES.skills["resisting"]
    if wounds.is_awake(who):
        allowed |= TABLES.skills["awake"]
    return all(split_subject(name)[0] in allowed for name in names)


def _lack(who: Character, held: Sequence[Weapon], names: Sequence[str]) -> Message | None:
    """Why a roll cannot be made for want of a limb or a weapon, if it cannot."""
    lacks = [(weapon.name, weapons.why_unusable(who, weapon)) for weapon in held]
    lacks += [(name, wounds.out_of_use(who, wounds.limbs_for(name))) for name in names]
    return next((weapons.cannot_use(who, what, why) for what, why in lacks if why), None)


def _weapons_meant(who: Character, names: Sequence[str]) -> list[Weapon]:
    """The weapons that a typed roll is made with, going by the skills in it."""
    held = weapons.used_with(who, names)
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
        total += weapons.skill_with(who, weapon) if is_skill else optional(who, name) or 0
        # A skill that Combat stands for includes the effect already.
        stood_for = is_skill and not (who.is_set(name) or weapon.makeshift)
        gain += 0 if stood_for or COMBAT in (name, who.formula(name)) else boost
    plain, boosted, worth = (divided(total + by, len(names)) for by in (0, gain, gain - short))
    rage = half_up(max(0, worth) * (Fraction(times) - 1)) if times else 0
    return [(boosted - plain, COMBAT), (worth - boosted, term("weapon minimum")), (rage, spell)]
