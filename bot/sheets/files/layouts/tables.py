"""Finding the characters in a spreadsheet, with names down the side or across the top."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.sheets.files import limits
from bot.sheets.files.entries.cells import is_number
from bot.sheets.files.entries.lists import TICKS
from bot.sheets.files.facts import Fact, Record, Report
from bot.sheets.files.labels import GAME, NAME, NPC, WORDS, Labels, field_of, key_of, may_be_private
from bot.sheets.files.layouts.grid import Row
from bot.sheets.sheet import PRIVATE_NOTES


class _Cell(Frozen, frozen=True):
    line: int
    text: str


_Series = dict[int, _Cell]
"""The filled cells of one row or column, by their place along it."""


def read_table(rows: list[Row], labels: Labels, report: Report) -> list[Record]:
    filled = sum(len(row.cells) - row.cells.count("") for row in rows)
    limits.check_count(filled, limits.MAX_FACTS, "filled cells")
    records = []
    for table in _stacked(rows):
        heading = _private_heading(table, labels)
        for record in _read_one(table, labels, report):
            record.facts[:0] = heading
            records.append(record)
        limits.check_count(len(records), limits.MAX_CHARACTERS, "characters")
    return records


def _private_heading(rows: list[Row], labels: Labels) -> list[Fact]:
    """Empty private notes at the line of a private title, so that no text below it is a field."""
    filled = [(row, [x for x, cell in enumerate(row.cells) if cell]) for row in rows]
    side = min((places[0] for _, places in filled if places), default=0)
    lone = (row for row, places in filled if len(places) == 1 and places[0] <= side)
    return [Fact(row.line, PRIVATE_NOTES, "") for row in lone if labels.is_private(row.at(side))][
        :1
    ]


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    """Split stacked tables where `Name` comes again in the same column, after some numbers."""
    start, column, numbered = 0, None, False
    for y, row in enumerate(rows):
        if column is None:
            column = next((x for x, cell in enumerate(row.cells) if field_of(cell) == NAME), None)
        elif any(map(is_number, row.cells)):
            numbered = True
        elif numbered and field_of(row.at(column)) == NAME:
            yield rows[start:y]
            start, numbered = y, False
    yield rows[start:]


def _read_one(rows: list[Row], labels: Labels, report: Report) -> list[Record]:
    by_row: dict[int, _Series] = {}
    by_column: dict[int, _Series] = {}
    known_in_row, known_in_column = Counter[int](), Counter[int]()
    for y, row in enumerate(rows):
        for x, text in enumerate(row.cells):
            if text:
                cell = _Cell(row.line, text)
                by_row.setdefault(y, {})[x] = by_column.setdefault(x, {})[y] = cell
                if labels.knows(text):
                    # A corner such as `Notes` may head either; a stat tells more.
                    weight = 2 if labels.is_value(text) or field_of(text) == GAME else 1
                    known_in_row[y] += weight
                    known_in_column[x] += weight
    first = next((y for y, series in by_row.items() if len(series) > 1), None)
    if first is None:
        return []
    top, in_row = max(known_in_row.items(), key=lambda item: item[1], default=(first, 0))
    side, in_column = max(known_in_column.items(), key=lambda item: item[1], default=(0, 0))
    if corner := _name_over_game(by_row):
        return _down(by_row, by_column, corner[0], labels, report, named=True)
    if in_row == in_column or max(in_row, in_column) <= 2:
        top = top if len(by_row.get(top, ())) > 1 and in_row == 1 else first
        side = min(x for y, series in by_row.items() if y >= top for x in series)
        down = _runs_down(rows[top:], side)
    else:
        down = in_column > in_row
    if down:
        side = min(x for x, count in {side: 9, **known_in_column}.items() if count > 2 or x == side)
        return _down(by_row, by_column, side, labels, report)
    return _across(rows, by_row, top, labels, report)


def _name_over_game(by_row: dict[int, _Series]) -> list[int]:
    """The column of labels of a table that opens as an export does."""
    y, series = next(iter(by_row.items()))
    x = min(series)
    opening = field_of(series[x].text), field_of(_text(by_row.get(y + 1, {}), x))
    return [x] if opening == (NAME, GAME) else []


def _runs_down(rows: list[Row], side: int) -> bool:
    """Guess from a table's shape and first row whether its labels run down the side."""
    header, *body = [row for row in rows if any(row.cells)]
    beside = [cell for cell in header.cells[side + 1 :] if cell]
    if body and all(is_number(row.at(side)) for row in body):
        return False
    if key_of(header.at(side)) in WORDS.corners or any(map(is_number, beside)):
        return True
    if len(beside) < 2:
        return key_of("".join(beside)) not in WORDS.headings
    if any(field_of(row.at(side)) == GAME for row in body):
        return True
    if len(body) < 2 or field_of(header.at(side)) == NAME:
        return False
    raise Refusal(
        "Line {line}: I can't tell whether the characters are the rows or the columns. In the "
        "corner cell, put `Name` if each row is a character, or `Stat` if each column is.",
        line=header.line,
    )


def _across(
    rows: list[Row], by_row: dict[int, _Series], top: int, labels: Labels, report: Report
) -> list[Record]:
    header = by_row[top]
    above = [series for y, series in by_row.items() if y < top]
    grouped = _under_private_group(above, header)
    is_private = False
    title, shared = _preamble([row for y, row in by_row.items() if y < top], report)
    body = []
    for y, series in by_row.items():
        is_private |= y > top and len(series) == 1 and labels.is_private(_texts(series)[0])
        if is_private:
            line = next(iter(series.values())).line
            report.skip(line, ", ".join(_texts(series)), msg("It comes under a private heading."))
        elif y > top and _texts(series) != _texts(header):
            if max(series) >= len(rows[top].cells):
                raise Refusal(
                    "Line {line} has more cells than line {header} has names. Put quotes round a "
                    "cell that holds the separator.",
                    line=rows[y].line,
                    header=rows[top].line,
                )
            if not _has_number(series) and sum(map(labels.is_value, _texts(series))) > 1:
                raise Refusal(
                    "Line {line} starts another table. Head the names in each with `Name`.",
                    line=rows[y].line,
                )
            body.append(series)
    header = dict(header)
    for at in grouped:
        _make_private(header, body, at, labels, report)
    return _records(header, body, title, shared, report)


def _down(
    by_row: dict[int, _Series],
    by_column: dict[int, _Series],
    side: int,
    labels: Labels,
    report: Report,
    named: bool = False,
) -> list[Record]:
    """Read a table whose labels run down the side.

    In one that is known to be `named`, a character may be called `Total`.
    """
    # The table is the block that holds the first known label, and all below it.
    filled = [y for y, series in by_row.items() if len(series) > 1]
    top = next((y for y in filled if labels.knows(_text(by_row[y], side))), filled[0])
    while len(by_row.get(top - 1, ())) > 1 or (top - 1 in by_row and side not in by_row[top - 1]):
        top -= 1
    # Over a row of several names there can only be headings that group them.
    if field_of(_text(by_row.get(top + 1, {}), side)) == NAME and len(by_row[top + 1]) > 2:
        top += not labels.knows(_text(by_row[top], side))
    title, shared = _preamble([row for y, row in by_row.items() if y < top], report)
    columns = {
        x: cut
        for x, series in sorted(by_column.items())
        if (cut := {y: cell for y, cell in series.items() if y >= top})
    }
    header = columns.pop(side, {})
    heads = {key_of(_text(series, top)): x for x, series in reversed(columns.items())}
    score = next((word for word in WORDS.scores if word in heads), "")
    sums_a_party = score in WORDS.sums and field_of(_text(header, top)) == NAME
    if score and not (named or sums_a_party):
        header.pop(top, None)
        for x in columns.keys() - {heads[score]}:
            _skip(columns.pop(x), report)
        del columns[heads[score]][top]
    before = [columns[x] for x in columns if x < side]
    for y in _under_private_group(before, header):
        _make_private(header, [columns[x] for x in columns if x > side], y, labels, report)
    body = list(columns.values())
    above = (_texts(series)[0] for y, series in by_row.items() if y < top and len(series) == 1)
    is_headed = any(field_of(text) == PRIVATE_NOTES for text in above)
    blocks = _blocks_beside(header, body, top)
    for names, values in [(header, body), *blocks]:
        _gather_private(names, values, labels, report, is_headed=is_headed)
        _gather_lists(names, values, labels, report)
    for names, (series,) in blocks:
        shared += _facts(names, series, report)
    return _records(header, body, title, shared, report)


def _blocks_beside(
    header: _Series, body: list[_Series], top: int
) -> list[tuple[_Series, list[_Series]]]:
    """Take out the further pairs of columns of one character laid out like a paper sheet."""
    names, values = body[1::2], body[2::2]
    in_pairs = names and len(names) == len(values) and _has_number(body[0])
    if not in_pairs or any(map(_has_number, names)) or not all(map(_has_number, values)):
        return []
    named = next((y for y, cell in header.items() if field_of(cell.text) == NAME), top)
    if any(named in pair[1] and named not in pair[0] for pair in zip(names, values, strict=True)):
        return []
    if sum(len(series) for series in names) <= len(names):
        return []
    del body[1:]
    return [(name, [value]) for name, value in zip(names, values, strict=True)]


def _under_private_group(groupings: list[_Series], header: _Series) -> list[int]:
    """The labels that a private heading spans, as a merged cell does up to the next filled one."""
    found = set()
    for series in groupings:
        for start, end in pairwise([*series, max(header, default=0) + 1]):
            if field_of(series[start].text) == PRIVATE_NOTES:
                found |= {at for at in header if start <= at < end}
    # One that spans the names is the whole table's title, and only its notes can be private.
    if any(field_of(header[at].text) == NAME for at in found):
        found = {at for at in found if may_be_private(header[at].text)}
    return sorted(found)


def _make_private(
    header: _Series, body: list[_Series], at: int, labels: Labels, report: Report
) -> None:
    """Turn one label's cells into lines of the private notes."""
    label = header[at]
    if field_of(label.text) == PRIVATE_NOTES:
        return
    filled = [series for series in body if at in series]
    if filled and labels.knows(label.text):
        report.kept_private(label.line, label.text)
    for series in filled:
        series[at] = _Cell(series[at].line, f"{label.text}: {series[at].text}")
    if not filled and len(body) == 1:
        body[0][at] = label
    elif not filled:
        report.skip(label.line, label.text)
    header[at] = _Cell(label.line, PRIVATE_NOTES)


def _gather_private(
    header: _Series, body: list[_Series], labels: Labels, report: Report, *, is_headed: bool
) -> None:
    """The rows under a private heading are private, and so are all notes further down.

    Those rows end at a game's own value, or at a label that follows an empty row.
    """
    # A column of remarks may have something to say even beside a heading.
    characters = [series for series in body if _has_number(series)] or body
    under, follows_heading = False, False
    for y, label in list(header.items()):
        is_bare = not any(_text(series, y).strip("-–—") for series in characters)
        if is_bare and labels.is_private(label.text):
            under = is_headed = follows_heading = True
            header[y] = _Cell(label.line, PRIVATE_NOTES)
            continue
        starts_a_part = labels.knows(label.text) or labels.is_heading(label.text)
        if labels.is_value(label.text) or field_of(label.text) in (NAME, GAME, NPC):
            under = False
        elif starts_a_part and y - 1 not in header and not may_be_private(label.text):
            under = follows_heading
        follows_heading = False
        if under or (is_headed and may_be_private(label.text)):
            _make_private(header, body, y, labels, report)


def _gather_lists(header: _Series, body: list[_Series], labels: Labels, report: Report) -> None:
    """Turn the rows under a heading such as `Gear` into cells of that list."""
    heading = ""
    for y, label in list(header.items()):
        empty = not any(y in series for series in body)
        if y - 1 not in header or labels.knows(label.text) or labels.is_heading(label.text):
            heading = label.text if empty and labels.list_of(label.text) else ""
            if labels.knows(label.text) or labels.is_heading(label.text):
                continue
        if heading and (len(body) == 1 or not empty):
            header[y] = _Cell(label.line, heading)
            for series in body:
                if y in series or empty:
                    detail = _text(series, y)
                    plain = not detail or detail.lower() in TICKS
                    series[y] = _Cell(label.line, label.text + ("" if plain else f": {detail}"))
        elif empty:
            report.skip(label.line, label.text)


def _preamble(rows: list[_Series], report: Report) -> tuple[str, list[Fact]]:
    """The title above a table, and what is said there of everyone in it."""
    title, facts = "", []
    for series in rows:
        first, *rest = series.values()
        label, _, text = (first.text, "", rest[0].text) if rest else first.text.partition(":")
        if field_of(label) in (NAME, GAME) and text.strip() and len(rest) < 2:
            facts.append(Fact(first.line, label, text.strip()))
        elif rest or title:
            _skip(series, report)
        else:
            title = first.text
    return title, facts


def _records(
    header: _Series, body: list[_Series], title: str, shared: list[Fact], report: Report
) -> list[Record]:
    named = [at for at, cell in header.items() if field_of(cell.text) == NAME]
    headed = bool(named)
    if not named and body:
        # Names often stand first, under no heading or one such as `Stat`.
        at = min(min(series, default=0) for series in body)
        corner = _text(header, at)
        heads_names = not corner or key_of(corner) in WORDS.corners or len(body) > 1
        if heads_names and not field_of(corner) and not any(is_number(_text(s, at)) for s in body):
            named, header = [at], header | {at: _Cell(0, NAME)}
    says_game = [at for at, cell in header.items() if field_of(cell.text) in (GAME, NPC)]
    numbered = any(map(_has_number, body))
    records = []
    for series in body:
        name = _text(series, named[0]) if named else ""
        declared = name and any(at in series for at in says_game)
        # A lone word may be a mistake for a number; a run of them is someone's remarks.
        worded = headed and name and (len(series) == 2 or (len(series) > 2 and not numbered))
        filled = worded or _has_number(series)
        if not declared and (key_of(name) in WORDS.sums or not filled):
            _skip(series, report)
            continue
        line = next(iter(series.values())).line
        records.append(Record(line, facts=shared + _facts(header, series, report)))
        limits.check_count(len(records), limits.MAX_CHARACTERS, "characters")
    if len(records) == 1:
        records[0].title = title
    return records


def _facts(header: _Series, series: _Series, report: Report) -> list[Fact]:
    facts = []
    for at, cell in sorted(series.items()):
        if at in header and key_of(header[at].text) not in WORDS.sums:
            facts.append(Fact(cell.line, header[at].text, cell.text))
        else:
            report.skip(cell.line, f"{_text(header, at)} {cell.text}")
    return facts


def _skip(series: _Series, report: Report) -> None:
    if series:
        report.skip(next(iter(series.values())).line, ", ".join(_texts(series)))


def _has_number(series: _Series) -> bool:
    return any(is_number(cell.text) for cell in series.values())


def _text(series: _Series, at: int) -> str:
    return series[at].text if at in series else ""


def _texts(series: _Series) -> list[str]:
    return [cell.text for cell in series.values()]
