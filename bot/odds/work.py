"""The budget of a calculation. It is counted, not timed, so a roll is always treated alike."""

# A unit is about a nanosecond on a small server.
STEP = 5_000
"""One operation on short arrays, which is nearly all overhead."""
MAX_ARRAY = 2_100_000


class TooHard(Exception):
    """There is no exact answer within the budget."""


class Work:
    __slots__ = ("_left",)

    def __init__(self, units: float) -> None:
        self._left = units

    def spend(self, units: float, array: int = 0) -> None:
        """Pay before doing something, naming the longest array that it needs."""
        self._left -= units
        if self._left < 0 or array > MAX_ARRAY:
            raise TooHard
