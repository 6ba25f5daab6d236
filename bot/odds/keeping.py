"""Keeping some of a fixed number of dice or expressions.

Values are swept from one end. All that matters along the way is which dice have been met, and the
sum so far, so the work grows with the number of values and not with the ways that dice can fall.
"""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache, reduce
from typing import Any

import numpy as np

from bot.dice.arithmetic import kept
from bot.dice.tree import Keep
from bot.odds.algebra import add, higher, lower
from bot.odds.distribution import (
    Chances,
    Distribution,
    Values,
    aligned,
    from_run,
    gathered,
    merged,
    with_room,
)
from bot.odds.work import STEP, Work

_FEW_WAYS = 2_000
_SMALL_PRODUCT = 200_000


def ranks_kept(count: int, keeps: tuple[Keep, ...]) -> range:
    """Which ranks survive, counted from the lowest."""
    ranks = kept(range(count), range(count), keeps)
    return range(ranks[0], ranks[-1] + 1) if ranks else range(0)


def keep_dice(
    chances: Chances, worths: Values, count: int, ranks: range, work: Work
) -> Distribution:
    """The worth of the dice at those ranks. `chances` and `worths` go by rising value."""
    order, ranks = from_nearer_end(count, ranks)
    _pay_for_sweep(worths, ranks.stop + 1, len(ranks), work)
    return _sweep(*moves_of(chances[order], count, ranks, work), worths[order])


def from_nearer_end(count: int, ranks: range) -> tuple[slice, range]:
    """The order of values that meets the kept dice soonest, and their ranks in that order."""
    if count - ranks.start < ranks.stop:
        return slice(None, None, -1), range(count - ranks.stop, count - ranks.start)
    return slice(None), ranks


def moves_of(chances: Chances, count: int, ranks: range, work: Work) -> tuple[Chances, Values]:
    """For each value but the last, the chance of coming to each state from each other one; and
    how many kept dice each state has met.

    A state is how many dice have been met. Past the last rank that is kept, all are alike.
    """
    states = ranks.stop + 1
    work.spend(4 * STEP + 15 * len(chances) * states**2, len(chances) * states**2)
    met = np.arange(states)
    more = np.maximum(met[:, None] - met, 0)
    logs = np.zeros((2, states))
    np.log((met[1:], count - met[:-1])).cumsum(axis=1, out=logs[:, 1:])
    log_ways = logs[1, :, None] - logs[1] - logs[0][more]
    log_ways[met[:, None] < met] = -np.inf
    remaining = np.log(chances[::-1].cumsum()[::-1])[:, None, None]
    here = np.log(chances[:-1, None, None]) - remaining[:-1]
    later = remaining[1:] - remaining[:-1]
    moves = np.exp(log_ways + more * here + (count - met[:, None]) * later)
    moves[:, -1] = np.maximum(1 - moves[:, :-1].sum(axis=1), 0)
    return moves, np.maximum(met - ranks.start, 0)


def keep_options(
    options: Sequence[Distribution], keeps: tuple[Keep, ...], work: Work
) -> Distribution:
    ranks = ranks_kept(len(options), keeps)
    if len(ranks) == len(options) or ranks in (range(1), range(len(options) - 1, len(options))):
        join = add if len(ranks) > 1 else higher if ranks.start else lower
        return reduce(lambda left, right: join(left, right, work), options)

    ways = math.prod(map(len, options))
    if ways <= _FEW_WAYS:
        return _keep_listed(aligned(options, work, ways), ranks, work)
    options = aligned(options, work)
    values = merged(options, work).values
    # A state is which of the options have been met, one bit for each.
    states = 2 ** len(options)
    _pay_for_sweep(values, states, len(ranks), work)
    work.spend(len(options) * 6 * STEP + 10 * len(values) * states**2, len(values) * states**2)
    moves = np.ones((len(values), 1, 1))
    for option in options:
        remaining = np.append(option.chances[::-1].cumsum()[::-1], 0)
        here = remaining[option.values.searchsorted(values)]
        later = remaining[option.values.searchsorted(values, "right")]
        waits = (later / np.where(here, here, 1))[:, None, None]
        size = moves.shape[1]
        before, moves = moves, np.zeros((len(values), 2 * size, 2 * size))
        moves[:, :size, :size] = before * waits
        moves[:, size:, :size] = before * (1 - waits)
        moves[:, size:, size:] = before
    met = np.bitwise_count(np.arange(states)).astype(np.intp)
    counted = np.clip(met - ranks.start, 0, len(ranks))
    return _sweep(moves, counted, values, options[0].denominator)


def _keep_listed(options: Sequence[Distribution], ranks: range, work: Work) -> Distribution:
    """Keep options by listing every way they can fall.

    Unlike a sweep, that costs the same however far apart the values are.
    """
    work.spend(len(options) * (STEP + 30 * math.prod(map(len, options))))
    chances = reduce(lambda a, b: np.outer(a, b).ravel(), [each.chances for each in options])
    columns, repeats = [], len(chances)
    for option in options:
        repeats //= len(option)
        columns.append(np.resize(option.values.repeat(repeats), len(chances)))
    largest = len(ranks) * max(option.magnitude for option in options)
    rows = np.sort(with_room(np.stack(columns, axis=1), largest, work, len(chances)))
    totals = rows[:, ranks.start : ranks.stop].sum(axis=1)
    return gathered(totals, chances, options[0].denominator, work)


def _pay_for_sweep(worths: Values, states: int, number_kept: int, work: Work) -> None:
    cells = states * (number_kept * (int(worths.max()) - int(worths.min())) + 1)
    work.spend(0, cells)
    work.spend(3 * STEP + len(worths) * (STEP / 2 + cells * (3 + states / 16)))


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()


def _sweep(moves: Chances, counted: Values, worths: Values, denominator: int = 1) -> Distribution:
    """Sweep the values, and return the distribution of the sum that is kept.

    `moves` take states from value to value; `counted` is how many kept dice a state has met.

    Summed by parts, each change of worth adds the same amount for every kept die met so far, so
    it only slides each state's row of sums along. Rows wrap round, which the last slide undoes.
    """
    steps = worths.tolist()
    number_kept, least = int(counted[-1]), min(steps)
    width = number_kept * (max(steps) - least) + 1
    sums = np.zeros((len(counted), width))
    sums[0, number_kept * (steps[-1] - least)] = 1
    columns, rows = np.arange(width), np.arange(0, sums.size, width)[:, None]
    change, slide = 0, rows + columns
    # Left to itself, BLAS shares a product among all cores, and crawls if one of them is busy.
    large = sums.size * len(sums) > _SMALL_PRODUCT
    with _thread_pools().limit(limits=1, user_api="blas") if large else nullcontext():
        for move, worth, following in zip(moves, steps, steps[1:], strict=False):
            if worth - following != change:
                change = worth - following
                slide = rows + (columns - change * counted[:, None]) % width
            sums = (move @ sums).take(slide)
    return from_run(number_kept * least, sums.sum(axis=0), denominator)
