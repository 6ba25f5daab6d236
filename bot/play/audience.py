"""Taking out of a result what its viewer may not see, before anything words it."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.dice.rolling.results import Result, Rolled, succeeds
from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import Number, Side
from bot.play.context import Context
from bot.rules.procedures.lines import Line, Say, Shown
from bot.store import sheets
from bot.store.records import Adjustment, Record

_UNSEEN = Side(Number(0), "")


def sheets_in(results: Iterable[Result]) -> set[int]:
    found: set[int] = set()
    for result in results:
        found.update(result.check.left.sheets)
        if result.check.right:
            found.update(result.check.right.sheets)
    return found


async def hidden_among(context: Context, ids: Iterable[int], *, public: bool) -> frozenset[int]:
    """The sheets that the user may not see; with `public`, that anyone at all may not."""
    stored = [id for id in ids if id > 0]
    found = await sheets.at_least_headings(context.reader, stored)
    seen = {
        id for id, each in found.items() if (not each.hidden if public else context.may_see(each))
    }
    return frozenset(stored) - seen


def without_target(result: Result) -> Result:
    check = replace(result.check, right=_UNSEEN, difficulty="", comparison=">=", implied=False)
    return Result(replace(check, contest=False), result.left, Rolled(0, ()), None, result.outcome)


def target_only(result: Result) -> Result:
    """What `without_target` takes out."""
    check = replace(result.check, left=_UNSEEN, comment="")
    return replace(result, check=check, left=Rolled(0, ()))


def with_targets(record: Record) -> Record:
    """Put a record's hidden targets back, for a GM."""
    results = tuple(
        replace(
            target,
            check=replace(target.check, left=each.check.left, comment=each.check.comment),
            left=each.left,
        )
        for each, target in zip(record.results, record.targets, strict=True)
    )
    return replace(record, results=results)


def veiled(result: Result, hidden: frozenset[int]) -> Result:
    """Take out of a result what it tells of the hidden sheets.

    A hidden sheet's roll keeps only its total, and a target read from one keeps nothing.
    """
    check = result.check
    if result.second_chances == 2 and not hidden.isdisjoint(sheets_in([result])):
        result = _without_telltale_rolls(result)
    if not hidden.isdisjoint(check.left.sheets):
        side, rolled = _total_only(check.left, result.left)
        result = replace(result, check=replace(check, left=side), left=rolled)
        if (scheme := check.left.scheme) and not check.contest:
            # Beside its total, a degree may tell its skill or its dice, and a margin always does.
            result = replace(result, margin=None if scheme.has_own_margin else result.margin)
            if not scheme.is_discreet and (check.implied or not check.right):
                return Result(replace(result.check, right=None, implied=False), rolled)
        # A named difficulty's DC follows the roller's bonus, so even the verdict would tell.
        if check.difficulty:
            return Result(replace(result.check, right=None, difficulty=""), rolled)
        if not check.contest and not check.implied and check.right:
            return without_target(result)
    if check.right and result.right and not hidden.isdisjoint(check.right.sheets):
        if not check.contest:
            return without_target(result)
        side, rolled = _total_only(check.right, result.right)
        result = replace(result, check=replace(result.check, right=side), right=rolled)
    return result


def _without_telltale_rolls(result: Result) -> Result:
    """Drop a replaced roll that would have stood against the other side's final total.

    Showing it would tell that the other side had a different total then, and so a second chance.
    """
    check, left, right = result.check, result.left, result.right
    assert right
    if left.replaced and succeeds(check, left.replaced, right):
        left = replace(left, replaced=None)
    if right.replaced and not succeeds(check, left, right.replaced):
        right = replace(right, replaced=None)
    return replace(result, left=left, right=right)


def _total_only(side: Side, rolled: Rolled) -> tuple[Side, Rolled]:
    mishaps = tuple(flag for flag in rolled.flags if side.mishap and flag == side.mishap.name)
    degree = rolled.degree if side.scheme and side.scheme.is_discreet else ""
    # An empty scheme keeps only that a contest did not go by the totals.
    scheme = Scheme(contest=1) if side.is_scored else None
    unseen = replace(_UNSEEN, counts=side.counts, pool=side.pool, scheme=scheme)
    return unseen, Rolled(rolled.total, (), 0, mishaps, degree=degree)


def veiled_line(line: Line, hidden: frozenset[int], is_gm: bool) -> Line | None:
    if isinstance(line, Shown):
        result = without_target(line.result) if line.secret_target and not is_gm else line.result
        return replace(line, result=veiled(result, hidden))
    return veiled_say(line, hidden, is_gm)


def veiled_say(line: Say | None, hidden: frozenset[int], is_gm: bool) -> Say | None:
    while line and ((line.gm_only and not is_gm) or not hidden.isdisjoint(line.about)):
        line = line.otherwise
    return line


def may_view(context: Context, record: Record) -> bool:
    if not record.secret:
        return True
    is_roller = record.user == context.caller.user
    return (is_roller and record.to != "blind") or context.caller.is_among(record.gms)


async def seen(context: Context, record: Record, *, public: bool) -> Record:
    """A record that the viewer may view, without what it tells of hidden sheets."""
    ids = sheets_in(record.results)
    return veiled_record(record, await hidden_among(context, ids, public=public)) if ids else record


def veiled_record(record: Record, hidden: frozenset[int]) -> Record:
    if not hidden or hidden.isdisjoint(sheets_in(record.results)):
        return record
    results = tuple(veiled(result, hidden) for result in record.results)
    blank = (Adjustment(),) * record.times_adjusted
    return replace(record, results=results, texts=(), thrown=(), adjustments=(), adjusted=blank)
