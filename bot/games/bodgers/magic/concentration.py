"""Keeping an active spell up, and its lapsing when the caster is hurt or falls.

One that is cast on someone else leaves an effect on the caster too, which names it and its bearer.
"""

from collections.abc import Sequence

from bot.core.message import Message, msg
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Side
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic.spells import working
from bot.games.bodgers.values import STRESS_DIE, SUCCESS, optional
from bot.rules.helplessness import is_allowed
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Append, Change, Put, Remove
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
    return bool(_holds(caster, spell)) and (is_allowed(caster) or not _is_down(caster))


def release(caster: Character, spell: str, bearer: Character) -> list[Change]:
    return [Remove(caster.id, EFFECT, each.name) for each in _holds(caster, spell, bearer)]


def kept_up(who: Character) -> list[Entry]:
    """The effects that last only while this character concentrates."""
    own = [effect for spell, effect in working(who) if spell.active and BY not in effect.data]
    return own + [effect for effect in who.sheet.all(EFFECT) if _KEEPS in effect.data]


def _is_down(who: Character) -> bool:
    state = wounds.state(who)
    return state is not None and state.is_down


def is_broken(
    roller: Roller, who: Character, damage: int, harm: Sequence[Change]
) -> tuple[bool, list[Message]]:
    """Whether some harm ends a character's active spells, and a line for any roll that it took."""
    if not (harm and kept_up(who)):
        return False, []
    if _is_down(apply(who, harm)[0]):
        return True, []
    con = optional(who, "CON")
    if not damage or con is None:
        return False, []
    die = roller.attempt(Side(STRESS_DIE, "")).total
    total = die + con - damage
    line = msg(
        "Concentration [{die}] + {con} CON − {damage} damage = **{total}**: it holds."
        if total >= SUCCESS
        else "Concentration [{die}] + {con} CON − {damage} damage = **{total}**: it is lost.",
        die=die,
        con=con,
        damage=damage,
        total=total,
    )
    return total < SUCCESS, [line]


def ending(who: Character) -> list[Change]:
    return [Remove(who.id, EFFECT, effect.name) for effect in kept_up(who)]


def _bearer(effect: Entry) -> str:
    """The name of whoever else has an effect that must end with this one, if anyone has."""
    return str(effect.data.get("on", "")) if effect.data.get(_KEEPS, SMOTHER) != SMOTHER else ""


def lapsed(effect: Entry, *, bearer_is_here: bool = False) -> Message:
    """Tell of a spell's end, and how to end it on a bearer whose sheet is not at hand."""
    if _KEEPS not in effect.data:
        return msg("**{it} lapses.**", it=effect)
    spell, name = effect.data[_KEEPS], effect.data.get("on", "")
    if bearer_is_here or not _bearer(effect):
        return msg("**{it} on {on} lapses.**", it=spell, on=name)
    how = f"/effect name:{spell} character:{name} end:True"
    return msg("**{it} on {on} lapses.** End it with {how:code300}.", it=spell, on=name, how=how)


def shaken(scene: Scene, who: Character, damage: int, harm: Sequence[Change]) -> list[Change]:
    """The changes that do some harm, and with them the end of any active spells that it breaks."""
    broken, lines = is_broken(scene.roller, who, damage, harm)
    for line in lines:
        scene.say(line, about=who)
    if not broken:
        return [*harm]
    for effect in kept_up(who):
        bearers = [each for each in scene.cast.values() if each.name == _bearer(effect)]
        # Someone else's spell ending is plain to see, even if its caster is hidden.
        plain = msg("**A spell of {who}'s lapses.**", who=who) if _KEEPS in effect.data else None
        scene.say(lapsed(effect, bearer_is_here=bool(bearers)), about=who, otherwise=plain)
        for bearer in bearers[:1]:
            scene.propose(bearer, Remove(bearer.id, EFFECT, str(effect.data[_KEEPS])))
    return [*harm, *ending(who)]
