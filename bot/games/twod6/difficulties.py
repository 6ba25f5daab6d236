"""The table of named difficulties, and the column that a roll reads it in."""

import math
from itertools import product

from bot.core import spoken
from bot.core.message import msg
from bot.core.names import MIN_PREFIX, name_key, near_misses, starting_with, suggestion
from bot.core.refusal import Refusal
from bot.dice.rolling.roller import constant
from bot.dice.tree import Exact, Named, Negate, Node, Number, has_dice, terms_of, walk
from bot.rules.declaration import load

TABLE = load("bot.games.twod6", "difficulties.toml", dict[str, tuple[int, ...]])
LAST_COLUMN = 5
SEVEN = Named("take 7", Number(7), "take7", "dice")
_ROWS = {name_key(name): name for name in TABLE}


def _in_english(typed: str) -> str:
    return spoken.meaning("difficulties", typed) or typed


def rows_like(typed: str) -> list[str]:
    key = name_key(_in_english(typed))
    return [_ROWS[row] for row in starting_with(key or " ", _ROWS) or near_misses(key, _ROWS)]


def row_called(typed: str) -> str:
    key, like = name_key(_in_english(typed)), rows_like(typed)
    if len(like) == 1 and len(key) >= MIN_PREFIX and name_key(like[0]).startswith(key):
        return like[0]
    hint = suggestion(like) or msg("They are {names}.", names=TABLE)
    raise Refusal("{typed:code} is not a difficulty.", typed=typed).plus(hint)


def held_to_table(bonus: Exact) -> int:
    return max(0, min(math.floor(bonus), LAST_COLUMN))


def column_for(bonus: Exact, house_rule: str) -> int:
    return held_to_table(bonus) if house_rule == "bonus" else int(house_rule)


def bonus_of(roll: Node) -> Exact:
    """The bonus that picks a column: stat + skill + item, or with no names the positive terms."""
    flat = [term for term in terms_of(roll) if not has_dice(term) and term != SEVEN]
    if not any(_names_in(term) for term in flat):
        return sum(value for value in map(constant, flat) if value > 0)
    return sum(
        constant(term) - sum(named.boost.value for named in _names_in(term))
        for term in flat
        if not isinstance(term, Negate) and _names_in(term)
    )


def _names_in(term: Node) -> list[Named]:
    roles = ("stat", "skill", "item")
    return [part for part in walk(term) if isinstance(part, Named) and part.role in roles]


def chance_to_reach(total: int) -> float:
    """The chance that a bare 2d6 makes this total or more."""
    return sum(one + other >= total for one, other in product(range(1, 7), repeat=2)) / 36


def table_text() -> str:
    """The table as a code block that fits a phone, and the chance of a bonus in its own column."""
    columns = "".join(f" +{column}" for column in range(LAST_COLUMN + 1))
    rows = [f"{name:12}" + "".join(f"{dc:3}" for dc in row) for name, row in TABLE.items()]
    chances = [f"{name} **{chance_to_reach(row[0]):.0%}**" for name, row in TABLE.items()]
    return "\n".join(["```", " " * 12 + columns, *rows, "```", " · ".join(chances)])
