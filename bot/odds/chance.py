"""The chance that ordinary replies show beside a check. This runs on the event loop."""

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.dice.memo import Memo, by_key, size_of
from bot.dice.tree import WRAPPERS, Check, Comparison, Negate, Node, Number, Side, Sum, add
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


def _chance_of(check: Check) -> float | None:
    """The chance of success or a win; None where it is not cheap to compute exactly."""
    if any(side.scheme for side in check.sides):
        return chances_beside(check).good
    if check.right is None or check.abridged:
        return None
    (left, bonus), (right, their_bonus) = _split(check.left), _split(check.right)
    if mishap := check.left.mishap:
        left = replace(left, mishap=replace(mishap, at_most=mishap.at_most - bonus))
    return _chances[left, right, their_bonus - bonus, check.comparison, check.contest]


class Beside(Frozen, frozen=True):
    good: float | None = None
    degrees: tuple[tuple[str, float], ...] = ()


def _chances_beside(check: Check) -> Beside:
    """The chances of a check with a scheme, if they are cheap to compute exactly."""
    if check.abridged or not (check.right or (check.left.scheme and check.left.scheme.degrees)):
        return Beside()
    try:
        odds = computed(check, Work(SCHEME_BUDGET), with_flags=False)
    except (TooHard, Refusal):
        return Beside()
    met = tuple((name, chance) for name, chance in odds.degrees.items() if chance > BARELY)
    return Beside(odds.outcomes.get("win" if check.contest else "success"), met)


def _chance(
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


def _split(side: Side) -> tuple[Side, int]:
    """Split a side into its dice, which many checks share, and the sum of its whole bonuses."""
    terms: list[Node] = []
    bonus = _take_bonus(side.node, False, terms)
    node = Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else Number(0)
    bare = Side(
        node, "", rounding=side.rounding, twice=side.twice, second_chance=side.second_chance
    )
    return bare, bonus


def _take_bonus(node: Node, negative: bool, others: list[Node]) -> int:
    """Add up a node's whole numbers, and append its other terms to `others`."""
    if type(node) is Number and node.denominator == 1:
        return -node.numerator if negative else node.numerator
    if type(node) is Sum:
        bonus = 0
        for term in node.terms:
            bonus += _take_bonus(term, negative, others)
        return bonus
    if isinstance(node, WRAPPERS):
        return _take_bonus(node.inner, negative != (type(node) is Negate), others)
    others.append(Negate(node) if negative else node)
    return 0


def _totals(side: Side) -> Distribution | None:
    try:
        totals = totals_of(side, Work(BUDGET))
    except (TooHard, Refusal):
        return None
    return totals if len(totals) <= _MAX_TOTALS else None


chances_beside = Memo(_chances_beside, by_key).__getitem__
chance_of = Memo(_chance_of, by_key).__getitem__
_chances = Memo[tuple[Side, Side, int, Comparison, bool], float | None](
    lambda key: _chance(*key), by_key
)
_known_totals = Memo(_totals, lambda side, totals: 2 * size_of(side) + 16 * len(totals or ()))
