"""Giving the names in a game file's formulas their meanings, and telling what each one reads."""

from collections.abc import Iterable, Iterator, Mapping
from typing import assert_never

from bot.core.names import name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.dice.schemes.facts import TESTS
from bot.dice.schemes.parsing import parse_formula
from bot.dice.schemes.scheme import Apply, Fact, Formula, How, Tally

EVERY_POOL = "dice"
FROM_SHEET = "sheet:"
"""Opens the name of a fact that is read from the roller's sheet."""
MAX_TERMS = 600
"""In all the formulas of one roll."""
_READINGS: dict[str, How] = {"count": "count", "highest": "highest", "lowest": "lowest"}
_ARGUMENTS = {"if": 3, "floor": 1, "ceil": 1, "round": 1, "abs": 1}


class Resolver:
    """A name is a fact, else a pool, else a symbol, else a value of the sheet."""

    def __init__(
        self,
        facts: Iterable[str],
        pools: Iterable[str] = (),
        symbols: Iterable[str] = (),
        sheet: Mapping[str, str] = {},
    ) -> None:
        self._facts = {name_key(name): name for name in facts}
        self._pools: dict[str, tuple[int, ...]] = {
            name_key(name): (at,) for at, name in enumerate(pools)
        }
        self._all = tuple(range(len(self._pools)))
        self._pools |= {EVERY_POOL: self._all} if self._all else {}
        self._symbols = {name_key(name): name for name in symbols}
        self._sheet = sheet
        self._names = {**sheet, **self._symbols, **{key: key for key in self._pools}, **self._facts}
        self._terms = 0

    def formula(self, written: int | str, *, sheet_first: bool = False) -> Formula:
        if isinstance(written, int):
            return written
        return self.resolved(parse_formula(written, self._names), sheet_first)

    def selection(self, text: str) -> Tally:
        """Some of the dice, as inside `count(…)`."""
        return self._tally("count", parse_formula(text, self._names))

    def resolved(self, formula: Formula, sheet_first: bool = False) -> Formula:
        self._terms += 1
        if self._terms > MAX_TERMS:
            raise Refusal("A roll's formulas may have {most} terms in all.", most=MAX_TERMS)
        if isinstance(formula, int | Tally):
            return formula
        if isinstance(formula, Fact):
            return self._name(formula.name, sheet_first)
        function, arguments = formula.function, formula.arguments
        wanted = 1 if function in _READINGS else _ARGUMENTS.get(function, len(arguments))
        if len(arguments) != wanted:
            raise Refusal(
                "`if` takes a condition and two values: `if(value > 0, value, 2)`."
                if function == "if"
                else "{function:code} takes one value.",
                function=function,
            )
        if function in _READINGS:
            return self._tally(_READINGS[function], arguments[0])
        return Apply(function, tuple([self.resolved(each, sheet_first) for each in arguments]))

    def _name(self, name: str, sheet_first: bool) -> Formula:
        key = name_key(name)
        if key in self._sheet and sheet_first:
            return Fact(FROM_SHEET + self._sheet[key])
        if key in self._facts:
            return Fact(self._facts[key])
        if key in self._pools:
            sums = tuple(Tally("sum", (at,)) for at in self._pools[key])
            return sums[0] if len(sums) == 1 else Apply("+", sums)
        if key in self._symbols and self._all:
            return Tally("count", self._all, symbol=self._symbols[key])
        if key in self._sheet:
            return Fact(FROM_SHEET + self._sheet[key])
        like = suggestion(self._names[each] for each in near_misses(key, self._names))
        raise Refusal(
            "{name:code} is not an option, a pool, a formula or a name on the sheet.", name=name
        ).plus(like)

    def _tally(self, how: How, argument: Formula) -> Tally:
        is_test = isinstance(argument, Apply) and argument.function in TESTS
        subject = argument.arguments[0] if isinstance(argument, Apply) and is_test else argument
        pools = self._pools.get(name_key(subject.name)) if isinstance(subject, Fact) else None
        if pools is None:
            raise Refusal(
                "Name a pool here, as in {example:code}. This roll has {pools:code and}."
                if self._pools
                else "No dice can be read here.",
                example=f"{how}({EVERY_POOL} >= 5)",
                pools=list(self._pools),
            )
        if not isinstance(argument, Apply):
            return Tally(how, pools)
        face = argument.arguments[1]
        symbol = self._symbols.get(name_key(face.name)) if isinstance(face, Fact) else None
        if symbol and how == "count" and argument.function == "=":
            return Tally(how, pools, symbol=symbol)
        return Tally(how, pools, argument.function, self.resolved(face))


def parts_of(formula: Formula) -> Iterator[Formula]:
    """A formula and all that is in it."""
    yield formula
    if type(formula) is Apply:
        for argument in formula.arguments:
            yield from parts_of(argument)
    elif type(formula) is Tally:
        yield from parts_of(formula.face)
    elif not isinstance(formula, int | Fact):
        assert_never(formula)


class Reads:
    """What formulas read in the end: the names of facts, and the places of pools."""

    def __init__(self, formulas: Mapping[str, Formula]) -> None:
        self._formulas = formulas
        self._known: dict[str, set[str | int]] = {}
        self._open: list[str] = []

    def of(self, *formulas: Formula) -> set[str | int]:
        found: set[str | int] = set()
        for part in (part for formula in formulas for part in parts_of(formula)):
            if isinstance(part, Fact):
                found |= self._of_fact(part.name)
            elif isinstance(part, Tally):
                found.update(part.pools)
        return found

    def _of_fact(self, name: str) -> set[str | int]:
        if name not in self._known:
            if name in self._open:
                loop = [*self._open[self._open.index(name) :], name]
                raise Refusal("A formula cannot depend on itself: {loop:code arrows}.", loop=loop)
            self._open.append(name)
            self._known[name] = {name, *self.of(self._formulas.get(name, 0))}
            self._open.pop()
        return self._known[name]
