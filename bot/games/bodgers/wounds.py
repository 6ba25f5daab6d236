"""Wounds on a sheet: how grave each is, what it stops, and what mends it.

A wound holds its HP. What a grave one still needs is an entry of its own, which outlasts the HP
and lets two healers' proposals be applied in either order.
"""

from collections.abc import Collection
from typing import Literal, TypeAlias

from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.games.bodgers.spells import working
from bot.games.bodgers.tables import has_word, part_of
from bot.games.bodgers.values import Term, divided, optional
from bot.sheets.changes import Adjust, Append, Change, Raise, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import Entry, Property

WOUND = "wound"
INJURY = "injury"
POISON = "Poison"
NUMBS = "numbs"
"""The property of a Palsy that holds its location."""
WEAPON_ARM, SHIELD_ARM, LEG = LIMBS = "weapon arm", "shield arm", "leg"
Grade: TypeAlias = Literal["", "major", "critical"]
_NEEDS = {"major": "Needs First Aid", "critical": "Needs Physician"}
_LOST_TO = {"head": ("APP", "INT"), "chest": ("CON",), "abdomen": ("CON",)}


def levels(who: Character) -> tuple[int, int] | None:
    """A blow above the first is major, and above the second critical."""
    full = optional(who, "max HP")
    return None if full is None else (divided(full, 3), divided(2 * full, 3))


def grade_of_blow(who: Character, amount: int) -> Grade:
    found = levels(who)
    if found is None or amount <= max(0, found[0]):
        return ""
    return "critical" if amount > found[1] else "major"


def grade(entry: Entry) -> Grade:
    """Of a wound as it was dealt, or of what one still needs."""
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
    need = untreated(who, entry)
    if need is None or (grade(need) == "critical" and up_to != "critical"):
        return []
    return [Remove(who.id, INJURY, need.name)]


def disabling(who: Character) -> list[tuple[Entry, int]]:
    """Each grave wound that is still above the major level, and by how much."""
    grave = [wound for wound in who.sheet.all(WOUND) if grade(wound)]
    found = levels(who) if grave else None
    if found is None or any(spell.tireless for spell, _ in working(who)):
        return []
    return [(wound, wound.amount - found[0]) for wound in grave if wound.amount > found[0]]


def state(who: Character) -> str:
    """`down`, `unconscious`, `incapacitated`, `unable to walk`, or nothing."""
    health = who.gauges.get("HP")
    if health and health.current <= 0:
        return "down"
    wounds = [wound for wound, _ in disabling(who)]
    parts = set(map(part_of, [*map(location, wounds), *_numbed(who)]))
    if "head" in parts:
        return "unconscious"
    if "chest" in parts or any(grade(wound) == "critical" for wound in wounds):
        return "incapacitated"
    return "unable to walk" if "abdomen" in parts else ""


def helpless(who: Character) -> bool:
    return state(who) in ("down", "unconscious", "incapacitated")


def limb_at(at: str) -> str:
    """One of `LIMBS`, or nothing."""
    if part_of(at) == "arm":
        return SHIELD_ARM if has_word(at, ("shield", "left")) else WEAPON_ARM
    return LEG if part_of(at) == "leg" else ""


def hindrance(who: Character, limbs: Collection[str]) -> list[Term]:
    """What wounds take off anything that is done with these limbs."""
    lame = [(-excess, location(wound)) for wound, excess in disabling(who)]
    return [term for term in lame if limb_at(term[1]) in limbs]


def _numbed(who: Character) -> list[str]:
    return [str(effect.data[NUMBS]) for _, effect in working(who) if NUMBS in effect.data]


def out_of_use(who: Character, limbs: Collection[str]) -> str:
    """Why one of these limbs cannot be used at all, or nothing."""
    needs = who.sheet.all(INJURY)
    lost = [(location(need), "severed") for need in needs if grade(need) == "critical"]
    lost += [(at, "palsied") for at in _numbed(who)]
    return next((f"the {at} is {how}" for at, how in lost if limb_at(at) in limbs), "")


def require_use(who: Character, limbs: Collection[str], what: str) -> None:
    if why := out_of_use(who, limbs):
        raise Refusal(f"{escape(who.name)} cannot use {escape(what)}: {escape(why)}.")
