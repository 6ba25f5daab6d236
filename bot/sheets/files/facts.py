"""What a spreadsheet or a page of notes says, before any game's rules are applied to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from bot.core.frozen import Frozen
from bot.core.markup import code
from bot.core.message import msg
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
    """What the person who imports should be told, in Markdown."""

    left_out: list[tuple[int, str]] = field(default_factory=list)
    """Each with its line, or 0."""
    warnings: list[str] = field(default_factory=list)

    def skip(self, line: int, text: str, why: str = "") -> None:
        self.left_out.append((line, f"{code(text, 50)} {why}".strip()))

    def kept_private(self, line: int, label: str) -> None:
        warning = msg(
            "Line {line}: {label:code50} comes under a private heading, so it is in the private "
            "notes. Move it above that heading if anyone may read it.",
            line=line,
            label=label,
        )
        self.warnings.append(str(warning))


@contextmanager
def blaming(place: int | str) -> Iterator[None]:
    """Say which line, or which character, a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        where = f"Line {place}" if isinstance(place, int) else code(place)
        raise Refusal(f"{where}: {refusal}") from None
