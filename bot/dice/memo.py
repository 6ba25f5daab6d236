"""Weighing a roll's parts, and remembering work on them within a number of bytes."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

K = TypeVar("K")
V = TypeVar("V")

_ENTRY_BYTES = 400
_encode = msgspec.json.Encoder().encode


def size_of(value: object) -> int:
    """Measure a value as JSON, in bytes. That follows its memory and the time to walk it."""
    try:
        return len(_encode(value))
    except UnicodeEncodeError:  # The command line can pass half of a surrogate pair.
        return len(repr(value))


class Memo(dict[K, V]):
    """`memo[key]` is `work(key)`, kept until the entries fill `most_bytes` and all are dropped.

    `lru_cache` counts entries, whose sizes here differ ten-thousandfold, and a hit in `cachetools`
    costs a fifth of an ordinary roll. A hit here is one dictionary lookup, from any thread.
    """

    __slots__ = ("_bytes", "_most_bytes", "_size", "_work")

    def __init__(
        self, work: Callable[[K], V], size: Callable[[K, V], int], most_bytes: int = 4_000_000
    ) -> None:
        self._work = work
        self._size = size
        self._most_bytes = most_bytes
        self._bytes = 0

    def __missing__(self, key: K) -> V:
        value = self._work(key)
        size = _ENTRY_BYTES + self._size(key, value)
        if size <= self._most_bytes // 4:
            self._bytes += size
            if self._bytes > self._most_bytes:
                self.clear()
                self._bytes = size
            self[key] = value
        return value


def by_key(key: object, _: object) -> int:
    """The size of an entry whose value is no larger than its key."""
    return 2 * size_of(key)


def by_text(text: str) -> int:
    """The most that a roll's text takes once it is parsed or planned."""
    return 120 * len(text)
