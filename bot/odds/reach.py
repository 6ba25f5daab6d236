"""Bounds on what a roll can give, which tell the impossible from the very unlikely.

The computed chances cannot: their tails are cut, and tiny ones round to nothing.
"""

import math
from fractions import Fraction
from typing import TypeAlias, assert_never

from bot.dice.arithmetic import FUNCTIONS, ROUNDINGS, kept
from bot.dice.rolling.throwing import points_of
from bot.dice.steps import Clamp, Keeping, Listing, Scoring, Step, steps_of
from bot.dice.tree import (
    UNBOUNDED,
    Call,
    Choice,
    Dice,
    Exact,
    Explode,
    Group,
    Labelled,
    Named,
    Negate,
    Node,
    Number,
    OpenDie,
    Product,
    Reroll,
    Side,
    Span,
    Sum,
    walk,
    within,
)

_Reach: TypeAlias = tuple[Exact, Exact]


def reach_of(side: Side) -> Span:
    """A least and a greatest total, outside which the side cannot fall."""
    if side.scheme:
        return -UNBOUNDED, UNBOUNDED
    least, most = _reach(side.node)
    return ROUNDINGS[side.rounding](least), ROUNDINGS[side.rounding](most)


def rarest(side: Side) -> float:
    """A lower bound on the chance of any total that the side can have.

    A pool whose size is itself rolled is taken to be of one die.
    """
    chance = 1.0
    for node in walk(side.node):
        if isinstance(node, OpenDie):
            return 0.0
        if isinstance(node, Dice):
            chance *= _rarest_face(node) ** _counts(node)[1]
    if faces := [*map(_rarest_face, side.pools)]:
        chance *= math.prod(faces) * min(faces) ** side.dice
    return chance ** ((2 if side.twice else 1) * (2 if side.second_chance else 1))


def _rarest_face(dice: Dice) -> float:
    face = 1 / (dice.high - dice.low + 1)
    for step in steps_of(dice):
        face = _rarest_after(step, face)
    return face


def _rarest_after(step: Step, face: float) -> float:
    """A lower bound on the chance of any value of one die, given the bound before the step."""
    match step:
        case Reroll():
            return face**2 if step.once else face
        case Explode():
            return 0.0
        case Listing() | Clamp() | Keeping() | Scoring():
            return face
    assert_never(step)


def _reach(node: Node) -> _Reach:
    match node:
        case Number():
            return node.value, node.value
        case Dice():
            return _dice(node)
        case OpenDie():
            return -UNBOUNDED, UNBOUNDED
        case Negate():
            least, most = _reach(node.inner)
            return -most, -least
        case Sum():
            leasts, mosts = zip(*map(_reach, node.terms), strict=True)
            return sum(leasts), sum(mosts)
        case Product():
            return _product(node)
        case Call():
            leasts, mosts = zip(*map(_reach, node.arguments), strict=True)
            if node.function == "abs":
                return max(leasts[0], -mosts[0], 0), max(-leasts[0], mosts[0])
            return FUNCTIONS[node.function](leasts), FUNCTIONS[node.function](mosts)
        case Choice():
            least, most = (
                sum(ends[at] for at in kept(ends, range(len(ends)), node.keeps))
                for ends in zip(*map(_reach, node.options), strict=True)
            )
            return least, most
        case Named() | Group() | Labelled():
            return _reach(node.inner)
    assert_never(node)


def _times(left: _Reach, right: _Reach) -> _Reach:
    corners = [one * other for one in left for other in right]
    return max(min(corners), -UNBOUNDED), min(max(corners), UNBOUNDED)


def _product(node: Product) -> _Reach:
    reach = _reach(node.factors[0])
    for operator, factor in zip(node.operators, node.factors[1:], strict=True):
        least, most = _reach(factor)
        if operator == "/":
            if least <= 0 <= most:
                return -UNBOUNDED, UNBOUNDED
            least, most = Fraction(1, most), Fraction(1, least)
        reach = _times(reach, (least, most))
    return reach


def _counts(dice: Dice) -> Span:
    if dice.counted_by is None:
        return dice.count, dice.count
    least, most = _reach(dice.counted_by)
    return max(0, math.floor(least)), max(0, math.floor(most))


def _dice(dice: Dice) -> _Reach:
    fewest, most = _counts(dice)
    if most and dice.explode and dice.explode.kind != "compound":
        most = UNBOUNDED
    for keep in dice.keeps:
        fewest, most = keep.leaves(fewest), keep.leaves(most)
    die = dice.low, dice.high
    for step in steps_of(dice):
        die = _die_after(step, *die)
    least, greatest = _times((fewest, most), die)
    if dice.explode and dice.explode.kind == "penetrate" and dice.low > 0:
        # Only an extra die can count less than the lowest face, and it follows one that does not.
        summed = all(isinstance(step, Reroll | Explode) for step in steps_of(dice))
        return fewest * dice.low if summed else least, greatest
    return least, greatest


def _die_after(step: Step, low: int, high: int) -> Span:
    """The least and the most that one die is worth after the step."""
    match step:
        case Listing(faces):
            return min(face.value for face in faces), max(face.value for face in faces)
        case Reroll(spans, once):
            ends = [low, high, *(end for first, last in spans for end in (first - 1, last + 1))]
            standing = [end for end in ends if low <= end <= high and not within(end, spans)]
            return (low, high) if once else (min(standing), max(standing))
        case Explode():
            if step.kind == "compound":
                return low if low >= 0 else -UNBOUNDED, UNBOUNDED
            return low - 1 if step.kind == "penetrate" else low, high
        case Clamp(least, most):
            return min(max(low, least), most), min(max(high, least), most)
        case Keeping():
            return low, high
        case Scoring(scores):
            edges = [edge for score in scores for edge in (score.values[0], score.values[1] + 1)]
            points = [points_of(edge, scores) for edge in (low, *edges) if low <= edge <= high]
            return min(points), max(points)
    assert_never(step)
