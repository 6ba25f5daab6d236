"""Damage on its way to a wound, and the lines that tell of it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.games.bodgers import gear, tables, wounds
from bot.games.bodgers.rolls import BODGERS, joined, proposing, stress, throw, told
from bot.games.bodgers.spells import warded, working
from bot.games.bodgers.values import Term, one_of
from bot.rules.procedures.lines import Answer, Line, Say, Shown
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

MAJOR = {
    "head": "unconscious",
    "chest": "incapacitated, but for healing magic on themself",
    "abdomen": "on the ground, unable to walk",
    "": "a limb is out, or they are floored",
}
_CRITICAL = {
    "head": "unconscious",
    "chest": "bedridden",
    "abdomen": "bedridden",
    "": "incapacitated",
}


def locations(scene: Scene) -> tuple[str, ...]:
    return tables.locations(scene.rule(BODGERS, "locations"))


def location_line(scene: Scene, score: int) -> tuple[str, Say]:
    """Where the last digit of a roll lands."""
    face = abs(score) % 10
    at = locations(scene)[face]
    source = "" if scene.rule(BODGERS, "locations") else " on the stand-in table"
    return at, told("Location {}" + source + ": **{}**", face, at)


def hurt(
    scene: Scene, who: Character, damage: int, stopped: Sequence[Term] = (), at: str = ""
) -> Report:
    """`stopped` is what parry and armour take off."""
    stopped = [term for term in stopped if term[0]]
    amount = max(0, damage - sum(by for by, _ in stopped))
    working_out = "{}" + " − {} {}" * len(stopped) + " = " if stopped else ""
    values = [damage, *(each for term in stopped for each in term)] if stopped else []
    taken = "**{}** damage" if amount else "**{}**, no wound"
    lines: list[Line] = [say("{}: " + working_out + taken, who.name, *values, amount, about=[who])]
    intensity, spell = warded(who, "damage")
    if amount and intensity:
        held, force = stress(scene, intensity), stress(scene, amount)
        verdict = "**all stopped**" if held > force else "no help"
        lines.append(say("{} rolls {} against {}: " + verdict, spell, held, force, about=[who]))
        amount *= held <= force
    if _has_known_health(who):
        lines += _consequences(who, amount, at)
    return proposing(who, wounds.inflict(who, amount, at), *lines)


def _has_known_health(who: Character) -> bool:
    """Someone with no sheet is not declared down on the strength of average stats."""
    return who.id > 0 or who.is_set("HP") or who.is_set("CON")


def _consequences(who: Character, amount: int, at: str) -> list[Say]:
    grade, levels, part = wounds.grade_of_blow(who, amount), wounds.levels(who), tables.part_of(at)
    lines = []
    if grade and levels:
        if grade == "major":
            over = levels[0]
            what = MAJOR.get(part, f"−{amount - over} to whatever uses that limb")
        else:
            over = levels[1]
            what = _CRITICAL.get(part, "the limb is severed, and they are incapacitated")
            what += "".join(f", {stat} −{by}" for by, stat in wounds.stats_lost(who, amount, at))
        if any(spell.tireless for spell, _ in working(who)):
            what += ", once the frenzy ends"
        lines.append(say("**{} wound** (over {}): {}.", grade.title(), over, what, about=[who]))
    return lines + falling(who, amount)


def falling(who: Character, amount: int) -> list[Say]:
    health = who.gauges.get("HP")
    falls = health and 0 < health.current <= amount and _has_known_health(who)
    return [say("**{} is down.**", who.name, about=[who])] if falls else []


class Wound(Step, frozen=True, tag="bodgers.wound"):
    """A blow that no other procedure dealt: a fall, a trap, or dice rolled at the table."""

    who: int
    damage: str
    at: str = ""
    armour: bool = True

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        at = one_of(self.at, locations(scene), "a hit location here") if self.at else ""
        rolled = scene.amount(self.damage, who)
        if rolled.total < 0 and not rolled.check.left.dice:
            raise Refusal("Damage cannot be negative. To give HP back, use `/heal`.")
        armour = gear.armour(who) * self.armour
        title = told("**{}** is struck" + " in the {}" * bool(at), who.name, *[at] * bool(at))
        lines: list[Line] = [Shown("Damage", rolled)] if rolled.check.left.dice else []
        if not at and _has_known_health(who) and wounds.grade_of_blow(who, rolled.total - armour):
            # What a grave wound does depends on where it is. That it is grave may be a secret.
            at, place = location_line(scene, throw(scene))
            lines.append(replace(place, about=(who.id,)))
        return joined(
            Report(title), *lines, hurt(scene, who, rolled.total, [(armour, "armour")], at)
        )
