"""Typed bookkeeping: done at once where the user controls the sheet, and offered where not."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.play import audience
from bot.play.characters import finding, ledger, rights
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.play.procedures import runner
from bot.play.procedures.runner import Played
from bot.rules.orders import Count, Damage, Order, is_heavy, waiting
from bot.rules.procedures.offering import Offering
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Ordered
from bot.sheets.character import Character

OrderFor = Callable[[Character], Order]
Notes = list[tuple[int, Message]]


class Booked(Frozen, frozen=True):
    done: Done
    amounts: tuple[Result, ...] = ()
    """Empty for a plain number, which needs no rolling."""
    secret: bool = False
    """An amount was read from a hidden sheet."""
    notes: tuple[tuple[int, Message], ...] = ()
    """What the game says of the damage, by sheet."""
    offered: Played | None = None
    """What waits for other people's Apply."""


async def book(
    context: Context,
    title: Message,
    ids: Sequence[int],
    order_for: OrderFor,
    typed: str = "",
    amounts: Mapping[int, Result] = {},
) -> Booked:
    """Change some and make an offer to the rest, or refuse and do neither.

    `typed` says in an offer what was asked for. `amounts` are the rolls for it, by sheet.
    """
    others = [each.id for each in await rights.not_controlled(context, ids)]
    own = [id for id in ids if id not in others]
    read = audience.sheets_in(amounts.values())
    secret = bool(read and await audience.hidden_among(context, read, public=True))
    notes: Notes = []
    async with context.transaction() as inside:
        cast = await finding.load_all(inside, others, "target")
        said: Notes = []
        changes = tuple([await _offer(inside, who, order_for, said) for who in cast])
        done = await ledger.change(
            inside, title, own, lambda who: _assessed(context, who, order_for(who), notes)
        )
        offered = None
        if cast:
            heading = _heading(context, title, "" if secret else typed)
            step = Offering(heading, changes, _rolls_of(others, amounts), tuple(said), secret)
            offered = await runner.start(inside, step, cast)
    return Booked(done, _rolls_of(own, amounts), secret, tuple(notes), offered)


def _heading(context: Context, title: Message, typed: str) -> Message:
    what = msg("{title} {typed:code200}", title=title, typed=typed) if typed else title
    return msg("{what}, from **{name}**", what=what, name=context.caller.name)


def _rolls_of(ids: Sequence[int], amounts: Mapping[int, Result]) -> tuple[Result, ...]:
    """A roll that is for several of them comes once."""
    return tuple({id(amounts[each]): amounts[each] for each in ids if each in amounts}.values())


async def _offer(context: Context, who: Character, order_for: OrderFor, notes: Notes) -> Ordered:
    """An order that could not be carried out is refused now, unless that would tell of a secret."""
    if context.may_see(who.sheet):
        order = _assessed(context, who, order_for(who), notes)
        job = partial(_try_out, who, order)
        await workload.off_loop(job, when=who.is_heavy or is_heavy(order))
        return waiting(who.id, order)
    order = order_for(Character(replace(who.sheet, entries=()), who.game))
    try:
        return waiting(who.id, _assessed(context, who, order, notes))
    except Refusal:  # Its GM is told why, on applying it.
        return waiting(who.id, order)


def _try_out(who: Character, order: Order) -> None:
    apply(who, order.changes(who))


def _assessed(context: Context, who: Character, order: Order, notes: Notes) -> Order:
    """An order that does damage, with what its game's dice and house rules make of that."""
    if not isinstance(order, Damage | Count):
        return order
    amount = order.amount if isinstance(order, Damage) else order.damage_to(who)
    game, roller = context.games[who.game.key], Roller(context.services.faces)
    found = game.assess(who, amount, context.house_rules, roller, exact=isinstance(order, Count))
    notes.extend((who.id, note) for note in found.notes)
    if isinstance(order, Damage):
        return Damage(found.amount, found.facts)
    return replace(order, facts=found.facts)
