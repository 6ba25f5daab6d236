"""What came of a roll. Stored as it is: fields may be added, never renamed or removed."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.dice.arithmetic import margin_of, outcome_of
from bot.dice.tree import GOOD, Check, Face, Outcome

# Marks on a face, combined as bits.
REROLLED: Final = 1
EXPLODED: Final = 2
DROPPED: Final = 4
ADDED: Final = 8  # to the die before it
SUBTRACTED: Final = 16
HIT: Final = 32
DOUBLE_HIT: Final = 64
MISS: Final = 128
_CHANGES_VALUES = (REROLLED | DROPPED | ADDED).__and__


class Throw(Frozen, frozen=True):
    """Every face that one dice term drew, in order."""

    low: int
    high: int
    faces: list[int]
    marks: list[int] | None = None
    counted_as: dict[int, int] | None = None
    """By position, where a clamp or penetration changed a die's value."""
    listed: tuple[Face, ...] = ()
    """For a die with listed faces, whose places are then the `faces`."""

    def standing(self) -> list[int]:
        """The positions of the faces that count."""
        marks = self.marks or [0] * len(self.faces)
        return [at for at, mark in enumerate(marks) if not mark & (REROLLED | DROPPED)]

    def values(self) -> list[int]:
        """What each die that counts came to, before any scoring."""
        if self.marks is None:
            return self.faces
        if not (self.listed or self.counted_as or any(map(_CHANGES_VALUES, self.marks))):
            return self.faces
        values: list[int] = []
        changed = self.counted_as or {}
        for at in self.standing():
            face = self.listed[self.faces[at] - 1].value if self.listed else self.faces[at]
            if self.marks[at] & ADDED:
                face += values.pop()
            values.append(changed.get(at, face))
        return values

    def symbols(self) -> list[str]:
        places = map(self.faces.__getitem__, self.standing() if self.listed else ())
        return [symbol for place in places for symbol in self.listed[place - 1].symbols]


class Attempt(Frozen, frozen=True):
    total: int
    throws: list[Throw]
    unrounded: str = ""
    dropped: tuple[int, ...] = ()
    """Which options in braces were dropped, numbered in the order that they finish."""
    sums: tuple[int, ...] = ()
    """With a scheme: what each pool came to, and then the main value."""


class Rolled(Frozen, frozen=True):
    """One side of a check. Rolled twice, it has two attempts."""

    total: int
    attempts: tuple[Attempt, ...]
    kept: int = 0
    flags: tuple[str, ...] = ()
    replaced: "Rolled | None" = None
    """The failed roll that a second chance took the place of."""
    degree: str = ""
    counts: tuple[tuple[str, int], ...] = ()
    """How many there are of each word on the dice, and of a flag or degree that came up twice."""

    @property
    def rolls(self) -> "tuple[Rolled, ...]":
        """The roll that was replaced, if any, and then this one."""
        return (self.replaced, self) if self.replaced else (self,)

    def throws(self) -> list[Throw]:
        """Every throw that the side made, in order, whether or not it counted."""
        return [throw for each in self.rolls for made in each.attempts for throw in made.throws]


_FOR_THE_OTHER: dict[Outcome | None, Outcome] = {"win": "lose", "lose": "win"}


class Result(Frozen, frozen=True):
    check: Check
    left: Rolled
    right: Rolled | None = None
    margin: int | None = None
    outcome: Outcome | None = None

    @property
    def total(self) -> int:
        return self.left.total

    @property
    def target(self) -> int | None:
        return self.right.total if self.right else None

    @property
    def flags(self) -> tuple[str, ...]:
        return self.left.flags

    @property
    def degree(self) -> str:
        return self.left.degree

    @property
    def succeeded(self) -> bool:
        return self.outcome in GOOD

    def turned(self) -> "Result":
        """A contest as its other side sees it."""
        assert self.check.right
        assert self.right
        check = replace(self.check, left=self.check.right, right=self.check.left)
        outcome = _FOR_THE_OTHER.get(self.outcome, self.outcome)
        return Result(check, self.right, self.left, self.margin and -self.margin, outcome)

    @property
    def second_chances(self) -> int:
        """How many of its sides were rolled again."""
        return sum(bool(side and side.replaced) for side in (self.left, self.right))

    def throws(self) -> Iterator[Throw]:
        """Every throw of both sides, in drawing order. Second chances come last."""
        left, right = self.left.rolls, self.right.rolls if self.right else ()
        again = left[1:] + right[1:]
        if len(again) == 2 and succeeds(self.check, left[0], right[0]):
            again = again[::-1]
        for rolled in left[:1] + right[:1] + again:
            for attempt in rolled.attempts:
                yield from attempt.throws


def succeeds(check: Check, left: Rolled, right: Rolled) -> bool:
    """Whether the left roll succeeds against the right one, or wins."""
    margin = margin_of(left.total, check.comparison, right.total)
    return outcome_of(check, left.total, margin) in GOOD
