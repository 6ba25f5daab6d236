"""What a procedure shows and asks. All of it is stored, so fields are never renamed or removed."""

from __future__ import annotations

from typing import TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, Text, msg
from bot.dice.rolling.results import Result

MOST_OPTIONS = 25
"""In one menu."""


class Say(Frozen, frozen=True, tag=True, tag_field="is"):
    """A sentence, and whose sheets it tells of. Whoever may not see those gets `otherwise`."""

    template: str = ""
    values: tuple[str | int, ...] = ()
    """With `template`, the form in which version 0.1.0 stored the sentence."""
    about: tuple[int, ...] = ()
    gm_only: bool = False
    otherwise: Say | None = None
    message: Message | None = None

    @property
    def sentence(self) -> Message:
        numbered = tuple((str(at), value) for at, value in enumerate(self.values))
        return self.message or Message(self.template, numbered)


class Shown(Frozen, frozen=True, tag=True, tag_field="is"):
    """A roll in a report. A hidden NPC's side shows only its total."""

    label: Text
    """Everyone sees it."""
    result: Result
    secret_target: bool = False
    """Only a GM sees the target and the margin."""
    repeated: bool = False
    """An earlier report showed it, so it is in the history already."""
    verdict: bool = True
    """False where the next line names the winner."""
    against: Text = ""
    """The other side of a contest."""
    by: Text = ""
    """The first side of a contest, for its verdict."""
    followed: bool = False
    """A follow-up has taken its place, so it offers no other."""
    user: int = 0
    """Who may follow it up, where it was made with no sheet."""
    other_user: int = 0
    """The same for the other side of a contest."""

    def turned(self) -> Shown:
        """A contest with its other side first."""
        return replace(
            self,
            result=self.result.turned(),
            against=self.by,
            by=self.against,
            user=self.other_user,
            other_user=self.user,
        )


class Thrower(Frozen, frozen=True):
    """Whom one side of a roll was thrown for. Either part may be unknown."""

    user: int = 0
    name: Text = ""


Line: TypeAlias = Say | Shown


class Option(Frozen, frozen=True):
    """A button, or a line of a menu. In a prompt all see it, so no hidden sheet may shape it."""

    key: str
    """Up to 40 characters."""
    label: Text
    description: Text = ""
    chosen: bool = False
    """Preselected in a menu; highlighted as a button."""


class Menu(Frozen, frozen=True):
    key: str
    placeholder: Text
    options: tuple[Option, ...]
    least: int = 1
    most: int = 1
    adds_target: bool = False
    """Its options are whoever is at hand, and those picked join the cast."""


class Answer(Frozen, frozen=True):
    """A button's key, or a menu's key and its chosen options. The first step gets an empty one."""

    key: str = ""
    values: tuple[str, ...] = ()


class Prompt(Frozen, frozen=True):
    """Waits for a click. A GM may always answer, and so may whoever the other fields name.

    With none of them, that is whoever began the procedure. Menus and rows of five buttons share
    four rows.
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
    is_defence: bool = False
    """An NPC may be set to answer it by itself, with the first highlighted button."""
    is_aside: bool = False
    """The action is over and this may go unanswered, so it has Again and no Cancel."""


ROLL = Option("roll", msg("Roll"), chosen=True)
CANCEL = Option("cancel", msg("Cancel"))


def with_comment(title: Message, comment: Text) -> Message:
    return msg("{title} · {comment:comment}", title=title, comment=comment) if comment else title
