"""What a spreadsheet or a page of notes says, before any game's rules are applied to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from bot.core.frozen import Frozen
from bot.core.message import Message, msg, sentences
from bot.core.refusal import Refusal
from bot.sheets.pairs import Pair


class Fact(Frozen, frozen=True):
    line: int
    label: str
    """As written, with any quotes and governing stat: `"Dance 2" [AGI]`."""
    text: str
    equation: bool = False
    """Written with `=`, so even a lone word is meant as a formula."""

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


@dataclass
class Report:
    """What the person who imports should be told."""

    left_out: list[tuple[int, Message]] = field(default_factory=list)
    """Each with its line, or 0."""
    warnings: list[Message] = field(default_factory=list)

    def skip(self, line: int, text: str, why: Message | None = None) -> None:
        """List a text that was not understood."""
        self.left_out.append((line, sentences(msg("{text:code50}", text=text), why)))

    def kept_private(self, line: int, label: str) -> None:
        warning = msg(
            "{label:code50} comes under a private heading, so it is in the private notes. Move it "
            "above that heading if anyone may read it.",
            label=label,
        )
        self.warnings.append(at_line(line, warning))


def at_line(line: int, what: Message) -> Message:
    return msg("Line {line}: {what}", line=line, what=what)


@contextmanager
def blaming(place: int | str) -> Iterator[None]:
    """Say which line, or which character, a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        if isinstance(place, int):
            raise Refusal(at_line(place, refusal.message)) from None
        raise Refusal("{name:code}: {what}", name=place, what=refusal.message) from None
