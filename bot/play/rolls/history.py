"""Looking back over a campaign's rolls, as far as the asker could have seen them."""

from collections.abc import AsyncIterator, Sequence

from bot.core import workload
from bot.core.frozen import Frozen
from bot.play import audience
from bot.play.characters import finding
from bot.play.context import Context
from bot.store.rolls import Record
from bot.store.scanning import NEWEST, Scan

A_PAGE = 8
MOST_SEARCHED = 5_000
MOST_EXPORTED = 20_000
MOST_BYTES = 6_000_000


class Wanted(Frozen, frozen=True):
    """Where, and whose rolls; 0 is anyone's."""

    channels: Sequence[int]
    user: int = 0
    sheet: int = 0


class Page(Frozen, frozen=True):
    records: tuple[Record, ...]
    """Newest first."""
    older: int = 0
    newer: int = 0
    """Where the next page that way starts, or 0 if there is none."""


async def _scan(
    context: Context, wanted: Wanted, most: int, start: int, newer: bool = False
) -> Scan:
    """The channels' rolls, or those of them that the wanted player had a part in."""
    await context.services.log.flush()
    return Scan(
        context.reader,
        channels=wanted.channels,
        user=wanted.user,
        start=start,
        newer=newer,
        most_records=most,
        most_bytes=MOST_BYTES,
    )


async def _visible(context: Context, records: Scan, wanted: Wanted) -> AsyncIterator[Record]:
    if wanted.sheet:
        await finding.load(context, wanted.sheet)
    async for record in records:
        if not audience.may_view(context, record) or (
            wanted.user and not record.is_for(wanted.user)
        ):
            continue
        if record.targets and context.is_gm:
            record = audience.with_targets(record)
        if wanted.sheet in (0, record.sheet, *audience.sheets_in(record.results)):
            yield await audience.seen(context, record, public=False)


@workload.one_at_a_time()
async def page(context: Context, wanted: Wanted, start: int = NEWEST, newer: bool = False) -> Page:
    """Read one page of the rolls older than `start`, or with `newer` those after it."""
    records = await _scan(context, wanted, MOST_SEARCHED, start, newer)
    found: list[Record] = []
    onward = 0
    async for record in _visible(context, records, wanted):
        if len(found) == A_PAGE:
            onward = found[-1].id
            break
        found.append(record)
    if records.cut_short:
        onward = records.reached
    if newer:
        return Page(tuple(reversed(found)), start + 1, onward)
    return Page(tuple(found), onward, 0 if start == NEWEST else start - 1)


@workload.one_at_a_time()
async def export(context: Context, wanted: Wanted, start: int = NEWEST) -> Page:
    records = await _scan(context, wanted, MOST_EXPORTED, start)
    found = tuple([record async for record in _visible(context, records, wanted)])
    return Page(found, records.reached if records.cut_short else 0)
