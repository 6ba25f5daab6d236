"""Every game, by its key."""

from bot.core.names import name_key
from bot.games.bodgers.game import Bodgers
from bot.games.empyrean.game import Empyrean
from bot.rules.game import Game
from bot.games.twod6.game import TwoD6
from bot.core.markup import code, either
from bot.core.refusal import Refusal
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet

FREEFORM = Game("bot.games.freeform")
GAMES: dict[str, Game] = {
    game.key: game
    for game in (
        TwoD6("bot.games.twod6"),
        Empyrean("bot.games.empyrean"),
        Bodgers("bot.games.bodgers"),
        FREEFORM,
    )
}


def game_called(name: str) -> Game:
    for game in GAMES.values():
        if name_key(name) == name_key(game.key):
            return game
    raise Refusal(f"{code(name)} is not a game I know. Choose {either(list(map(code, GAMES)))}.")


def game_of(character: Character) -> Game:
    return GAMES[character.sheet.game]


def character_of(sheet: Sheet) -> Character:
    return GAMES[sheet.game].character(sheet)
