"""The chance of each total, degree and flag of a side that has a scheme."""

from typing import Any

import numpy as np
from msgspec import Struct

from bot.dice.schemes.scheme import TOTAL, Apply, Degree, Fact, Formula, Scheme
from bot.dice.tree import Side
from bot.odds.distribution import Chances, Distribution, gathered, total_of
from bot.odds.schemes.columns import Rows
from bot.odds.schemes.features import Features, Value, Varying, needs_of
from bot.odds.schemes.joint import Joint
from bot.odds.work import STEP, Work


class Shares(Struct, frozen=True, eq=False):
    totals: Distribution
    degrees: list[tuple[Degree, Chances]]
    """For each degree that can be told: the chance of it with each total."""


class Question:
    """The odds of one side, against a fixed target if it has one."""

    def __init__(self, side: Side, scheme: Scheme, target: int | None, work: Work) -> None:
        self._side, self._scheme, self._work = side, scheme, work
        self._has_target = target is not None
        self._features = Features(side, scheme, target, work)
        self._joint = Joint(side, self._features.counts, work)
        self._total = self._features.value(Fact(TOTAL))

    def _rows(self, *values: Value) -> tuple[Rows, Chances]:
        """A table that can tell these values, and the chance that each row is what counts."""
        twice = self._side.twice
        rows = self._joint.rows(needs_of([*values, self._total] if twice else values))
        if not twice:
            return rows, rows.chances
        # The first attempt stands unless the second is better.
        totals = rows.whole(self._total) * (1 if twice == "highest" else -1)
        other = gathered(totals, rows.chances, 1, self._work)
        sums = other.cumulative()
        beaten = sums[other.values.searchsorted(totals)]
        return rows, rows.chances * (beaten + sums[other.values.searchsorted(totals, "right")])

    def distribution(self, formula: Formula) -> Distribution:
        value = self._features.value(formula)
        rows, chances = self._rows(value)
        return gathered(rows.whole(value), chances, 1, self._work)

    def chance_of_flag(self, times: Formula) -> float:
        match times:
            case Apply("if", (when, 1, 0)):
                value = self._features.value(when)
            case _:
                value = self._features.value(Apply(">=", (times, 1)))
        if not isinstance(value, Varying):
            return float(bool(value))
        rows, chances = self._rows(value)
        where = chances[rows.holds(value)]
        return 1.0 if len(where) == len(chances) else total_of(where)

    def shares(self) -> Shares:
        told: list[Degree] = []
        for degree in self._scheme.degrees:
            if degree.needs_target and not self._has_target:
                break
            told.append(degree)
        conditions = [self._features.value(each.when) for each in told]
        rows, chances = self._rows(self._total, *conditions)
        self._work.spend((3 + len(told)) * (STEP / 2 + 4 * len(chances)))
        column = rows.whole(self._total)
        totals = gathered(column, chances, 1, self._work)
        # A row too rare to leave a total of its own adds nothing to the one that it is put with.
        places = totals.values[:-1].searchsorted(column)
        width = len(totals)
        starts = np.zeros(len(chances), np.int64) + len(told) * width
        for at in reversed(range(len(told))):
            starts[rows.holds(conditions[at])] = at * width
        cells: Any = np.bincount(starts + places, chances, (len(told) + 1) * width)
        return Shares(totals, [*zip(told, cells.reshape(-1, width), strict=False)])
