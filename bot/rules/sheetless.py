"""Someone who has no sheet, made from a few typed numbers."""

import re
from collections.abc import Sequence

from bot.core.markup import shorten, tidy_name
from bot.core.message import term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.rules.game import Game
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.as_typed.values import assign
from bot.sheets.changing.applying import apply
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import Sheet

_BARE_NUMBER = re.compile(r"(?:^|(?<=[,;])) *([-+]?[0-9]{1,15}) *(?=$|[,;])")


def stand_in(
    game: Game, name: str, values: str = "", number_is: Sequence[str] = (), place: int = 1
) -> Character:
    """A number on its own is the value of each name in `number_is`.

    Stand-ins have negative ids, so two in one cast need different places.
    """
    # The name may be someone's on Discord, which no sheet would take.
    name = shorten(tidy_name(name), MAX_NAME) if name_key(name) else term("Someone")
    blank = game.character(Sheet(name, game.key, id=-place))
    named = _BARE_NUMBER.sub(
        lambda bare: ", ".join(f'"{each}" {bare[1]}' for each in number_is), make_plain(values)
    )
    return apply(blank, assign(blank, named).changes)[0]


def is_number(typed: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(make_plain(typed)))


def are_values(game: Game, typed: str) -> bool:
    """Whether a text gives some of the game's values, rather than being a mistyped name."""
    try:
        pairs = read_pairs(typed)
    except Refusal:
        return False
    return any(pair.value and name_key(pair.name) in game.rules.names for pair in pairs)
