"""Pools: dice that score successes, to which a bonus adds dice."""

from collections.abc import Sequence
from typing import Literal, assert_never

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.tree import (
    WRAPPERS,
    Call,
    Choice,
    Dice,
    Node,
    Number,
    OpenDie,
    Product,
    Side,
    Sum,
    terms_of,
)


def with_more_dice(pool: Dice, more: int) -> Dice:
    """Add dice to a pool, or take them away down to one die."""
    if pool.count + more > limits.MAX_DICE:
        raise limits.too_many_dice()
    return replace(pool, count=max(1, pool.count + more))


def criticals_only(side: Side) -> Side:
    """Make a pool score only its criticals and botches.

    Its scores are its botches, successes and criticals, in that order.
    """
    if not (side.pool and isinstance(side.node, Dice)):
        raise Refusal("`critonly` is for a pool, as in `4d12 s6 c10 critonly`.")
    botch, _, critical = side.node.scores
    pool = replace(side.node, scores=(botch, critical, critical))
    return replace(side, node=pool, reading=side.reading + " critonly")


def with_dice_times(node: Node, times: int) -> Node:
    """The same sum with so many times as many of each of its dice, as for a critical hit."""

    def each(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        return tuple([with_dice_times(part, times) for part in nodes])

    if type(node) is Dice:
        if node.counted_by:
            return replace(node, counted_by=Product((node.counted_by, Number(times)), "*"))
        keeps = tuple(replace(keep, number=keep.number * times) for keep in node.keeps)
        return replace(node, count=node.count * times, keeps=keeps)
    if isinstance(node, WRAPPERS):
        return replace(node, inner=with_dice_times(node.inner, times))
    if type(node) is Sum:
        return Sum(each(node.terms))
    if type(node) is Product:
        return replace(node, factors=each(node.factors))
    if type(node) is Call:
        return replace(node, arguments=each(node.arguments))
    if type(node) is Choice:
        return replace(node, options=each(node.options))
    if isinstance(node, Number | OpenDie):
        return node
    assert_never(node)


def has_lone_d20(dice: Sequence[Dice]) -> bool:
    """Whether just one d20 counts among these dice, so that its 20 or 1 is worth a mark."""
    die = None
    for each in dice:
        if each.high == 20 and each.low == 1:
            if die:
                return False
            die = each
    if die is None or die.explode or die.listed or die.counted_by:
        return False
    count = die.count
    for keep in die.keeps:
        count = keep.leaves(count)
    return count == 1


def symbols_on(node: Node, dice: Sequence[Dice]) -> Literal["", "too", "only"]:
    """Whether any of the dice show words, and whether the node has nothing else to add up."""
    if not any(face.symbols for each in dice for face in each.listed):
        return ""
    is_wordy = (
        isinstance(term, Dice) and term.listed and all(face.symbols for face in term.listed)
        for term in terms_of(node)
    )
    return "only" if all(is_wordy) else "too"
