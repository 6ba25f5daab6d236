"""Turning damage into a wound, and the lines that tell of it."""

from collections.abc import Sequence
from typing import Annotated

from bot.core.message import declared, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import tables, weapons
from bot.games.bodgers.combat import gear_questions
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import aftermath, death, wounds
from bot.games.bodgers.magic import concentration
from bot.games.bodgers.options import a_name, actor
from bot.games.bodgers.rolls import throw
from bot.games.bodgers.values import one_of
from bot.rules.actions import Parameter, Words, action
from bot.rules.checks import Term
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Change
from bot.sheets.character import Character

ARMOUR = term("armour")
_LOCATION = a_name(term("Rolled if it matters"), lambda t: tables.locations(t.rule("locations")))


def locations(scene: Scene) -> tuple[str, ...]:
    return tables.locations(scene.rule(GAME, "locations"))


def locate(scene: Scene, score: int, about: Sequence[Character] = ()) -> str:
    """Say where the last digit of a roll lands, and return that location."""
    at, line = aftermath.located(scene.rule(GAME, "locations"), score)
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
    if any(what == ARMOUR for _, what in stopped):
        gear_questions.note_armour(scene, who)
    amount, rule = _past_resistance(scene, who, amount), scene.rule(GAME, death.RULE)
    if not at and aftermath.is_grave(who, amount, rule):
        at = locate(scene, throw(scene), about=[who])  # That it is grave may be a secret.
    for line in aftermath.consequences(who, amount, at, rule, scene.proposed):
        scene.say(line, about=who)
    return concentration.shaken(scene, who, amount, wounds.inflict(who, amount, at, rule))


def sapped(scene: Scene, who: Character, name: str, amount: int) -> list[Change]:
    """As `hurt`, for harm that is no blow, such as poison."""
    amount, rule = _past_resistance(scene, who, amount), scene.rule(GAME, death.RULE)
    for line in aftermath.consequences(who, amount, "", rule, scene.proposed):
        scene.say(line, about=who)
    return concentration.shaken(scene, who, amount, wounds.sap(who, name, amount, rule))


def _past_resistance(scene: Scene, who: Character, amount: int) -> int:
    amount, lines = aftermath.resisted(scene.roller, who, amount)
    for line in lines:
        scene.say(line, about=who)
    return amount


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
    if armour:
        gear_questions.about_armour(who)
    scene.title("**{who}** is struck in the {at}" if at else "**{who}** is struck", who=who, at=at)
    rolled = scene.amount(damage, who)
    if rolled.check.left.dice:
        scene.show(rolled, msg("Damage"))
    elif rolled.total < 0:
        raise Refusal("Damage cannot be negative. To give HP back, use `/heal`.")
    worn = weapons.armour(who) if armour else 0
    scene.propose(who, *hurt(scene, who, rolled.total, [(worn, ARMOUR)] * armour, at))
