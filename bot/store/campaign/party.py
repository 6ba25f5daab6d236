"""Who has been put in a campaign's party, or taken out of it."""

from bot.store.engine.database import Reader, Writer, cached


@cached("party", size=lambda marks: 100 * len(marks))
async def marks(reader: Reader, campaign: int) -> dict[int, bool]:
    """Whether each sheet is in. Those that nobody has said anything of are missing."""
    sql = "SELECT sheet, is_in FROM party WHERE guild = :guild AND campaign = :campaign"
    return {sheet: bool(is_in) for sheet, is_in in await reader.rows(sql, campaign=campaign)}


async def mark(writer: Writer, campaign: int, sheet: int, is_in: bool | None) -> None:
    sql = (
        "DELETE FROM party WHERE guild = :guild AND campaign = :campaign AND sheet = :sheet"
        if is_in is None
        else "INSERT OR REPLACE INTO party VALUES (:guild, :campaign, :sheet, :is_in)"
    )
    await writer.execute(sql, campaign=campaign, sheet=sheet, is_in=is_in)
