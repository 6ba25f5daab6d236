"""Making and showing the rolls of BODGERS' actions."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.core.message import Text, msg
from bot.dice.notation.syntax import DiceTerm
from bot.dice.rolling.results import Result
from bot.dice.tree import Call, Check, Dice, Mishap, Node, Number, Side
from bot.games.bodgers.values import D10, STRESS_DIE, SUCCESS, number
from bot.games.bodgers.weapons import Weapon
from bot.rules.checks import Average, Influence, Part, Term, influenced
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character


def plan(
    scene: Scene,
    who: Character,
    *parts: Part,
    calm: bool = False,
    weapon: Weapon | None = None,
    involuntary: bool = False,
) -> Side:
    """Plan a check. It reads just `stress` or `calm`, since its working names every part."""
    for part in parts if who.id < 0 else ():
        for name in part.parts if isinstance(part, Average) else [part]:
            if isinstance(name, str):
                number(who, name)  # Says how to give a number that someone with no sheet lacks.
    style = "calm" if calm else "stress"
    using = weapon.as_text if weapon else ""
    check = scene.check(
        who, DiceTerm(1, "10"), *parts, style=style, using=using, involuntary=involuntary
    )
    return replace(check.left, reading=style)


def roll(
    scene: Scene,
    who: Character,
    *parts: Part,
    label: Text = "",
    vs: int | None = SUCCESS,
    calm: bool = False,
    weapon: Weapon | None = None,
    fumbles_at: int | None = 0,
    reads: Iterable[Character] = (),
    involuntary: bool = False,
) -> Result:
    """Roll a check and show it. `reads` is anyone else whose sheet its parts come from."""
    side = plan(scene, who, *parts, calm=calm, weapon=weapon, involuntary=involuntary)
    mishap = None if fumbles_at is None else Mishap(fumbles_at, "fumble")
    sheets = tuple(dict.fromkeys(each.id for each in (who, *reads)))
    side = replace(side, mishap=mishap, levels=side.levels if mishap else (), sheets=sheets)
    goal = None if vs is None else Side(Number(vs), str(vs))
    return scene.show(scene.roller.roll(Check(side, goal, implied=goal is not None)), label)


def resist(
    scene: Scene, who: Character, *parts: Part, label: Text = "", reads: Iterable[Character] = ()
) -> int:
    """Roll and show one side of a struggle, where only the total matters and nobody fumbles."""
    label = label or who.name
    made = roll(
        scene, who, *parts, label=label, vs=None, fumbles_at=None, reads=reads, involuntary=True
    )
    return made.total


def damage(
    scene: Scene, who: Character, terms: Iterable[Term], dice: int = 1, least: int = 0
) -> int:
    """Roll and show damage: the best of some stress dice, or `least`, plus the terms."""
    options: list[Node] = [*[STRESS_DIE] * dice, *[Number(least)] * bool(least)]
    die = Call("max", tuple(options)) if options[1:] else STRESS_DIE
    side = influenced(Side(die, "stress", dice, sheets=(who.id,)), Influence(tuple(terms)))
    return scene.show(scene.roller.roll(Check(side)), msg("Damage")).total


def stress(scene: Scene, bonus: int) -> int:
    """The total of a stress die and a number, unshown. Nobody's state bears on it."""
    return scene.roller.attempt(Side(STRESS_DIE, "")).total + bonus


def throw(scene: Scene, dice: Dice = D10) -> int:
    return scene.roller.attempt(Side(dice, "")).total
