"""The privacy policy, and a user's data as a file."""

import io
import sys
import zipfile
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

import msgspec

from bot.core.markup import escape
from bot.play.admin.privacy import Holding
from bot.render.text.changes import plural
from bot.render.text.procedures import play_text
from bot.render.text.records import record_text
from bot.sheets.sheet import Sheet
from bot.store.rolls import Record

POLICY = files("bot.render.text").joinpath("privacy.md").read_text(encoding="utf-8")
LARGEST_UNZIPPED = 5 * 2**20
_MOST_NAMED = 12


def warning_text(characters: Sequence[Sheet]) -> str:
    names = [escape(sheet.name) for sheet in characters[:_MOST_NAMED]]
    names += ["…"] * (len(characters) > _MOST_NAMED)
    listed = f"**{plural(len(characters), 'character')}** ({', '.join(names)}), "
    return (
        "This deletes all that I hold of yours, **in every server** and in DMs: "
        f"your {listed if characters else ''}macros, rolls and any place as a GM. "
        "**It cannot be undone.**\n"
        "-# To keep a character, use `/sheet export` or `/sheet give` first."
    )


def export_file(user: int, holdings: Sequence[Holding]) -> tuple[str, bytes]:
    """A name and its content. Discord's ids are strings, since many JSON readers round them."""
    places = [place for holding in holdings if len(place := _place(holding)) > 1]
    whole = {"format": "astragal-personal-data", "version": 1, "user": str(user), "places": places}
    name, content = "my-astragal-data", msgspec.json.format(msgspec.json.encode(whole))
    if len(content) <= LARGEST_UNZIPPED:
        return f"{name}.json", content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.json", content)
    return f"{name}.zip", packed.getvalue()


def _place(holding: Holding) -> dict[str, Any]:
    parts = {
        "server": str(holding.guild) if holding.guild > 0 else "direct messages",
        "characters": [
            msgspec.to_builtins(sheet) | {"owner": str(sheet.owner), "home": str(sheet.home)}
            for sheet in holding.sheets
        ],
        "playing": [{"channel": str(id), "character": sheet} for id, sheet in holding.playing],
        "macros": {macro.name: macro.text for macro in holding.macros},
        "gm_of": list(map(_channel, holding.gm_of)),
        "settings": {_channel(id): values for id, values in holding.settings.items()},
        "journal": [
            {
                "at": _time(at),
                "title": title,
                "by_you": bool(own),
                "change": data and msgspec.Raw(data),
            }
            for at, title, own, data in holding.journal
        ],
        "rolls": list(map(_roll, holding.rolls)),
        "procedures": [
            {"at": _time(at), "text": play_text(view, sys.maxsize)[0]} for at, view in holding.plays
        ],
        "fights": [
            {
                "channel": str(channel),
                "started_by_you": started,
                # Not the place in the order, which may come from a hidden NPC's value.
                "fighters": [each.sheet or each.name for each in fighters],
            }
            for channel, started, fighters in holding.fights
        ],
    }
    return {key: part for key, part in parts.items() if part}


def _roll(record: Record) -> dict[str, Any]:
    return {
        "at": _time(record.at),
        "channel": str(record.channel),
        "as": record.who,
        "typed": record.texts,
        "to": record.to,
        "result": record_text(record, sys.maxsize)[0] if record.results else None,
    }


def _channel(id: int) -> str:
    return str(id) if id else "every channel"


def _time(at: int) -> datetime:
    return datetime.fromtimestamp(at, UTC)
