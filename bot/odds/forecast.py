"""All that `/odds` tells of one check. It can take a while: call it off the event loop."""

import math
from collections.abc import Iterable

from msgspec import Struct

from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces, FairFaces
from bot.dice.tree import UNBOUNDED, Check, Outcome, Side
from bot.odds.algebra import ZERO, add
from bot.odds.distribution import Chances, Distribution
from bot.odds.estimate import sample, tally
from bot.odds.outcomes import by_total, chance_within, outcome_chances
from bot.odds.totals import totals_of
from bot.odds.work import TooHard, Work

BUDGET = 250_000_000
ESTIMATE_SECONDS = 0.25
_NINETY_FIVE = 1.96


class Forecast(Struct, frozen=True, eq=False):
    check: Check
    totals: Distribution
    """The margins, in a contest."""
    target: Distribution | None
    """What `totals` are held against."""
    outcomes: dict[Outcome, float]
    flags: dict[str, float]
    """The roller's levels, and a fumble or botch where that is not an outcome."""
    rolls: int = 0
    """How many rolls an estimate rests on."""

    @property
    def exact(self) -> bool:
        return not self.rolls

    @property
    def mean(self) -> float:
        # Measured from a typical total, so that large totals lose no digits.
        middle = self.totals.values.item(self.totals.chances.argmax())
        return float(middle + ((self.totals.values - middle) * self.totals.chances).sum())

    @property
    def sd(self) -> float:
        return math.sqrt(((self.totals.values - self.mean) ** 2 * self.totals.chances).sum())

    @property
    def chance_error(self) -> float:
        """How far off any chance may be, 19 times in 20."""
        return _NINETY_FIVE / 2 / math.sqrt(self.rolls) if self.rolls else 0.0

    @property
    def mean_error(self) -> float:
        return 2 * self.chance_error * self.sd

    def middle(self, share: float) -> tuple[int, int]:
        """The totals left when half of the rest is cut from each end."""
        tail = (1 - share) / 2 + 1e-12
        low, high = self.totals.chances.cumsum().searchsorted((tail, 1 - tail))
        return self.totals.values.item(low), self.totals.values.item(high)

    def by_total(self) -> dict[Outcome, Chances]:
        return {} if self.target is None else by_total(self.check, self.totals, self.target)


def one_or_two(checks: Iterable[Check]) -> tuple[Check, ...]:
    """A repeated roll has the odds of one of them. Two different rolls are compared."""
    different = tuple(dict.fromkeys(checks))
    if len(different) > 2:
        raise Refusal(
            f"That is {len(different)} different rolls. Ask for the odds of one, or compare two."
        )
    return different


def forecast(check: Check, faces: Faces | None = None) -> Forecast:
    """Exact if the budget allows, and otherwise estimated by rolling `faces`."""
    work, rolls = Work(BUDGET), 0
    try:
        totals = own = totals_of(check.left, work)
        target = totals_of(check.right, work) if check.right else None
        if check.contest and target:
            totals, target = add(own, target.negated(), work), ZERO
    except TooHard:
        sides = [check.left, check.right] if check.right else [check.left]
        left, *right = sample(sides, ESTIMATE_SECONDS, faces or FairFaces())
        totals = own = tally(left)
        target, rolls = tally(right[0]) if right else None, len(left)
        if check.contest:
            totals, target = tally(left - right[0]), ZERO
    outcomes = outcome_chances(check, totals, target, not rolls) if target else {}
    return Forecast(
        check, totals, target, outcomes, _flags(check.left, own, outcomes, rolls), rolls
    )


def _flags(
    side: Side, totals: Distribution, outcomes: dict[Outcome, float], rolls: int
) -> dict[str, float]:
    spans = {level.name: level.totals for level in side.levels}
    if side.mishap and side.mishap.name not in outcomes:
        spans[side.mishap.name] = -UNBOUNDED, side.mishap.at_most
    return {name: chance_within(side, totals, span, not rolls) for name, span in spans.items()}
