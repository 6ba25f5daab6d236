"""Declaring what can be done in a game. Slash commands and suggestions are made from this.

An action is a function of a scene and its options, each annotated with a `Parameter`:

    @action("Lift something very heavy")
    def lift(scene: Scene, *, kg: Annotated[int, Numeric("Its mass", 1, 999)], character: Actor):
        ...

It is the first step of a procedure, so it is pure: it rolls, reports and perhaps asks.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin, get_type_hints

from msgspec import Struct

from bot.core.message import Text
from bot.sheets.character import Character

Need: TypeAlias = Literal["change", "see", "target"]
"""A `target` may be a hidden NPC of this channel, if it is named in full or is in the fight."""
Given: TypeAlias = Mapping[str, Any]
"""Each option as the user gave it, or its default."""


class Typing(Struct, frozen=True):
    """What a suggestion may draw on."""

    who: Character
    """The character that the user is typing for, or a blank one."""
    rule: Callable[[str], str]
    """The value of one of the game's house rules."""


class Parameter(Struct, frozen=True):
    """An option with no more to it than its type: a flag, a `Literal`, or any text."""

    description: str


class Words(Parameter, frozen=True, kw_only=True):
    longest: int = 0
    suggest: Callable[[Typing], Iterable[str]] | None = None
    of: str = "character"
    """The option that names the character whom the suggestions are for."""
    several: bool = False
    """A list with commas, whose last item gets the suggestions."""
    is_roll: bool = False
    """It is a roll or an amount, which may use the user's macros."""
    new_character: bool = False
    """It names a character to be made, so it is refused at once if that could not be."""


class Numeric(Parameter, frozen=True):
    least: int
    most: int


class Pick(Parameter, frozen=True):
    labels: Mapping[str, Text]


class Sheetless(Struct, frozen=True):
    """How someone who has no sheet is given by their numbers. Changes to them are not kept."""

    option: str = ""
    """The option that holds the numbers. With none, they are typed in place of the name."""
    number_is: Sequence[str] | Callable[[Given], Sequence[str]] = ()
    """The values that a bare number stands for."""
    called: str = ""
    """Their name, if the user gives none. By default it is the user's own."""
    sheet_first: bool = False
    """The option means something for a character with a sheet too, who is looked for first."""


class Who(Parameter, frozen=True, kw_only=True):
    """A character of this game, or a `list` of them, by name. They join the scene's cast."""

    need: Need = "change"
    required: bool = False
    left_out: Literal["own", "actor", "none", "anyone", "party"] = "own"
    """Who is meant then: the user's character; whoever acts; nobody; the user's character or else
    a blank one; or for a GM the party, which can then be named as `party` too."""
    sheetless: Sheetless | None = None
    words: tuple[str, ...] = ()
    """What else may be typed, and then means nobody. `AsTyped` gives it."""


class AsTyped(Struct, frozen=True):
    """Not an option: the text of one that names characters."""

    option: str


class Around(Struct, frozen=True):
    """Not an option: those of the party and this channel's NPCs who have a part in it."""

    when: Callable[[Given], bool]
    which: Callable[[Character, Given], bool]


class Fighting(Struct, frozen=True):
    """Not an option: the ids of the sheets in this channel's fight."""


Supplied: TypeAlias = AsTyped | Around | Fighting


class Option(Struct, frozen=True):
    """One parameter of an action, as its signature declares it."""

    name: str
    kind: Parameter
    type: type
    """What the user gives: `str`, `int`, `float` or `bool`."""
    required: bool
    default: Any
    several: bool
    choices: Mapping[str, Text]


class Action(Struct, frozen=True):
    name: str
    """After the game's own word: `attack`, `xp award`."""
    description: str
    run: Callable[..., None]
    options: tuple[Option, ...]
    supplied: Mapping[str, Supplied]
    gm_only: bool


def action(
    description: str, /, *, name: str = "", gm_only: bool = False
) -> Callable[[Callable[..., None]], Action]:
    """Declare an action, in any module of its game's package. It is named after its function.

    Whoever acts is the option `character`, or else the first that names a character.
    """

    def declare(run: Callable[..., None]) -> Action:
        hints = get_type_hints(run, include_extras=True)
        options, supplied = [], {}
        for each in list(inspect.signature(run).parameters.values())[1:]:
            annotation, kind = get_args(hints[each.name])
            if isinstance(kind, Parameter):
                options.append(_option(each, annotation, kind))
            else:
                supplied[each.name] = kind
        return Action(name or run.__name__, description, run, tuple(options), supplied, gm_only)

    return declare


def _option(parameter: inspect.Parameter, annotation: Any, kind: Parameter) -> Option:
    if get_origin(annotation) in (Union, UnionType):
        (annotation,) = (each for each in get_args(annotation) if each is not NoneType)
    if isinstance(kind, Who):
        several = get_origin(annotation) is list
        return Option(parameter.name, kind, str, kind.required, "", several, {})
    choices: Mapping[str, Text] = {}
    if get_origin(annotation) is Literal:
        annotation, choices = str, {value: value for value in get_args(annotation) if value}
    required = parameter.default is parameter.empty
    default = None if required else parameter.default
    choices = kind.labels if isinstance(kind, Pick) else choices
    several = isinstance(kind, Words) and kind.several
    return Option(parameter.name, kind, annotation, required, default, several, choices)
