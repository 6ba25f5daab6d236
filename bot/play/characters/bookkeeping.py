"""Damage, healing, counters and rests."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bot.core import spoken, workload
from bot.core.markup import tidy_name
from bot.core.message import Message, declared, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.tree import Check
from bot.play.campaign import seating
from bot.play.campaign.goods import stash
from bot.play.characters import finding, ledger, targets
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.play.procedures import offers
from bot.play.procedures.offers import Booked
from bot.play.rolls import effort, rolling
from bot.rules.game import REST
from bot.rules.helplessness import ALLOWED, allowance
from bot.rules.orders import Changes, Count, Damage, Heal, Order, Rest
from bot.rules.planning.planner import plan_amount
from bot.sheets.as_typed.belongings import rounds_in
from bot.sheets.as_typed.pairs import Pair
from bot.sheets.as_typed.values import value_name, without_accents
from bot.sheets.character import WHOLE, Character
from bot.sheets.sheet import RESTS, TRACK
from bot.sheets.sheet_game import Resting

_REFILL = ("max", "full", "all")
_OUT_OF = re.compile(r"=? *(-?[0-9]{1,15}) */ *([0-9]{1,15})")
_Propose = Callable[[Character, int], Order]


async def ids_for(context: Context, names: str | None, *, or_stash: bool = False) -> list[int]:
    """Whom a command is for. With `or_stash` it may be the stash instead."""
    if or_stash and await stash.is_meant(context, names, if_any=True):
        return [(await stash.find(context, names, "change")).id]
    return await targets.ids_at_hand(context, names)


async def _book(
    context: Context,
    title: Message,
    names: str | None,
    amount: str,
    propose: _Propose,
    typed: str,
    *,
    or_stash: bool = False,
) -> Booked:
    """Roll an amount, and change each named character by it.

    It is rolled once for all, unless it reads names: those are each character's own.
    """
    ids = await ids_for(context, names, or_stash=or_stash)
    if WHOLE.fullmatch(amount):
        return await offers.book(context, title, ids, lambda who: propose(who, int(amount)), typed)
    found = await finding.load_all(context, ids, "target")
    checks = []
    for each in found:
        seen = each if context.may_see(each.sheet) else None
        scope = await rolling.scope_for(context, seen, [amount])
        job = partial(plan_amount, amount, scope)
        checks.append(await rolling.plan_in_turn(job, [amount], scope))
    if not names and "#" not in amount:
        await _refuse_names_in(context, str(checks[0].comment))
    heavy = len(checks) > 1 and effort.is_heavy(checks)
    distinct = await workload.off_loop(lambda: _distinct(checks, found), when=heavy)
    results = await rolling.throw_in_turn(context, distinct)
    amounts = {each.id: results[at % len(results)] for at, each in enumerate(found)}
    booked = await offers.book(
        context, title, ids, lambda who: propose(who, amounts[who.id].total), typed, amounts
    )
    if checks[0].left.dice:
        who = msg("{name}: {title}", name=context.caller.name, title=title)
        record = replace(rolling.record_of(context, results, None), who=who)
        context.services.log.add(replace(record, to="me") if booked.done.has_secrets else record)
    return booked


def _distinct(checks: list[Check], found: list[Character]) -> list[Check]:
    """One check for all, if theirs are the same; otherwise each one's own, under their name."""
    if all(each == checks[0] for each in checks[1:]):
        return checks[:1]
    return [replace(c, comment=each.name) for c, each in zip(checks, found, strict=True)]


async def _refuse_names_in(context: Context, words: str) -> None:
    """Refuse a comment that names someone, so that `3 to Brand` does not hit the user's own."""
    for word in name_key(words).split()[:6]:
        named = await finding.matching(context, word, "target") if len(word) > 2 else []
        if "<@" in words or any(name_key(each.name).split()[0] == word for each in named):
            raise Refusal(
                "{words:code} seems to name someone. Say who it is for in the `character` option, "
                "or put `#` before a comment.",
                words=words,
            )


def _says_refill(plain: str) -> bool:
    return plain in _REFILL or (plain.isalpha() and bool(spoken.meaning("amounts", plain)))


async def harm(context: Context, names: str | None, amount: str, *, healing: bool) -> Booked:
    plain = make_plain(amount).lower()
    if plain.startswith("-"):
        raise Refusal(
            "Give the amount without a minus: `/damage` takes away and `/heal` gives back."
        )

    def propose(character: Character, total: int) -> Order:
        return (Heal if healing else Damage)(max(0, total))

    title = msg("Healing" if healing else "Damage")
    if healing and _says_refill(plain):
        return await _book(context, title, names, "0", lambda who, _: _full_health(who), plain)
    return await _book(context, title, names, amount, propose, amount)


def _full_health(who: Character) -> Order:
    health = who.rules.track_rule(who.rules.health)
    return Count(health.name, to=health.floor) if health.rises else Count(health.name, refill=True)


async def track(
    context: Context, names: str | None, counter: str, change: str, rests: bool | None = None
) -> Booked:
    plain = make_plain(change)
    out_of, refill = _OUT_OF.fullmatch(plain), _says_refill(plain.lower().lstrip("= "))
    sign = "" if out_of or refill else plain[:1]
    if not plain and rests is None:
        raise Refusal("Give a `change`: `+3` adds, `-3` spends, `=3` sets it and `max` refills it.")
    if sign not in ("", "+", "-", "="):
        raise Refusal(
            "Say which way: {adds:code30} adds, {spends:code30} spends, and {sets:code30} sets it.",
            adds=f"+{plain}",
            spends=f"-{plain}",
            sets=f"={plain}",
        )

    def propose(character: Character, total: int) -> Order:
        order = Count(_counter_called(character, counter), refill=refill, rests=rests)
        if out_of:
            return replace(order, to=int(out_of[1]), maximum=int(out_of[2]))
        return (
            replace(order, to=total) if sign == "=" else replace(order, by=total if sign else None)
        )

    amount, typed = plain.removeprefix("=") if sign else "0", f"{counter} {plain}".strip()
    return await _book(context, msg("Track"), names, amount, propose, typed, or_stash=True)


def _counter_called(character: Character, typed: str) -> str:
    typed = tidy_name(make_plain(typed))
    quoted = re.fullmatch('"(.+)"', typed)
    found = [] if quoted or character.vocabulary.same(typed) else without_accents(character, typed)
    pair = Pair(quoted[1] if quoted else typed or "?", "", quoted=bool(quoted))
    name = value_name(character, Pair(found[0], "") if len(found) == 1 else pair)
    is_item = character.role(name) == "item"
    if (character.rules.rule_for(name) or is_item) and not character.is_track(name):
        raise Refusal(
            "{name:code} is not one of {who}'s counters. Change it with {command}.",
            name=name,
            who=character.name,
            command=character.command("item" if is_item else "sheet set"),
        )
    return name


async def rest(context: Context, names: str | None, time: str | None, *, heal: bool) -> Booked:
    """Let time pass, by default for each one's full rest."""
    rounds = rounds_in(time) if time else 0

    def resting(who: Character) -> Resting:
        needed = context.games[who.game.key].full_rest(context.house_rules)
        return Resting(rounds or needed, (rounds or needed) >= needed, heal)

    ids = await ids_for(context, names)
    booked = await offers.book(
        context, msg("Rest"), ids, lambda who: Rest(resting(who)), time or ""
    )
    notes: dict[Message, int] = {}
    for who, _ in booked.done.changed:
        game = context.games[who.game.key]
        notes |= dict.fromkeys(game.after_rest(who, resting(who)), who.id)
        if not resting(who).is_full and any(map(who.rests, _not_full(who))):
            full = game.rule(context.house_rules, REST)
            notes[msg("Only a full rest of {time:code} refills counters.", time=full)] = who.id
    undecided = [(who, name) for who, _ in booked.done.changed for name in _left_by_rest(who)]
    for who, name in undecided[:1]:
        how = who.command("track", name=name, rests="True")
        notes[msg("To have rests refill a counter, say so: {command}.", command=how)] = who.id
    return replace(booked, notes=tuple((id, note) for note, id in notes.items()))


def _not_full(who: Character) -> list[str]:
    return [each.name for each in who.gauges.values() if who.lacking(each)]


def _left_by_rest(who: Character) -> list[str]:
    """Counters that are not full, and that nobody has yet said a rest does or does not refill."""
    return [
        name
        for name in _not_full(who)
        if (entry := who.sheet.entry(TRACK, name)) and RESTS not in entry.data
        if name_key(name) not in who.rules.track_rules and who.gauges[name] != who.health
    ]


async def allow(context: Context, id: int) -> Done:
    """Let someone who cannot act do so for a round. Where there is no GM, their player may."""
    if context.gms:
        context.require_gm(msg("Letting someone act"))
    return await ledger.change(
        context,
        declared(ALLOWED),
        [id],
        lambda who: Changes((allowance(who),)),
        ledger.Source(unchecked=frozenset([id] if await _is_at_table(context, id) else [])),
    )


async def _is_at_table(context: Context, id: int) -> bool:
    """Whether a GM's word goes for a player's character, as it does for anyone playing here."""
    return context.is_gm and any(each.id == id for each in await seating.in_use(context))
