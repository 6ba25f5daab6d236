"""What waits for a user anywhere in a server, whom a GM waits for, and nudging those."""

import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Text, msg
from bot.core.refusal import Refusal
from bot.play.campaign.post import pings, turns
from bot.play.campaign.post.pings import Holder
from bot.play.context import Context
from bot.play.fights import fighting
from bot.play.procedures import stored
from bot.rules.procedures.waits import Kind, names_asked
from bot.store import fights, plays, sheets
from bot.store.post import pings as stored_pings
from bot.store.post import waits
from bot.store.post.waits import Post

MOST_READ = 30
"""Of the user's own plays, of those in a GM's channels, and of fights: the newest of each."""
NUDGE_SECONDS = 3_600
Readable: TypeAlias = Callable[[Sequence[Post]], Awaitable[dict[int, int]]]
"""Gives the parent of each of these channels that the user can read."""


class Pending(Frozen, frozen=True):
    kind: Kind
    title: Text
    """As the channel sees it."""
    who: Text
    """The character, if the viewer may know of it."""
    post: Post
    at: int
    user: int = 0
    """Who holds it up, if not the viewer."""


class Waiting(Frozen, frozen=True):
    own: list[Pending]
    others: list[Pending]
    """In the channels where the viewer is a GM."""
    is_cut: bool
    """There may be older ones."""


async def gather(context: Context, readable: Readable) -> Waiting:
    """Both lists are newest first."""
    reader, user = context.reader, context.caller.user
    owned = {each.id for each in await sheets.owned_by(reader, user) if not each.deleted}
    homes = context.gm_homes()
    is_a_gm = bool(homes[0]) or homes[1]
    own_plays = await waits.for_user(reader, user, owned, MOST_READ)
    run_plays = await waits.in_homes(reader, homes, MOST_READ) if is_a_gm else {}
    own_fights = await fights.with_user(reader, user, owned, MOST_READ)
    run_fights = await fights.in_homes(reader, homes, MOST_READ) if is_a_gm else {}

    found = []
    for id, at in (own_plays | run_plays).items():
        if (play := await stored.find(context, id)) and not play.withdrawn:
            names: dict[int, Text] = {**play.players, **names_asked(play.prompt, play.step)}
            found.append((at, play.post, stored.journal_title(play), play.waits, names))
    for channel, fight in (own_fights | run_fights).items():
        found.append(
            (
                fight.turn_at,
                Post(channel, fight.parent, fight.message),
                msg("Round {round}", round=fight.clock.round),
                turns.waits_of(fight, await fighting.cast_of(context, fight)),
                {each.user: each.name for each in fight.fighters if each.user},
            )
        )
    found.sort(key=lambda each: -each[0])
    parents = await readable([post for _, post, *_ in found])

    own, others = [], []
    for at, post, title, held, names in found:
        parent = parents.get(post.channel)
        for holder in await pings.holders(context, held, parent) if parent else ():
            who = _name(context, holder) or names.get(holder.wait.user, "")
            pending = Pending(holder.wait.kind, title, who, post, at)
            if holder.is_callers:
                own.append(pending)
            elif parent and context.is_gm_of(parent):
                others += [replace(pending, user=each) for each in holder.users]
    read = own_plays, run_plays, own_fights, run_fights
    return Waiting(own, others, any(len(each) == MOST_READ for each in read))


def _name(context: Context, holder: Holder) -> str:
    return holder.sheet.name if holder.sheet and context.may_see(holder.sheet) else ""


class Nudged(Frozen, frozen=True):
    due: dict[int, Pending]
    """By user, the newest thing that they hold up."""
    muted: list[int]
    too_soon: dict[int, int]
    """By user, when they can next be nudged."""


async def nudge(context: Context, others: Sequence[Pending], only: Collection[int] = ()) -> Nudged:
    """Take this hour's nudge of each user who has one left, whichever GM asks."""
    held = {each.user: each for each in reversed(others) if not only or each.user in only}
    if not held:
        raise Refusal("Nobody is holding anything up where you are the GM.")
    now, nudged = int(time.time()), Nudged({}, [], {})
    async with context.transaction() as inside:
        for user, reach in (await stored_pings.of(inside.reader, held)).items():
            if reach.muted:
                nudged.muted.append(user)
            elif now < reach.nudged_at + NUDGE_SECONDS:
                nudged.too_soon[user] = reach.nudged_at + NUDGE_SECONDS
            else:
                nudged.due[user] = held[user]
        if nudged.due:
            await stored_pings.note_nudged(inside.writer, nudged.due, now)
    return nudged


async def give_back(context: Context, users: Iterable[int]) -> None:
    """A nudge that did not arrive does not count."""
    async with context.transaction() as inside:
        await stored_pings.note_nudged(inside.writer, users, 0)


async def note_message(context: Context, id: int, message: int) -> None:
    """Remember where a play's message is. The first release did not, until it is next clicked."""
    post = Post(context.caller.channel, context.caller.parent, message)
    # Not `transaction`, which would count it as a change that the user made.
    async with context.services.database.write(context.caller.guild) as writer:
        if (play := await plays.get(writer, id)) and play.post != post:
            await plays.put(writer, replace(play, post=post))


async def forget_messages(context: Context, ids: Iterable[int]) -> None:
    """These plays' messages have been deleted, so nobody can answer them."""
    async with context.transaction() as inside:
        for id in ids:
            if play := await plays.get(inside.reader, id):
                await plays.put(inside.writer, replace(play, post=Post()))
