"""The odds of a check in which a side that is behind is rolled once more.

The two final totals are not independent. But a second roll is independent of all before it, so each
way that the check can go is again a pair of independent parts, one of each side.
"""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from bot.dice.tree import GOOD, Check, Outcome
from bot.odds.algebra import add
from bot.odds.distribution import Chances, Distribution, merged
from bot.odds.outcomes import by_total, failing
from bot.odds.work import STEP, Work


class Ending(Struct, frozen=True, eq=False):
    """Parts of the two sides, of whose pairs those that succeed, or those that don't, are final."""

    totals: Distribution
    target: Distribution
    succeeds: bool


def endings_of(check: Check, totals: Distribution, target: Distribution) -> list[Ending]:
    """Every way that `with_second_chances` can end. Each part has all the values of its side."""
    assert check.right

    def onward(
        left: Distribution, right: Distribution, left_may: bool, right_may: bool
    ) -> Iterator[Ending]:
        if left_may:
            unbeaten = Distribution(right.values, right.chances * failing(check, left, right))
            yield from onward(totals, unbeaten, False, right_may)
        else:
            yield Ending(left, right, succeeds=False)
        if right_may:
            shares = by_total(check, left, right)
            ahead = Distribution(left.values, next(shares[name] for name in GOOD if name in shares))
            yield from onward(ahead, target, left_may, False)
        else:
            yield Ending(left, right, succeeds=True)

    return [
        *onward(totals, target, bool(check.left.second_chance), bool(check.right.second_chance))
    ]


def final_shares(check: Check, endings: list[Ending]) -> dict[Outcome, Chances]:
    """The chance that the left side ends on each of its totals, shared out among the outcomes."""
    shares: dict[Outcome, Chances] = {}
    for ending in endings:
        for outcome, share in by_total(check, ending.totals, ending.target).items():
            so_far = shares.setdefault(outcome, np.zeros(len(share)))
            if (outcome in GOOD) == ending.succeeds:
                so_far += share
    return shares


def final_margins(endings: list[Ending], work: Work) -> Distribution:
    """The margin that a contest ends on."""
    parts = []
    for ending in endings:
        margins = add(ending.totals, ending.target.negated(), work)
        work.spend(STEP + 5 * len(margins))
        parts.append(margins.part((margins.values > 0) == ending.succeeds))
    return merged(parts, work)
