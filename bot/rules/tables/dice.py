"""The dice of a table and its rows. They read no sheet, and mean the same in every game."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from bot.core.refusal import Refusal
from bot.dice.notation.lowering import Lowering
from bot.dice.notation.parser import checked, parse
from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import Name
from bot.dice.tree import Node, Side, Span
from bot.odds.reach import reach_of
from bot.rules.tables.limits import MAX_DICE_TEXT

_DIGIT_DICE = {
    f"d{'6' * digits}": [int("".join(faces)) for faces in product("123456", repeat=digits)]
    for digits in (2, 3)
}
_USUAL_SIDES = (4, 6, 8, 10, 12, 20)
_MOST_IMPLIED_DICE = 4


class _WithoutNames(Lowering):
    def name(self, name: Name) -> Node:
        raise Refusal(
            "A table rolls dice such as `[[2d6+1]]`, or another table as {call:code}. It reads no "
            "sheets or macros.",
            call=f"[[table {name.text}]]",
        )


@lru_cache(maxsize=1024)
def side_of(text: str) -> Side:
    """Read one roll that only gives a number."""
    if len(text) > MAX_DICE_TEXT:
        raise Refusal("Dice in a table may have up to {most} characters.", most=MAX_DICE_TEXT)
    roll, *more = parse(checked(text))
    lowering = _WithoutNames(tens_from_zero=False)
    node = lowering.chain(roll.left.chain) if roll.left.chain else None
    if roll.words or roll.remark:
        raise Refusal("Put words outside the brackets, as in `[[2d6]] gold`.")
    has_extras = more or roll.right or roll.repeat != 1 or roll.left.options or roll.left.style
    if node is None or has_extras:
        raise Refusal("Dice in a table give one number, with no target, repeat or option.")
    return Side(node, spell(node), sum(dice.count for dice in lowering.dice))


def totals_of(dice: str) -> list[Span]:
    """The totals that need a row, lowest first."""
    if dice in _DIGIT_DICE:
        return [(total, total + 5) for total in _DIGIT_DICE[dice][::6]]
    return [reach_of(side_of(dice))]


def die_with(sides: int) -> str:
    """One die. `d66` would be read as two digits, so that many sides are written `d066`."""
    return f"d0{sides}" if f"d{sides}" in _DIGIT_DICE else f"d{sides}"


def implied_by(spans: Sequence[Span]) -> str | None:
    """The dice that rows with these ranges, lowest first, were surely written for."""
    low, high = spans[0][0], spans[-1][1]
    for dice, totals in _DIGIT_DICE.items():
        if (low, high) == (totals[0], totals[-1]):
            return dice if all(end in totals for span in spans for end in span) else None
    if low in (0, 1):
        return die_with(high) if low else f"{die_with(high + 1)}-1"
    if 1 < low <= _MOST_IMPLIED_DICE and high / low in _USUAL_SIDES:
        return f"{low}d{high // low}"
    return None
