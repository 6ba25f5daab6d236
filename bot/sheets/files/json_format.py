"""Astragal's own file format. Every version that was ever written must stay readable."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.sheets import limits as sheet_limits
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.files import limits
from bot.sheets.files.entries.cells import is_number
from bot.sheets.files.facts import Report
from bot.sheets.sheet import EFFECT, TRACK, VALUE, Address, Entry, Sheet
from bot.sheets.sheet_game import SheetGame

FORMAT = "astragal-sheets"
VERSION = 1


class Saved(Frozen, frozen=True, kw_only=True):
    name: str
    game: str
    npc: bool = False
    hidden: bool = False
    entries: tuple[Entry, ...]


class _Header(Frozen, frozen=True):
    format: str
    version: int


class _File(_Header, frozen=True):
    characters: tuple[Saved, ...]


def write_json(sheets: Iterable[Sheet]) -> bytes:
    saved = tuple(msgspec.convert(sheet, Saved, from_attributes=True) for sheet in sheets)
    return msgspec.json.format(msgspec.json.encode(_File(FORMAT, VERSION, saved))) + b"\n"


def read_json(text: str, report: Report) -> tuple[Saved, ...]:
    data = text.encode()
    try:
        raw = msgspec.json.decode(data)
        if not isinstance(raw, dict) or raw.get("format") != FORMAT:
            raise Refusal(
                "That JSON was not written by `/sheet export`. Import your own sheets as CSV or "
                "plain text."
            )
        version = msgspec.convert(raw, _Header, strict=False).version
        if version > VERSION:
            raise Refusal(
                "That file is from a newer Astragal (format {version:code}; I read up to "
                "{newest}). Ask this bot's host to upgrade, or export it as CSV.",
                version=version,
                newest=VERSION,
            )
        characters = msgspec.convert(raw, _File, strict=False).characters
    except msgspec.ValidationError as error:
        raise Refusal("That JSON is damaged: {cause:code200}.", cause=str(error)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r" \(byte (\d+)\)", str(error))
        line = len((data[: int(byte[1]) if byte else None] + b" ").splitlines())
        cause = str(error)[: byte.start() if byte else None]
        raise Refusal(
            "Line {line}: that JSON is damaged: {cause:code}.", line=line, cause=cause
        ) from None
    limits.check_count(len(characters), limits.MAX_CHARACTERS, "characters")
    for key in dict.fromkeys(_unknown_keys(raw)):
        report.skip(0, key)
    for entry in (each for saved in characters for each in saved.entries if each.kind == EFFECT):
        for key, value in entry.data.items():
            if isinstance(value, str) and is_number(value) and not key.startswith("_"):
                warning = msg(
                    "The {key:code} of {name:code} is text, so it adds nothing. Write the number "
                    "without quotes.",
                    key=key,
                    name=entry,
                )
                report.warnings.append(warning)
    return characters


def _unknown_keys(raw: dict[str, Any]) -> Iterator[str]:
    yield from sorted(raw.keys() - _File.__struct_fields__)
    for character in raw["characters"]:
        yield from sorted(character.keys() - Saved.__struct_fields__)
        for entry in character["entries"]:
            yield from sorted(entry.keys() - Entry.__struct_fields__)


def restore(saved: Saved, games: Mapping[str, SheetGame]) -> Character:
    game = games[saved.game]
    rules = game.rules
    limits.check_count(len(saved.entries), sheet_limits.MAX_ALL_ENTRIES, "sheet entries")
    entries: dict[Address, Entry] = {}
    for entry in saved.entries:
        # Checked before `apply`, to which one kind means the sheet's owner and visibility.
        if not rules.allows(entry.kind):
            raise Refusal(
                "A sheet of this game has no entries of the kind {kind:code}.", kind=entry.kind
            )
        if entry.kind in (VALUE, TRACK):
            entry = replace(entry, name=rules.names.get(name_key(entry.name), entry.name))
        if entries.setdefault(entry.address, entry) != entry:
            raise Refusal("{name:code} is given twice, with different values.", name=entry.name)
    blank = Sheet(saved.name, saved.game, npc=saved.npc, hidden=saved.npc and saved.hidden)
    return apply(Character(blank, game), [Put(0, entry) for entry in entries.values()])[0]
