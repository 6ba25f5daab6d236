"""The catalogue that every server starts with."""

from functools import partial
from importlib.resources import files
from importlib.resources.abc import Traversable

import msgspec

from bot.games.bodgers.game import GAME as BODGERS
from bot.games.empyrean.game import GAME as EMPYREAN
from bot.games.twod6.game import GAME as TWO_D6
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game
from bot.rules.written.file.shape import GameFile
from bot.rules.written.game import WrittenGame


def _read(file: Traversable) -> tuple[str, GameFile]:
    text = file.read_text(encoding="utf-8")
    return text, msgspec.toml.decode(text, type=GameFile)


PRESETS = [
    WrittenGame(file.name.removesuffix(".toml"), partial(_read, file), is_ours=True)
    for file in sorted(files("bot.games.presets").iterdir(), key=lambda file: file.name)
    if file.name.endswith(".toml")
]
SHIPPED = Catalogue([TWO_D6, EMPYREAN, BODGERS, Game.from_package("bot.games.freeform"), *PRESETS])
