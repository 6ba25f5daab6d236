"""What is stored of a character. Fields may be added with a default, never renamed or removed."""

from functools import cached_property
from typing import Final

from msgspec import Struct

from bot.core.frozen import Frozen
from bot.core.names import strict_key

VALUE: Final = "value"
"""`text` is a number or a formula; `data["stat"]` may name a skill's governing stat."""
TRACK: Final = "track"
"""`amount` is the distance from the value of the same name, or from 0 where there is none.

`data[RESTS]` marks a counter that a rest refills.
"""
ITEM: Final = "item"
"""`amount` is how many; `data` holds properties such as `bonus`."""
EFFECT: Final = "effect"
"""`amount` is the rounds left, or 0 for no end; each number in `data` is added to that value."""
SPELL: Final = "spell"
"""`amount` is its level."""
MACRO: Final = "macro"
TEXT: Final = "text"
"""Named NOTES, PRIVATE_NOTES or PORTRAIT."""
FIELD: Final = "field"
"""`text` is one line that anyone may read, such as a class. No roll uses it."""

NOTES: Final = "notes"
PRIVATE_NOTES: Final = "private notes"
PORTRAIT: Final = "portrait"
RESTS: Final = "rests"
SHORT: Final = "_short"
"""On a track: how far a lowered maximum would have pushed it below its floor."""
STOWED: Final = "stowed"
BROKEN: Final = "broken"
SECRET: Final = "_secret"
"""Marks an effect whose length and `_` properties its bearer may not learn."""
STASH_OWNER: Final = -1
"""No user has this id, so a campaign's stash is in nobody's list and goes with nobody's data."""

Property = int | float | str
Address = tuple[str, str]


class Entry(Frozen, frozen=True):
    """One line of a sheet. A game may declare further kinds, such as wounds."""

    kind: str
    name: str
    amount: int = 0
    text: str = ""
    data: dict[str, Property] = {}  # noqa: RUF012 - msgspec copies it for each entry

    @property
    def address(self) -> Address:
        return self.kind, strict_key(self.name)

    def flag(self, key: str, otherwise: bool = False) -> bool:
        """A property that is a yes or a no."""
        return self.data[key] != 0 if key in self.data else otherwise

    @property
    def public(self) -> "Entry":
        """What may be shown of it, and exported by its bearer."""
        if SECRET not in self.data:
            return self
        data = {key: value for key, value in self.data.items() if not key.startswith("_")}
        return Entry(self.kind, self.name, 0, self.text, data)

    def number(self, key: str, default: int = 0) -> int:
        """A whole-number property."""
        value = self.data.get(key, default)
        return default if isinstance(value, str) else int(value)


class Gauge(Frozen, frozen=True):
    """A track as it stands."""

    name: str
    current: int
    maximum: int | None
    floor: int = 0


class Sheet(Struct, frozen=True, omit_defaults=True, dict=True):
    name: str
    game: str
    entries: tuple[Entry, ...] = ()
    id: int = 0
    """Positive once stored. Stand-ins for someone without a sheet have negative ids."""
    owner: int = 0
    npc: bool = False
    hidden: bool = False
    home: int = 0
    """The channel it was made in, whose GMs may see it while it is hidden."""
    deleted: bool = False

    @property
    def is_stash(self) -> bool:
        return self.owner == STASH_OWNER

    @cached_property
    def index(self) -> dict[Address, Entry]:
        return {entry.address: entry for entry in self.entries}

    def entry(self, kind: str, name: str) -> Entry | None:
        return self.index.get((kind, strict_key(name)))

    def all(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    def text(self, name: str) -> str:
        entry = self.entry(TEXT, name)
        return entry.text if entry else ""
