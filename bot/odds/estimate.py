"""Rolling many times, for what cannot be computed."""

import math
import time
from collections import Counter

import numpy as np
from msgspec import Struct

from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.roller import Roller
from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import Check, Outcome
from bot.odds.distribution import Chances, Distribution, Values, gathered
from bot.odds.outcomes import outcomes_of
from bot.odds.schemes.compiling import shown_order, told
from bot.odds.schemes.degrees import Graded
from bot.odds.work import TURN, Work, pause

MAX_ROLLS = 100_000


class Sample(Struct, frozen=True, eq=False):
    """The final totals of each side, and the outcomes, of many rolls of one check."""

    left: Values
    right: Values
    margins: Values
    outcomes: list[Outcome | None]
    degrees: list[str]
    flags: Counter[str]

    def graded(self, check: Check, scheme: Scheme) -> Graded:
        degrees = told(scheme, check.right is not None)
        degrees = [degrees[at] for at in shown_order(degrees)]
        # Two degrees of one name and verdict cannot be told apart, so one takes both.
        place_of: dict[object, int] = {(d.name, d.verdict): at for at, d in enumerate(degrees)}
        seen = zip(self.degrees, self.outcomes, strict=True)
        places = np.array([place_of.get(each, len(degrees)) for each in seen])
        return Graded(degrees, self.left, places, np.full(len(places), 1 / len(places)))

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
    left, right, margins, outcomes, degrees = [], [], [], [], []
    flags = Counter[str]()
    for _ in range(MAX_ROLLS):
        try:
            result = Roller(faces).roll(check)
        except Refusal as refusal:
            no_odds = Refusal("That roll sometimes fails, so it has no odds.")
            raise no_odds.plus(refusal.message) from None
        left.append(result.total)
        right.append(result.target or 0)
        margins.append(result.margin or 0)
        outcomes.append(result.outcome)
        degrees.append(result.degree)
        if result.flags:
            flags.update(result.flags)
        if (now := time.perf_counter()) > deadline:
            break
        if now > resumed + TURN:
            pause()
            resumed = time.perf_counter()
    return Sample(np.array(left), np.array(right), np.array(margins), outcomes, degrees, flags)


def tally(totals: Values) -> Distribution:
    return gathered(totals, np.full(len(totals), 1 / len(totals)), 1, Work(math.inf))
