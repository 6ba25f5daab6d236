"""A procedure's steps, and the scene that each one runs in.

A step's fields are its state. It is stored while its prompt waits, so its tag never changes and
its fields may only be added to, with defaults.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.notation.syntax import Name, RollSyntax
from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Check, Side
from bot.rules.checks import Part, side_syntax
from bot.rules.game import Game
from bot.rules.planning.planner import made_by, opposed, plan_amount, plan_syntax
from bot.rules.planning.scope import Scope
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.report import Report
from bot.sheets.character import Character


class Step(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="step"):
    """Subclass with a tag of its own: `class Soak(Step, frozen=True, tag="empyrean.soak")`."""

    outlasts_cast: ClassVar[bool] = False
    """It still runs when some of its cast have been deleted, and itself refuses to use them."""

    @property
    def dictates(self) -> tuple[str, ...]:
        """The rolls that the starter has typed for others to make."""
        return ()

    def run(self, scene: Scene, answer: Answer) -> None:
        """Report to the scene. Raise `Refusal` to turn the click away with nothing changed."""
        raise NotImplementedError


_STEPS: dict[object, type[Step]] = {}


def restore_step(state: dict[str, Any]) -> Step:
    if state["step"] not in _STEPS:
        family = [Step]
        for parent in family:
            family += parent.__subclasses__()
        _STEPS.update({step.__struct_config__.tag: step for step in family})
    if state["step"] not in _STEPS:
        raise Refusal("That was begun by a command that I no longer have. Start it again.")
    return msgspec.convert(state, _STEPS[state["step"]], str_keys=True)


class Player(msgspec.Struct, frozen=True):
    name: str
    scope: Scope
    """With the character they use here, if any, and the macros of whoever began the procedure."""


class Viewpoint(msgspec.Struct, frozen=True):
    """Who is acting, their rights over the cast, and which of the cast are in a fight."""

    user: int
    starter: int
    is_gm: bool
    controlled: frozenset[int]
    unseen: frozenset[int]
    acted: Mapping[int, str] = {}


class Scene(Report):
    """What a step may read (its cast, the house rules and dice), and the report that it makes."""

    def __init__(
        self,
        cast: Mapping[int, Character],
        players: Mapping[int, Player],
        viewpoint: Viewpoint,
        roller: Roller,
    ) -> None:
        super().__init__(cast, viewpoint.controlled, viewpoint.user)
        self.players = players
        """By user: whoever is acting, and those that the procedure was begun with."""
        self.starter = viewpoint.starter
        self.is_gm = viewpoint.is_gm
        self.acted = viewpoint.acted
        """For each of the cast who is in this channel's fight, what they spent this round on."""
        self.roller = roller
        self._unseen = viewpoint.unseen
        self._scope = players[viewpoint.user].scope

    def sees(self, character: Character) -> bool:
        """Whether whoever is acting may see this sheet."""
        return character.id not in self._unseen

    def is_anothers(self, character: Character) -> bool:
        """Whether it is another player's character, whose choices and dice are that player's."""
        return character.id > 0 and not character.sheet.npc and character.sheet.owner != self.user

    def game(self, key: str) -> Game:
        return self._scope.games[key]

    def rule(self, game: Game, key: str) -> str:
        return game.rule(self._scope.house, key)

    def scope(self, character: Character) -> Scope:
        """For reading one sheet's names, with the macros of whoever began the procedure."""
        game = self._scope.games[character.game.key]
        return replace(self._scope, game=game, character=character)

    def check(
        self,
        who: Character,
        *parts: Part,
        vs: int | Name | None = None,
        style: str = "",
        options: Iterable[str] = (),
        using: str = "",
        involuntary: bool = False,
    ) -> Check:
        """A check of the character's game, planned exactly as if its parts had been typed.

        `vs` is a number or a difficulty's name; `style` is a word such as `stress`; `options` are
        `adv`, `dis` or `critonly`; `using` is passed on to the game's `influence`. An
        `involuntary` check, such as resisting poison, is made even by someone who cannot act.
        """
        target = None if vs is None else side_syntax([vs])
        roll = RollSyntax(side_syntax(parts, style, options), target)
        scope = replace(self.scope(who), involuntary=involuntary)
        return made_by(plan_syntax(roll, scope, using), who.id)

    def attempt(
        self,
        who: Character,
        *parts: Part,
        vs: int | Name | None = None,
        style: str = "",
        options: Iterable[str] = (),
        using: str = "",
        involuntary: bool = False,
    ) -> Result:
        """Roll a `check`. Nothing is shown until `show`."""
        check = self.check(
            who, *parts, vs=vs, style=style, options=options, using=using, involuntary=involuntary
        )
        return self.roller.roll(check)

    def versus(self, left: Check | Side, right: Check | Side) -> Result:
        """Roll one side against another."""
        sides = (each.left if isinstance(each, Check) else each for each in (left, right))
        return self.roller.roll(opposed(next(sides), next(sides)))

    def amount(self, text: str, who: Character) -> Result:
        """A typed quantity such as damage: names are only their values, and there is no verdict."""
        return self.roller.roll(made_by(plan_amount(text, self.scope(who)), who.id))
