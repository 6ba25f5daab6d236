"""How a game file's roll is judged once it is thrown: degrees, flags, follow-ups and contests."""

from collections.abc import Iterator

from bot.core.markup import one_line
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.schemes.outcomes import read_outcomes
from bot.dice.schemes.parsing import negated
from bot.dice.schemes.scheme import (
    MARGIN,
    TARGET,
    TOTAL,
    Apply,
    Degree,
    Fact,
    Flag,
    FollowUp,
    Formula,
    Scheme,
    Tally,
    Verdict,
)
from bot.rules.written.file.faults import at
from bot.rules.written.file.shape import DegreeFile, FollowUpFile
from bot.rules.written.rolls.formulas import RollFormulas
from bot.rules.written.rolls.resolving import parts_of


def judging(roll: RollFormulas) -> Scheme:
    """A scheme that has all but its pools and formulas."""
    degrees, is_low = tuple(_degrees(roll)), roll.comparison[0] == "<"
    has_own_margin = not roll.needs_target(Fact(MARGIN))
    contest = Fact(MARGIN) if has_own_margin else negated(Fact(TOTAL)) if is_low else None
    if roll.file.contest is not None:
        contest = roll.without_target(roll.read(roll.file.contest, "contest"), "contest")
    follow_ups = []
    for name, each in roll.file.follow_ups.items():
        with at("follow_ups", name):
            follow_ups.append(_follow_up(roll, name, each))
    open_facts = {TOTAL} if has_own_margin else {TOTAL, TARGET, MARGIN}
    parts = [
        part
        for each in degrees
        for formula in (each.when, each.times)
        for part in parts_of(formula)
    ]
    return Scheme(
        degrees=degrees,
        flags=tuple(_flags(roll)),
        follow_ups=tuple(follow_ups),
        contest=contest,
        low_is_good=is_low,
        has_own_margin=has_own_margin,
        is_discreet=not has_own_margin
        and MARGIN not in roll.file.formulas
        and all(
            part.name in open_facts if type(part) is Fact else type(part) is not Tally
            for part in parts
        ),
    )


def formulas_in(scheme: Scheme) -> Iterator[Formula]:
    """Those that `judging` has put in a scheme."""
    for degree in scheme.degrees:
        yield from (degree.when, degree.times)
    yield from (flag.times for flag in scheme.flags)
    for each in scheme.follow_ups:
        yield from (Fact(each.key), each.when, each.adds, each.most or 0, *each.reroll, *each.keep)
        yield from (amount for _, amount in each.costs)
    yield from (scheme.contest or 0, Fact(MARGIN) if scheme.has_own_margin else 0)


def _degrees(roll: RollFormulas) -> Iterator[Degree]:
    file = roll.file
    if file.outcomes:
        with at("outcomes"):
            if file.degrees or roll.target is not None or roll.has_own_target:
                raise Refusal("`outcomes` go by the total alone, so give no target or `degrees`.")
            yield from read_outcomes(file.outcomes)
    elif roll.has_own_target and not file.degrees:
        yield Degree("success", "success", Apply(roll.comparison, (Fact(TOTAL), Fact(TARGET))))
        yield Degree("failure", "failure")
    for place, each in enumerate(file.degrees):
        with at("degrees", place):
            yield _degree(roll, each, is_last=place == len(file.degrees) - 1)


def _degree(roll: RollFormulas, file: DegreeFile, *, is_last: bool) -> Degree:
    names: dict[Verdict, str | None] = {
        "success": file.success,
        "failure": file.failure,
        "tie": file.tie,
    }
    named = [
        (one_line(name), verdict) for verdict, name in names.items() if name and one_line(name)
    ]
    if len(named) != 1:
        raise Refusal(
            'A degree has one name, under `success`, `failure` or `tie`: `failure = "miss"`.'
        )
    if is_last != (file.when is None):
        raise Refusal("Every degree needs a `when`, except the last, which takes what is left.")
    when = roll.read(1 if file.when is None else file.when, "when")
    times = roll.read(file.times, "times")
    return Degree(*named[0], when, times, roll.needs_target(when, times), file.mark)


def _flags(roll: RollFormulas) -> Iterator[Flag]:
    for place, each in enumerate(roll.file.flags):
        with at("flags", place):
            when, times = roll.read(each.when, "when"), roll.read(each.times, "times")
            formula = times if when == 1 else Apply("if", (when, times, 0))
            yield Flag(one_line(each.flag), roll.without_target(formula))


def _follow_up(roll: RollFormulas, name: str, file: FollowUpFile) -> FollowUp:
    def dice(key: str, texts: list[str]) -> tuple[Tally, ...]:
        with at(key):
            return tuple(map(roll.resolver.selection, texts))

    costs = []
    for counter, amount in file.cost.items():
        with at("cost", counter):
            if name_key(counter) not in roll.rules.track_rules:
                raise Refusal("{name:code} is not one of the sheet's `counters`.", name=counter)
            costs.append((roll.rules.names[name_key(counter)], roll.read(amount)))
    when, adds = roll.read(file.when, "when"), roll.read(file.adds, "adds")
    most = None if file.most is None else roll.read(file.most, "most")
    return FollowUp(
        name_key(name),
        one_line(file.label) or name,
        when,
        dice("reroll", file.reroll),
        dice("keep", file.keep),
        most,
        adds,
        tuple(costs),
        file.keeps_better,
        file.repeats,
        roll.needs_target(when, adds, most or 0, *(amount for _, amount in costs)),
        in_contests=file.opposed,
    )
