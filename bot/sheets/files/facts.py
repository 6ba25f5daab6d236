"""What a spreadsheet or a page of notes says, before any game's rules are applied to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from bot.core.frozen import Frozen
from bot.core.message import Message, msg, sentences
from bot.core.refusal import Refusal
from bot.sheets.as_typed.pairs import Pair


class Place(Frozen, frozen=True):
    line: int
    """Or 0 for the file as a whole."""
    tab: str = ""
    """Only in a workbook that has several."""


class Fact(Frozen, frozen=True):
    line: int
    label: str
    """As written, with any quotes and governing stat: `"Dance 2" [AGI]`."""
    text: str
    equation: bool = False
    """Written with `=`, so even a lone word is meant as a formula."""
    tab: str = ""

    @property
    def place(self) -> Place:
        return Place(self.line, self.tab)

    @classmethod
    def of(cls, line: int, pair: Pair, equation: bool = False) -> Self:
        name = f'"{pair.name}"' if pair.quoted else pair.name
        value = f"{pair.value}/{pair.maximum}" if pair.maximum else pair.value
        return cls(line, f"{name} [{pair.stat}]" if pair.stat else name, value, equation)


@dataclass
class Record:
    """One character's facts."""

    line: int
    title: str = ""
    """A heading, which is the name unless a fact gives one."""
    facts: list[Fact] = field(default_factory=list)
    tab: str = ""


@dataclass
class Report:
    """What the person who imports should be told."""

    left_out: list[tuple[Place, Message]] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    tab: str = ""
    """The tab that a bare line number is in."""
    tabs: list[str] = field(default_factory=list)
    """All of them, in order."""

    def skip(self, where: int | Place, text: str, why: Message | None = None) -> None:
        """List a text that was not understood."""
        place = Place(where, self.tab) if isinstance(where, int) else where
        self.left_out.append((place, sentences(msg("{text:code50}", text=text), why)))

    def warn(self, line: int, warning: Message) -> None:
        self.warnings.append(at_place(Place(line, self.tab), warning))

    def all_left_out(self) -> tuple[Message, ...]:
        """Each with its place, in the file's order."""
        order = {tab: at for at, tab in enumerate(self.tabs)}
        found = list(dict.fromkeys(self.left_out))
        found.sort(key=lambda each: (order.get(each[0].tab, -1), each[0].line))
        return tuple(at_place(*each) for each in found)

    def kept_private(self, line: int, label: str) -> None:
        warning = msg(
            "{label:code50} comes under a private heading, so it is in the private notes. Move it "
            "above that heading if anyone may read it.",
            label=label,
        )
        self.warn(line, warning)


def at_place(place: Place, what: Message) -> Message:
    if place.tab:
        return msg("Tab {tab:code}, line {line}: {what}", tab=place.tab, line=place.line, what=what)
    return msg("Line {line}: {what}", line=place.line, what=what) if place.line else what


@contextmanager
def blaming(where: int | Place | str) -> Iterator[None]:
    """Say which line, or which character or tab, a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        if isinstance(where, str):
            raise Refusal("{name:code}: {what}", name=where, what=refusal.message) from None
        place = Place(where) if isinstance(where, int) else where
        raise Refusal(at_place(place, refusal.message)) from None
