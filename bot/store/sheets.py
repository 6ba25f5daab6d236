"""Sheets, and who is playing which."""

from collections.abc import Iterable
from hashlib import sha256
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary, ref

import msgspec
from cachetools import LRUCache
from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.names import name_key
from bot.rules.glance import Glance, glance_at
from bot.sheets.character import Character
from bot.sheets.sheet import STASH_OWNER, Entry, Sheet
from bot.sheets.sheet_game import SheetGame
from bot.store import games
from bot.store.engine.cache import UNKNOWN
from bot.store.engine.connection import Statements
from bot.store.engine.database import Reader, Writer, cached

_HEADING = "id, name, game, owner, npc, hidden, home, deleted"
_HEADING_OF = attrgetter(*_HEADING.split(", "))
_IS_A_CHARACTER = f"owner != {STASH_OWNER}"
_HAS_WORD = "instr(' ' || name_key, ' ' || :key)"
_RUN_BY_USER = "(home IN (SELECT value FROM json_each(:homes))) != :all_but"
_ENTRIES = msgspec.json.Decoder(tuple[Entry, ...])
_MOST_GLANCE_BYTES = 12 * 2**20
_MOST_CHANGED_BYTES = 8 * 2**20
# These are by `_fingerprint`, so a row that has not changed need not be worked out again, even
# inside a transaction.
_in_memory: WeakValueDictionary[Any, Character] = WeakValueDictionary()
_glances: LRUCache[Any, Glance] = LRUCache(_MOST_GLANCE_BYTES, lambda glance: glance.size)
_lately_changed: LRUCache[int, Character] = LRUCache(
    _MOST_CHANGED_BYTES, lambda who: min(who.size, _MOST_CHANGED_BYTES)
)


async def _game(reader: Reader, row: Any) -> SheetGame:
    return (await games.catalogue(reader))[row[2]]


def _fingerprint(game: SheetGame, row: Any) -> Any:
    """A key that is equal for two rows only if they hold the same sheet, under the same rules."""
    return ref(game), *row[:-1], sha256(row[-1]).digest()


def _sheet(row: Any, entries: tuple[Entry, ...] = ()) -> Sheet:
    id, name, game, owner, npc, hidden, home, deleted = row[:8]
    return Sheet(name, game, entries, id, owner, bool(npc), bool(hidden), home, bool(deleted))


async def _headings(reader: Reader, where: str, **values: Any) -> list[Sheet]:
    """Sheets without their entries."""
    sql = f"SELECT {_HEADING} FROM sheets WHERE guild = :guild AND {where}"
    return [_sheet(row) for row in await reader.rows(sql, **values)]


@cached("sheet", size=lambda character: character.size if character else 0)
async def get(reader: Reader, id: int) -> Character | None:
    """Read a sheet, deleted or not, and work its formulas out, off the event loop if many."""
    if (row := await _row(reader, id)) is None:
        return None
    game = await _game(reader, row)
    return await _character(game, row, _fingerprint(game, row))


async def _row(reader: Reader, id: int) -> Any:
    sql = f"SELECT {_HEADING}, CAST(entries AS BLOB) FROM sheets WHERE guild = :guild AND id = :id"
    return next(iter(await reader.rows(sql, id=id)), None)


async def _character(game: SheetGame, row: Any, fingerprint: Any) -> Character:
    if (character := _in_memory.get(fingerprint)) is None:
        character = Character(_sheet(row, _ENTRIES.decode(row[-1])), game)
        await workload.off_loop(character.work_out, when=character.is_heavy)
        _in_memory[fingerprint] = character
    return character


@cached("glance", size=lambda glance: glance.size if glance else 0)
async def glance(reader: Reader, id: int) -> Glance | None:
    """What a fight needs of a sheet. It stays in memory after the whole sheet has made way."""
    if (row := await _row(reader, id)) is None:
        return None
    game = await _game(reader, row)
    fingerprint = _fingerprint(game, row)
    if (found := _glances.get(fingerprint)) is None:
        found = _glances[fingerprint] = glance_at(await _character(game, row, fingerprint))
    return found


async def at_least_headings(reader: Reader, ids: Iterable[int]) -> dict[int, Sheet]:
    """The sheets that exist, by id: from the cache where they are, and otherwise as headings."""
    found, unread = {}, []
    for id in ids:
        held = reader.cache.get((reader.guild, "sheet", id)) if reader.cache else UNKNOWN
        if held is UNKNOWN and reader.cache:
            held = reader.cache.get((reader.guild, "glance", id))
        if held is UNKNOWN or held is None:
            unread.append(id)
        else:
            found[id] = held.sheet
    return found | {each.id: each for each in await headings(reader, unread)} if unread else found


@cached("owned", size=lambda headings: 700 * len(headings))
async def owned_by(reader: Reader, user: int) -> list[Sheet]:
    """The headings of a user's sheets, oldest first, deleted ones too."""
    return await _headings(reader, "owner = :user ORDER BY id", user=user)


async def called(reader: Reader, keys: list[str]) -> list[Sheet]:
    where = f"name_key IN (SELECT value FROM json_each(:keys)) AND {_IS_A_CHARACTER}"
    return await _headings(reader, where, keys=msgspec.json.encode(keys).decode())


async def search(
    reader: Reader, key: str, user: int, homes: tuple[list[int], bool], limit: int
) -> list[Sheet]:
    """Headings with a word that starts with `key`, leaving out what is hidden from the user.

    `homes` is the channels whose hidden NPCs they see, or with True all channels but those.
    """
    return await _headings(
        reader,
        f"NOT deleted AND {_HAS_WORD} AND (NOT hidden OR owner = :user OR {_RUN_BY_USER}) "
        f"AND {_IS_A_CHARACTER} ORDER BY name_key LIMIT :limit",
        **_searching(key, user, homes, limit),
    )


def _searching(key: str, user: int, homes: tuple[list[int], bool], limit: int) -> dict[str, Any]:
    listed = msgspec.json.encode(homes[0]).decode()
    return {"key": key, "user": user, "homes": listed, "all_but": homes[1], "limit": limit}


async def headings(reader: Reader, ids: Iterable[int]) -> list[Sheet]:
    where = "id IN (SELECT value FROM json_each(:ids))"
    return await _headings(reader, where, ids=msgspec.json.encode(list(ids)).decode())


async def of_game(reader: Reader, key: str) -> list[Sheet]:
    """Deleted ones too."""
    return await _headings(reader, "game = :key ORDER BY id", key=key)


async def npcs(reader: Reader) -> list[Sheet]:
    return await _headings(reader, "npc AND NOT deleted ORDER BY name_key")


async def npcs_known_in(
    reader: Reader, homes: Iterable[int], channel: int, parent: int
) -> list[Sheet]:
    """Revealed ones of these homes, and any that a channel or thread, or its parent, has seen."""
    seen = "SELECT sheet FROM sightings WHERE guild = :guild AND channel IN (:channel, :parent)"
    revealed = "home IN (SELECT value FROM json_each(:homes)) AND NOT hidden"
    return await _headings(
        reader,
        f"npc AND NOT deleted AND (({revealed}) OR id IN ({seen})) ORDER BY id DESC",
        homes=msgspec.json.encode(list(homes)).decode(),
        channel=channel,
        parent=parent,
    )


async def deleted(
    reader: Reader, key: str, user: int, homes: tuple[list[int], bool], limit: int
) -> list[Sheet]:
    """The user's own and those made where they are GM, as for `search`. Newest first."""
    return await _headings(
        reader,
        f"deleted AND {_HAS_WORD} AND (owner = :user OR {_RUN_BY_USER}) "
        "ORDER BY owner != :user, id DESC LIMIT :limit",
        **_searching(key, user, homes, limit),
    )


async def fighting_in(reader: Reader, channel: int) -> list[Sheet]:
    fighters = "SELECT sheet FROM fighters WHERE guild = :guild AND channel = :channel"
    return await _headings(reader, f"NOT deleted AND id IN ({fighters})", channel=channel)


def _columns(sheet: Sheet) -> dict[str, Any]:
    entries = msgspec.json.encode(sheet.entries)
    return msgspec.structs.asdict(sheet) | {"name_key": name_key(sheet.name), "entries": entries}


def insert(statements: Statements, sheet: Sheet) -> Sheet:
    """Store a new sheet, and return it with its id."""
    id = statements.insert(
        "INSERT INTO sheets VALUES (NULL, :guild, :owner, :name, :name_key, :game, :npc, :hidden, "
        ":home, :deleted, CAST(:entries AS TEXT))",
        **_columns(sheet),
    )
    return replace(sheet, id=id)


def update(statements: Statements, before: Sheet, changed: Character) -> None:
    """Store a changed sheet. Its heading is only written if it differs, which spares the cache."""
    heading, columns = _HEADING_OF(changed.sheet), _columns(changed.sheet)
    labels = (
        "owner = :owner, name = :name, name_key = :name_key, game = :game, hidden = :hidden, "
        "deleted = :deleted, "
        if heading != _HEADING_OF(before)
        else ""
    )
    statements.execute(
        f"UPDATE sheets SET {labels}entries = CAST(:entries AS TEXT) "
        "WHERE guild = :guild AND id = :id",
        **columns,
    )
    _in_memory[_fingerprint(changed.game, (*heading, columns["entries"]))] = changed


def keep_worked_out(changed: Character) -> None:
    """Hold on to a character that was just stored, so that reading its row need not work it out.

    A heavy one is let go, since `get` must work out the rest of it off the event loop. So is one
    of a server's own game, which it would keep in memory unweighed.
    """
    if not changed.is_heavy and changed.game.is_ours:
        _lately_changed[changed.id] = changed


class Playing(Frozen, frozen=True):
    sheet: int
    """It may since have been deleted or given away."""
    chosen: bool
    """The player made or picked it here. Otherwise it is the bot's guess, and gives no rights."""


@cached("playing", size=lambda playing: 200 * len(playing))
async def playing_in(reader: Reader, channel: int) -> dict[int, Playing]:
    sql = "SELECT user, sheet, chosen FROM playing WHERE guild = :guild AND channel = :channel"
    rows = await reader.rows(sql, channel=channel)
    return {user: Playing(sheet, bool(chosen)) for user, sheet, chosen in rows}


async def play(writer: Writer, channel: int, user: int, sheet: int, *, chosen: bool = True) -> None:
    await writer.execute(
        "INSERT OR REPLACE INTO playing VALUES (:guild, :channel, :user, :sheet, :chosen)",
        channel=channel,
        user=user,
        sheet=sheet,
        chosen=chosen,
    )


async def trim_deleted(writer: Writer, like: Sheet, kept: int) -> None:
    """Drop for good the longest-deleted sheet of that owner and kind, if they have too many."""
    await writer.execute(
        "DELETE FROM sheets WHERE id = (SELECT id FROM (SELECT id, count(*) OVER () AS number, "
        "(SELECT max(deed) FROM revisions WHERE sheet = sheets.id) AS last FROM sheets "
        "WHERE guild = :guild AND owner = :owner AND deleted AND npc = :npc "
        "AND NOT EXISTS (SELECT 1 FROM claims WHERE sheet = sheets.id)) "
        "WHERE number > :kept ORDER BY last, id LIMIT 1)",
        owner=like.owner,
        npc=like.npc,
        kept=kept,
    )
