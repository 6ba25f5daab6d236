"""A scheme's formulas as functions of a few features of its dice. It is done once for a scheme."""

from collections.abc import Sequence
from functools import reduce
from itertools import takewhile
from operator import itemgetter
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from bot.dice.memo import Kept, size_of
from bot.dice.schemes.facts import Reader, reader
from bot.dice.schemes.scheme import TOTAL, VALUE, Apply, Degree, Fact, Formula, Scheme, Tally
from bot.odds.schemes.columns import Read
from bot.odds.schemes.features import Feature, Needs, Reading, all_of
from bot.odds.schemes.terms import Linear, Term, applied, forked, known, shared
from bot.odds.work import TooHard, Work

_TO_READ_A_TERM, _TO_COMPILE_A_TERM, _TO_COMPILE_A_TALLY = 150, 4_000, 2_000
_PLACES = {None: 0, "success": 0, "tie": 1, "failure": 2}
_BYTES_A_LETTER, _BYTES_A_READING = 40, 600


class Grading(Struct, frozen=True, eq=False):
    """The degrees that can be told, and what they and the total need."""

    degrees: list[Degree]
    """In the order that they are shown in."""
    conditions: list[tuple[int, Read]]
    """With their places in `degrees`, from the last that is asked to the first."""
    otherwise: int
    """The place of a last degree that takes what is left, or else one past them all."""
    needs: Needs
    steps: int


class Compiled(Struct, frozen=True, eq=False):
    formulas: dict[str, Reader]
    """Those that read no dice."""
    counts: tuple[Term, ...]
    total: Term
    contest: Term
    with_target: Grading
    without_target: Grading
    flags: tuple[Term, ...]
    """Whether each is shown."""
    work_to_read: int
    """The most that what reads no dice can cost a roll."""
    work_to_compile: float
    size: int


class _Compiler:
    def __init__(self, scheme: Scheme, value_has_dice: bool, allowed: float) -> None:
        self._scheme = scheme
        self._allowed, self._work = allowed, Work(allowed)
        self._written = dict(scheme.formulas)
        self._written[TOTAL] = Apply("floor", (self._written[TOTAL],))
        self._formulas: dict[str, Reader] = {}
        self._features: dict[frozenset[tuple[Tally, Formula]], Term] = {}
        self._named: dict[str, Term] = {}
        self._terms = 0
        if value_has_dice:
            self._named[VALUE] = self._tallied(Tally("sum", (len(scheme.counts),)))

    def compiled(self) -> Compiled:
        scheme, total = self._scheme, self._whole(Fact(TOTAL))
        conditions = [self._truth(each.when) for each in scheme.degrees]
        with_target, without_target = (
            _grading(told(scheme, has_target), conditions, total) for has_target in (True, False)
        )
        counts = tuple(map(self._count, scheme.counts))
        contest = total if scheme.contest is None else self._whole(scheme.contest)
        flags = tuple(self._truth(_is_shown(each.times)) for each in scheme.flags)
        size = _BYTES_A_LETTER * size_of(scheme) + _BYTES_A_READING * sum(map(len, self._features))
        return Compiled(
            *(self._formulas, counts, total, contest, with_target, without_target, flags),
            work_to_read=_TO_READ_A_TERM * self._terms,
            work_to_compile=self._allowed - self._work.left,
            size=size,
        )

    def _whole(self, formula: Formula) -> Term:
        return shared(self._term(Apply("floor", (formula,))))

    def _count(self, formula: Formula) -> Term:
        """A truth stays one, which tells that the pool has one die at most."""
        term = self._term(formula)
        return shared(applied("floor", [term]) if term.kind == "ratio" else term)

    def _truth(self, formula: Formula) -> Term:
        return _as_truth(self._term(formula))

    def _term(self, formula: Formula) -> Term:
        self._terms += 1
        self._work.spend(_TO_COMPILE_A_TERM)
        if isinstance(formula, int):
            return known(formula, "whole")
        if type(formula) is Fact:
            return self._named.get(formula.name) or self._fact(formula)
        if type(formula) is Apply:
            return self._applied(formula.function, [*map(self._term, _arguments(formula))])
        if type(formula) is Tally:
            return self._tallied(formula)
        assert_never(formula)

    def _fact(self, fact: Fact) -> Term:
        if fact.name not in self._written:
            return known(fact, "whole")
        term = self._term(self._written[fact.name])
        if term.from_facts:
            self._formulas[fact.name] = term.from_facts
            term = known(fact, term.kind)
        term = self._named[fact.name] = shared(term)
        return term

    def _tallied(self, tally: Tally) -> Term:
        self._term(tally.face)  # So that any formulas that it names are at hand.
        weights: dict[Tally, Formula] = {replace(tally, pools=(at,)): 1 for at in tally.pools}
        term = self._feature(weights)
        return replace(term, linear=Linear(weights)) if tally.how in ("sum", "count") else term

    def _feature(self, weights: dict[Tally, Formula]) -> Term:
        self._work.spend(_TO_COMPILE_A_TALLY * len(weights))
        if (key := frozenset(weights.items())) not in self._features:
            readings = tuple(
                Reading(t.how, t.pools[0], t.comparison, reader(t.face), t.symbol, reader(weight))
                for t, weight in weights.items()
            )
            how = "sum" if readings[0].how == "count" else readings[0].how
            order = how == "sum", -len(readings), len(self._features)
            feature = Feature(how, readings, order)
            self._features[key] = Term(itemgetter(feature), "whole", Needs(frozenset([feature])))
        return self._features[key]

    def _applied(self, function: str, parts: list[Term]) -> Term:
        if function == "avg":
            share = applied("/", [self._applied("+", parts), known(len(parts), "whole")])
            return applied("round", [share])
        if all(part.known is not None for part in parts):
            if function in ("and", "or"):
                return reduce(lambda left, right: applied(function, [left, right]), parts)
            return applied(function, parts)
        if function == "if" and parts[0].from_facts:
            return forked(parts[0].from_facts, *parts[1:])
        if function in ("and", "or"):
            return _logic(function, parts)
        if function == "+":
            return self._sum(parts)
        term = applied(function, parts)
        if function == "-":
            return self._scaled(term, parts[0], -1)
        if function == "*":
            for one, other in (parts, parts[::-1]):
                if other.known is not None and other.linear:
                    return self._scaled(term, one, other.known)
        return term

    def _sum(self, parts: list[Term]) -> Term:
        linears = [part.linear for part in parts if part.linear]
        addends: dict[Tally, list[Formula]] = {}
        for linear in linears:
            for tally, weight in linear.weights.items():
                addends.setdefault(tally, []).append(weight)
        weights = {tally: self._folded("+", each) for tally, each in addends.items()}
        offset = self._folded("+", [linear.offset for linear in linears])
        others = [part for part in parts if not part.linear]
        if sum(bool(linear.weights) for linear in linears) > 1:
            parts = [self._feature(weights), *others, *[known(offset, "whole")] * (offset != 0)]
        term = applied("+", parts) if len(parts) > 1 else parts[0]
        return term if others else replace(term, linear=Linear(weights, offset))

    def _scaled(self, product: Term, factor: Term, by: Formula) -> Term:
        if not factor.linear:
            return product
        weights = {t: self._folded("*", [w, by]) for t, w in factor.linear.weights.items()}
        offset = self._folded("*", [factor.linear.offset, by])
        return replace(product, linear=Linear(weights, offset))

    def _folded(self, function: str, parts: Sequence[Formula]) -> Formula:
        """A sum or product that reads no dice. It is given a name, so as to be worked out once."""
        self._work.spend(_TO_COMPILE_A_TALLY / 2)
        neutral = 0 if function == "+" else 1
        parts = [part for part in parts if part != neutral]
        if function == "*" and 0 in parts:
            return 0
        if len(parts) < 2:
            return parts[0] if parts else neutral
        self._terms += len(parts)
        self._work.spend(_TO_COMPILE_A_TALLY * len(parts))
        name = f"#{len(self._formulas)}"
        self._formulas[name] = reader(Apply(function, tuple(parts)))
        return Fact(name)


def told(scheme: Scheme, has_target: bool) -> list[Degree]:
    """With no target, a roll's degrees stop at the first that needs one."""
    return [*takewhile(lambda each: has_target or not each.needs_target, scheme.degrees)]


def shown_order(degrees: Sequence[Degree]) -> list[int]:
    """Their places, with the successes first."""
    return sorted(range(len(degrees)), key=lambda at: _PLACES[degrees[at].verdict])


def _grading(degrees: list[Degree], conditions: list[Term], total: Term) -> Grading:
    order, conditions = shown_order(degrees), conditions[: len(degrees)]
    asked = [(order.index(at), each.read) for at, each in enumerate(conditions)]
    otherwise = asked.pop()[0] if degrees and degrees[-1].when == 1 else len(degrees)
    return Grading(
        [degrees[at] for at in order],
        asked[::-1],
        otherwise,
        all_of(each.needs for each in (total, *conditions)),
        3 + sum(1 + each.steps for each in conditions),
    )


def _arguments(formula: Apply) -> list[Formula]:
    """`a and b and c` is parsed in pairs, and is taken here as one `and` of three."""
    first, *rest = formula.arguments
    if type(first) is Apply and first.function == formula.function in ("and", "or"):
        return _arguments(first) + rest
    return [first, *rest]


def _logic(function: str, parts: list[Term]) -> Term:
    """The parts that read no dice are asked first, since they may settle it."""
    varying = [part for part in parts if part.known is None]
    term = applied(function, varying) if len(varying) > 1 else _as_truth(varying[0])
    settled = known(Apply("not", (int(function == "and"),)), "truth")
    for part in reversed(parts):
        if part.from_facts:
            ways = (term, settled) if function == "and" else (settled, term)
            term = forked(part.from_facts, *ways)
    return term


def _as_truth(term: Term) -> Term:
    return term if term.kind == "truth" else applied("!=", [term, known(0, "whole")])


def _is_shown(times: Formula) -> Formula:
    match times:
        case Apply("if", (when, 1, 0)):
            return when
        case Apply("if", (when, then, 0)):
            return Apply("and", (when, _is_shown(then)))
    return Apply(">=", (times, 1))


_known = Kept[tuple[Scheme, bool], Compiled](8_000_000)


def compiled(scheme: Scheme, value_has_dice: bool, work: Work) -> Compiled:
    """Compiling is not taken from `work`, but must fit in it even if it has been done before, so
    that a roll is always treated alike."""
    made = _known.get(key := (scheme, value_has_dice))
    if made is None:
        made = _Compiler(scheme, value_has_dice, work.left).compiled()
        _known.keep(key, made, made.size)
    if made.work_to_compile > work.left:
        raise TooHard
    work.spend(made.work_to_read)
    return made
