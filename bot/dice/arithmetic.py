"""Exact arithmetic, and judging a total: the rules that the roller and the odds share."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.tree import Check, Comparison, Exact, Keep, Outcome, Rounding, Side


def half_up(value: Exact) -> int:
    """Round with halves going towards plus infinity, which Python's `round` does not do."""
    top, bottom = value.as_integer_ratio()
    return (2 * top + bottom) // (2 * bottom)


ROUNDINGS: dict[Rounding, Callable[[Exact], int]] = {
    "down": math.floor,
    "up": math.ceil,
    "half up": half_up,
}

FUNCTIONS: dict[str, Callable[[Sequence[Exact]], Exact]] = {
    "floor": lambda values: math.floor(values[0]),
    "ceil": lambda values: math.ceil(values[0]),
    "round": lambda values: half_up(values[0]),
    "abs": lambda values: max(values[0], -values[0]),
    "min": min,
    "max": max,
    "avg": lambda values: half_up(Fraction(sum(values), len(values))),
}


def bounded(value: Exact) -> Exact:
    """Return the value, as an int if it is whole. Refuse one that is too large or too fine."""
    numerator, denominator = value.as_integer_ratio()
    if abs(numerator) > limits.MAX_VALUE * denominator:
        raise limits.too_large()
    if denominator == 1:
        return numerator
    if denominator > limits.MAX_VALUE**2:
        raise Refusal("That fraction is too fine to keep exact. Round part of it: `round(…)`.")
    return value


def multiply(left: Exact, operator: str, right: Exact) -> Exact:
    if operator == "*":
        return bounded(left * right)
    if right == 0:
        raise Refusal("That divides by zero.")
    return bounded(Fraction(left, right) if left % right else left // right)


def kept(values: Sequence[Exact], among: Sequence[int], keeps: tuple[Keep, ...]) -> list[int]:
    """Which of the positions `among` survive the keeps and drops, lowest value first."""
    order = sorted(among, key=values.__getitem__)
    for keep in keeps:
        left = keep.leaves(len(order))
        order = order[len(order) - left :] if keep.highest != keep.drop else order[:left]
    return order


def margin_of(total: int, comparison: Comparison, target: int) -> int:
    """How far the total is from the target, counted as positive on the side that succeeds."""
    if comparison == "=":
        return -abs(total - target)
    return total - target if comparison[0] == ">" else target - total


def mishap_of(side: Side, total: int) -> Outcome | None:
    return side.mishap.name if side.mishap and total <= side.mishap.at_most else None


def outcome_of(check: Check, total: int, margin: int) -> Outcome:
    if check.contest:
        return "win" if margin > 0 else "lose" if margin < 0 else "tie"
    met = margin >= 0 if check.comparison[-1] == "=" else margin > 0
    return mishap_of(check.left, total) or ("success" if met else "failure")


def decimal(value: Exact, places: int = 2) -> str:
    """Write a number in decimals. One that needs more `places` is cut short and ends in `…`."""
    if value.denominator == 1:
        return str(value.numerator)
    scaled, left_over = divmod(abs(value.numerator) * 10**places, value.denominator)
    whole, part = divmod(scaled, 10**places)
    digits = f"{'-' * (value.numerator < 0)}{whole}.{part:0{places}}"
    return digits + "…" if left_over else digits.rstrip("0")
