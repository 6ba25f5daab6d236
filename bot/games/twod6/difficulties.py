"""The table of named difficulties, and the column that a roll reads it in."""

import math
from itertools import product

from bot.core.markup import code
from bot.core.names import MIN_PREFIX, did_you_mean, name_key, near_misses, starting_with
from bot.core.refusal import Refusal
from bot.dice.rolling.roller import constant
from bot.dice.tree import Exact, Named, Negate, Node, has_dice, terms_of, walk
from bot.rules.declaration import load

TABLE = load("bot.games.twod6", "difficulties.toml", dict[str, tuple[int, ...]])
LAST_COLUMN = 5
_ROWS = {name_key(name): name for name in TABLE}


def rows_like(typed: str) -> list[str]:
    key = name_key(typed)
    return [_ROWS[row] for row in starting_with(key or " ", _ROWS) or near_misses(key, _ROWS)]


def row_called(typed: str) -> str:
    key, like = name_key(typed), rows_like(typed)
    if len(like) == 1 and len(key) >= MIN_PREFIX and name_key(like[0]).startswith(key):
        return like[0]
    hint = did_you_mean(like) or f" They are {', '.join(TABLE)}."
    raise Refusal(f"{code(typed)} is not a difficulty.{hint}")


def held_to_table(bonus: Exact) -> int:
    return max(0, min(math.floor(bonus), LAST_COLUMN))


def column_for(bonus: Exact, house_rule: str) -> int:
    return held_to_table(bonus) if house_rule == "bonus" else int(house_rule)


def bonus_of(roll: Node) -> Exact:
    """From a sheet, stat + skill + item; from plain numbers, the positive flat terms."""
    flat = [term for term in terms_of(roll) if not has_dice(term) and not _takes_seven(term)]
    if not any(_names_in(term) for term in flat):
        return sum(value for value in map(constant, flat) if value > 0)
    return sum(
        constant(term) - sum(named.boost.value for named in _names_in(term))
        for term in flat
        if not isinstance(term, Negate) and _names_in(term)
    )


def _takes_seven(term: Node) -> bool:
    return isinstance(term, Named) and term.role == "dice"


def _names_in(term: Node) -> list[Named]:
    roles = ("stat", "skill", "item")
    return [part for part in walk(term) if isinstance(part, Named) and part.role in roles]


def chance_to_reach(total: int) -> float:
    """On a bare 2d6."""
    return sum(one + other >= total for one, other in product(range(1, 7), repeat=2)) / 36


def table_text() -> str:
    """A code block, narrow enough for a phone. A bonus in its own column has the +0 chance."""
    columns = "".join(f" +{column}" for column in range(LAST_COLUMN + 1))
    rows = [f"{name:12}" + "".join(f"{dc:3}" for dc in row) for name, row in TABLE.items()]
    chances = [f"{name} **{chance_to_reach(row[0]):.0%}**" for name, row in TABLE.items()]
    return "\n".join(["```", " " * 12 + columns, *rows, "```", " · ".join(chances)])
