"""Wounds on a sheet: how grave each is, what it stops, and what mends it.

A wound holds its HP. What a grave one still needs is an entry of its own, which outlasts the HP
and lets two healers' proposals be applied in either order.
"""

from collections.abc import Collection
from typing import Literal, TypeAlias

from bot.core.message import Message, declared, msg, term
from bot.games.bodgers.magic.spells import working
from bot.games.bodgers.tables import TABLES, part_of
from bot.games.bodgers.values import divided, optional
from bot.rules.checks import Term
from bot.rules.game import DOWN
from bot.rules.gear import is_called
from bot.rules.helplessness import Unable
from bot.sheets.changes import Adjust, Append, Change, Raise, Remove
from bot.sheets.character import Character, Condition
from bot.sheets.sheet import Entry, Property

WOUND = "wound"
INJURY = "injury"
NUMBS = "numbs"
"""The property of a Palsy that holds its location."""
WEAPON_ARM, SHIELD_ARM, LEG = LIMBS = "weapon arm", "shield arm", "leg"
Grade: TypeAlias = Literal["", "major", "critical"]
UNCONSCIOUS = Condition(term("unconscious"), is_down=True)
INCAPACITATED = Condition(term("incapacitated"), is_down=True)
FLOORED = Condition(term("unable to walk"))
_NEEDS = {term("major"): "Needs First Aid", term("critical"): "Needs Physician"}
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


def inflict(who: Character, amount: int, at: str = "") -> list[Change]:
    if amount <= 0:
        return []
    how = grade_of_blow(who, amount)
    place: dict[str, Property] = {"at": at} if at else {}
    if not how:
        return [Append(who.id, Entry(WOUND, "Wound", amount, data=place))]
    return [
        Append(who.id, Entry(WOUND, "Wound", amount, data={how: "", **place})),
        Append(who.id, Entry(INJURY, _NEEDS[how], data={"_grade": how, **place})),
        *(Raise(who.id, stat, -lost) for lost, stat in stats_lost(who, amount, at)),
    ]


def worst_first(who: Character) -> list[Entry]:
    return sorted(who.sheet.all(WOUND), key=lambda wound: -wound.amount)


def heal(who: Character, wound: Entry, amount: int) -> list[Change]:
    healed = min(amount, wound.amount) if wound.kind == WOUND else 0
    return [Adjust(who.id, WOUND, wound.name, -healed)] if healed > 0 else []


def untreated(who: Character, entry: Entry) -> Entry | None:
    """What a wound still needs."""
    if entry.kind == INJURY:
        return entry
    sought = grade(entry), location(entry)
    return next((e for e in who.sheet.all(INJURY) if (grade(e), location(e)) == sought), None)


def mend(who: Character, entry: Entry, up_to: Grade) -> list[Change]:
    """Remove what a wound still needs, if it is no graver than `up_to`."""
    need = untreated(who, entry)
    if need is None or up_to not in ("critical", grade(need) or "major"):
        return []
    return [Remove(who.id, INJURY, need.name)]


def is_tireless(who: Character) -> bool:
    return any(spell.tireless for spell, _ in working(who))


def disabling(who: Character) -> list[tuple[Entry, int]]:
    """Each grave wound that is still above the major level, and by how much."""
    grave = [wound for wound in who.sheet.all(WOUND) if grade(wound)]
    found = levels(who) if grave else None
    if found is None or is_tireless(who):
        return []
    return [(wound, wound.amount - found[0]) for wound in grave if wound.amount > found[0]]


def state(who: Character) -> Condition | None:
    """What keeps a character from acting or from walking, if anything does."""
    if who.health and who.health.current <= 0:
        return DOWN
    wounds = [wound for wound, _ in disabling(who)]
    parts = set(map(part_of, [*map(location, wounds), *_numbed(who)]))
    if "head" in parts:
        return UNCONSCIOUS
    if "chest" in parts or any(grade(wound) == "critical" for wound in wounds):
        return INCAPACITATED
    return FLOORED if "abdomen" in parts else None


def helpless(who: Character) -> bool:
    return state(who) not in (None, FLOORED)


def require_able(who: Character) -> None:
    if (found := state(who)) and found.is_down:
        raise Unable("{who} is {state}, so cannot do that.", who=who, state=declared(found.word))


def can_evade(who: Character) -> bool:
    return not (helpless(who) or out_of_use(who, limbs_for("Evade")))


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


def _numbed(who: Character) -> list[str]:
    return [str(effect.data[NUMBS]) for _, effect in working(who) if NUMBS in effect.data]


def out_of_use(who: Character, limbs: Collection[str]) -> Message | None:
    """Why one of these limbs cannot be used at all, if one cannot."""
    severed = [location(need) for need in who.sheet.all(INJURY) if grade(need) == "critical"]
    for at in severed + _numbed(who):
        if limb_at(at) in limbs:
            return msg("the {at} is severed" if at in severed else "the {at} is palsied", at=at)
    return None


def require_use(who: Character, limbs: Collection[str], what: str) -> None:
    if why := out_of_use(who, limbs):
        raise Unable("{who} cannot use {what}: {why}.", who=who, what=what, why=why)
