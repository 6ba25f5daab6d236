"""A forgotten modifier, added by the roller or a GM."""

from msgspec.structs import replace

from bot.core import workload
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.rolling.adjusting import adjusted
from bot.dice.rolling.faces import Faces, unshared
from bot.dice.rolling.results import Result
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import effort, rolling
from bot.rules.planning.planner import plan_amount
from bot.store import rolls
from bot.store.records import Adjustment, Record

MAX_ADJUSTMENTS = 5


async def adjustable(context: Context, id: int) -> Record:
    """Fetch a roll, and refuse it unless the caller may adjust it once more."""
    record = await rolling.view(context, id)
    if record.user != context.caller.user and not context.is_gm:
        raise Refusal("Only whoever made that roll, or the GM, can adjust it.")
    if record.times_adjusted >= MAX_ADJUSTMENTS:
        raise Refusal("A roll can be adjusted {most} times.", most=MAX_ADJUSTMENTS)
    return record


async def adjust(context: Context, id: int, seen: int, typed: str, which: str) -> Record:
    """Add a modifier to a logged roll. `seen` is its count of adjustments when the form opened."""
    before = await _as_seen(context, id, seen)
    modifier = await _modifier(context, before, typed)
    chosen = _chosen(which, len(before.results))
    results, thrown = await workload.off_loop(
        lambda: _with_modifier(before, chosen, modifier, unshared(context.services.faces)),
        when=effort.is_heavy(result.check for result in before.results),
    )
    roll = chosen[0] + 1 if len(chosen) < len(results) else 0
    adjustment = Adjustment(modifier, roll, context.caller.user, context.caller.name)
    async with context.transaction() as inside:
        record = await _as_seen(inside, id, seen)
        record = replace(
            record, results=results, thrown=thrown, adjusted=(*record.adjusted, adjustment)
        )
        await rolls.put(inside.writer, record)
        await rolls.leave_trace(inside.writer, context.caller.user)
    return record


async def _as_seen(context: Context, id: int, seen: int) -> Record:
    record = await adjustable(context, id)
    if record.times_adjusted != seen:
        raise Refusal("That roll has just been adjusted. Look at it again first.")
    return record


def _with_modifier(
    record: Record, chosen: range, modifier: int, faces: Faces
) -> tuple[tuple[Result, ...], tuple[Result, ...]]:
    """The record's new `results` and `thrown`."""
    results, thrown = list(record.results), list(record.thrown or record.results)
    dice = sum(map(_faces_in, thrown))
    for at in chosen:
        before = thrown[at]
        results[at], thrown[at] = adjusted(results[at], before, modifier, faces)
        if (added := _faces_in(thrown[at]) - _faces_in(before)) > 0:
            if record.entered:
                raise Refusal(
                    "That calls for a second chance. Enter the roll again with its dice."
                    if thrown[at].second_chances > before.second_chances
                    else "That adds dice to a pool thrown by hand. Enter it again with them."
                )
            dice += added
            if dice > limits.MAX_DICE:
                raise limits.too_many_dice()
    has_set_aside = any(
        _faces_in(whole) > _faces_in(shown) or whole.second_chances > shown.second_chances
        for whole, shown in zip(thrown, results, strict=True)
    )
    return tuple(results), tuple(thrown) if has_set_aside else ()


async def _modifier(context: Context, record: Record, typed: str) -> int:
    character = await finding.load(context, record.sheet) if record.sheet else None
    scope = await rolling.scope_for(context, character)
    check = await rolling.plan_in_turn(lambda: plan_amount(typed, scope), [typed], scope)
    if check.left.dice:
        raise Refusal("The dice stay as they are. Give a number or a name, such as `+2` or `-1`.")
    modifier = rolling.throw(context, [check])[0].total
    if modifier == 0:
        raise Refusal("{typed:code} is 0, so it would change nothing.", typed=typed)
    return modifier


def _chosen(which: str, count: int) -> range:
    typed = make_plain(which)
    if not typed:
        return range(count)
    if typed not in map(str, range(1, count + 1)):
        raise Refusal(
            "Give the number of one roll, from 1 to {last}, or leave it empty for all.", last=count
        )
    return range(int(typed) - 1, int(typed))


def _faces_in(result: Result) -> int:
    return sum(len(throw.faces) for throw in result.throws())
