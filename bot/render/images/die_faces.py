"""Which dice have pictures, and what each picture is called."""

from bot.core.frozen import Frozen

_VERSION = 1
"""Raise it when the drawing changes. Older pictures stay, since old messages show them."""
DICE = {
    (1, 6): "d6",
    (1, 10): "d10",
    (0, 9): "d10",
    (1, 12): "d12",
    (1, 20): "d20",
    (1, 8): "d8",
    (1, 4): "d4",
    (-1, 1): "dF",
    (1, 100): "d100",
}
"""By lowest and highest face, in the order that they are uploaded."""


class DieFace(Frozen, frozen=True):
    die: str
    value: int
    dropped: bool

    @property
    def name(self) -> str:
        """It is what a notification or a screen reader gives in place of the picture."""
        value = str(self.value).replace("-", "minus")
        return f"{self.die}_{value}{'_dropped' * self.dropped}_v{_VERSION}"


def faces_of(low: int, high: int) -> list[DieFace]:
    values = range(low, high + 1)
    return [DieFace(DICE[low, high], each, dropped) for dropped in (False, True) for each in values]


def every_face() -> list[DieFace]:
    return list(dict.fromkeys(face for span in DICE for face in faces_of(*span)))
