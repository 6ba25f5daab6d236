"""Rolling many times, for what cannot be computed."""

import math
import time

import numpy as np
from msgspec import Struct

from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Check, Outcome
from bot.odds.distribution import Chances, Distribution, Values, gathered
from bot.odds.outcomes import outcomes_of
from bot.odds.work import TURN, Work, pause

MAX_ROLLS = 100_000


class Sample(Struct, frozen=True, eq=False):
    """The final totals of each side, and the outcomes, of many rolls of one check."""

    left: Values
    right: Values
    outcomes: list[Outcome | None]

    def shares(self, check: Check, totals: Distribution) -> dict[Outcome, Chances]:
        """How often each of the left side's `totals` came with each outcome of the check."""
        places, outcomes = totals.values.searchsorted(self.left), np.array(self.outcomes)
        return {
            outcome: np.bincount(places[outcomes == outcome], minlength=len(totals)) / len(places)
            for outcome in outcomes_of(check)
        }


def sample(check: Check, seconds: float, faces: Faces) -> Sample:
    """Roll the check as many times as there is time for."""
    resumed = time.perf_counter()
    deadline = resumed + seconds
    left, right, outcomes = [], [], []
    for _ in range(MAX_ROLLS):
        try:
            result = Roller(faces).roll(check)
        except Refusal as refusal:
            no_odds = Refusal("That roll sometimes fails, so it has no odds.")
            raise no_odds.plus(refusal.message) from None
        left.append(result.total)
        right.append(result.target or 0)
        outcomes.append(result.outcome)
        if (now := time.perf_counter()) > deadline:
            break
        if now > resumed + TURN:
            pause()
            resumed = time.perf_counter()
    return Sample(np.array(left), np.array(right), outcomes)


def tally(totals: Values) -> Distribution:
    return gathered(totals, np.full(len(totals), 1 / len(totals)), 1, Work(math.inf))
