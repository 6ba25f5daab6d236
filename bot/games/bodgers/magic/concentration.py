"""Keeping an active spell up, and its lapsing when the caster is hurt or falls.

One that is cast on someone else leaves an effect on the caster too, which names it and its bearer.
"""

from collections.abc import Sequence

from bot.core.message import msg, term
from bot.dice.tree import Check, Number, Side
from bot.games.bodgers.game import GAME
from bot.games.bodgers.magic.spells import working
from bot.games.bodgers.rolls import plan
from bot.games.bodgers.values import SUCCESS
from bot.rules.procedures.scene import Scene
from bot.sheets.applying import apply
from bot.sheets.changes import Append, Change, Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

BY = "by"
"""The property of an active spell that names its caster, if that is not its bearer."""
SMOTHER = "Smother"
"""It is played round by round, and leaves no effect on its target."""
_KEEPS = "keeps"


def _holds(caster: Character, spell: str, bearer: Character | None = None) -> list[Entry]:
    found = [each for each in caster.sheet.all(EFFECT) if each.data.get(_KEEPS) == spell]
    return [each for each in found if bearer is None or each.data.get("on") == bearer.name]


def hold(caster: Character, spell: str, bearer: Character, rounds: int) -> Change:
    """Note on the caster's sheet that they keep a spell up on someone else."""
    data: dict[str, Property] = {_KEEPS: spell, "on": bearer.name}
    if earlier := _holds(caster, spell, bearer):
        return Put(caster.id, Entry(EFFECT, earlier[0].name, rounds, data=data))
    return Append(caster.id, Entry(EFFECT, "Concentration", rounds, data=data))


def is_holding(caster: Character, spell: str) -> bool:
    return bool(_holds(caster, spell)) and not GAME.is_helpless(caster)


def release(caster: Character, spell: str, bearer: Character) -> list[Change]:
    return [Remove(caster.id, EFFECT, each.name) for each in _holds(caster, spell, bearer)]


def kept_up(who: Character) -> list[Entry]:
    """The effects that last only while this character concentrates."""
    own = [effect for spell, effect in working(who) if spell.active and BY not in effect.data]
    return own + [effect for effect in who.sheet.all(EFFECT) if _KEEPS in effect.data]


def shaken(scene: Scene, who: Character, damage: int, harm: Sequence[Change]) -> list[Change]:
    """The changes that do some harm, and with them the end of any active spells that it breaks."""
    kept = kept_up(who)
    if not (kept and harm):
        return [*harm]
    is_down = GAME.incapacity(apply(who, harm)[0])
    if not is_down and (not damage or _endures(scene, who, damage)):
        return [*harm]
    for effect in kept:
        _lapse(scene, who, effect)
    return [*harm, *(Remove(who.id, EFFECT, effect.name) for effect in kept)]


def _endures(scene: Scene, who: Character, damage: int) -> bool:
    side = plan(scene, who, "CON", (-damage, term("damage")))
    made = scene.roller.roll(Check(side, Side(Number(SUCCESS), str(SUCCESS)), implied=True))
    if who.sheet.hidden:  # A shown roll would tell of its spell, and that the blow got through.
        scene.say("Concentration: **{total}** of the 10 needed", total=made.total, about=who)
    else:
        scene.show(made, msg("Concentration"))
    return made.succeeded


def _lapse(scene: Scene, who: Character, effect: Entry) -> None:
    """Tell of a spell's end, and end it on its bearer too if they are in the scene."""
    if _KEEPS not in effect.data:
        return scene.say("**{it} lapses.**", it=effect, about=who)
    spell, name = str(effect.data[_KEEPS]), str(effect.data.get("on", ""))
    plain = msg("**A spell of {who}'s lapses.**", who=who)
    scene.say("**{it} on {on} lapses.**", it=spell, on=name, about=who, otherwise=plain)
    if spell == SMOTHER:
        return None
    if bearers := [each for each in scene.cast.values() if each.name == name]:
        return scene.propose(bearers[0], Remove(bearers[0].id, EFFECT, spell))
    how = f"/effect name:{spell} character:{name} end:True"
    return scene.say("-# End it with {how:code300}.", how=how, about=who)
