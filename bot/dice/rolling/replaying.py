"""Making an attempt again with the faces that it had, after its side has been changed."""

from collections.abc import Iterable

from bot.dice.rolling.faces import Faces
from bot.dice.rolling.results import Attempt, Throw
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Side


class Again:
    """Gives earlier faces again, and fresh ones when those run out."""

    def __init__(self, faces: Iterable[int], fresh: Faces) -> None:
        self._faces = list(faces)
        self._fresh = fresh

    def draw(self, low: int, high: int, count: int) -> list[int]:
        faces, self._faces = self._faces[:count], self._faces[count:]
        return (
            faces + self._fresh.draw(low, high, count - len(faces)) if count > len(faces) else faces
        )


def faces_in(throws: Iterable[Throw]) -> list[int]:
    return [face for throw in throws for face in throw.faces]


def replayed(side: Side, attempt: Attempt, fresh: Faces) -> Attempt:
    """Each pool keeps its own faces, even if another grows or shrinks."""
    if side.scheme is None:
        return Roller(Again(faces_in(attempt.throws), fresh)).attempt(side)
    pools = len(side.pools)
    faces = [*(throw.faces for throw in attempt.throws[:pools]), faces_in(attempt.throws[pools:])]
    return Roller().pooled(side, side.scheme, [Again(each, fresh) for each in faces])
