"""The exact distribution of a node or a side, found by walking the tree as the roller does."""

from collections.abc import Sequence
from functools import reduce
from typing import assert_never

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.arithmetic import bounded
from bot.dice.tree import (
    Call,
    Choice,
    Dice,
    Group,
    Labelled,
    Named,
    Negate,
    Node,
    Number,
    OpenDie,
    Product,
    Rounding,
    Side,
    Sum,
)
from bot.odds import algebra
from bot.odds.dice import counted_total, dice_total, open_total
from bot.odds.distribution import Distribution, certain
from bot.odds.keeping import keep_options
from bot.odds.work import STEP, Work

ROUNDING_FUNCTIONS: dict[str, Rounding] = {"floor": "down", "ceil": "up", "round": "half up"}


def totals_of(side: Side, work: Work) -> Distribution:
    totals = algebra.rounded(_values(side.node, work), side.rounding, work)
    return algebra.best_of(totals, 2, side.twice == "highest", work) if side.twice else totals


def _values(node: Node, work: Work) -> Distribution:
    work.spend(STEP / 4)
    match node:
        case Dice():
            if node.counted_by is None:
                return dice_total(node, node.count, work)
            return counted_total(node, _counts(node.counted_by, work), work)
        case Number():
            return certain(node.value)
        case Sum():
            return _sum([_values(term, work) for term in node.terms], work)
        case OpenDie():
            return open_total(node, work)
        case Negate():
            inner = _values(node.inner, work)
            work.spend(3 * len(inner))
            return inner.negated()
        case Product():
            return _product(node, work)
        case Call():
            return _call(node.function, [_values(each, work) for each in node.arguments], work)
        case Choice():
            options = [_values(option, work) for option in node.options]
            return _within_limits(keep_options(options, node.keeps, work))
        case Named() | Group() | Labelled():
            return _values(node.inner, work)
    assert_never(node)


def _counts(node: Node, work: Work) -> Distribution:
    counts = algebra.rounded(_values(node, work), "down", work)
    if counts.first < 0:
        raise Refusal(
            "That can ask for a negative number of dice, so it has no odds. Keep the count from "
            "going below zero: `(max(0, …))d6`."
        )
    if counts.last > limits.MAX_DICE:
        raise limits.too_many_dice()
    return counts


def _within_limits(values: Distribution) -> Distribution:
    bounded(-(-values.magnitude // values.denominator))
    return values


def _sum(terms: Sequence[Distribution], work: Work) -> Distribution:
    total = terms[0]
    for term in terms[1:]:
        total = algebra.add(total, term, work)
    return _within_limits(total)


def _product(node: Product, work: Work) -> Distribution:
    product = _values(node.factors[0], work)
    for operator, factor in zip(node.operators, node.factors[1:], strict=True):
        values = _values(factor, work)
        if operator == "/":
            values = algebra.reciprocal(values, work)
        product = algebra.multiply(product, values, work)
    return product


def _call(function: str, arguments: Sequence[Distribution], work: Work) -> Distribution:
    if function in ROUNDING_FUNCTIONS:
        return algebra.rounded(arguments[0], ROUNDING_FUNCTIONS[function], work)
    if function == "abs":
        return algebra.absolute(arguments[0], work)
    if function == "avg":
        total = reduce(lambda left, right: algebra.add(left, right, work), arguments)
        share = Distribution(total.values, total.chances, total.denominator * len(arguments))
        return algebra.rounded(share, "half up", work)
    pick = {"max": algebra.higher, "min": algebra.lower}[function]
    return reduce(lambda left, right: pick(left, right, work), arguments)
