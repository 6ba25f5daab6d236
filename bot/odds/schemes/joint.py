"""The joint chances of some features of a side's pools.

The features are packed into one whole number, each in a digit of its own. Adding two such numbers
adds the features, so a pool is summed just as plain dice are. A highest or a lowest takes one of
the low digits, where the larger of the two is kept instead.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bot.dice import limits
from bot.dice.schemes.facts import TESTS
from bot.dice.tree import Dice, Side
from bot.odds.algebra import ZERO, Join, add, repeated
from bot.odds.dice import dice_total, most_dice, one_die, throws_of, worth
from bot.odds.distribution import Chances, Distribution, Values, evenly, gathered, merged, span_of
from bot.odds.keeping import from_nearer_end, moves_of, ranks_kept
from bot.odds.schemes.columns import Rows
from bot.odds.schemes.features import Feature, Reading, Value, Varying
from bot.odds.totals import totals_of
from bot.odds.work import STEP, TooHard, Work

_FITS = 2**60


class _Pool(Struct, frozen=True, eq=False):
    dice: Dice
    count: Value
    throws: list[Distribution]
    """One die, in the parts that `throws_of` gives. One with symbols has a value for each face."""
    most: int
    """Dice, with those that explode."""


class _Digit(Struct, frozen=True):
    how: str
    """`sum`, `highest` or `lowest`."""
    origin: int
    """The least of a sum; for an extreme, a value just outside its range that means none."""
    stride: int
    size: int


class Joint:
    """Works out tables for one side, and keeps them for questions that need no more features."""

    def __init__(self, side: Side, counts: Sequence[Value], work: Work) -> None:
        self._side = side
        self._counts = counts
        self._work = work
        self._pools: dict[int, _Pool] = {}
        self._tables: list[Rows] = []

    def rows(self, needs: Sequence[Feature]) -> Rows:
        for rows in self._tables:
            if all(feature in rows.features for feature in needs):
                return rows
        wanted = list(needs)
        for at in reversed(range(len(self._counts))):
            if isinstance(count := self._counts[at], Varying) and at in _pools_of(wanted):
                wanted += [feature for feature in count.needs if feature not in wanted]
        pools = {at: self._pool(at) for at in sorted(_pools_of(wanted))}
        self._tables.append(_Packing(wanted, pools, self._work).rows())
        return self._tables[-1]

    def _pool(self, at: int) -> _Pool:
        if at not in self._pools:
            self._pools[at] = self._value() if at == len(self._counts) else self._thrown(at)
        return self._pools[at]

    def _value(self) -> _Pool:
        """The main value's dice, taken as one die."""
        plain = Side(self._side.node, "", rounding=self._side.rounding)
        return _Pool(Dice(1, 0, 0, ""), 1, [totals_of(plain, self._work)], 1)

    def _thrown(self, at: int) -> _Pool:
        dice, count = self._side.pools[at], self._counts[at]
        most = self.rows(count.needs).whole(count).max() if isinstance(count, Varying) else count
        if most > limits.MAX_DICE:
            raise limits.too_many_dice()
        if dice.listed and not (dice.clamp or dice.keeps):
            throws = [evenly(np.array([face.value for face in dice.listed]))]
        else:
            throws = throws_of(dice, self._work)
        explodes = len(throws) > 1 and most > 0
        return _Pool(
            dice, count, throws, most_dice(int(most), throws[1].mass) if explodes else int(most)
        )


def _pools_of(features: list[Feature]) -> set[int]:
    return {reading.pool for feature in features for reading, _ in feature}


def _looked_at(reading: Reading, values: Values) -> Any:
    edge = reading.edge
    return TESTS[reading.comparison](values * edge.denominator, edge.numerator)


def _amounts(reading: Reading, dice: Dice, values: Values) -> Values:
    """What each value of a die adds to a sum or a count."""
    if reading.how == "sum":
        return worth(dice, values)
    if reading.symbol:
        if dice.listed and (dice.clamp or dice.keeps):
            raise TooHard
        counts = [face.symbols.count(reading.symbol) for face in dice.listed]
        return np.array(counts) if counts else 0 * values
    return _looked_at(reading, values) if reading.comparison else np.ones_like(values)


class _Packing:
    """One table: the digit of each feature, and the pools added up in them."""

    def __init__(self, features: list[Feature], pools: dict[int, _Pool], work: Work) -> None:
        self._pools = pools
        self._work = work
        self._digits: dict[Feature, _Digit] = {}
        stride = self._extremes = 1
        for feature in sorted(features, key=_order):
            digit = self._digits[feature] = self._digit(feature, stride)
            stride *= digit.size
            self._extremes = self._extremes if digit.how == "sum" else stride
        if stride > _FITS:
            raise TooHard
        self._size = stride

    def _digit(self, feature: Feature, stride: int) -> _Digit:
        how = feature[0][0].how
        spans = [(self._span(reading), weight, reading.pool) for reading, weight in feature]
        if how in ("highest", "lowest"):
            least, most = min(span[0] for span, *_ in spans), max(span[1] for span, *_ in spans)
            return _Digit(
                how, least - 1 if how == "highest" else most + 1, stride, most - least + 2
            )
        least = most = 0
        for (low, high), weight, pool in spans:
            least += self._pools[pool].most * min(0, low * weight, high * weight)
            most += self._pools[pool].most * max(0, low * weight, high * weight)
        return _Digit("sum", least, stride, most - least + 1)

    def _span(self, reading: Reading) -> tuple[int, int]:
        """Bounds on what one die gives a reading."""
        dice, throws = self._pools[reading.pool].dice, self._pools[reading.pool].throws
        if reading.how == "count":
            return 0, max(
                len(face.symbols) for face in dice.listed
            ) if reading.symbol and dice.listed else 1
        if reading.how == "sum" and dice.scores:
            points = [score.points for score in dice.scores]
            return sum(min(0, each) for each in points), sum(max(0, each) for each in points)
        ends = [end for part in throws if len(part) for end in span_of(part.values)]
        return min(ends), max(ends)

    def _codes(self, at: int, dice: Dice, values: Values) -> Values:
        """What a die of this pool adds to the packed number, for each of its values."""
        codes = np.zeros(len(values), np.int64)
        for feature, digit in self._digits.items():
            for reading, weight in feature:
                if reading.pool != at:
                    continue
                self._work.spend(STEP + 10 * len(values))
                if digit.how == "sum":
                    codes += _amounts(reading, dice, values) * (weight * digit.stride)
                else:
                    places = abs(values - digit.origin) * digit.stride
                    codes += places * _looked_at(reading, values) if reading.comparison else places
        return codes

    def _together(self, left: Values, right: Values) -> Values:
        """Add packed numbers, but keep only the larger of each pair of extremes."""
        codes = left + right
        for digit in self._digits.values():
            if digit.how != "sum":
                span = digit.stride * digit.size
                codes -= (
                    np.minimum(left % span // digit.stride, right % span // digit.stride)
                    * digit.stride
                )
        return codes

    def _joined(self, left: Distribution, right: Distribution, work: Work) -> Distribution:
        pairs = len(left) * len(right)
        work.spend(len(self._digits) * (STEP + 8 * pairs), pairs)
        codes = self._together(left.values[:, None], right.values).ravel()
        return gathered(codes, (left.chances[:, None] * right.chances).ravel(), 1, work)

    def _join_for(self, at: int, least_pools: int) -> Join:
        """Plain addition will do, unless the pool has a part in an extreme of so many pools."""
        for feature, digit in self._digits.items():
            if digit.how != "sum" and len(feature) >= least_pools and at in _pools_of([feature]):
                return self._joined
        return add

    def _packed(self, at: int, dice: Dice, part: Distribution) -> Distribution:
        return gathered(self._codes(at, dice, part.values), part.chances, 1, self._work)

    def _pool(self, at: int, count: int) -> Distribution:
        pool, work = self._pools[at], self._work
        if count <= 0:
            return ZERO
        if pool.dice.keeps:
            return self._kept(at, count)
        # Parts that are one object stay so, which spares `one_die` some work.
        parts = {id(part): part for part in pool.throws}
        packed = {key: self._packed(at, pool.dice, part) for key, part in parts.items()}
        join = self._join_for(at, 1)
        die = one_die([packed[id(part)] for part in pool.throws], work, join)
        return repeated(die, count, work, join)

    def _kept(self, at: int, count: int) -> Distribution:
        pool, work = self._pools[at], self._work
        dice, plain = pool.dice, replace(pool.dice, scores=())
        if all(
            each.how == "sum" for feature in self._digits for each, _ in feature if each.pool == at
        ):
            return self._packed(at, plain, dice_total(dice, count, work))
        if len(pool.throws) > 1:
            raise TooHard
        die, ranks = pool.throws[0], ranks_kept(count, dice.keeps)
        if len(ranks) < 2:
            return self._packed(at, dice, dice_total(plain, count, work)) if ranks else ZERO
        return self._swept(self._codes(at, dice, die.values), die.chances, count, ranks)

    def _swept(self, codes: Values, chances: Chances, count: int, ranks: range) -> Distribution:
        """Several kept dice, swept as `keeping` does. The state is the lowest digit of each row."""
        order, ranks = from_nearer_end(count, ranks)
        moves, counted = moves_of(chances[order], count, ranks, self._work)
        states = np.arange(len(counted))
        if self._size * len(states) > _FITS:
            raise TooHard
        # The last value takes every die that is left.
        last = np.outer(states == states[-1], np.ones(len(states)))
        table = ZERO
        for code, move in zip(codes[order].tolist(), [*moves, last], strict=True):
            cells = len(table) * len(states)
            self._work.spend((3 + len(self._digits)) * (STEP + 8 * cells), cells)
            so_far, met = np.divmod(table.values, len(states))
            to, row = move[:, met].nonzero()
            more, extremes = counted[to] - counted[met[row]], code % self._extremes
            added = more * (code - extremes) + (more > 0) * extremes
            after = self._together(so_far[row], added) * len(states) + to
            table = gathered(after, table.chances[row] * move[to, met[row]], 1, self._work)
        return Distribution(table.values // len(states), table.chances)

    def rows(self) -> Rows:
        table, work = ZERO, self._work
        for at, pool in self._pools.items():
            join = self._join_for(at, 2)
            if isinstance(pool.count, Varying):
                counts = self._unpacked(table).whole(pool.count)
                parts = [
                    join(table.part(counts == count), self._pool(at, count), work)
                    for count in set(counts.tolist())
                ]
                table = merged(parts, work)
            else:
                one = self._pool(at, int(pool.count))
                table = one if table is ZERO else join(table, one, work)
        return self._unpacked(table)

    def _unpacked(self, table: Distribution) -> Rows:
        self._work.spend(len(self._digits) * (STEP + 15 * len(table)))
        digits = self._digits
        codes = table.values - sum(d.origin * d.stride for d in digits.values() if d.how == "sum")
        columns = {}
        for feature, digit in digits.items():
            place = codes // digit.stride % digit.size if len(digits) > 1 else codes
            if digit.how == "sum":
                columns[feature] = place + digit.origin
            else:
                value = digit.origin + place if digit.how == "highest" else digit.origin - place
                columns[feature] = value * (place > 0)
        return Rows(columns, table.chances, self._work)


def _order(feature: Feature) -> tuple[bool, int]:
    """Extremes come first. Then come those of the most pools, which keeps the packing dense."""
    return feature[0][0].how in ("sum", "count"), -len(feature)
