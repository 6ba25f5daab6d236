"""Proposed differences to a sheet, and the record of what they did to it.

Changes wait in prompts and edits stay in the journal, so their fields are never renamed or removed.
"""

from typing import Any, Literal, TypeAlias

from bot.core.frozen import Frozen
from bot.core.names import strict_key
from bot.sheets.sheet import Address, Entry, Gauge, Property, Sheet

ABOUT = "about"
"""The kind under which an edit records a change to the sheet's own fields."""
Field: TypeAlias = Literal["name", "owner", "hidden", "deleted"]
Facts: TypeAlias = dict[str, Property]
"""What dice and house rules have settled about some damage, under keys of the game's own."""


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
    ranked_by: str = ""
    """A property. An entry that has more of it by then is not replaced."""


class PutIfBelow(_Change, frozen=True):
    """Add an entry if a track is below a limit by then, as it may be after other waiting blows."""

    entry: Entry
    track: str
    limit: int


class Remove(_Change, frozen=True):
    kind: str
    name: str
    as_of: int = 0
    raises: tuple[tuple[int, str], ...] = ()
    """Amounts that are added to values for good, if the entry was still there to remove."""


class Append(_Change, frozen=True):
    """Add an entry beside its namesakes, numbered: `Wound 2`."""

    entry: Entry


class Adjust(_Change, frozen=True):
    """Add to an entry's amount, making the entry if need be. At 0 or less it goes."""

    kind: str
    name: str
    by: int
    as_of: int = 0
    once: str = ""
    """A property that it marks the entry with. It does nothing to one that has the mark."""


class Raise(_Change, frozen=True):
    """Add to a value for good."""

    name: str
    by: int


class Shift(_Change, frozen=True):
    """Move a track, stopping at its ends. A `cost` that cannot be paid is refused instead."""

    track: str
    by: int
    cost: bool = False
    follows: int = 0
    """For a gain that waits: the sheet whose Apply carries it, since that one pays for it."""


class SetTrack(_Change, frozen=True):
    """Put a track at a number, or at its maximum."""

    track: str
    to: int | None = None


class Relabel(_Change, frozen=True):
    field: Field
    value: str | int | bool


class Ordered(_Change, frozen=True):
    """Typed bookkeeping that waits. It is only worked out, as an order, when it is applied."""

    order: dict[str, Any]


class Unchanged(_Change, frozen=True):
    """Does nothing. It stands in for a change, so that having none tells nothing."""


Change: TypeAlias = (
    Unchanged
    | Ordered
    | Put
    | PutIfBelow
    | Remove
    | Append
    | Adjust
    | Raise
    | Shift
    | SetTrack
    | Relabel
)


def address_of(change: Put | Adjust | Remove) -> Address:
    if isinstance(change, Put):
        return change.entry.address
    return change.kind, strict_key(change.name)


def applier_of(change: Change) -> int:
    """The sheet whose owner or GM decides on a change that waits."""
    return change.follows if isinstance(change, Shift) and change.follows else change.sheet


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
    renumbered: tuple[Address, ...] = ()
    """Numbered names, such as `Wound 2`, that an undo passed from one entry to another."""
    carried: bool = False
    """The sheet went over to other rules, so nothing before this can be carried out again."""


def creation(sheet: Sheet) -> Revision:
    return Revision(sheet.id, (), created=True)
