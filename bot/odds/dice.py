"""One term of dice, in the roller's order: reroll, explode, clamp, keep, score."""

import math
from functools import partial
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from bot.dice.limits import MAX_DICE
from bot.dice.rolling.throwing import points_of
from bot.dice.steps import Clamp, Keeping, Listing, Scoring, steps_of
from bot.dice.tree import Dice, Explode, OpenDie, Reroll, Span
from bot.odds.algebra import ZERO, Join, add, best_of, repeated
from bot.odds.distribution import Distribution, Values, certain, evenly, gathered, merged
from bot.odds.keeping import keep_dice, ranks_kept
from bot.odds.thresholds import keep_by_threshold
from bot.odds.work import STEP, TooHard, Work

TAIL = 1e-16
"""Where one die's explosions are cut off: under 1e-12 in all, for the most dice in a roll."""
# With this many dice for each one dropped, finding the few is quicker than sweeping the many.
_FEW_DROPPED = 40


def dice_total(
    dice: Dice, count: int, work: Work, throws: list[Distribution] | None = None
) -> Distribution:
    """`throws` is those of `throws_of`, if they are at hand."""
    if count == 0:
        return ZERO
    throws = throws or throws_of(dice, work)
    if dice.keeps:
        return _kept(dice, throws, count, work)
    if dice.scores:
        throws = [_scored(dice, throw, work) for throw in throws]
    return repeated(one_die(throws, work), count, work)


def one_die(throws: list[Distribution], work: Work, join: Join = add) -> Distribution:
    """What one die comes to with any that it adds, from the parts that `throws_of` gives."""
    if len(throws) == 1:
        return throws[0]
    stops, explodes, later_stops, later_explodes = throws
    chain = _chain(later_stops, later_explodes, work, join)
    if explodes is not later_explodes:
        chain = merged([stops, join(explodes, chain, work)], work)
    return chain


def counted_total(dice: Dice, counts: Distribution, work: Work) -> Distribution:
    """The total of a term whose number of dice is itself rolled."""
    parts, total, thrown = [], ZERO, 0
    one = ZERO if dice.keeps else dice_total(dice, 1, work)
    work.spend(100 * len(counts))
    for count, chance in zip(counts.values.tolist(), counts.chances.tolist(), strict=True):
        if dice.keeps:
            total = dice_total(dice, count, work)
        else:
            total, thrown = add(total, repeated(one, count - thrown, work), work), count
        work.spend(STEP / 2 + 5 * len(total))
        parts.append(total.weighted(chance))
    return merged(parts, work)


def open_total(die: OpenDie, work: Work) -> Distribution:
    faces = _faces(die.low, die.high, work)
    chain = _chain(faces.part(slice(-1)), faces.part(slice(-1, None)), work)
    chain = chain.weighted(1 / len(faces))
    falls, rises = chain.negated().shifted(die.low), chain.shifted(die.high)
    return merged([falls, faces.part(slice(1, -1)), rises], work)


def _faces(low: int, high: int, work: Work) -> Distribution:
    sides = high - low + 1
    work.spend(STEP / 2 + 8 * sides)
    return evenly(np.arange(low, high + 1))


def _among(faces: Distribution, spans: tuple[Span, ...], work: Work) -> NDArray[np.bool_]:
    work.spend(STEP + len(spans) * (STEP / 10 + len(faces)) + 20 * len(faces))
    among = np.zeros(len(faces), bool)
    for low, high in spans:
        among[faces.values.searchsorted(low) : faces.values.searchsorted(high, "right")] = True
    return among


def throws_of(dice: Dice, work: Work) -> list[Distribution]:
    """The value of one die, before keeps and scores.

    If it can add dice of their own, that comes in four parts: a first throw that stops, one that
    explodes, a later throw that stops and a later one that explodes.
    """
    throws = [_faces(dice.low, dice.high, work)]
    for step in steps_of(dice):
        match step:
            case Listing(faces):
                values = np.array([face.value for face in faces])
                throws = [gathered(values, throws[0].chances, 1, work)]
            case Reroll():
                throws = [_rerolled(throws[0], step, work)]
            case Explode():
                throws = _exploded(throws[0], step, work)
            case Clamp(least, most):
                throws = [
                    gathered(each.values.clip(least, most), each.chances, 1, work)
                    for each in throws
                ]
            case Keeping() | Scoring():
                pass  # `dice_total` applies these, since a keep depends on the other dice.
            case _:
                assert_never(step)
    return throws


def _rerolled(faces: Distribution, reroll: Reroll, work: Work) -> Distribution:
    stands = ~_among(faces, reroll.faces, work)
    share = np.count_nonzero(stands) / len(faces)
    if reroll.once:
        return Distribution(faces.values, faces.chances * (stands + (1 - share)))
    return faces.part(stands).weighted(1 / share)


def _exploded(faces: Distribution, explode: Explode, work: Work) -> list[Distribution]:
    exploding = _among(faces, explode.faces, work)
    stops, explodes = faces.part(~exploding), faces.part(exploding)
    if explode.kind == "compound":
        return [_chain(stops, explodes, work)]
    less = -1 if explode.kind == "penetrate" else 0
    return [stops, explodes, stops.shifted(less), explodes.shifted(less)]


def _chain(
    stops: Distribution, explodes: Distribution, work: Work, join: Join = add
) -> Distribution:
    """The sum of any number of throws that explode, and then one that stops."""
    if len(explodes) == 1 and join is add:
        again = explodes.chances.item(0)
        length = math.ceil(math.log(TAIL, again))
        work.spend(STEP + 50 * length, length)
        times: Values = np.arange(length)
        return add(gathered(times * explodes.first, again**times, 1, work), stops, work)
    chain, unfinished = stops, explodes.mass
    while True:
        chain = merged([chain, join(chain, explodes, work)], work)
        unfinished *= unfinished
        if unfinished < TAIL or not len(explodes := join(explodes, explodes, work)):
            return chain


def worth(dice: Dice, values: Values, work: Work) -> Values:
    if not dice.scores:
        return values
    work.spend(len(dice.scores) * (STEP / 2 + 5 * len(values)))
    return points_of(values, dice.scores)  # type: ignore[no-any-return]


def _scored(dice: Dice, die: Distribution, work: Work) -> Distribution:
    return gathered(worth(dice, die.values, work), die.chances, 1, work)


def _kept(dice: Dice, throws: list[Distribution], count: int, work: Work) -> Distribution:
    work.spend(STEP + 100 * count * len(dice.keeps))
    keep, *more = dice.keeps
    worths = partial(worth, dice, work=work)
    if len(throws) > 1:
        most = most_dice(count, throws[1].mass)
        if more or most > MAX_DICE:
            raise TooHard
        return keep_by_threshold(throws, worths, count, most, keep, work)
    die, ranks = throws[0], ranks_kept(count, dice.keeps)
    if not ranks:
        return ZERO
    if ranks in (range(1), range(count - 1, count)):
        best = best_of(die, count, ranks.start > 0, work)
        return _scored(dice, best, work) if dice.scores else best
    if len(die) == 1:
        return certain(len(ranks) * worths(die.values).item())
    if not more and keep.drop and count > _FEW_DROPPED * keep.number:
        return keep_by_threshold(throws, worths, count, count, keep, work)
    return keep_dice(die.chances, worths(die.values), count, ranks, work)


def most_dice(count: int, again: float) -> int:
    """How many dice there can be after explosions, short of the tail, by Chernoff's bound."""
    most = math.ceil(count / (1 - again)) + 1
    while True:
        extra = most - count
        bound = count * math.log((1 - again) * most / count) + extra * math.log(
            again * most / extra
        )
        if bound < math.log(TAIL):
            return most
        most += 1 + most // 16
