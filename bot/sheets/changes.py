"""Proposed differences to a sheet, and the one piece of code that applies and reverses them.

Changes wait in prompts and edits stay in the journal, so their fields are never renamed or removed.
"""

from collections.abc import Iterable
from itertools import count
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.dice.arithmetic import decimal
from bot.dice.names import name_key
from bot.dice.tree import Frozen
from bot.markup import code, escape
from bot.refusal import Refusal
from bot.sheets.character import Character, Gauge
from bot.sheets.sheet import EFFECT, SPELL, TRACK, VALUE, Address, Entry, Sheet
from bot.sheets.validation import check_kind, validate

ABOUT = "about"
"""The kind under which an edit records a change to the sheet's own fields."""
Field: TypeAlias = Literal["name", "owner", "hidden", "deleted"]


class _Change(Frozen, frozen=True, tag=True, tag_field="is"):
    sheet: int


class Put(_Change, frozen=True):
    """Add an entry, or replace the one of that kind and name."""

    entry: Entry
    base: Entry | None = None
    """The entry as it was when this was proposed. What has changed in it since is kept."""
    adds: tuple[str, ...] = ()
    """The properties that it raises, and so raises again if they have changed since."""
    as_of: int = 0
    """For one that waits: the last deed before it, so that it can spare a later namesake."""


class Remove(_Change, frozen=True):
    kind: str
    name: str
    as_of: int = 0


class Append(_Change, frozen=True):
    """Add an entry beside its namesakes, numbered: `Wound 2`."""

    entry: Entry


class Adjust(_Change, frozen=True):
    """Add to an entry's amount, making the entry if need be. At 0 or less it goes."""

    kind: str
    name: str
    by: int
    as_of: int = 0


class Raise(_Change, frozen=True):
    """Add to a value for good."""

    name: str
    by: int


class Shift(_Change, frozen=True):
    """Move a track, stopping at its ends. A `cost` that cannot be paid is refused instead."""

    track: str
    by: int
    cost: bool = False


class SetTrack(_Change, frozen=True):
    """Put a track at a number, or at its maximum."""

    track: str
    to: int | None = None


class Relabel(_Change, frozen=True):
    field: Field
    value: str | int | bool


Change: TypeAlias = Put | Remove | Append | Adjust | Raise | Shift | SetTrack | Relabel


class Edit(Frozen, frozen=True):
    before: Entry | None
    after: Entry | None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        assert entry is not None
        return entry


class Revision(Frozen, frozen=True):
    """What one deed did to one sheet."""

    sheet: int
    edits: tuple[Edit, ...]
    gauges: tuple[tuple[Gauge, Gauge], ...] = ()
    """Each track that moved, before and after."""
    created: bool = False


class _Draft:
    def __init__(self, character: Character) -> None:
        self._original = character
        self._sheet = character.sheet
        self._entries = dict(character.sheet.index)
        self._touched: dict[Address, Entry | None] = {}
        self._current: Character | None = character
        self._same_names = True

    @property
    def character(self) -> Character:
        if self._current is None:
            sheet = replace(self._sheet, entries=tuple(self._entries.values()))
            self._current = self._original.changed_to(sheet, same_names=self._same_names)
        return self._current

    def get(self, kind: str, name: str) -> Entry | None:
        if kind == ABOUT:
            return Entry(ABOUT, name, data={name: _stored(getattr(self._sheet, name))})
        return self._entries.get((kind, name_key(name)))

    def set(self, kind: str, name: str, entry: Entry | None) -> None:
        address = kind, name_key(name)
        before = self.get(kind, name)
        self._touched.setdefault(address, before)
        if not (before and entry and before.name == entry.name):
            self._same_names = False
        self._current = None
        if entry is None:
            self._entries.pop(address, None)
        elif kind == ABOUT:
            field_type = type(getattr(self._sheet, name))
            self._sheet = replace(self._sheet, **{name: field_type(entry.data[name])})
        else:
            self._entries[address] = entry

    def add_to(self, template: Entry, by: int) -> None:
        entry = self.get(template.kind, template.name) or replace(template, amount=0)
        entry = replace(entry, amount=entry.amount + by)
        self.set(entry.kind, entry.name, entry if entry.amount > 0 or entry.kind == TRACK else None)

    def move_track(self, gauge: Gauge, to: int) -> None:
        if to != gauge.current or not self.character.is_track(gauge.name):
            self.add_to(Entry(TRACK, gauge.name), to - gauge.current)

    def apply(self, change: Change) -> None:
        match change:
            case Put(entry=entry):
                check_kind(self._original, entry)
                now = self.get(entry.kind, entry.name)
                self.set(entry.kind, entry.name, _merged(change, now))
            case Remove():
                self.set(change.kind, change.name, None)
            case Append(entry=entry):
                names = (f"{entry.name} {number}" for number in count(1))
                name = next(name for name in names if not self.get(entry.kind, name))
                self.set(entry.kind, name, replace(entry, name=name))
            case Adjust():
                self.add_to(Entry(change.kind, change.name), change.by)
            case Raise():
                self._raise(change)
            case Shift():
                self._shift(change)
            case SetTrack():
                gauge = self.character.gauge(change.track)
                self.move_track(gauge, (gauge.maximum or 0) if change.to is None else change.to)
            case Relabel(field=field):
                self.set(ABOUT, field, Entry(ABOUT, field, data={field: _stored(change.value)}))

    def _raise(self, change: Raise) -> None:
        plain = self.character.unaffected
        name = plain.vocabulary.exact(change.name) or change.name
        entry = self.get(VALUE, name) or Entry(VALUE, name)
        formula = plain.formula(name) or "0"
        if any(letter.isalpha() for letter in formula):
            text = f"{formula}{change.by:+}"
        else:
            base = plain.gauge(name).maximum if plain.is_track(name) else None
            value = base if base is not None else plain.value(name) if plain.formula(name) else 0
            text = decimal(value + change.by, places=15)
        self.set(VALUE, name, replace(entry, text=text))

    def _shift(self, change: Shift) -> None:
        gauge = self.character.gauge(change.track)
        to = gauge.current + change.by
        if change.cost and change.by < 0 and to < 0:
            raise Refusal(
                f"{escape(self._sheet.name)} has {gauge.current} {escape(gauge.name)}, and that "
                f"takes {-change.by}."
            )
        to = max(to, min(gauge.floor, gauge.current))
        if gauge.maximum is not None:
            to = min(to, max(gauge.maximum, gauge.current))
        self.move_track(gauge, to)

    def reverse(self, edit: Edit) -> None:
        """Take back one edit, leaving in place what has been done to the entry since."""
        before, after, entry = edit.before, edit.after, edit.entry
        now = self.get(entry.kind, entry.name)
        if now == after or (entry.kind == EFFECT and (now is None or _alike(now, after))):
            self.set(entry.kind, entry.name, before)
            return
        by = (before.amount if before else 0) - (after.amount if after else 0)
        if by and entry.kind == TRACK:
            self._shift(Shift(0, entry.name, by))
        elif by and entry.kind != SPELL and _alike(before, after):
            self.add_to(entry, by)
        elif now != before:
            raise Refusal(
                f"{code(entry.name)} on {escape(self._sheet.name)} has been changed again since, "
                "and undoing this would erase that. Set it by hand instead."
            )

    def finish(self) -> tuple[Character, Revision]:
        edits = tuple(
            Edit(before, after)
            for (kind, key), before in self._touched.items()
            if (after := self.get(kind, key)) != before
        )
        character = self.character
        new_entries = [edit.after for edit in edits if edit.after and edit.after.kind != ABOUT]
        validate(character, new_entries, removed=any(edit.after is None for edit in edits))
        old, new = self._original.gauges, character.gauges
        moved = tuple(
            (old.get(name, Gauge(name, 0, None)), gauge)
            for name, gauge in new.items()
            if old.get(name) != gauge
        )
        return character, Revision(character.id, edits, moved)


def _stored(value: str | int | bool) -> str | int:
    return int(value) if isinstance(value, bool) else value


def _merged(put: Put, now: Entry | None) -> Entry | None:
    base, new = put.base, put.entry
    if base is None or now == base:
        return new
    if now is None:
        return None
    data = {
        key: value for key, value in now.data.items() if key in new.data or key not in base.data
    }
    data |= {key: value for key, value in new.data.items() if base.data.get(key) != value}
    data |= {key: now.number(key) + new.number(key) - base.number(key) for key in put.adds}
    text = now.text if new.text == base.text else new.text
    return replace(now, amount=now.amount + new.amount - base.amount, text=text, data=data)


def _alike(one: Entry | None, other: Entry | None) -> bool:
    """The same but for their amounts; an absent entry is one with none."""
    return one is None or other is None or replace(one, amount=other.amount) == other


def apply(character: Character, changes: Iterable[Change]) -> tuple[Character, Revision]:
    """All of the changes, or a refusal and none."""
    draft = _Draft(character)
    for change in changes:
        draft.apply(change)
    return draft.finish()


def reverse(character: Character, revision: Revision) -> tuple[Character, Revision]:
    draft = _Draft(character)
    if revision.created:
        draft.apply(Relabel(character.id, "deleted", True))
    else:
        for edit in reversed(revision.edits):
            draft.reverse(edit)
    return draft.finish()


def creation(sheet: Sheet) -> Revision:
    return Revision(sheet.id, (), created=True)
