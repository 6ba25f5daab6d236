"""The index of the plays that wait for someone, so that finding them reads no other play."""

import time
from collections.abc import Iterable, Sequence

import msgspec

from bot.core.frozen import Frozen
from bot.rules.procedures.waits import Wait
from bot.store.engine.connection import Statements
from bot.store.engine.database import Reader, cached

_MOST_IN_A_CHANNEL = 500


class Post(Frozen, frozen=True):
    """Where a public message stands. Whatever is not known is 0."""

    channel: int = 0
    parent: int = 0
    """The channel that a thread belongs to; otherwise the channel itself."""
    message: int = 0


class Posted(Frozen, frozen=True):
    play: int
    message: int
    is_ask: bool


def index(statements: Statements, play: int, post: Post, waits: Sequence[Wait]) -> None:
    """Replace a play's rows."""
    statements.execute("DELETE FROM waits WHERE play = :play", play=play)
    statements.execute(
        "INSERT INTO waits SELECT :guild, :play, value, :channel, :parent, :message, :is_ask, :at "
        "FROM json_each(:who)",
        play=play,
        who=msgspec.json.encode({each.user or -each.sheet for each in waits}).decode(),
        is_ask=any(each.kind in ("ask", "open") for each in waits),
        at=int(time.time()),
        **msgspec.structs.asdict(post),
    )


@cached("waits", size=lambda found: 150 * len(found))
async def in_channel(reader: Reader, channel: int) -> list[Posted]:
    """Newest first."""
    rows = await reader.rows(
        "SELECT play, message, is_ask FROM waits WHERE guild = :guild AND channel = :channel "
        "GROUP BY play ORDER BY play DESC LIMIT :limit",
        channel=channel,
        limit=_MOST_IN_A_CHANNEL,
    )
    return [Posted(play, message, bool(is_ask)) for play, message, is_ask in rows]


async def _newest(reader: Reader, where: str, limit: int, **values: object) -> dict[int, int]:
    sql = f"SELECT play, at FROM waits {where} GROUP BY play ORDER BY play DESC LIMIT :limit"
    return dict(await reader.rows(sql, limit=limit, **values))


async def for_user(reader: Reader, user: int, sheets: Iterable[int], limit: int) -> dict[int, int]:
    """The newest plays that wait for a user or these sheets, with when each last changed."""
    return await _newest(
        reader,
        "INDEXED BY waits_by_who WHERE guild = :guild "
        "AND who IN (SELECT value FROM json_each(:who))",
        limit,
        who=msgspec.json.encode([user, *(-id for id in sheets)]).decode(),
    )


async def in_homes(reader: Reader, homes: tuple[list[int], bool], limit: int) -> dict[int, int]:
    """The same for these channels and their threads, or with True for all but those."""
    return await _newest(
        reader,
        "INDEXED BY waits_by_channel WHERE guild = :guild "
        "AND (parent IN (SELECT value FROM json_each(:homes))) != :all_but",
        limit,
        homes=msgspec.json.encode(homes[0]).decode(),
        all_but=homes[1],
    )
