"""Who may take back a character that someone else gave away."""

from bot.store.engine.database import Reader, Writer


async def of(reader: Reader, user: int) -> dict[int, int]:
    """The sheets that were taken from a user, each with the deed that took it."""
    sql = "SELECT sheet, deed FROM claims WHERE guild = :guild AND user = :user ORDER BY deed DESC"
    return dict(await reader.rows(sql, user=user))


async def add(writer: Writer, user: int, sheet: int, deed: int) -> None:
    await writer.execute(
        "INSERT OR IGNORE INTO claims VALUES (:guild, :user, :sheet, :deed)",
        user=user,
        sheet=sheet,
        deed=deed,
    )


async def settle(writer: Writer, user: int, sheet: int) -> bool:
    """End the user's claim and those of whoever held the sheet since. False if they had none."""
    ended = await writer.execute(
        "DELETE FROM claims WHERE sheet = :sheet AND deed >= ("
        "SELECT deed FROM claims WHERE guild = :guild AND user = :user AND sheet = :sheet) "
        "RETURNING user",
        user=user,
        sheet=sheet,
    )
    return bool(ended)
