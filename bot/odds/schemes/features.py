"""A scheme's formulas with all that is known put in, as functions of a few features of the dice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias, assert_never

from msgspec import Struct

from bot.core.frozen import Frozen
from bot.dice.arithmetic import ROUNDINGS
from bot.dice.rolling.roller import constant
from bot.dice.schemes.facts import ARITHMETIC, TESTS
from bot.dice.schemes.scheme import TARGET, TOTAL, VALUE, Apply, Fact, Formula, How, Scheme, Tally
from bot.dice.tree import Exact, Side, has_dice
from bot.odds.work import Work

_A_TERM = 700
_LAZY = ("if", "and", "or")


class Reading(Frozen, frozen=True, order=True, cache_hash=True):
    """A tally of one pool. The pool after the last is the main value's dice."""

    how: How
    pool: int
    comparison: str = ""
    edge: Exact = 0
    symbol: str = ""


Feature: TypeAlias = tuple[tuple[Reading, int], ...]
"""A weighted sum of readings, or the highest or lowest among them."""


class _Linear(Struct, frozen=True):
    """Readings that are only added up so far, and so can be followed as one number."""

    weights: dict[Reading, int]
    constant: Exact = 0


class Varying(Struct, frozen=True, eq=False):
    """A function of other values or, with no function, the one feature that it needs."""

    needs: tuple[Feature, ...]
    function: str = ""
    arguments: tuple[Value, ...] = ()


Value: TypeAlias = Exact | Varying
_Partial: TypeAlias = Value | _Linear


def needs_of(values: Sequence[Value]) -> tuple[Feature, ...]:
    varying = [each for each in values if type(each) is Varying]
    if len(varying) == 1:
        return varying[0].needs
    return tuple({feature: None for each in varying for feature in each.needs})


def _settled(value: _Partial) -> Value:
    if not isinstance(value, _Linear):
        return value
    feature = Varying((tuple(sorted(value.weights.items())),))
    return Varying(feature.needs, "+", (feature, value.constant)) if value.constant else feature


def _is_known(value: _Partial) -> bool:
    return type(value) is not Varying and type(value) is not _Linear


def _summed(parts: Sequence[tuple[_Partial, int]]) -> _Partial:
    """Add up numbers and linear values, each with a whole weight."""
    weights: dict[Reading, int] = {}
    total: Exact = 0
    for part, times in parts:
        assert not isinstance(part, Varying)
        total += times * (part.constant if isinstance(part, _Linear) else part)
        for reading, weight in part.weights.items() if isinstance(part, _Linear) else ():
            weights[reading] = weights.get(reading, 0) + times * weight
    weights = {reading: weight for reading, weight in weights.items() if weight}
    return _Linear(weights, total) if weights else total


class Features:
    """Boils down the formulas of one side, against a fixed target if it has one."""

    def __init__(self, side: Side, scheme: Scheme, target: int | None, work: Work) -> None:
        self._work = work
        self._formulas = dict(scheme.formulas)
        self._known: dict[str, _Partial] = dict(side.given)
        if target is not None:
            self._known[TARGET] = target
        self._known[VALUE] = (
            _Linear({Reading("sum", len(side.pools)): 1})
            if has_dice(side.node)
            else ROUNDINGS[side.rounding](constant(side.node))
        )
        self.counts: list[Value] = []
        """Of each pool's dice, rounded down."""
        for count in scheme.counts:
            self.counts.append(_settled(_combined("floor", [self._partial(count)])))

    def value(self, formula: Formula) -> Value:
        return _settled(self._partial(formula))

    def _partial(self, formula: Formula) -> _Partial:
        if isinstance(formula, int):
            return formula
        if type(formula) is Fact:
            known = self._known.get(formula.name)
            return self._fact(formula.name) if known is None else known
        if type(formula) is Apply:
            self._work.spend(_A_TERM * (1 + len(formula.arguments)))
            return self._applied(formula)
        if type(formula) is Tally:
            self._work.spend(_A_TERM * (1 + len(formula.pools)))
            return self._tallied(formula)
        assert_never(formula)

    def _fact(self, name: str) -> _Partial:
        value = self._partial(self._formulas[name])
        value = self._known[name] = _combined("floor", [value]) if name == TOTAL else value
        return value

    def _tallied(self, tally: Tally) -> _Partial:
        edge = self._partial(tally.face)
        assert not isinstance(edge, Varying | _Linear)
        readings = {
            Reading(tally.how, pool, tally.comparison, edge, tally.symbol): 1
            for pool in tally.pools
            if isinstance(count := self.counts[pool], Varying) or count > 0
        }
        if not readings:
            return 0
        linear = _Linear(readings)
        return linear if tally.how in ("sum", "count") else _settled(linear)

    def _applied(self, formula: Apply) -> _Partial:
        function, arguments = formula.function, formula.arguments
        if function not in _LAZY:
            return _combined(function, [*map(self._partial, arguments)])
        first = self._partial(arguments[0])
        if _is_known(first):
            if function == "if":
                return self._partial(arguments[1 if first else 2])
            if bool(first) == (function == "or"):
                return int(bool(first))
            return _combined("!=", [self._partial(arguments[1]), 0])
        parts = [first, *map(self._partial, arguments[1:])]
        if function != "if" and _is_known(parts[1]):
            is_settled = bool(parts[1]) == (function == "or")
            return int(bool(parts[1])) if is_settled else _combined("!=", [first, 0])
        return _combined(function, parts)


def _combined(function: str, parts: list[_Partial]) -> _Partial:
    kinds = {*map(type, parts)}
    if Varying not in kinds:
        if _Linear not in kinds:
            numbers: list[Exact] = parts  # type: ignore[assignment]
            test = TESTS.get(function)
            return int(test(*numbers)) if test else ARITHMETIC[function](numbers)
        if (linear := _linear(function, parts)) is not None:
            return linear
    if function in TESTS and type(parts[0]) is _Linear and _is_known(parts[1]):
        parts = [_Linear(parts[0].weights), parts[1] - parts[0].constant]  # type: ignore[operator]
    arguments = tuple(map(_settled, parts))
    return Varying(needs_of(arguments), function, arguments)


def _linear(function: str, parts: list[_Partial]) -> _Partial | None:
    """The result, if it is still a sum of readings."""
    if function in ("+", "-"):
        return _summed([(part, 1 if function == "+" else -1) for part in parts])
    if function == "floor" and isinstance(parts[0], _Linear):
        return _Linear(parts[0].weights, parts[0].constant // 1)
    if function == "*" and len(parts) == 2:
        for one, other in (parts, parts[::-1]):
            if isinstance(other, int):
                return _summed([(one, other)])
    return None
