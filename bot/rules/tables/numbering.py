"""The numbers that open a table's rows: telling them from text, and checking that they fit."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import tidy
from bot.dice.notation.ranges import leading_range
from bot.dice.tree import UNBOUNDED, Span
from bot.rules.tables.dice import implied_by, totals_of
from bot.rules.tables.table import Row, span_text

_BARE = re.compile(r"(?:[-−]?[1-9][0-9]*|0) +")
_DASH = re.compile(r"^\\?[-–—] +")
_BACKSLASHES = re.compile(r"(?<= )\\[\\ ]*$")
_NUMBER_AND_DASH = re.compile(r"[0-9]+[-–—] +")
_ENDS_IN_ZEROS = re.compile(r"(?:([0-9]+)[^0-9]+)?(0{2,3})[^0-9]*")
_LONGEST_OPENING = 80
_LONG_RUN = 5
_GAPS_NAMED = 8


class Numbered(Frozen, frozen=True):
    """A row that opens with a number or a range."""

    typed: str
    totals: Span
    text: str
    opening: str

    @property
    def may_be_a_count(self) -> bool:
        """Whether only a space follows its number, as in `2 goblins`."""
        return _BARE.fullmatch(self.opening) is not None


def numbered(row: str) -> Numbered | None:
    found = leading_range(row[:_LONGEST_OPENING])
    if found is None:
        return None
    totals, end = found
    # A range reads a backslash as a space, but one that opens the text belongs to it.
    opening = _BACKSLASHES.sub("", tidy(row)[:end])
    end = len(opening)
    if not row.startswith(opening):  # Tidying has changed its length.
        end = next(at for at in range(len(row) + 1) if tidy(row[:at]) == opening.rstrip())
    text = row[end:].strip()
    if opening.rstrip()[-1].isdigit() and (dash := _DASH.match(text)):
        opening, text = opening + dash[0], text[dash.end() :]
    # Percentile dice show 100 as `00`.
    if (zeros := _ENDS_IN_ZEROS.fullmatch(opening)) and (not zeros[1] or int(zeros[1])):
        top = 10 ** len(zeros[2])
        totals = int(zeros[1] or top), top
    return Numbered(row, totals, text, opening) if text else None


def is_numbering(found: Sequence[Numbered | None]) -> bool:
    """Whether the rows' numbers are a die's totals, and not counts as in `2 goblins; 3 rats`."""
    rows = [row for row in found if row]
    if not all(row.may_be_a_count for row in rows):
        return True
    if len(rows) < 2 or 2 * len(rows) <= len(found):
        return False
    numbers = [row.totals[0] for row in rows]
    steps_of_one = sum(abs(after - before) == 1 for before, after in pairwise(numbers))
    return (numbers[0] <= 1 or len(rows) >= _LONG_RUN) and 2 * steps_of_one >= len(rows) - 1


def ranged(rows: Sequence[Numbered], dice: str | None) -> tuple[str, list[Row]]:
    """The rows in order and their dice, named or implied. Each total must have exactly one row."""
    rows = sorted(_as_meant(rows), key=lambda row: row.totals)
    for first, second in pairwise(rows):
        if second.totals[0] <= first.totals[1]:
            shared = second.totals[0], min(first.totals[1], second.totals[1])
            raise Refusal(
                "Two rows overlap at {totals}: {first:code40} and {second:code40}.",
                totals=span_text(shared),
                first=first.typed,
                second=second.typed,
            )
    spans = [row.totals for row in rows]
    dice = dice or _implied(spans)
    needed = totals_of(dice)
    for row in rows:
        _check_on_the_table(row, dice, needed)
    if gaps := [span_text(gap) for span in needed for gap in _gaps(span, spans)]:
        raise Refusal(
            "There is a gap: {dice:code} has no row for {totals}.",
            dice=dice,
            totals=gaps[:_GAPS_NAMED] + ["…"] * (len(gaps) > _GAPS_NAMED),
        )
    return dice, [Row(row.totals, row.text) for row in rows]


def _as_meant(rows: Sequence[Numbered]) -> Iterator[Numbered]:
    """Settle what only the whole table can tell.

    `3- Rats` is 3 or less, unless several rows are written so. `00` is 0 where it is followed by
    `01`.
    """
    dashed = [row for row in rows if _NUMBER_AND_DASH.fullmatch(row.opening)]
    for row in rows:
        high = row.totals[1]
        if len(dashed) > 1 and _NUMBER_AND_DASH.fullmatch(row.opening):
            yield Numbered(row.typed, (high, high), row.text, row.opening)
        elif row is rows[0] and not row.opening.strip("0:.)= ") and rows[-1].totals[1] < high:
            yield Numbered(row.typed, (0, 0), row.text, row.opening)
        else:
            yield row


def _implied(spans: Sequence[Span]) -> str:
    low, high = spans[0][0], spans[-1][1]
    if low <= -UNBOUNDED or high >= UNBOUNDED:
        raise Refusal(
            "A range with an open end does not tell me the dice. Name them as the first row: "
            "`2d6; 6- Miss; 7+ Hit`."
        )
    dice = implied_by(spans)
    if dice is None:
        raise Refusal(
            "I can't tell the dice for rows from {low} to {high}. Add any that are missing, or "
            "name the dice as the first row: `d4+1; 2-3 Rats; 4-5 Bats`.",
            low=low,
            high=high,
        )
    return dice


def _check_on_the_table(row: Numbered, dice: str, needed: Sequence[Span]) -> None:
    low, high = needed[0][0], needed[-1][1]
    ends = (end for end in row.totals if abs(end) < UNBOUNDED)
    is_met = any(row.totals[0] <= last and first <= row.totals[1] for first, last in needed)
    if not (is_met and all(low <= end <= high for end in ends)):
        raise Refusal(
            "{row:code40} is off the table: {dice:code} gives {totals}.",
            row=row.typed,
            dice=dice,
            totals=[span_text(span) for span in needed[:6]] + ["…"] * (len(needed) > 6),
        )


def _gaps(needed: Span, spans: Sequence[Span]) -> Iterator[Span]:
    """The parts of a range that no span covers. The spans are in order."""
    start, last = needed
    for low, high in spans:
        if start < low and start <= last:
            yield start, min(low - 1, last)
        start = max(start, high + 1)
    if start <= last:
        yield start, last
