"""What a user last picked in a character's panel. Fields may be added, never renamed or removed."""

from typing import TypeAlias

import msgspec

from bot.core.frozen import Frozen
from bot.store.engine.database import Reader, Writer

Picks: TypeAlias = dict[str, tuple[str, ...]]
"""By a form's field."""


class Memory(Frozen, frozen=True):
    turn: int = 0
    """Counts the changes to it, so that a second tap or an outdated panel is known."""
    picks: dict[str, Picks] = {}  # noqa: RUF012 - msgspec copies it
    """By form."""
    recent: tuple[str, ...] = ()
    """The names rolled lately, the latest first."""
    last_form: str = ""
    last_picks: Picks = {}  # noqa: RUF012


_MEMORY = msgspec.json.Decoder(Memory)


async def get(reader: Reader, user: int, sheet: int) -> Memory:
    sql = "SELECT data FROM panels WHERE guild = :guild AND user = :user AND sheet = :sheet"
    rows = await reader.rows(sql, user=user, sheet=sheet)
    return _MEMORY.decode(rows[0][0]) if rows else Memory()


async def put(writer: Writer, user: int, sheet: int, memory: Memory) -> None:
    sql = "INSERT OR REPLACE INTO panels VALUES (:guild, :user, :sheet, :data)"
    await writer.execute(sql, user=user, sheet=sheet, data=msgspec.json.encode(memory).decode())


async def of_user(reader: Reader, user: int) -> dict[int, Memory]:
    sql = "SELECT sheet, data FROM panels WHERE guild = :guild AND user = :user"
    return {sheet: _MEMORY.decode(data) for sheet, data in await reader.rows(sql, user=user)}
