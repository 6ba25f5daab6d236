"""Short ways to the shipped games, for tests that need no server."""

from bot.games.shipped import SHIPPED
from bot.rules.planning import planner
from bot.rules.planning.scope import Scope

GAMES = {game.key: game for game in SHIPPED.coded}
character_of = SHIPPED.character


def scope_of(game=None, house=(), character=None, macros=None, **more):
    return Scope(
        games=SHIPPED, game=game, house=house, character=character, macros=macros or {}, **more
    )


def plan_plain(text, game=None):
    return planner.plan_plain(text, SHIPPED, game)
