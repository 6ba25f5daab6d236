"""Menus of any length, shown a window at a time, and rows of buttons that fit a phone."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from msgspec.structs import replace

from bot.chat.runtime.messages.controls import A_ROW, Button, Row, page_of
from bot.core.message import msg
from bot.render.wording import plain
from bot.rules.procedures.lines import MOST_OPTIONS, Option

MORE, TYPE = "…more", "…type"
_A_WINDOW = MOST_OPTIONS - 2
_A_LINE, _PADDING = 40, 4
"""In characters: the width of a row at 390 pixels, and what a button takes beside its label."""


def windowed(
    options: Sequence[Option], window: int, picked: Collection[str] = (), *, can_type: bool = False
) -> list[Option]:
    """One window of the options, with lines that lead to the next and to typing instead.

    What is picked is in every window, since Discord sends only the picks that a menu shows.
    """
    ends = [Option(TYPE, msg("Type it…"))] * can_type
    if len(options) + can_type > MOST_OPTIONS:
        kept = [each for each in options if each.key in picked][: _A_WINDOW - 1]
        rest, size = [each for each in options if each not in kept], _A_WINDOW - len(kept)
        rest, window, windows = page_of(rest, window % -(-len(rest) // size), size)
        more = msg("More… ({page} of {pages})", page=window + 1, pages=windows)
        options, ends = [*kept, *rest], [Option(MORE, more), *ends]
    return [*(replace(each, chosen=each.key in picked) for each in options), *ends]


def in_rows(*groups: Sequence[Button], most: int) -> list[Row]:
    """Each group in rows that do not wrap. If those are too many, the phone wraps fuller ones."""
    rows = [row for group in groups for row in _fitting(group)]
    if len(rows) > most:
        rows = [row for group in groups for row in _even(group, -(-len(group) // A_ROW))]
    for at in reversed(range(len(rows) - 1)):
        if len(rows) > most and len(rows[at] + rows[at + 1]) <= A_ROW:
            rows[at : at + 2] = [rows[at] + rows[at + 1]]
    if len(rows) > most:
        rows = _even([each for row in rows for each in row], most)
    return [Row(tuple(row)) for row in rows]


def _fitting(buttons: Sequence[Button]) -> list[list[Button]]:
    rows: list[list[Button]] = []
    room = 0
    for each in buttons:
        width = len(plain(each.label)) + _PADDING
        if width > room or len(rows[-1]) == A_ROW:
            rows.append([])
            room = _A_LINE
        rows[-1].append(each)
        room -= width
    return rows


def _even(buttons: Sequence[Button], rows: int) -> list[list[Button]]:
    ends = [-(-len(buttons) * at // max(rows, 1)) for at in range(rows + 1)]
    return [list(buttons[start:end]) for start, end in pairwise(ends)]
