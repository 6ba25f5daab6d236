"""The shape of a game's `game.toml`."""

from importlib.resources import files
from typing import Literal, TypeAlias, TypeVar

import msgspec

from bot.core.message import Text
from bot.dice.tree import Omen
from bot.sheets.ruleset import Declared, Ruleset

T = TypeVar("T")
Origin: TypeAlias = Literal["text", "base game", "ruling"]


class HouseRule(Declared, frozen=True):
    """A choice that tables make differently. `/setup rule`, `/rules` and the docs all read this."""

    key: str
    reason: str
    origin: Origin
    """Where the default comes from."""
    default: str = ""
    choices: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    """Each choice and what it means. With none, the rule is text that `Game.check_rule` vets."""
    main: bool = False
    """Offered by `/setup game`."""
    in_every_game: bool = False
    """It is listed only for the game that is being played."""


class Topic(Declared, frozen=True):
    """A page of `/rules`."""

    title: str
    """A `term`."""
    body: Text
    """Markdown, short enough for one message. From a file, it is a message's template."""
    origin: Origin = "text"
    rule: str = ""
    """The house rule that changes it."""
    is_house_rule: bool = False
    """The page is about that rule itself."""


class Omens(Declared, frozen=True):
    dice: str
    omens: tuple[Omen, ...]


class Example(Declared, frozen=True):
    """For `/help`: something to type, and what it does."""

    type: str
    does: Text


class Ledger(Declared, frozen=True):
    """A command that lists every gain and use of one counter."""

    command: str
    description: str
    track: str
    empty: str


class Shortcut(Declared, frozen=True):
    action: str
    title: str


class Creation(Declared, frozen=True):
    """What the guide to making a character offers, once the character has its stats."""

    weapons: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    """Up to four, each with its properties. With none, a weapon has a damage roll instead."""
    lists: tuple[str, ...] | None = None
    """The kinds of entry that a player may list. By default, all of the game's."""
    then: tuple[Shortcut, ...] = ()
    """Actions that a new character often takes."""


class Declaration(Declared, frozen=True):
    key: str
    title: str
    sheet: Ruleset
    examples: tuple[Example, ...]
    sample: tuple[str, str]
    """A character's name and values, for hints and the playground."""
    credit: Text = ""
    notation: tuple[str, ...] = ()
    """The words and marks of the grammar that are this game's alone."""
    omens: Omens | None = None
    order: str = ""
    """What a fight is ordered by, highest first: a roll or a value. Empty for no set order."""
    simultaneous: bool = False
    featured: tuple[str, ...] = ()
    """The actions that have buttons on the panel. Picking a target there opens the first."""
    usual: tuple[str, ...] = ()
    """The rolls on a pad. By default, its stats and skills."""
    npc: str = ""
    """The values of a quick NPC. By default, the sample character's."""
    rest: str = "8 hours"
    """How long a full rest takes."""
    house_rules: tuple[HouseRule, ...] = ()
    topics: tuple[Topic, ...] = ()
    commands: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    """What its commands are for: by its own key, and by the first word of any in a group."""
    ledger: Ledger | None = None
    creation: Creation = Creation()


def load(package: str, file: str, shape: type[T]) -> T:
    return msgspec.toml.decode(files(package).joinpath(file).read_bytes(), type=shape)
