"""The one piece of code that applies changes and edits to a sheet."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from msgspec.structs import replace

from bot.core.names import strict_key
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.sheets.changing.changes import (
    ABOUT,
    Adjust,
    Append,
    Change,
    Edit,
    Put,
    PutIfBelow,
    Raise,
    Relabel,
    Remove,
    Revision,
    SetTrack,
    Shift,
)
from bot.sheets.changing.validation import check_kind, check_properties, validate
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, SHORT, TRACK, VALUE, Address, Entry, Gauge, Sheet


def entry_at(sheet: Sheet, address: Address) -> Entry | None:
    """An entry, or one of the sheet's own fields in the form of one."""
    kind, key = address
    if kind == ABOUT:
        return Entry(ABOUT, key, data={key: _stored(getattr(sheet, key))})
    return sheet.index.get(address)


def too_little(who: Character, gauge: Gauge, cost: int) -> Refusal:
    """The refusal of a cost that a counter cannot pay."""
    return Refusal(
        "{who} has {left} {counter}, and that takes {cost}.",
        who=who,
        left=gauge.current,
        counter=gauge,
        cost=cost,
    )


class _Draft:
    """A sheet while changes are being applied to it, which remembers what they touched."""

    def __init__(self, character: Character, usual_names: Sequence[str] = ()) -> None:
        self._original = self._built = character
        self._sheet = character.sheet
        self._entries = dict(character.sheet.index)
        self._touched: dict[Address, Entry | None] = {}
        self._usual_names = usual_names
        self._targets: dict[str, int | None] = {}
        self._moved: set[str] = set()
        self._stale, self._same_names, self._same_values = False, True, True

    @property
    def character(self) -> Character:
        if self._stale:
            self._built = self._built.changed_to(
                replace(self._sheet, entries=tuple(self._entries.values())),
                same_names=self._same_names,
                same_values=self._same_values,
            )
            self._stale, self._same_names, self._same_values = False, True, True
        return self._built

    def get(self, kind: str, name: str) -> Entry | None:
        if kind == ABOUT:
            return entry_at(self._sheet, (kind, name))
        return self._entries.get((kind, strict_key(name)))

    def set(self, kind: str, name: str, entry: Entry | None) -> None:
        address = kind, strict_key(name)
        before = self.get(kind, name)
        self._touched.setdefault(address, before)
        only_moves = kind == TRACK and entry is not None and self._built.is_track(name)
        self._same_values &= only_moves or kind == ABOUT
        self._same_names &= only_moves or bool(before and entry and before.name == entry.name)
        self._stale = True
        if entry is None:
            self._entries.pop(address, None)
        elif kind == ABOUT:
            field_type = type(getattr(self._sheet, name))
            self._sheet = replace(self._sheet, **{name: field_type(entry.data[name])})
        else:
            self._entries[address] = entry

    def _add_to(self, template: Entry, by: int, once: str) -> None:
        entry = self.get(template.kind, template.name) or replace(template, amount=0)
        if entry.kind == EFFECT and not entry.amount:  # An endless effect does not count down.
            return
        if once in entry.data:
            return
        data = {**entry.data, once: ""} if once else entry.data
        entry = replace(entry, amount=entry.amount + by, data=data)
        self.set(entry.kind, entry.name, entry if entry.amount > 0 or entry.kind == TRACK else None)

    def _move(self, name: str, by: int, short: int = 0) -> None:
        entry = self.get(TRACK, name) or Entry(TRACK, name)
        data = {key: value for key, value in entry.data.items() if key != SHORT}
        data |= {SHORT: short} if short else {}
        self.set(TRACK, name, replace(entry, amount=entry.amount + by, data=data))

    def apply(self, change: Change) -> None:
        if isinstance(change, SetTrack):
            self._targets[change.track] = change.to
            return
        self._reach_targets()
        if isinstance(change, Put | Append) and self._original.id > 0:
            entry = change.entry
            known = change.base if isinstance(change, Put) else None
            check_properties(self._original, entry, known or self.get(entry.kind, entry.name))
        match change:
            case Put(entry=entry):
                check_kind(self._original, entry)
                now = self.get(entry.kind, entry.name)
                self.set(entry.kind, entry.name, _merged(change, now))
            case PutIfBelow(entry=entry):
                gauge = self.character.gauges.get(change.track)
                if gauge and gauge.current < change.limit and not self.get(entry.kind, entry.name):
                    self.set(entry.kind, entry.name, entry)
            case Remove():
                for by, value in change.raises if self.get(change.kind, change.name) else ():
                    self._raise(Raise(change.sheet, value, by))
                self.set(change.kind, change.name, None)
            case Append(entry=entry):
                usual = (name for name in self._usual_names if _is_numbered(name, entry.name))
                names = chain(usual, (f"{entry.name} {number}" for number in count(1)))
                name = next(name for name in names if not self.get(entry.kind, name))
                self.set(entry.kind, name, replace(entry, name=name))
            case Adjust():
                self._add_to(Entry(change.kind, change.name), change.by, change.once)
            case Raise():
                self._raise(change)
            case Shift():
                self._shift(change)
            case Relabel(field=field):
                self.set(ABOUT, field, Entry(ABOUT, field, data={field: _stored(change.value)}))

    def _reach_targets(self) -> None:
        """Set tracks all at once, and again for as long as one's maximum follows another."""
        for _ in self._targets:
            character = self.character
            for name, to in self._targets.items():
                gauge = character.gauge(name)
                by = ((gauge.maximum or 0) if to is None else to) - gauge.current
                self._moved.add(gauge.name)
                if by or not character.is_track(name):
                    self._move(gauge.name, by)
            if not self._stale:
                break
        self._targets.clear()

    def _raise(self, change: Raise) -> None:
        plain = self.character.unaffected
        name = plain.spelling(change.name)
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
            raise too_little(self.character, gauge, -change.by)
        to = max(to, min(gauge.floor, gauge.current))
        if gauge.maximum is not None:
            to = min(to, max(gauge.maximum, gauge.current))
        if to != gauge.current or not self.character.is_track(gauge.name):
            self._move(gauge.name, to - gauge.current)

    def _follow_maximums(self) -> None:
        """Move each track by as much as its maximum moved, but never through its floor.

        What the floor held back is taken off again when the maximum returns, so that lowering and
        raising one heals nobody. A track that gains or loses its maximum stays where it is.
        """
        old = self._original.gauges
        for _ in old:
            for name, gauge in self.character.gauges.items():
                was = old.get(name)
                if was is None or was.maximum == gauge.maximum or name in self._moved:
                    continue
                entry = self.get(TRACK, name)
                short = entry.number(SHORT) if entry else 0
                if was.maximum is None or gauge.maximum is None:
                    to, short = was.current, 0
                else:
                    unheld = gauge.current - short
                    to = max(unheld, min(gauge.floor, was.current))
                    short = to - unheld
                if to != gauge.current:
                    self._move(name, to - gauge.current, short)
            if not self._stale:
                break

    def restore(self, edits: Iterable[Edit], made_on: Iterable[Gauge]) -> None:
        gauges = self._original.gauges
        self._moved.update(each.name for each in made_on if gauges.get(each.name) == each)
        for edit in edits:
            if edit.entry.kind == TRACK:
                self._moved.add(edit.entry.name)
            self.set(edit.entry.kind, edit.entry.name, edit.after)

    def finish(self) -> tuple[Character, Revision]:
        self._reach_targets()
        self._follow_maximums()
        edits = tuple(
            Edit(before, after)
            for (kind, key), before in self._touched.items()
            if (after := self.get(kind, key) if kind == ABOUT else self._entries.get((kind, key)))
            != before
        )
        character = self.character
        new = [edit.after for edit in edits if edit.after and edit.after.kind != ABOUT]
        validate(character, new, any(edit.after is None for edit in edits), self._original)
        old = self._original.gauges
        moved = tuple(
            (old.get(name, Gauge(name, 0, None)), gauge)
            for name, gauge in character.gauges.items()
            if old.get(name) != gauge
        )
        return character, Revision(character.id, edits, moved)


def _is_numbered(name: str, stem: str) -> bool:
    return name.removeprefix(f"{stem} ").isdecimal()


def _stored(value: str | int | bool) -> str | int:
    return int(value) if isinstance(value, bool) else value


def _merged(put: Put, now: Entry | None) -> Entry | None:
    """The entry that a `Put` leaves, keeping what has changed in it since it was proposed."""
    base, new = put.base, put.entry
    if put.ranked_by and now and now.number(put.ranked_by) > new.number(put.ranked_by):
        return now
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


def apply(
    character: Character, changes: Iterable[Change], usual_names: Sequence[str] = ()
) -> tuple[Character, Revision]:
    """Apply all of the changes, or refuse and apply none.

    An `Append` takes one of the `usual_names` if it is free.
    """
    draft = _Draft(character, usual_names)
    for change in changes:
        draft.apply(change)
    return draft.finish()


def apply_edits(
    character: Character, edits: Iterable[Edit], made_on: Iterable[Gauge]
) -> tuple[Character, Revision]:
    """Make each entry what its edit left it as.

    `made_on` is the tracks as the edits found them. One that still stands so needs no adjusting
    to a new maximum, since the edits allow for that.
    """
    draft = _Draft(character)
    draft.restore(edits, made_on)
    return draft.finish()


def edited(character: Character, edits: Iterable[Edit], *, backwards: bool = False) -> Character:
    """The sheet as the journal says it stood after these edits, or before them. Unchecked."""
    draft = _Draft(character)
    for edit in edits:
        draft.set(edit.entry.kind, edit.entry.name, edit.before if backwards else edit.after)
    return draft.character
