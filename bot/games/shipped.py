"""The catalogue that every server starts with."""

from bot.games.bodgers.game import GAME as BODGERS
from bot.games.empyrean.game import GAME as EMPYREAN
from bot.games.twod6.game import GAME as TWO_D6
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game

SHIPPED = Catalogue([TWO_D6, EMPYREAN, BODGERS, Game.from_package("bot.games.freeform")])
