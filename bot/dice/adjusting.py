"""Adding a forgotten modifier to a roll that has been made. Its dice stay."""

import re

from msgspec.structs import replace

from bot.dice.faces import Faces
from bot.dice.pools import with_more_dice
from bot.dice.results import Attempt, Result
from bot.dice.roller import Roller, judge, settle
from bot.dice.tree import Dice, Negate, Number, Side, add

_OPTIONS = re.compile(r"(.*?)((?: critonly)?(?: adv| dis)?)")


class _Again:
    """The faces of an earlier attempt, and fresh ones when those run out."""

    def __init__(self, attempt: Attempt, fresh: Faces) -> None:
        self._faces = [face for throw in attempt.throws for face in throw.faces]
        self._fresh = fresh

    def draw(self, low: int, high: int, count: int) -> list[int]:
        faces, self._faces = self._faces[:count], self._faces[count:]
        return (
            faces + self._fresh.draw(low, high, count - len(faces)) if count > len(faces) else faces
        )


def _with_modifier(side: Side, modifier: int) -> Side:
    parts = _OPTIONS.fullmatch(side.reading)
    assert parts is not None
    reading = f"{parts[1]}{' ' * side.pool}{modifier:+}{parts[2]}"
    if side.pool and isinstance(side.node, Dice):
        pool = with_more_dice(side.node, modifier)
        return replace(side, node=pool, reading=reading, dice=pool.count)
    term = Number(modifier) if modifier > 0 else Negate(Number(-modifier))
    return replace(side, node=add(side.node, term), reading=reading)


def adjusted(result: Result, thrown: Result, modifier: int, fresh: Faces) -> Result:
    """`thrown` is the same roll with every die it has had. A pool changes by its last dice."""
    check = replace(result.check, left=_with_modifier(result.check.left, modifier))
    attempts = [Roller(_Again(each, fresh)).attempt(check.left) for each in thrown.left.attempts]
    left = settle(check.left, tuple(attempts))
    return judge(check, left, result.right) if result.right else Result(check, left)
