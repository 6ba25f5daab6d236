"""Finding the characters in the tabs of an `.xlsx` or `.ods` workbook."""

import io
import math
import re
from collections.abc import Sequence

from msgspec.structs import replace
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bot.core.message import msg, sentences
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.sheets.files import limits
from bot.sheets.files.decoding import cleaned
from bot.sheets.files.entries.cells import is_number, unguard
from bot.sheets.files.facts import Place, Record, Report, blaming
from bot.sheets.files.labels import NAME, Labels, field_of, hints_at_secret, key_of
from bot.sheets.files.layouts.grid import Row
from bot.sheets.files.layouts.notes import read_notes
from bot.sheets.files.layouts.tables import read_table
from bot.sheets.files.workbooks.formats import Format, unlike_thousands
from bot.sheets.files.workbooks.list_tabs import list_in_title, read_list
from bot.sheets.files.workbooks.unpacking import damaged, unpack

_UNNAMED_TAB = re.compile(
    r"(?:sheet|tabelle|feuille?|hoja|foglio|planilha|blad|arkusz|list|лист) ?\d*", re.IGNORECASE
)
_Tab = tuple[str, list[Row]]


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes, labels: Labels, report: Report) -> list[Record]:
    """Read each tab as a table. One that names nobody may continue the character before it."""
    tabs = read_tabs(data, report)
    if len(tabs) == 1:
        return _read_tab(tabs[0][1], labels, report, tabs[0][0])
    report.tabs = [title for title, _ in tabs]
    records: list[Record] = []
    latest: list[Record] = []
    unplaced = []
    for title, rows in tabs:
        found = _characters_in(title, rows, labels, report)
        if found:
            latest = [
                _place(each, title if len(found) == 1 else "", records, labels) for each in found
            ]
            limits.check_count(len(records), limits.MAX_CHARACTERS, "characters")
        else:
            unplaced.append((title, rows, latest))
    for title, rows, before in unplaced:
        if list_in_title(title, labels)[0] and records:
            _join_list(rows, records, before, labels, _for_tab(title, report))
        else:
            why = msg(
                "I found no character in that tab. One needs a `Name`, or a game's own values."
            )
            report.skip(0, title, why)
    return records


def _for_tab(title: str, report: Report) -> Report:
    """The same report, in which a line's number is one of this tab."""
    return Report(report.left_out, report.warnings, title)


def _characters_in(title: str, rows: list[Row], labels: Labels, report: Report) -> list[Record]:
    """The characters in one tab of several. To be one, `Gear Smith` must have stats."""
    may_list, rest = list_in_title(title, labels)
    if may_list and not rest:
        return []
    own = Report(tab=title)
    try:
        with blaming(title):
            found = _read_tab(rows, labels, own, title)
    except Refusal:
        if may_list:
            return []
        raise
    given = {fact.label for record in found for fact in record.facts}
    if may_list:
        is_known = sum(map(labels.is_stat, given)) > 1
    else:
        is_known = labels.is_heading(title) or any(
            labels.is_value(label) or field_of(label)
            for label in given
            if field_of(label) != NAME or _is_headed(rows)
        )
    if not is_known:
        return []
    report.left_out += own.left_out
    report.warnings += own.warnings
    for record in found:
        record.tab, record.facts = title, [replace(fact, tab=title) for fact in record.facts]
    return found


def _join_list(
    rows: list[Row], records: list[Record], before: list[Record], labels: Labels, report: Report
) -> None:
    """Give a list's entries to whom its rows or its title name, or else to the one `before` it."""
    label, rest = list_in_title(report.tab, labels)
    named = {_name(each) or name_key(each.title): each for each in reversed(records)}
    named.pop("", None)
    titled = (
        [named[rest]]
        if rest in named
        else [record for name, record in named.items() if rest and name.startswith(f"{rest} ")]
    )
    owners = titled or (records if len(records) == 1 else before)
    is_clear = bool(titled) or (len(records) == 1 and not rest)
    unowned = 0
    for name, fact in read_list(rows, label, named, labels, report):
        if not name:
            unowned += 1
            for owner in owners if len(owners) == 1 else ():
                owner.facts.append(fact)
        elif name_key(name) in named:
            named[name_key(name)].facts.append(fact)
        else:
            report.skip(
                fact.line, fact.text, msg("No tab has a character called {name:code}.", name=name)
            )
    how = msg("To say whose each entry is, add a column headed `Character`.")
    if unowned and len(owners) != 1:
        whose = msg("I can't tell whose entries these are.")
        report.skip(Place(0), report.tab, sentences(whose, how))
    elif unowned and not is_clear:
        given = msg(
            "The tab {tab:code} names no character, so it went to the one before it."
            if len(records) > 1
            else "The tab {tab:code} names no character, so it went to the only one.",
            tab=report.tab,
        )
        report.warnings.append(sentences(given, how))


def _is_headed(rows: list[Row]) -> bool:
    return any(field_of(cell) == NAME for row in rows for cell in row.cells if cell)


def _read_tab(rows: list[Row], labels: Labels, report: Report, title: str) -> list[Record]:
    if any(len(row.cells) - row.cells.count("") > 1 for row in rows):
        return read_table(rows, labels, report)
    return read_notes("\n".join("".join(row.cells) for row in rows), labels, report, title)


def _place(record: Record, tab: str, records: list[Record], labels: Labels) -> Record:
    """Add a record to the character that it continues, or else as a new one. Returns that one."""
    is_part = labels.is_heading(tab) or labels.knows(tab) or _UNNAMED_TAB.fullmatch(tab)
    if name := _name(record):
        earlier = [each for each in records if _name(each) == name]
    else:
        earlier = records[-1:] if is_part else []
        record.title = record.title if is_part else tab or record.title
    if earlier and _numbers(earlier[0]).isdisjoint(_numbers(record)):
        earlier[0].facts += record.facts
        return earlier[0]
    records.append(record)
    return record


def _name(record: Record) -> str:
    return next((name_key(f.text) for f in record.facts if field_of(f.label) == NAME), "")


def _numbers(record: Record) -> set[str]:
    return {key_of(fact.label) for fact in record.facts if is_number(fact.text)}


def read_tabs(data: bytes, report: Report, *, for_sheets: bool = True) -> list[_Tab]:
    """The filled tabs that are not hidden.

    `for_sheets` also leaves out those with private names, since their cells would be public.
    """
    unpacked = unpack(data)
    if unpacked.lacks_results:
        report.warnings.append(
            msg(
                "Some formulas were saved without their results, so I read them as empty. Open the "
                "workbook in a spreadsheet program and save it again."
            )
        )
    tabs, filled, cells = [], 0, 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(unpacked.data))
        limits.check_count(len(book.sheet_names), limits.MAX_CHARACTERS, "tabs")
        for tab in book.sheets_metadata:
            if tab.typ != SheetTypeEnum.WorkSheet:
                continue
            if tab.visible != SheetVisibleEnum.Visible or (
                for_sheets and hints_at_secret(tab.name)
            ):
                report.skip(0, tab.name, msg("That tab is hidden, or has a private name."))
                continue
            sheet = book.get_sheet_by_name(tab.name, load_merged_cells=False)
            grid: Sequence[Sequence[object]] = sheet.to_python(False, preserve_errors=True)
            cells += sum(map(len, grid))
            limits.check_count(cells, limits.MAX_CELLS, "cells")
            filled += sum(len(row) - row.count("") for row in grid)
            limits.check_count(filled, limits.MAX_FACTS, "filled cells")
            formats = unpacked.formats.get(tab.name, {})
            if any(each.is_fraction for each in formats.values()):
                warning = msg(
                    "The tab {tab:code} has fractions. A cell that shows `1/2` is read as 0.5; for "
                    "a counter, write `1 of 2`.",
                    tab=tab.name,
                )
                report.warnings.append(warning)
            rows = [
                Row(y, tuple(_text(cell, formats.get((y, x))) for x, cell in enumerate(row, 1)))
                for y, row in enumerate(grid, 1)
            ]
            if any(any(row.cells) for row in rows):
                tabs.append((tab.name, rows))
    except BaseException as error:
        # A panic in the library arrives as an error whose class cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise damaged() from None
        raise
    return tabs


def _text(cell: object, format: Format | None) -> str:
    """A cell as CSV would hold it. A date stays a date, to be refused as one."""
    if isinstance(cell, str):
        return cell and unguard(cleaned(cell)).strip()
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int | float) and format and not format.is_fraction and math.isfinite(cell):
        return format.percentage(cell)
    if isinstance(cell, float):
        return unlike_thousands(f"{cell:.15g}")
    return cell.value if isinstance(cell, CellError) else str(cell)
