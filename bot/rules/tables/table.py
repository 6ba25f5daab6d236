"""A random table, and what came of rolling on one. All are stored, so fields are only added."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Text
from bot.dice.tree import UNBOUNDED, Span

Style: TypeAlias = Literal["plain", "weighted", "ranged"]


class Row(Frozen, frozen=True):
    totals: Span
    text: str

    @property
    def width(self) -> int:
        return self.totals[1] - self.totals[0] + 1


class Table(Frozen, frozen=True):
    """Make one with `rows.make_table`, which sees that each total of its dice has one row."""

    name: str
    dice: str
    rows: tuple[Row, ...]
    """Lowest total first."""
    style: Style = "plain"
    """How the rows were written."""
    calls: tuple[str, ...] = ()
    """The names of the tables that its rows roll."""
    most_throws: int = 0
    """The most dice rolls and table rolls that any one row makes."""

    def row_for(self, total: int) -> Row:
        return next(row for row in self.rows if row.totals[0] <= total <= row.totals[1])


class Thrown(Frozen, frozen=True):
    """One roll of dice, for a table or inside a row."""

    dice: str
    total: int
    faces: tuple[int, ...] = ()
    """Left out where there are too many to show."""
    table: str = ""
    """The inner table that it was rolled on, if any."""


class Drawn(Frozen, frozen=True):
    """One row or card, with its `[[…]]` rolled."""

    text: Text
    thrown: Thrown | None = None
    """What chose the row. A card has none."""
    inner: tuple[Thrown, ...] = ()


class Draw(Frozen, frozen=True):
    """What one table or deck gave."""

    name: str
    drawn: tuple[Drawn, ...]
    comment: str = ""
    cards_left: int | None = None
    """None for a table."""

    def without_inner_dice(self) -> "Draw":
        return replace(self, drawn=tuple(replace(each, inner=()) for each in self.drawn))


def span_text(span: Span) -> str:
    """A range as it can be typed: `4`, `1-3`, `10+` or `<=6`."""
    low, high = span
    if high >= UNBOUNDED:
        return f"{low}+"
    if low <= -UNBOUNDED:
        return f"<={high}"
    return str(low) if low == high else f"{low}{'..' if low < 0 else '-'}{high}"
