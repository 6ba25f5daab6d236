"""Features packed into one whole number, each in a digit of its own.

Adding two such numbers adds the features, so a pool is summed just as plain dice are. A highest or
a lowest takes one of the low digits, where the larger of the two is kept instead.

A table here is a `Distribution` of packed numbers, except that a short one may be out of order and
repeat them: sorting it out would take longer than carrying its extra rows.
"""

from collections.abc import Iterable, Mapping
from operator import attrgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bot.dice.schemes.facts import Facts
from bot.dice.tree import Dice
from bot.odds.algebra import ZERO, Join, add, repeated
from bot.odds.dice import TAIL, dice_total, one_die
from bot.odds.distribution import Chances, Distribution, Values, gathered, stacked
from bot.odds.keeping import from_nearer_end, moves_of, ranks_kept
from bot.odds.schemes.columns import FITS, Rows
from bot.odds.schemes.features import Feature, Reading
from bot.odds.schemes.pools import Pool, looked_at
from bot.odds.work import STEP, TooHard, Work

_PACKS = 2**60
_SHORT = 1_000
_ORDER = attrgetter("order")


class _Sorted(Distribution, frozen=True, eq=False, gc=False):
    """A table that is known to be in order."""


class _Digit(Struct, frozen=True, gc=False):
    feature: Feature
    origin: int
    """The least of a sum; for an extreme, a value just outside its range that means none."""
    size: int


class _Entry(Struct, frozen=True, gc=False):
    """How a reading goes into the packed number."""

    reading: Reading
    times: int
    origin: int | None = None
    """Of an extreme."""


class Packing:
    """One table: the digit of each feature, and the pools added up in them."""

    def __init__(
        self,
        features: Iterable[Feature],
        pools: Mapping[int, Pool | None],
        facts: Facts,
        work: Work,
    ) -> None:
        self._pools, self._facts, self._work = pools, facts, work
        self._entries: dict[int, list[_Entry]] = {}
        self._digits: list[_Digit] = []
        self._extremes: list[int] = []
        """Where the digit of each extreme ends."""
        self._zeros: list[Feature] = []
        self._size, self._least = 1, 0
        for feature in sorted(features, key=_ORDER):
            work.spend(STEP / 5 * len(feature.readings))
            origin, size = self._sum(feature) if feature.how == "sum" else self._extreme(feature)
            if size == 1:
                self._zeros.append(feature)
                continue
            self._digits.append(_Digit(feature, origin, size))
            self._size *= size
            if size > FITS or abs(origin) > FITS or self._size > _PACKS:
                raise TooHard

    def _sum(self, feature: Feature) -> tuple[int, int]:
        """Enter a feature's readings, and give the origin and the size of its digit."""
        least = most = 0
        for reading in feature.readings:
            if (pool := self._pools[reading.pool]) and (weight := int(reading.weight(self._facts))):
                low, high = pool.bounds(reading)
                if low or high:
                    times = weight * pool.most
                    low, high = (low, high) if weight > 0 else (high, low)
                    least += low * times if low * times < 0 else 0
                    most += high * times if high * times > 0 else 0
                    entry = _Entry(reading, weight * self._size)
                    self._entries.setdefault(reading.pool, []).append(entry)
        self._least += least * self._size
        return least, most - least + 1

    def _extreme(self, feature: Feature) -> tuple[int, int]:
        thrown = {each: pool for each in feature.readings if (pool := self._pools[each.pool])}
        if not thrown:
            return 0, 1
        least = min([pool.low for pool in thrown.values()])
        most = max([pool.high for pool in thrown.values()])
        origin, sign = (least - 1, 1) if feature.how == "highest" else (most + 1, -1)
        for reading in thrown:
            entry = _Entry(reading, sign * self._size, origin)
            self._entries.setdefault(reading.pool, []).append(entry)
        self._extremes.append(self._size * (most - least + 2))
        return origin, most - least + 2

    def _codes(self, pool: Pool, entries: list[_Entry], dice: Dice, values: Values) -> Values:
        """What a die of this pool adds to the packed number, for each of its values."""
        self._work.spend(len(entries) * (STEP / 2 + 10 * len(values)))
        codes: Values | None = None
        for entry in entries:
            reading = entry.reading
            if entry.origin is None:
                amounts = pool.amounts(reading, dice, values, self._facts, self._work)
            else:
                amounts = values - entry.origin if entry.origin else values
                if reading.comparison:
                    amounts = amounts * looked_at(reading, values, self._facts)
            # Multiplying also turns a comparison's truths into numbers.
            if entry.times != 1 or reading.comparison:
                amounts = amounts * entry.times
            codes = amounts if codes is None else codes + amounts
        assert codes is not None
        return codes

    def _together(self, left: Values, right: Values) -> Values:
        """Add packed numbers, but keep only the larger of each pair of extremes."""
        codes, below = left + right, None
        for end in self._extremes:
            ours, theirs = up_to = left % end, right % end
            if below:
                ours, theirs = ours - below[0], theirs - below[1]
            codes -= np.minimum(ours, theirs)
            below = up_to
        return codes

    def _sorted(self, table: Distribution) -> Distribution:
        if type(table) is _Sorted:
            return table
        return _marked(gathered(table.values, table.chances, 1, self._work))

    def _added(self, left: Distribution, right: Distribution, work: Work) -> Distribution:
        """Put together two tables that have no extreme in common."""
        if len(left.values) * len(right.values) > _SHORT:
            # Sorting drops the rows that are too rare to follow, which may be all of a part.
            left = self._sorted(left)
            return _marked(add(left, self._sorted(right), work)) if len(left.values) else left
        work.spend(STEP)
        chances = (left.chances[:, None] * right.chances).ravel()
        return Distribution((left.values[:, None] + right.values).ravel(), chances)

    def _joined(self, left: Distribution, right: Distribution, work: Work) -> Distribution:
        """Put together any two tables."""
        if is_long := len(left.values) * len(right.values) > _SHORT:
            left, right = self._sorted(left), self._sorted(right)
        pairs = len(left.values) * len(right.values)
        work.spend((1 + len(self._extremes)) * (STEP + 8 * pairs), pairs)
        codes = self._together(left.values[:, None], right.values).ravel()
        table = Distribution(codes, (left.chances[:, None] * right.chances).ravel())
        return self._sorted(table) if is_long and pairs > _SHORT else table

    def _thrown(self, pool: Pool, entries: list[_Entry], count: int) -> Distribution:
        if pool.dice.keeps:
            return self._kept(pool, entries, count)
        work, throws = self._work, pool.throws
        join = add if entries[0].origin is None else self._joined
        if len(throws) == 1:
            codes = self._codes(pool, entries, pool.dice, throws[0].values)
            is_sorted = codes is throws[0].values and not pool.dice.listed
            die = (_Sorted if is_sorted else Distribution)(codes, throws[0].chances)
        else:
            # Parts that are one object stay so, which spares `one_die` some work.
            packed = {
                part: self._sorted(self._packed(pool, entries, pool.dice, part))
                for part in {*throws}
            }
            die = _marked(one_die([packed[part] for part in throws], work, join))
        if count == 1:
            return die
        if join is not add:
            return repeated(die, count, work, join)
        if count == 2:
            return self._added(die, die, work)
        return _marked(repeated(self._sorted(die), count, work))

    def _packed(
        self, pool: Pool, entries: list[_Entry], dice: Dice, part: Distribution
    ) -> Distribution:
        return Distribution(self._codes(pool, entries, dice, part.values), part.chances)

    def _kept(self, pool: Pool, entries: list[_Entry], count: int) -> Distribution:
        dice, work = pool.dice, self._work
        plain = replace(dice, scores=()) if dice.scores else dice
        if all(entry.reading.how == "sum" for entry in entries):
            return self._packed(pool, entries, plain, dice_total(dice, count, work, pool.throws))
        if len(pool.throws) > 1:
            raise TooHard
        die, ranks = pool.throws[0], ranks_kept(count, dice.keeps)
        if not ranks:
            return ZERO
        if len(ranks) == 1:
            return self._packed(pool, entries, dice, dice_total(plain, count, work, pool.throws))
        return self._swept(self._codes(pool, entries, dice, die.values), die.chances, count, ranks)

    def _swept(self, codes: Values, chances: Chances, count: int, ranks: range) -> Distribution:
        """Several kept dice, swept as `keeping` does. The state is the lowest digit of each row."""
        order, ranks = from_nearer_end(count, ranks)
        moves, counted = moves_of(chances[order], count, ranks, self._work)
        states = np.arange(len(counted))
        if self._size * len(states) > _PACKS:
            raise TooHard
        # The last value takes every die that is left.
        last = np.outer(states == states[-1], np.ones(len(states)))
        table, low_digits = ZERO, max(self._extremes, default=1)
        for code, move in zip(codes[order].tolist(), [*moves, last], strict=True):
            cells = len(table) * len(states)
            self._work.spend((3 + len(self._digits)) * (STEP + 8 * cells), cells)
            so_far, met = np.divmod(table.values, len(states))
            to, row = move[:, met].nonzero()
            more, extremes = counted[to] - counted[met[row]], code % low_digits
            added = more * (code - extremes) + (more > 0) * extremes
            after = self._together(so_far[row], added) * len(states) + to
            table = gathered(after, table.chances[row] * move[to, met[row]], 1, self._work)
        return Distribution(table.values // len(states), table.chances)

    def rows(self) -> Rows:
        table, work, has_extremes, tail = ZERO, self._work, False, 0.0
        for at, entries in sorted(self._entries.items()):
            pool, adds_extremes = self._pools[at], entries[0].origin is not None
            assert pool
            join = self._joined if has_extremes and adds_extremes else self._added
            has_extremes |= adds_extremes
            if isinstance(pool.count, int):
                one = self._thrown(pool, entries, pool.count)
                table = one if table is ZERO else join(table, one, work)
            else:
                table = self._with_rolled_count(table, pool, entries, join)
            if len(pool.throws) > 1:
                table = self._without_overflows(table, tail := tail + TAIL)
        return self._unpacked(table)

    def _with_rolled_count(
        self, table: Distribution, pool: Pool, entries: list[_Entry], join: Join
    ) -> Distribution:
        """Add a pool whose number of dice is read off the pools before it."""
        assert not isinstance(pool.count, int)
        counts, parts = self._unpacked(table).each(pool.count.read), []
        for count in set(counts.tolist()):
            part = table.part(counts == count)
            if count > 0:
                part = join(part, self._thrown(pool, entries, int(count)), self._work)
            parts.append(part)
        table = stacked(parts, self._work)
        return self._sorted(table) if len(table.values) > _SHORT else table

    def _without_overflows(self, table: Distribution, tail: float) -> Distribution:
        """Drop the rows with more explosions than the digits have room for. None is likelier
        than `tail`."""
        self._work.spend(STEP + 10 * len(table.values))
        fits = (table.values >= self._least) & (table.values < self._least + self._size)
        return table.part(fits & (table.chances > tail))

    def _unpacked(self, table: Distribution) -> Rows:
        digits, rows = self._digits, Rows(table.chances, self._facts, self._work)
        for feature in self._zeros:
            rows[feature] = 0
        if len(digits) == 1 and not self._extremes:
            rows[digits[0].feature] = table.values
        elif digits:
            self._work.spend(len(digits) * (STEP / 2 + 15 * len(table.values)))
            codes = table.values - self._least if self._least else table.values
            places = np.unravel_index(codes, [digit.size for digit in digits], "F")
            for digit, place in zip(digits, places, strict=True):
                rows[digit.feature] = _value(digit, place)
        return rows


def _marked(table: Distribution) -> _Sorted:
    return _Sorted(table.values, table.chances)


def _value(digit: _Digit, place: Values) -> Values:
    how, origin = digit.feature.how, digit.origin
    if how == "lowest":
        return np.where(place, origin - place, 0)
    if not origin:
        return place
    return place + origin if how == "sum" else np.where(place, place + origin, 0)
