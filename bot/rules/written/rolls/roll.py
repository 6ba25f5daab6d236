"""One of a written game's rolls, ready to be typed."""

from typing import Final

from msgspec import Struct

from bot.dice.schemes.facts import Reader
from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import Comparison
from bot.rules.written.file.shape import RollFile
from bot.rules.written.rolls.pools import Pool

ADV: Final = "adv"
"""The fact that is 1 with `adv`, -1 with `dis`, and otherwise 0."""
TARGETED: Final = "targeted"
SIDES: Final = "sides"


class Option(Struct, frozen=True):
    name: str
    default: Reader
    is_switch: bool
    range: tuple[int, int] | None
    usual: int | None
    """Its default, if that is a plain number."""
    alone: bool
    """Typed with no number, it is 1."""


class Variant(Struct, frozen=True):
    """A roll as it is made plainly, with `adv` or with `dis`."""

    scheme: Scheme
    pools: tuple[tuple[Pool, tuple[Reader, ...]], ...]
    """Each with what its brackets come to."""
    fixed_counts: tuple[Reader, ...]
    """The counts that are known before any die is thrown, and 0 for the others."""


class Roll(Struct, frozen=True, kw_only=True):
    name: str
    file: RollFile
    variants: dict[str, Variant]
    """By `adv`, `dis` or nothing. A roll that lacks the first two is rolled twice for them."""
    options: dict[str, Option]
    formulas: dict[str, Reader]
    given: tuple[str, ...]
    """The facts that its scheme needs to be told."""
    from_sheet: tuple[str, ...]
    comparison: Comparison
    usual_target: Reader | None
    takes_target: bool
    takes_value: bool
    needs_value: bool
    dice_times: Reader
    not_for: dict[str, frozenset[str]]
    """By follow-up, the sheet's names whose rolls cannot have it."""
