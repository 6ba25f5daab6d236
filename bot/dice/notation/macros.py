"""Writing macros out in full, before a roll is lowered."""

from collections.abc import Callable
from typing import assert_never

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.notation.syntax import (
    Atom,
    Braces,
    Chain,
    DiceTerm,
    Function,
    Keyword,
    Link,
    Minus,
    Name,
    Parens,
    RollSyntax,
    SideSyntax,
)
from bot.dice.tree import Number

Macro = tuple[str, tuple[RollSyntax, ...]]
"""A macro's name and its rolls."""


class Expansion:
    """Replaces the macros in a roll with their text.

    A macro that opens a roll brings its target, style and comment; elsewhere it is a term.
    """

    def __init__(self, find: Callable[[Name], Macro | None]) -> None:
        self._find = find
        self._open: list[str] = []
        self._terms = 0
        self._depth = 0
        self._marks: list[str] = []
        self._names: list[Name] = []

    def rolls(self, roll: RollSyntax) -> list[RollSyntax]:
        macro = self._leading(roll.left)
        if macro is None:
            right = self._side(roll.right) if roll.right else None
            return [replace(roll, left=self._side(roll.left), right=right)]
        name, bodies = macro
        bare = len(roll.left.chain) == 1 and not (roll.right or roll.left.options or roll.outcomes)
        if len(bodies) > 1 and not bare:
            raise Refusal(
                "{macro:code} is several rolls, so nothing can be added to it.", macro=name
            )
        right = self._side(roll.right) if roll.right else None
        return [
            replace(
                body,
                left=self._joined(body.left, roll.left),
                right=right or body.right,
                comparison=roll.comparison if right else body.comparison,
                repeat=body.repeat * roll.repeat,
                words=roll.words,
                doubt=roll.doubt or body.doubt,
                outcomes=roll.outcomes or body.outcomes,
                remark=roll.remark or ("" if roll.words else body.remark or body.words or name),
            )
            for body in self._inside(macro)
        ]

    def _inside(self, macro: Macro) -> list[RollSyntax]:
        name, bodies = macro
        if name in self._open:
            raise Refusal("The macro {macro:code} uses itself, so it would never end.", macro=name)
        self._open.append(name)
        self._deeper()
        rolls = []
        for body in bodies:
            rolls += self.rolls(body)
            if len(rolls) > limits.MAX_ROLLS:
                raise limits.too_many_rolls()
        self._depth -= 1
        self._open.pop()
        return rolls

    def _deeper(self) -> None:
        self._depth += 1
        if self._depth > limits.MAX_DEPTH:
            raise limits.too_deep()

    def _leading(self, side: SideSyntax) -> Macro | None:
        chain = side.chain
        if not chain or chain[0].operator != "+" or (len(chain) > 1 and chain[1].operator in "*/"):
            return None
        first = chain[0].atom
        return self._find(first) if isinstance(first, Name) else None

    def _joined(self, body: SideSyntax, typed: SideSyntax) -> SideSyntax:
        rest = self._written_out(replace(typed, chain=typed.chain[1:]))
        if body.invokes and rest.invokes:
            raise Refusal("That macro names its own game's roll, so leave the game's word out.")
        return SideSyntax(
            body.chain + rest.chain,
            rest.style or body.style,
            body.options + rest.options,
            body.marks + rest.marks,
            body.names + rest.names,
            invokes=body.invokes or rest.invokes,
            settings=body.settings + rest.settings,
            is_signed=body.is_signed or rest.is_signed,
        )

    def _side(self, side: SideSyntax) -> SideSyntax:
        macro = self._leading(side)
        return self._joined(self._only_side(macro), side) if macro else self._written_out(side)

    def _only_side(self, macro: Macro) -> SideSyntax:
        first, *others = self._inside(macro)
        if others or first.right or first.repeat != 1:
            raise _whole_roll(macro)
        return first.left

    def _written_out(self, side: SideSyntax) -> SideSyntax:
        outer = self._marks, self._names
        self._marks, self._names = list(side.marks), []
        chain = self._chain(side.chain)
        if side.settings:
            settings = [replace(each, chain=self._chain(each.chain)) for each in side.settings]
            side = replace(side, settings=tuple(settings))
        side = replace(side, chain=chain, marks=tuple(self._marks), names=tuple(self._names))
        self._marks, self._names = outer
        return side

    def _chain(self, chain: Chain) -> Chain:
        links: list[Link] = []
        for index, link in enumerate(chain):
            atom = self._atom(link.atom)
            scaled = index + 1 < len(chain) and chain[index + 1].operator in "*/"
            added = link.operator == "+" and not scaled and not link.label
            if added and isinstance(link.atom, Name) and isinstance(atom, Parens):
                links += atom.chain
            else:
                links.append(replace(link, atom=atom))
        return tuple(links)

    def _nested(self, chain: Chain) -> Chain:
        self._deeper()
        chain = self._chain(chain)
        self._depth -= 1
        return chain

    def _atom(self, atom: Atom) -> Atom:
        self._terms += 1
        if self._terms > limits.MAX_TERMS:
            raise limits.too_many_terms()
        match atom:
            case Name():
                return self._name(atom)
            case Parens():
                return Parens(self._nested(atom.chain))
            case Function():
                return replace(atom, arguments=tuple(map(self._nested, atom.arguments)))
            case Braces():
                return replace(atom, options=tuple(map(self._nested, atom.options)))
            case Minus():
                return Minus(self._atom(atom.atom))
            case Keyword(argument=argument):
                return atom if argument is None else replace(atom, argument=self._atom(argument))
            case DiceTerm(count=count):
                return atom if isinstance(count, int) else replace(atom, count=self._atom(count))
            case Number():
                return atom
        assert_never(atom)

    def _name(self, name: Name) -> Atom:
        macro = self._find(name)
        if macro is None:
            self._names.append(name)
            return name
        side = self._only_side(macro)
        if side.style or side.options or side.invokes or side.settings:
            raise _whole_roll(macro)
        self._marks += side.marks
        self._names += side.names
        return Parens(side.chain)


def _whole_roll(macro: Macro) -> Refusal:
    return Refusal(
        "The macro {macro:code} is a whole roll, so it must come first, as in {example:code}.",
        macro=macro[0],
        example=macro[0] + "+1",
    )
