"""Working out the chances that `chance` remembers, each within a small budget."""

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.memo import Memo, size_of
from bot.dice.tree import Check, Comparison, Number, Side, add
from bot.odds.distribution import Distribution
from bot.odds.forecast import computed
from bot.odds.outcomes import BARELY, outcome_chances, summed_chances
from bot.odds.second_chances import endings_of, final_shares
from bot.odds.totals import totals_of
from bot.odds.work import TooHard, Work

BUDGET = 110_000
"""The most work to spend on each side."""
SCHEME_BUDGET = 3_000_000
"""The most to spend on a check with a scheme, which is enough for the pools of everyday play."""
_MAX_TOTALS = 1_000


def of_degrees(check: Check) -> tuple[float | None, tuple[tuple[str, float], ...]]:
    """For a check with a scheme: the chance of success or a win, and of each degree."""
    try:
        odds = computed(check, Work(SCHEME_BUDGET), with_flags=False)
    except (TooHard, Refusal):
        return None, ()
    met = tuple((name, chance) for name, chance in odds.degrees.items() if chance > BARELY)
    return odds.outcomes.get("win" if check.contest else "success"), met


def of_bare_sides(
    left: Side, right: Side, lead: int, comparison: Comparison, contest: bool
) -> float | None:
    """The chance for two sides without their bonuses, where the target's bonus leads by `lead`.

    So `d20+5 vs 15` and `d20+7 vs 17` are one question, and share an answer.
    """
    totals = _known_totals[replace(left, mishap=None)]
    if totals is None or (target := _known_totals[right]) is None:
        return None
    right = replace(right, node=add(right.node, Number(lead)))
    check, target = Check(left, right, comparison, contest), target.shifted(lead)
    if left.second_chance or right.second_chance:
        chances = summed_chances(check, final_shares(check, endings_of(check, totals, target)))
    else:
        chances = outcome_chances(check, totals, target)
    return chances["win" if contest else "success"]


def _totals(side: Side) -> Distribution | None:
    try:
        totals = totals_of(side, Work(BUDGET))
    except (TooHard, Refusal):
        return None
    return totals if len(totals) <= _MAX_TOTALS else None


_known_totals = Memo(_totals, lambda side, totals: (2 * size_of(side) + 16 * len(totals or ()), ()))
