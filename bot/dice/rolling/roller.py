"""Rolling the neutral tree."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from msgspec.structs import replace

from bot.core.message import term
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
from bot.dice.schemes.facts import facts_of, readers_of, whole
from bot.dice.schemes.grading import graded
from bot.dice.schemes.scheme import TOTAL, VALUE, Scheme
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

_NATURALS = {20: (term("natural 20"),), 1: (term("natural 1"),)}


class Roller:
    """Rolls checks from one source of faces, on one budget of dice."""

    __slots__ = ("_faces", "_options", "_room", "_throws")

    def __init__(self, faces: Faces = FAIR) -> None:
        self._faces = faces
        self._room = limits.MAX_DICE
        self._throws: list[Throw] = []
        self._options: tuple[bool, ...] = ()

    @property
    def faces(self) -> Faces:
        return self._faces

    def roll(self, check: Check) -> Result:
        left = self.roll_side(check.left)
        if check.right is None:
            return judge(check, left, None) if check.left.scheme else Result(check, left)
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
        if side.mishap or side.omens or side.levels or side.symbols:
            return settle(side, (attempt,))
        return Rolled(attempt.total, (attempt,), 0, _natural(attempt) if side.has_lone_d20 else ())

    def attempt(self, side: Side) -> Attempt:
        if side.scheme:
            return self.pooled(side, side.scheme)
        node = side.node
        if type(node) is Number and node.denominator == 1:
            return Attempt(node.numerator, [])
        value = self._sum(node) if type(node) is Sum else self.value(node)
        throws, self._throws = self._throws, []
        if type(value) is int and not self._options:
            return Attempt(value, throws)
        unrounded = "" if value.denominator == 1 else decimal(value)
        return Attempt(ROUNDINGS[side.rounding](value), throws, unrounded, self._dropped())

    def _dropped(self) -> tuple[int, ...]:
        options, self._options = self._options, ()
        return tuple([index for index, was_kept in enumerate(options) if not was_kept])

    def pooled(self, side: Side, scheme: Scheme, sources: Sequence[Faces] = ()) -> Attempt:
        """Throw a scheme's pools. `sources` gives each, and then the value, faces of its own."""
        readers, sums, rounded = readers_of(scheme), list[int](), ROUNDINGS[side.rounding]
        facts = facts_of(readers.formulas, side.given, self._throws, sums)
        if not scheme.value_last:
            facts[VALUE] = rounded(self.value(side.node))
        for at, dice in enumerate(side.pools):
            self._faces = sources[at] if sources else self._faces
            sums.append(self._throw(dice, max(0, math.floor(readers.counts[at](facts)))))
        if scheme.value_last:
            self._faces = sources[-1] if sources else self._faces
            facts[VALUE] = rounded(self.value(side.node))
        total, throws, self._throws = whole(facts[TOTAL]), self._throws, []
        dropped = self._dropped() if self._options else ()
        return Attempt(total, throws, "", dropped, (*sums, int(facts[VALUE])))

    def value(self, node: Node) -> Exact:
        """Evaluate a node, throwing its dice from left to right."""
        if type(node) is Sum:
            return self._sum(node)
        if type(node) is Number:
            return node.numerator if node.denominator == 1 else node.value
        if type(node) is Dice:
            return self._throw(node, node.count)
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

    def _throw(self, dice: Dice, count: int) -> int:
        if dice.counted_by:
            count = dice_count(self.value(dice.counted_by))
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
        for each in node.terms:
            # Nearly every term is dice or a whole number, which need no trip through `value`.
            if type(each) is Dice:
                total += self._throw(each, each.count)
            elif type(each) is Number and each.denominator == 1:
                total += each.numerator
            else:
                total += self.value(each)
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
    flags = [*_natural(attempts[index])] if side.has_lone_d20 else []
    for omen in side.omens:
        if omen.faces == tuple(throws[0].faces):
            flags.append(omen.name)
    for level in side.levels:
        if level.totals[0] <= total <= level.totals[1]:
            flags.append(level.name)
    if mishap := mishap_of(side, total):
        flags.append(mishap)
    shown = [symbol for throw in throws for symbol in throw.symbols()] if side.symbols else ()
    counts = tuple(Counter(shown).most_common()) if shown else ()
    return Rolled(total, attempts, index, tuple(flags), counts=counts)


def _natural(attempt: Attempt) -> tuple[str, ...]:
    """The flag for a 20 or a 1 on an attempt's only d20."""
    for throw in attempt.throws:
        if throw.high == 20 and throw.low == 1 and throw.faces:
            if 20 not in throw.faces and 1 not in throw.faces:
                break
            return _NATURALS.get(throw.faces[throw.standing()[0] if throw.marks else 0], ())
    return ()


def judge(check: Check, left: Rolled, right: Rolled | None) -> Result:
    if check.left.scheme or (check.right and check.right.scheme):
        return graded(check, left, right)
    if right is None:
        return Result(check, left)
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
