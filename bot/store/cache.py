"""What has been read lately, by guild and key, and what a commit does to it."""

from collections import Counter, OrderedDict
from collections.abc import Awaitable
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Key: TypeAlias = tuple[int, object, tuple[Any, ...]]
"""A guild, a reading function and its arguments."""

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
        self.things: OrderedDict[Key, Any] = OrderedDict()
        self._commits: Counter[int] = Counter()
        self._version = 0

    def get(self, key: Key) -> Any:
        found = self.things.get(key, UNKNOWN)
        if found is not UNKNOWN:
            self.things.move_to_end(key)
        return found

    def _put(self, key: Key, thing: object) -> None:
        self.things[key] = thing
        if len(self.things) > _MOST_THINGS:
            self.things.popitem(last=False)

    async def fill(self, key: Key, loading: Awaitable[T]) -> T:
        """What was read while a commit landed may be from before it, and is not kept."""
        commits, guild = self._commits, key[0]
        before = commits[guild]
        found = await loading
        if commits is self._commits and commits[guild] == before:
            self._put(key, found)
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
                self._put(key, now)


class Uncommitted:
    """The cache as a transaction sees it, behind its own writes and then its group's."""

    def __init__(self, committed: Cache, *layers: Outdated) -> None:
        self._committed = committed
        self._layers = layers

    def get(self, key: Key) -> Any:
        for outdated in self._layers:
            if outdated.everything:
                return UNKNOWN
            if key in outdated.now:
                return outdated.now[key]
        return self._committed.get(key)

    def fill(self, key: Key, loading: Awaitable[T]) -> Awaitable[T]:
        """Nothing is kept, since it may yet be taken back."""
        return loading
