"""Weighing a roll's parts, and remembering work on them within a number of bytes."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import msgspec
from msgspec.structs import replace

from bot.dice.tree import Check, Side

K = TypeVar("K")
V = TypeVar("V")

Weight: TypeAlias = tuple[int, Sequence[object]]
"""The `size` and `shared` of `Kept.keep`."""

BYTES_A_LETTER = 120
"""The most that a roll's text takes once it is parsed or planned."""
_ENTRY_BYTES = 400
_MOST_BYTES = 4_000_000
_encode = msgspec.json.Encoder().encode


def size_of(value: object) -> int:
    """Measure a value as JSON, in bytes. That follows its memory and the time to walk it."""
    try:
        return len(_encode(value))
    except UnicodeEncodeError:  # The command line can pass half of a surrogate pair.
        return len(repr(value))


class Kept(dict[K, V]):
    """Values that are kept until they fill `most_bytes`, when all are dropped.

    `lru_cache` counts entries, whose sizes here differ ten-thousandfold, and a hit in `cachetools`
    costs a fifth of an ordinary roll. A hit here is one dictionary lookup, from any thread.
    """

    __slots__ = ("_bytes", "_counted", "_most_bytes")

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._bytes = 0
        self._counted: dict[int, object] = {}

    def keep(self, key: K, value: V, size: int, shared: Sequence[object] = ()) -> V:
        """`shared` is large parts that `size` leaves out, since many entries hold the same ones.

        Each of those is counted once.
        """
        size += _ENTRY_BYTES
        if size <= self._most_bytes // 4:
            if self._bytes + size > self._most_bytes:
                self.clear()
            for part in shared:
                if part is not None and id(part) not in self._counted:
                    self._counted[id(part)] = part
                    size += 2 * size_of(part)
            self._bytes += size
            self[key] = value
        return value

    def clear(self) -> None:
        super().clear()
        self._counted.clear()
        self._bytes = 0


class Memo(Kept[K, V]):
    """`memo[key]` is `work(key)`, which is kept."""

    __slots__ = ("_weigh", "_work")

    def __init__(
        self, work: Callable[[K], V], weigh: Callable[[K, V], Weight], most_bytes: int = _MOST_BYTES
    ) -> None:
        super().__init__(most_bytes)
        self._work = work
        self._weigh = weigh

    def __missing__(self, key: K) -> V:
        value = self._work(key)
        size, shared = self._weigh(key, value)
        return self.keep(key, value, size, shared)


# Ways to weigh an entry whose value is no larger than its key.


def by_key(key: object, _: object = None) -> Weight:
    return 2 * size_of(key), ()


def by_side(side: Side, _: object = None) -> Weight:
    if side.scheme:
        return 2 * size_of(replace(side, scheme=None)), (side.scheme,)
    return 2 * size_of(side), ()


def by_check(check: Check, _: object = None) -> Weight:
    left, right = check.left, check.right
    if not (left.scheme or (right and right.scheme)):
        return 2 * size_of(check), ()
    bare = replace(
        check, left=replace(left, scheme=None), right=right and replace(right, scheme=None)
    )
    return 2 * size_of(bare), (left.scheme, right and right.scheme)
