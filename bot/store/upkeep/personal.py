"""Finding and erasing what one user has in a guild."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

import msgspec

from bot.store.engine.database import EVERY_GUILD, Database, Reader, Writer
from bot.store.journal import NOBODY

_A_PAGE = 50
_LISTED = "(SELECT value FROM json_each(:ids))"


def _json(ids: Iterable[int]) -> str:
    return msgspec.json.encode(list(ids)).decode()


async def guilds_of(database: Database, user: int) -> list[int]:
    sql = "SELECT guild FROM traces WHERE user = :user UNION SELECT -:user"
    return [guild for (guild,) in await database.read(EVERY_GUILD).rows(sql, user=user)]


async def pages(reader: Reader, table: str, user: int | None = None) -> AsyncIterator[list[Any]]:
    """The id, time and data of a guild's `rolls` or `plays`, or of one user's, oldest first."""
    whose = "" if user is None else "AND user = :user"
    found = await reader.rows(f"SELECT id FROM {table} WHERE guild = :guild {whose}", user=user)
    ids = sorted(id for (id,) in found)
    for start in range(0, len(ids), _A_PAGE):
        sql = f"SELECT id, at, data FROM {table} WHERE id IN {_LISTED} ORDER BY id"
        yield await reader.rows(sql, ids=_json(ids[start : start + _A_PAGE]))


async def delete(writer: Writer, table: str, ids: Iterable[int]) -> None:
    # The plus keeps SQLite from walking the guild's index.
    sql = f"DELETE FROM {table} WHERE +guild = :guild AND id IN {_LISTED}"
    await writer.execute(sql, ids=_json(ids))


async def playing(reader: Reader, user: int) -> list[tuple[int, int]]:
    """Each channel and the sheet chosen there."""
    sql = "SELECT channel, sheet FROM playing WHERE guild = :guild AND user = :user"
    return await reader.rows(sql, user=user)


async def fight_channels(reader: Reader) -> list[int]:
    return [id for (id,) in await reader.rows("SELECT channel FROM fights WHERE guild = :guild")]


async def journal(reader: Reader, user: int) -> list[tuple[int, str, int, str | None]]:
    """Time, title, whether they did it, and the revision where the sheet is theirs."""
    return await reader.rows(
        "SELECT at, iif(hidden AND owner != :user, '', title), user = :user, "
        "iif(owner = :user, data, NULL) FROM sheets "
        "CROSS JOIN revisions ON sheet = sheets.id CROSS JOIN deeds ON deeds.id = deed "
        "WHERE sheets.guild = :guild AND :user IN (owner, user) ORDER BY deed",
        user=user,
    )


async def erase_sheet(writer: Writer, user: int, sheet: int) -> None:
    """With its journal, unless it has just been given away."""
    deeds = await writer.rows("SELECT deed FROM revisions WHERE sheet = :sheet", sheet=sheet)
    await writer.execute(
        "DELETE FROM sheets WHERE id = :sheet AND guild = :guild AND owner = :user",
        sheet=sheet,
        user=user,
    )
    await writer.execute(
        f"DELETE FROM deeds WHERE id IN {_LISTED} "
        "AND NOT EXISTS (SELECT 1 FROM revisions WHERE deed = deeds.id)",
        ids=_json(deed for (deed,) in deeds),
    )


async def erase_the_rest(writer: Writer, user: int) -> None:
    """Other people's journals keep what the user did to their sheets, but not who did it."""
    for sql in (
        "DELETE FROM macros WHERE guild = :guild AND user = :user",
        "DELETE FROM playing WHERE guild = :guild AND user = :user",
        "DELETE FROM gms WHERE guild = :guild AND who = :user AND NOT is_role",
        "DELETE FROM settings WHERE guild = :guild AND guild = -:user",
        "DELETE FROM deeds WHERE guild = :guild AND user = :user "
        "AND NOT EXISTS (SELECT 1 FROM revisions WHERE deed = deeds.id)",
        "UPDATE deeds SET user = :nobody WHERE guild = :guild AND user = :user",
        # A hand-over names the former owner.
        "UPDATE revisions SET data = replace(data, :owner || :user, :owner || :nobody) "
        "WHERE sheet IN (SELECT id FROM sheets WHERE guild = :guild) AND instr(data, :user)",
        # Whatever they have made in the meantime must still be found next time.
        "DELETE FROM traces WHERE guild = :guild AND user = :user "
        "AND NOT EXISTS (SELECT 1 FROM sheets WHERE guild = :guild AND owner = :user) "
        "AND NOT EXISTS (SELECT 1 FROM rolls WHERE guild = :guild AND user = :user) "
        "AND NOT EXISTS (SELECT 1 FROM plays WHERE guild = :guild AND user = :user)",
    ):
        await writer.execute(sql, user=user, nobody=NOBODY, owner='{"owner":')
