"""A list of items as a file: a table with one in each row, or a line for each."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.changing.validation import check_properties
from bot.sheets.character import WHOLE, Character
from bot.sheets.files import limits
from bot.sheets.files.decoding import cleaned, decode
from bot.sheets.files.entries.cells import guard, is_number, read_cell, split_remark
from bot.sheets.files.entries.lists import read_entries
from bot.sheets.files.facts import Fact, Report, blaming
from bot.sheets.files.importing import Hints, Imported
from bot.sheets.files.labels import GAME, Labels, field_of
from bot.sheets.files.layouts.grid import read_grid
from bot.sheets.files.workbooks.list_tabs import read_list
from bot.sheets.files.workbooks.tabs import is_workbook, read_tabs
from bot.sheets.ruleset import Ruleset
from bot.sheets.sheet import ITEM, Entry, Property, Sheet
from bot.sheets.sheet_game import SheetGame

MAX_ITEMS = 1_000
_ITEMS = "items"


def on_its_own(item: Entry, game: SheetGame) -> Sheet:
    """An item as the armoury keeps it, checked as it would be on a sheet of that game."""
    blank, item = Character(Sheet(item.name, game.key), game), replace(item, amount=1)
    check_properties(blank, item, None)
    return apply(blank, [Put(0, item)])[0].sheet


def read_items(
    data: bytes, filename: str, game_called: Callable[[str], SheetGame], hints: Hints
) -> Imported:
    """All of a file's items, or a refusal. `game_called` gets "" for one that names no game."""
    limits.check_size(len(data))
    report, found = Report(), dict[tuple[str, str], Sheet]()
    for fact in _lines(data, filename, hints, report):
        with blaming(fact.place):
            if len(fact.text) > limits.MAX_ENTRY_LINE:
                raise Refusal(
                    "A line may have up to {most:,} characters.", most=limits.MAX_ENTRY_LINE
                )
            entries = read_entries(ITEM, fact.text, Ruleset())
            named = (v for each in entries for k, v in each.data.items() if field_of(k) == GAME)
            game = game_called(str(next(named, "")))
            for entry in read_entries(ITEM, fact.text, game.rules):
                if not name_key(entry.name):
                    report.skip(fact.place, fact.text)
                    continue
                sheet = on_its_own(_typed(entry, game.rules, fact, report), game)
                if found.setdefault((game.key, entry.address[1]), sheet) != sheet:
                    raise Refusal(
                        "{name:code} is listed twice, differently. Rename one.", name=entry.name
                    )
                if len(found) > MAX_ITEMS:
                    raise Refusal("I read up to {most:,} items at once.", most=MAX_ITEMS)
    if not any(each.entries[0].data or each.entries[0].text for each in found.values()):
        raise Refusal(
            "I found no item with numbers in that file. Give it an `Item` column, and one for "
            "each property, such as `Damage`."
        )
    return Imported(tuple(found.values()), report.all_left_out(), tuple(report.warnings))


def _lines(data: bytes, filename: str, hints: Hints, report: Report) -> Iterator[Fact]:
    labels = Labels(())
    if is_workbook(data):
        tabs = read_tabs(data, report)
    else:
        text = cleaned(decode(data, hints.language, hints.code_page))
        limits.check_count(text.count("\n"), limits.MAX_LINES, "lines")
        is_table = PurePath(filename).suffix.lower() in (".csv", ".tsv")
        if (grid := read_grid(text, labels, expected=is_table)) is None:
            lines = enumerate(text.split("\n"), 1)
            yield from (Fact(at, _ITEMS, line) for at, line in lines if not labels.list_of(line))
            return
        tabs = [("", grid)]
    for title, rows in tabs:
        own = Report(report.left_out, report.warnings, title * (len(tabs) > 1))
        for _, fact in read_list(rows, _ITEMS, (), labels, own, whole_names=True):
            if labels.list_of(fact.label) == ITEM:
                yield fact
            else:
                own.skip(fact.line, fact.text)


def _typed(item: Entry, rules: Ruleset, fact: Fact, report: Report) -> Entry:
    """Read the game's numbers as a spreadsheet writes them: `2,5` or `20 m`."""
    data: dict[str, Property] = {}
    for key, value in item.data.items():
        if field_of(key) == GAME:
            continue
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, str) and rules.item_properties.get(key, "text") != "text":
            number, remark = split_remark(value)
            if is_number(number) and not (cell := read_cell(number)).maximum:
                value = int(cell.value) if WHOLE.fullmatch(cell.value) else float(cell.value)
                if remark:
                    after = msg("{remark:code50} after {value:code}", remark=remark, value=number)
                    report.left_out.append((fact.place, after))
        data[key.lower()] = value
    return replace(item, data=data)


def write_items(saved: Sequence[Sheet]) -> bytes:
    items = [(each.game, each.entries[0]) for each in saved]
    keys = list(dict.fromkeys(key for _, item in items for key in item.data))
    if len(keys) * len(items) > limits.MAX_CELLS // 2:
        raise Refusal("That would be too large a table to import again. Export one `game`.")
    rows = [
        [item.name, game, *(str(item.data.get(key, "")) for key in keys), item.text]
        for game, item in items
    ]
    out = io.StringIO()
    csv.writer(out).writerows(map(guard, row) for row in [["Item", "Game", *keys, "Notes"], *rows])
    return out.getvalue().encode("utf-8-sig")
