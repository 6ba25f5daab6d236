"""A dice term's modifiers, as the steps that are applied to its dice.

The roller and the odds match on `Step` exhaustively, so mypy finds a step that either one lacks.
"""

from typing import TypeAlias, final

from bot.core.frozen import Frozen
from bot.dice.tree import Dice, Explode, Face, Keep, Reroll, Score


@final
class Clamp(Frozen, frozen=True):
    least: int
    most: int


@final
class Keeping(Frozen, frozen=True):
    keeps: tuple[Keep, ...]


@final
class Scoring(Frozen, frozen=True):
    scores: tuple[Score, ...]


@final
class Listing(Frozen, frozen=True):
    faces: tuple[Face, ...]


Step: TypeAlias = Listing | Reroll | Explode | Clamp | Keeping | Scoring


def steps_of(dice: Dice) -> tuple[Step, ...]:
    """The term's steps in the order that they apply. Plain dice are those that have none."""
    steps: tuple[Step, ...] = (Listing(dice.listed),) if dice.listed else ()
    if dice.reroll:
        steps += (dice.reroll,)
    if dice.explode:
        steps += (dice.explode,)
    if dice.clamp:
        steps += (Clamp(*dice.clamp),)
    if dice.keeps:
        steps += (Keeping(dice.keeps),)
    if dice.scores:
        steps += (Scoring(dice.scores),)
    return steps
