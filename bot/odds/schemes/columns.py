"""A formula worked out exactly for every row of a joint table at once."""

import math
from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from msgspec import Struct

from bot.dice.schemes.facts import TESTS
from bot.odds.distribution import Values, span_of
from bot.odds.schemes.features import Feature, Value, Varying
from bot.odds.work import STEP, TooHard, Work

_FITS = 2**52
_MOST_DIVISORS = 100


class _Column(Struct, frozen=True, eq=False, gc=False):
    """Whole numbers, or one number for every row, over a denominator."""

    top: Any
    bottom: int = 1


def _magnitude(top: Any) -> int:
    least, most = span_of(top) if type(top) is np.ndarray else (int(top), int(top))
    return max(-least, most)


def _times(one: Any, other: Any) -> Any:
    if type(other) is int and other == 1:
        return one
    if _magnitude(one) * _magnitude(other) > _FITS:
        raise TooHard
    return one * other


def _aligned(columns: list[_Column]) -> tuple[list[Any], int]:
    bottom = math.lcm(*[each.bottom for each in columns])
    if bottom > _FITS:
        raise TooHard
    tops = [c.top if c.bottom == bottom else _times(c.top, bottom // c.bottom) for c in columns]
    return tops, bottom


def _truth(holds: Any) -> _Column:
    return _Column(np.asarray(holds, np.int64))


def _product(left: _Column, right: _Column) -> _Column:
    return _Column(_times(left.top, right.top), _times(left.bottom, right.bottom))


def _quotient(left: _Column, right: _Column) -> _Column:
    """A divisor that can be 0 is left to the roller, since an `if` may keep it from being used."""
    divisors = [right.top] if type(right.top) is int else np.unique(right.top).tolist()
    common = math.lcm(*divisors[:_MOST_DIVISORS])
    if len(divisors) > _MOST_DIVISORS or not 0 < common <= _FITS:
        raise TooHard
    return _product(left, _Column(_times(common // right.top, right.bottom), common))


def _rounded(function: str, column: _Column) -> _Column:
    over = column.bottom
    nudge = {"floor": 0, "ceil": over - 1, "round": over // 2}[function]
    return column if over == 1 else _Column((column.top + nudge) // over)


def _applied(function: str, parts: list[_Column]) -> _Column:
    first = parts[0]
    if (test := TESTS.get(function)) and first.bottom == parts[1].bottom:
        return _truth(test(first.top, parts[1].top))
    match function:
        case "and":
            return _truth(np.logical_and(first.top, parts[1].top))
        case "or":
            return _truth(np.logical_or(first.top, parts[1].top))
        case "not":
            return _truth(first.top == 0)
        case "if":
            tops, bottom = _aligned(parts[1:])
            return _Column(np.where(first.top, *tops), bottom)
        case "-":
            return _Column(-first.top, first.bottom)
        case "abs":
            return _Column(abs(first.top), first.bottom)
        case "floor" | "ceil" | "round":
            return _rounded(function, first)
        case "*":
            return reduce(_product, parts)
        case "/":
            return _quotient(*parts)
    tops, bottom = _aligned(parts)
    if test:
        return _truth(test(*tops))
    if function == "avg":
        return _rounded("round", _Column(sum(tops), bottom * len(tops)))
    return _Column(
        reduce({"+": np.add, "min": np.minimum, "max": np.maximum}[function], tops), bottom
    )


class Rows:
    """The rows of a joint table: each feature's value in each, and their chances."""

    def __init__(self, features: Mapping[Feature, Values], chances: Values, work: Work) -> None:
        self.features = features
        self.chances = chances
        self._work = work
        self._an_argument = STEP / 3 + 3 * len(chances)
        self._read: dict[Varying, _Column] = {}

    def whole(self, value: Value) -> Values:
        """For each row, rounded down."""
        top = _rounded("floor", self._column(value)).top
        return top if type(top) is np.ndarray else np.full(len(self.chances), top)

    def holds(self, value: Value) -> Any:
        """For each row, or once for them all."""
        return self._column(value).top != 0

    def _column(self, value: Value) -> _Column:
        if not isinstance(value, Varying):
            top, bottom = value.as_integer_ratio()
            if abs(top) > _FITS or bottom > _FITS:
                raise TooHard
            return _Column(top, bottom)
        column = self._read.get(value)
        if column is None:
            if value.function:
                self._work.spend(len(value.arguments) * self._an_argument)
                column = _applied(value.function, [*map(self._column, value.arguments)])
            else:
                column = _Column(self.features[value.needs[0]])
            self._read[value] = column
        return column
