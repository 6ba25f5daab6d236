"""Rolling from Python, with no Discord and no sheets."""

from collections.abc import Iterable
from pathlib import Path

from bot.core.refusal import Refusal
from bot.dice.rolling.faces import EnteredFaces
from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.games.shipped import SHIPPED
from bot.render.text.rolls import fitted
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game
from bot.rules.planning.planner import plan_plain
from bot.rules.written.file.shape import MAX_BYTES
from bot.rules.written.game import WrittenGame


class Rolls(list[Result]):
    __slots__ = ()

    def __str__(self) -> str:
        return fitted(self)[0]


def game_in(file: str) -> WrittenGame:
    """Read and check a game file."""
    from bot.rules.written.file.reading import read_game, text_of

    try:
        with Path(file).open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(
            "I cannot read {file:code}: {why}.", file=file, why=str(error.strerror)
        ) from None
    return read_game(text_of(data), SHIPPED)


def games_for(named: str | None) -> tuple[Catalogue, Game | None]:
    """The games, and the one that is being played, given its key or its `.toml` file."""
    if named and named.lower().endswith(".toml"):
        game = game_in(named)
        return SHIPPED.with_games(game), game
    return SHIPPED, SHIPPED.called(named) if named else None


def roll(expression: str, game: str | None = None, faces: Iterable[int] | None = None) -> Rolls:
    """Roll as in a channel of that game, with fair dice or the given faces. Raises `Refusal`."""
    checks = plan_plain(expression, *games_for(game)) if game else plan_plain(expression, SHIPPED)
    if faces is None:
        return Rolls(map(Roller().roll, checks))
    entered = EnteredFaces(faces)
    rolls = Rolls(map(Roller(entered).roll, checks))
    entered.finish()
    return rolls
