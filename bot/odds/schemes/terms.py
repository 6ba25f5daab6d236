"""A part of a formula as a function of a joint table, and how such parts are put together."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bot.dice.schemes.facts import TESTS, Reader, applying, reader
from bot.dice.schemes.scheme import Apply, Formula, Tally
from bot.odds.schemes.columns import (
    FITS,
    Kind,
    Ratio,
    Read,
    Rows,
    Shared,
    as_edge,
    converted,
    fitting,
    of_ratios,
    of_wholes,
)
from bot.odds.schemes.features import Needs, all_of, either
from bot.odds.totals import ROUNDING_FUNCTIONS

LOGIC = ("and", "or", "not")
_MOST_STEPS = 16
"""Between payments, which are when a long calculation lets the event loop run."""


class Linear(Struct, frozen=True):
    """Tallies, each of one pool, that are only added up so far, and so can be followed as one
    number. The weights and the offset are whole, and read no dice."""

    weights: dict[Tally, Formula]
    offset: Formula = 0


class Term(Struct, frozen=True, eq=False):
    read: Read
    kind: Kind
    needs: Needs = Needs()
    steps: int = 0
    """Operations on columns that no `Shared` pays for yet."""
    known: Formula | None = None
    """Its formula, if it reads no dice."""
    from_facts: Reader | None = None
    """That formula, as the roller works it out."""
    linear: Linear | None = None

    def as_(self, kind: Kind) -> Read:
        return converted(self.read, self.kind, kind)


def known(formula: Formula, kind: Kind, read: Reader | None = None) -> Term:
    """A term that reads no dice, and so is worked out as the roller does it."""
    read, linear = read or reader(formula), None if kind == "ratio" else Linear({}, formula)
    is_small = isinstance(formula, int) and abs(formula) <= FITS
    column: Read = (lambda _: formula) if is_small else _from_facts(read, kind)
    return Term(column, kind, known=formula, from_facts=read, linear=linear)


def _from_facts(read: Reader, kind: Kind) -> Read:
    def ratio(rows: Rows) -> Ratio:
        top, bottom = read(rows.facts).as_integer_ratio()
        return Ratio(fitting(top), fitting(bottom))

    if kind == "truth":
        return lambda rows: read(rows.facts)
    return ratio if kind == "ratio" else lambda rows: fitting(+read(rows.facts))


def shared(term: Term) -> Term:
    """The same term, worked out only once for a table."""
    if not term.steps:
        return term
    return replace(term, read=itemgetter(Shared(term.read, term.steps)), steps=0)


def _from_parts(read: Read, kind: Kind, parts: Sequence[Term], needs: Needs) -> Term:
    term = Term(read, kind, needs, len(parts) + sum(part.steps for part in parts))
    return shared(term) if term.steps > _MOST_STEPS else term


def _widest(parts: Sequence[Term]) -> Kind:
    return "ratio" if any(part.kind == "ratio" for part in parts) else "whole"


def applied(function: str, parts: Sequence[Term]) -> Term:
    numbers = parts[1:] if function == "if" else parts
    among: Kind = "truth" if function in LOGIC else "ratio" if function == "/" else _widest(numbers)
    rounds = function in ROUNDING_FUNCTIONS
    kind: Kind = "truth" if function in TESTS else "whole" if rounds else among
    formulas = tuple(part.known for part in parts if part.known is not None)
    if rounds and among == "whole":
        return replace(parts[0], read=parts[0].as_("whole"), kind="whole")
    if len(formulas) == len(parts):
        readers = [part.from_facts for part in parts if part.from_facts]
        return known(Apply(function, formulas), kind, applying(function, readers))
    needs = all_of(part.needs for part in parts)
    if function in TESTS and parts[0].kind != "ratio" and parts[1].known is not None:
        return _from_parts(_against(function, *parts), kind, parts, needs)
    reads = [part.as_(among) for part in numbers]
    if function == "if":
        reads.insert(0, parts[0].as_("truth"))
    if among == "ratio":
        return _from_parts(of_ratios(function, reads), kind, parts, needs)
    reads = _addable(parts, reads) if function == "+" else reads
    return _from_parts(of_wholes(function, reads), kind, parts, needs)


def _against(comparison: str, subject: Term, edge: Term) -> Read:
    """The commonest step: whole numbers compared with something that reads no dice."""
    test, read, edge_of = TESTS[comparison], subject.as_("whole"), edge.from_facts
    assert edge_of
    if not isinstance(edge.known, int):
        return lambda rows: test(read(rows), as_edge(edge_of(rows.facts)))
    # numpy takes half as long with a number that is already one of its own.
    number = np.array(edge.known)
    return lambda rows: test(read(rows), number)


def _addable(parts: Sequence[Term], reads: list[Read]) -> list[Read]:
    """Only columns that are added to each other can grow faster than the formulas do."""
    if sum(part.known is None and part.kind == "whole" for part in parts) < 2:
        return reads
    return [*map(_checked, reads)]


def _checked(read: Read) -> Read:
    return lambda rows: fitting(read(rows))


def forked(holds: Reader, then: Term, otherwise: Term) -> Term:
    """An `if` whose condition reads no dice. Only the side that is taken needs its features."""
    kind = then.kind if then.kind == otherwise.kind else _widest((then, otherwise))
    one, other = then.as_(kind), otherwise.as_(kind)
    needs = either(holds, then.needs, otherwise.needs)
    return _from_parts(
        lambda rows: one(rows) if holds(rows.facts) else other(rows), kind, (then, otherwise), needs
    )
