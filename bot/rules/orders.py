"""What someone told the bot to do to a sheet, apart from the state that the sheet was in.

The journal keeps each order, so that an undo can carry the later ones out again. They are stored,
so their tags and fields are never renamed or removed.
"""

from collections.abc import Iterable
from typing import ClassVar, TypeAlias

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.sheets.as_typed import belongings
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.as_typed.values import assign, assign_with_fields, quoted_if_need_be
from bot.sheets.changing.applying import apply, too_little
from bot.sheets.changing.changes import Adjust, Change, Facts, Ordered, Put, Raise, SetTrack, Shift
from bot.sheets.character import Character
from bot.sheets.goods import moving
from bot.sheets.sheet import EFFECT, RESTS, TRACK, Entry, Gauge
from bot.sheets.sheet_game import Resting

_LIGHT_BYTES = 600


class _Order(Frozen, frozen=True, tag=True, tag_field="order"):
    reads_entries: ClassVar[bool] = True
    """It works out each `Put` from the entry as it finds it."""

    def changes(self, who: Character) -> list[Change]:
        raise NotImplementedError

    @property
    def amends(self) -> bool:
        """Whether it alters an existing entry, and would mean something else without that."""
        return False


class Changes(_Order, frozen=True):
    """Changes that were worked out beforehand, as a procedure's are."""

    reads_entries = False
    given: tuple[Change, ...]

    def changes(self, who: Character) -> list[Change]:
        return list(self.given)


class Damage(_Order, frozen=True):
    amount: int
    facts: Facts | None = None

    def changes(self, who: Character) -> list[Change]:
        return who.game.damage(who, self.amount, self.facts)


class Heal(_Order, frozen=True):
    amount: int

    def changes(self, who: Character) -> list[Change]:
        return who.game.heal(who, self.amount)


class Rest(_Order, frozen=True):
    resting: Resting

    def changes(self, who: Character) -> list[Change]:
        # Effects go first, since they may be holding a maximum up.
        passing: list[Change] = [
            Adjust(who.id, EFFECT, effect.name, -self.resting.rounds)
            for effect in who.sheet.all(EFFECT)
            if effect.amount
        ]
        rested = apply(who, passing)[0] if passing else who
        return passing + who.game.rest(rested, self.resting)


class Count(_Order, frozen=True):
    """Move a counter `by` an amount, put it at one, refill it, or say whether it rests."""

    name: str
    by: int | None = None
    to: int | None = None
    maximum: int | None = None
    refill: bool = False
    rests: bool | None = None
    facts: Facts | None = None
    """For the damage that it does, if it lowers health."""

    def damage_to(self, who: Character) -> int:
        if self.maximum is not None or not _is_health(who, self.name):
            return 0
        return max(
            0, -(self.by or 0) if self.to is None else who.gauge(self.name).current - self.to
        )

    def changes(self, who: Character) -> list[Change]:
        changes = self._movement(who)
        if self.rests is None:
            return changes
        moved = apply(who, changes)[0]
        self._full(moved)
        entry = moved.sheet.entry(TRACK, self.name) or Entry(TRACK, self.name)
        marked = replace(entry, data={**entry.data, RESTS: int(self.rests)})
        return [*changes, Put(who.id, marked)]

    def _movement(self, who: Character) -> list[Change]:
        if self.maximum is not None:
            return list(assign(who, f'"{self.name}" {self.to}/{self.maximum}').changes)
        gauge = who.gauge(self.name)
        to = self._full(who) if self.refill else self.to
        if to is None and self.by is None:
            return []
        by = (self.by or 0) if to is None else to - gauge.current
        return _moved(who, gauge, by, to is not None, self.facts)

    def _full(self, who: Character) -> int:
        """The counter's maximum, or a refusal if it has none."""
        maximum = who.gauge(self.name).maximum
        if maximum is None or not who.is_track(self.name):
            command = who.command("sheet set", values=f"{quoted_if_need_be(self.name)} 5/5")
            raise Refusal(
                "{name:code} has no maximum. Set one with {command}.",
                name=self.name,
                command=command,
            )
        return maximum


def _is_health(who: Character, name: str) -> bool:
    """Whether the counter is health that counts down, so that taking from it is damage."""
    is_named = name_key(name) == name_key(who.rules.health)
    return is_named and bool(who.formula(name)) and not who.rules.track_rule(name).rises


def _moved(
    who: Character, gauge: Gauge, by: int, exactly: bool, facts: Facts | None
) -> list[Change]:
    """The changes that move a counter. Health moves by its game's rules for damage."""
    name, game = gauge.name, who.game
    if _is_health(who, name) and gauge.current + by <= (gauge.maximum or 0):
        return game.heal(who, by) if by > 0 else game.damage(who, -by, facts)
    # `Gold 50` is a plain number, and 50 is no maximum of it.
    if who.is_set(name) and not who.is_track(name):
        if not exactly and gauge.current + by < 0 <= gauge.current:
            raise too_little(who, gauge, -by)
        return [Raise(who.id, name, by)]
    if exactly:
        return [SetTrack(who.id, name, gauge.current + by)]
    return [Shift(who.id, name, by, cost=True)]


class SetValues(_Order, frozen=True):
    line: str
    with_fields: bool = False
    """False in orders from before sheets had text fields, where every word is a formula."""

    def changes(self, who: Character) -> list[Change]:
        if self.with_fields:
            pairs = read_pairs(self.line, who.vocabulary.end_of_name)
            return list(assign_with_fields(who, pairs).changes)
        return list(assign(who, self.line).changes)


class SetItem(_Order, frozen=True):
    name: str
    count: str | None = None
    properties: str | None = None
    note: str | None = None
    others: tuple[str, ...] = ()
    """Further items, to each of which the same is done."""
    stock: tuple[Entry, ...] = ()
    """Their namesakes in the armoury, as those were when it was given."""

    def changes(self, who: Character) -> list[Change]:
        how = self.count, self.properties, self.note, self.stock
        changes = latest = belongings.item(who, self.name, *how)
        for name in self.others:
            who = apply(who, latest)[0]
            latest = belongings.item(who, name, *how)
            changes = changes + latest
        return changes

    @property
    def amends(self) -> bool:
        names = self.name, *self.others
        return not (self.count or all(belongings.split_count(name)[1] for name in names))


class SetEffect(_Order, frozen=True):
    name: str
    modifiers: str | None = None
    lasts: str | None = None

    def changes(self, who: Character) -> list[Change]:
        return belongings.effect(who, self.name, self.modifiers, self.lasts)

    @property
    def amends(self) -> bool:
        return True


class Exchange(_Order, frozen=True):
    """One sheet's part in a gift: the lots that it gains, or with amounts below 0 loses."""

    lots: tuple[Entry, ...]
    sides: int
    """How many sheets have a part, so that an undo can tell if one has been erased."""

    def changes(self, who: Character) -> list[Change]:
        return [moving.change_for(who, lot) for lot in self.lots]


Order: TypeAlias = (
    Exchange | Changes | Damage | Heal | Rest | Count | SetValues | SetItem | SetEffect
)


def waiting(sheet: int, order: Order) -> Ordered:
    return Ordered(sheet, msgspec.to_builtins(order))


def order_of(sheet: int, changes: Iterable[Change]) -> Order:
    """What applying a procedure's changes does to one sheet."""
    own = tuple(each for each in changes if each.sheet == sheet)
    if len(own) == 1 and isinstance(own[0], Ordered):
        order: Order = msgspec.convert(own[0].order, Order)
        return order
    return Changes(own)


def is_heavy(order: Order) -> bool:
    """Whether it may take more than a few milliseconds, even on a small sheet."""
    return len(msgspec.json.encode(order)) > _LIGHT_BYTES
