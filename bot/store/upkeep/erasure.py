"""Deleting one user's rows in a guild and rewriting other people's, in small transactions."""

from collections.abc import Callable, Iterable

import msgspec

from bot.core.message import Text
from bot.store import plays
from bot.store.engine.database import Reader, Writer
from bot.store.journal import NOBODY, read_title, stored_title
from bot.store.plays import Play
from bot.store.records import Record, encode
from bot.store.rolls import index_throwers
from bot.store.upkeep import paging
from bot.store.upkeep.paging import (
    DEEDS,
    GAMES,
    LIBRARY,
    LISTED,
    REVISIONS,
    ROLLS,
    SHEETS,
    TABLES,
    listed,
)
from bot.store.upkeep.personal import NAMING

Rewrite = Callable[[str], str]


async def delete(writer: Writer, table: str, ids: Iterable[int]) -> None:
    # The plus keeps SQLite from walking the guild's index.
    sql = f"DELETE FROM {table} WHERE +guild = :guild AND id IN {LISTED}"
    await writer.execute(sql, ids=listed(ids))


async def replace_rolls(writer: Writer, records: Iterable[Record]) -> None:
    records = list(records)
    rows = [(each.sheet, encode(each), each.id) for each in records]
    await writer.many("UPDATE rolls SET sheet = ?, data = ? WHERE id = ?", rows)
    await writer.many("DELETE FROM thrown_for WHERE roll = ?", [(each.id,) for each in records])
    await index_throwers(writer, records)


async def rolls_among(writer: Writer, ids: Iterable[int]) -> list[bytes]:
    sql = f"SELECT data FROM rolls WHERE id IN {LISTED}"
    return [data for (data,) in await writer.rows(sql, ids=listed(ids))]


async def replace_play(writer: Writer, id: int, play: Play, rewrite: Rewrite) -> None:
    """Store a play without putting off its expiry."""
    await writer.execute(
        "UPDATE plays SET user = :user, data = :data WHERE id = :id",
        id=id,
        user=play.starter,
        data=rewrite(msgspec.json.encode(play).decode()),
    )
    await writer.at_once(lambda statements: plays.index(statements, id, play))


async def retitle(reader: Reader, title_for: Callable[[Text, int, int], Text]) -> None:
    """`title_for` gets each deed's title, user and play. An undo has those of what it undid."""
    first = "coalesce((SELECT user FROM deeds AS done WHERE done.id = deeds.undoes), user)"
    async for page in paging.every_page(reader, DEEDS, f"id, title, {first}, play"):
        titles = [
            (stored_title(new), id)
            for id, stored, *by in page
            if (new := title_for(old := read_title(stored), *by)) != old
        ]
        if titles:
            async with reader.database.write(reader.guild) as writer:
                await writer.many("UPDATE deeds SET title = ? WHERE id = ?", titles)


async def _rewrite(
    reader: Reader, table: str, column: str, rows: Iterable[tuple[int, str | None]], by: Rewrite
) -> None:
    """Those of the rows that need it are read again, since they may have changed."""
    if ids := [id for id, text in rows if text and by(text) != text]:
        async with reader.database.write(reader.guild) as writer:
            sql = f"SELECT rowid, {column} FROM {table} WHERE rowid IN {LISTED}"
            texts = [(by(text), id) for id, text in await writer.rows(sql, ids=listed(ids))]
            await writer.many(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", texts)


async def rewrite_texts(reader: Reader, user: int, by: Rewrite) -> None:
    """Rewrite what others keep: sheets, journals, settings, tables, games, clocks and macros."""
    async for page in paging.every_page(reader, SHEETS, "id, entries, owner"):
        others = [(id, entries) for id, entries, owner in page if owner != user]
        await _rewrite(reader, "sheets", "entries", others, by)
        for sheet, _ in others:
            async for rows in paging.pages(reader, REVISIONS, sheet):
                await _rewrite(reader, "revisions", "data", [(id, d) for id, d, _ in rows], by)
                await _rewrite(reader, "revisions", "asked", [(id, a) for id, _, a in rows], by)
    async for page in paging.every_page(reader, TABLES):
        await _rewrite(reader, TABLES.table, "data", page, by)
    async for page in paging.every_page(reader, LIBRARY):
        await _rewrite(reader, LIBRARY.table, "entries", page, by)
    async for page in paging.every_page(reader, GAMES):
        await _rewrite(reader, GAMES.table, "text", page, by)
    naming = "guild = :guild AND instr({}, CAST(:user AS TEXT))"
    sql = "SELECT id, setting FROM deeds INDEXED BY deeds_by_setting WHERE setting IS NOT NULL AND "
    edits = await reader.rows(sql + naming.format("setting"), user=user)
    await _rewrite(reader, "deeds", "setting", edits, by)
    for table in ("fights", "clocks"):
        sql = f"SELECT rowid, data FROM {table} WHERE {naming.format('data')}"
        await _rewrite(reader, table, "data", await reader.rows(sql, user=user), by)
    sql = f"SELECT user, name_key, expression FROM macros WHERE {naming.format('expression')}"
    if macros := await reader.rows(sql, user=user):
        async with reader.database.write(reader.guild) as writer:
            await writer.many(
                "UPDATE macros SET expression = ? "
                "WHERE guild = ? AND user = ? AND name_key = ? AND expression = ?",
                [(by(macro[-1]), reader.guild, *macro) for macro in macros],
            )


async def erase_rolls(reader: Reader, user: int) -> None:
    async for page in paging.pages(reader, ROLLS, user, "id"):
        async with reader.database.write(reader.guild) as writer:
            await delete(writer, "rolls", (id for (id,) in page))


async def erase_tables(reader: Reader, user: int) -> None:
    """Delete their tables and decks, earlier versions included."""
    async for page in paging.pages(reader, TABLES, user, "id"):
        async with reader.database.write(reader.guild) as writer:
            await delete(writer, TABLES.table, (id for (id,) in page))


async def erase_library(reader: Reader, user: int) -> None:
    """Delete their saved monsters and items, and anyone's deeds that replaced or removed one."""
    async with reader.database.write(reader.guild) as writer:
        await writer.execute(
            "DELETE FROM deeds WHERE id IN (SELECT id FROM deeds INDEXED BY deeds_by_setting "
            "WHERE guild = :guild AND setting IS NOT NULL "
            "AND CASE WHEN json_extract(setting, '$.of') IN "
            "('bestiary', 'armoury') THEN EXISTS (SELECT 1 FROM json_each('[' || "
            "coalesce(json_extract(setting, '$.before'), 0) || ',' || "
            "coalesce(json_extract(setting, '$.after'), 0) || ']') "
            "CROSS JOIN library ON library.id = value WHERE owner = :user) END)",
            user=user,
        )
    async for page in paging.pages(reader, LIBRARY, user, "id"):
        async with reader.database.write(reader.guild) as writer:
            await delete(writer, LIBRARY.table, (id for (id,) in page))


async def erase_sheet(reader: Reader, user: int, sheet: int) -> None:
    """Delete a sheet and its journal, unless it has just been given away."""
    theirs = "FROM sheets WHERE id = :sheet AND owner = :user"
    async for page in paging.pages(reader, REVISIONS, sheet, "rowid"):
        async with reader.database.write(reader.guild) as writer:
            await writer.execute(
                f"DELETE FROM revisions WHERE rowid IN {LISTED} AND EXISTS (SELECT 1 {theirs})",
                ids=listed(id for (id,) in page),
                sheet=sheet,
                user=user,
            )
    async with reader.database.write(reader.guild) as writer:
        await writer.execute(f"DELETE {theirs}", sheet=sheet, user=user)


async def erase_deeds(reader: Reader, user: int) -> None:
    """Other people's journals keep what the user did to their sheets, but not who did it."""
    async for page in paging.pages(reader, DEEDS, user):
        async with reader.database.write(reader.guild) as writer:
            for sql in (
                f"DELETE FROM deeds WHERE id IN {LISTED} "
                "AND NOT EXISTS (SELECT 1 FROM revisions WHERE deed = deeds.id)",
                f"UPDATE deeds SET user = {NOBODY} WHERE id IN {LISTED}",
            ):
                await writer.execute(sql, ids=listed(id for (id,) in page))


async def erase_the_rest(writer: Writer, user: int) -> None:
    sql = "SELECT id FROM deeds INDEXED BY deeds_by_setting WHERE guild = :guild"
    naming = await writer.rows(f"{sql} AND setting IS NOT NULL AND {NAMING}", user=user)
    await delete(writer, "deeds", (id for (id,) in naming))
    for sql in (
        "DELETE FROM macros WHERE guild = :guild AND user = :user",
        "DELETE FROM playing WHERE guild = :guild AND user = :user",
        "DELETE FROM claims WHERE guild = :guild AND user = :user",
        "DELETE FROM panels WHERE guild = :guild AND user = :user",
        # A game in use is the server's, and other people's sheets need it.
        "DELETE FROM games WHERE guild = :guild AND author = :user AND retired",
        f"UPDATE games SET author = {NOBODY} WHERE guild = :guild AND author = :user",
        "DELETE FROM pings WHERE guild = :guild AND user = :user",
        "DELETE FROM prefixes WHERE guild = :guild AND user = :user",
        "DELETE FROM waits WHERE guild = :guild AND who = :user",
        "DELETE FROM gms WHERE guild = :guild AND who = :user AND NOT is_role",
        # Whatever they have made in the meantime must still be found next time.
        "DELETE FROM traces WHERE guild = :guild AND user = :user "
        "AND NOT EXISTS (SELECT 1 FROM sheets WHERE guild = :guild AND owner = :user) "
        "AND NOT EXISTS (SELECT 1 FROM deeds WHERE guild = :guild AND user = :user) "
        "AND NOT EXISTS (SELECT 1 FROM rolls WHERE guild = :guild AND user = :user) "
        "AND NOT EXISTS (SELECT 1 FROM plays WHERE guild = :guild AND user = :user)",
    ):
        await writer.execute(sql, user=user)
