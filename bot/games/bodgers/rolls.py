"""The rolls and report lines that every BODGERS procedure is made of."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.core.markup import escape, typeset
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.dice.rolling.roller import constant
from bot.dice.tree import Call, Check, Dice, Labelled, Mishap, Node, Number, OpenDie, Side, add
from bot.games.bodgers import game, wounds
from bot.games.bodgers.game import D10, LEVELS, SUCCESS
from bot.games.bodgers.values import Term, number
from bot.rules.procedures.lines import Line, Say, Shown
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene
from bot.sheets.changes import Adjust, Change
from bot.sheets.character import Character

BODGERS = game.GAME
STRESS_DIE = OpenDie(0, 9)
Part = Term | Node


def node_of(part: Part) -> Node:
    if not isinstance(part, tuple):
        return part
    return Labelled(Number(part[0]), part[1]) if part[1] else Number(part[0])


def ability(who: Character, name: str) -> Node:
    """Shown in the working even when it is 0."""
    return node_of((number(who, name), name))


def average(parts: Sequence[Part]) -> Node:
    nodes = tuple(map(node_of, parts))
    return nodes[0] if len(nodes) == 1 else Call("avg", nodes)


def worth(*parts: Part) -> int:
    return sum(half_up(constant(node_of(part))) for part in parts)


def roll(
    scene: Scene,
    who: Character,
    parts: Sequence[Part],
    *,
    label: str | None = None,
    target: int | None = None,
    calm: bool = False,
    fumbles_at: int | None = 0,
    die: Node = STRESS_DIE,
    reads: Iterable[Character] = (),
) -> Shown:
    """A die plus its parts. `reads` is anyone else whose sheet they come from.

    The label is public, so it names nothing from a sheet. A quantity has no `fumbles_at`.
    """
    nodes = [node_of(part) for part in parts if not isinstance(part, tuple) or part[0]]
    side = Side(
        add(D10 if calm else die, *nodes),
        f"{'calm' if calm else 'stress'} {worth(*nodes)}",
        1,
        "half up",
        mishap=None if fumbles_at is None else Mishap(fumbles_at, "fumble"),
        levels=() if fumbles_at is None else LEVELS,
        sheets=tuple(dict.fromkeys(each.id for each in (who, *reads))),
    )
    goal = None if target is None else Side(Number(target), str(target))
    result = scene.roller.roll(Check(side, goal, implied=goal is not None))
    return Shown(who.name if label is None else label, result)


def attempt(scene: Scene, who: Character, *parts: Part, label: str | None = None) -> Shown:
    """A stress roll that needs 10."""
    return roll(scene, who, parts, label=label, target=SUCCESS)


def stress(scene: Scene, bonus: int) -> int:
    """A roll that is reported by its total alone."""
    return scene.roller.attempt(Side(STRESS_DIE, "")).total + bonus


def throw(scene: Scene, dice: Dice = D10) -> int:
    return scene.roller.attempt(Side(dice, "")).total


def told(template: str, *values: str | int) -> Say:
    """A line that gives nothing away."""
    return say(template, *values, about=())


def listed(numbers: Iterable[int]) -> str:
    return ", ".join(typeset(each) for each in numbers)


def counted(count: int, word: str) -> str:
    return f"{count} {word}{'s' * (count != 1)}"


def joined(*parts: Report | Line) -> Report:
    """One report after another. The last prompt stands."""
    whole = Report()
    for part in parts:
        report = part if isinstance(part, Report) else Report(lines=(part,))
        whole = replace(
            whole,
            title=report.title or whole.title,
            lines=whole.lines + report.lines,
            paid=whole.paid + report.paid,
            proposed=whole.proposed + report.proposed,
            prompt=report.prompt or whole.prompt,
            then=report.then or whole.then,
        )
    return whole


def proposing(who: Character, changes: Iterable[Change], *lines: Line) -> Report:
    """A hidden NPC always gets an Apply, or its absence would tell that nothing got through."""
    nothing = (Adjust(who.id, wounds.WOUND, "Nothing", 0),) if who.sheet.hidden else ()
    return Report(lines=lines, proposed=tuple(changes) or nothing)


def at_once(report: Report) -> Report:
    """For what someone does to their own sheet: the price and the gain are one deed."""
    return replace(report, paid=report.paid + report.proposed, proposed=())


def unseen(scene: Scene, who: Character) -> bool:
    """Whether a refusal must say nothing of this sheet."""
    return who.sheet.hidden and not scene.controls(who)


def is_anothers(scene: Scene, who: Character) -> bool:
    """Another player's character, whose choices and dice are that player's."""
    return who.id > 0 and not who.sheet.npc and who.sheet.owner != scene.user


def require_able(who: Character) -> None:
    if wounds.helpless(who):
        raise Refusal(f"{escape(who.name)} is {wounds.state(who)}, so cannot do that.")
