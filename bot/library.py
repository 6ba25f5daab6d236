"""Rolling from Python, with no Discord and no sheets."""

from collections.abc import Iterable

from bot.dice.rolling.faces import EnteredFaces
from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.games.shipped import SHIPPED
from bot.render.text.rolls import fitted
from bot.rules.planning.planner import plan_plain


class Rolls(list[Result]):
    __slots__ = ()

    def __str__(self) -> str:
        return fitted(self)[0]


def roll(expression: str, game: str | None = None, faces: Iterable[int] | None = None) -> Rolls:
    """Roll as in a channel of that game, with fair dice or the given faces. Raises `Refusal`."""
    checks = plan_plain(expression, SHIPPED, SHIPPED.called(game) if game else None)
    if faces is None:
        return Rolls(map(Roller().roll, checks))
    entered = EnteredFaces(faces)
    rolls = Rolls(map(Roller(entered).roll, checks))
    entered.finish()
    return rolls
