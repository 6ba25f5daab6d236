"""A game file's formulas and conditions, through the one grammar. Their names stay unresolved."""

from collections.abc import Mapping
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput

from bot.core.names import name_end, name_spans
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.arithmetic import bounded
from bot.dice.notation.as_typed.comparisons import COMPARISONS
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.as_typed.unreadable import place_of
from bot.dice.notation.grammar import parser_for
from bot.dice.notation.parser import blanked, checked
from bot.dice.schemes.scheme import Apply, Fact, Formula
from bot.dice.tree import Exact

_text: ContextVar[str] = ContextVar("formula")


def number(value: Exact) -> Formula:
    return int(value) if value.denominator == 1 else Apply("/", value.as_integer_ratio())


def negated(formula: Formula) -> Formula:
    return -formula if isinstance(formula, int) else Apply("-", (formula,))


def _paired(parts: list[Any]) -> Formula:
    """Apply the operators between the parts from left to right."""
    steps = zip(parts[1::2], parts[2::2], strict=True)
    joined: Formula = reduce(
        lambda left, step: Apply(str(step[0]), (left, step[1])), steps, parts[0]
    )
    return joined


class _ToFormula(Transformer[Token, Formula]):
    formula = all_of = product = staticmethod(_paired)

    def denial(self, parts: list[Any]) -> Formula:
        return Apply("not", (parts[1],))

    def test(self, parts: list[Any]) -> Formula:
        return Apply(COMPARISONS.get(parts[1], "!="), (parts[0], parts[2]))

    def sum(self, parts: list[Any]) -> Formula:
        rest = [self.signed(parts[at : at + 2]) for at in range(1, len(parts), 2)]
        return Apply("+", (parts[0], *rest))

    def signed(self, parts: list[Any]) -> Formula:
        inner: Formula = parts[1]
        return negated(inner) if parts[0] == "-" else inner

    def reading(self, parts: list[Any]) -> Formula:
        return Apply(parts[0].rstrip(" ("), tuple(parts[1:]))

    def NUMBER(self, text: Token) -> Formula:
        return number(bounded(Fraction(text)))

    def NAME(self, token: Token) -> Fact:
        return Fact(_text.get()[token.start_pos : token.end_pos].strip('"“”'))


@cache
def _lark() -> Lark:
    return parser_for("formula", _ToFormula())


def parse_formula(text: str, names: Mapping[str, str]) -> Formula:
    """`names` is those that it may use, by key, so that one of several words is read whole."""
    text = checked(text)
    shadowed = shadow(text)
    spans = name_spans(shadowed, lambda plain, at: name_end(plain, at, names.get))
    _text.set(text)
    try:
        formula: Formula = _lark().parse(blanked(shadowed, spans))  # type: ignore[assignment]
    except UnexpectedInput as error:
        rest = text[place_of(error, text) :]
        raise Refusal(
            "I can't read {formula:code} from {rest:code30} on. A formula has numbers, names, "
            "`+ - * /`, comparisons, `and`, `or` and `not`."
            if rest
            else "{formula:code} stops short. Finish it, or close its bracket.",
            formula=text,
            rest=rest,
        ) from None
    _refuse_deep(formula)
    return formula


def _refuse_deep(formula: Formula) -> None:
    level = [formula]
    for _ in range(limits.MAX_DEPTH):
        level = [part for each in level if type(each) is Apply for part in each.arguments]
    if level:
        raise limits.too_deep()
