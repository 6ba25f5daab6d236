"""The part of the neutral tree that says how pools are read.

A scheme is stored with each roll, so that an old roll still shows and can be adjusted after its
game has changed. Fields may be added with a default, never renamed or removed.
"""

from __future__ import annotations

from typing import Final, Literal, TypeAlias, final

from bot.core.frozen import Frozen

VALUE: Final = "value"
"""The roll's main value: what `Side.node` comes to."""
TOTAL: Final = "total"
TARGET: Final = "target"
MARGIN: Final = "margin"

Verdict: TypeAlias = Literal["success", "failure", "tie"]
Mark: TypeAlias = Literal["critical", "partial"]
How: TypeAlias = Literal["sum", "count", "highest", "lowest"]


class _Formula(Frozen, frozen=True, tag=True, tag_field="is"):
    pass


@final
class Fact(_Formula, frozen=True):
    """An option, a value from the sheet, or one of the scheme's own formulas."""

    name: str


@final
class Tally(_Formula, frozen=True):
    """A number read off the dice of some pools. `highest` and `lowest` of no dice are 0."""

    how: How
    pools: tuple[int, ...]
    comparison: str = ""
    face: Formula = 0
    """With `comparison`, which dice are looked at. It reads no dice itself."""
    symbol: str = ""
    """In place of that, the symbol that is counted."""


@final
class Apply(_Formula, frozen=True):
    """Arithmetic, a comparison or logic. What is true is 1, and what is false is 0."""

    function: str
    arguments: tuple[Formula, ...]


Formula: TypeAlias = int | Fact | Tally | Apply


class Degree(Frozen, frozen=True):
    name: str
    verdict: Verdict | None = None
    when: Formula = 1
    times: Formula = 1
    """How many of it there are, as of raises."""
    needs_target: bool = False
    mark: Mark | None = None
    """It only chooses the sign that is shown with the degree."""


class Flag(Frozen, frozen=True):
    name: str
    times: Formula
    """It is shown if this is above 0."""


class FollowUp(Frozen, frozen=True):
    """Something that the roller may do about a roll once it is made."""

    key: str
    """The fact that is 1 once it has been done."""
    label: str
    when: Formula = 1
    reroll: tuple[Tally, ...] = ()
    keep: tuple[Tally, ...] = ()
    """Dice that stay, though `reroll` takes them in."""
    most: Formula | None = None
    """How many dice are rerolled at most, the lowest first."""
    adds: Formula = 0
    """To the main value."""
    costs: tuple[tuple[str, Formula], ...] = ()
    """Counters, and how much comes off each. Less than 0 is a gain."""
    keeps_better: bool = False
    repeats: bool = False
    needs_target: bool = False
    only_pays: bool = False
    """It moves counters, and leaves the roll as it was."""
    in_contests: bool = False


class Shown(Frozen, frozen=True):
    """One part of the working: a pool, or with no `pool` the main value."""

    joiner: Literal["+", "-", ","]
    pool: int | None = None
    label: str = ""


class Addend(Frozen, frozen=True):
    """Something else that the total adds, for the working: a number, or so many times a fact."""

    times: int
    fact: str = ""
    label: str = ""


class Scheme(Frozen, frozen=True, cache_hash=True):
    """The same for every roll of its kind. The default one has no pools, and totals the value."""

    counts: tuple[Formula, ...] = ()
    """How many dice each pool has. One may read the pools before it."""
    formulas: tuple[tuple[str, Formula], ...] = ((TOTAL, Fact(VALUE)),)
    degrees: tuple[Degree, ...] = ()
    """The first whose condition holds is the roll's."""
    flags: tuple[Flag, ...] = ()
    follow_ups: tuple[FollowUp, ...] = ()
    contest: Formula | None = None
    """What a contest compares, if not the totals."""
    low_is_good: bool = False
    value_last: bool = True
    """The value may hold dice, which are thrown after the pools."""
    is_adjustable: bool = True
    """Changing the value changes nothing that was settled when the roll was planned."""
    has_own_margin: bool = False
    """Its margin needs no target."""
    is_discreet: bool = True
    """Its degrees read nothing but the total and the target, so they tell nothing of a sheet."""
    working: tuple[Shown, ...] = (Shown("+"),)
    asides: tuple[Shown, ...] = ()
    """Pools that are no part of the total, and are shown after it."""
    addends: tuple[Addend, ...] = ()
