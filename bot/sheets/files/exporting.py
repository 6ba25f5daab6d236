"""Characters as a file that `importing` reads back."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.sheets.as_typed.pairs import Pair
from bot.sheets.as_typed.values import needs_quotes, value_name
from bot.sheets.changing.carrying import carried
from bot.sheets.character import WHOLE, Character
from bot.sheets.files import limits
from bot.sheets.files.entries.cells import AUTO, COUNTER, FIXED, RESTING, Cell, guard, read_cell
from bot.sheets.files.entries.lists import write_entry
from bot.sheets.files.entries.stats import END, game_formula, worked_out
from bot.sheets.files.entries.texts import write_field
from bot.sheets.files.json_format import write_json
from bot.sheets.files.labels import A_LIST, WORDS, Labels, field_of, is_prose, key_of, list_titles
from bot.sheets.monsters import ROLLED, dice_of
from bot.sheets.sheet import (
    FIELD,
    NOTES,
    PORTRAIT,
    PRIVATE_NOTES,
    RESTS,
    SHORT,
    TRACK,
    VALUE,
    Sheet,
)
from bot.sheets.sheet_game import SheetGame

Format: TypeAlias = Literal["json", "csv", "text"]
SUFFIXES: dict[Format, str] = {"json": ".json", "csv": ".csv", "text": ".txt"}
_ABOUT, _VALUES, _LISTS, _NOTES, _PRIVATE = range(5)
_LONGEST_CELL = 30_000
"""Excel cuts off a cell that is much longer."""


class _Line(Frozen, frozen=True):
    part: int
    label: str
    text: str


def standing_alone(character: Character, freeform: SheetGame) -> Character:
    """A sheet of a server's own game as a freeform one, which any server can read.

    It still names its game, as `freeform (traveller)`, and goes back to that where it is played.
    """
    key = character.sheet.game
    if character.game.is_ours and character.game.key == key:
        return character
    sheet = carried(character, freeform).sheet
    return Character(replace(sheet, game=f"{freeform.key} ({key})"), freeform)


def write_file(
    characters: Sequence[Character], form: Format, labels: Labels, *, with_dice: bool = False
) -> bytes:
    """Write characters as a file.

    `labels` are those of every game, which a sheet's own names must not be taken for. `with_dice`
    writes the dice of a value that is rolled for each copy, in place of its number.
    """
    if form == "json":
        data = write_json(character.sheet for character in characters)
    else:
        sheets = [list(_lines(character, labels, with_dice)) for character in characters]
        text = _csv(sheets) if form == "csv" else guard("\n\n".join(map(_text, sheets)))
        # Without the byte-order mark, Excel takes UTF-8 for its own code page.
        data = text.encode("utf-8-sig")
    if len(data) > limits.MAX_BYTES or (form != "json" and data.count(b"\n") > limits.MAX_LINES):
        raise Refusal("That would be too large a file to import again. Export them one by one.")
    return data


def _csv(sheets: list[list[_Line]]) -> str:
    """A table with names down the side, and a column for each character."""
    rows: dict[tuple[int, str, int], list[str]] = {}
    for column, lines in enumerate(sheets):
        for line in lines:
            for at, cell in enumerate(_cells(line.text)):
                rows.setdefault((line.part, line.label, at), [""] * len(sheets))[column] = cell
    filled = len(rows) + sum(len(cells) - cells.count("") for cells in rows.values())
    if filled > limits.MAX_FACTS or len(rows) * len(sheets) > limits.MAX_CELLS:
        raise Refusal("That would be too large a table to import again. Export them as JSON.")
    out = io.StringIO()
    for (_, label, _), cells in sorted(rows.items(), key=lambda row: row[0][0]):
        csv.writer(out).writerow(map(guard, (label, *cells)))
    return out.getvalue()


def _cells(text: str) -> Iterator[str]:
    """Cut a long list between its entries, to go on in further rows."""
    while len(text) > _LONGEST_CELL and "\n" in text:
        end = max(text.rfind("\n", 0, _LONGEST_CELL), text.index("\n"))
        yield text[:end]
        text = text[end + 1 :]
    yield text


def _text(lines: list[_Line]) -> str:
    out = []
    part = _ABOUT
    for line in lines:
        if line.part != part or line.part > _VALUES:
            out.append("")
        part = line.part
        if part > _VALUES:
            margin = "  " if part == _LISTS else "> "
            out += [f"{line.label}:", *(margin + row for row in line.text.split("\n"))]
        else:
            out.append(f"{line.label}: {line.text}")
    return "\n".join(out) + "\n"


def _lines(character: Character, labels: Labels, with_dice: bool) -> Iterator[_Line]:
    sheet, rules = character.sheet, character.rules
    yield _Line(_ABOUT, "Name", sheet.name)
    yield _Line(_ABOUT, "Game", sheet.game)
    if sheet.npc:
        yield _Line(_ABOUT, "NPC", "hidden" if sheet.hidden else "revealed")
    if portrait := sheet.text(PORTRAIT):
        yield _Line(_ABOUT, "Portrait", portrait)
    blank = Character(Sheet(sheet.name, sheet.game), character.game)
    for entry in sheet.all(FIELD):
        is_odd = not entry.name.replace(" ", "").isalpha() or labels.knows(entry.name)
        label = (
            f'"{entry.name}"' if is_odd or _mistakable(entry.name, blank, labels) else entry.name
        )
        yield _Line(_ABOUT, label, write_field(blank, labels, label, entry))
    yield from _values(character.unaffected, labels, with_dice)
    titles = list_titles(rules)
    brought = {kind: f"{it} {A_LIST}" for kind, it in character.lists.items() if kind not in titles}
    for kind, title in (titles | brought).items():
        if entries := sheet.all(kind):
            yield _Line(_LISTS, title, "\n".join(write_entry(entry, rules) for entry in entries))
    for part, name in ((_NOTES, NOTES), (_PRIVATE, PRIVATE_NOTES)):
        if text := sheet.text(name):
            yield _Line(part, name.capitalize(), text.replace("\r\n", "\n").replace("\r", "\n"))


def _values(character: Character, labels: Labels, with_dice: bool) -> Iterator[_Line]:
    sheet, rules = character.sheet, character.rules
    blank = Character(Sheet(sheet.name, sheet.game), character.game)
    tracks = character.gauges
    declared = [rule.name for rule, _ in rules.values.values()]
    own = [entry.name for entry in sheet.entries if entry.kind in (VALUE, TRACK)]
    for name in dict.fromkeys([*declared, *character.track_names(), *own]):
        entry, derived = sheet.entry(VALUE, name), game_formula(character, name)
        if entry:
            text, mark = entry.text, FIXED if derived or not _reads_back(entry.text) else ""
        elif derived or character.formula(name):
            shown = derived or name in tracks
            text, mark = worked_out(character, name) if shown else "", AUTO
        else:
            text, mark = "", "" if blank.is_track(name) else COUNTER
        dice = dice_of(entry) if with_dice else ""
        if dice:
            text, mark = f"{dice} {ROLLED}", ""
        if name in tracks and not (dice and blank.is_track(name)):
            text = f"{tracks[name].current} of {text}" if text else str(tracks[name].current)
        if text:
            label = f'"{name}"' if _mistakable(name, blank, labels) else name
            stat = f" [{entry.data['stat']}]" if entry and "stat" in entry.data else ""
            track = sheet.entry(TRACK, name) if name in tracks else None
            rests = RESTING[track.flag(RESTS)] if track and RESTS in track.data else ""
            short = f"{track.number(SHORT)} short" if track and track.number(SHORT) > 0 else ""
            marks = "".join(f" ({each})" for each in (mark, rests, short) if each)
            yield _Line(_VALUES, label + stat, text + marks)


def _reads_back(formula: str) -> bool:
    try:
        plain = WHOLE.fullmatch(formula) or any(sign in "0123456789+*/(" for sign in formula)
        return bool(plain) and read_cell(formula) == Cell(formula)
    except Refusal:
        return False


def _mistakable(name: str, blank: Character, labels: Labels) -> bool:
    """Whether a value's name needs quotes, since an import would take it for something else."""
    key = key_of(name)
    if blank.vocabulary.exact(name) and not needs_quotes(name):
        return False
    if blank.vocabulary.translated(name):
        return True
    try:
        value_name(blank, Pair(name, ""))
    except Refusal:
        return True
    reserved = field_of(name) or labels.list_of(name) or labels.is_heading(name)
    table_word = key in WORDS.sums or key in WORDS.corners
    return bool(
        reserved or table_word or needs_quotes(name) or is_prose(name) or END.fullmatch(key)
    )
