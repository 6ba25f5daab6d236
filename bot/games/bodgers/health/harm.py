"""Turning damage into a wound, and the lines that tell of it."""

from collections.abc import Sequence
from typing import Annotated

from bot.core.message import Message, declared, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import tables, weapons
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic import concentration
from bot.games.bodgers.magic.spells import warded
from bot.games.bodgers.options import a_name, actor
from bot.games.bodgers.rolls import stress, throw
from bot.games.bodgers.values import one_of
from bot.rules.actions import Parameter, Words, action
from bot.rules.checks import Term
from bot.rules.procedures.scene import Scene
from bot.sheets.changes import Change
from bot.sheets.character import Character

ARMOUR = term("armour")
MAJOR = {
    "head": msg("unconscious"),
    "chest": msg("incapacitated, but for healing magic on themself"),
    "abdomen": msg("on the ground, unable to walk"),
    "": msg("a limb is out, or they are floored"),
}
_CRITICAL = {
    "head": msg("unconscious"),
    "chest": msg("bedridden"),
    "abdomen": msg("bedridden"),
    "": msg("incapacitated"),
}
_LOCATION = a_name(term("Rolled if it matters"), lambda t: tables.locations(t.rule("locations")))


def locations(scene: Scene) -> tuple[str, ...]:
    return tables.locations(scene.rule(GAME, "locations"))


def locate(scene: Scene, score: int, about: Sequence[Character] = ()) -> str:
    """Say where the last digit of a roll lands, and return that location."""
    face = abs(score) % 10
    at = locations(scene)[face]
    line = msg("Location {face} on the stand-in table: **{at}**", face=face, at=at)
    if scene.rule(GAME, "locations"):
        line = msg("Location {face}: **{at}**", face=face, at=at)
    scene.say(line, about=about)
    return at


def hurt(
    scene: Scene, who: Character, damage: int, stopped: Sequence[Term] = (), at: str = ""
) -> list[Change]:
    """Tell what a blow does, and return its wound. `stopped` is what parry and armour take off."""
    amount = max(0, damage - sum(by for by, _ in stopped))
    taken = msg("**{amount}** damage" if amount else "**{amount}**, no wound", amount=amount)
    if less := [msg("− {by} {what}", by=by, what=declared(what)) for by, what in stopped if by]:
        taken = msg("{damage} {less:sentences} = {taken}", damage=damage, less=less, taken=taken)
    scene.say("{who}: {taken}", who=who, taken=taken, about=who)
    intensity, spell = warded(who, "damage")
    if amount and intensity:
        held, force = stress(scene, intensity), stress(scene, amount)
        rolls = msg("{spell} rolls {held} against {force}", spell=spell, held=held, force=force)
        amount *= held <= force
        verdict = msg("no help" if amount else "**all stopped**")
        scene.say("{rolls}: {verdict}", rolls=rolls, verdict=verdict, about=who)
    if _has_known_health(who) and (grave := _consequence(who, amount, at)):
        scene.say(grave, about=who)
        if wounds.is_tireless(who):
            scene.say("-# It does not hinder them until the frenzy ends.", about=who)
    tell_of_fall(scene, who, amount)
    return concentration.shaken(scene, who, amount, wounds.inflict(who, amount, at))


def _has_known_health(who: Character) -> bool:
    """False for someone with no sheet whose HP would only follow from average stats."""
    return who.id > 0 or who.is_set("HP") or who.is_set("CON")


def _consequence(who: Character, amount: int, at: str) -> Message | None:
    grade, levels, part = wounds.grade_of_blow(who, amount), wounds.levels(who), tables.part_of(at)
    if not (grade and levels):
        return None
    if grade == "major":
        what = MAJOR.get(part, msg("−{by} to whatever uses that limb", by=amount - levels[0]))
        return msg("**Major wound** (over {over}): {what}.", over=levels[0], what=what)
    harms = [_CRITICAL.get(part, msg("the limb is severed, and they are incapacitated"))]
    harms += [msg("{stat} −{by}", stat=s, by=by) for by, s in wounds.stats_lost(who, amount, at)]
    return msg("**Critical wound** (over {over}): {what}.", over=levels[1], what=harms)


def tell_of_fall(scene: Scene, who: Character, amount: int) -> None:
    if who.health and 0 < who.health.current <= amount and _has_known_health(who):
        scene.say("**{who} is down.**", who=who, about=who)


@action("Take a blow from a fall, a trap or real dice")
def wound(
    scene: Scene,
    *,
    damage: Annotated[str, Words("A number or a roll", is_roll=True)],
    location: Annotated[str, _LOCATION] = "",
    armour: Annotated[bool, Parameter("False if it is no help")] = True,
    character: Annotated[Character, actor("HP")],
) -> None:
    who, unknown = character, term("{typed:code} is not a hit location here.")
    at = one_of(location, locations(scene), unknown) if location else ""
    scene.title("**{who}** is struck in the {at}" if at else "**{who}** is struck", who=who, at=at)
    rolled = scene.amount(damage, who)
    if rolled.check.left.dice:
        scene.show(rolled, msg("Damage"))
    elif rolled.total < 0:
        raise Refusal("Damage cannot be negative. To give HP back, use `/heal`.")
    worn = weapons.armour(who) * armour
    if not at and _has_known_health(who) and wounds.grade_of_blow(who, rolled.total - worn):
        # What a grave wound does depends on where it is. That it is grave may be a secret.
        at = locate(scene, throw(scene), about=[who])
    scene.propose(who, *hurt(scene, who, rolled.total, [(worn, ARMOUR)], at))
