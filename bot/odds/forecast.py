"""All that `/odds` tells of one check. It can take a while: call it off the event loop."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces, FairFaces
from bot.dice.rolling.roller import Roller
from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import UNBOUNDED, Check, Outcome, Side
from bot.odds.algebra import ZERO, add
from bot.odds.distribution import Chances, Distribution, certain, gathered, total_of
from bot.odds.estimate import sample, tally
from bot.odds.outcomes import (
    by_total,
    chance_within,
    degree_chances,
    outcome_chances,
    summed_chances,
)
from bot.odds.schemes.degrees import Graded, Question
from bot.odds.second_chances import endings_of, final_margins, final_shares
from bot.odds.totals import totals_of
from bot.odds.work import STEP, TooHard, Work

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
    shares: dict[Outcome, Chances] | None = None
    """`by_total`, where a second chance makes the totals depend on the target."""
    degrees: dict[str, float] = {}
    graded: Graded | None = None

    @property
    def exact(self) -> bool:
        return not self.rolls

    @property
    def mean(self) -> float:
        # Measured from a typical total, so that large totals lose no digits.
        middle = self.totals.values.item(self.totals.chances.argmax())
        return float(middle + total_of((self.totals.values - middle) * self.totals.chances))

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
        """The chance of each of `totals`, shared out among the outcomes."""
        if self.graded and (by_verdict := self._shared_out(self.graded)[1]):
            return by_verdict
        if self.target is None or self.shares:
            return self.shares or {}
        return by_total(self.check, self.totals, self.target)

    def by_degree(self) -> dict[str, Chances]:
        """The chance of each of `totals`, shared out among the degrees."""
        assert self.graded
        return self._shared_out(self.graded)[0]

    def _shared_out(self, graded: Graded) -> tuple[dict[str, Chances], dict[Outcome, Chances]]:
        return _by_name_and_verdict(self.check, graded, graded.by_total(self.totals))


def one_or_two(checks: Iterable[Check]) -> tuple[Check, ...]:
    """The different rolls among the checks. More than two are refused."""
    different = tuple(dict.fromkeys(checks))
    if len(different) > 2:
        raise Refusal(
            "That is {count} different rolls. Ask for the odds of one, or compare two.",
            count=len(different),
        )
    return different


def forecast(check: Check, faces: Faces | None = None) -> Forecast:
    """Work out a check's odds: exactly if the budget allows, and otherwise by rolling `faces`."""
    if check.left.symbols == "only":
        raise Refusal(
            "Those faces are words, so they have no total. For the odds of one word, list 1 in "
            "its place and 0 for the others: `3d{1, 0, 0}`."
        )
    try:
        return computed(check, Work(BUDGET))
    except TooHard:
        return _estimated(check, faces or FairFaces())


def computed(check: Check, work: Work, *, with_flags: bool = True) -> Forecast:
    scheme = check.left.scheme
    if scheme and not check.contest and not (check.right and check.right.dice):
        return _graded(check, scheme, work, with_flags)
    own = _compared(check.left, check.contest, work)
    if check.right is None:
        return _assembled(check, own, own, None)
    target = _compared(check.right, check.contest, work)
    if check.has_second_chance:
        return _with_second_chances(check, own, target, work)
    if check.contest:
        return _assembled(check, own, _margins(check, add(own, target.negated(), work)), ZERO)
    return _assembled(check, own, own, target)


def _compared(side: Side, in_contest: bool, work: Work) -> Distribution:
    """A side's totals, or in a contest whatever its scheme compares."""
    if side.scheme is None:
        return totals_of(side, work)
    return Question(side, side.scheme, None, work).compared(in_contest)


def _margins(check: Check, leads: Distribution) -> Distribution:
    if not check.left.is_scored:
        return leads
    return gathered(np.sign(leads.values), leads.chances, 1, Work(math.inf))


def _graded(check: Check, scheme: Scheme, work: Work, with_flags: bool) -> Forecast:
    target = Roller().attempt(check.right).total if check.right else None
    question = Question(check.left, scheme, target, work)
    graded = question.graded()
    totals = gathered(graded.totals, graded.chances, 1, work)
    flags = question.flags() if with_flags and scheme.flags else {}
    return _with_degrees(check, graded, totals, None if target is None else certain(target), flags)


def _with_degrees(
    check: Check,
    graded: Graded,
    totals: Distribution,
    target: Distribution | None,
    flags: dict[str, float],
    rolls: int = 0,
) -> Forecast:
    """Assemble the odds of a side with a scheme. With no degrees, it is judged as any roll is."""
    side = check.left
    if not (side.scheme and side.scheme.degrees):
        outcomes = outcome_chances(check, totals, target, not rolls) if target else {}
        return Forecast(check, totals, target, outcomes, flags, rolls)
    by_name, by_verdict = _by_name_and_verdict(check, graded, graded.by_degree())
    outcomes = degree_chances(side, by_verdict, not rolls)
    degrees = degree_chances(side, by_name, not rolls)
    return Forecast(check, totals, target, outcomes, flags, rolls, None, degrees, graded)


def _by_name_and_verdict(
    check: Check, graded: Graded, shares: Sequence[Any]
) -> tuple[dict[str, Any], dict[Outcome, Any]]:
    """Add up each degree's share. Verdicts need every degree to be told."""
    assert check.left.scheme
    is_whole = len(graded.degrees) == len(check.left.scheme.degrees)
    by_name: dict[str, Any] = {}
    by_verdict: dict[Outcome, Any] = {}
    for degree, share in zip(graded.degrees, shares, strict=True):
        by_name[degree.name] = by_name.get(degree.name, 0) + share
        if degree.verdict and is_whole:
            by_verdict[degree.verdict] = by_verdict.get(degree.verdict, 0) + share
    return by_name, by_verdict


def _with_second_chances(
    check: Check, once: Distribution, target: Distribution, work: Work
) -> Forecast:
    work.spend(50 * STEP + 300 * (len(once) + len(target)))
    endings = endings_of(check, once, target)
    shares = final_shares(check, endings)
    own = Distribution(once.values, np.sum(list(shares.values()), axis=0))
    if check.contest:
        return _assembled(check, own, final_margins(endings, work), ZERO)
    return _assembled(check, own, own, target, shares=shares)


def _estimated(check: Check, faces: Faces) -> Forecast:
    rolled = sample(check, ESTIMATE_SECONDS, faces)
    own, rolls = tally(rolled.left), len(rolled.left)
    if check.contest:
        return _assembled(check, own, tally(rolled.margins), ZERO, rolls)
    target = tally(rolled.right) if check.right else None
    if scheme := check.left.scheme:
        flags = {each.name: rolled.flags[each.name] / rolls for each in scheme.flags}
        return _with_degrees(check, rolled.graded(check, scheme), own, target, flags, rolls)
    shares = rolled.shares(check, own) if check.has_second_chance else None
    return _assembled(check, own, own, target, rolls, shares)


def _assembled(
    check: Check,
    own: Distribution,
    totals: Distribution,
    target: Distribution | None,
    rolls: int = 0,
    shares: dict[Outcome, Chances] | None = None,
) -> Forecast:
    """Add the chances of the outcomes and flags. `own` is the left side's totals."""
    if shares:
        outcomes = summed_chances(check, shares, not rolls)
    else:
        outcomes = outcome_chances(check, totals, target, not rolls) if target else {}
    flags = _flags(check.left, own, outcomes, rolls)
    return Forecast(check, totals, target, outcomes, flags, rolls, shares)


def _flags(
    side: Side, totals: Distribution, outcomes: dict[Outcome, float], rolls: int
) -> dict[str, float]:
    if not (side.levels or side.mishap):
        return {}
    spans = {level.name: level.totals for level in side.levels}
    if side.mishap and side.mishap.name not in outcomes:
        spans[side.mishap.name] = -UNBOUNDED, side.mishap.at_most
    return {name: chance_within(side, totals, span, not rolls) for name, span in spans.items()}
