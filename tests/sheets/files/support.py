from pathlib import Path

from hypothesis import settings

from bot.sheets.as_typed.values import assign
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.files.decoding import Unconfirmed
from bot.sheets.files.exporting import SUFFIXES, write_file
from bot.sheets.files.importing import Hints, read_file
from bot.sheets.files.labels import Labels
from bot.sheets.sheet import TRACK, VALUE, Sheet
from tests.shipped import GAMES, character_of

RULES = GAMES
SAMPLES = Path(__file__).parent / "samples"
SEEDED = settings(max_examples=150)


def made(name, game, line="", *entries, **fields):
    character = character_of(Sheet(name, game, **fields))
    character, _ = apply(character, assign(character, line).changes)
    return apply(character, [Put(0, entry) for entry in entries])[0]


def read(content, filename="sheet.csv", **hints):
    data = content.encode() if isinstance(content, str) else content
    return read_file(data, filename, RULES, Hints(**hints))


def vouched_for(data, **hints):
    """The one character in a file, after saying that its accents are right if asked."""
    try:
        return one(data, **hints)
    except Unconfirmed as doubt:
        return one(data, code_page=doubt.code_page, **hints)


def one(content, filename="sheet.csv", **hints):
    (sheet,) = read(content, filename, **hints).sheets
    return character_of(sheet)


def written(form, *characters):
    return write_file(characters, form, Labels(each.rules for each in RULES.values()))


def again(form, *characters):
    return read(written(form, *characters), "export" + SUFFIXES[form])


def left_out(imported):
    return tuple(map(str, imported.left_out))


def values(sheet):
    return {entry.name: entry.text for entry in sheet.all(VALUE)}


def party(imported):
    return {sheet.name: values(sheet) for sheet in imported.sheets}


def essence(sheet):
    """All but the order of entries, and the game's own tracks where they have not moved."""
    declared = RULES[sheet.game].rules.track_rules
    entries = {
        address: entry
        for address, entry in sheet.index.items()
        if entry.kind != TRACK or entry.amount or address[1] not in declared
    }
    return sheet.name, sheet.game, sheet.npc, sheet.hidden, entries
