import os
from collections import Counter
from itertools import cycle, islice

import pytest

from bot.dice.rolling.faces import FairFaces


@pytest.mark.parametrize(
    "faces", [(1, 2), (1, 6), (0, 9), (1, 12), (1, 20), (1, 100), (-1, 1), (1, 255)]
)
def test_every_byte_once_gives_every_face_equally_often(faces, monkeypatch):
    """Bias is ruled out by counting, so no run of luck can fail this."""
    every_byte = cycle(range(256))
    monkeypatch.setattr(os, "urandom", lambda size: bytes(islice(every_byte, size)))
    low, high = faces
    sides = high - low + 1
    each = 4 * (256 // sides)
    drawn = Counter(FairFaces().draw(low, high, each * sides))
    assert drawn == dict.fromkeys(range(low, high + 1), each)


def test_a_large_die_throws_away_the_words_that_would_favour_low_faces(monkeypatch):
    monkeypatch.setattr(os, "urandom", lambda size: b"\xff" * size)
    monkeypatch.setattr("secrets.randbelow", lambda sides: 41)
    assert FairFaces().draw(1, 1000, 2) == [42, 42]
