"""Habits in a roll's main value: the game's own dice typed again, and `53/26/10`."""

from bot.core.refusal import Refusal
from bot.dice.notation.spelling import spell
from bot.dice.schemes.scheme import Shown
from bot.dice.steps import steps_of
from bot.dice.tree import (
    Dice,
    Group,
    Labelled,
    Named,
    Node,
    Number,
    Product,
    add,
    has_dice,
    outer_terms,
    terms_of,
)
from bot.rules.written.rolls.pools import dice_of
from bot.rules.written.rolls.roll import Variant


def flattened(node: Node) -> list[Node]:
    """What is added up, looking into the brackets, labels and formulas that hold dice."""
    found: list[Node] = []
    for term in outer_terms(node):
        if isinstance(term, Group | Labelled | Named) and has_dice(term):
            found += flattened(term.inner)
        else:
            found.append(term)
    return found


def as_meant(value: Node, plain: Variant, command: str, example: str, is_signed: bool) -> Node:
    """Read `dnd d20+5` as `dnd +5`, and refuse a value that is likely to mean something else."""
    is_added = Shown("+") in plain.scheme.working
    if not plain.pools or type(value) is Number:
        return value
    if type(value) is Product and _is_a_list(value, is_added):
        raise Refusal(
            "{typed:code} would be divided out. Give one number, or put it in brackets to divide.",
            typed=spell(value),
        )
    if not has_dice(value):
        return value
    if not (is_added and plain.scheme.value_last):
        raise Refusal(
            "{roll:code} throws its own dice, so give it a number, as in {example:code}.",
            roll=command,
            example=example,
        )
    if is_signed:
        return value
    first, *rest = flattened(value)
    if isinstance(first, Dice) and _are_its_own(first, plain):
        return add(*rest or [Number(0)])
    if isinstance(terms_of(value)[0], Dice):
        raise Refusal(
            "{roll:code} throws its own dice. To add more, write {more:code}.",
            roll=command,
            more=f"{command} +{spell(value)}",
        )
    return value


def _is_a_list(value: Product, is_added: bool) -> bool:
    """Sheets write a skill as `53/26/10`, and a round's attacks as `+7/+2`."""
    are_numbers = type(value.factors[0]) is type(value.factors[1]) is Number
    return are_numbers and value.operators[: 2 - is_added] == "/" * (2 - is_added)


def _are_its_own(dice: Dice, plain: Variant) -> bool:
    """Whether these are the dice that the roll's total always has."""
    own: list[tuple[int, int]] = []
    for at in (each.pool for each in plain.scheme.working if each.pool is not None):
        (pool, holes), count = plain.pools[at], plain.scheme.counts[at]
        if isinstance(count, int) and not holes:
            die = dice_of(pool, ())
            own += [(die.low, die.high)] * min(count, dice.count + 1)
    return own == [(dice.low, dice.high)] * dice.count and not steps_of(dice)
