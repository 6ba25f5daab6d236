"""The budget of a calculation. It is counted, not timed, so a roll is always treated alike."""

import time

# A unit is about a nanosecond on a small server.
STEP = 5_000
"""One operation on short arrays, which is nearly all overhead."""
MAX_ARRAY = 1_100_000
TURN = 0.002
"""Seconds of work between pauses."""


class TooHard(Exception):
    """There is no exact answer within the budget."""


def pause() -> None:
    """Let the event loop run. numpy and `os.urandom` drop the interpreter's lock too briefly for a
    waiting thread to take it, yet often enough that it never gets to demand it."""
    time.sleep(0.0001)


class Work:
    __slots__ = ("_pause_at", "left")

    def __init__(self, units: float) -> None:
        self.left = units
        self._pause_at = units - TURN * 1e9

    def spend(self, units: float, array: int = 0) -> None:
        """Pay before doing something, naming the longest array that it needs."""
        self.left -= units
        if self.left < 0 or array > MAX_ARRAY:
            raise TooHard
        if self.left < self._pause_at:
            self._pause_at = self.left - TURN * 1e9
            pause()
