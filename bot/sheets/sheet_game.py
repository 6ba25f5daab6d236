"""What a sheet asks of its game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from bot.core.frozen import Frozen
from bot.core.message import Message, Text
from bot.sheets.changing.changes import Change, Facts
from bot.sheets.ruleset import Ruleset

if TYPE_CHECKING:
    from bot.sheets.character import Character


class Condition(Frozen, frozen=True):
    """One word for how hurt someone is, which gives no number away."""

    word: str
    """A `term`."""
    is_unhurt: bool = False
    is_down: bool = False


class Resting(Frozen, frozen=True):
    rounds: int
    is_full: bool
    """It is long enough to count as the game's full rest."""
    heal: bool = False
    """Health was asked for as well."""


class SheetGame(Protocol):
    """`rules.game.Game` is one."""

    key: str
    is_ours: bool

    @property
    def title(self) -> str: ...

    @property
    def rules(self) -> Ruleset: ...

    def damage(
        self, character: Character, amount: int, facts: Facts | None = None
    ) -> list[Change]: ...

    def heal(self, character: Character, amount: int) -> list[Change]: ...

    def rest(self, character: Character, resting: Resting) -> list[Change]: ...

    def condition(self, character: Character) -> Condition | None: ...

    def annotate(self, character: Character, name: str) -> Text: ...

    def warnings(self, character: Character) -> list[Message]: ...
