"""Text to syntax, through the one grammar."""

import re
from functools import cache

from lark import Lark, UnexpectedInput
from msgspec.structs import replace

from bot.core.names import Spans
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.memo import BYTES_A_LETTER, Memo
from bot.dice.notation.as_typed.plain import shadow, tidy
from bot.dice.notation.as_typed.unreadable import place_of, unreadable
from bot.dice.notation.building import SIGNS, Source, ToSyntax, being_parsed
from bot.dice.notation.grammar import parser_for
from bot.dice.notation.syntax import (
    Known,
    RollSyntax,
)

_SAYS_ROLL = re.compile(r"[/!]?r(oll)? +(?=\d* ?[dx#][ \d%]|stress|calm|aspect)", re.IGNORECASE)
_BRACKETS = re.compile(r"[({]|[)}]")
_BEFORE_ARGUMENT = re.compile(",(?= *\x04)")
OUTCOMES = " outcomes:"


@cache
def _lark() -> Lark:
    return parser_for("start", ToSyntax())


def checked(text: str) -> str:
    """Tidy a text for `parse` and drop a leading `/roll`. Refuse one that is too long."""
    if len(text) > limits.MAX_LENGTH:
        raise Refusal(
            "That is {length:,} characters; a roll may have {most:,}.",
            length=len(text),
            most=limits.MAX_LENGTH,
        )
    text = tidy(text)
    return text[said.end() :] if (said := _SAYS_ROLL.match(text)) else text


def blanked(shadowed: str, names: Spans) -> str:
    """A text's shadow, with underscores for the names that the grammar cannot delimit."""
    for start, end in names:
        shadowed = shadowed[:start] + "_" * (end - start) + shadowed[end:]
    if len(shadowed) > 2 * limits.MAX_DEPTH:
        _refuse_deep_brackets(shadowed)
    return shadowed


def parse(
    text: str, names: Spans = (), known: tuple[Known, ...] = (), plain: str = ""
) -> tuple[RollSyntax, ...]:
    """Parse a `checked` text, given where it has awkward names and the words of games.

    `plain` is its shadow, if that is at hand.
    """
    plain = plain or shadow(text)
    if ":" in text and (at := plain.find(OUTCOMES)) > 0:
        return _with_outcomes(text, at, names, known)
    shadowed = blanked(plain, names)
    if known:
        shadowed = _with_signs(shadowed, known)
    being_parsed.set(Source(text, shadowed, known))
    try:
        rolls: tuple[RollSyntax, ...] = _lark().parse(shadowed)  # type: ignore[assignment]
    except UnexpectedInput as error:
        raise unreadable(text, place_of(error, text)) from None
    return rolls


def _with_signs(shadowed: str, known: tuple[Known, ...]) -> str:
    for each in known:
        signs = SIGNS[each.terminal] * (each.end - each.start)
        shadowed = shadowed[: each.start] + signs + shadowed[each.end :]
    return _BEFORE_ARGUMENT.sub(" ", shadowed)


def _with_outcomes(
    text: str, at: int, names: Spans, known: tuple[Known, ...]
) -> tuple[RollSyntax, ...]:
    names = tuple(each for each in names if each[1] <= at)
    roll, *more = parse(text[:at], names, tuple(each for each in known if each.end <= at))
    if more:
        raise Refusal("Outcomes go with one roll, and that is several.")
    return (replace(roll, outcomes=text[at + len(OUTCOMES) :].strip() or ";"),)


_parsed = Memo[tuple[str, Spans, tuple[Known, ...]], tuple[RollSyntax, ...]](
    lambda key: parse(*key), lambda key, _: (BYTES_A_LETTER * len(key[0]), ()), 8_000_000
)


def parse_cached(
    text: str, names: Spans = (), known: tuple[Known, ...] = ()
) -> tuple[RollSyntax, ...]:
    return _parsed[text, names, known]


def _refuse_deep_brackets(text: str) -> None:
    depth = 0
    for bracket in _BRACKETS.findall(text):
        depth += 1 if bracket in "({" else -1
        if depth > limits.MAX_DEPTH:
            raise limits.too_deep()
