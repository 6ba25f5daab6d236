"""Judging a roll by its scheme: its flags, its degree, and who wins a contest."""

from bot.dice.arithmetic import margin_of, outcome_of
from bot.dice.rolling.results import Result, Rolled
from bot.dice.schemes.facts import Facts, facts_of, reader, readers_of, whole
from bot.dice.schemes.scheme import MARGIN, TARGET, TOTAL, VALUE, Degree, Scheme
from bot.dice.tree import Check, Outcome, Side


def facts_about(side: Side, scheme: Scheme, rolled: Rolled, target: int | None) -> Facts:
    attempt = rolled.attempts[rolled.kept]
    facts = facts_of(readers_of(scheme).formulas, side.given, attempt.throws, attempt.sums)
    facts[VALUE], facts[TOTAL] = attempt.sums[-1], rolled.total
    if target is not None:
        facts[TARGET] = target
    return facts


def _read(scheme: Scheme, rolled: Rolled, facts: Facts) -> tuple[Rolled, Degree | None]:
    """Add the flags and the degree. With no target, it stops at the first degree that needs one."""
    readers, flags, counts, found = readers_of(scheme), rolled.flags, rolled.counts, None
    for flag, times_of in zip(scheme.flags, readers.flags, strict=True):
        if (times := times_of(facts)) >= 1 and flag.name not in flags:
            flags += (flag.name,)
            counts += ((flag.name, whole(times)),) if times >= 2 else ()
    for degree, holds in zip(scheme.degrees, readers.degrees, strict=True):
        if degree.needs_target and TARGET not in facts:
            break
        if holds(facts):
            found = degree
            if degree.times != 1 and (times := reader(degree.times)(facts)) >= 2:
                counts += ((degree.name, whole(times)),)
            break
    name = found.name if found else ""
    return Rolled(rolled.total, rolled.attempts, rolled.kept, flags, None, name, counts), found


def graded(check: Check, left: Rolled, right: Rolled | None) -> Result:
    """Judge a check of which either side has a scheme."""
    if check.contest and check.right and right:
        return _contested(check, left, check.right, right)
    scheme, target = check.left.scheme, right.total if right else None
    margin = None if target is None else margin_of(left.total, check.comparison, target)
    outcome: Outcome | None = None if margin is None else outcome_of(check, left.total, margin)
    if scheme:
        facts = facts_about(check.left, scheme, left, target)
        left, degree = _read(scheme, left, facts)
        if scheme.degrees:
            outcome = degree.verdict if degree else None
        if scheme.has_own_margin:
            margin = whole(facts[MARGIN])
    return Result(check, left, right, margin, outcome)


def _contested(check: Check, left: Rolled, theirs: Side, right: Rolled) -> Result:
    (left, ours), (right, other) = _scored(check.left, left), _scored(theirs, right)
    lead = ours - other
    # A score may rest on a hidden sheet, so only who is ahead is kept.
    margin = (lead > 0) - (lead < 0) if check.left.is_scored else lead
    return Result(check, left, right, margin, outcome_of(check, left.total, margin))


def _scored(side: Side, rolled: Rolled) -> tuple[Rolled, int]:
    """A side of a contest with what can be told of it alone, and the number that is compared."""
    if side.scheme is None or side.abridged:
        return rolled, rolled.total
    facts = facts_about(side, side.scheme, rolled, None)
    contest = side.scheme.contest
    read = rolled if rolled.degree else _read(side.scheme, rolled, facts)[0]
    return read, rolled.total if contest is None else whole(reader(contest)(facts))
