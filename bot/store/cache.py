"""What has been read lately, by guild and key, and what a commit does to it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeAlias, TypeVar

from cachetools import LRUCache

T = TypeVar("T")
Key: TypeAlias = tuple[int, Hashable]

UNKNOWN: Any = object()
_MOST_THINGS = 4_096


class Outdated:
    """What uncommitted writes have changed, with its new value where that is at hand."""

    __slots__ = ("everything", "now")

    def __init__(self) -> None:
        self.now: dict[Key, Any] = {}
        self.everything = False

    def add(self, later: "Outdated") -> None:
        self.now |= later.now
        self.everything |= later.everything


class Cache:
    def __init__(self) -> None:
        self.things: LRUCache[Key, Any] = LRUCache(_MOST_THINGS)
        self._commits: Counter[int] = Counter()
        self._version = 0

    async def fill(self, key: Key, load: Callable[[], Awaitable[T]]) -> T:
        """What was read while a commit landed may be from before it, and is not kept."""
        commits, guild = self._commits, key[0]
        before = commits[guild]
        found = await load()
        if commits is self._commits and commits[guild] == before:
            self.things[key] = found
        return found

    def clear(self) -> None:
        self.things.clear()
        self._commits = Counter()

    def hold_to(self, version: int) -> None:
        """SQLite's `data_version` moves when another program has written to the file."""
        if version != self._version:
            self._version = version
            self.clear()

    def update(self, outdated: Outdated) -> None:
        if outdated.everything:
            self.clear()
            return
        for key, now in outdated.now.items():
            self._commits[key[0]] += 1
            if now is UNKNOWN:
                self.things.pop(key, None)
            else:
                self.things[key] = now
