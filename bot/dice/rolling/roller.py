"""Rolling the neutral tree."""

import math
from collections.abc import Callable
from functools import partial
from typing import assert_never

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
from bot.dice.steps import steps_of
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
        right = check.right
        assert right
        result = judge(check, left, self.roll_side(right))
        if check.left.second_chance or right.second_chance:
            roll = self.roll_side
            return with_second_chances(result, partial(roll, check.left), partial(roll, right))
        return result

    def roll_side(self, side: Side) -> Rolled:
        attempt = self.attempt(side)
        if side.twice:
            return settle(side, (attempt, self.attempt(side)))
        if side.mishap or side.omens or side.levels:
            return settle(side, (attempt,))
        return Rolled(attempt.total, (attempt,))

    def attempt(self, side: Side) -> Attempt:
        value = self.value(side.node)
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
        """Evaluate a node, throwing its dice from left to right."""
        if type(node) is Sum:
            return self._sum(node)
        if type(node) is Number:
            return node.numerator if node.denominator == 1 else node.value
        if type(node) is Dice:
            return self._dice(node)
        if type(node) is Negate:
            return -self.value(node.inner)
        if type(node) is Named or type(node) is Labelled or type(node) is Group:
            return self.value(node.inner)
        if type(node) is Product:
            return self._product(node)
        if type(node) is OpenDie:
            return self._open_die(node)
        if type(node) is Call:
            return FUNCTIONS[node.function]([self.value(each) for each in node.arguments])
        if type(node) is Choice:
            return self._choice(node)
        assert_never(node)

    def _draw(self, low: int, high: int, count: int) -> list[int]:
        self._room -= count
        if self._room < 0:
            raise limits.too_many_dice()
        return self._faces.draw(low, high, count)

    def _dice(self, dice: Dice) -> Exact:
        count = dice.count if dice.counted_by is None else dice_count(self.value(dice.counted_by))
        if steps := steps_of(dice):
            total, throw = throw_modified(dice, steps, count, self._draw)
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
            # Nearly every term is dice or a whole number, which need no trip through `value`.
            if type(term) is Dice:
                total += self._dice(term)
            elif type(term) is Number and term.denominator == 1:
                total += term.numerator
            else:
                total += self.value(term)
        return total if type(total) is int and abs(total) <= limits.MAX_VALUE else bounded(total)

    def _product(self, node: Product) -> Exact:
        value = self.value(node.factors[0])
        for at, operator in enumerate(node.operators, 1):
            value = multiply(value, operator, self.value(node.factors[at]))
        return value

    def _choice(self, node: Choice) -> Exact:
        values = [self.value(option) for option in node.options]
        chosen = set(kept(values, range(len(values)), node.keeps))
        self._options += tuple(index in chosen for index in range(len(values)))
        return bounded(sum(values[index] for index in chosen))


def constant(node: Node) -> Exact:
    """The value of a node that holds no dice."""
    return node.value if type(node) is Number else Roller().value(node)


def dice_count(value: Exact) -> int:
    if value < 0:
        raise Refusal(
            "That asks for {number:raw} dice. A count of dice cannot be negative.",
            number=decimal(value),
        )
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


def with_second_chances(
    result: Result, left_again: Callable[[], Rolled], right_again: Callable[[], Rolled]
) -> Result:
    """Roll again whichever side is behind, until that side has no second chance left.

    The left side is behind unless it succeeds or wins, so a tie is its to roll again.
    """
    check = result.check
    while True:
        left, right = result.left, result.right
        assert check.right
        assert right
        if not result.succeeded and check.left.second_chance and not left.replaced:
            left = replace(left_again(), replaced=left)
        elif result.succeeded and check.right.second_chance and not right.replaced:
            right = replace(right_again(), replaced=right)
        else:
            return result
        result = judge(check, left, right)
