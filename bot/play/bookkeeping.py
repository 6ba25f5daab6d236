"""Damage, healing, counters and rests."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from bot.dice.names import name_key
from bot.dice.plain import make_plain
from bot.dice.results import Result
from bot.dice.tree import Frozen
from bot.games.planning import plan_amount
from bot.games.registry import game_of
from bot.markup import code, escape, tidy_name
from bot.play import audience, characters, ledger, rolling
from bot.play.ledger import Done
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.changes import Adjust, Change, Raise, SetTrack, Shift, apply
from bot.sheets.character import Character, Gauge
from bot.sheets.pairs import Pair
from bot.sheets.sheet import EFFECT
from bot.sheets.values import assign, value_name

_REFILL = ("max", "full", "all")
_OUT_OF = re.compile(r"=? *(-?[0-9]+ */ *[0-9]+)")
_Propose = Callable[[Character, int], Sequence[Change]]


class Booked(Frozen, frozen=True):
    done: Done
    amounts: tuple[Result, ...]
    secret: bool
    """An amount was read from a hidden sheet."""


async def _book(
    table: Table, title: str, names: str | None, amount: str, propose: _Propose
) -> Booked:
    """The amount is rolled once for all, unless it reads names: those are each character's own."""
    targets = await characters.find_several(table, names, "change")
    checks = []
    for each in targets:
        scope = await rolling.scope_for(table, each, [amount])
        job = partial(plan_amount, amount, scope)
        checks.append(await rolling.plan_in_turn(job, [amount], scope))
    if not names and "#" not in amount:
        await _refuse_names_in(table, checks[0].comment)
    if len(set(checks)) > 1:
        checks = [replace(c, comment=each.name) for c, each in zip(checks, targets, strict=True)]
    distinct = list(dict.fromkeys(checks))
    results = await rolling.throw_in_turn(table, distinct)
    totals = {
        each.id: results[distinct.index(c)].total for c, each in zip(checks, targets, strict=True)
    }
    done = await ledger.change(table, title, totals, lambda who: propose(who, totals[who.id]))
    if checks[0].left.dice:
        record = replace(rolling.record_of(table, results, None), who=f"{table.seat.name}: {title}")
        table.house.log.add(replace(record, to="me") if done.has_secrets else record)
    secret = await audience.hidden_among(table, audience.sheets_in(results), public=True)
    return Booked(done, results, bool(secret))


async def _refuse_names_in(table: Table, words: str) -> None:
    """`3 to Brand` must not fall on the user's own character."""
    for word in name_key(words).split()[:6]:
        named = await characters.matching(table, word, "target") if len(word) > 2 else []
        if "<@" in words or any(name_key(each.name).split()[0] == word for each in named):
            raise Refusal(
                f"{code(words)} seems to name someone. Say who it is for in the `character` "
                "option, or put `#` before a comment."
            )


async def harm(table: Table, names: str | None, amount: str, *, healing: bool) -> Booked:
    plain = make_plain(amount).lower()
    if plain.startswith("-"):
        raise Refusal(
            "Give the amount without a minus: `/damage` takes away and `/heal` gives back."
        )

    def propose(character: Character, total: int) -> list[Change]:
        game = game_of(character)
        return (game.heal if healing else game.damage)(character, max(0, total))

    if healing and plain in _REFILL:
        return await _book(
            table, "Healing", names, "0", lambda who, _: _refilled(who, who.rules.health)
        )
    return await _book(table, "Healing" if healing else "Damage", names, amount, propose)


async def track(table: Table, names: str | None, counter: str, change: str) -> Booked:
    plain = make_plain(change)
    if plain.lower().lstrip("= ") in _REFILL:
        return await _book(table, "Track", names, "0", lambda who, _: _refilled(who, counter))
    if out_of := _OUT_OF.fullmatch(plain):

        def set_both(who: Character, _: int) -> Sequence[Change]:
            return assign(who, f'"{_counter_called(who, counter)}" {out_of[1]}').changes

        return await _book(table, "Track", names, "0", set_both)
    sign = plain[:1]
    if sign not in ("+", "-", "="):
        ways = [code(each + plain, 30) for each in "+-="]
        raise Refusal(f"Say which way: {ways[0]} adds, {ways[1]} spends, and {ways[2]} sets it.")

    def propose(character: Character, total: int) -> list[Change]:
        name = _counter_called(character, counter)
        gauge = character.gauge(name)
        return _moved(
            character, gauge, total - gauge.current if sign == "=" else total, sign == "="
        )

    return await _book(table, "Track", names, plain.removeprefix("="), propose)


def _refilled(character: Character, counter: str) -> list[Change]:
    gauge = character.gauge(name := _counter_called(character, counter))
    if gauge.maximum is None or not character.is_track(name):
        raise Refusal(
            f"{code(name)} has no maximum. Set one with {code(f'/sheet set {name} 5/5')}."
        )
    return _moved(character, gauge, gauge.maximum - gauge.current, exactly=True)


def _moved(character: Character, gauge: Gauge, by: int, exactly: bool) -> list[Change]:
    name, game = gauge.name, game_of(character)
    if name == character.rules.health and gauge.current + by <= (gauge.maximum or 0):
        return game.heal(character, by) if by > 0 else game.damage(character, -by)
    # `Gold 50` is a plain number, and 50 is no maximum of it.
    if character.is_set(name) and not character.is_track(name):
        return [Raise(character.id, name, by)]
    if exactly:
        return [SetTrack(character.id, name, gauge.current + by)]
    return [Shift(character.id, name, by, cost=True)]


def _counter_called(character: Character, typed: str) -> str:
    typed = tidy_name(make_plain(typed))
    quoted = re.fullmatch('"(.+)"', typed)
    name = value_name(
        character, Pair(quoted[1] if quoted else typed or "?", "", quoted=bool(quoted))
    )
    is_item = character.role(name) == "item"
    if (character.rules.rule_for(name) or is_item) and not character.is_track(name):
        raise Refusal(
            f"{code(name)} is not one of {escape(character.name)}'s counters. Change it with "
            f"`{'/item' if is_item else '/sheet set'}`."
        )
    return name


async def rest(table: Table, names: str | None, rounds: int, *, heal: bool) -> Done:
    def propose(character: Character) -> list[Change]:
        # Effects go first, since they may be holding a maximum up.
        passing: list[Change] = [
            Adjust(character.id, EFFECT, effect.name, -rounds)
            for effect in character.sheet.all(EFFECT)
            if effect.amount
        ]
        rested, _ = apply(character, passing)
        return passing + game_of(character).rest(rested, heal=heal)

    targets = await characters.find_several(table, names, "change")
    return await ledger.change(table, "Rest", [each.id for each in targets], propose)
