"""From the bytes of a file to characters: all of them, or a refusal."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import one_line
from bot.core.message import Message, declared, msg, plural, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.sheets import monsters
from bot.sheets.changing.carrying import carried
from bot.sheets.changing.validation import check_kind, check_name
from bot.sheets.character import Character
from bot.sheets.files import limits
from bot.sheets.files.decoding import cleaned, decode
from bot.sheets.files.entries import players
from bot.sheets.files.entries.building import build
from bot.sheets.files.facts import Fact, Place, Record, Report, at_place, blaming
from bot.sheets.files.json_format import read_json, restore
from bot.sheets.files.labels import (
    GAME,
    NAME,
    NPC,
    Labels,
    evident_games,
    field_of,
    key_of,
    split_label,
)
from bot.sheets.files.layouts.grid import read_grid
from bot.sheets.files.layouts.notes import read_notes
from bot.sheets.files.layouts.tables import read_table
from bot.sheets.files.workbooks.tabs import is_workbook, read_workbook
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import FIELD, VALUE, Sheet
from bot.sheets.sheet_game import SheetGame

_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_ROLLED = re.compile(r"(?P<left>\d+ of )?(?P<value>.{1,220}?)(?P<rests> \((?:no rest|rests)\))?")
_FREEFORM = "freeform"
_STANDS_ALONE = re.compile(rf"{_FREEFORM} \(([a-z0-9]{{2,20}})\)")
_SECOND = {
    NAME: term("{second:code} is a second name for one character, after {first:code}. Keep one."),
    GAME: term("{second:code} is a second game for one character, after {first:code}. Keep one."),
    NPC: term("{second:code} is a second npc for one character, after {first:code}. Keep one."),
}


class Hints(Frozen, frozen=True):
    """What is known besides the file."""

    game: str = ""
    name: str = ""
    channel_game: str = ""
    language: str = "en"
    """The person's, which tells the code page that their Excel saves in."""
    code_page: str = ""
    """The one that they have confirmed."""
    monsters: bool = False
    """All are NPCs, and may have values that are rolled for each copy."""


class Imported(Frozen, frozen=True):
    sheets: tuple[Sheet, ...]
    """With no id, owner or home yet."""
    left_out: tuple[Message, ...]
    warnings: tuple[Message, ...]


def read_file(data: bytes, filename: str, games: Mapping[str, SheetGame], hints: Hints) -> Imported:
    limits.check_size(len(data))
    path, report = PurePath(filename), Report()
    labels = Labels(each.rules for each in games.values())
    text = None if is_workbook(data) else decode(data, hints.language, hints.code_page)
    if text is None:
        characters = _from_records(read_workbook(data, labels, report), path, games, hints, report)
    elif path.suffix.lower() == ".json" or _JSON.match(text):
        characters = _from_json(text, games, hints, report)
    else:
        records = _read_text(cleaned(text), path, labels, report, hints.name or path.stem)
        characters = _from_records(records, path, games, hints, report)
    if not characters:
        raise Refusal(
            "I found no character in that file. It needs names with their values, such as "
            "`STR 3`, in lines, rows or columns."
        )
    read = (replace(it.sheet, npc=it.sheet.npc or hints.monsters) for it in characters)
    sheets = tuple(_told_apart(read, report))
    return Imported(sheets, report.all_left_out(), tuple(report.warnings))


def _told_apart(sheets: Iterable[Sheet], report: Report) -> Iterator[Sheet]:
    """Number NPCs that share a name, as those from different channels may."""
    taken = set()
    for sheet in sheets:
        name, number = sheet.name, 1
        while (sheet.npc, name_key(name)) in taken:
            if not sheet.npc:
                raise Refusal(
                    "That file has two characters called {name:code}. Rename one.", name=name
                )
            number += 1
            name = f"{sheet.name[: MAX_NAME - len(str(number)) - 3]} ({number})"
        if number > 1:
            report.warnings.append(
                msg("Another {old:code} is now called {new:code}.", old=sheet, new=name)
            )
        taken.add((sheet.npc, name_key(name)))
        yield replace(sheet, name=name)


def _from_json(
    text: str, games: Mapping[str, SheetGame], hints: Hints, report: Report
) -> list[Character]:
    found = read_json(text, report)
    _check_name_option(hints, len(found))
    characters = []
    for saved in found:
        with blaming(saved.name):
            game = _stated_game(saved.game, games, hints)
            read = restore(replace(saved, name=hints.name or saved.name, game=game), games)
            characters.append(_in_its_game(read, saved.game, games, hints, report))
    return characters


def _read_text(
    text: str, path: PurePath, labels: Labels, report: Report, called: str
) -> list[Record]:
    limits.check_count(text.count("\n"), limits.MAX_LINES, "lines")
    rows = read_grid(text, labels, expected=path.suffix.lower() in (".csv", ".tsv"))
    if rows is None:
        return read_notes(text, labels, report, called)
    return read_table(rows, labels, report)


def _from_records(
    records: list[Record],
    path: PurePath,
    games: Mapping[str, SheetGame],
    hints: Hints,
    report: Report,
) -> list[Character]:
    _check_name_option(hints, len(records))
    evident = evident_games((fact.label for record in records for fact in record.facts), games)
    characters = []
    for record in records:
        npc, hidden = _standing(record)
        name = hints.name or _name(record, path.stem.replace("_", " ") if len(records) == 1 else "")
        game = _game(record, evident, games, hints)
        blank = Character(Sheet(name, game, npc=npc or hints.monsters, hidden=hidden), games[game])
        character = (_monster if hints.monsters else build)(
            blank, map(players.as_text, record.facts), report
        )
        stated = _field(record, GAME)
        characters.append(
            _in_its_game(character, stated.text if stated else "", games, hints, report)
        )
        if not character.sheet.entries and not stated and len(records) == 1:
            return []
    report.warnings += _text_among_numbers([character.sheet for character in characters])
    return characters


def _monster(blank: Character, facts: Iterable[Fact], report: Report) -> Character:
    """As `build`, where a value may be dice that are rolled for each copy."""
    plain, dice, one = [], {}, monsters.STAND_IN
    for fact in facts:
        name, parts = split_label(fact.label)[0], _ROLLED.fullmatch(fact.text)
        if parts and (found := monsters.to_roll(blank, name, parts["value"])):
            is_track = parts["left"] or monsters.has_maximum(blank, blank.spelling(name))
            number = f"{one} of {one}" if is_track else one
            dice[name], fact = found, replace(fact, text=f"{number} (fixed){parts['rests'] or ''}")
        plain.append(fact)
    character = build(blank, plain, report)
    read = {name: each for name, each in dice.items() if character.is_set(character.spelling(name))}
    return monsters.with_dice(character, read)


def _text_among_numbers(sheets: list[Sheet]) -> Iterator[Message]:
    """Warn of a text field, such as `about 3`, where the other characters have a number."""
    numbers = {name_key(entry.name) for sheet in sheets for entry in sheet.all(VALUE)}
    for sheet in sheets:
        for entry in sheet.all(FIELD):
            if name_key(entry.name) in numbers:
                yield msg(
                    "{who}: {name:code} is the text {text:code50}, though others have a number.",
                    who=sheet,
                    name=entry,
                    text=entry.text,
                )


def _check_name_option(hints: Hints, count: int) -> None:
    if hints.name and count > 1:
        raise Refusal(
            plural(
                "That file has {count} character, so one `name` will not do. Leave it out.",
                "That file has {count} characters, so one `name` will not do. Leave it out.",
                count,
            )
        )


def _field(record: Record, field: str) -> Fact | None:
    facts = [fact for fact in record.facts if field_of(fact.label) == field]
    for other in facts[1:]:
        if key_of(other.text) != key_of(facts[0].text):
            twice = declared(_SECOND[field], second=other.text, first=facts[0].text)
            raise Refusal(at_place(other.place, twice))
    return facts[0] if facts else None


def _standing(record: Record) -> tuple[bool, bool]:
    """Whether it is an NPC, and whether hidden. A column headed `NPC` may hold their names."""
    fact = _field(record, NPC)
    if fact is None or key_of(fact.text) in ("", "no", "n", "false", "0"):
        return False, False
    if key_of(fact.text) not in ("yes", "y", "true", "1", "x", "hidden", "revealed"):
        record.title = fact.text
    return True, key_of(fact.text) != "revealed"


def _name(record: Record, otherwise: str) -> str:
    fact = _field(record, NAME)
    name = one_line((fact.text if fact else record.title or otherwise).replace("\xa0", " "))
    with blaming(fact.place if fact else Place(record.line, record.tab)):
        if not name:
            raise Refusal("This character has no name. Give each one a `Name`.")
        check_name(name)
    return name


def _game(record: Record, evident: list[str], games: Mapping[str, SheetGame], hints: Hints) -> str:
    if fact := _field(record, GAME):
        with blaming(fact.place):
            return _stated_game(fact.text, games, hints)
    if game := hints.game or (evident[0] if len(evident) == 1 else hints.channel_game):
        return game
    raise Refusal("That file does not say which game it is for.").plus(_choose(games))


def _stated_game(stated: str, games: Mapping[str, SheetGame], hints: Hints) -> str:
    if _STANDS_ALONE.fullmatch(stated):
        return _FREEFORM
    key = key_of(stated) + " "
    game = next((game for game in games if key.startswith(name_key(game) + " ")), hints.game)
    if not game:
        raise Refusal("{name:code} is not a game I know.", name=stated).plus(_choose(games))
    if hints.game and game != hints.game:
        raise Refusal(
            "The file says {stated:code}, not {chosen:code}. Leave out `game`, or change the file.",
            stated=game,
            chosen=hints.game,
        )
    return game


def _in_its_game(
    read: Character, stated: str, games: Mapping[str, SheetGame], hints: Hints, report: Report
) -> Character:
    """Carry a sheet that stands alone back to its game, if that is played here."""
    if (found := _STANDS_ALONE.fullmatch(stated)) is None:
        return read
    key = hints.game or found[1]
    if key not in games:
        missing = msg("This server has no game {key:code}, so its sheets are freeform.", key=key)
        report.warnings += [missing] * (missing not in report.warnings)
    game = games.get(key, read.game)
    after = Character(replace(carried(read, game).sheet, game=key), game)
    for entry in after.sheet.entries:
        check_kind(after, entry)
    return after


def _choose(games: Mapping[str, SheetGame]) -> Message:
    return msg("Import it again with `game` set to {games:code or}.", games=games)
