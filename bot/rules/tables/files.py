"""Finding a table's rows in pasted lines, a text file, a CSV file or a workbook."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, takewhile
from operator import not_
from pathlib import PurePath

from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_SIDES
from bot.dice.notation.as_typed.plain import make_plain
from bot.rules.tables import limits
from bot.rules.tables.numbering import is_numbering, numbered
from bot.rules.tables.rows import DICE, Reading, read_table, split_rows
from bot.sheets.files.decoding import cleaned, decode
from bot.sheets.files.facts import Report
from bot.sheets.files.layouts.grid import Row, named_separator, split_grid
from bot.sheets.files.workbooks.tabs import is_workbook, read_tabs

_MOST_TITLES = 4
_MOST_LINES = 5 * limits.MAX_ROWS
_WEIGHTS = frozenset("weight weights chance probability frequency odds percent copies".split())
_TOTALS = frozenset("roll rolls range die dice total d".split())
_FROM, _TO = frozenset(["min", "from", "low"]), frozenset(["max", "to", "high"])
_TEXTS = frozenset("result results row rows entry entries text item items name names".split())
_TEXTS |= frozenset("description outcome encounter event effect card cards".split())
_AMOUNT = re.compile(r"([0-9]{1,7}(?:[.,][0-9]{1,15})?) ?[%x]?")
_WHOLE_WITH_ZEROS = re.compile(r"^([0-9]+)[.,]0{1,2}$")
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\\.?"
_DATE = re.compile(
    rf"\d+([-/.])\d+\1\d+.*|\d+[-. ]+{_MONTH}(?:[- ]\d+)?|{_MONTH}[- ]\d+", re.IGNORECASE
)
_MARKDOWN_TITLE = re.compile(r"#+ ")
_FENCE = re.compile(r"(?m)^```\w*$")
_THOUSANDS = re.compile(r"(?m)^\d+,\d{3}\b")


def check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise Refusal(
            "That file is too large for a table: I read up to {most} MB.",
            most=limits.MAX_FILE_BYTES // 10**6,
        )


def read_file(name: str, data: bytes, filename: str, language: str, code_page: str = "") -> Reading:
    """`language` and `code_page` are as for `decode`."""
    check_size(len(data))
    suffix = PurePath(filename).suffix.lower()
    if is_workbook(data):
        report = Report()
        rows = _tab_for(name, read_tabs(data, report, for_sheets=False))
        return _read(name, rows, report.warnings, has_cells=True)
    if suffix in (".json", ".toml", ".yaml", ".yml", ".xml", ".html", ".rtf", ".pdf"):
        raise Refusal("I read a table from plain text, CSV, `.xlsx` or `.ods`.")
    return read_text(name, decode(data, language, code_page), is_csv=suffix in (".csv", ".tsv"))


def read_text(name: str, text: str, *, is_csv: bool = False) -> Reading:
    """Read rows that have `;` between them, a line each, or columns."""
    text = _FENCE.sub("", cleaned(text))
    if text.count("\n") > _MOST_LINES or len(text) > 5 * limits.MAX_TEXT:
        raise Refusal(
            "A table may have up to {rows:,} rows and {letters:,} characters.",
            rows=limits.MAX_ROWS,
            letters=limits.MAX_TEXT,
        )
    if "\n" not in text.strip() and not is_csv:
        return read_table(name, split_rows(text))
    lines = [Row(at, (line.strip(),)) for at, line in enumerate(text.split("\n"), 1)]
    return _read(name, _columns(text, is_csv) or lines, [], has_cells=is_csv)


def _tab_for(name: str, tabs: Sequence[tuple[str, list[Row]]]) -> list[Row]:
    named = [rows for title, rows in tabs if name_key(title) == name_key(name)]
    if len(tabs) > 1 and not named:
        raise Refusal(
            "That workbook has several tabs. Call the table after the one that I should read: "
            "{tabs:code30 or}.",
            tabs=[title for title, _ in tabs[:10]],
        )
    return named[0] if named else tabs[0][1] if tabs else []


def _columns(text: str, is_csv: bool) -> list[Row] | None:
    """Split text into cells, if some separator gives it a column of totals or weights.

    A CSV file is split in any case, by whichever separator leaves its rows equally long.
    """
    hinted, text = named_separator(text)
    if hinted:
        return split_grid(text, hinted)
    grids = {}
    for separator in "\t|;," if is_csv or not _THOUSANDS.search(text) else "\t|;":
        with suppress(Refusal):
            grids[separator] = split_grid(text, separator)
            if separator in text and _Layout(_filled(grids[separator])).key is not None:
                return grids[separator]
    if not is_csv:
        return None
    for grid in grids.values():
        widths = {len(row.cells) for row in grid if any(row.cells)}
        if len(widths) == 1 and widths != {1}:
            return grid
    # One column, in which either mark may be part of a cell. Only its quotes need reading.
    return split_grid(text, "\t")


def _filled(rows: Sequence[Row]) -> list[Row]:
    """Without the empty rows and columns. A title to the left of the table moves above it."""
    rows = [row for row in rows if any(row.cells)]
    titles = [*takewhile(lambda row: sum(map(bool, row.cells)) == 1, rows[:_MOST_TITLES])]
    if len(rows) > 2 * len(titles):
        margin = min(len([*takewhile(not_, row.cells)]) for row in rows[len(titles) :])
        for at, title in enumerate(titles):
            if any(title.cells[:margin]):
                rows[at] = Row(title.line, ("",) * margin + (_joined(title.cells),))
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    if len(rows) * len(used) > 50 * limits.MAX_ROWS:
        raise Refusal("That has too many cells for a table. Keep only its rows.")
    return [Row(row.line, tuple(row.at(at) for at in used)) for row in rows]


def _totals(cell: str) -> str:
    """A cell that holds only a number or a range, as a row would open with it; or nothing."""
    cell = _WHOLE_WITH_ZEROS.sub(r"\1", cell.lstrip("='").strip('"').rstrip(".:)"))
    found = numbered(f"{cell}: …") if len(cell) < 40 else None
    return cell if found and found.text == "…" else ""


def _is_key(cell: str) -> bool:
    """Whether a cell holds totals, or the date that a spreadsheet has made of them."""
    return bool(_totals(cell) or _DATE.fullmatch(cell))


def _heads(cell: str, words: frozenset[str], below: str) -> bool:
    """Whether a cell is the heading of a column of totals or weights, by its words."""
    key = "percent" if cell == "%" else name_key(cell)
    if words is _WEIGHTS and key in words:
        return True
    return not words.isdisjoint(key.split()) and bool(_is_key(below) or _AMOUNT.fullmatch(below))


class _Layout:
    """Which row is the heading, and which column has the totals or the weights."""

    def __init__(self, rows: list[Row]) -> None:
        self.key: int | None = None
        self.has_weights = False
        self.titles: list[Row] = []
        self.heading: tuple[str, ...] = ()
        self.body = rows
        if rows and len(rows[0].cells) > 1 and not self._by_heading(rows):
            self._by_first_column(rows)

    def _take_heading(self, rows: list[Row], at: int) -> None:
        self.titles, self.heading = rows[:at], rows[at].cells
        self.body = [row for row in rows[at + 1 :] if row.cells != self.heading]

    def _by_heading(self, rows: list[Row]) -> bool:
        for at, row in enumerate(rows[: min(_MOST_TITLES + 1, len(rows) - 1)]):
            if sum(map(bool, row.cells)) < 2 or _totals(row.cells[0]):
                continue
            for words in (_TOTALS | _FROM, _WEIGHTS):
                for column, cell in enumerate(row.cells):
                    if _heads(cell, words, rows[at + 1].cells[column]):
                        self.key, self.has_weights = column, words is _WEIGHTS
                        self._take_heading(rows, at)
                        return True
        return False

    def _by_first_column(self, rows: list[Row]) -> None:
        keyed = [
            at
            for at, (first, *others) in enumerate(row.cells for row in rows)
            if _is_key(first) and any(others)
        ]
        if keyed and keyed[0] <= _MOST_TITLES + 1 and 2 * len(keyed) > len(rows) - keyed[0]:
            self.key = 0
            if keyed[0]:
                self._take_heading(rows, keyed[0] - 1)


def _read(name: str, grid: Sequence[Row], notes: list[Message], *, has_cells: bool) -> Reading:
    rows = _filled(grid)
    if len(rows) in (1, 2) and len(rows[0].cells) > 2:
        rows = _turned(rows)
    layout = _Layout(rows)
    if layout.key is None:
        titles, texts = _without_titles(rows, {name_key(name), *(_TEXTS if has_cells else ())})
    else:
        titles = [_joined(row.cells) for row in layout.titles]
        texts = _weighted(layout) if layout.has_weights else _ranged(layout)
        if not layout.has_weights:
            texts = _dice_in([*titles, *layout.heading[layout.key : layout.key + 1]]) + texts
        titles += [_joined(layout.heading)] if layout.heading else []
    if titles:
        notes = [msg("I left out {titles:code40 and} as a heading.", titles=titles), *notes]
    reading = read_table(name, texts)
    return Reading(reading.table, (*notes, *reading.notes))


def _turned(rows: list[Row]) -> list[Row]:
    """A table that runs across the page, with its totals if any above it, turned to run down."""
    if len(rows) == 2 and not all(map(_totals, rows[0].cells[1:])):
        return rows
    if len(rows) == 1 and _totals(rows[0].cells[0]):
        return rows
    return [Row(rows[0].line, cells) for cells in zip(*(row.cells for row in rows), strict=True)]


def _joined(cells: Sequence[str]) -> str:
    return " · ".join(filter(None, cells))


def _dice_in(titles: Sequence[str]) -> list[str]:
    """The dice that the last title to name any names, as a first row."""
    return [found[0] for title in titles if (found := DICE.search(make_plain(title)))][-1:]


def _without_titles(rows: Sequence[Row], title_words: set[str]) -> tuple[list[str], list[str]]:
    """Part the titles from the rows, where no column has totals or weights."""
    texts = [_joined(row.cells) for row in rows]
    found = [numbered(text) for text in texts[: _MOST_TITLES + 50]]
    start = next((at for at, row in enumerate(found) if row), 0)
    if 0 < start <= _MOST_TITLES and len(found) - start > start and all(found[start:]):
        *titles, last = texts[:start]
        if is_numbering(found[start:]):
            # The reader knows a last line that is dice, however they are written.
            if DICE.match(last) and " " not in last:
                return titles, texts[start - 1 :]
            return texts[:start], _dice_in(texts[:start]) + texts[start:]

    start = 0
    for at, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        # Whatever an empty line sets off above a heading is a title too.
        is_first = at == start or row.line > rows[at - 1].line + 1
        if is_first and title_words & {*map(name_key, row.cells)}:
            start = at + 1
        elif at == start and _MARKDOWN_TITLE.match(row.cells[0]):
            start += 1
    return texts[:start], texts[start:]


def _ranged(layout: _Layout) -> list[str]:
    """Each row as `1-3: Rats`. Totals may be in two columns, and a table in blocks side by side."""
    assert layout.key is not None
    heading, key = layout.heading, layout.key
    upto = next((at for at, cell in enumerate(heading) if name_key(cell) in _TO), None)
    starts = [at for at, cell in enumerate(heading[key:]) if cell == heading[key]]
    if not heading:
        starts = [0, *_second_block(layout.body)]
    width = len(layout.body[0].cells)
    blocks = [*pairwise([*starts, width])]
    if any(end - start <= max(key, upto or 1) for start, end in blocks):
        blocks = [(0, width)]
    texts = []
    for start, end in blocks:
        for row in layout.body:
            cells = row.cells[start:end]
            if not any(cells):
                continue
            totals = _totals_in(row.line, cells[key])
            if upto is not None and cells[upto]:
                totals += "-" + _totals_in(row.line, cells[upto])
            rest = _joined([cell for at, cell in enumerate(cells) if at not in (key, upto)])
            if not rest:
                raise Refusal("Line {line} has a number and no text.", line=row.line)
            texts.append(f"{totals}: {rest}")
    return texts


def _second_block(rows: Sequence[Row]) -> list[int]:
    """The column where the numbering of the first one goes on, if it does."""
    last = numbered(f"{_totals(rows[-1].cells[0])}: …")
    going_on = (numbered(f"{_totals(cell)}: …") for cell in rows[0].cells[:-1])
    return [
        at
        for at, found in enumerate(going_on)
        if at > 1 and last and found and found.totals[0] == last.totals[1] + 1
    ][:1]


def _totals_in(line: int, cell: str) -> str:
    if _DATE.fullmatch(cell):
        raise Refusal(
            "Line {line}: {cell:code30} is a date, which a spreadsheet makes of a range such as "
            "`1-3`. Write `1 to 3`, or format that column as text.",
            line=line,
            cell=cell,
        )
    if not _totals(cell):
        raise Refusal(
            "Line {line} needs a number or range, such as `1-3`, where it has {cell:code30}.",
            line=line,
            cell=cell,
        )
    return _totals(cell)


def _weighted(layout: _Layout) -> list[str]:
    """Each row as `3x Rats`. Weights with decimals are scaled up, and a row of their sum goes."""
    assert layout.key is not None
    weights: list[Fraction] = []
    texts = []
    for row in layout.body:
        cell = row.cells[layout.key]
        amount = _AMOUNT.fullmatch(make_plain(cell))
        text = _joined([each for at, each in enumerate(row.cells) if at != layout.key])
        if not (amount and text) or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", amount[1]):
            raise Refusal(
                "Line {line} needs a text and a plain weight, such as `3`. Its weight is "
                "{cell:code30}.",
                line=row.line,
                cell=cell,
            )
        weights.append(Fraction(amount[1].replace(",", ".")).limit_denominator(10_000))
        texts.append(text)
    if name_key(texts[-1]) in ("total", "sum") and 2 * weights[-1] == sum(weights):
        del weights[-1], texts[-1]
    scale = math.lcm(*(weight.denominator for weight in weights))
    if sum(weights) * scale > MAX_SIDES:
        raise Refusal("The weights may add up to {most:,} at most.", most=MAX_SIDES)
    return [f"{weight * scale}x {text}" for weight, text in zip(weights, texts, strict=True)]
