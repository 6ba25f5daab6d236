"""Choosing how a roll's pools and value are set out, from the formula of its total."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import Literal

from bot.dice.schemes.scheme import TOTAL, VALUE, Addend, Apply, Fact, Formula, Shown, Tally
from bot.rules.written.rolls.resolving import FROM_SHEET, Reads, parts_of

_UNLABELLED = re.compile(r"die( [0-9]+)?|pool")


def _terms(
    formula: Formula, sign: Literal["+", "-"] = "+"
) -> Iterator[tuple[Literal["+", "-"], Formula]]:
    if isinstance(formula, Apply) and formula.function in ("+", "-"):
        inner: Literal["+", "-"] = "+" if (formula.function == "-") == (sign == "-") else "-"
        for argument in formula.arguments:
            yield from _terms(argument, inner)
    else:
        yield sign, formula


def addends_of(total: Formula, worked_out: Container[str]) -> Iterator[Addend]:
    """The plain numbers, options and values of the sheet that the total adds or takes away."""
    for sign, part in _terms(total):
        times = 1 if sign == "+" else -1
        if isinstance(part, int):
            yield Addend(times * part)
        elif isinstance(part, Fact) and part.name != VALUE and part.name not in worked_out:
            yield Addend(times, part.name, part.name.removeprefix(FROM_SHEET))


def set_out(
    total: Formula, names: Sequence[str], reads: Reads
) -> tuple[tuple[Shown, ...], tuple[Shown, ...]]:
    """The working, and the pools that go after the total since it does not read them.

    A pool or the value gets a sign only where the total really adds it or takes it away.
    """
    sums = [part for part in parts_of(total) if isinstance(part, Apply) and part.function == "+"]
    terms = [term for part in sums for term in _terms(part)]
    signs = {
        part.pools[0]: sign for sign, part in terms if isinstance(part, Tally) and part.how == "sum"
    }
    counted = reads.of(Fact(TOTAL))
    shown = [
        Shown(signs.get(at, ","), at, "" if _UNLABELLED.fullmatch(name) else name)
        for at, name in enumerate(names)
    ]
    working = [each for each in shown if each.pool in counted]
    value = [Shown(sign) for sign, part in terms if part == Fact(VALUE)] or [Shown("+")] * (
        total == Fact(VALUE)
    )
    return (*working, *value[:1]), tuple(each for each in shown if each not in working)
