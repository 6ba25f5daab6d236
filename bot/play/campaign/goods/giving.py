"""Giving: things leave one sheet and reach others in a single deed."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.play.campaign.goods import stash
from bot.play.characters import finding, ledger, targets
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.play.rolls import rolling
from bot.rules.orders import Exchange
from bot.rules.planning.planner import plan_amount
from bot.sheets.character import Character
from bot.sheets.goods import moving, wishes
from bot.sheets.goods.wishes import Wish
from bot.sheets.sheet import Entry, Sheet

NOWHERE = "nowhere"
"""As the giver, for a GM's loot."""
_ME = "me"


class Given(Frozen, frozen=True):
    done: Done
    giver: Sheet | None
    receivers: tuple[Sheet, ...]
    share: tuple[Entry, ...]
    """What each receiver got."""
    left: tuple[Entry, ...]
    """What could not be shared evenly. It stays with the giver; of loot, it goes in the stash."""
    rolled: tuple[Result, ...]


async def give(
    context: Context, what: str | Sequence[Wish], to: str, source: str | None = None
) -> Given:
    """Several receivers share evenly. A giver who is among them keeps their own share."""
    async with context.transaction() as inside:
        giver = await _giver(inside, source)
        receivers = await _receivers(inside, to)
        if giver and [each.id for each in receivers] == [giver.id]:
            raise Refusal("{who} has that already. Name someone else in `to`.", who=giver)
        heavy = any(each and each.is_heavy for each in (giver, *receivers))
        wished = await workload.off_loop(lambda: _read(context, what, giver), when=heavy)
        wished, rolled = await _thrown(inside, wished)
        seen = [each for each in receivers if context.may_see(each.sheet)]
        lots = await workload.off_loop(lambda: _lots(giver, seen, wished), when=heavy)
        share = moving.summed(replace(it, amount=it.amount // len(receivers)) for it in lots)
        left = moving.summed(replace(it, amount=it.amount % len(receivers)) for it in lots)
        if not share and (giver or not left):
            raise Refusal(
                "That is too little to share among {count}. Give it to one, or to `stash`."
                if left
                else "That comes to nothing, so nothing was given.",
                count=len(receivers),
            )
        gains = [(who, share) for who in receivers if share and not (giver and who.id == giver.id)]
        if left and giver is None:
            gains.append((await stash.opened(inside), left))
        orders = await workload.off_loop(lambda: _orders(giver, gains), when=heavy)
        title, anyones = _title(giver, receivers), ledger.Source(unchecked=frozenset(orders))
        done = await ledger.change(inside, title, orders, lambda who: orders[who.id], anyones)
    if rolled:
        who = msg("{name}: {title}", name=context.caller.name, title=title)
        record = replace(rolling.record_of(context, rolled, None), who=who)
        context.services.log.add(replace(record, to="me") if done.has_secrets else record)
    return Given(
        done,
        giver.sheet if giver else None,
        (*(it.sheet for it in receivers),),
        share,
        left,
        rolled,
    )


async def giver_shown(context: Context, source: str | None) -> Character | None:
    """The giver to look at, without a change to anything."""
    if await stash.is_meant(context, source):
        return await stash.shown(context)
    return await finding.find(context, source, "change")


async def _giver(context: Transaction, source: str | None) -> Character | None:
    if await stash.is_meant(context, source):
        return await stash.opened(context)
    if name_key(source or "") == NOWHERE and not await finding.is_anyone_called(context, NOWHERE):
        context.require_gm(msg("Giving loot from nowhere"))
        return None
    if not source and context.is_gm and not await finding.active(context):
        return None
    return await finding.find(context, source, "change")


async def _receivers(context: Transaction, to: str) -> list[Character]:
    if not to.strip(" ,;"):
        raise Refusal("Say whom it is for: a character, `stash` or `party`.")
    if await stash.is_meant(context, to):
        return [await stash.opened(context)]
    if name_key(to) == _ME and not await finding.is_anyone_called(context, _ME):
        return [await finding.find(context, None, "change")]
    return await finding.load_all(context, await targets.ids_at_hand(context, to), "target")


def _read(context: Context, what: str | Sequence[Wish], giver: Character | None) -> list[Wish]:
    if not isinstance(what, str):
        return list(what)
    nobody = context.games.character(Sheet(NOWHERE, context.games.freeform.key))
    return wishes.read(what, giver or nobody, is_loot=giver is None)


async def _thrown(context: Context, wished: list[Wish]) -> tuple[list[Wish], tuple[Result, ...]]:
    """The wishes with their dice thrown, and those rolls."""
    if not any(each.dice for each in wished):
        return wished, ()
    scope = context.scope(None, {})
    named = len(wished) > 1
    checks = [
        replace(plan_amount(it.dice, scope), comment=it.name * named) for it in wished if it.dice
    ]
    rolled = await rolling.throw_in_turn(context, checks)
    totals = (max(0, each.total) for each in rolled)
    return [Wish(it.name, next(totals)) if it.dice else it for it in wished], rolled


def _lots(giver: Character | None, seen: list[Character], wished: list[Wish]) -> tuple[Entry, ...]:
    if giver is None:
        return moving.summed(wishes.loot_for(seen, wished))
    lots = moving.summed(wishes.lots_from(giver, wished))
    for lot in moving.taken(lots):  # All of it must be there, though some may stay.
        moving.change_for(giver, lot)
    return lots


def _orders(
    giver: Character | None, gains: list[tuple[Character, tuple[Entry, ...]]]
) -> dict[int, Exchange]:
    moves = {giver.id: moving.taken(lot for _, lots in gains for lot in lots)} if giver else {}
    moves |= {who.id: moving.placed(who, lots) for who, lots in gains}
    return {id: Exchange(lots, len(moves)) for id, lots in moves.items()}


def _title(giver: Character | None, receivers: list[Character]) -> Message:
    """It is in the log of everyone concerned, so it names no hidden NPC."""
    if giver is None or giver.sheet.hidden:
        return msg("Loot")
    if len(receivers) > 1:
        return msg("Shared by {giver}", giver=giver)
    if receivers[0].sheet.hidden:
        return msg("Given by {giver}", giver=giver)
    return msg("{giver} to {who}", giver=giver, who=receivers[0])
