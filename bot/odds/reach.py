"""What can happen at all. Chances cannot say: tails are cut, and tiny ones round to nothing."""

import math
from fractions import Fraction
from typing import TypeAlias

from bot.dice.arithmetic import FUNCTIONS, ROUNDINGS, kept
from bot.dice.rolling.throwing import points_of
from bot.dice.tree import (
    UNBOUNDED,
    Call,
    Choice,
    Dice,
    Exact,
    Negate,
    Node,
    Number,
    OpenDie,
    Product,
    Side,
    Span,
    Sum,
    walk,
    within,
)

_Reach: TypeAlias = tuple[Exact, Exact]


def reach_of(side: Side) -> Span:
    """No total lies outside this."""
    least, most = _reach(side.node)
    return ROUNDINGS[side.rounding](least), ROUNDINGS[side.rounding](most)


def rarest(side: Side) -> float:
    """No total that can come up is less likely than this."""
    chance = 1.0
    for node in walk(side.node):
        if isinstance(node, OpenDie) or (isinstance(node, Dice) and node.explode):
            return 0.0
        if isinstance(node, Dice):
            once = node.reroll is not None and node.reroll.once
            chance *= (1 / (node.high - node.low + 1)) ** (_counts(node)[1] * (2 if once else 1))
    return chance**2 if side.twice else chance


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
    return _reach(node.inner)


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
    least, greatest = _times((fewest, most), _die(dice))
    if dice.explode and dice.explode.kind == "penetrate" and dice.low > 0:
        # Only an extra die can count less than the lowest face, and it follows one that does not.
        plain = not (dice.keeps or dice.scores or dice.clamp)
        return fewest * dice.low if plain else least, greatest
    return least, greatest


def _die(dice: Dice) -> Span:
    low, high = dice.low, dice.high
    if dice.reroll and not dice.reroll.once:
        spans = dice.reroll.faces
        ends = [low, high, *(end for first, last in spans for end in (first - 1, last + 1))]
        standing = [end for end in ends if low <= end <= high and not within(end, spans)]
        low, high = min(standing), max(standing)
    if dice.explode and dice.explode.kind == "penetrate":
        low -= 1
    if dice.explode and dice.explode.kind == "compound":
        low, high = low if low >= 0 else -UNBOUNDED, UNBOUNDED
    if dice.clamp:
        low, high = (min(max(end, dice.clamp[0]), dice.clamp[1]) for end in (low, high))
    if not dice.scores:
        return low, high
    edges = [edge for score in dice.scores for edge in (score.values[0], score.values[1] + 1)]
    points = [points_of(edge, dice.scores) for edge in (low, *edges) if low <= edge <= high]
    return min(points), max(points)
