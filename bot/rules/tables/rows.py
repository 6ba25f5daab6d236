"""The one reader of a table's rows: plain, weighted (`3x Rats`) or ranged (`1-3 Rats`)."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import Message, msg, sentences
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_SIDES
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.tree import has_dice
from bot.rules.tables import limits
from bot.rules.tables.brackets import Inner, check_table_name, pieces_of
from bot.rules.tables.dice import die_with, side_of, totals_of
from bot.rules.tables.numbering import Numbered, is_numbering, numbered, ranged
from bot.rules.tables.table import Row, Style, Table, span_text

DICE = re.compile(r"\b[0-9]*[dD](?:[0-9]+\b|%)(?: ?[-+] ?[0-9]*[dD]?[0-9]+\b)*")
"""Dice as a heading names them: `d20`, `d8 + d12`."""
_BULLET = re.compile(r"^[-*•–—] +")
_WEIGHT = re.compile(r"([0-9]{1,7}) ?[x×X]:? +(.+)")
_PERCENT = re.compile(r"([0-9]{1,3}) ?%:? +(.+)")
_SAYS_DICE = re.compile(r"^(?:dice|die|roll):? +", re.IGNORECASE)
_BETWEEN_ROWS = re.compile("[;；]")
_KEEP_NUMBERS = msg(
    "If a number belongs to a row's text, put `1x` before that row: `1x 2 goblins`."
)
_READ_AS_TOTALS = msg("I read the numbers that open the rows as totals of the dice.")
_READ_AS_TEXT = msg(
    "I kept the numbers that open rows as part of their text. For totals of the dice, write "
    "`1: Rats; 2-3: Bats`."
)
_READ_AS_WEIGHTS = msg("I read a number with `x` as a weight: `3x` is three times as likely.")
_ONE_ROW = msg("That is a single row. Put `;` between rows, or give each its own line.")
_UNROLLED = msg("Dice in a row are only rolled inside double brackets: `[[2d6]] gold`.")


class Reading(Frozen, frozen=True):
    table: Table
    notes: tuple[Message, ...] = ()
    """How anything that could mean two things was taken, for whoever wrote the rows."""


def make_table(name: str, rows: Iterable[str]) -> Table:
    """A table from its rows as they are written, the first of which may name its dice."""
    return read_table(name, rows).table


def split_rows(text: str) -> list[str]:
    """A text's lines, or if it has only one, what lies between its semicolons."""
    lines = [line for line in text.splitlines() if line.strip()]
    return _BETWEEN_ROWS.split(lines[0]) if len(lines) == 1 else lines


def read_table(name: str, rows: Iterable[str]) -> Reading:
    """`make_table`, with its notes."""
    name = tidy_name(name)
    check_table_name(name)
    reading = read_literally(name, rows)
    table, notes = reading.table, reading.notes
    calls: dict[str, str] = {}
    most = 0
    for row in table.rows:
        try:
            pieces = pieces_of(row.text)
        except Refusal as refusal:
            where = Refusal("I can't roll the row {row:code60}.", row=row.text)
            raise where.plus(refusal.message) from None
        inner = [each for each in pieces if isinstance(each, Inner)]
        calls |= {name_key(each.name): each.name for each in inner}
        most = max(most, len(pieces) // 2 + sum(each.most_times - 1 for each in inner))
        if _UNROLLED not in notes and any(isinstance(p, str) and DICE.search(p) for p in pieces):
            notes += (_UNROLLED,)
    if len(calls) >= limits.MAX_TABLES:
        raise Refusal("A table can roll up to {most} others.", most=limits.MAX_TABLES - 1)
    if len(table.rows) == 1 and not most:
        notes += (_ONE_ROW,)
    return Reading(
        Table(name, table.dice, table.rows, table.style, (*calls.values(),), most), notes
    )


def read_literally(name: str, rows: Iterable[str]) -> Reading:
    """Read rows that are only looked up, so that `[[…]]` in them is text like any other."""
    dice, texts = _named_dice(_tidied(rows))
    found = [None if _WEIGHT.fullmatch(text) else numbered(text) for text in texts]
    weights = _weights(texts)
    if weights and dice:
        raise Refusal("Weights choose their own die. Leave out {dice:code}.", dice=dice)
    if (dice and all(found)) or is_numbering(found):
        return _ranged(name, dice, texts, found)
    notes = (_READ_AS_TEXT,) if any(found) and not weights else ()
    if dice:
        return Reading(Table(name, dice, _in_order(dice, texts), "ranged"), notes)
    if weights and any(_WEIGHT.fullmatch(text) for text in texts):
        notes = (_READ_AS_WEIGHTS,) if any(weight > 1 for weight, _ in weights) else ()
    return Reading(_weighted(name, weights or [(1, text) for text in texts]), notes)


def _tidied(rows: Iterable[str]) -> list[str]:
    texts = [text for row in rows if (text := _BULLET.sub("", tidy_name(row)))]
    if not texts:
        raise Refusal("A table needs rows, such as `Rats; Bats` or `1-3 Rats; 4-6 Bats`.")
    if sum(map(len, texts)) > limits.MAX_TEXT:
        raise Refusal("A table may have up to {most:,} characters.", most=limits.MAX_TEXT)
    return texts


def _check_sizes(texts: Sequence[str]) -> None:
    if len(texts) > limits.MAX_ROWS:
        raise Refusal("A table may have up to {most:,} rows.", most=limits.MAX_ROWS)
    for text in texts:
        if len(text) > limits.MAX_ROW:
            raise Refusal(
                "{row:code30} is too long: a row has up to {most} characters. Put `;` between "
                "rows, or give each its own line.",
                row=text,
                most=limits.MAX_ROW,
            )


def _named_dice(texts: list[str]) -> tuple[str | None, list[str]]:
    """The dice that the first row names, if it does, and the table's own rows."""
    first, rest = _SAYS_DICE.sub("", texts[0]), texts[1:]
    opening = DICE.match(first)
    after = first[opening.end() :].lstrip(":, ") if opening else ""
    dice = _as_dice(first.rstrip(":"))
    if opening and not dice and rest and is_numbering([numbered(row) for row in rest[:50]]):
        # `d6 Encounter` is a heading, and `d6: 1-3 Rats` has a row as well.
        dice, rest = _as_dice(opening[0]), [after] * bool(numbered(after)) + rest
    # `d4; d6; d8` is a table of dice.
    if not (dice and rest) or any(DICE.fullmatch(row) for row in rest):
        dice, rest = None, texts
    _check_sizes(rest)
    return dice, rest


def _as_dice(text: str) -> str | None:
    with suppress(Refusal):
        if "[" not in text and has_dice((side := side_of(text)).node):
            return side.reading
    return None


def _weights(texts: Sequence[str]) -> list[tuple[int, str]]:
    """Each row's weight and text, or nothing if the rows have no weights."""
    percents = [found for text in texts if (found := _PERCENT.fullmatch(text))]
    if len(percents) == len(texts):
        if (total := sum(int(found[1]) for found in percents)) != 100:
            refusal = Refusal("Those chances add up to {total}%, not 100%.", total=total)
            raise refusal.plus(_KEEP_NUMBERS)
        return [(int(found[1]), found[2]) for found in percents]
    weights = [_WEIGHT.fullmatch(text) for text in texts]
    if not any(weights):
        return []
    return [(int(w[1]), w[2]) if w else (1, text) for w, text in zip(weights, texts, strict=True)]


def _weighted(name: str, weights: Sequence[tuple[int, str]]) -> Table:
    rows, total = [], 0
    for weight, text in weights:
        if not weight:
            raise Refusal("{row:code40} has a weight of 0, so it could never come up.", row=text)
        rows.append(Row((total + 1, total + weight), text))
        total += weight
    if total > MAX_SIDES:
        raise Refusal("The weights may add up to {most:,} at most.", most=MAX_SIDES)
    style: Style = "plain" if total == len(rows) else "weighted"
    return Table(name, die_with(total), tuple(rows), style)


def _ranged(
    name: str, dice: str | None, texts: Sequence[str], found: Sequence[Numbered | None]
) -> Reading:
    rows = [row for row in found if row]
    try:
        if len(rows) < len(texts):
            raise Refusal(
                "{row:code40} needs a number or range before its text, as {other:code40} has.",
                row=texts[found.index(None)],
                other=rows[0].typed,
            )
        if len(rows) == 1 and re.search(rf" 0*{rows[0].totals[1] + 1}\b", make_plain(texts[0])):
            raise Refusal(_ONE_ROW)  # Discord joins the lines that are pasted into an option.
        chosen, ordered = ranged(rows, dice)
    except Refusal as refusal:
        may_be_text = not dice and (len(rows) < len(texts) or all(r.may_be_a_count for r in rows))
        raise refusal.plus(_KEEP_NUMBERS if may_be_text else None) from None
    is_doubtful = not dice and all(row.may_be_a_count for row in rows)
    notes = (sentences(_READ_AS_TOTALS, _KEEP_NUMBERS),) if is_doubtful else ()
    return Reading(Table(name, chosen, tuple(ordered), "ranged"), notes)


def _in_order(dice: str, texts: Sequence[str]) -> tuple[Row, ...]:
    """Give rows without numbers the totals of the dice, from the lowest up."""
    spans = totals_of(dice)
    if sum(high - low + 1 for low, high in spans) != len(texts):
        raise Refusal(
            "{dice:code} needs one row for each total from {low} up, and the number of rows is "
            "{rows}. Number them, as in `1-3 Rats`, or leave the dice out.",
            dice=dice,
            low=spans[0][0],
            rows=len(texts),
        )
    totals = (total for low, high in spans for total in range(low, high + 1))
    return tuple(Row((total, total), text) for total, text in zip(totals, texts, strict=True))


def written(table: Table) -> list[str]:
    """The table as lines that are read back to the same dice and rows."""
    rows = table.rows
    # A lone line would be split at its semicolons.
    if table.style == "ranged" or (len(rows) == 1 and _BETWEEN_ROWS.search(rows[0].text)):
        return [table.dice, *(f"{span_text(row.totals)}: {row.text}" for row in rows)]
    # A plain row might be taken for a title, for dice, or for one with a number.
    if (
        table.style == "weighted"
        or name_key(rows[0].text) == name_key(table.name)
        or DICE.search(rows[0].text)
        or not all(row.text[0].isalpha() or row.text[0] == "[" for row in rows)
    ):
        return [f"{row.width}x {row.text}" for row in rows]
    return [row.text for row in rows]
