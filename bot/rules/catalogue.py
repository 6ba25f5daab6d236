"""The games that one server can play."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

from cachetools import cached

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.memo import Kept
from bot.dice.tree import Check
from bot.rules.declaration import HouseRule
from bot.rules.game import Game
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet

T = TypeVar("T")
FREEFORM = "freeform"
_SHIPPED_PLANS_BYTES, _OWN_PLANS_BYTES = 12_000_000, 100_000
_BYTES = 100_000 + _OWN_PLANS_BYTES
"""Of a server's own catalogue, with what is cached under it."""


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
        self.game_word = re.compile(rf"(?:{'|'.join(self.written) or '(?!)'})\b")
        """A quick test of whether a text may have one. It is slower with a boundary in front."""
        is_shipped = all(game.is_ours for game in self)
        self.plans = Kept[object, tuple[Check, ...]](
            _SHIPPED_PLANS_BYTES if is_shipped else _OWN_PLANS_BYTES
        )
        """What the planner has made of texts."""

    @property
    def own_size(self) -> int:
        """Roughly the bytes that a server's own games take, with this catalogue of them."""
        own = [game.size for game in self if not game.is_ours]
        return _BYTES + sum(own) if own else 0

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
        """By its key, or else by its title."""
        key = name_key(name)
        keyed = (game for game in self if name_key(game.key) == key)
        titled = (game for game in self if name_key(game.title) == key)
        if game := next(keyed, None) or next(titled, None):
            return game
        raise Refusal(
            "{name:code} is not a game I know. Choose {games:code or}.",
            name=name,
            games=self.by_key,
        )

    def character(self, sheet: Sheet) -> Character:
        return Character(sheet, self[sheet.game])

    def with_games(self, *games: Game) -> "Catalogue":
        """Each stands in for any of the same key."""
        return Catalogue([*self, *games])


def per_catalogue(work: Callable[[Catalogue], T]) -> Callable[[Catalogue], T]:
    """Keep what is worked out from a catalogue, for as long as something else holds that."""
    return cached(WeakKeyDictionary(), key=lambda games: games)(work)
