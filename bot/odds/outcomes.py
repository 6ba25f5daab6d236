"""From totals to the chance of each outcome: exactly 0 or 1 only where that is so."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from bot.dice.arithmetic import margin_of, outcome_of
from bot.dice.tree import GOOD, UNBOUNDED, Check, Comparison, Mishap, Number, Outcome, Side, Span
from bot.odds.distribution import Chances, Distribution, total_of
from bot.odds.reach import rarest, reach_of

# Anything smaller may be rounding noise or a cut tail.
_TRUSTED = 1e-10
# Rounded to so many parts, 99 faces of a d100 make 99%, and not a hair over it.
_PARTS = 1e13
BARELY, _NEARLY = 1e-300, math.nextafter(1, 0)
K = TypeVar("K")
_ORDER: tuple[Outcome, ...] = ("success", "failure", "fumble", "botch", "win", "tie", "lose")


def _rounded(chance: float) -> float:
    return round(chance * _PARTS) / _PARTS


def _cases(check: Check) -> Sequence[tuple[Span, list[Outcome]]]:
    """Runs of totals, each with its outcomes when below, at and above the target."""
    return _cases_for(check.left.mishap, check.comparison, check.contest)


@lru_cache(maxsize=256)
def _cases_for(
    mishap: Mishap | None, comparison: Comparison, contest: bool
) -> Sequence[tuple[Span, list[Outcome]]]:
    check = Check(Side(Number(0), "", mishap=mishap), None, comparison, contest)
    spans = [(-UNBOUNDED, UNBOUNDED)]
    if mishap and not contest:
        spans = [(-UNBOUNDED, mishap.at_most), (mishap.at_most + 1, UNBOUNDED)]
    margins = [margin_of(lead, comparison, 0) for lead in (-1, 0, 1)]
    return [(span, [outcome_of(check, span[0], margin) for margin in margins]) for span in spans]


def outcomes_of(check: Check) -> set[Outcome]:
    """Every outcome that this kind of check has."""
    return {outcome for _, outcomes in _cases(check) for outcome in outcomes}


def _positions(totals: Distribution, span: Span) -> slice:
    return slice(*totals.values.searchsorted((span[0], span[1] + 1)).tolist())


def by_total(check: Check, totals: Distribution, target: Distribution) -> dict[Outcome, Chances]:
    """The chance of each total, shared out among the outcomes."""
    sums = target.cumulative()
    beaten = sums[target.values.searchsorted(totals.values)]
    met = sums[target.values.searchsorted(totals.values, "right")]
    shares = (sums[-1] - met, met - beaten, beaten)
    found: dict[Outcome, Chances] = {}
    for span, outcomes in _cases(check):
        at = _positions(totals, span)
        for outcome, share in zip(outcomes, shares, strict=True):
            if outcome not in found:
                found[outcome] = np.zeros(len(totals))
            found[outcome][at] += totals.chances[at] * share[at]
    return found


def failing(check: Check, totals: Distribution, target: Distribution) -> Chances:
    """For each value of the target, the chance of a total that does not succeed against it."""
    chances = np.zeros(len(target))
    for span, outcomes in _cases(check):
        part = totals.part(_positions(totals, span))
        sums = part.cumulative()
        below = sums[part.values.searchsorted(target.values)]
        up_to = sums[part.values.searchsorted(target.values, "right")]
        for outcome, share in zip(outcomes, (below, up_to - below, sums[-1] - up_to), strict=True):
            if outcome not in GOOD:
                chances += share
    return chances


def _against_number(check: Check, totals: Distribution, target: int) -> dict[Outcome, float]:
    sums, place = totals.cumulative().item, totals.values.searchsorted
    found: dict[Outcome, float] = {}
    for (low, high), outcomes in _cases(check):
        edges = [
            low,
            min(max(target, low), high + 1),
            min(max(target + 1, low), high + 1),
            high + 1,
        ]
        before = [*map(sums, place(edges).tolist())]
        for at, outcome in enumerate(outcomes):
            found[outcome] = found.get(outcome, 0) + (before[at + 1] - before[at])
    return found


def outcome_chances(
    check: Check, totals: Distribution, target: Distribution, exact: bool = True
) -> dict[Outcome, float]:
    """The chance of every outcome that this kind of check has, for independent sides."""
    if len(target) == 1:
        return _tidied(check, _against_number(check, totals, target.first), exact)
    return summed_chances(check, by_total(check, totals, target), exact)


def summed_chances(
    check: Check, shares: dict[Outcome, Chances], exact: bool = True
) -> dict[Outcome, float]:
    """The chance of every outcome, from its share of each total."""
    return _tidied(check, {name: total_of(part) for name, part in shares.items()}, exact)


def _tidied(check: Check, found: dict[Outcome, float], exact: bool) -> dict[Outcome, float]:
    """Round and order the chances, and keep off 0 and 1 those that are only near them.

    An outcome that an estimate never met may still be possible.
    """
    assert check.right
    found = {outcome: _rounded(chance) for outcome, chance in found.items()}
    if min(found.values()) < _TRUSTED:
        possible = {outcome for outcome, chance in found.items() if chance >= _TRUSTED}
        if not exact or rarest(check.left) * rarest(check.right) < 2 * _TRUSTED:
            possible |= {*_within_reach(check, reach_of(check.right))}
        for outcome, chance in found.items():
            found[outcome] = _held(chance, outcome in possible, bool(possible - {outcome}))
    return {outcome: found[outcome] for outcome in _ORDER if outcome in found}


def degree_chances(side: Side, found: dict[K, float], exact: bool) -> dict[K, float]:
    """Round the chance of each degree or verdict, and keep off 0 and 1 what is only near them.

    No bounds say which degrees can come up. So where a throw can be too rare to measure, one that
    was not met is taken to be possible.
    """
    rounded = {name: _rounded(chance) for name, chance in found.items()}
    if 0 not in rounded.values() and 1 not in rounded.values():
        return rounded
    met = sum(map(bool, found.values()))
    doubt = met < len(found) and (not exact or rarest(side) < 2 * _TRUSTED)
    least, most = BARELY * doubt, _NEARLY if (doubt or met > 1) and len(found) > 1 else 1
    return {name: min(most, near) or found[name] or least for name, near in rounded.items()}


def _within_reach(check: Check, target: Span) -> Iterator[Outcome]:
    """The outcomes that the bounds on the two sides allow."""
    least, most = reach_of(check.left)
    for span, (below, equal, above) in _cases(check):
        low, high = max(least, span[0]), min(most, span[1])
        if low <= high:
            if low < target[1]:
                yield below
            if low <= target[1] and high >= target[0]:
                yield equal
            if high > target[0]:
                yield above


def chance_within(side: Side, totals: Distribution, span: Span, exact: bool = True) -> float:
    """The chance that the side's total falls in the span."""
    chance = _rounded(totals.part(_positions(totals, span)).mass)
    if _TRUSTED <= chance <= 1 - _TRUSTED:
        return chance
    if exact and rarest(side) >= 2 * _TRUSTED:
        return float(round(chance))
    least, most = reach_of(side)
    return _held(chance, least <= span[1] and most >= span[0], least < span[0] or most > span[1])


def _held(chance: float, can_happen: bool, can_fail: bool) -> float:
    """Make a chance 0 or 1 if the thing is impossible or certain, and otherwise neither."""
    return min(max(chance, BARELY), _NEARLY) if can_happen and can_fail else float(can_happen)
