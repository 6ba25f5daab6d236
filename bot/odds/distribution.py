"""Values and their chances."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bot.dice.tree import Exact
from bot.odds.work import STEP, TooHard, Work

Values: TypeAlias = NDArray[Any]
"""Whole numbers: 64-bit, or Python's own where those would overflow."""
Chances: TypeAlias = NDArray[np.float64]

_NEGLIGIBLE = np.array(1e-20)
_LONG = 1_000
_NEAR_ZERO = 100
_FITS = 2**61
# numpy keeps the interpreter's lock while it handles Python's numbers.
_MAX_LONG_NUMBERS = 20_000
_MAX_BITS = 2_000
_CERTAIN = np.ones(1)


class Distribution(Struct, frozen=True, eq=False, gc=False):
    """Distinct values in rising order, each over `denominator`. The arrays are never changed.

    A part of a distribution is one too: its chances add up to less than 1.
    """

    values: Values
    chances: Chances
    denominator: int = 1

    def __len__(self) -> int:
        return len(self.values)

    @property
    def first(self) -> int:
        return self.values.item(0)  # type: ignore[no-any-return]

    @property
    def last(self) -> int:
        return self.values.item(-1)  # type: ignore[no-any-return]

    @property
    def width(self) -> int:
        return self.values.item(-1) - self.values.item(0) + 1  # type: ignore[no-any-return]

    @property
    def magnitude(self) -> int:
        return max(self.values.item(-1), -self.values.item(0))  # type: ignore[no-any-return]

    @property
    def mass(self) -> float:
        return total_of(self.chances)

    def part(self, which: slice | NDArray[np.bool_]) -> Distribution:
        return Distribution(self.values[which], self.chances[which], self.denominator)

    def trimmed(self) -> Distribution:
        return self.part(self.chances > _NEGLIGIBLE)

    def weighted(self, weight: float) -> Distribution:
        return Distribution(self.values, self.chances * weight, self.denominator)

    def shifted(self, by: int) -> Distribution:
        """Add a number to every value. The values must be whole."""
        return Distribution(self.values + by, self.chances) if by else self

    def negated(self) -> Distribution:
        return Distribution(-self.values[::-1], self.chances[::-1], self.denominator)

    def run(self) -> Chances:
        """A chance for every number from the first value to the last."""
        values = self.values
        first = values.item(0)
        if (width := values.item(-1) - first + 1) == len(values):
            return self.chances
        run = np.zeros(width)
        run[(values - first if first else values).astype(np.intp, copy=False)] = self.chances
        return run

    def cumulative(self) -> Chances:
        """At each position the chance of a value before it, and at the end the whole."""
        sums = np.zeros(len(self.values) + 1)
        np.add.accumulate(self.chances, out=sums[1:])
        return sums


# On the short arrays of most rolls, `sum`, `min`, `max` and `full` spend more time in their Python
# wrappers than at work. These do the same several times as fast.


def total_of(chances: Chances) -> float:
    return float(np.add.reduce(chances))


def span_of(values: Values) -> tuple[int, int]:
    return values.item(values.argmin()), values.item(values.argmax())


def evenly(values: Values) -> Distribution:
    chances = np.empty(len(values))
    chances.fill(1 / len(values))
    return Distribution(values, chances)


def certain(value: Exact) -> Distribution:
    kind = np.int64 if abs(value.numerator) < _FITS else object
    return Distribution(np.array([value.numerator], kind), _CERTAIN, value.denominator)


def from_run(first: int, run: Chances, denominator: int = 1) -> Distribution:
    at = (run > _NEGLIGIBLE).nonzero()[0]
    values = at if abs(first) < _FITS else at.astype(object)
    return Distribution(values + first if first else values, run[at], denominator)


def denoised(run: Chances) -> Chances:
    """Zero the rounding noise that a Fourier transform leaves where chances are 0.

    The negative half of the noise shows how large it is.
    """
    run[run < max(-4 * run.min(), 1e-15 * run.max())] = 0
    return run


def gathered(values: Values, chances: Chances, denominator: int, work: Work) -> Distribution:
    """Make a distribution from values in any order, some of them repeated."""
    work.spend(STEP + 30 * len(values))
    if len(values) > _LONG:
        # Adding a long run of chances one by one loses digits that summing it in pairs keeps.
        starts = np.append(0, np.flatnonzero(values[1:] != values[:-1]) + 1)
        values, chances = values[starts], np.add.reduceat(chances, starts)
    first, last = span_of(values)
    if last - first < 1_000 + 2 * len(values) and not values.dtype.hasobject:
        first = 0 if 0 <= first < _NEAR_ZERO else first
        run: Any = np.bincount(values - first if first else values, chances)
        return from_run(first, run, denominator)
    work.spend(4 * STEP + 80 * len(values))
    distinct, places = np.unique(values, return_inverse=True)
    sums: Any = np.bincount(places, chances)
    return Distribution(distinct, sums, denominator).trimmed()


def stacked(parts: Sequence[Distribution], work: Work) -> Distribution:
    """The rows of all the parts, which are left out of order."""
    work.spend(STEP / 3, sum(map(len, parts)))
    values = np.concatenate([part.values for part in parts])
    return Distribution(values, np.concatenate([part.chances for part in parts]))


def merged(parts: Sequence[Distribution], work: Work) -> Distribution:
    """Parts that exclude each other, over one denominator, put together."""
    rows = stacked(parts, work)
    return gathered(rows.values, rows.chances, parts[0].denominator, work)


def with_room(values: Values, largest: int, work: Work, results: int = 0) -> Values:
    """The values in a type that can hold `largest`, for making that many results from."""
    if largest < _FITS:
        return values.astype(np.int64, copy=False)
    results = max(results, len(values))
    if results > _MAX_LONG_NUMBERS or largest.bit_length() > _MAX_BITS:
        raise TooHard
    work.spend(400 * results)
    return values.astype(object)


def aligned(parts: Sequence[Distribution], work: Work, results: int = 0) -> Sequence[Distribution]:
    """The same distributions over one denominator."""
    common = math.lcm(*[part.denominator for part in parts])
    if common == 1:
        return parts
    work.spend(len(parts) * STEP / 2 + 3 * sum(map(len, parts)))
    largest = max(max(part.magnitude, 1) * (common // part.denominator) for part in parts)
    return [
        Distribution(
            with_room(part.values, largest, work, results) * (common // part.denominator),
            part.chances,
            common,
        )
        for part in parts
    ]
