"""Weighing a roll's parts, and remembering work on them within a number of bytes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import Check, Side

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

    `shared` gives large parts that `size` leaves out, since many keys hold the same ones. Each is
    counted once.
    """

    __slots__ = ("_bytes", "_counted", "_most_bytes", "_shared", "_size", "_work")

    def __init__(
        self,
        work: Callable[[K], V],
        size: Callable[[K, V], int],
        most_bytes: int = 4_000_000,
        shared: Callable[[K, V], Sequence[object]] | None = None,
    ) -> None:
        self._work = work
        self._size = size
        self._most_bytes = most_bytes
        self._shared = shared
        self._bytes = 0
        self._counted: dict[int, object] = {}

    def __missing__(self, key: K) -> V:
        value = self._work(key)
        size = _ENTRY_BYTES + self._size(key, value)
        if size <= self._most_bytes // 4:
            if self._bytes + size > self._most_bytes:
                self.clear()
            for part in self._shared(key, value) if self._shared else ():
                if id(part) not in self._counted:
                    self._counted[id(part)] = part
                    size += 2 * size_of(part)
            self._bytes += size
            self[key] = value
        return value

    def clear(self) -> None:
        super().clear()
        self._counted.clear()
        self._bytes = 0


def by_side(work: Callable[[Side], V]) -> Memo[Side, V]:
    """A memo whose values are no larger than their sides."""
    return Memo(work, _size_of_side, shared=lambda side, _: (side.scheme,) if side.scheme else ())


def by_check(work: Callable[[Check], V]) -> Memo[Check, V]:
    return Memo(work, size_of_check, shared=lambda check, _: schemes_in(check))


def size_of_check(check: Check, _: object = None) -> int:
    """Without its schemes, which are shared."""
    if not (check.left.scheme or (check.right and check.right.scheme)):
        return 2 * size_of(check)
    return sum(map(_size_of_side, check.sides)) + 2 * size_of((check.comment, check.difficulty))


def schemes_in(*checks: Check) -> list[Scheme]:
    return [side.scheme for check in checks for side in check.sides if side.scheme]


def _size_of_side(side: Side, _: object = None) -> int:
    return 2 * size_of(replace(side, scheme=None) if side.scheme else side)


def by_key(key: object, _: object) -> int:
    """The size of an entry whose value is no larger than its key."""
    return 2 * size_of(key)


def by_text(text: str) -> int:
    """The most that a roll's text takes once it is parsed or planned."""
    return 120 * len(text)
