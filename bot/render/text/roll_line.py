"""One roll as chat shows it: the reading, the dice, the total and the verdict."""

from collections import defaultdict
from collections.abc import Sequence
from gettext import NullTranslations
from itertools import count

from msgspec.structs import replace

from bot.core.markup import (
    code,
    escape,
    numeral,
    percent,
    typeset,
    with_sign,
)
from bot.core.message import Text
from bot.dice.memo import Memo, by_side
from bot.dice.notation.spelling import spell
from bot.dice.rolling.results import Attempt, Result, Rolled
from bot.dice.tree import Check, Dice, Number, Side, outer_terms
from bot.odds.chance import chance_of
from bot.render.text.breakdown import STRUCK, THROW, addends_text, layout, pools_text, throw_text
from bot.render.text.looks import look
from bot.render.text.verdicts import (
    contest_verdict,
    degree_text,
    flag_text,
    sign_of,
    verdict_text,
    versus_text,
)
from bot.render.wording import cached_by_language, language, plain, tr, tr_plural, tr_term

# How much of a roll is shown. A long reply sheds its dice, then its reading and comments.
FULL, NO_DICE, TOTALS = range(3)


def reading_text(side: Side) -> str:
    """The roll as it was understood, followed for a pool by the dice that it came to."""
    reading = code(side.reading, 300)
    if side.pool and isinstance(side.node, Dice) and not side.reading.startswith(spell(side.node)):
        reading += f" {spell(side.node)}"
    return reading


def _frame(side: Side) -> tuple[str, list[str]]:
    """The reading, and the working as the pieces between its throws."""
    is_bare = type(side.node) is Number and not (
        side.pools and side.node.numerator and _adds_value(side)
    )
    pieces = [""] if is_bare else f" {layout(side.node)}".split(THROW)
    return reading_text(side), pieces


_frames: defaultdict[NullTranslations, Memo[Side, tuple[str, list[str]]]] = defaultdict(
    lambda: Memo(_frame, by_side)
)
"""For each language, since a working holds labels."""


def _adds_value(side: Side) -> bool:
    return (
        side.scheme is not None
        and bool(side.scheme.working)
        and side.scheme.working[-1].pool is None
    )


def _scheme_working(side: Side, attempt: Attempt, pieces: list[str], struck: bool) -> str:
    assert side.scheme
    text = (_pools_working if side.pools else _sum_working)(side, attempt, pieces, struck)
    return (
        text + addends_text(side.scheme.addends, dict(side.given)) if side.scheme.addends else text
    )


def _pools_working(side: Side, attempt: Attempt, pieces: list[str], struck: bool) -> str:
    assert side.scheme
    own = attempt.throws[len(side.pools) :]
    value = _sum_working(side, replace(attempt, throws=own), pieces, struck) if own else pieces[0]
    if _adds_value(side):
        return pools_text(side.scheme.working, attempt.throws, value[1:], struck)
    return (value and value + ":") + pools_text(side.scheme.working, attempt.throws, "", struck)


def _sum_working(side: Side, attempt: Attempt, pieces: list[str], struck: bool) -> str:
    if len(pieces) == 2 and not attempt.dropped:
        text = throw_text(attempt.throws[0], struck).join(pieces)
    elif attempt.dropped:
        dropped = map(set(attempt.dropped).__contains__, count())
        text, *pieces = (" " + layout(side.node, dropped)).split(THROW)
        for throw, piece in zip(attempt.throws, pieces, strict=True):
            text += throw_text(throw, struck or piece[:1] == STRUCK) + piece.removeprefix(STRUCK)
    else:
        text = pieces[0]
        for at, throw in enumerate(attempt.throws, 1):
            text += throw_text(throw, struck) + pieces[at]
    if attempt.unrounded:
        text += f" = {_rounded(attempt.unrounded)}"
    return text


@cached_by_language
def _rounded(number: str) -> str:
    return tr("{number:raw}, rounded", number=typeset(number))


@cached_by_language
def _successes(count: int) -> str:
    if count < 0:
        return tr("**{below_zero}** successes", below_zero=count)
    return tr_plural("**{count}** success", "**{count}** successes", count)


@cached_by_language
def _to_win(chance: float) -> str:
    return tr("{chance:%} to win", chance=chance)


def side_text(side: Side, rolled: Rolled, detail: int = FULL) -> str:
    equals = look().equals
    total = (
        equals + _successes(rolled.total) if side.counts else f"{equals}**{numeral(rolled.total)}**"
    )
    if side.symbols:
        total = _with_symbols(side, rolled, total)
    if not side.reading or detail == TOTALS:
        return total
    again = f" ↻ {escape(tr_term(side.second_chance))} ·" if rolled.replaced else ""
    if detail == NO_DICE or side.abridged:
        return f"{code(side.reading, 60)}{again} {total}"
    reading, pieces = _frames[language()][side]
    text = (_scheme_working if side.scheme else _sum_working)(
        side, rolled.attempts[rolled.kept], pieces, False
    )
    if rolled.replaced:
        reading += _struck(side, rolled.replaced.attempts, pieces) + again
    if side.twice:
        reading += _struck(side, [rolled.attempts[1 - rolled.kept]], pieces)
    if side.scheme and side.scheme.asides:
        asides = pools_text(side.scheme.asides, rolled.attempts[rolled.kept].throws)
        total += asides and f" ·{asides}"
    return f"{reading}{text} {total}"


def _with_symbols(side: Side, rolled: Rolled, total: str) -> str:
    """The tally of the words on a side's dice, after its total or in place of it."""
    tally = ", ".join(
        f"{escape(word)} ×{n}" if n > 1 else escape(word) for word, n in rolled.counts
    )
    return (
        f"= **{tally}**" if side.symbols == "only" and tally else total + (tally and f" · {tally}")
    )


def _times(rolled: Rolled, name: str) -> str:
    times = rolled.counts and dict(rolled.counts).get(name)
    return f" ×{times}" if times else ""


def _struck(side: Side, attempts: Sequence[Attempt], pieces: list[str]) -> str:
    """The attempts that did not count, struck through."""
    working = _scheme_working if side.scheme else _sum_working
    texts = (
        f"{working(side, each, pieces, True)[1:]} = {numeral(each.total)}" for each in attempts
    )
    return "".join(f" ~~{text.replace('~~', '')}~~ ·" for text in texts)


def _flags(rolled: Rolled, already_said: str | None) -> str:
    text = ""
    for flag in rolled.flags:
        if flag != already_said:
            text += f" · {flag_text(flag)}{_times(rolled, flag)}"
    return text


def _degree(rolled: Rolled, margin: int | None = None) -> str:
    if not rolled.degree:
        return ""
    text = f" · {degree_text(rolled.degree)}{_times(rolled, rolled.degree)}"
    return text if margin is None else f"{text} ({with_sign(margin)})"


def _target_text(check: Check, right: Side, rolled: Rolled, detail: int, against: Text) -> str:
    if not right.reading and not rolled.attempts and not check.contest:
        return ""
    if check.contest or right.dice:
        theirs = side_text(right, rolled, detail)
        named = f"{escape(plain(against))} {theirs}" if against else theirs
        return f"\n{versus_text(check.comparison, named)}{_degree(rolled)}{_flags(rolled, None)}"
    if (
        check.implied
        and (check.left.pool or (check.left.counts and rolled.total == 1))
        and not check.difficulty
    ):
        return ""
    target, first = numeral(rolled.total), outer_terms(check.left.node)[0]
    # Percentile games mostly roll under, so say which way this one goes.
    if type(first) is Dice and first.high == 100 and check.comparison == ">=" and not first.scores:
        target = tr("{target:raw} or more", target=target)
    text = " " + versus_text(check.comparison, target, check.difficulty)
    if detail == FULL and not check.difficulty and right.reading != str(rolled.total):
        return f"{text} ({code(right.reading)})"
    return text


def result_text(
    result: Result,
    detail: int = FULL,
    with_chance: bool = True,
    against: Text = "",
    by: Text = "",
    label: str = "",
) -> str:
    """One roll, without its comment and notes. `against` names an opponent, `by` the roller.

    `label` is Markdown for the start of the line.
    """
    check, left = result.check, result.left
    text = label + side_text(check.left, left, detail)
    if not (check.right or left.flags or left.degree):
        return text
    if look().signs:
        text = sign_of(result) + text
    if check.right and result.right:
        if check.contest:
            text += _degree(left) + _flags(left, None)
        text += _target_text(check, check.right, result.right, detail, against)
    says_nothing = (check.implied and (check.left.pool or check.left.counts)) or (
        check.contest and check.left.is_scored
    )
    margin = None if says_nothing else result.margin
    if result.outcome and check.contest:
        text += "\n⇒ " + contest_verdict(result.outcome, margin, by, against)
    elif left.degree and not check.contest:
        text += _degree(left, margin)
    elif result.outcome:
        text += " · " + verdict_text(result.outcome, margin)
    if left.flags and not check.contest:
        text += _flags(left, result.outcome)
    if (
        with_chance
        and detail != TOTALS
        and shows_all(check)
        and (chance := chance_of(check)) is not None
    ):
        if result.outcome != "lose" or not check.contest:
            text += f" · {_to_win(chance) if check.contest else percent(chance)}"
        elif by:
            text += " · " + tr("{who} had {chance:%} to win", who=by, chance=chance)
        else:
            text += " · " + tr("the first side had {chance:%} to win", chance=chance)
    return text


def shows_all(check: Check) -> bool:
    """Whether there is a chance to show, which nothing veiled could be worked out from."""
    is_open = check.left.reading and (check.right.reading if check.right else check.left.scheme)
    # A follow-up keeps some dice or the better roll, so a fresh roll's chance is not its own.
    return bool(is_open) and not (check.left.scheme and check.left.is_followed_up)
