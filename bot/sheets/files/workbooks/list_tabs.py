"""A tab such as `Gear` or `Spells`, whose rows are entries of characters on other tabs."""

import json
import re
from collections.abc import Collection, Iterator
from typing import TypeAlias

from bot.core.message import msg
from bot.core.names import name_key
from bot.sheets.character import WHOLE
from bot.sheets.files.entries.cells import ABSENT, is_number
from bot.sheets.files.facts import Fact, Report
from bot.sheets.files.labels import NAME, WORDS, Labels, field_of, hints_at_secret, key_of
from bot.sheets.files.layouts.grid import Row
from bot.sheets.sheet import ITEM, NOTES

Listed: TypeAlias = tuple[str, Fact]
"""The name that a tab gives an entry's owner, if any, and the entry as a line of its list."""

_PLAIN_NAME = re.compile(r'(?:(?! [-–—] )[^(),;:="\n])+')
_PLAIN_WORD = re.compile(r"[\w+.-]+")
_HEADER_WITHIN = 5


def list_in_title(title: str, labels: Labels) -> tuple[str, str]:
    """The list that a tab is named for and the rest of its name, as in `Ida's gear`, or nothing."""
    words = re.sub(r"['’]s\b", "", title).replace("_", " ").split()
    for cut in range(len(words) + 1):
        first, last = " ".join(words[:cut]), " ".join(words[cut:])
        for label, rest in ((last, first), (first, last)):
            if labels.list_of(label) and not labels.is_heading(rest):
                return name_key(label), name_key(rest)
    return "", ""


def read_list(
    rows: list[Row],
    label: str,
    names: Collection[str],
    labels: Labels,
    report: Report,
    *,
    whole_names: bool = False,
) -> Iterator[Listed]:
    """Read the entries of a tab. `names` are the keys of the workbook's characters.

    With `whole_names`, `Sword +1` is a name, and not a sword with a bonus.
    """
    tab = _ListTab(label, names, labels, report, whole_names)
    return tab.read([row for row in rows if any(row.cells)])


def _filled(row: Row) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(row.cells) if cell}


class _ListTab:
    def __init__(
        self, label: str, names: Collection[str], labels: Labels, report: Report, whole_names: bool
    ) -> None:
        self._plain_name = None if whole_names else _PLAIN_NAME
        self._label, self._names, self._labels, self._report = label, names, labels, report
        self._header: dict[int, str] = {}
        self._owner = ""
        """Named by a row of its own, above their entries."""

    def read(self, rows: list[Row]) -> Iterator[Listed]:
        rows = self._public(rows)
        top = next((y for y, row in enumerate(rows[:_HEADER_WITHIN]) if self._heads(row)), None)
        if top is not None:
            for row in rows[:top]:
                if not self._is_subheading(_filled(row)):
                    self._skip(row)
            self._header, rows = _filled(rows[top]), rows[top + 1 :]
        owners = self._owners_column(rows)
        for row in rows:
            cells = _filled(row)
            if self._heads(row) and top is not None:
                self._header = cells
            elif key_of(next(iter(cells.values()))) in WORDS.sums:
                self._skip(row)
            elif not self._is_subheading(cells):
                yield from self._entries(row, owners)

    def _public(self, rows: list[Row]) -> list[Row]:
        """The rows above any private heading. Entries are public, so the rest are left out."""
        for y, row in enumerate(rows):
            first, *more = _filled(row).values()
            if self._labels.is_private(first) and not (more and self._heads(row)):
                for private in rows[y:]:
                    self._skip(private, is_private=True)
                return rows[:y]
        return rows

    def _heads(self, row: Row) -> bool:
        cells = list(_filled(row).values())
        if len(cells) == 1 or any(map(is_number, cells)):
            return False
        return all(map(self._is_character, cells)) or any(map(self._heads_names, cells))

    def _heads_names(self, cell: str) -> bool:
        is_name = field_of(cell) == NAME or key_of(cell) in WORDS.columns["entry"]
        return is_name or bool(self._labels.list_of(cell))

    def _is_character(self, cell: str) -> bool:
        return bool(cell) and key_of(cell) in self._names

    def _is_subheading(self, cells: dict[int, str]) -> bool:
        """Whether a row only names a list or a character, which then holds for those below."""
        first, *more = cells.values()
        if more:
            return False
        if self._labels.list_of(first):
            self._label = first
        elif self._is_character(first):
            self._owner = first
        return self._heads_names(first) or self._is_character(first)

    def _owners_column(self, rows: list[Row]) -> int | None:
        for at, head in self._header.items():
            is_name = field_of(head) == NAME and key_of(head) != NAME
            if is_name or key_of(head) in WORDS.columns["owner"]:
                return at
        if any(map(self._is_character, self._header.values())):
            return None
        wide = [row for row in rows if len(_filled(row)) > 1]
        side = min((min(_filled(row)) for row in wide), default=0)
        return side if any(self._is_character(row.at(side)) for row in wide) else None

    def _entries(self, row: Row, owners: int | None) -> Iterator[Listed]:
        cells = _filled(row)
        for at in [at for at in cells if hints_at_secret(self._header.get(at, ""))]:
            self._skip(Row(row.line, (cells.pop(at),)), is_private=True)
        owner = self._owner
        if owners is not None:
            owner = cells.pop(owners, owner)
            # Names that stand first may be merged down, or left blank for the one above.
            self._owner = owner if owners <= min(self._header, default=owners) else self._owner
        holders = {at: head for at, head in self._header.items() if self._is_character(head)}
        shares = {holders[at]: cells.pop(at) for at in holders if at in cells}
        if holders and len(holders) == len(self._header):
            if not cells:
                for holder, cell in shares.items():
                    yield from self._listed(holder, row, self._label, cell)
                return
        elif not holders:
            shares = {owner: ""}
        lists = {at: head for at, head in self._header.items() if self._labels.list_of(head)}
        if len(set(map(self._labels.list_of, lists.values()))) > 1:
            for at, cell in cells.items():
                yield from self._listed(owner, row, lists.get(at, ""), cell)
        elif cells and not shares:
            self._skip(row)
        elif cells:
            for holder, share in shares.items():
                if not (share and share.lower() in ABSENT | {"0", "no"}):
                    yield from self._listed(holder, row, self._label, self._line(cells, share))

    def _listed(self, owner: str, row: Row, label: str, line: str) -> Iterator[Listed]:
        if label and line and not is_number(line):
            yield owner, Fact(row.line, label, line, tab=self._report.tab)
        else:
            self._report.skip(row.line, line or ", ".join(_filled(row).values()))

    def _line(self, cells: dict[int, str], share: str) -> str:
        """Write a row as an entry: `Sword (2, damage=1d8): a gift`. `share` may be its amount."""
        named = (at for at, head in self._header.items() if self._heads_names(head))
        name_at = next((at for at in named if at in cells), None)
        if name_at is None:
            if any(map(self._heads_names, self._header.values())):
                return ""
            name_at = min(cells)
        is_item = self._labels.list_of(self._label) == ITEM
        counts = WORDS.columns["count"] | (frozenset() if is_item else WORDS.columns["level"])
        amount, details, notes = share if WHOLE.fullmatch(share) else "", [], []
        for at, cell in cells.items():
            head = self._header.get(at, "")
            if at == name_at or cell.lower() in ABSENT:
                continue
            counted = not head or head == "#" or key_of(head) in counts
            if counted and not amount and WHOLE.fullmatch(number := cell.lstrip("x×")):
                amount = number.removeprefix("+")
            elif (
                not key_of(head) or field_of(head) == NOTES or key_of(head) in WORDS.columns["text"]
            ):
                notes.append(" ".join(cell.split()))
            else:
                details.append(f"{_quoted(head, _PLAIN_NAME)}={_quoted(cell, _PLAIN_WORD)}")
        name, details = cells[name_at], [amount, *details] if amount else details
        if not (details or notes):
            return name if self._plain_name else _quoted(name)
        line = _quoted(name, self._plain_name) + (f" ({', '.join(details)})" if details else "")
        return f"{line}: {_quoted(', '.join(notes))}" if notes else line

    def _skip(self, row: Row, is_private: bool = False) -> None:
        why = msg("It comes under a private heading.") if is_private else None
        self._report.skip(row.line, ", ".join(_filled(row).values()), why)


def _quoted(text: str, unless: re.Pattern[str] | None = None) -> str:
    text = " ".join(text.split())
    return text if unless and unless.fullmatch(text) else json.dumps(text, ensure_ascii=False)
