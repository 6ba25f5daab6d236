"""Rolling the neutral tree."""

import math
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.arithmetic import (
    FUNCTIONS,
    ROUNDINGS,
    bounded,
    decimal,
    kept,
    margin_of,
    mishap_of,
    multiply,
    outcome_of,
)
from bot.dice.rolling.faces import FAIR, Faces
from bot.dice.rolling.results import ADDED, EXPLODED, SUBTRACTED, Attempt, Result, Rolled, Throw
from bot.dice.rolling.throwing import throw_modified
from bot.dice.tree import (
    Call,
    Check,
    Choice,
    Dice,
    Exact,
    Group,
    Labelled,
    Named,
    Negate,
    Node,
    Number,
    OpenDie,
    Product,
    Side,
    Sum,
)


class Roller:
    """Rolls checks from one source of faces, on one budget of dice."""

    __slots__ = ("_faces", "_options", "_room", "_throws")

    def __init__(self, faces: Faces = FAIR) -> None:
        self._faces = faces
        self._room = limits.MAX_DICE
        self._throws: list[Throw] = []
        self._options: tuple[bool, ...] = ()

    def roll(self, check: Check) -> Result:
        left = self.roll_side(check.left)
        if check.right is None:
            return Result(check, left)
        return self.answer(check, left)

    def answer(self, check: Check, left: Rolled) -> Result:
        """Roll the right side against a left that has been rolled, then take any second chances."""
        assert check.right
        result = judge(check, left, right := self.roll_side(check.right))
        if check.left.second_chance and not result.succeeded:
            left = replace(self.roll_side(check.left), replaced=left)
            result = judge(check, left, right)
        if check.right.second_chance and result.succeeded:
            result = judge(check, left, replace(self.roll_side(check.right), replaced=right))
        return result

    def roll_side(self, side: Side) -> Rolled:
        attempt = self.attempt(side)
        if side.twice:
            return settle(side, (attempt, self.attempt(side)))
        if side.mishap or side.omens or side.levels:
            return settle(side, (attempt,))
        return Rolled(attempt.total, (attempt,))

    def attempt(self, side: Side) -> Attempt:
        node = side.node
        value = _EVALUATE[type(node)](self, node)
        throws, self._throws = self._throws, []
        if type(value) is int and not self._options:
            return Attempt(value, throws)
        options, self._options = self._options, ()
        return Attempt(
            ROUNDINGS[side.rounding](value),
            throws,
            "" if value.denominator == 1 else decimal(value),
            tuple(index for index, was_kept in enumerate(options) if not was_kept),
        )

    def value(self, node: Node) -> Exact:
        return _EVALUATE[type(node)](self, node)

    def _draw(self, low: int, high: int, count: int) -> list[int]:
        self._room -= count
        if self._room < 0:
            raise limits.too_many_dice()
        return self._faces.draw(low, high, count)

    def _dice(self, dice: Dice) -> Exact:
        count = dice.count if dice.counted_by is None else dice_count(self.value(dice.counted_by))
        if dice.keeps or dice.explode or dice.reroll or dice.scores or dice.clamp:
            total, throw = throw_modified(dice, count, self._draw)
            self._throws.append(throw)
            return total
        faces = self._draw(dice.low, dice.high, count)
        self._throws.append(Throw(dice.low, dice.high, faces))
        return sum(faces)

    def _open_die(self, die: OpenDie) -> Exact:
        faces = self._draw(die.low, die.high, 1)
        marks = [0]
        if faces[0] in (die.low, die.high):
            joined = ADDED if faces[0] == die.high else SUBTRACTED
            while len(faces) == 1 or faces[-1] == die.high:
                marks[-1] |= EXPLODED
                faces += self._draw(die.low, die.high, 1)
                marks.append(joined)
        self._throws.append(Throw(die.low, die.high, faces, marks))
        return faces[0] + sum(faces[1:]) * (1 if faces[0] == die.high else -1)

    def _sum(self, node: Sum) -> Exact:
        total: Exact = 0
        for term in node.terms:
            total += _EVALUATE[type(term)](self, term)
        return total if type(total) is int and abs(total) <= limits.MAX_VALUE else bounded(total)

    def _product(self, node: Product) -> Exact:
        value = self.value(node.factors[0])
        for at, operator in enumerate(node.operators, 1):
            value = multiply(value, operator, self.value(node.factors[at]))
        return value

    def _call(self, node: Call) -> Exact:
        return FUNCTIONS[node.function]([self.value(argument) for argument in node.arguments])

    def _choice(self, node: Choice) -> Exact:
        values = [self.value(option) for option in node.options]
        chosen = set(kept(values, range(len(values)), node.keeps))
        self._options += tuple(index in chosen for index in range(len(values)))
        return bounded(sum(values[index] for index in chosen))

    def _number(self, node: Number) -> Exact:
        return node.numerator if node.denominator == 1 else node.value

    def _negate(self, node: Negate) -> Exact:
        return -self.value(node.inner)

    def _inner(self, node: Named | Group | Labelled) -> Exact:
        return _EVALUATE[type(node.inner)](self, node.inner)


_EVALUATE: dict[type, Callable[[Roller, Any], Exact]] = {
    Number: Roller._number,
    Dice: Roller._dice,
    OpenDie: Roller._open_die,
    Sum: Roller._sum,
    Product: Roller._product,
    Call: Roller._call,
    Choice: Roller._choice,
    Negate: Roller._negate,
    Named: Roller._inner,
    Group: Roller._inner,
    Labelled: Roller._inner,
}


def constant(node: Node) -> Exact:
    """The value of a node that holds no dice."""
    return node.value if type(node) is Number else Roller().value(node)


def dice_count(value: Exact) -> int:
    if value < 0:
        raise Refusal(f"That asks for {decimal(value)} dice. A count of dice cannot be negative.")
    return math.floor(value)


def settle(side: Side, attempts: tuple[Attempt, ...]) -> Rolled:
    """Keep the attempt that counts, and flag it."""
    first, last = attempts[0].total, attempts[-1].total
    index = int(last > first if side.twice == "highest" else last < first)
    total, throws = attempts[index].total, attempts[index].throws
    flags = []
    for omen in side.omens:
        if omen.faces == tuple(throws[0].faces):
            flags.append(omen.name)
    for level in side.levels:
        if level.totals[0] <= total <= level.totals[1]:
            flags.append(level.name)
    if mishap := mishap_of(side, total):
        flags.append(mishap)
    return Rolled(total, attempts, index, tuple(flags))


def judge(check: Check, left: Rolled, right: Rolled) -> Result:
    margin = margin_of(left.total, check.comparison, right.total)
    return Result(check, left, right, margin, outcome_of(check, left.total, margin))
