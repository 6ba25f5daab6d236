"""Which totals a chart shows, and how they are grouped into bars."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from bot.odds.distribution import Chances, Values
from bot.odds.forecast import Forecast

_MOST_BARS = 100
_ALWAYS_SHOWN = 24
_SHOWN = 0.998


class Bars(Struct, frozen=True):
    """`count` bars, each of `width` totals, from the total `first`."""

    first: int
    width: int
    count: int
    stride: int
    """Totals come up only this far apart."""

    @property
    def edges(self) -> Values:
        return self.first - self.stride / 2 + self.width * np.arange(self.count + 1.0)

    def heights(self, totals: Values, chances: Chances) -> Values:
        shown = slice(*totals.searchsorted((self.first, self.first + self.width * self.count)))
        return np.bincount((totals[shown] - self.first) // self.width, chances[shown], self.count)


def bars_for(forecasts: Sequence[Forecast]) -> Bars:
    lows, highs = zip(*map(_shown, forecasts), strict=True)
    first, span = min(lows), max(highs) - min(lows)
    # A bar must hold as many possible totals as its neighbours, or a smooth curve looks jagged.
    stride = math.gcd(*[int(np.gcd.reduce(odds.totals.values - first)) for odds in forecasts]) or 1
    most = _MOST_BARS if all(odds.exact for odds in forecasts) else _MOST_BARS // 2
    widths = (stride * step * 10**power for power in itertools.count() for step in (1, 2, 5))
    width = next(width for width in widths if span // width < most)
    return Bars(first, width, span // width + 1, stride)


def _shown(odds: Forecast) -> tuple[int, int]:
    """The first and last totals to chart.

    Long thin tails are left off, but not a target that lies a little way along one.
    """
    totals = odds.totals
    low, high = odds.middle(_SHOWN)
    if len(totals) <= _ALWAYS_SHOWN or totals.width <= 1.2 * (high - low + 1):
        low, high = totals.first, totals.last
    if odds.target is not None and len(odds.target) == 1:
        reach = (high - low) // 2
        near = totals.values[abs(totals.values - odds.target.first) <= 1]
        for total in near.tolist():
            if low - reach <= total <= high + reach:
                low, high = min(low, total), max(high, total)
    return low, high
