"""A player's macros, and a server's."""

from bot.core.names import name_key
from bot.sheets.sheet import MACRO, Entry
from bot.store.engine.database import Reader, Writer, cached

SERVER = 0


@cached("macros", size=lambda macros: sum(500 + 4 * len(m.text) for m in macros.values()))
async def of(reader: Reader, user: int) -> dict[str, Entry]:
    rows = await reader.rows(
        "SELECT name, expression FROM macros WHERE guild = :guild AND user = :user", user=user
    )
    return {name_key(name): Entry(MACRO, name, text=text) for name, text in rows}


async def put(writer: Writer, user: int, name: str, expression: str | None) -> None:
    sql = (
        "DELETE FROM macros WHERE guild = :guild AND user = :user AND name_key = :key"
        if expression is None
        else "INSERT OR REPLACE INTO macros VALUES (:guild, :user, :key, :name, :expression)"
    )
    await writer.execute(sql, user=user, key=name_key(name), name=name, expression=expression)
