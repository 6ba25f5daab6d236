"""Where faces come from: the operating system, or a list that someone entered."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Protocol

from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain

_BYTES_PER_CALL = 512


class Faces(Protocol):
    def draw(self, low: int, high: int, count: int) -> list[int]: ...


class FairFaces:
    """Unbiased faces from the operating system's generator, fetched a few hundred at a time."""

    def __init__(self) -> None:
        self._streams: dict[tuple[int, int], Iterator[int]] = {}

    def draw(self, low: int, high: int, count: int) -> list[int]:
        stream = self._streams.get((low, high))
        if stream is None:
            if low < 0 or high > 255:
                return self._draw_unbuffered(low, high, count)
            stream = self._streams[low, high] = _byte_stream(low, high)
        return [next(stream)] if count == 1 else [*islice(stream, count)]

    def _draw_unbuffered(self, low: int, high: int, count: int) -> list[int]:
        sides = high - low + 1
        if sides <= 256:
            return [face + low for face in self.draw(0, sides - 1, count)]
        fair_below = 2**32 - 2**32 % sides
        return [
            low + (word % sides if word < fair_below else secrets.randbelow(sides))
            for word in memoryview(os.urandom(4 * count)).cast("I")
        ]

    def forget(self) -> None:
        self._streams.clear()


def _byte_stream(low: int, high: int) -> Iterator[int]:
    sides = high - low + 1
    face_of_byte = bytes(low + byte % sides for byte in range(256))
    # Bytes past the last whole multiple of `sides` would favour the low faces.
    unfair = bytes(range(256 - 256 % sides, 256))
    blocks = iter(partial(os.urandom, _BYTES_PER_CALL), b"")
    return chain.from_iterable(map(lambda block: block.translate(face_of_byte, unfair), blocks))  # noqa: C417


FAIR = FairFaces()
if hasattr(os, "register_at_fork"):
    # A forked process must not throw its parent's next dice.
    os.register_at_fork(after_in_child=FAIR.forget)


def unshared(faces: Faces) -> Faces:
    """A source of the same kind for another thread, since FAIR's buffers belong to one."""
    return FairFaces() if faces is FAIR else faces


class EnteredFaces:
    """Real dice, in drawing order. Call `finish` after the last roll."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = list(faces)
        self._used = 0

    def draw(self, low: int, high: int, count: int) -> list[int]:
        faces = self._faces[self._used : self._used + count]
        self._used += count
        if len(faces) < count:
            raise Refusal(
                "Too few faces: you gave {given} and the roll needs at least {needed}.",
                given=len(self._faces),
                needed=self._used,
            )
        for face in faces:
            if not low <= face <= high:
                raise Refusal(
                    "That die has no face {face:raw}: it reads {low:raw} to {high}.",
                    face=str(face),
                    low=str(low),
                    high=high,
                )
        return faces

    def finish(self) -> None:
        if self._used < len(self._faces):
            raise Refusal(
                "Too many faces: you gave {given} and the roll used {used}.",
                given=len(self._faces),
                used=self._used,
            )


def read_faces(text: str) -> list[int]:
    words = re.findall(r"[^ ,;\[\]]+", make_plain(text))
    for word in words:
        if not re.fullmatch(r"[-+]?[0-9]{1,7}", word):
            raise Refusal(
                "{typed:code} is not a face. List whole numbers, such as `3, 4`.", typed=word
            )
    return [int(word) for word in words]
