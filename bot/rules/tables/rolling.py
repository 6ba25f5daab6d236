"""Rolling on tables, and checking beforehand where their rows can lead."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from bot.core.frozen import Frozen
from bot.core.markup import numeral
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Side
from bot.rules.tables import limits
from bot.rules.tables.brackets import Inner, pieces_of
from bot.rules.tables.dice import side_of
from bot.rules.tables.table import Drawn, Table, Thrown

_MOST_FACES_SHOWN = 12


class Outline(Protocol):
    """A table, or as much of one as tells which others it rolls."""

    @property
    def name(self) -> str: ...

    @property
    def calls(self) -> tuple[str, ...]: ...


class Survey(Frozen, frozen=True):
    keys: tuple[str, ...]
    """Of the tables that can be reached."""
    missing: tuple[tuple[str, str], ...]
    """The key of each table that rolls one that does not exist, and the name that it gives."""


def survey(names: Iterable[str], outlines: Mapping[str, Outline]) -> Survey:
    """Follow every row from these tables on. Refuse a cycle, and whatever goes too deep or wide."""
    depths: dict[str, int] = {}
    missing: list[tuple[str, str]] = []

    def depth_of(name: str, path: tuple[str, ...]) -> int:
        key = name_key(name)
        if key not in outlines:
            missing.append((path[-1] if path else "", name))
            return 0
        if key in path:
            cycle = [outlines[each].name for each in (*path[path.index(key) :], key)]
            raise Refusal(
                "That is a cycle, which might never end: {tables:code arrows}. Move the rows to be "
                "rolled again into a table of their own.",
                tables=cycle,
            )
        if len(path) + depths.get(key, 1) > limits.MAX_DEPTH:
            raise Refusal("That nests tables more than {most} deep.", most=limits.MAX_DEPTH)
        if key not in depths:
            inner = (depth_of(each, (*path, key)) for each in outlines[key].calls)
            depths[key] = 1 + max(inner, default=0)
            if len(depths) > limits.MAX_TABLES:
                raise Refusal("That leads to more than {most} tables.", most=limits.MAX_TABLES)
        return depths[key]

    for name in names:
        depth_of(name, ())
    return Survey(tuple(depths), tuple(missing))


class TableRoller:
    """Rolls all of one command's rows, on one budget of throws, dice and text.

    `tables` holds every table that a `survey` reached, by key. Dice are drawn in reading order: a
    table's own, and then those in its row.
    """

    def __init__(self, tables: Mapping[str, Table], faces: Faces) -> None:
        self._tables = tables
        self._roller = Roller(faces)
        self._throws_left = limits.MAX_THROWS
        self._letters_left = limits.MAX_OUTPUT

    def roll(self, table: Table) -> Drawn:
        thrown = self._throw(side_of(table.dice))
        inner: list[Thrown] = []
        text = self._filled(table.row_for(thrown.total).text, inner)
        return Drawn(text, thrown, tuple(inner))

    def fill(self, row: str) -> Drawn:
        """Roll what a row holds, where something else has chosen the row."""
        inner: list[Thrown] = []
        return Drawn(self._filled(row, inner), None, tuple(inner))

    def _filled(self, row: str, inner: list[Thrown]) -> str:
        text = ""
        for piece in pieces_of(row):
            if isinstance(piece, Inner):
                text += ", ".join(self._on_inner(piece, inner)) or "–"
            else:
                text += self._spent(
                    piece if isinstance(piece, str) else numeral(self._total(piece, inner))
                )
        return text

    def _on_inner(self, call: Inner, inner: list[Thrown]) -> list[str]:
        table, texts = self._tables[name_key(call.name)], []
        for _ in range(self._total(call.times, inner) if call.times else 1):
            total = self._total(side_of(table.dice), inner, table.name)
            texts.append(self._filled(table.row_for(total).text, inner))
        return texts

    def _total(self, side: Side, inner: list[Thrown], table: str = "") -> int:
        thrown = self._throw(side, table)
        if thrown.faces or side.dice:
            inner.append(thrown)
        return thrown.total

    def _throw(self, side: Side, table: str = "") -> Thrown:
        self._throws_left -= 1
        if self._throws_left < 0:
            raise Refusal(
                "That takes more than {most} rolls on tables and in their rows, the most I make at "
                "once.",
                most=limits.MAX_THROWS,
            )
        rolled = self._roller.roll_side(side)
        faces = tuple(face for throw in rolled.throws() for face in throw.faces)
        shown = faces if len(faces) <= _MOST_FACES_SHOWN else ()
        return Thrown(side.reading, rolled.total, shown, table)

    def _spent(self, text: str) -> str:
        self._letters_left -= len(text)
        if self._letters_left < 0:
            raise Refusal(
                "Those results come to more than {most:,} characters. Ask for fewer at once.",
                most=limits.MAX_OUTPUT,
            )
        return text
