"""A procedure: pure steps, each from its state and an answer to a report.

A step's fields are its state. It is stored while its prompt waits, so its tag never changes and
its fields may only be added to, with defaults.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import msgspec

from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Check
from bot.core.frozen import Frozen
from bot.rules.game import Game
from bot.rules.planning.planner import made_by, opposed, plan_amount, plan_one
from bot.games.shipped import game_of
from bot.rules.planning.scope import Scope
from bot.core.refusal import Refusal
from bot.sheets.changes import Change
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet


class Say(Frozen, frozen=True, tag=True, tag_field="is"):
    """A line of a report. Make one with `say`."""

    template: str
    values: tuple[str | int, ...] = ()
    about: tuple[int, ...] = ()
    gm_only: bool = False
    otherwise: Say | None = None
    commented: bool = False
    """The last value is someone's comment, in which mentions and custom emoji are shown."""


def say(
    template: str,
    *values: str | int,
    about: Iterable[Character],
    gm_only: bool = False,
    otherwise: Say | None = None,
) -> Say:
    """`template` is our own Markdown with a `{}` for each value; the values are shown as text.

    `about` is everyone whose sheet the line gives anything away about, beyond their name and the
    totals of their rolls. Whoever may not see one of those sheets gets `otherwise`, or nothing.
    """
    return Say(template, values, tuple(each.id for each in about), gm_only, otherwise)


class Shown(Frozen, frozen=True, tag=True, tag_field="is"):
    """A roll in a report. A hidden NPC's side shows only its total."""

    label: str
    """Plain text, such as `Raven attacks`."""
    result: Result
    secret_target: bool = False
    """Only a GM sees the target and the margin."""
    repeated: bool = False
    """An earlier report showed it, so it is in the history already."""
    verdict: bool = True
    """False where the next line names the winner."""
    against: str = ""
    """The opponent in a contest. The runner fills it in where the title names them."""


Line: TypeAlias = Say | Shown


class Option(Frozen, frozen=True):
    """A button, or a line of a menu. In a prompt all see it, so no hidden sheet may shape it."""

    key: str
    """Up to 40 characters."""
    label: str
    description: str = ""
    chosen: bool = False
    """Preselected in a menu; highlighted as a button."""


class Menu(Frozen, frozen=True):
    key: str
    placeholder: str
    options: tuple[Option, ...]
    least: int = 1
    most: int = 1


class Answer(Frozen, frozen=True):
    """A button's key, or a menu's key and its chosen options. The first step gets an empty one."""

    key: str = ""
    values: tuple[str, ...] = ()


class Prompt(Frozen, frozen=True):
    """Waits for a click. A GM may always answer, and so may whoever the other fields name.

    With none of them, that is whoever began the procedure. Menus and rows of five buttons share
    five rows, or four when the report has changes or secrets.
    """

    question: Say
    buttons: tuple[Option, ...] = ()
    menus: tuple[Menu, ...] = ()
    owners_of: tuple[int, ...] = ()
    """Sheet ids."""
    users: tuple[int, ...] = ()
    anyone: bool = False
    gm_only: bool = False
    shared: bool = False
    """Several people answer, so a click on an older copy counts; the step refuses repeats."""


class Report(Frozen, frozen=True):
    title: Say | None = None
    """Replaces the title so far."""
    lines: tuple[Line, ...] = ()
    restart: bool = False
    """The lines replace those so far, instead of following them."""
    paid: tuple[Change, ...] = ()
    """Applied at once. Whoever acted must be allowed to change these sheets."""
    proposed: tuple[Change, ...] = ()
    """Offered as one Apply, together with any that earlier steps proposed."""
    creates: Sheet | None = None
    """A new character for whoever acted, made at once."""
    prompt: Prompt | None = None
    then: Step | None = None
    """The step that takes the prompt's answer."""
    private: bool = False
    """Seen only by whoever began it. A later public report is posted as a new message."""
    ping: tuple[int, ...] = ()
    """Users to notify."""
    is_cost: bool = True
    """Undoing `paid` withdraws the whole procedure. False where it stands by itself."""


_STEPS: dict[object, type[Step]] = {}


class Step(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="step"):
    """Subclass with a tag of its own: `class Soak(Step, frozen=True, tag="empyrean.soak")`."""

    @property
    def dictates(self) -> tuple[str, ...]:
        """The rolls that the starter has typed for others to make."""
        return ()

    def run(self, scene: Scene, answer: Answer) -> Report:
        """Raise `Refusal` to turn the command or click away with nothing changed."""
        raise NotImplementedError


def restore_step(state: dict[str, Any]) -> Step:
    if state["step"] not in _STEPS:
        family = [Step]
        for parent in family:
            family += parent.__subclasses__()
        _STEPS.update({step.__struct_config__.tag: step for step in family})
    if state["step"] not in _STEPS:
        raise Refusal("That was begun by a command that I no longer have. Start it again.")
    return msgspec.convert(state, _STEPS[state["step"]], str_keys=True)


class Player(Frozen, frozen=True):
    name: str
    scope: Scope
    """With the character they use here, if any, and the macros of whoever began the procedure."""


class Scene:
    """What a step may read: its cast as they stand now, the house rules, and dice."""

    def __init__(
        self,
        cast: Mapping[int, Character],
        players: Mapping[int, Player],
        user: int,
        starter: int,
        is_gm: bool,
        controlled: frozenset[int],
        roller: Roller,
    ) -> None:
        self._cast = cast
        self.players = players
        """By user: whoever is acting, and those that the procedure was begun with."""
        self.user = user
        self.starter = starter
        self.is_gm = is_gm
        self._controlled = controlled
        self.roller = roller
        self._scope = players[user].scope

    def __getitem__(self, sheet: int) -> Character:
        return self._cast[sheet]

    def controls(self, character: Character) -> bool:
        """Whether whoever is acting may change this sheet."""
        return character.id in self._controlled

    def rule(self, game: Game, key: str) -> str:
        return self._scope.rule(game, key)

    def scope(self, character: Character) -> Scope:
        return Scope(game_of(character), self._scope.house, character, dictated=True)

    def plan(self, text: str, character: Character) -> Check:
        """A check in the roll language. Put a sheet's names through `spelling.spell_name`."""
        return made_by(plan_one(text, self.scope(character)), character.id)

    def roll(self, text: str, character: Character) -> Result:
        return self.roller.roll(self.plan(text, character))

    def amount(self, text: str, character: Character) -> Result:
        """A quantity such as damage: names are only their values, and there is no verdict."""
        return self.roller.roll(made_by(plan_amount(text, self.scope(character)), character.id))

    def contest(self, text: str, character: Character, against: str, other: Character) -> Result:
        left, right = self.plan(text, character).left, self.plan(against, other).left
        return self.roller.roll(opposed(left, right))
