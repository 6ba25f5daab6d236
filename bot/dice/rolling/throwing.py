"""Throwing one term of dice that has modifiers: reroll, explode, clamp, keep, score."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from bot.dice.arithmetic import kept
from bot.dice.rolling.results import (
    ADDED,
    DOUBLE_HIT,
    DROPPED,
    EXPLODED,
    HIT,
    MISS,
    REROLLED,
    Throw,
)
from bot.dice.tree import Dice, Score, Span, within

Draw = Callable[[int, int, int], list[int]]


def throw_modified(dice: Dice, count: int, draw: Draw) -> tuple[int, Throw]:
    # `standing` holds the position of each die that counts; a compound die stands at its last face.
    standing: Sequence[int]
    changed: dict[int, int] = {}
    if dice.reroll or dice.explode:
        faces, marks = _draw_chains(dice, count, draw)
        values, standing = _values_of_chains(dice, faces, marks, changed)
    else:
        values = faces = draw(dice.low, dice.high, count)
        marks = [0] * count
        standing = range(count)

    if dice.clamp:
        least, most = dice.clamp
        clamped = {
            at: least if values[at] < least else most
            for at in standing
            if not least <= values[at] <= most
        }
        changed |= clamped
        values = [clamped.get(at, value) for at, value in enumerate(values)]

    if dice.keeps:
        survivors = kept(values, standing, dice.keeps)
        for at in set(standing).difference(survivors):
            marks[at] |= DROPPED
            while marks[at] & ADDED or (marks[at] & REROLLED and at and marks[at - 1] & EXPLODED):
                at -= 1
                marks[at] |= DROPPED
        standing = survivors

    total = 0
    if dice.scores:
        scoring = _scoring(dice.scores)
        for at in standing:
            points, mark = scoring(values[at])
            total += points
            marks[at] |= mark
    else:
        for at in standing:
            total += values[at]
    return total, Throw(dice.low, dice.high, faces, marks, changed or None)


def _draw_chains(dice: Dice, count: int, draw: Draw) -> tuple[list[int], list[int]]:
    """Every face owed is drawn in one go: the order is the same as drawing them one at a time."""
    rerolls = _test(dice.reroll.faces if dice.reroll else ())
    explodes = _test(dice.explode.faces if dice.explode else ())
    once = dice.reroll is not None and dice.reroll.once
    faces: list[int] = []
    marks: list[int] = []
    mark = 0
    owed = count
    while owed:
        batch = draw(dice.low, dice.high, owed)
        faces += batch
        owed = 0
        for face in batch:
            if rerolls(face) and not (once and mark == REROLLED):
                mark = REROLLED
                owed += 1
            elif explodes(face):
                mark = EXPLODED
                owed += 1
            else:
                mark = 0
            marks.append(mark)
    return faces, marks


def _values_of_chains(
    dice: Dice, faces: list[int], marks: list[int], changed: dict[int, int]
) -> tuple[list[int], Sequence[int]]:
    thrown: Sequence[int] = range(len(faces))
    if dice.reroll:
        thrown = [at for at in thrown if marks[at] != REROLLED]
    if dice.explode is None or dice.explode.kind == "extra":
        return faces, thrown
    values = faces.copy()
    compound = dice.explode.kind == "compound"
    for before, at in pairwise(thrown):
        if marks[before] & EXPLODED:
            if compound:
                values[at] += values[before]
                marks[at] |= ADDED
            else:
                changed[at] = values[at] = faces[at] - 1
    return values, [at for at in thrown if not marks[at] & EXPLODED] if compound else thrown


@lru_cache(maxsize=256)
def _test(spans: tuple[Span, ...]) -> Callable[[int], bool]:
    if len(spans) > 1:
        return lambda face: within(face, spans)
    return (range(spans[0][0], spans[0][1] + 1) if spans else range(0)).__contains__


def points_of(value: int, scores: tuple[Score, ...]) -> int:
    return sum(score.points for score in scores if score.values[0] <= value <= score.values[1])


@lru_cache(maxsize=64)
def _scoring(scores: tuple[Score, ...]) -> Callable[[int], tuple[int, int]]:
    @lru_cache(maxsize=128)
    def points_and_mark(value: int) -> tuple[int, int]:
        points = points_of(value, scores)
        return points, MISS if points < 0 else (0, HIT, DOUBLE_HIT)[min(points, 2)]

    return points_and_mark
