"""The privacy policy, and a user's data as a file."""

import io
import sys
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib.resources import files
from typing import IO, Any

import msgspec
from msgspec.structs import asdict

from bot.core.message import ENGLISH
from bot.play.admin.privacy import (
    Authored,
    Item,
    Journalled,
    Made,
    Piece,
    Played,
    Shelved,
    Standing,
)
from bot.render.text.past.records import record_text
from bot.render.text.procedures import play_text
from bot.render.wording import plain, speaking, tr, tr_plural
from bot.rules.tables.rows import written
from bot.rules.tables.table import Table
from bot.sheets.sheet import Entry, Sheet
from bot.store.rolls import Record

POLICY = files("bot.render.text.admin").joinpath("privacy.md").read_text(encoding="utf-8")
LARGEST_UNZIPPED = 5 * 2**20
_MOST_NAMED = 12
_encode = msgspec.json.Encoder().encode


def warning_text(characters: Sequence[Sheet]) -> str:
    names = [sheet.name for sheet in characters[:_MOST_NAMED]]
    names += ["…"] * (len(characters) > _MOST_NAMED)
    warning = tr(
        "This deletes all that I hold of yours, **in every server** and in DMs: your characters, "
        "macros, tables, decks, rolls and any place as a GM. **It cannot be undone.**"
    )
    at_stake = tr_plural(
        "You have **{count} character**: {names}.\n"
        "-# To keep it, use `/sheet export` or `/sheet give` first.",
        "You have **{count} characters**: {names}.\n"
        "-# To keep one, use `/sheet export` or `/sheet give` first.",
        len(characters),
        names=names,
    )
    return f"{warning}\n{at_stake}" if characters else warning


class ExportFile:
    """One JSON file that is written a piece at a time, and zipped once it grows large.

    Discord's ids are strings in it, since many JSON readers round them.
    """

    def __init__(self, user: int, part: int = 1) -> None:
        self._name = "my-astragal-data" + (f"-{part}" if part > 1 else "")
        self._content = io.BytesIO()
        self._out: IO[bytes] = self._content
        self._zipping = ExitStack()
        self._guild: int | None = None
        self._section = ""
        head = {"format": "astragal-personal-data", "version": 1, "user": str(user)}
        self._write(_encode(head)[:-1] + b',"places":[')

    @property
    def size(self) -> int:
        return self._content.tell()

    def add(self, guild: int, piece: Piece) -> None:
        if isinstance(piece, Standing):
            for key, part in _standing(piece).items():
                if part:
                    self._write(self._opening(guild, key) + _encode(part))
            return
        for item in piece:
            with speaking(ENGLISH):
                section, part = _item(item)
            goes_on = (guild, section) == (self._guild, self._section)
            opening = b"," if goes_on else self._opening(guild, section) + b"["
            self._section = section
            self._write(opening + b"\n" + _encode(part))

    def finish(self) -> tuple[str, bytes]:
        """Its name and content."""
        self._write(b"]" * bool(self._section) + b"}" * (self._guild is not None) + b"]}\n")
        self._zipping.close()
        suffix = "json" if self._out is self._content else "zip"
        return f"{self._name}.{suffix}", self._content.getvalue()

    def _opening(self, guild: int, key: str) -> bytes:
        """What ends the list and the place so far, as far as need be, and starts this key."""
        text = b"]" * bool(self._section)
        if guild != self._guild:
            server = _encode(str(guild) if guild > 0 else "direct messages")
            text += b"}," * (self._guild is not None) + b'\n{"server":' + server
        self._guild, self._section = guild, ""
        return text + b",\n" + _encode(key) + b":"

    def _write(self, text: bytes) -> None:
        if self._out is self._content and self.size + len(text) > LARGEST_UNZIPPED:
            text, self._content = self._content.getvalue() + text, io.BytesIO()
            archive = zipfile.ZipFile(self._content, "w", zipfile.ZIP_DEFLATED)
            self._zipping.enter_context(archive)
            member = archive.open(f"{self._name}.json", "w", force_zip64=True)
            self._out = self._zipping.enter_context(member)
        self._out.write(text)


def _standing(standing: Standing) -> dict[str, Any]:
    return {
        "playing": [{"channel": str(id), "character": sheet} for id, sheet in standing.playing],
        "macros": _macros(standing.macros),
        "gm_of": list(map(_channel, standing.gm_of)),
        "settings": {_channel(id): values for id, values in standing.settings.items()},
        "setting_changes": [
            {"at": _time(at), "by_you": own, **asdict(edit), "place": str(edit.place)}
            for at, own, edit in standing.setting_edits
        ],
        "may_take_back": [{"character": each.id, "name": each.name} for each in standing.claims],
        "panels": [{"character": id, **asdict(each)} for id, each in standing.panels.items()],
        "pings_muted": standing.pings.muted,
        "last_nudged": standing.pings.nudged_at and _time(standing.pings.nudged_at),
        "prefixes": [{"prefix": text, "character": id} for text, id in standing.prefixes.items()],
        "fights": [
            {
                "channel": str(channel),
                "started_by_you": bool(started),
                # Not the place in the order, which may come from a hidden NPC's value.
                "fighters": [each.sheet or each.name for each in fighters],
                "order": started and started.order,
                "macros": _macros(started.macros.values() if started else ()),
            }
            for channel, started, fighters in standing.fights
        ],
    }


def _item(item: Item) -> tuple[str, dict[str, Any]]:
    """The list that it belongs in, and how it is written there."""
    if isinstance(item, Sheet):
        ids = {"owner": str(item.owner), "home": str(item.home)}
        return "characters", msgspec.to_builtins(item) | ids
    if isinstance(item, Journalled):
        return "journal", {
            "at": _time(item.at),
            "title": plain(item.title),
            "by_you": item.by_them,
            "change": item.revision,
            "asked": item.order,
        }
    if isinstance(item, Played):
        text = play_text(item.view, sys.maxsize)[0]
        return "procedures", {"at": _time(item.at), "text": text, "macros": _macros(item.macros)}
    if isinstance(item, Shelved):
        return "library", {"in": item.shelf} | _item(item.what)[1]
    if isinstance(item, Authored):
        return "games", asdict(item)
    if isinstance(item, Made):
        about = {"name": item.what.name, "in_use": item.in_use}
        if isinstance(item.what, Table):
            return "tables", about | {"rows": written(item.what)}
        return "decks", about | {"cards": list(map(plain, item.what.cards))}
    return "rolls", _roll(item)


def _macros(macros: Iterable[Entry]) -> dict[str, str]:
    return {macro.name: macro.text for macro in macros}


def _roll(record: Record) -> dict[str, Any]:
    return {
        "at": _time(record.at),
        "channel": str(record.channel),
        "as": plain(record.who),
        "typed": record.texts,
        "to": record.to,
        "result": record_text(record, sys.maxsize)[0] if record.count else None,
    }


def _channel(id: int) -> str:
    return str(id) if id else "every channel"


def _time(at: int) -> datetime:
    return datetime.fromtimestamp(at, UTC)
