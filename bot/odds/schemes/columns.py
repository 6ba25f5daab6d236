"""Exact arithmetic on every row of a joint table at once.

A column is an array, or one number that stands for every row.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
from msgspec import Struct

from bot.dice.schemes.facts import TESTS, Facts
from bot.dice.tree import Exact
from bot.odds.algebra import divided
from bot.odds.distribution import Chances, Values, span_of
from bot.odds.totals import ROUNDING_FUNCTIONS
from bot.odds.work import STEP, TooHard, Work

FITS = 2**51
_STEPS_A_GCD = 30
_NOUGHT = np.array(0)

Kind: TypeAlias = Literal["truth", "whole", "ratio"]
"""What a column holds: booleans, whole numbers, or a `Ratio`."""
Read: TypeAlias = Callable[["Rows"], Any]


class Ratio(Struct, frozen=True, eq=False, gc=False):
    """Two columns of whole numbers, of which the second is above 0."""

    top: Any
    bottom: Any = 1


class Shared(Struct, frozen=True, eq=False):
    """A column that is paid for, worked out and kept when it is first read."""

    read: Read
    steps: int


class Rows(dict[Any, Any]):
    """A joint table: the column of each feature and of each `Shared`, and each row's chance."""

    __slots__ = ("a_step", "chances", "facts", "work")

    def __init__(self, chances: Chances, facts: Facts, work: Work) -> None:
        self.chances, self.facts, self.work = chances, facts, work
        self.a_step = STEP / 5 + 3 * len(chances)
        """The work of one operation on columns."""

    def __missing__(self, shared: Shared) -> Any:
        self.work.spend(shared.steps * self.a_step)
        column = self[shared] = shared.read(self)
        return column

    def each(self, read: Read) -> Values:
        """A column of whole numbers, with one for each row."""
        column = read(self)
        return column if is_array(column) else np.full(len(self.chances), column)


def is_array(column: Any) -> bool:
    return type(column) is np.ndarray and column.ndim > 0


def _magnitude(column: Any) -> int:
    if type(column) is not np.ndarray:
        return abs(int(column))
    least, most = span_of(column)
    return max(-least, most)


def fitting(column: Any) -> Any:
    """The column, if there is room to add up as many like it as a roll's formulas have terms."""
    if (abs(column) if type(column) is int else _magnitude(column)) > FITS:
        raise TooHard
    return column


def as_edge(number: Exact) -> float:
    """Something that whole numbers compare with as they do with this, and that numpy can take."""
    if type(number) is int:
        return number
    top, bottom = number.as_integer_ratio()
    return top if bottom == 1 else fitting(top // bottom) + 0.5


def _times(one: Any, other: Any) -> Any:
    if type(other) is int and other == 1:
        return one
    if _magnitude(one) * _magnitude(other) > FITS:
        raise TooHard
    return one * other


_OF_ONE: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "abs": abs, "not": np.logical_not}
_OF_TWO: dict[str, Callable[[Any, Any], Any]] = {
    **TESTS,
    "+": operator.add,
    "*": _times,
    "min": np.minimum,
    "max": np.maximum,
    "and": operator.and_,
    "or": operator.or_,
}


def converted(read: Read, kind: Kind, to: Kind) -> Read:
    """A ratio is never made whole in this way: that takes a rounding."""
    if kind == to:
        return read
    if kind == "ratio":
        return lambda rows: read(rows).top != 0
    if to == "truth":
        return lambda rows: read(rows) != _NOUGHT
    if to == "whole":
        return lambda rows: read(rows) + _NOUGHT
    whole = converted(read, kind, "whole")
    return lambda rows: Ratio(whole(rows))


def of_wholes(function: str, parts: Sequence[Read]) -> Read:
    """Apply a function to whole numbers, or logic to truths."""
    first, last = parts[0], parts[-1]
    if function == "if":
        then = parts[1]
        return lambda rows: np.where(first(rows), then(rows), last(rows))
    if one := _OF_ONE.get(function):
        return lambda rows: one(first(rows))
    two = _OF_TWO[function]
    if len(parts) == 2:
        return lambda rows: two(first(rows), last(rows))
    return lambda rows: reduce(two, [part(rows) for part in parts])


def of_ratios(function: str, parts: Sequence[Read]) -> Read:
    """Apply a function to ratios. The condition of an `if` is a truth."""
    return lambda rows: _applied(function, [part(rows) for part in parts], rows)


def _applied(function: str, parts: list[Any], rows: Rows) -> Any:
    if rounding := ROUNDING_FUNCTIONS.get(function):
        return divided(parts[0].top, parts[0].bottom, rounding)
    match function:
        case "/":
            return _quotient(*parts)
        case "*":
            return reduce(_product, parts)
        case "if":
            tops, bottom = _aligned(parts[1:], rows)
            return Ratio(np.where(parts[0], *tops), bottom)
        case "-" | "abs":
            return Ratio(_OF_ONE[function](parts[0].top), parts[0].bottom)
    tops, bottom = _aligned(parts, rows)
    column = reduce(_OF_TWO[function], map(fitting, tops) if function == "+" else tops)
    return column if function in TESTS else Ratio(column, bottom)


def _aligned(parts: list[Ratio], rows: Rows) -> tuple[list[Any], Any]:
    bottoms = [each.bottom for each in parts]
    if all(type(each) is int for each in bottoms):
        bottom = fitting(math.lcm(*bottoms))
    else:
        rows.work.spend(_STEPS_A_GCD * len(parts) * rows.a_step)
        bottom = reduce(lambda one, other: _times(one, other // np.gcd(one, other)), bottoms)
    return [_times(each.top, bottom // each.bottom) for each in parts], bottom


def _product(left: Ratio, right: Ratio) -> Ratio:
    return Ratio(_times(left.top, right.top), _times(left.bottom, right.bottom))


def _quotient(left: Ratio, right: Ratio) -> Ratio:
    """A divisor that can be 0 is left to the roller, since an `if` may keep it from being used."""
    if not (right.top if type(right.top) is int else np.all(right.top)):
        raise TooHard
    size = abs(right.top)
    return _product(left, Ratio(right.top // size * right.bottom, size))
