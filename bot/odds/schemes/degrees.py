"""The chance of each total, degree and flag of a side that has a scheme."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from bot.dice.arithmetic import ROUNDINGS
from bot.dice.rolling.roller import constant
from bot.dice.schemes.facts import facts_of
from bot.dice.schemes.scheme import TARGET, VALUE, Degree, Scheme
from bot.dice.tree import Number, Side, has_dice
from bot.odds.distribution import Chances, Distribution, Values, gathered, total_of
from bot.odds.schemes.columns import Rows, is_array
from bot.odds.schemes.compiling import compiled
from bot.odds.schemes.features import Needs
from bot.odds.schemes.joint import Joint
from bot.odds.work import Work


class Graded(Struct, frozen=True, eq=False):
    """Ways that a roll can fall, each with its total, its degree and its chance."""

    degrees: Sequence[Degree]
    """Those that can be told, with the successes first."""
    totals: Values
    places: Values
    """In `degrees`, or just past them for a way that has none."""
    chances: Chances

    def by_degree(self) -> list[float]:
        *found, rest = np.bincount(self.places, self.chances, len(self.degrees) + 1).tolist()
        # Over the whole, so that a degree that is certain comes to exactly 1.
        whole = sum(found) + rest
        return [chance / whole for chance in found]

    def by_total(self, totals: Distribution) -> list[Chances]:
        """For each degree, its chance with each of the totals."""
        # A way too rare to leave a total of its own adds nothing to the one that it is put with.
        cells = self.places * len(totals) + totals.values[:-1].searchsorted(self.totals)
        shares: Any = np.bincount(cells, self.chances, (len(self.degrees) + 1) * len(totals))
        return [*shares.reshape(-1, len(totals))[:-1]]


def _chance_where(holds: Any, chances: Chances) -> float:
    if not is_array(holds):
        return float(holds)
    where = chances[holds]
    return 1.0 if len(where) == len(chances) else total_of(where)


class Question:
    """The odds of one side, against a fixed target if it has one."""

    def __init__(self, side: Side, scheme: Scheme, target: int | None, work: Work) -> None:
        value_has_dice = type(side.node) is not Number and has_dice(side.node)
        terms = self._terms = compiled(scheme, value_has_dice, work)
        facts = self._facts = facts_of(terms.formulas, side.given)
        if not value_has_dice:
            facts[VALUE] = ROUNDINGS[side.rounding](constant(side.node))
        if target is not None:
            facts[TARGET] = target
        self._grading = terms.without_target if target is None else terms.with_target
        self._twice, self._scheme, self._work = side.twice, scheme, work
        self._joint = Joint(side, terms.counts, facts, work)

    def _rows(self, needs: Needs) -> tuple[Rows, Chances]:
        """A table that has what is needed, and the chance that each row is what counts."""
        features, total = needs.given(self._facts), self._terms.total
        if not self._twice:
            rows = self._joint.rows(features)
            return rows, rows.chances
        rows = self._joint.rows(features | total.needs.given(self._facts))
        # The first attempt stands unless the second is better.
        totals = rows.each(total.read) * (1 if self._twice == "highest" else -1)
        other = gathered(totals, rows.chances, 1, self._work)
        sums = other.cumulative()
        beaten = sums[other.values.searchsorted(totals)]
        return rows, rows.chances * (beaten + sums[other.values.searchsorted(totals, "right")])

    def compared(self, in_contest: bool) -> Distribution:
        """Its totals, or in a contest whatever its scheme compares."""
        term = self._terms.contest if in_contest else self._terms.total
        rows, chances = self._rows(term.needs)
        return gathered(rows.each(term.read), chances, 1, self._work)

    def flags(self) -> dict[str, float]:
        found, needs = {}, None
        for flag, term in zip(self._scheme.flags, self._terms.flags, strict=True):
            if term.needs is not needs:
                rows, chances = self._rows(needs := term.needs)
            self._work.spend((1 + term.steps) * rows.a_step)
            found[flag.name] = _chance_where(term.read(rows), chances)
        return found

    def graded(self) -> Graded:
        grading = self._grading
        rows, chances = self._rows(grading.needs)
        self._work.spend(grading.steps * rows.a_step)
        places = np.empty(len(chances), np.intp)
        places.fill(grading.otherwise)
        for place, holds in grading.conditions:
            places[holds(rows)] = place
        return Graded(grading.degrees, rows.each(self._terms.total.read), places, chances)
