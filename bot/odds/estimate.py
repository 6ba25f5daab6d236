"""Rolling many times, for what cannot be computed."""

import math
import time

import numpy as np

from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Side
from bot.odds.distribution import Distribution, Values, gathered
from bot.odds.work import TURN, Work, pause

MAX_ROLLS = 100_000


def sample(sides: list[Side], seconds: float, faces: Faces) -> Values:
    """A row of totals for each side: as many as there is time for."""
    resumed = time.perf_counter()
    deadline = resumed + seconds
    totals: list[int] = []
    for _ in range(MAX_ROLLS):
        roller = Roller(faces)
        try:
            totals += [roller.roll_side(side).total for side in sides]
        except Refusal as refusal:
            raise Refusal(f"That roll sometimes fails, so it has no odds. {refusal}") from None
        if (now := time.perf_counter()) > deadline:
            break
        if now > resumed + TURN:
            pause()
            resumed = time.perf_counter()
    return np.array(totals).reshape(-1, len(sides)).T


def tally(totals: Values) -> Distribution:
    return gathered(totals, np.full(len(totals), 1 / len(totals)), 1, Work(math.inf))
