"""Finding the characters in the tabs of an `.xlsx` or `.ods` workbook."""

import io
import re
from collections.abc import Sequence

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bot.core.message import msg
from bot.core.names import name_key
from bot.sheets.files import limits
from bot.sheets.files.cells import is_number, unguard
from bot.sheets.files.decoding import cleaned
from bot.sheets.files.facts import Record, Report, blaming
from bot.sheets.files.grid import Row
from bot.sheets.files.labels import NAME, Labels, field_of, hints_at_secret, key_of
from bot.sheets.files.notes import read_notes
from bot.sheets.files.tables import read_table
from bot.sheets.files.unpacking import damaged, unpack

_UNNAMED_TAB = re.compile(
    r"(?:sheet|tabelle|feuille?|hoja|foglio|planilha|blad|arkusz|list|лист) ?\d*", re.IGNORECASE
)
_Tab = tuple[str, list[Row]]


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes, labels: Labels, report: Report) -> list[Record]:
    """Read each tab as a table. One that names nobody may continue the character before it."""
    tabs = read_tabs(data, report)
    records: list[Record] = []
    unknown = []
    for title, rows in tabs:
        if len(tabs) == 1:
            return _read_tab(rows, labels, report)
        own = Report(warnings=report.warnings)
        with blaming(title):
            found = _read_tab(rows, labels, own) if not labels.list_of(title) else []
        is_known = any(
            labels.is_value(fact.label) or field_of(fact.label)
            for record in found
            for fact in record.facts
            if field_of(fact.label) != NAME or _is_headed(rows)
        )
        if not (found and (is_known or labels.is_heading(title))):
            unknown.append(title)
            continue
        report.left_out += own.left_out
        for record in found:
            _place(record, title if len(found) == 1 else "", records, labels)
        limits.check_count(len(records), limits.MAX_CHARACTERS, "characters")
    for title in unknown:
        why = msg("I found no character in that tab. One needs a `Name`, or a game's own values.")
        report.skip(0, title, why)
    return records


def _is_headed(rows: list[Row]) -> bool:
    return any(field_of(cell) == NAME for row in rows for cell in row.cells if cell)


def _read_tab(rows: list[Row], labels: Labels, report: Report) -> list[Record]:
    if any(len(row.cells) - row.cells.count("") > 1 for row in rows):
        return read_table(rows, labels, report)
    return read_notes("\n".join("".join(row.cells) for row in rows), labels, report)


def _place(record: Record, tab: str, records: list[Record], labels: Labels) -> None:
    """Add a record to the character that it continues, or else as a new one."""
    is_part = labels.is_heading(tab) or labels.knows(tab) or _UNNAMED_TAB.fullmatch(tab)
    if name := _name(record):
        earlier = [each for each in records if _name(each) == name]
    else:
        earlier = records[-1:] if is_part else []
        record.title = record.title if is_part else tab or record.title
    if earlier and _numbers(earlier[0]).isdisjoint(_numbers(record)):
        earlier[0].facts += record.facts
    else:
        records.append(record)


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
            if for_sheets and any(
                isinstance(cell, float) and 0 < cell < 1 for row in grid for cell in row
            ):
                warning = msg(
                    "The tab {tab:code} has numbers below 1. A cell that shows `45%` or `1/2` is "
                    "read as 0.45 or 0.5; write `45` or `1 of 2` if you meant those.",
                    tab=tab.name,
                )
                report.warnings.append(warning)
            rows = [Row(line, tuple(map(_text, row))) for line, row in enumerate(grid, 1)]
            if any(any(row.cells) for row in rows):
                tabs.append((tab.name, rows))
    except BaseException as error:
        # A panic in the library arrives as an error whose class cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise damaged() from None
        raise
    return tabs


def _text(cell: object) -> str:
    """A cell as CSV would hold it. A date stays a date, to be refused as one."""
    if isinstance(cell, str):
        return cell and unguard(cleaned(cell)).strip()
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        number = f"{cell:.15g}"
        # Three decimals would look like thousands.
        return number + "0" * (number[-4:-3] == "." and "e" not in number)
    return cell.value if isinstance(cell, CellError) else str(cell)
