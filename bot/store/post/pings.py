"""Who has muted their pings, and when each was last nudged."""

from collections.abc import Iterable

import msgspec

from bot.core.frozen import Frozen
from bot.store.engine.database import Reader, Writer


class Reach(Frozen, frozen=True):
    muted: bool = False
    nudged_at: int = 0


async def of(reader: Reader, users: Iterable[int]) -> dict[int, Reach]:
    found = dict.fromkeys(users, Reach())
    rows = await reader.rows(
        "SELECT user, muted, nudged_at FROM pings "
        "WHERE guild = :guild AND user IN (SELECT value FROM json_each(:users))",
        users=msgspec.json.encode([*found]).decode(),
    )
    return found | {user: Reach(bool(muted), at) for user, muted, at in rows}


async def is_muted(reader: Reader, user: int) -> bool:
    return (await of(reader, [user]))[user].muted


async def mute(writer: Writer, user: int, muted: bool) -> None:
    await writer.execute(
        "INSERT INTO pings VALUES (:guild, :user, :muted, 0) "
        "ON CONFLICT DO UPDATE SET muted = excluded.muted",
        user=user,
        muted=muted,
    )


async def note_nudged(writer: Writer, users: Iterable[int], at: int) -> None:
    await writer.many(
        "INSERT INTO pings VALUES (?, ?, 0, ?) "
        "ON CONFLICT DO UPDATE SET nudged_at = excluded.nudged_at",
        [(writer.guild, user, at) for user in users],
    )
