"""All that a roll may draw on: its names, and the games that it may belong to."""

from bot.rules.catalogue import Catalogue
from bot.rules.game import Game
from bot.rules.planning.names import Names


class Scope(Names, frozen=True, kw_only=True):
    games: Catalogue
    game: Game | None = None
    """The channel's."""
