"""Finding what one user has in a guild, a page at a time."""

from collections.abc import AsyncIterator
from typing import Any

import msgspec

from bot.core.message import Text
from bot.store import rolls
from bot.store.engine.database import EVERY_GUILD, Database, Reader
from bot.store.journal import SettingEdit, read_title
from bot.store.upkeep import paging
from bot.store.upkeep.paging import DEEDS, REVISIONS, ROLLS, TABLES

NAMING = "json_extract(setting, '$.of', '$.key') = json_array('gm', CAST(:user AS TEXT))"
"""Holds for a deed that made the user a GM, or ended that."""


async def guilds_of(database: Database, user: int) -> list[int]:
    sql = "SELECT guild FROM traces WHERE user = :user UNION SELECT -:user"
    return [guild for (guild,) in await database.read(EVERY_GUILD).rows(sql, user=user)]


async def packed_rolls(reader: Reader, user: int | None = None) -> AsyncIterator[list[bytes]]:
    """One user's rolls or everyone's, with the first release's oversized ones abridged."""
    walk = paging.every_page(reader, ROLLS) if user is None else paging.pages(reader, ROLLS, user)
    async for page in walk:
        found = [data or await rolls.shrunk(reader, id) for id, _, data in page]
        yield [data for data in found if data]


async def packed_entries(reader: Reader, user: int, sheet: int) -> str | None:
    """A sheet's entries as JSON, if it is still the user's. It bypasses the cache."""
    sql = "SELECT entries FROM sheets WHERE guild = :guild AND id = :sheet AND owner = :user"
    rows = await reader.rows(sql, sheet=sheet, user=user)
    return rows[0][0] if rows else None


def packed_tables(reader: Reader, user: int, kind: str) -> AsyncIterator[list[Any]]:
    """Their tables or decks: whether each is in use, and its JSON. The other kind's is None."""
    return paging.pages(
        reader, TABLES, user, "NOT retired, iif(kind = :kind, data, NULL)", kind=kind
    )


async def playing(reader: Reader, user: int) -> list[tuple[int, int]]:
    """Each channel and the sheet chosen there."""
    sql = "SELECT channel, sheet FROM playing WHERE guild = :guild AND user = :user"
    return await reader.rows(sql, user=user)


async def fight_channels(reader: Reader) -> list[int]:
    return [id for (id,) in await reader.rows("SELECT channel FROM fights WHERE guild = :guild")]


def journal(reader: Reader, user: int, sheet: int) -> AsyncIterator[list[Any]]:
    """A sheet's deeds: time, title, whether the user did it, and the revision and order as JSON."""
    of_deed = (f"(SELECT {each} FROM deeds WHERE id = deed)" for each in ("at", "title", "user"))
    at, title, doer = of_deed
    columns = f"{at}, {title}, {doer} = :user, data, asked"
    return paging.pages(reader, REVISIONS, sheet, columns, user=user)


async def deeds_on_others(reader: Reader, user: int) -> AsyncIterator[list[tuple[int, Text]]]:
    """Time and title of what they did to other people's sheets. A hidden sheet's has no title."""
    hidden = (
        "(SELECT max(hidden) FROM revisions CROSS JOIN sheets ON sheets.id = sheet "
        "WHERE deed = deeds.id AND owner != :user)"
    )
    async for page in paging.pages(reader, DEEDS, user, f"at, title, {hidden}", user=user):
        yield [
            (at, "" if secret else read_title(title))
            for at, title, secret in page
            if secret is not None
        ]


async def setting_edits(reader: Reader, user: int) -> list[tuple[int, bool, SettingEdit]]:
    """Those that they made or that name them as a GM: time, whether they made it, and the edit."""
    rows = await reader.rows(
        "SELECT at, user = :user, setting FROM deeds INDEXED BY deeds_by_setting "
        f"WHERE guild = :guild AND setting IS NOT NULL AND (user = :user OR {NAMING}) ORDER BY id",
        user=user,
    )
    return [(at, bool(own), msgspec.json.decode(edit, type=SettingEdit)) for at, own, edit in rows]


async def former_names(reader: Reader, sheet: int) -> set[str]:
    rows = await reader.rows(
        "SELECT json_extract(value, '$.before.data.name') FROM revisions, "
        "json_each(data, '$.edits') WHERE sheet = :sheet AND instr(data, '\"kind\":\"about\"') "
        "AND json_extract(value, '$.before.kind') = 'about'",
        sheet=sheet,
    )
    return {name for (name,) in rows if name}


async def others_names(reader: Reader, user: int) -> set[str]:
    """Of the characters that are not the user's."""
    sql = "SELECT DISTINCT name FROM sheets WHERE guild = :guild AND owner != :user"
    return {name for (name,) in await reader.rows(sql, user=user)}


async def taken_sheets(reader: Reader, user: int) -> dict[int, int]:
    """Each sheet of theirs that was taken from someone, and the first who lost it so."""
    rows = await reader.rows(
        "SELECT sheet, user FROM sheets CROSS JOIN claims ON sheet = id "
        "WHERE sheets.guild = :guild AND owner = :user AND user != :user ORDER BY deed DESC",
        user=user,
    )
    return dict(rows)
