"""Builds the syntax as the parser matches each of the grammar's rules."""

import re
from contextvars import ContextVar
from fractions import Fraction
from typing import Any, cast

from lark import Token, Transformer
from msgspec import Struct
from msgspec.structs import replace

from bot.core.markup import one_line
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.arithmetic import bounded
from bot.dice.notation.as_typed import habits
from bot.dice.notation.as_typed.comments import not_a_comment
from bot.dice.notation.as_typed.comparisons import COMPARISONS, split_at_target
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.as_typed.unreadable import unreadable
from bot.dice.notation.syntax import (
    Braces,
    Chain,
    DiceTerm,
    Doubt,
    Function,
    Keyword,
    Known,
    Link,
    Minus,
    Modifier,
    ModifierKind,
    Name,
    Parens,
    RollSyntax,
    Setting,
    SideSyntax,
)
from bot.dice.tree import Number

SIGNS = {"GAME_ROLL": "\x01", "OPTION": "\x02", "SWITCH": "\x03", "ARGUMENT": "\x04"}
"""What stands for the words of games in the text that the grammar reads."""
_NAME = re.compile(r'("[^"]+"|.+?)(?:\.(?! )("[^"]+"|[^.]+?))? *(?:@ *([-+]?[0-9]+))?')
_WORDS_AFTER = re.compile(r" +([^\W\d][^;#]*)")
_NOT_WORDS = re.compile(r"(vs|versus|against|dc|with|adv|advantage|dis|disadvantage|critonly)\b")
_SPACED_DICE = re.compile(r"[0-9] +d[0-9%]")
_SPACED_EXPLOSION = re.compile(r"(![!p]?) +(.+)")
_NO_LABEL = re.compile(r"[-+−–\d, ]+|.*\dd\d.*|d\d+")
_OTHER_LETTERS = re.compile("[wtкКдД]")
_ANY_DICE = re.compile(r"(?<![a-z_])d[0-9%]")


class Source(Struct, gc=False):
    """The text being parsed, and what has been seen of the current side."""

    typed: str
    shadow: str
    known: tuple[Known, ...]
    marks: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    compares: bool = False
    has_bare_label: bool = False
    doubt: Doubt | None = None


being_parsed: ContextVar[Source] = ContextVar("source")


def _typed(token: Token) -> str:
    return being_parsed.get().typed[token.start_pos : token.end_pos]


def _known(token: Token) -> Known:
    return next(each for each in being_parsed.get().known if each.start == token.start_pos)


def _modifier(token: Token) -> Modifier:
    if token.type == "POOL":
        being_parsed.get().marks += ("pool",)
    elif token.type == "COMPARE":
        being_parsed.get().compares = True
    elif token.type == "EXPLODE" and (spaced := _SPACED_EXPLOSION.fullmatch(token)):
        bang, test = spaced[1], spaced[2].replace(" ", "")
        raise Refusal(
            "{typed:code} could mean two things. Write {exploding:code} to explode on those faces, "
            "{counting:code} to count them, or {target:code} for a target.",
            typed=str(token),
            exploding=bang + test,
            counting=f"{bang} count{test}",
            target=f"{bang} vs {test}",
        ).retyped(token, bang + test, f"{bang} count{test}", f"{bang} vs {test}")
    text = token.replace(" ", "")
    if text == "!":
        habits.refuse_remark_after_bang(being_parsed.get().shadow, token.start_pos or 0)
    elif text[0] in "eitf":
        text = habits.our_spelling(text, being_parsed.get().shadow[: token.start_pos])
    return Modifier(cast(ModifierKind, token.type), text)


def _option(token: Token) -> str:
    return "critonly" if token.type == "CRITONLY" else "dis" if "dis" in token else "adv"


class ToSyntax(Transformer[Token, tuple[RollSyntax, ...]]):
    """One method for each alias of the grammar, and for each terminal that is an atom."""

    def stray_semicolon(self, parts: list[Any]) -> Any:
        return parts[0]

    def lone_chain(self, parts: list[Any]) -> tuple[RollSyntax, ...]:
        side, source = self.plain_side(parts), being_parsed.get()
        return self.roll([side]) if source.compares or source.doubt else (RollSyntax(side),)

    def roll(self, parts: list[Any]) -> tuple[RollSyntax, ...]:
        source = being_parsed.get()
        earlier: tuple[RollSyntax, ...] = ()
        sides: list[SideSyntax] = []
        tokens: dict[str, Token] = {}
        for part in parts:
            if type(part) is SideSyntax:
                sides.append(part)
            elif type(part) is tuple:
                earlier = part
            else:
                tokens[part.type] = part
        left, right = sides[0], sides[1] if len(sides) > 1 else None
        if joint := tokens.get("NEXT"):
            _refuse_comma_in_number(joint, earlier[-1])
        if first := tokens.get("TWICE_FIRST"):
            left = replace(left, options=(_option(first), *left.options))
        comparison = COMPARISONS[tokens["COMPARISON"]] if "COMPARISON" in tokens else None
        bare = comparison is not None and "VERSUS" not in tokens
        if source.compares or bare:
            source.compares = False
            left, comparison, right = split_at_target(left, comparison, right, bare)
        if right and len(right.chain) > 1:
            habits.refuse_range(right.chain)
        repeat, words, remark = tokens.get("REPEAT"), tokens.get("WORDS"), tokens.get("REMARK")
        if words and SIGNS["OPTION"] in words:
            advice = msg("Put the roll's options before any words.")
            raise not_a_comment(_typed(words), advice)
        if words and source.shadow[(at := words.start_pos or 0) - 1] != " ":
            if words[0].isalnum():
                raise unreadable(source.typed, at)
            if refusal := habits.foreign(source.shadow, at):
                raise refusal
        # In `attack #2` the sign is part of the comment.
        mark = 0 if words and remark and remark[1:2].strip() else 1
        roll = RollSyntax(
            left,
            right,
            comparison,
            int(repeat[:-1]) if repeat else 1,
            one_line(_typed(words)) if words else "",
            one_line(_typed(remark)[mark:]) if remark else "",
            source.doubt,
        )
        source.doubt = None
        return (*earlier, habits.with_words_read(roll) if words else roll)

    def plain_side(self, parts: list[Any]) -> SideSyntax:
        source = being_parsed.get()
        side = SideSyntax(parts[0], "", (), source.marks, source.names, source.has_bare_label)
        if len(parts) > 1:
            options = tuple([_option(each) for each in parts[1:] if type(each) is Token])
            settings = tuple([each for each in parts[1:] if type(each) is Setting])
            side = replace(side, options=options, settings=settings)
        source.has_bare_label = False
        source.marks = source.names = ()
        return side

    def styled_side(self, parts: list[Any]) -> SideSyntax:
        return habits.styled(self.plain_side([parts[1] or (), *parts[2:]]), parts[0])

    def game_side(self, parts: list[Any]) -> SideSyntax:
        side, known = self.plain_side([parts[1] or (), *parts[2:]]), _known(parts[0])
        is_signed = being_parsed.get().shadow[known.end :].lstrip().startswith("+")
        return replace(side, invokes=known.of, is_signed=is_signed)

    def bare_settings(self, parts: list[Any]) -> SideSyntax:
        return self.plain_side([(), *parts])

    def setting(self, parts: list[Any]) -> Setting:
        known = _known(parts[0])
        assert known.of
        return Setting(known.of, known.option, *parts[1:])

    def with_arguments(self, parts: list[Any]) -> Name:
        source = being_parsed.get()
        name = replace(source.names[-1], arguments=tuple(map(_typed, parts[1:])))
        source.names = (*source.names[:-1], name)
        return name

    def link(self, parts: list[Any]) -> Chain:
        flat: Chain = ()
        if type(parts[-1]) is Token:
            token = parts.pop()
            flat = (Link(token[0], Number(int(token[1:]))),)
        atom = parts.pop()
        if not parts:
            return (Link("+", atom), *flat)
        token = parts.pop()
        negative = token.count("-") % 2
        if token[0] in "+-":
            link = Link("+-"[negative], atom)
        else:
            link = Link(token[0], Minus(atom) if negative else atom)
        if not parts:
            source = being_parsed.get()
            source.doubt = source.doubt or habits.doubt_about_sign(source.shadow, token.start_pos)
            return (link, *flat)
        if len(token) == 2 and token[0] == token[1] and type(atom) is Number:
            habits.refuse_bonus_to_each(parts[0][-1], str(token))
        return (*parts[0], link, *flat)

    def bare_label(self, parts: list[Any]) -> Chain:
        *before, last = parts[0]
        being_parsed.get().has_bare_label = True
        return (*before, habits.bare_label(last, _typed(parts[1])))

    def label(self, parts: list[Any]) -> Chain:
        *before, last = parts[0]
        label = f"{last.label} {one_line(_typed(parts[1])[1:-1])}".strip()
        if _NO_LABEL.fullmatch(label):
            raise Refusal(
                "{label:code} is only a label, so it would not count. Use round brackets for "
                "arithmetic, or `#` for a comment.",
                label=f"[{label}]",
            )
        return (*before, replace(last, label=label))

    def NUMBER(self, text: Token) -> Number:
        if len(text) < 15 and "." not in text:
            return Number(int(text))
        return Number.of(bounded(Fraction(text)))

    def NAME(self, token: Token) -> Name:
        source = being_parsed.get()
        typed = _typed(token)
        pieces = _NAME.fullmatch(shadow(typed))
        assert pieces is not None
        first, second = (typed[slice(*pieces.span(group))].strip(' "“”„«»') for group in (1, 2))
        after = _WORDS_AFTER.match(source.shadow, token.end_pos or 0)
        words = source.typed[slice(*after.span(1))] if after else ""
        name = Name(
            second or first,
            first if second else "",
            int(pieces[3]) if pieces[3] else None,
            "" if after and _NOT_WORDS.match(after[1]) else words.strip(),
            quoted=token[0] == '"',
        )
        source.names += (name,)
        return name

    def DICE(self, token: Token) -> DiceTerm:
        count, _, sides = token.partition("d")
        if token[-1] == "}":
            sides = _typed(token)[token.index("{") :]
        elif not sides:
            count, sides = _OTHER_LETTERS.split(token)
        elif " " in token:
            _refuse_stray_count(token)
            sides = sides.strip()
        return DiceTerm(int(count) if count else 1, sides)

    def modified(self, parts: list[Any]) -> DiceTerm:
        term, token = parts
        return DiceTerm(term.count, term.sides, (*term.modifiers, _modifier(token)))

    def counted_dice(self, parts: list[Any]) -> DiceTerm:
        sides = _typed(parts[1]) if parts[1][-1] == "}" else parts[1]
        return DiceTerm(parts[0], sides[1:])

    def braces(self, parts: list[Any]) -> Braces:
        return Braces(parts[0], tuple(map(_modifier, parts[1:])))

    def aspect(self, parts: list[Any]) -> Keyword:
        if isinstance(parts[1], Keyword):
            raise Refusal("`aspect` takes a level from 1 to 5, as in `aspect 3`.")
        being_parsed.get().marks += ("aspect",)
        return Keyword("aspect", parts[1])

    def take_seven(self, _: list[Any]) -> Keyword:
        being_parsed.get().marks += ("take7",)
        return Keyword("take7")

    def parens(self, parts: list[Any]) -> Parens:
        return Parens(parts[1])

    def call(self, parts: list[Any]) -> Function:
        return Function(parts[0].rstrip(" ("), parts[1])

    def chains(self, parts: list[Chain]) -> tuple[Chain, ...]:
        return tuple(parts)


def _refuse_comma_in_number(joint: Token, before: RollSyntax) -> None:
    """Refuse `1,000d6`, whose comma may be part of a number."""
    source, last = being_parsed.get(), (before.right or before.left).chain[-1:]
    is_tight = joint == "," and source.shadow[joint.end_pos or 0].isdigit()
    if is_tight and last and type(last[0].atom) is Number:
        raise unreadable(source.typed, joint.start_pos or 0)


def _refuse_stray_count(token: Token) -> None:
    """Refuse `d20+5 d6`, where the 5 is likelier a bonus than a count of dice."""
    before = being_parsed.get().shadow[: token.start_pos].rpartition(";")[2]
    if _SPACED_DICE.search(token) and _ANY_DICE.search(before) and not _SPACED_DICE.search(before):
        count, die = token.split()
        raise Refusal(
            "{typed:code} could mean two things. Write {dice:code} for that many dice, {sum:code} "
            "to add one, or {rolls:code} for another roll.",
            typed=str(token),
            dice=count + die,
            sum=f"{count}+{die}",
            rolls=f"{count}; {die}",
        ).retyped(token, count + die, f"{count}+{die}", f"{count}; {die}")
