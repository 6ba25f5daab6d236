"""One keep or drop among dice whose number is large or, as they explode, unknown.

Call the value of the last die that the keep or drop takes the threshold. It is `t` just when fewer
than `k` dice lie beyond `t`, but not fewer than `k` lie at or beyond it. Both chances are read off
a generating function in which `x` counts such dice and `y` sums their worth. That function has a
closed form even for exploding dice, so it is evaluated round two circles and transformed back.
"""

from collections.abc import Callable, Sequence

import numpy as np

from bot.dice.tree import Keep
from bot.odds.distribution import Distribution, Values, denoised, from_run, merged
from bot.odds.work import STEP, Work

# Points on the circle of `x` for each die taken, and how far its radius damps the counts that wrap.
_POINTS = 8
_DAMPING = 1e-14


def keep_by_threshold(
    throws: Sequence[Distribution],
    worth: Callable[[Values], Values],
    count: int,
    most_dice: int,
    keep: Keep,
    work: Work,
) -> Distribution:
    """The total worth of the dice that one keep or drop leaves.

    `throws` are a first throw that stops and, if dice explode, one that explodes, a later throw
    that stops and a later one that explodes.
    """
    work.spend(25 * STEP + 200 * sum(map(len, throws)))
    values = merged(throws, work).values
    chances = np.zeros((len(throws), len(values), 1))
    for row, throw in zip(chances, throws, strict=True):
        row[values.searchsorted(throw.values), 0] = throw.chances
    worths = worth(values)
    if keep.highest:
        chances, worths = chances[:, ::-1], worths[::-1]

    taken = min(keep.number, most_dice)
    summed = most_dice if keep.drop else taken
    least = summed * min(0, int(worths.min()))
    width = summed * max(0, int(worths.max())) - least + 1
    points = _POINTS * taken
    cells = len(throws) * points * width
    work.spend(
        (len(values) + 1) * (12 * STEP + 6 * cells + (20 if count < 100 else 80) * points * width),
        cells,
    )
    x = _DAMPING ** (1 / points) * np.exp(2j * np.pi * np.arange(points) / points)
    fewer_than_taken = (1 - x**-taken) / (1 - 1 / x) / points
    roots, frequencies = np.exp(-2j * np.pi * np.arange(width) / width), np.arange(width // 2 + 1)

    def y_to(power: int) -> Values:
        return roots[frequencies * (power % width) % width]

    def few_beyond(beyond: Values, others: Values) -> Values:
        stops, *rest = beyond[:, None] * x[:, None] + others[:, None]
        die = stops + rest[0] * rest[1] / (1 - rest[2]) if rest else stops
        return (fewer_than_taken[:, None] * die**count).sum(axis=0)  # type: ignore[no-any-return]

    # `passed` is the chance of a value beyond the threshold, and `summing` is that with its worth.
    passed, summing = np.zeros((len(throws), 1)), np.zeros((len(throws), len(frequencies)), complex)
    every_chance = chances.sum(axis=1)
    every_worth = sum(chances[:, at] * y_to(each) for at, each in enumerate(worths.tolist()))

    def totals_if_few_beyond(threshold: int) -> Values:
        if keep.drop:
            few = few_beyond(passed * y_to(threshold), every_worth - summing)
            return few * y_to(-taken * threshold)
        few = few_beyond(summing * y_to(-threshold), every_chance - passed)
        return few * y_to(taken * threshold)

    spectrum = np.zeros(len(frequencies), complex)
    for at, threshold in enumerate(worths.tolist()):
        spectrum += totals_if_few_beyond(threshold)
        passed += chances[:, at]
        summing += chances[:, at] * y_to(threshold)
        spectrum -= totals_if_few_beyond(threshold)
    # There may be fewer dice than the keep or drop would take.
    spectrum += totals_if_few_beyond(0)
    return from_run(least, denoised(np.fft.irfft(spectrum * y_to(-least), width)))
