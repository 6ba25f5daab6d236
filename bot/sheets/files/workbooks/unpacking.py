"""Measuring a workbook before it is read, since a small file can unpack into a vast table."""

import io
import re
import zlib
from itertools import product
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.sheets.files import limits
from bot.sheets.files.workbooks.formats import At, Format, ods_format, xlsx_formats

_MOST_PARTS = 2_000
_PLACE = re.compile(r"([A-Za-z]{1,3})([1-9][0-9]{0,6})")
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")


class Unpacked(Frozen, frozen=True):
    data: bytes
    """A workbook of only the parts that were measured."""
    lacks_results: bool
    """Some formula was saved without its result."""
    formats: dict[str, dict[At, Format]]
    """By tab, the cells that show a percentage or a fraction."""


def damaged() -> Refusal:
    return Refusal(
        "I can't read that as a workbook. Save it again as `.xlsx`, `.ods` or **CSV UTF-8**, with "
        "no password."
    )


def unpack(data: bytes) -> Unpacked:
    """Refuse a workbook that is over the limits once unpacked.

    Its parts are packed afresh, so that the reader cannot find more in them than was measured.
    """
    out, ods, xlsx = io.BytesIO(), _Ods(), _Xlsx()
    contents, styled = {}, {}
    try:
        with ZipFile(io.BytesIO(data)) as packed, ZipFile(out, "w") as repacked:
            parts = {
                part.filename: part
                for part in packed.infolist()
                if part.filename.endswith((".xml", ".rels")) or part.filename == "mimetype"
            }
            size = sum(part.file_size for part in parts.values())
            limits.check_unpacked(size if len(parts) <= _MOST_PARTS else limits.MAX_BYTES + 1)
            for name, part in parts.items():
                if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise damaged()
                with packed.open(part) as stream:
                    content = stream.read(part.file_size)
                if name.lower().endswith("content.xml"):
                    _parse(content, ods)
                if content and name != "mimetype":
                    _parse(content, xlsx)
                contents[name.lower()], styled[name.lower()] = content, xlsx.take_styled()
                repacked.writestr(name, content)
    except (
        BadZipFile,
        zlib.error,
        expat.ExpatError,
        RuntimeError,
        ValueError,
        EOFError,
        LookupError,
    ):
        raise damaged() from None
    limits.check_unpacked(ods.letters + xlsx.shared_letters)
    formats = xlsx_formats(contents, styled) | ods.formats()
    return Unpacked(out.getvalue(), xlsx.lacks_results, formats)


def _parse(part: bytes, measure: "_Measure") -> None:
    def refuse(*_: object) -> None:
        raise damaged()

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = measure.start, measure.end
    parser.CharacterDataHandler = measure.text.append
    parser.EntityDeclHandler = refuse
    parser.Parse(part, True)
    measure.end_tab()


class _Measure:
    """Counts cells and letters as the reader will hold them: each tab as a full rectangle."""

    def __init__(self) -> None:
        self.letters = 0
        self.text: list[str] = []
        self._cells = self._row = self._column = self._height = self._width = 0
        self._cell: dict[str, str] | None = None
        """The attributes of the cell that is open."""
        self._inside: set[str] = set()
        """The tags met in it."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError

    def end_tab(self) -> None:
        self._cells += self._height * self._width
        limits.check_count(self._height, limits.MAX_LINES, "lines")
        limits.check_count(self._cells, limits.MAX_CELLS, "cells")
        self._row = self._column = self._height = self._width = 0

    def _open(self, cell: dict[str, str] | None) -> None:
        """Start a cell, or with None a row or tab. None of them may stand inside a cell."""
        if self._cell is not None:
            raise damaged()
        self._cell, self._inside = cell, set()
        self.text.clear()

    def _reach(self, height: int) -> None:
        self._height, self._width = max(self._height, height), max(self._width, self._column)


class _Ods(_Measure):
    """In `.ods`, a row, a cell or a space may be repeated any number of times."""

    def __init__(self) -> None:
        super().__init__()
        self._rows, self._spaces, self._paragraph = 1, 0, 0
        self._tab = ""
        self._formatted: list[tuple[str, range, range, Format]] = []

    def formats(self) -> dict[str, dict[At, Format]]:
        """Call it only once the tabs are known to be within the limits."""
        found: dict[str, dict[At, Format]] = {}
        for tab, rows, columns, format in self._formatted:
            cells = product(rows, columns)
            found.setdefault(tab, {}).update(dict.fromkeys(cells, format))
        return found

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._inside.add(tag)
        if tag in ("table:table", "table:table-row"):
            self._open(None)
            self._tab = attributes.get("table:name", self._tab)
            self._rows, self._column = _count(attributes, "table:number-rows-repeated"), 0
        elif tag in _ODS_CELLS:
            self._open(attributes)
            self._spaces = self._paragraph = 0
        elif tag == "text:p":  # The cell's own text follows that of any comment.
            self._paragraph = len(self.text)
        elif tag == "text:s":
            self._spaces += _count(attributes, "text:c")

    def end(self, tag: str) -> None:
        if tag == "table:table":
            self.end_tab()
        elif tag == "table:table-row":
            self._row += self._rows
        elif tag in _ODS_CELLS and self._cell is not None:
            columns = _count(self._cell, "table:number-columns-repeated")
            held = [text for key, text in self._cell.items() if "value" in key or "formula" in key]
            shown = "".join(self.text[self._paragraph :]).strip()
            if format := ods_format(self._cell.get("office:value-type", ""), shown):
                down = range(self._row + 1, self._row + 1 + self._rows)
                across = range(self._column + 1, self._column + 1 + columns)
                self._formatted.append((self._tab, down, across, format))
            self._cell, self._column = None, self._column + columns
            if held or self._inside:
                self._reach(self._row + self._rows)
                length = sum(map(len, self.text + held)) + self._spaces
                self.letters += length * self._rows * columns


class _Xlsx(_Measure):
    """In `.xlsx`, a cell may stand anywhere, and many may share one long text."""

    def __init__(self) -> None:
        super().__init__()
        self.lacks_results = False
        self._shared: dict[int, int] = {}
        """The length of each shared text."""
        self._uses: list[int] = []
        self._strings = 0
        self._styled: dict[At, str] = {}

    def take_styled(self) -> dict[At, str]:
        """The style of each number in the part that was just read."""
        styled, self._styled = self._styled, {}
        return styled

    @property
    def shared_letters(self) -> int:
        longest = max(self._shared.values(), default=0)
        return sum(self._shared.get(use, longest) for use in self._uses)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._inside.add(tag)
        if tag == "row":
            self._open(None)
            self._row, self._column = _count(attributes, "r", self._row + 1) - 1, 0
        elif tag in ("c", "si"):
            self._open(attributes)
        elif tag == "sst":
            self._strings = 0
            limits.check_count(int(attributes.get("uniqueCount", 0)), limits.MAX_CELLS, "cells")

    def end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "row":
            self._row, self._column = self._row + 1, 0
        elif tag == "f":
            self.text.clear()
        elif tag == "si":
            length = sum(map(len, self.text))
            self._shared[self._strings] = max(length, self._shared.get(self._strings, 0))
            self._strings, self._cell = self._strings + 1, None
        elif tag == "c" and self._cell is not None:
            self._end_cell(self._cell)
            self._cell = None

    def _end_cell(self, attributes: dict[str, str]) -> None:
        height, text = self._row + 1, "".join(self.text).strip()
        self._column += 1
        if "r" in attributes:
            if not (place := _PLACE.fullmatch(attributes["r"])):
                raise damaged()
            letters = enumerate(reversed(place[1].upper()))
            self._column = sum((ord(letter) - 64) * 26**at for at, letter in letters)
            height = int(place[2])
        if self._inside:
            self._reach(height)
        if text and attributes.get("t", "n") == "n":
            self._styled[height, self._column] = attributes.get("s", "0")
        if attributes.get("t") == "s":
            self._uses.append(int(text) if text.isdecimal() and len(text) < 9 else -1)
        self.lacks_results |= "f" in self._inside and not text and attributes.get("t") != "str"


def _count(attributes: dict[str, str], key: str, otherwise: int = 1) -> int:
    count = int(attributes.get(key, otherwise))
    if count < 1:
        raise damaged()
    return count
