"""Arithmetic on independent distributions."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

import numpy as np

from bot.core.refusal import Refusal
from bot.dice.arithmetic import bounded
from bot.dice.tree import Rounding
from bot.odds.distribution import (
    Chances,
    Distribution,
    Values,
    aligned,
    certain,
    denoised,
    from_run,
    gathered,
    merged,
    span_of,
    with_room,
)
from bot.odds.work import MAX_ARRAY, STEP, Work

T = TypeVar("T")
_SHORT_RUN = 500
ZERO = certain(0)
Join: TypeAlias = Callable[[Distribution, Distribution, Work], Distribution]
"""A way of putting two independent things together, of which `add` is the usual one."""


def add(left: Distribution, right: Distribution, work: Work) -> Distribution:
    pairs = len(left.values) * len(right.values)
    if left.denominator != 1 or right.denominator != 1:
        left, right = aligned((left, right), work, pairs)
    if len(left.values) == 1:
        left, right = right, left
    if len(right.values) == 1:
        work.spend(STEP / 2 + 3 * pairs)
        chances = left.chances * right.chances.item(0)
        return Distribution(left.values + right.first, chances, left.denominator)

    wide, other = left.width, right.width
    width = wide + other - 1
    if other > (len(right.values) - 1) * wide and _is_apart(right.values, wide):
        work.spend(STEP + 8 * pairs, pairs)
        values = (right.values[:, None] + left.values).ravel()
        chances = (right.chances[:, None] * left.chances).ravel()
        return Distribution(values, chances, left.denominator).trimmed()
    if width > min(20 * pairs, MAX_ARRAY):
        work.spend(0, pairs)
        values = np.add.outer(left.values, right.values).ravel()
        chances = np.multiply.outer(left.chances, right.chances).ravel()
        return gathered(values, chances, left.denominator, work)
    directly, transformed = wide * other // 4 + 20 * width, 6 * STEP + 60 * width
    work.spend(STEP + min(directly, transformed))
    if directly <= transformed:
        run = np.convolve(left.run(), right.run())
    else:
        size = _quick_size(width)
        spectrum = np.fft.rfft(left.run(), size)
        spectrum *= spectrum if right is left else np.fft.rfft(right.run(), size)
        run = denoised(np.fft.irfft(spectrum, size)[:width])
    return from_run(left.first + right.first, run, left.denominator)


def _is_apart(values: Values, by: int) -> bool:
    """Whether every gap is this wide, so that sums with something narrower never coincide."""
    return span_of(values[1:] - values[:-1])[0] >= by


def _quick_size(width: int) -> int:
    """The least length from `width` up with only small factors, on which the transform is quick."""
    return min(odd << ((width - 1) // odd).bit_length() for odd in (1, 3, 5, 9, 15))


def repeated(one: Distribution, times: int, work: Work, join: Join = add) -> Distribution:
    """The sum of `times` independent copies, found by doubling."""
    if times == 0:
        return ZERO
    if join is add and times > 1 and one.width * times <= _SHORT_RUN:
        run = _doubled(one.run(), times, work, _convolved)
        return from_run(one.first * times, run, one.denominator)
    return _doubled(one, times, work, join)


def _doubled(one: T, times: int, work: Work, join: Callable[[T, T, Work], T]) -> T:
    total = one
    for bit in bin(times)[3:]:
        total = join(total, total, work)
        if bit == "1":
            total = join(total, one, work)
    return total


def _convolved(left: Chances, right: Chances, work: Work) -> Chances:
    work.spend(STEP / 2 + len(left) * len(right) // 4 + 20 * (len(left) + len(right)))
    # This is what `convolve` calls, after checks that take as long as it does on short runs.
    return np.correlate(left, right[::-1], "full")


def multiply(left: Distribution, right: Distribution, work: Work) -> Distribution:
    pairs = len(left.values) * len(right.values)
    work.spend(STEP + 8 * pairs, pairs)
    denominator = left.denominator * right.denominator
    one, other = left.magnitude, right.magnitude
    bounded(-(-one * other // denominator))
    room = max(one * other, one, other, denominator)
    ours, theirs = with_room(left.values, room, work, pairs), with_room(right.values, room, work)
    values = (ours[:, None] * theirs).ravel()
    chances = (left.chances[:, None] * right.chances).ravel()
    if len(right) == 1 and right.first > 0:
        return Distribution(values, chances, denominator)
    return gathered(values, chances, denominator, work)


def reciprocal(divisor: Distribution, work: Work) -> Distribution:
    work.spend(STEP + len(divisor) * (200 + 5 * len(divisor)))
    values = divisor.values.tolist()
    if 0 in values:
        raise Refusal(
            "That can divide by zero, so it has no odds. Keep the divisor off zero: `/max(1, …)`."
        )
    if len(values) == 1:
        return certain(Fraction(divisor.denominator, values[0]))
    common = math.lcm(*values)
    whole = common * divisor.denominator
    return gathered(whole // with_room(divisor.values, whole, work), divisor.chances, common, work)


def divided(top: Any, over: Any, rounding: Rounding) -> Any:
    """Whole numbers over others that are above 0, rounded. Either may be an array."""
    nudge = 0 if rounding == "down" else over - 1 if rounding == "up" else over // 2
    return (top + nudge) // over


def rounded(exact: Distribution, rounding: Rounding, work: Work) -> Distribution:
    over = exact.denominator
    if over == 1:
        return exact
    whole = divided(with_room(exact.values, exact.magnitude + over, work), over, rounding)
    return gathered(whole.astype(np.int64, copy=False), exact.chances, 1, work)


def absolute(signed: Distribution, work: Work) -> Distribution:
    return gathered(abs(signed.values), signed.chances, signed.denominator, work)


def higher(left: Distribution, right: Distribution, work: Work) -> Distribution:
    left, right = aligned((left, right), work, len(left) + len(right))
    if len(left) == 1:
        left, right = right, left
    if len(right) == 1:
        values = np.maximum(left.values, right.values)
        return gathered(values, left.chances * right.chances, left.denominator, work)
    work.spend(1.5 * STEP + 50 * (len(left) + len(right)))
    left_leads = left.chances * right.cumulative()[right.values.searchsorted(left.values, "right")]
    right_leads = right.chances * left.cumulative()[left.values.searchsorted(right.values)]
    return merged(
        [
            Distribution(left.values, left_leads, left.denominator),
            Distribution(right.values, right_leads, left.denominator),
        ],
        work,
    )


def lower(left: Distribution, right: Distribution, work: Work) -> Distribution:
    return higher(left.negated(), right.negated(), work).negated()


def best_of(one: Distribution, times: int, highest: bool, work: Work) -> Distribution:
    """The highest, or the lowest, of `times` independent copies."""
    work.spend(1.5 * STEP + 25 * len(one))
    # Summed from the best value, since the errors of a long sum grow with the power.
    order = slice(None, None, -1 if highest else 1)
    none_before = np.maximum(1 - Distribution(one.values, one.chances[order]).cumulative(), 0)
    none_before **= times
    chances = (none_before[:-1] - none_before[1:])[order]
    return Distribution(one.values, chances, one.denominator).part(chances > 0)
