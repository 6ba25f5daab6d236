"""Workbooks made from rows, by tab."""

import datetime
import io
from typing import NamedTuple

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook


class Formatted(NamedTuple):
    value: float
    code: str
    shown: str


def xlsx(tabs, alter=lambda book: None):
    book, out = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for y, row in enumerate(rows, 1):
            for x, value in enumerate(row, 1):
                if isinstance(value, Formatted):
                    tab.cell(y, x, value.value).number_format = value.code
                elif value is not None:
                    tab.cell(y, x, value)
    alter(book)
    book.save(out)
    return out.getvalue()


def ods(tabs):
    book, out = OpenDocumentSpreadsheet(), io.BytesIO()
    for title, rows in tabs.items():
        book.spreadsheet.addElement(tab := Table(name=title))
        for row in rows:
            tab.addElement(line := TableRow())
            for value in row:
                line.addElement(ods_cell(value))
            line.addElement(TableCell(numbercolumnsrepeated=16_000))
        # LibreOffice pads a styled tab to its full size in this way.
        tab.addElement(rest := TableRow(numberrowsrepeated=1_048_000))
        rest.addElement(TableCell(numbercolumnsrepeated=16_384))
    book.write(out)
    return out.getvalue()


def ods_cell(value):
    if value is None:
        return TableCell()
    if isinstance(value, datetime.date):
        return TableCell(valuetype="date", datevalue=value.isoformat())
    if isinstance(value, Formatted):
        cell = TableCell(
            valuetype="percentage" if "%" in value.code else "float", value=value.value
        )
        cell.addElement(P(text=value.shown))
        return cell
    if not isinstance(value, str):
        return TableCell(valuetype="float", value=value)
    cell = TableCell(valuetype="string")
    cell.addElement(P(text=value))
    return cell


both = pytest.mark.parametrize("save", [xlsx, ods])
