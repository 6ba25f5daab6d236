"""Syntax to the neutral tree, for the notation that every game shares."""

from typing import assert_never

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.notation.modifiers import build_dice, keeps_of, pool_arithmetic
from bot.dice.notation.spelling import spell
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
)
from bot.dice.rolling.roller import constant, dice_count
from bot.dice.tree import (
    Call,
    Choice,
    Dice,
    Group,
    Labelled,
    Named,
    Negate,
    Node,
    Number,
    Product,
    Sum,
    has_dice,
)

_READ_AS_DIGITS = ("66", "666")


class Lowering:
    """Lowers one side or formula. A subclass says what names and keywords mean."""

    terms = 0
    """How many terms have been lowered, counting those inside formulas."""

    def __init__(self, tens_from_zero: bool, level: int = 0) -> None:
        self.tens_from_zero = tens_from_zero
        self.level = self.depth = level
        self.dice: list[Dice] = []
        """Every dice term met so far."""

    def name(self, name: Name) -> Node:
        raise NotImplementedError

    def keyword(self, keyword: Keyword) -> Node:
        if keyword.argument is not None:
            raise pool_arithmetic()
        raise Refusal("{word:code} only works in a check.", word=keyword.word)

    def check_label(self, link: Link) -> None:
        """Refuse a label that may have been meant as part of the sum."""
        if link.bare_label:
            raise Refusal(
                "To add {word:code}, write {term:code}. For a label, write {label:code}.",
                word=link.bare_label,
                term="+" + link.bare_label,
                label=f"[{link.bare_label}]",
            )

    def check_modifiers(self, term: DiceTerm, dice: Dice) -> None:
        """Take note of any that may not do what was meant."""

    def reach(self, depth: int, terms: int) -> None:
        """Count a depth and some more terms towards their limits, and refuse past either."""
        self.terms += terms
        if depth > self.depth:
            self.depth = depth
            if depth > limits.MAX_DEPTH + 1:
                raise limits.too_deep()
        if self.terms > limits.MAX_TERMS:
            raise limits.too_many_terms()

    def chain(self, chain: Chain) -> Node:
        self.level += 1
        self.reach(self.level, len(chain))
        terms: list[Node] = []
        factors: list[Node] = []
        operators = sign = ""
        for link in chain:
            atom = link.atom
            node = atom if type(atom) is Number else self.atom(atom)
            if link.label:
                self.check_label(link)
                node = Labelled(node, link.label)
            if link.operator in "*/":
                factors.append(node)
                operators += link.operator
                continue
            if operators:
                terms[-1], operators = _product(factors, operators, sign), ""
            factors, sign = [node], link.operator
            terms.append(Negate(node) if sign == "-" else node)
        if operators:
            terms[-1] = _product(factors, operators, sign)
        self.level -= 1
        return Sum(tuple(terms)) if len(terms) > 1 else terms[0]

    def atom(self, atom: Atom) -> Node:
        if type(atom) is DiceTerm:
            return self._digits(atom) if atom.sides in _READ_AS_DIGITS else self.dice_term(atom)
        if type(atom) is Name:
            return self.name(atom)
        if type(atom) is Number:
            return atom
        if type(atom) is Parens:
            return Group(self.chain(atom.chain))
        if type(atom) is Minus:
            return Negate(self.atom(atom.atom))
        if type(atom) is Function:
            return self._function(atom)
        if type(atom) is Braces:
            return self._braces(atom)
        if type(atom) is Keyword:
            return self.keyword(atom)
        assert_never(atom)

    def dice_term(self, term: DiceTerm) -> Dice:
        counted_by = None
        if isinstance(term.count, int):
            count = term.count
        elif has_dice(node := self.atom(term.count)):
            count, counted_by = 0, node
        else:
            count = dice_count(constant(node))
        if count > limits.MAX_DICE:
            raise limits.too_many_dice()
        dice = build_dice(term, count, counted_by, self.tens_from_zero)
        self.dice.append(dice)
        if term.modifiers:
            self.check_modifiers(term, dice)
        return dice

    def _digits(self, term: DiceTerm) -> Named:
        """Lower `d66` to a d6 for the tens and a d6 for the units."""
        die = "d" + term.sides
        if term.count != 1 or term.modifiers:
            raise Refusal(
                "{die:code} reads a d6 for each digit, so it takes no count or modifier. Repeat it "
                "with {repeated:code}, or write {plain:code} for a die with that many sides.",
                die=die,
                repeated="2x " + die,
                plain="d0" + term.sides,
            )
        *higher, units = [self.dice_term(DiceTerm(1, digit)) for digit in term.sides]
        scaled = [
            Product((dice, Number(10 ** (len(higher) - at))), "*") for at, dice in enumerate(higher)
        ]
        return Named(die, Sum((*scaled, units)), die, "dice")

    def _function(self, function: Function) -> Node:
        call = Call(function.name, tuple([self.chain(chain) for chain in function.arguments]))
        compares = function.name in ("min", "max", "avg")
        if compares and len(call.arguments) == 1:
            raise Refusal(
                "{typed:code} would do nothing: `{function}` needs two values, as in "
                "`{function}(d20, d20)`. To keep one die of several, write `2d20kh1` or `2d20kl1`.",
                typed=spell(call),
                function=function.name,
            )
        if not compares and len(call.arguments) > 1:
            raise Refusal(
                "`{function}` takes one value. Write decimals with a point: `1.5`.",
                function=function.name,
            )
        return call

    def _braces(self, braces: Braces) -> Node:
        return Choice(
            tuple([self.chain(chain) for chain in braces.options]),
            keeps_of(list(braces.modifiers), len(braces.options)),
            "".join(modifier.text for modifier in braces.modifiers),
        )


def _product(factors: list[Node], operators: str, sign: str) -> Node:
    product = Product(tuple(factors), operators)
    return Negate(product) if sign == "-" else product
