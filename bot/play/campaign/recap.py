"""What has happened in a campaign since a time, or since the last break in play."""

import time
from collections.abc import AsyncIterator, Sequence
from typing import Generic, Protocol, TypeVar

from bot.core import workload
from bot.core.frozen import Frozen
from bot.play import audience
from bot.play.campaign import clocks, seating
from bot.play.campaign.summing import Fared, Highlight, Highlights, fared
from bot.play.context import Context
from bot.store import fights, journal, sheets
from bot.store.campaign.clocks import Progress
from bot.store.fights import PastFight
from bot.store.journal import Deed
from bot.store.scanning import Scan

BREAK_HOURS = 6
MOST_ROLLS, MOST_DEEDS = 3_000, 3_000
_MOST_BYTES = 4_000_000
_DEEDS_A_READ = 50


class Recap(Frozen, frozen=True):
    since: int
    rolls: int
    highlights: tuple[Highlight, ...]
    party: tuple[Fared, ...]
    fights: tuple[PastFight, ...]
    fighting: PastFight | None
    """This channel's, which is still under way."""
    clocks: tuple[Progress, ...]
    earlier: int
    """When the last thing before it happened, or 0."""
    cut_short: bool


class _Timed(Protocol):
    @property
    def at(self) -> int: ...


T = TypeVar("T", bound=_Timed)


class _Past(Generic[T]):
    """Things that happened, newest first, which are read only as far back as is asked."""

    def __init__(self, source: AsyncIterator[T]) -> None:
        self._source = source
        self.next: T | None = None

    async def advance(self) -> None:
        self.next = await anext(self._source, None)

    @property
    def at(self) -> int:
        return self.next.at if self.next else 0


async def _deeds_of(context: Context, sheet: int) -> AsyncIterator[Deed]:
    skip = 0
    while page := await journal.of_sheet(context.reader, sheet, limit=_DEEDS_A_READ, skip=skip):
        skip += len(page)
        for deed in page:
            yield deed


@workload.one_at_a_time()
async def recap(
    context: Context, channels: Sequence[int], *, since: int = 0, through: int = 0, public: bool
) -> Recap:
    """From `since` on, or else from the last break before `through` or before the latest event.

    With `public` it holds only what everyone may see.
    """
    await context.services.log.flush()
    scan = Scan(context.reader, channels=channels, most_records=MOST_ROLLS, most_bytes=_MOST_BYTES)
    seen = (
        it async for it in scan if (not it.secret if public else audience.may_view(context, it))
    )
    rolls, best = _Past(seen), Highlights()
    members = await seating.party(context)
    journals = {each.id: _Past(_deeds_of(context, each.id)) for each in members}
    deeds: dict[int, list[Deed]] = {each.id: [] for each in members}
    await rolls.advance()
    for past in journals.values():
        await past.advance()

    start = read = 0
    while newest := max([rolls.at, *(each.at for each in journals.values())]):
        is_break = 0 < start <= (through or start) and start - newest >= BREAK_HOURS * 3600
        if (newest < since if since else is_break) or scan.cut_short or read >= MOST_DEEDS:
            break
        start = newest
        if rolls.next and rolls.at == newest:
            best.consider(await audience.seen(context, rolls.next, public=public))
            await rolls.advance()
        for sheet, past in journals.items():
            if past.next and past.at == newest:
                deeds[sheet].append(past.next)
                read += 1
                await past.advance()

    cut_short = scan.cut_short or read >= MOST_DEEDS
    start = since if since and not cut_short else start or int(time.time()) - BREAK_HOURS * 3600
    party = []
    for sheet, found in deeds.items():
        if found and (who := await sheets.get(context.reader, sheet)):
            party.append(fared(who, found[::-1]))
    # A fight or a clock may have been the first thing of the evening.
    leeway = start if since else start - BREAK_HOURS * 3600 // 2
    turned = [each for each in await clocks.visible(context) if each.at >= leeway]
    return Recap(
        start,
        best.count,
        best.chosen(),
        tuple(each for each in party if each.is_eventful),
        tuple(await fights.ended_since(context.reader, channels, start)),
        await _fight_here(context),
        tuple(each.progress for each in turned if not (public and each.progress.hidden)),
        0 if cut_short else newest,
        cut_short,
    )


async def _fight_here(context: Context) -> PastFight | None:
    if fight := await fights.get(context.reader, context.caller.channel):
        fighters = await sheets.fighting_in(context.reader, context.caller.channel)
        return PastFight(fight.clock.round, tuple(each.name for each in fighters if each.npc))
    return None
