"""The prefixes by which a user's messages roll as their characters."""

from bot.store.engine.database import Reader, Writer, cached


@cached("prefixes", size=lambda found: 250 * len(found))
async def of(reader: Reader, user: int) -> dict[str, int]:
    """Each prefix and its sheet."""
    sql = "SELECT prefix, sheet FROM prefixes WHERE guild = :guild AND user = :user"
    return dict(await reader.rows(sql, user=user))


async def put(writer: Writer, user: int, prefix: str, sheet: int | None) -> None:
    sql = (
        "DELETE FROM prefixes WHERE guild = :guild AND user = :user AND prefix = :prefix"
        if sheet is None
        else "INSERT OR REPLACE INTO prefixes VALUES (:guild, :user, :prefix, :sheet)"
    )
    await writer.execute(sql, user=user, prefix=prefix, sheet=sheet)
