"""The joint chances of some features of a side's pools."""

from collections.abc import Sequence

from bot.dice.schemes.facts import Facts
from bot.dice.tree import Side
from bot.odds.schemes import pools
from bot.odds.schemes.columns import Rows
from bot.odds.schemes.features import Feature
from bot.odds.schemes.packing import Packing
from bot.odds.schemes.pools import Pool
from bot.odds.schemes.terms import Term
from bot.odds.work import Work


class Joint(dict[int, Pool | None]):
    """A side's pools, each made when it is first read, and None if it has no dice.

    It works out tables, and keeps them for questions that need no more features.
    """

    __slots__ = ("_counts", "_facts", "_side", "_tables", "_work")

    def __init__(self, side: Side, counts: Sequence[Term], facts: Facts, work: Work) -> None:
        self._side = side
        self._counts = counts
        self._facts = facts
        self._work = work
        self._tables: list[tuple[frozenset[Feature], Rows]] = []

    def rows(self, features: frozenset[Feature]) -> Rows:
        for held, rows in self._tables:
            if features <= held:
                return rows
        for at in reversed(range(len(self._counts))):
            count = self._counts[at]
            if count.known is None and any(r.pool == at for f in features for r in f.readings):
                features |= count.needs.given(self._facts)
        rows = Packing(features, self, self._facts, self._work).rows()
        self._tables.append((features, rows))
        return rows

    def __missing__(self, at: int) -> Pool | None:
        is_value = at == len(self._counts)
        pool = self[at] = pools.of_value(self._side, self._work) if is_value else self._thrown(at)
        return pool

    def _thrown(self, at: int) -> Pool | None:
        dice, term = self._side.pools[at], self._counts[at]
        if term.from_facts:
            count = int(term.from_facts(self._facts))
            return pools.of_dice(dice, count, count, self._work) if count > 0 else None
        most = 1
        if term.kind != "truth":
            most = int(self.rows(term.needs.given(self._facts)).each(term.read).max())
        return pools.of_dice(dice, term, most, self._work) if most > 0 else None
