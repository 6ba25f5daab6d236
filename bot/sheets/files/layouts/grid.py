"""Text as rows and columns."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.sheets.files import limits
from bot.sheets.files.entries.cells import is_number, unguard
from bot.sheets.files.labels import Labels

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 100
_SAMPLE_LENGTH = 100_000
_END = "\uffff"
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"? *$', re.IGNORECASE | re.MULTILINE)
_BOLD = re.compile(r"^\*\*(.+)\*\* *$")
_RULE = re.compile(r":?-{2,}:?")


class Row(Frozen, frozen=True):
    line: int
    cells: tuple[str, ...]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_grid(text: str, labels: Labels, *, expected: bool) -> list[Row] | None:
    """Split text into rows, or return None if it is no table.

    One that is `expected` to be a table, from its file's name, needs less to show for it.
    """
    separator, text = named_separator(text)
    if not separator:
        sample = text[:_SAMPLE_LENGTH]
        fits = {mark: _fit(sample, mark, labels, expected) for mark in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__)
        if not any(fits[separator]):
            return None
    return split_grid(text, separator)


def named_separator(text: str) -> tuple[str, str]:
    """The separator that a first line such as Excel's `sep=;` names, if any, and the rest."""
    hint = _EXCEL_HINT.match(text)
    return (hint[1], text[hint.end() :]) if hint and hint[1] in _SEPARATORS else ("", text)


def split_grid(text: str, separator: str) -> list[Row]:
    limits.check_count(text.count(separator), limits.MAX_CELLS, "cells")
    *rows, last = _rows(text, separator)
    if last.cells != (_END,):
        raise Refusal(
            "Line {line}: a quotation mark opens a cell, and none closes it.", line=last.line
        )
    return rows


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Read CSV rows. The last is `_END`, unless a cell was left open and swallowed it."""
    reader = csv.reader(
        chain(io.StringIO(text), [_END]), delimiter=separator, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if not (separator == "|" and any(_RULE.fullmatch(cell.strip()) for cell in cells)):
                if separator == "|":
                    cells = [_BOLD.sub(r"\1", cell) for cell in cells]
                yield Row(line, tuple(unguard(cell).strip() for cell in cells))
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            "Line {line}: a cell is far too long. Is a quotation mark open?", line=line
        ) from None


def _fit(sample: str, separator: str, labels: Labels, expected: bool) -> tuple[bool, int]:
    """Whether a label opens the table, and how many rows look like a table's."""
    rows: list[list[str]] = []
    if not expected:
        # Indented and quoted lines are lists and notes, whatever they hold.
        sample = re.sub(r"(?m)^[ >].*", "", sample)
    with suppress(Refusal):
        for row in islice(_rows(sample, separator), _SAMPLE_ROWS):
            if (filled := [cell for cell in row.cells if cell]) and filled != [_END]:
                rows.append(filled)
    split = [row for row in rows if len(row) > 1]
    labelled = [row for row in split if labels.knows(row[0])]
    numeric = [row for row in split if any(map(is_number, row[1:])) and ": " not in row[0]]
    tabular = sum(row in numeric or row in labelled for row in split)
    if not expected and (not numeric or 2 * tabular <= len(rows)):
        return False, 0
    return bool(labelled) and labelled[0] is rows[0], tabular
