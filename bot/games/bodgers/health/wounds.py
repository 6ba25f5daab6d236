"""Wounds on a sheet: how grave each is, what it stops, and what mends it.

A wound holds its HP. What a grave one still needs is an entry of its own, which outlasts the HP
and lets two healers' proposals be applied in either order.
"""

from collections import Counter
from collections.abc import Collection
from typing import Literal, TypeAlias

from bot.core.message import Message, msg, term
from bot.core.names import name_key
from bot.games.bodgers.health import death
from bot.games.bodgers.magic.spells import working
from bot.games.bodgers.tables import TABLES, part_of
from bot.games.bodgers.values import divided, optional
from bot.rules.checks import Term
from bot.rules.game import DOWN
from bot.rules.gear import is_called
from bot.sheets.changing.changes import Adjust, Append, Change, Raise, Remove, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property
from bot.sheets.sheet_game import Condition

WOUND = "wound"
INJURY = "injury"
NUMBS = "numbs"
"""The property of a Palsy that holds its location."""
WEAPON_ARM, SHIELD_ARM, LEG = LIMBS = "weapon arm", "shield arm", "leg"
Grade: TypeAlias = Literal["", "major", "critical"]
DEAD = Condition(term("dead"), is_down=True)
PARALYSED = Condition(term("paralysed"), is_down=True)
UNCONSCIOUS = Condition(term("unconscious"), is_down=True)
INCAPACITATED = Condition(term("incapacitated"), is_down=True)
FLOORED = Condition(term("unable to walk"))
_NEEDS = {term("major"): "Needs First Aid", term("critical"): "Needs Physician"}
_TRUNK = ("head", "chest", "abdomen", "")
_LOST_TO = {"head": ("APP", "INT"), "chest": ("CON",), "abdomen": ("CON",)}


def levels(who: Character) -> tuple[int, int] | None:
    """The damage above which a blow is major, and that above which it is critical."""
    full = optional(who, "max HP")
    return None if full is None else (divided(full, 3), divided(2 * full, 3))


def grade_of_blow(who: Character, amount: int) -> Grade:
    found = levels(who)
    if found is None or amount <= max(0, found[0]):
        return ""
    return "critical" if amount > found[1] else "major"


def grade_dealt(who: Character, amount: int, death_rule: str) -> Grade:
    """As `grade_of_blow`, but a blow that nobody could survive has no grade."""
    return "" if death.kills_outright(who, amount, death_rule) else grade_of_blow(who, amount)


def grade(entry: Entry) -> Grade:
    """How grave a wound was when it was dealt, given the wound or what it still needs."""
    marks = {*entry.data, entry.data.get("_grade")}
    return "critical" if "critical" in marks else "major" if "major" in marks else ""


def location(entry: Entry) -> str:
    return str(entry.data.get("at", ""))


def stats_lost(who: Character, amount: int, at: str) -> list[Term]:
    found = levels(who)
    if found is None or amount <= found[1]:
        return []
    stats = [(optional(who.unaffected, stat), stat) for stat in _LOST_TO.get(part_of(at), ())]
    return [(min(amount - found[1], has), stat) for has, stat in stats if has and has > 0]


def sap(who: Character, name: str, amount: int, death_rule: str) -> list[Change]:
    """Harm that is no blow, so it has no location and is never a major wound."""
    if amount <= 0:
        return []
    return [Append(who.id, Entry(WOUND, name, amount)), *death.if_fatal(who, death_rule)]


def inflict(who: Character, amount: int, at: str = "", death_rule: str = "") -> list[Change]:
    """A blow's wound. Death is judged before the HP that go with any lost CON."""
    if amount <= 0:
        return []
    how, fatal = grade_dealt(who, amount, death_rule), death.if_fatal(who, death_rule)
    place: dict[str, Property] = {"at": at} if at else {}
    if not how:
        return [Append(who.id, Entry(WOUND, "Wound", amount, data=place)), *fatal]
    lost = stats_lost(who, amount, at)
    need = {"_grade": how, **place, **{f"_{stat}": by for by, stat in lost}}
    return [
        Append(who.id, Entry(WOUND, "Wound", amount, data={how: "", **place})),
        Append(who.id, Entry(INJURY, _NEEDS[how], data=need)),
        *fatal,
        *(Raise(who.id, stat, -by) for by, stat in lost),
    ]


def worst_first(who: Character) -> list[Entry]:
    return sorted(who.sheet.all(WOUND), key=lambda wound: -wound.amount)


def heal(who: Character, wound: Entry, amount: int, once: str = "") -> list[Change]:
    healed = min(amount, wound.amount) if wound.kind == WOUND else 0
    return [Adjust(who.id, WOUND, wound.name, -healed, once=once)] if healed > 0 else []


def heal_worst(who: Character, amount: int) -> list[Change]:
    """Heal the worst wound first, then the next. A grave one still needs its treatment."""
    changes: list[Change] = []
    for wound in worst_first(who):
        changes += heal(who, wound, amount)
        amount -= min(amount, wound.amount)
    return [*changes, Shift(who.id, "HP", amount)] if amount > 0 else changes


def untreated(who: Character, entry: Entry) -> Entry | None:
    """What a wound still needs."""
    if entry.kind == INJURY:
        return entry
    sought = grade(entry), location(entry)
    return next((e for e in who.sheet.all(INJURY) if (grade(e), location(e)) == sought), None)


def mend(who: Character, entry: Entry, up_to: Grade) -> list[Change]:
    """Remove what a wound still needs and return the stats it took, if no graver than `up_to`."""
    need = untreated(who, entry)
    if need is None or up_to not in ("critical", grade(need) or "major"):
        return []
    lost = [(need.number(f"_{stat}"), stat) for stat in _LOST_TO.get(part_of(location(need)), ())]
    return [Remove(who.id, INJURY, need.name, raises=tuple(each for each in lost if each[0] > 0))]


def is_tireless(who: Character) -> bool:
    return any(spell.tireless for spell, _ in working(who))


def disabling(who: Character) -> list[tuple[Entry, int]]:
    """Each grave wound that is still above the major level, and by how much."""
    grave = [wound for wound in who.sheet.all(WOUND) if grade(wound)]
    found = levels(who) if grave else None
    if found is None or is_tireless(who):
        return []
    return [(wound, wound.amount - found[0]) for wound in grave if wound.amount > found[0]]


def effects_called(who: Character, sort: str) -> list[Entry]:
    """The effects whose names make someone `unconscious`, or `paralysed`."""
    return [each for each in who.sheet.all(EFFECT) if name_key(each.name) in TABLES.words[sort]]


def _parts_out(who: Character) -> set[str]:
    return {part_of(at) for at in (*(location(w) for w, _ in disabling(who)), *_numbed(who))}


def state(who: Character) -> Condition | None:
    """What keeps a character from acting or from walking, if anything does."""
    if death.is_dead(who):
        return DEAD
    if who.health and who.health.current <= 0:
        return DOWN
    parts = _parts_out(who)
    if "head" in parts or effects_called(who, "unconscious"):
        return UNCONSCIOUS
    if effects_called(who, "paralysed"):
        return PARALYSED
    if "chest" in parts or any(grade(wound) == "critical" for wound, _ in disabling(who)):
        return INCAPACITATED
    return FLOORED if "abdomen" in parts else None


def is_awake(who: Character) -> bool:
    return state(who) not in (DEAD, DOWN, UNCONSCIOUS)


def limbs_for(skill: str) -> set[str]:
    """The limbs that Move, or a skill other than a weapon's, is done with."""
    return {limb for limb in LIMBS if skill in TABLES.skills[limb]}


def limb_at(at: str) -> str:
    """Which of `LIMBS` a location is part of, if any."""
    if part_of(at) == "arm":
        return SHIELD_ARM if is_called(at, ("shield", "left")) else WEAPON_ARM
    return LEG if part_of(at) == "leg" else ""


def hindrance(who: Character, limbs: Collection[str]) -> list[Term]:
    """What wounds take off anything that is done with these limbs."""
    lame = [(-excess, location(wound)) for wound, excess in disabling(who)]
    return [each for each in lame if limb_at(each[1]) in limbs]


def handicaps(who: Character, limbs: Collection[str], size: int, *, trunk: bool) -> list[Term]:
    """What major wounds take off that have closed untreated: on these limbs, or the `trunk`."""
    needs = Counter(location(need) for need in who.sheet.all(INJURY) if grade(need) == "major")
    if not needs or is_tireless(who):
        return []
    closed = needs - Counter(location(w) for w, _ in disabling(who) if grade(w) == "major")
    felt = [at for at in closed if limb_at(at) in limbs or (trunk and part_of(at) in _TRUNK)]
    return [(-size * len(felt), term("untreated"))]


def _numbed(who: Character) -> list[str]:
    return [str(effect.data[NUMBS]) for _, effect in working(who) if NUMBS in effect.data]


def out_of_use(who: Character, limbs: Collection[str]) -> Message | None:
    """Why one of these limbs cannot be used at all, if one cannot."""
    severed = [location(need) for need in who.sheet.all(INJURY) if grade(need) == "critical"]
    for at in severed + _numbed(who):
        if limb_at(at) in limbs:
            return msg("the {at} is severed" if at in severed else "the {at} is palsied", at=at)
    return msg("they are unable to walk") if LEG in limbs and "abdomen" in _parts_out(who) else None
