"""The campaign's stash: a sheet that nobody owns, and that only the commands which ask here find.

A channel that joins a campaign keeps its own until the campaign's is next changed, and the two are
shown as one meanwhile. So joining loses nothing, and neither does undoing that.
"""

from collections.abc import Sequence

from bot.core import workload
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.characters import finding, ledger, rights
from bot.play.context import Context, Transaction
from bot.rules.actions import Need
from bot.rules.orders import Exchange
from bot.sheets import limits
from bot.sheets.changing.applying import apply
from bot.sheets.character import Character
from bot.sheets.goods import holdings, moving
from bot.sheets.sheet import STASH_OWNER, Sheet
from bot.store import sheets

WORD = "stash"
EXACTLY = "#0"
"""Means the stash, whatever any character is called."""
_WORDS = (WORD, "the stash", "party stash")
_NAME = "Stash"


async def headings(context: Context) -> list[Sheet]:
    """The stashes that belong here. The campaign's own is first, if it has one yet."""
    every = await sheets.owned_by(context.reader, STASH_OWNER)
    here = [each for each in every if each.home in context.homes]
    return sorted(here, key=lambda each: each.home != context.campaign)


async def is_meant(context: Context, typed: str | None, *, if_any: bool = False) -> bool:
    """Whether a name means the stash. A character called so at this table comes first.

    With `if_any`, so does one elsewhere, until there is a stash here.
    """
    if typed == EXACTLY:
        return True
    if name_key(typed or "") not in _WORDS:
        return False
    anywhere = if_any and not await headings(context)
    return not await finding.is_anyone_called(context, typed or "", anywhere=anywhere)


async def word_for(context: Context) -> list[str]:
    """What to suggest for it."""
    for word in () if context.alone else _WORDS:
        if await is_meant(context, word):
            return [word]
    return []


async def find(context: Context, typed: str | None, need: Need) -> Character:
    """As `finding.find`, for a command that can work on the stash too."""
    if not await is_meant(context, typed, if_any=True):
        return await finding.find(context, typed, need)
    if need == "change":
        async with context.transaction() as inside:
            return await opened(inside)
    if found := await shown(context):
        return found
    raise Refusal("The stash is empty. Put something in with `/give to:stash`.")


async def shown(context: Context) -> Character | None:
    """All that is here, as one sheet to look at."""
    found = await finding.load_all(context, (each.id for each in await headings(context)))
    if len(found) < 2:
        return next(iter(found), None)

    def pooled() -> Character:
        whole = found[0]
        for other in found[1:]:
            whole = apply(whole, _pouring(other, whole)[whole.id].changes(whole))[0]
        return whole

    return await workload.off_loop(pooled, when=_is_heavy(found))


async def as_shown(context: Context, who: Character) -> Character:
    """Any character as it is, and a stash with those of the channels that have joined it."""
    is_here = who.sheet.is_stash and who.sheet.home in context.homes
    return (await shown(context) if is_here else None) or who


async def opened(context: Transaction) -> Character:
    """The campaign's own, ready to be changed. The user must be in the party, or its GM."""
    if context.alone:
        raise Refusal("A stash is shared by a party, so it only works inside a server.")
    new = Sheet(_NAME, context.games.freeform.key, owner=STASH_OWNER, home=context.campaign)
    await rights.require_control(context, new)
    found = await headings(context)
    if not found or found[0].home != context.campaign:
        found.insert(0, await context.writer.at_once(lambda sql: sheets.insert(sql, new)))
    own = await finding.load(context, found[0].id)
    for heading in found[1:]:
        own = await _pour(context, await finding.load(context, heading.id), own)
    return own


def _pouring(source: Character, into: Character) -> dict[int, Exchange]:
    """What does not fit stays behind until there is room."""
    lots = holdings.goods(source)[: max(0, limits.MAX_ENTRIES - len(into.sheet.entries))]
    return {
        source.id: Exchange(moving.taken(lots), 2),
        into.id: Exchange(moving.placed(into, lots), 2),
    }


async def _pour(context: Transaction, source: Character, into: Character) -> Character:
    orders = await workload.off_loop(lambda: _pouring(source, into), when=_is_heavy([source, into]))
    if not orders[source.id].lots:
        return into
    title, by_rules = msg("Stashes joined"), ledger.Source(by_the_rules=True)
    done = await ledger.change(context, title, orders, lambda who: orders[who.id], by_rules)
    return done.changed[-1][0]


def _is_heavy(found: Sequence[Character]) -> bool:
    return any(each.is_heavy for each in found)
