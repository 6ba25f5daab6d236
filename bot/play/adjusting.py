"""A forgotten modifier, added by the roller or a GM."""

from msgspec.structs import replace

from bot.dice.adjusting import adjusted
from bot.dice.plain import make_plain
from bot.dice.results import Result
from bot.games.planning import plan_amount
from bot.markup import code
from bot.play import characters, rolling
from bot.play.table import Table
from bot.refusal import Refusal
from bot.store import rolls
from bot.store.rolls import Record

MAX_ADJUSTMENTS = 5


async def adjustable(table: Table, id: int) -> Record:
    record = await rolling.view(table, id)
    if record.user != table.seat.user and not table.is_gm:
        raise Refusal("Only whoever made that roll, or the GM, can adjust it.")
    if len(record.adjustments) >= MAX_ADJUSTMENTS:
        raise Refusal(f"A roll can be adjusted {MAX_ADJUSTMENTS} times.")
    return record


async def adjust(table: Table, id: int, seen: int, typed: str, which: str) -> Record:
    """`seen` is how many adjustments it had when the form was opened."""
    async with table.transaction() as inside:
        record = await adjustable(inside, id)
        if len(record.adjustments) != seen:
            raise Refusal("That roll has just been adjusted. Look at it again first.")
        modifier = await _modifier(inside, record, typed)
        results, thrown = list(record.results), list(record.thrown or record.results)
        chosen = _chosen(which, len(results))
        for at in chosen:
            results[at] = adjusted(results[at], thrown[at], modifier, table.house.faces)
            if _faces_in(results[at]) > _faces_in(thrown[at]):
                if record.entered:
                    raise Refusal(
                        "That adds dice to a pool thrown by hand. Enter it again with them."
                    )
                thrown[at] = results[at]
        where = f" on roll {chosen[0] + 1}" * (len(chosen) < len(results))
        note = f"{modifier:+}{where} by {table.seat.name}".replace(
            "-", "−", 1 if modifier < 0 else 0
        )
        record = replace(
            record, results=(*results,), thrown=(*thrown,), adjustments=(*record.adjustments, note)
        )
        await rolls.put(inside.writer, record)
    return record


async def _modifier(table: Table, record: Record, typed: str) -> int:
    character = await characters.load(table, record.sheet) if record.sheet else None
    check = plan_amount(typed, await rolling.scope_for(table, character))
    if check.left.dice:
        raise Refusal("The dice stay as they are. Give a number or a name, such as `+2` or `-1`.")
    modifier = rolling.throw(table, [check])[0].total
    if modifier == 0:
        raise Refusal(f"{code(typed)} is 0, so it would change nothing.")
    return modifier


def _chosen(which: str, count: int) -> range:
    typed = make_plain(which)
    if not typed:
        return range(count)
    if typed not in map(str, range(1, count + 1)):
        raise Refusal(f"Give the number of one roll, from 1 to {count}, or leave it empty for all.")
    return range(int(typed) - 1, int(typed))


def _faces_in(result: Result) -> int:
    return sum(len(throw.faces) for throw in result.throws())
