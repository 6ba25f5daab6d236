"""Whom a fight waits for, and the one ping of each turn."""

import time

from msgspec.structs import replace

from bot.play.campaign.post import pings
from bot.play.campaign.post.pings import Ping
from bot.play.context import Context
from bot.rules.fight import Cast, Fight, Fighter
from bot.rules.procedures.waits import Wait
from bot.store import fights

_REMEMBERED = 8
"""Turns, which is more than **Back** can return to."""


def _wait(fighter: Fighter) -> Wait:
    return Wait("turn", fighter.user, fighter.sheet)


def waits_of(fight: Fight, cast: Cast) -> list[Wait]:
    return [*map(_wait, fight.to_act(cast))]


def new_turn(fight: Fight, cast: Cast) -> tuple[int, int] | None:
    """Its round and fighter, unless it has been noted."""
    if not (acting := fight.to_act(cast)):
        return None
    turn = fight.clock.round, -1 if fight.simultaneous else acting[0].number
    return None if turn in fight.turns else turn


async def noting(context: Context, fight: Fight, cast: Cast) -> Fight:
    """The fight with its turn noted, and with a ping owed if that turn is a new one."""
    if (turn := new_turn(fight, cast)) is None:
        return fight
    owed = await pings.due(context, waits_of(fight, cast), fight.parent or context.caller.parent)
    return replace(
        fight,
        turns=(*fight.turns, turn)[-_REMEMBERED:],
        turn_at=int(time.time()),
        unpinged=tuple(each.user for each in owed),
    )


async def take_pings(context: Context) -> tuple[Ping, ...]:
    """The pings that this channel's turn is owed. Only the first to ask gets them."""
    async with context.transaction() as inside:
        fight = await fights.get(inside.reader, context.caller.channel)
        if fight is None or not fight.unpinged:
            return ()
        await fights.put(inside.writer, context.caller.channel, replace(fight, unpinged=()))
    return tuple(Ping(user, "turn") for user in fight.unpinged)
