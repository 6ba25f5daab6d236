"""Pearson's chi-square test of one kind of die against a fair one."""

import math
from collections import Counter
from statistics import NormalDist

from bot.core.frozen import Frozen

LEAST_EXPECTED = 5
"""In every bar. With fewer, the test's own approximation cannot be trusted."""
_MOST_BARS = 20
_RANGES = 10


class Bar(Frozen, frozen=True):
    low: int
    high: int
    thrown: int
    expected: float


class Fairness(Frozen, frozen=True):
    low: int
    high: int
    throws: int
    bars: tuple[Bar, ...]
    needed: int
    """The fewest throws that allow a verdict."""
    chi_square: float
    mean: float

    @property
    def fair_mean(self) -> float:
        return (self.low + self.high) / 2

    @property
    def p_value(self) -> float | None:
        """How often fair dice are at least this uneven; nothing if the throws are too few."""
        if self.throws < self.needed:
            return None
        return chi_square_tail(self.chi_square, len(self.bars) - 1)

    @property
    def mean_rank(self) -> float:
        """The share of fair runs of this length with a lower average."""
        variance = ((self.high - self.low + 1) ** 2 - 1) / 12
        return NormalDist(self.fair_mean, math.sqrt(variance / self.throws)).cdf(self.mean)


def fairness(low: int, high: int, faces: Counter[int]) -> Fairness:
    """A die of more than 20 sides is tested in ten ranges."""
    sides, throws = high - low + 1, faces.total()
    count = sides if sides <= _MOST_BARS else _RANGES
    starts = [low + -(-at * sides // count) for at in range(count + 1)]
    thrown = [0] * count
    for face, times in faces.items():
        thrown[(face - low) * count // sides] += times
    bars = tuple(
        Bar(start, end - 1, times, throws * (end - start) / sides)
        for start, end, times in zip(starts, starts[1:], thrown, strict=False)
    )
    needed = -(-LEAST_EXPECTED * sides // (sides // count))
    chi_square = sum((bar.thrown - bar.expected) ** 2 / bar.expected for bar in bars)
    mean = sum(face * times for face, times in faces.items()) / throws
    return Fairness(low, high, throws, bars, needed, chi_square, mean)


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The upper tail, which is a finite sum when the degrees of freedom are whole."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    tail = math.erfc(math.sqrt(half)) if freedom % 2 else 0.0
    for power in (freedom / 2 - step for step in range(1, freedom // 2 + 1)):
        tail += math.exp(power * math.log(half) - half - math.lgamma(power + 1))
    return min(tail, 1.0)
