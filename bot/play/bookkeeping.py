"""Damage, healing, counters and rests."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.dice.plain import make_plain
from bot.dice.tree import Frozen
from bot.games.planning import plan_amount
from bot.games.registry import game_of
from bot.markup import code, escape, tidy_name
from bot.play import audience, characters, ledger, rolling
from bot.play.ledger import Done
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.changes import Adjust, Change, SetTrack, Shift, apply
from bot.sheets.character import Character
from bot.sheets.pairs import Pair
from bot.sheets.sheet import EFFECT
from bot.sheets.values import value_name
from bot.store.rolls import Record


class Booked(Frozen, frozen=True):
    done: Done
    record: Record
    """The amount, as it was rolled."""
    secret: bool
    """The amount was read from a hidden sheet."""


async def _book(
    table: Table,
    title: str,
    targets: Sequence[Character],
    amount: str,
    propose: Callable[[Character, int], list[Change]],
) -> Booked:
    """The amount is rolled once for all, with the names of the user's own character."""
    roller = await characters.active(table) or targets[0]
    check = plan_amount(amount, await rolling.scope_for(table, roller, [amount]))
    (result,) = rolling.throw(table, [replace(check, comment=check.comment or title.lower())])
    done = await ledger.change(
        table, title, [each.id for each in targets], lambda who: propose(who, result.total)
    )
    record = rolling.record_of(table, (result,), None)
    if check.left.dice:
        table.house.log.add(replace(record, to="me") if done.has_secrets else record)
    secret = await audience.hidden_among(table, check.left.sheets, public=True)
    return Booked(done, record, bool(secret))


async def harm(table: Table, names: str | None, amount: str, *, healing: bool) -> Booked:
    if make_plain(amount).startswith("-"):
        raise Refusal(
            "Give the amount without a minus: `/damage` takes away and `/heal` gives back."
        )

    def propose(character: Character, total: int) -> list[Change]:
        game = game_of(character)
        return (game.heal if healing else game.damage)(character, max(0, total))

    targets = await characters.find_several(table, names, "change")
    return await _book(table, "Healing" if healing else "Damage", targets, amount, propose)


async def track(table: Table, names: str | None, counter: str, change: str) -> Booked:
    sign, amount = (plain := make_plain(change))[:1], plain[1:]
    refill = plain.lower() in ("max", "full", "=max")
    if not refill and sign not in ("+", "-", "="):
        ways = [code(each + plain, 30) for each in "+-="]
        raise Refusal(f"Say which way: {ways[0]} adds, {ways[1]} spends, and {ways[2]} sets it.")

    def propose(character: Character, total: int) -> list[Change]:
        name = _counter_called(character, counter)
        gauge, game = character.gauge(name), game_of(character)
        if refill and gauge.maximum is None:
            raise Refusal(
                f"{code(name)} has no maximum. Set one with {code(f'/sheet set {name} 5/5')}."
            )
        to = (gauge.maximum or 0) if refill else total
        by = to - gauge.current if refill or sign == "=" else max(0, total) * int(sign + "1")
        if name == character.rules.health and gauge.current + by <= (gauge.maximum or 0):
            return game.heal(character, by) if by > 0 else game.damage(character, -by)
        if refill or sign == "=":
            return [SetTrack(character.id, name, to)]
        return [Shift(character.id, name, by, cost=True)]

    targets = await characters.find_several(table, names, "change")
    return await _book(table, "Track", targets, "0" if refill else amount, propose)


def _counter_called(character: Character, typed: str) -> str:
    typed = tidy_name(make_plain(typed))
    quoted = re.fullmatch('"(.+)"', typed)
    name = value_name(
        character, Pair(quoted[1] if quoted else typed or "?", "", quoted=bool(quoted))
    )
    declared = character.rules.rule_for(name) or character.role(name) in ("skill", "item")
    if declared and not character.is_track(name):
        command = "/item" if character.role(name) == "item" else "/sheet set"
        raise Refusal(
            f"{code(name)} is not one of {escape(character.name)}'s counters. Change it with "
            f"`{command}`."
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
