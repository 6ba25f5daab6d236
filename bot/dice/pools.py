"""Pools: dice that score successes, to which a bonus adds dice."""

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.tree import Dice, Side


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
