"""Sheets, and who is playing which."""

from typing import Any

import msgspec
from msgspec.structs import replace

from bot.dice.names import name_key
from bot.games.registry import character_of
from bot.sheets.character import Character
from bot.sheets.sheet import Entry, Sheet
from bot.store.database import Reader, Writer, cached

_HEADING = "id, name, game, owner, npc, hidden, home, deleted"
_ENTRIES = msgspec.json.Decoder(tuple[Entry, ...])


def _sheet(row: Any, entries: tuple[Entry, ...] = ()) -> Sheet:
    id, name, game, owner, npc, hidden, home, deleted = row[:8]
    return Sheet(name, game, entries, id, owner, bool(npc), bool(hidden), home, bool(deleted))


async def _headings(reader: Reader, where: str, **values: Any) -> list[Sheet]:
    """Sheets without their entries."""
    sql = f"SELECT {_HEADING} FROM sheets WHERE guild = :guild AND {where}"
    return [_sheet(row) for row in await reader.rows(sql, **values)]


@cached
async def get(reader: Reader, id: int) -> Character | None:
    """A deleted one too."""
    rows = await reader.rows(
        f"SELECT {_HEADING}, entries FROM sheets WHERE guild = :guild AND id = :id", id=id
    )
    return character_of(_sheet(rows[0], _ENTRIES.decode(rows[0][-1]))) if rows else None


@cached
async def owned_by(reader: Reader, user: int) -> list[Sheet]:
    """Headings, oldest first, deleted ones too."""
    return await _headings(reader, "owner = :user ORDER BY id", user=user)


async def called(reader: Reader, keys: list[str]) -> list[Sheet]:
    where = "name_key IN (SELECT value FROM json_each(:keys))"
    return await _headings(reader, where, keys=msgspec.json.encode(keys).decode())


async def search(
    reader: Reader, key: str, user: int, homes: tuple[list[int], bool], limit: int
) -> list[Sheet]:
    """Headings with a word that starts with `key`, leaving out what is hidden from the user.

    `homes` is the channels whose hidden NPCs they see, or with True all channels but those.
    """
    return await _headings(
        reader,
        "NOT deleted AND instr(' ' || name_key, ' ' || :key) AND (NOT hidden OR owner = :user OR "
        "(home IN (SELECT value FROM json_each(:homes))) != :all_but) "
        "ORDER BY name_key LIMIT :limit",
        key=key,
        user=user,
        homes=msgspec.json.encode(homes[0]).decode(),
        limit=limit,
        all_but=homes[1],
    )


async def npcs(reader: Reader) -> list[Sheet]:
    return await _headings(reader, "npc AND NOT deleted ORDER BY name_key")


async def deleted(reader: Reader) -> list[Sheet]:
    return await _headings(reader, "deleted ORDER BY id DESC")


async def fighting_in(reader: Reader, channel: int) -> list[Sheet]:
    fighters = "SELECT sheet FROM fighters WHERE guild = :guild AND channel = :channel"
    return await _headings(reader, f"NOT deleted AND id IN ({fighters})", channel=channel)


def _entries_of(sheet: Sheet) -> str:
    return msgspec.json.encode(sheet.entries).decode()


def _columns(sheet: Sheet) -> dict[str, Any]:
    entries = _entries_of(sheet)
    return msgspec.structs.asdict(sheet) | {"name_key": name_key(sheet.name), "entries": entries}


async def insert(writer: Writer, sheet: Sheet) -> Sheet:
    ((id,),) = await writer.rows(
        "INSERT INTO sheets VALUES (NULL, :guild, :owner, :name, :name_key, :game, :npc, :hidden, "
        ":home, :deleted, :entries) RETURNING id",
        **_columns(sheet),
    )
    writer.forget(get, id)
    writer.forget(owned_by, sheet.owner)
    return replace(sheet, id=id)


async def update(writer: Writer, before: Sheet, changed: Character) -> None:
    after = changed.sheet
    writer.forget(get, after.id, now=changed)
    writer.sheets_changed.add(after.id)
    writer.queue(
        "UPDATE sheets SET entries = column3 FROM (VALUES {}) "
        "WHERE id = column1 AND +guild = column2",
        {after.id: (after.id, writer.guild, _entries_of(after))},
    )
    if replace(before, entries=()) != replace(after, entries=()):
        writer.forget(owned_by, before.owner)
        writer.forget(owned_by, after.owner)
        await writer.rows(
            "UPDATE sheets SET owner = :owner, name = :name, name_key = :name_key, "
            "hidden = :hidden, deleted = :deleted WHERE guild = :guild AND id = :id",
            **_columns(after),
        )


@cached
async def playing_in(reader: Reader, channel: int) -> dict[int, int]:
    """Each player's chosen sheet, which may since have been deleted or given away."""
    sql = "SELECT user, sheet FROM playing WHERE guild = :guild AND channel = :channel"
    return dict(await reader.rows(sql, channel=channel))


async def play(writer: Writer, channel: int, user: int, sheet: int) -> None:
    writer.forget(playing_in, channel)
    await writer.rows(
        "INSERT OR REPLACE INTO playing VALUES (:guild, :channel, :user, :sheet)",
        channel=channel,
        user=user,
        sheet=sheet,
    )
