"""Throwing one term of dice that has modifiers: reroll, explode, clamp, keep, score."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, assert_never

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
from bot.dice.steps import Clamp, Keeping, Listing, Scoring, Step
from bot.dice.tree import Dice, Explode, Keep, Reroll, Score, Span, within

Draw = Callable[[int, int, int], list[int]]


def throw_modified(dice: Dice, steps: Sequence[Step], count: int, draw: Draw) -> tuple[int, Throw]:
    """Throw the dice and apply their steps. Return the total, and every face with its marks."""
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

    for step in steps:
        if type(step) is Keeping:
            standing = _keep(step.keeps, values, standing, marks)
        elif type(step) is Reroll or type(step) is Explode:
            pass  # These were applied as the faces were drawn.
        elif type(step) is Clamp:
            values = _clamp(step, values, standing, changed)
        elif type(step) is Scoring:
            values = _score(step.scores, values, standing, marks)
        elif type(step) is Listing:
            values = [step.faces[place - 1].value for place in faces]
        else:
            assert_never(step)
    total = 0
    for at in standing:
        total += values[at]
    return total, Throw(dice.low, dice.high, faces, marks, changed or None, dice.listed)


def _clamp(
    clamp: Clamp, values: list[int], standing: Sequence[int], changed: dict[int, int]
) -> list[int]:
    """Return the values held to their limits, and note the new ones in `changed`."""
    least, most = clamp.least, clamp.most
    values = values.copy()
    for at in standing:
        if not least <= values[at] <= most:
            changed[at] = values[at] = least if values[at] < least else most
    return values


def _keep(
    keeps: tuple[Keep, ...], values: list[int], standing: Sequence[int], marks: list[int]
) -> list[int]:
    """Return the positions of the dice that are kept, and mark every face of the others."""
    survivors = kept(values, standing, keeps)
    for at in set(standing).difference(survivors):
        marks[at] |= DROPPED
        while marks[at] & ADDED or (marks[at] & REROLLED and at and marks[at - 1] & EXPLODED):
            at -= 1
            marks[at] |= DROPPED
    return survivors


def _score(
    scores: tuple[Score, ...], values: list[int], standing: Sequence[int], marks: list[int]
) -> list[int]:
    """Return the points of each die in place of its value, and mark the hits and misses."""
    scoring, points = _scoring(scores), values.copy()
    for at in standing:
        points[at], mark = scoring(values[at])
        marks[at] |= mark
    return points


def _draw_chains(dice: Dice, count: int, draw: Draw) -> tuple[list[int], list[int]]:
    """Draw faces until no reroll or explosion is owed, and mark those that called for another.

    All that are owed are drawn in one go, which gives the same order as drawing them singly.
    """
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
    """Return each face's value after compounding or penetration, and the positions that count."""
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


def points_of(value: Any, scores: tuple[Score, ...]) -> Any:
    """What a die's value scores. The odds give it an array of values, and get an array."""
    total = None
    for score in scores:
        low, high = score.values
        points = (value == low if low == high else (value >= low) & (value <= high)) * score.points
        total = points if total is None else total + points
    return total


@lru_cache(maxsize=64)
def _scoring(scores: tuple[Score, ...]) -> Callable[[int], tuple[int, int]]:
    @lru_cache(maxsize=128)
    def points_and_mark(value: int) -> tuple[int, int]:
        points = points_of(value, scores)
        return points, MISS if points < 0 else (0, HIT, DOUBLE_HIT)[min(points, 2)]

    return points_and_mark
