"""Working out a scheme's formulas for one throw of its pools."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias, assert_never

from msgspec import Struct

from bot.dice.arithmetic import FUNCTIONS, bounded, multiply
from bot.dice.rolling.results import Throw
from bot.dice.schemes.scheme import Apply, Fact, Formula, Scheme, Tally
from bot.dice.tree import Exact

TESTS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "!=": operator.ne,
}
ARITHMETIC: dict[str, Callable[[Sequence[Exact]], Exact]] = {
    **FUNCTIONS,
    "+": sum,
    "-": lambda values: -values[0],
    "*": lambda values: reduce(lambda left, right: multiply(left, "*", right), values),
    "/": lambda values: multiply(values[0], "/", values[1]),
    "not": lambda values: not values[0],
}


class Facts(dict[str, Exact]):
    """What is known of one roll, by name. A formula is worked out when it is first read."""

    __slots__ = ("formulas", "sums", "throws")

    formulas: Mapping[str, "Reader"]
    throws: Sequence[Throw]
    """One for each pool."""
    sums: Sequence[int]

    def __missing__(self, name: str) -> Exact:
        value = self[name] = self.formulas[name](self)
        return value


Reader: TypeAlias = Callable[[Facts], Exact]


class Readers(Struct, frozen=True):
    """A scheme's formulas as functions, which run several times as fast as a walk of them."""

    counts: tuple[Reader, ...]
    formulas: dict[str, Reader]
    degrees: tuple[Reader, ...]
    flags: tuple[Reader, ...]


@lru_cache(maxsize=256)
def readers_of(scheme: Scheme) -> Readers:
    return Readers(
        tuple(map(reader, scheme.counts)),
        {name: reader(formula) for name, formula in scheme.formulas},
        tuple(reader(each.when) for each in scheme.degrees),
        tuple(reader(each.times) for each in scheme.flags),
    )


def facts_of(
    formulas: Mapping[str, Reader],
    given: Sequence[tuple[str, int]],
    throws: Sequence[Throw] = (),
    sums: Sequence[int] = (),
) -> Facts:
    facts = Facts(given)
    facts.formulas, facts.throws, facts.sums = formulas, throws, sums
    return facts


def reader(formula: Formula) -> Reader:
    if type(formula) is Fact:
        return operator.itemgetter(formula.name)
    if type(formula) is Apply:
        test, edge = TESTS.get(formula.function), formula.arguments[-1]
        if test and isinstance(edge, int):
            subject = reader(formula.arguments[0])
            return lambda facts: test(subject(facts), edge)
        return applying(formula.function, [*map(reader, formula.arguments)])
    if type(formula) is Tally:
        return _tallying(formula)
    if isinstance(formula, int):
        return lambda _: formula
    assert_never(formula)


def applying(function: str, parts: list[Reader]) -> Reader:
    """`if`, `and` and `or` read no further than they need to."""
    first, last = parts[0], parts[-1]
    if test := TESTS.get(function):
        return lambda facts: test(first(facts), last(facts))
    if function == "if":
        then = parts[1]
        return lambda facts: then(facts) if first(facts) else last(facts)
    if function == "and":
        return lambda facts: bool(first(facts) and last(facts))
    if function == "or":
        return lambda facts: bool(first(facts) or last(facts))
    if function == "+" and len(parts) == 2:
        return lambda facts: first(facts) + last(facts)
    if function in ("*", "/") and len(parts) == 2:
        return lambda facts: multiply(first(facts), function, last(facts))
    combine = ARITHMETIC[function]
    if len(parts) == 1:
        return lambda facts: combine([first(facts)])
    return lambda facts: combine([part(facts) for part in parts])


def _tallying(tally: Tally) -> Reader:
    pools, symbol = tally.pools, tally.symbol
    if tally.how == "sum":
        return lambda facts: facts.sums[pools[0]]
    if symbol:
        return lambda facts: sum([facts.throws[at].symbols().count(symbol) for at in pools])
    test, face = TESTS.get(tally.comparison), reader(tally.face)

    def chosen(facts: Facts) -> list[int]:
        values = facts.throws[pools[0]].values()
        for at in pools[1:]:
            values = values + facts.throws[at].values()
        if test is None:
            return values
        edge = face(facts)
        return [value for value in values if test(value, edge)]

    if tally.how == "count":
        return lambda facts: len(chosen(facts))
    pick = max if tally.how == "highest" else min
    return lambda facts: pick(chosen(facts), default=0)


def whole(value: Exact) -> int:
    """Round down, and refuse a number that is too large."""
    return int(bounded(value // 1))
