"""Summing a stretch of play up: how each character fared, and which rolls stand out."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.names import strict_key
from bot.dice.rolling.results import Result
from bot.sheets.changing.changes import ABOUT, Edit, Revision
from bot.sheets.character import Character
from bot.sheets.sheet import MACRO, TEXT, Address, Gauge
from bot.store.journal import Deed
from bot.store.records import Record

MOST_HIGHLIGHTS = 4
_UNTOLD = (ABOUT, MACRO, TEXT)


class Fared(Frozen, frozen=True):
    name: str
    is_new: bool
    damage: int
    """All that was taken, whatever has healed since."""
    net: Revision

    @property
    def is_eventful(self) -> bool:
        return bool(self.is_new or self.damage or self.net.edits or self.net.gauges)


def fared(who: Character, deeds: Sequence[Deed]) -> Fared:
    """From a sheet's deeds, oldest first. What was undone, or came and went, leaves no trace."""
    edits: dict[Address, Edit] = {}
    gauges: dict[str, tuple[Gauge, Gauge]] = {}
    health, damage = who.rules.track_rule(who.rules.health), 0
    for deed in deeds:
        for edit in deed.revisions[0].edits:
            at = edit.entry.address
            edits[at] = Edit(edits.get(at, edit).before, edit.after)
        for before, after in deed.revisions[0].gauges:
            key = strict_key(after.name)
            gauges[key] = gauges.get(key, (before,))[0], after
            if deed.stands and key == strict_key(health.name) and before.maximum == after.maximum:
                damage += max(0, (after.current - before.current) * (1 if health.rises else -1))
    shown = [
        Edit(it.before and it.before.public, it.after and it.after.public) for it in edits.values()
    ]
    net = Revision(
        who.id,
        tuple(it for it in shown if it.before != it.after and it.entry.kind not in _UNTOLD),
        tuple(move for move in gauges.values() if move[0] != move[1]),
    )
    return Fared(who.name, any(deed.revisions[0].created for deed in deeds), damage, net)


class Highlight(Frozen, frozen=True):
    record: Record
    """With only the one result."""
    margin: int


def is_critical(result: Result) -> bool:
    scheme = result.check.left.scheme
    degrees = scheme.degrees if scheme else ()
    marked = any(each.name == result.degree and each.mark == "critical" for each in degrees)
    return marked or result.outcome in ("fumble", "botch") or bool(result.flags)


class Highlights:
    """Keeps the latest criticals, and the rolls that succeeded and failed by most."""

    def __init__(self) -> None:
        self.count = 0
        self._criticals: list[Highlight] = []
        self._extremes: dict[bool, Highlight] = {}

    def consider(self, record: Record) -> None:
        """Give it records newest first, already veiled."""
        self.count += record.count
        for at, result in enumerate(record.results):
            margin, best = abs(result.margin or 0), self._extremes.get(result.succeeded)
            is_wanted = is_critical(result) and len(self._criticals) < MOST_HIGHLIGHTS
            is_best = margin > (best.margin if best else 0)
            if is_wanted or is_best:
                throwers = record.throwers[at : at + 1]
                one = replace(record, results=(result,), throwers=throwers, draws=(), followed=())
                self._criticals += [Highlight(one, margin)] * is_wanted
                if is_best:
                    self._extremes[result.succeeded] = Highlight(one, margin)

    def chosen(self) -> tuple[Highlight, ...]:
        """Oldest first."""
        others = [each for each in self._extremes.values() if each not in self._criticals]
        found = [*self._criticals, *others][:MOST_HIGHLIGHTS]
        return tuple(sorted(found, key=lambda each: each.record.id))
