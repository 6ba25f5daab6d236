"""A roll as it was typed, before any sheet or game has been asked about it."""

from __future__ import annotations

from typing import Literal, TypeAlias, final

from bot.core.frozen import Frozen
from bot.core.message import Message
from bot.dice.tree import Comparison, Number

ModifierKind: TypeAlias = Literal[
    "POOL", "REROLL", "EXPLODE", "CLAMP", "KEEP", "DROP", "COUNT", "COMPARE", "FAILURE"
]
"""The grammar's terminals for modifiers, in the order that they apply."""


class Modifier(Frozen, frozen=True):
    kind: ModifierKind
    text: str


@final
class DiceTerm(Frozen, frozen=True):
    count: int | Atom
    sides: str
    modifiers: tuple[Modifier, ...] = ()


@final
class Name(Frozen, frozen=True):
    text: str
    character: str = ""
    """Whose value it is, in `Ogre.bod`."""
    column: int | None = None
    words_after: str = ""
    arguments: tuple[str, ...] = ()
    """What a macro is given, as typed."""
    quoted: bool = False


@final
class Parens(Frozen, frozen=True):
    chain: Chain


@final
class Function(Frozen, frozen=True):
    name: str
    arguments: tuple[Chain, ...]


@final
class Braces(Frozen, frozen=True):
    options: tuple[Chain, ...]
    modifiers: tuple[Modifier, ...]


@final
class Keyword(Frozen, frozen=True):
    """A term that only one game can read: `take7`, `aspect 5`."""

    word: str
    argument: Atom | None = None


@final
class Minus(Frozen, frozen=True):
    atom: Atom


Atom: TypeAlias = Number | DiceTerm | Name | Parens | Function | Braces | Keyword | Minus


class Link(Frozen, frozen=True):
    operator: str
    atom: Atom
    label: str = ""
    bare_label: str = ""
    """A word of the label that had no brackets, and so may yet prove to be a name."""


Chain: TypeAlias = tuple[Link, ...]


class Invocation(Frozen, frozen=True):
    """One of the rolls that a game file declares."""

    game: str
    roll: str


class Setting(Frozen, frozen=True):
    """An option of such a roll. A switch has no chain."""

    of: Invocation
    option: str
    chain: Chain = ()


class Known(Frozen, frozen=True):
    """A stretch of a roll's text that the grammar cannot tell by itself."""

    start: int
    end: int
    terminal: Literal["GAME_ROLL", "OPTION", "SWITCH", "ARGUMENT"]
    of: Invocation | None = None
    option: str = ""


class SideSyntax(Frozen, frozen=True):
    chain: Chain
    style: str = ""
    options: tuple[str, ...] = ()
    """Any of `adv`, `dis` and `critonly`."""
    marks: tuple[str, ...] = ()
    """The notation it uses that belongs to one game."""
    names: tuple[Name, ...] = ()
    has_bare_label: bool = False
    invokes: Invocation | None = None
    settings: tuple[Setting, ...] = ()
    is_signed: bool = False
    """A `+` was typed after the game's word, so dice there are meant to be added."""

    @property
    def invocation(self) -> Invocation | None:
        """The written game's roll that its words or options make it."""
        return self.invokes or (self.settings[0].of if self.settings else None)


class Doubt(Frozen, frozen=True):
    """A question about a part of a roll, and what that part may have meant."""

    question: Message
    typed: str
    readings: tuple[str, ...]


class RollSyntax(Frozen, frozen=True):
    left: SideSyntax
    right: SideSyntax | None = None
    comparison: Comparison | None = None
    repeat: int = 1
    words: str = ""
    """Unmarked trailing words, which may yet prove not to be a comment."""
    remark: str = ""
    doubt: Doubt | None = None
    """Why it cannot be a check as it stands, though it can be an amount or a macro's term."""
    outcomes: str = ""
    """As typed: `10+ Hit; else Miss`."""
