"""Text to syntax, through the one grammar."""

import re
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken
from msgspec.structs import replace

from bot.dice import limits
from bot.dice.arithmetic import bounded
from bot.dice.comments import advice_on
from bot.dice.comparisons import COMPARISONS, split_at_target
from bot.dice.names import Spans
from bot.dice.plain import shadow, tidy
from bot.dice.syntax import (
    Atom,
    Braces,
    Chain,
    DiceTerm,
    Function,
    Keyword,
    Link,
    Minus,
    Modifier,
    Name,
    Parens,
    RollSyntax,
    SideSyntax,
)
from bot.dice.tree import Comparison, Number
from bot.markup import code, one_line
from bot.refusal import Refusal

_NAME = re.compile(r'("[^"]+"|.+?)(?:\.(?! )("[^"]+"|[^.]+?))? *(?:@ *([-+]?[0-9]+))?')
_WORDS_AFTER = re.compile(r" +([^\W\d][^;#]*)")
_NOT_WORDS = re.compile(r"(vs|versus|dc|with|adv|advantage|dis|disadvantage|critonly)\b")
_SAYS_ROLL = re.compile(r"[/!]?r(oll)? +(?=\d* ?[dx#][ \d%]|stress|calm|aspect)", re.IGNORECASE)
_BRACKETS = re.compile(r"[({]|[)}]")
_SPACED_DICE = re.compile(r"[0-9] +d[0-9%]")
_ANY_DICE = re.compile(r"(?<![a-z_])d[0-9%]")

Target = tuple[Comparison | None, SideSyntax, bool]


class _Source:
    """The text being parsed, and what has been seen of the current side."""

    __slots__ = ("compares", "marks", "names", "shadow", "typed")

    def __init__(self, typed: str, shadowed: str) -> None:
        self.typed = typed
        self.shadow = shadowed
        self.marks: tuple[str, ...] = ()
        self.names: tuple[Name, ...] = ()
        self.compares = False


_source: ContextVar[_Source] = ContextVar("source")


def _typed(token: Token) -> str:
    return _source.get().typed[token.start_pos : token.end_pos]


def _modifiers(tokens: list[Token]) -> tuple[Modifier, ...]:
    source = _source.get()
    for token in tokens:
        if token.type == "POOL":
            source.marks += ("pool",)
        elif token.type == "COMPARE":
            source.compares = True
        elif token.type == "EXPLODE" and (spaced := re.fullmatch(r"(![!p]?) +(.+)", token)):
            bang, test = spaced[1], spaced[2].replace(" ", "")
            raise Refusal(
                f"{code(token)} could mean two things. Write {code(bang + test)} to explode on "
                f"those faces, {code(f'{bang} count{test}')} to count them, or "
                f"{code(f'{bang} vs {test}')} for a target."
            )
    return tuple([Modifier(token.type, token.replace(" ", "")) for token in tokens])


def _side(style: str, chain: Chain, option_tokens: list[Token]) -> SideSyntax:
    source = _source.get()
    marks, names = source.marks, source.names
    source.marks = source.names = ()
    if not style and not option_tokens:
        return SideSyntax(chain, "", (), marks, names)
    options = tuple(
        "critonly" if token.type == "CRITONLY" else "dis" if "dis" in token else "adv"
        for token in option_tokens
    )
    return SideSyntax(chain, style, options, (*marks, style) if style else marks, names)


class _ToSyntax(Transformer[Token, tuple[RollSyntax, ...]]):
    """One method for each rule or alias of the grammar."""

    def first_roll(self, parts: list[Any]) -> tuple[RollSyntax, ...]:
        return (parts[0],)

    def next_roll(self, parts: list[Any]) -> tuple[RollSyntax, ...]:
        return (*parts[0], parts[1])

    def stray_semicolon(self, parts: list[Any]) -> Any:
        return parts[0]

    def roll(self, parts: list[Any]) -> RollSyntax:
        repeat, left, target, words, remark = parts
        source = _source.get()
        comparison, right, bare = target or (None, None, False)
        if source.compares or bare:
            source.compares = False
            left, comparison, right = split_at_target(left, comparison, right, bare)
        if not (repeat or words or remark):
            return RollSyntax(left, right, comparison)
        if words and source.shadow[words.start_pos - 1] != " " and words[0].isalnum():
            raise _unreadable(source.typed, words.start_pos)
        return RollSyntax(
            left,
            right,
            comparison,
            int(repeat[:-1]) if repeat else 1,
            one_line(_typed(words)) if words else "",
            one_line(_typed(remark)[1:]) if remark else "",
        )

    def target(self, parts: list[Any]) -> Target:
        return COMPARISONS[parts[1]] if parts[1] else None, parts[2], False

    def bare_target(self, parts: list[Any]) -> Target:
        return COMPARISONS[parts[0]], parts[1], True

    def plain_side(self, parts: list[Any]) -> SideSyntax:
        return _side("", parts[0], parts[1:])

    def styled_side(self, parts: list[Any]) -> SideSyntax:
        return _side("stress" if parts[0][0] == "s" else "calm", parts[1] or (), parts[2:])

    def first_link(self, parts: list[Any]) -> Chain:
        return (Link("+", parts[0]),)

    def signed_link(self, parts: list[Any]) -> Chain:
        return (Link("+-"[parts[0].count("-") % 2], parts[1]),)

    def next_link(self, parts: list[Any]) -> Chain:
        chain, token, atom = parts
        negative = token.count("-") % 2
        if token[0] in "+-":
            return (*chain, Link("+-"[negative], atom))
        return (*chain, Link(token[0], Minus(atom) if negative else atom))

    def flat_link(self, parts: list[Any]) -> Chain:
        chain, token = parts
        return (*chain, Link(token[0], Number(int(token[1:]))))

    def label(self, parts: list[Any]) -> Chain:
        *before, last = parts[0]
        label = f"{last.label} {one_line(_typed(parts[1])[1:-1])}".strip()
        if re.fullmatch(r"[-+−–\d, ]+|.*\dd\d.*|d\d+", label):
            raise Refusal(
                f"{code(f'[{label}]')} is only a label, so it would not count. Use round "
                "brackets for arithmetic, or `#` for a comment."
            )
        return (*before, replace(last, label=label))

    def number(self, parts: list[Any]) -> Number:
        text = parts[0]
        if len(text) < 15 and "." not in text:
            return Number(int(text))
        return Number.of(bounded(Fraction(text)))

    def name(self, parts: list[Any]) -> Name:
        token, source = parts[0], _source.get()
        typed = _typed(token)
        pieces = _NAME.fullmatch(shadow(typed))
        assert pieces is not None
        first, second = (typed[slice(*pieces.span(group))].strip(' "“”„«»') for group in (1, 2))
        after = _WORDS_AFTER.match(source.shadow, token.end_pos)
        words = source.typed[slice(*after.span(1))] if after else ""
        name = Name(
            second or first,
            first if second else "",
            int(pieces[3]) if pieces[3] else None,
            "" if after and _NOT_WORDS.match(after[1]) else words.strip(),
        )
        source.names += (name,)
        return name

    def dice(self, parts: list[Any]) -> DiceTerm:
        token = parts[0]
        count, _, sides = token.partition("d")
        if " " in token:
            _refuse_stray_count(token)
            sides = sides.strip()
        modifiers = _modifiers(parts[1:]) if len(parts) > 1 else ()
        return DiceTerm(int(count) if count else 1, sides, modifiers)

    def counted_dice(self, parts: list[Any]) -> DiceTerm:
        return DiceTerm(parts[0], parts[1][1:], _modifiers(parts[2:]))

    def bracketed(self, parts: list[Atom]) -> Atom:
        return parts[0]

    def braces(self, parts: list[Any]) -> Braces:
        return Braces(parts[0], _modifiers(parts[1:]))

    def aspect(self, parts: list[Any]) -> Keyword:
        if isinstance(parts[1], Keyword):
            raise Refusal("`aspect` takes a level from 1 to 5, as in `aspect 3`.")
        _source.get().marks += ("aspect",)
        return Keyword("aspect", parts[1])

    def take_seven(self, _: list[Any]) -> Keyword:
        _source.get().marks += ("take7",)
        return Keyword("take7")

    def parens(self, parts: list[Any]) -> Parens:
        return Parens(parts[0])

    def call(self, parts: list[Any]) -> Function:
        return Function(parts[0].rstrip(" ("), parts[1])

    def chains(self, parts: list[Chain]) -> tuple[Chain, ...]:
        return tuple(parts)


def _refuse_stray_count(token: Token) -> None:
    """In `d20+5 d6` the 5 is likelier a bonus than a count of dice."""
    before = _source.get().shadow[: token.start_pos].rpartition(";")[2]
    if _SPACED_DICE.search(token) and _ANY_DICE.search(before) and not _SPACED_DICE.search(before):
        count, die = token.split()
        raise Refusal(
            f"{code(token)} could mean two things. Write {code(count + die)} for that many dice, "
            f"{code(f'{count}+{die}')} to add one, or {code(f'{count}; {die}')} for another roll."
        )


@cache
def _lark() -> Lark:
    grammar = files("astragal_grammar").joinpath("roll.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_ToSyntax())


def checked(text: str) -> str:
    """The text that `parse` takes."""
    if len(text) > limits.MAX_LENGTH:
        raise Refusal(f"That is {len(text):,} characters; a roll may have {limits.MAX_LENGTH:,}.")
    text = tidy(text)
    return text[said.end() :] if (said := _SAYS_ROLL.match(text)) else text


def parse(text: str, names: Spans = ()) -> tuple[RollSyntax, ...]:
    """The rolls in a `checked` text, given where its awkward names are."""
    shadowed = shadow(text)
    for start, end in names:
        shadowed = shadowed[:start] + "_" * (end - start) + shadowed[end:]
    if len(text) > 2 * limits.MAX_DEPTH:
        _refuse_deep_brackets(shadowed)
    _source.set(_Source(text, shadowed))
    try:
        rolls: tuple[RollSyntax, ...] = _lark().parse(shadowed)  # type: ignore[assignment]
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        raise _unreadable(text, len(text) if ended else error.pos_in_stream or 0) from None
    return rolls


parse_cached = lru_cache(maxsize=2048)(parse)


def _refuse_deep_brackets(text: str) -> None:
    depth = 0
    for bracket in _BRACKETS.findall(text):
        depth += 1 if bracket in "({" else -1
        if depth > limits.MAX_DEPTH:
            raise limits.too_deep()


def _unreadable(text: str, at: int) -> Refusal:
    before, rest = text[:at].strip(), text[at:].strip()
    if not text:
        return Refusal("There is nothing to roll. Try `2d6+3` or `d20`.")
    if not before:
        return Refusal(f"A roll cannot start with {code(rest, 20)}. Try `2d6+3` or `d20`.")
    place = code(before if len(before) <= 40 else "…" + before[-40:])
    plain = shadow(before)
    unclosed = [pair for pair in ("()", "{}") if plain.count(pair[0]) > plain.count(pair[1])]
    if not rest and unclosed and plain[-1] not in "+-*/(,{":
        return Refusal(f"{place} is missing its closing `{unclosed[0][1]}`.")
    if not rest:
        last = re.findall(r"[a-z]+\.?$|[<>=]+$|.$", plain)[0]
        return Refusal(f"{place} stops short after {code(last)}. Add a number or dice there.")
    if rest[0] in ")}" and not unclosed:
        return Refusal(f"The `{rest[0]}` after {place} closes nothing. Remove it, or open it.")
    return Refusal(f"I can't read {code(rest, 30)} after {place}. {advice_on(rest)}")
