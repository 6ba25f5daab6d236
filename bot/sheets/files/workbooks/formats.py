"""Numbers that a workbook shows as percentages or fractions. The reader gives only their values."""

import posixpath
import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import TypeAlias
from xml.parsers import expat

from bot.core.frozen import Frozen

At: TypeAlias = tuple[int, int]
"""A cell's row and column, counting from 1."""

_BUILT_IN = {"9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_LITERAL = re.compile(r'"[^"]*"|\[[^][]*\]|[\\_*].')
_DECIMALS = re.compile(r"\.([0#?]{1,12})")
_FRACTION = re.compile(r"[0#?] ?/ ?[0-9#?]")
_LONGEST_CODE = 255
_MOST_STYLES = 65_490
"""These two are Excel's own limits."""


class Format(Frozen, frozen=True):
    """A percentage, unless it is a fraction."""

    is_fraction: bool = False
    decimals: int = 12
    shown: str = ""
    """The cell's text, where the file holds it."""

    def percentage(self, value: float) -> str:
        """As a spreadsheet shows it, and so saves it as CSV."""
        if self.shown:
            return self.shown
        rounding = Context(prec=400, rounding=ROUND_HALF_UP)
        exact = Decimal(f"{value:.15g}").scaleb(2)
        number = exact.quantize(Decimal(1).scaleb(-self.decimals), context=rounding).normalize()
        return unlike_thousands(f"{number:f}") + "%"


def unlike_thousands(number: str) -> str:
    """Add a fourth decimal to three, which would look like thousands."""
    return number + "0" * (number[-4:-3] == "." and "e" not in number)


def ods_format(value_type: str, shown: str) -> Format | None:
    if value_type in ("percentage", "float") and shown.endswith("%"):
        return Format(shown=shown)
    if value_type == "percentage":
        return Format()
    return Format(is_fraction=True) if value_type == "float" and "/" in shown else None


def _xlsx_format(code: str) -> Format | None:
    code = _LITERAL.sub("", code[:_LONGEST_CODE]).partition(";")[0]
    if "%" in code:
        decimals = _DECIMALS.search(code)
        return Format(decimals=len(decimals[1]) if decimals else 0)
    return Format(is_fraction=True) if _FRACTION.search(code) else None


def _children(part: bytes, parent: str, tag: str) -> list[dict[str, str]]:
    """The attributes of each `tag` in a `parent`, read without building the part's whole tree."""
    found: list[dict[str, str]] = []
    path = [""]

    def start(name: str, attributes: dict[str, str]) -> None:
        path.append(name.rpartition(":")[2])
        if path[-2:] == [parent, tag] and len(found) < _MOST_STYLES:
            found.append({key.rpartition(":")[2]: text for key, text in attributes.items()})

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    parser.Parse(part, bool(part))
    return found


def xlsx_formats(
    parts: Mapping[str, bytes], styled: Mapping[str, Mapping[At, str]]
) -> dict[str, dict[At, Format]]:
    """By tab. `styled` has each cell's style number, by the part that holds its tab.

    Parts go by their names in lower case, and must have been measured.
    """

    def elements(part: str, parent: str, tag: str) -> list[dict[str, str]]:
        return _children(parts.get(part, b""), parent, tag)

    own = elements("xl/styles.xml", "numFmts", "numFmt")
    codes = _BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in own}
    by_id = {id: _xlsx_format(code) for id, code in codes.items()}
    styles = {
        str(at): found
        for at, style in enumerate(elements("xl/styles.xml", "cellXfs", "xf"))
        if (found := by_id.get(style.get("numFmtId", "")))
    }
    by_part = {
        part: {at: styles[style] for at, style in cells.items() if style in styles}
        for part, cells in styled.items()
    }
    targets = {
        each.get("Id"): posixpath.join("/xl", each.get("Target", "").removeprefix("xl/"))[1:]
        for each in elements("xl/_rels/workbook.xml.rels", "Relationships", "Relationship")
    }
    return {
        tab.get("name", ""): by_part.get(targets.get(tab.get("id"), "").lower(), {})
        for tab in elements("xl/workbook.xml", "sheets", "sheet")
    }
