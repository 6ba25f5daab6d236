"""Adding a forgotten modifier to a roll that has been made. Its dice stay."""

import re

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.arithmetic import bounded
from bot.dice.pools import with_more_dice
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.results import Attempt, Result, Rolled
from bot.dice.rolling.roller import Roller, judge, settle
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
    if side.abridged:
        return replace(side, reading=reading)
    term = Number(modifier) if modifier > 0 else Negate(Number(-modifier))
    return replace(side, node=add(side.node, term), reading=reading)


def _shifted(side: Side, rolled: Rolled, modifier: int) -> Rolled:
    """Add to the totals of a side that has no working. The flags of its faces stay."""
    attempts = (
        replace(each, total=int(bounded(each.total + modifier))) for each in rolled.attempts
    )
    shifted = settle(side, tuple(attempts))
    of_the_total = settle(side, rolled.attempts).flags
    of_the_faces = [flag for flag in rolled.flags if flag not in of_the_total]
    return replace(shifted, flags=(*of_the_faces, *shifted.flags))


def adjusted(result: Result, thrown: Result, modifier: int, fresh: Faces) -> Result:
    """`thrown` is the same roll with every die it has had. A pool changes by its last dice."""
    check = replace(result.check, left=_with_modifier(result.check.left, modifier))
    side = check.left
    if side.abridged and not side.pool:
        left = _shifted(side, result.left, modifier)
    elif side.abridged and not all(each.throws for each in thrown.left.attempts):
        raise Refusal("That roll had too many dice for me to keep, so it cannot be adjusted.")
    else:
        attempts = [Roller(_Again(each, fresh)).attempt(side) for each in thrown.left.attempts]
        left = settle(side, tuple(attempts))
    return judge(check, left, result.right) if result.right else Result(check, left)
