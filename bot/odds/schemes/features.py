"""The numbers that a scheme's formulas read off its dice, and which of them a formula needs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from bot.core.frozen import Frozen
from bot.dice.schemes.facts import Facts, Reader
from bot.dice.schemes.scheme import How


class Reading(Struct, frozen=True, eq=False):
    """A tally of one pool. The pool after the last is the main value's dice."""

    how: How
    pool: int
    comparison: str
    edge: Reader
    symbol: str
    weight: Reader


class Feature(Struct, frozen=True, eq=False):
    """A weighted sum of readings, or the highest or lowest among them."""

    how: Literal["sum", "highest", "lowest"]
    readings: tuple[Reading, ...]
    order: tuple[bool, int, int]
    """Extremes come first. Then come those of the most pools, which keeps a packing dense."""


class Fork(Struct, frozen=True, eq=False):
    """A choice that is settled before any die is thrown, as by an option."""

    holds: Reader
    then: Needs
    otherwise: Needs


class Needs(Frozen, frozen=True):
    always: frozenset[Feature] = frozenset()
    forks: frozenset[Fork] = frozenset()

    def given(self, facts: Facts) -> frozenset[Feature]:
        if not self.forks:
            return self.always
        features, unsettled, settled = self.always, [*self.forks], set()
        while unsettled:
            if (fork := unsettled.pop()) not in settled:
                settled.add(fork)
                taken = fork.then if fork.holds(facts) else fork.otherwise
                features |= taken.always
                unsettled += taken.forks
        return features


def all_of(needs: Iterable[Needs]) -> Needs:
    """Where one of them has it all, that one is given, so that like needs are one object."""
    found = Needs()
    for each in needs:
        both = Needs(found.always | each.always, found.forks | each.forks)
        found = found if both == found else each if both == each else both
    return found


def either(holds: Reader, then: Needs, otherwise: Needs) -> Needs:
    return then if then == otherwise else Needs(forks=frozenset([Fork(holds, then, otherwise)]))
