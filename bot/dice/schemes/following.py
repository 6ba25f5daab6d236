"""A follow-up to a roll, such as a push: some dice are thrown again, and it is judged anew."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.dice.rolling.adjusting import with_modifier
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.replaying import replayed
from bot.dice.rolling.results import EXPLODED, REROLLED, Attempt, Result, Throw
from bot.dice.rolling.roller import Roller, judge, settle
from bot.dice.schemes.facts import TESTS, Facts, reader, whole
from bot.dice.schemes.grading import facts_about
from bot.dice.schemes.scheme import FollowUp, Tally
from bot.dice.tree import Dice, Side

_Die = tuple[int, int]
"""A pool, and a die's place in it."""


def _facts(result: Result) -> Facts:
    side = result.check.left
    assert side.scheme
    target = None if result.check.contest else result.target
    return facts_about(side, side.scheme, result.left, target)


def on_offer(result: Result) -> list[FollowUp]:
    """The follow-ups that would do something about this roll, or a contest's first side."""
    side, is_contest = result.check.left, result.check.contest
    if not (side.scheme and side.scheme.follow_ups) or (is_contest and result.check.abridged):
        return []
    facts = _facts(result)
    # A veiled target has no attempts. What depends on it would give it away.
    has_target = bool(result.right and result.right.attempts) and not is_contest
    return [
        each
        for each in side.scheme.follow_ups
        if (each.repeats or not facts[each.key]) and (has_target or not each.needs_target)
        if each.in_contests or not is_contest
        if reader(each.when)(facts) and (not each.reroll or _rerolled(each, facts))
    ]


def closed(result: Result) -> Result:
    """The same roll with nothing more on offer. In a contest the other side keeps its own."""
    side = result.check.left
    assert side.scheme
    never = tuple(replace(each, when=0) for each in side.scheme.follow_ups)
    side = replace(side, scheme=replace(side.scheme, follow_ups=never))
    return replace(result, check=replace(result.check, left=side))


def costs_of(
    follow_up: FollowUp, result: Result, now: Mapping[str, int] = {}
) -> list[tuple[str, int]]:
    """`now` has any facts to read in place of those that the roll was made with."""
    facts = _facts(result)
    facts.update(now)
    return [(counter, whole(reader(amount)(facts))) for counter, amount in follow_up.costs]


def _by_die(throw: Throw) -> list[list[int]]:
    """The faces of each die, with those of its rerolls and explosions."""
    dice: list[list[int]] = [[]]
    for at, face in enumerate(throw.faces):
        dice[-1].append(face)
        if not (throw.marks and throw.marks[at] & (REROLLED | EXPLODED)):
            dice.append([])
    return dice[:-1]


def _value(throw: Throw, faces: list[int]) -> int:
    return throw.listed[faces[0] - 1].value if throw.listed else faces[0]


def _chosen(tallies: tuple[Tally, ...], facts: Facts) -> dict[_Die, int]:
    """The dice that any of the tallies looks at, each with the value that it first showed."""
    found = {}
    for tally in tallies:
        test, edge = TESTS.get(tally.comparison), reader(tally.face)(facts)
        for pool in tally.pools:
            throw = facts.throws[pool]
            for at, faces in enumerate(_by_die(throw)):
                symbols = throw.listed[faces[0] - 1].symbols if throw.listed else ()
                is_chosen = test(_value(throw, faces), edge) if test else True
                if is_chosen and (not tally.symbol or tally.symbol in symbols):
                    found[pool, at] = _value(throw, faces)
    return found


def _rerolled(follow_up: FollowUp, facts: Facts) -> set[_Die]:
    values, kept = _chosen(follow_up.reroll, facts), _chosen(follow_up.keep, facts)
    dice = sorted(values.keys() - kept.keys(), key=lambda die: (values[die], die))
    most = None if follow_up.most is None else max(0, whole(reader(follow_up.most)(facts)))
    return set(dice[:most])


def _with_new_faces(side: Side, attempt: Attempt, dice: set[_Die], fresh: Faces) -> Attempt:
    def again(die: Dice) -> list[int]:
        return Roller(fresh).attempt(Side(replace(die, count=1), "")).throws[0].faces

    throws = list(attempt.throws)
    for pool, die in enumerate(side.pools):
        faces = [
            face
            for at, earlier in enumerate(_by_die(throws[pool]))
            for face in (again(die) if (pool, at) in dice else earlier)
        ]
        throws[pool] = replace(throws[pool], faces=faces)
    return replace(attempt, throws=throws)


def followed(result: Result, follow_up: FollowUp, fresh: Faces) -> tuple[Result, Result]:
    """The roll as it is made again, and the one that stands, which may be the earlier."""
    facts, side = _facts(result), result.check.left
    assert side.scheme
    low_is_good = side.scheme.low_is_good
    attempt = result.left.attempts[result.left.kept]
    attempt = _with_new_faces(side, attempt, _rerolled(follow_up, facts), fresh)
    side = replace(side, given=tuple({**dict(side.given), follow_up.key: 1}.items()), twice=None)
    if more := whole(reader(follow_up.adds)(facts)):
        side = with_modifier(side, more)
    check = replace(result.check, left=side)
    made = judge(check, settle(side, (replayed(side, attempt, fresh),)), result.right)
    is_worse = made.total > result.total if low_is_good else made.total < result.total
    # A result that cannot be followed up, such as a critical failure, stands whatever it is.
    if follow_up.keeps_better and is_worse and reader(follow_up.when)(_facts(made)):
        earlier = replace(result.check.left, given=side.given)
        return made, replace(result, check=replace(check, left=earlier))
    return made, made
