"""One pool of a roll, and what each of its dice gives to a reading."""

from typing import Any

import numpy as np
from msgspec import Struct

from bot.dice import limits
from bot.dice.schemes.facts import TESTS, Facts
from bot.dice.tree import Dice, Side
from bot.odds.dice import most_dice, throws_of, worth
from bot.odds.distribution import Distribution, Values, evenly
from bot.odds.schemes.columns import as_edge
from bot.odds.schemes.features import Reading
from bot.odds.schemes.terms import Term
from bot.odds.totals import totals_of
from bot.odds.work import TooHard, Work

_AS_ONE_DIE = Dice(1, 0, 0, "")


class Pool(Struct, frozen=True, eq=False):
    dice: Dice
    count: int | Term
    throws: list[Distribution]
    """One die, in the parts that `throws_of` gives. One with symbols has a value for each face."""
    most: int
    """Dice, with those that explode."""
    low: int
    high: int
    symbols: dict[str, list[int]] = {}
    """How many of each symbol each face shows."""

    def bounds(self, reading: Reading) -> tuple[int, int]:
        """On what one die gives a reading."""
        if reading.how == "count":
            return 0, max(self.symbols.get(reading.symbol, (0,))) if reading.symbol else 1
        if reading.how == "sum" and self.dice.scores:
            points = [score.points for score in self.dice.scores]
            return sum([n for n in points if n < 0]), sum([n for n in points if n > 0])
        return self.low, self.high

    def amounts(
        self, reading: Reading, dice: Dice, values: Values, facts: Facts, work: Work
    ) -> Any:
        """What each value of a die adds to a sum or a count."""
        if reading.how == "sum":
            return worth(dice, values, work)
        if reading.symbol:
            if dice.clamp or dice.keeps:
                raise TooHard
            return np.array(self.symbols[reading.symbol])
        return looked_at(reading, values, facts) if reading.comparison else np.ones_like(values)


def looked_at(reading: Reading, values: Values, facts: Facts) -> Any:
    return TESTS[reading.comparison](values, as_edge(reading.edge(facts)))


def of_value(side: Side, work: Work) -> Pool:
    """The main value's dice, taken as one die."""
    totals = totals_of(Side(side.node, "", rounding=side.rounding), work)
    return Pool(_AS_ONE_DIE, 1, [totals], 1, totals.first, totals.last)


def of_dice(dice: Dice, count: int | Term, most: int, work: Work) -> Pool:
    if most > limits.MAX_DICE:
        raise limits.too_many_dice()
    symbols: dict[str, list[int]] = {}
    if dice.listed:
        work.spend(300 * len(dice.listed))
        for at, face in enumerate(dice.listed):
            for symbol in face.symbols:
                if symbol not in symbols:
                    symbols[symbol] = [0] * len(dice.listed)
                symbols[symbol][at] += 1
    if dice.listed and not (dice.clamp or dice.keeps):
        values = [face.value for face in dice.listed]
        return Pool(
            dice, count, [evenly(np.array(values))], most, min(values), max(values), symbols
        )
    throws = throws_of(dice, work)
    if len(throws) == 1:
        return Pool(dice, count, throws, most, throws[0].first, throws[0].last, symbols)
    ends = [end for part in throws if len(part) for end in (part.first, part.last)]
    return Pool(dice, count, throws, most_dice(most, throws[1].mass), min(ends), max(ends), symbols)
