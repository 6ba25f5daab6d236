"""The games that one server can play."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.rules.declaration import HouseRule
from bot.rules.game import Game
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet

FREEFORM = "freeform"


class Catalogue:
    """It never changes, so whatever is worked out from one can be cached under it."""

    def __init__(self, games: Iterable[Game]) -> None:
        self.by_key = {game.key: game for game in games}
        self.freeform = self.by_key[FREEFORM]
        self.written = {key: game for key, game in self.by_key.items() if game.is_written}
        self.coded = [game for game in self if not game.is_written]
        """Only these have notation and difficulties. Asking the others would read their files."""
        self.by_notation = {mark: game for game in self.coded for mark in game.declared.notation}
        self.by_omen_dice = {g.declared.omens.dice: g for g in self.coded if g.declared.omens}
        self.target_names = [name for game in self.coded for name in game.target_names()]
        self.game_word = re.compile(rf"\b(?:{'|'.join(self.written) or '(?!)'})\b")

    @cached_property
    def house_rules(self) -> dict[str, tuple[Game, HouseRule]]:
        return {
            f"{game.key}.{key}": (game, rule)
            for game in self
            for key, rule in game.house_rules.items()
        }

    def __iter__(self) -> Iterator[Game]:
        return iter(self.by_key.values())

    def __getitem__(self, key: str) -> Game:
        """A sheet or a fight whose game has gone is played as freeform."""
        return self.by_key.get(key, self.freeform)

    def called(self, name: str) -> Game:
        for game in self:
            if name_key(name) == name_key(game.key):
                return game
        raise Refusal(
            "{name:code} is not a game I know. Choose {games:code or}.",
            name=name,
            games=self.by_key,
        )

    def character(self, sheet: Sheet) -> Character:
        return Character(sheet, self[sheet.game])

    def with_game(self, game: Game) -> "Catalogue":
        return Catalogue([*self, game])


class Catalogues:
    """Each server's catalogue: the shipped one, unless it has been given its own."""

    def __init__(self, shipped: Catalogue) -> None:
        self.shipped = shipped
        self.own: dict[int, Catalogue] = {}

    def of(self, guild: int) -> Catalogue:
        return self.own.get(guild, self.shipped)
