"""A roll as chat shows it: the reading, the dice, the total and the verdict."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from gettext import NullTranslations
from itertools import count

from msgspec.structs import replace

from bot.core.markup import (
    adding_up,
    code,
    escape,
    escape_comment,
    numeral,
    percent,
    shorten,
    shorten_comment,
    typeset,
    with_sign,
)
from bot.core.message import Text, msg
from bot.dice.memo import Memo, by_side
from bot.dice.notation.spelling import spell
from bot.dice.rolling.results import Attempt, Result, Rolled
from bot.dice.tree import Check, Dice, Number, Side, outer_terms
from bot.odds.chance import chance_of, chances_beside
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
from bot.rules.procedures.lines import Thrower

MESSAGE_LIMIT = 2_000
_MOST_CHANCES = 25
"""In one reply. Each is cheap, but a hundred different ones would hold up other servers."""
_TWO_LINES = 80
"""Letters of small print on a phone."""
_TOO_LONG = msg("working too long to show")

Throwers = Sequence[Sequence[Thrower]]
"""For each result, its sides; or nothing."""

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
_note = cached_by_language(plain)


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
        and _shows_all(check)
        and (chance := chance_of(check)) is not None
    ):
        if result.outcome != "lose" or not check.contest:
            text += f" · {_to_win(chance) if check.contest else percent(chance)}"
        elif by:
            text += " · " + tr("{who} had {chance:%} to win", who=by, chance=chance)
        else:
            text += " · " + tr("the first side had {chance:%} to win", chance=chance)
    return text


def _shows_all(check: Check) -> bool:
    """Whether there is a chance to show, which nothing veiled could be worked out from."""
    is_open = check.left.reading and (check.right.reading if check.right else check.left.scheme)
    # A follow-up keeps some dice or the better roll, so a fresh roll's chance is not its own.
    return bool(is_open) and not (check.left.scheme and check.left.is_followed_up)


@cached_by_language
def _degree_chances(degrees: tuple[tuple[str, float], ...], rolled: frozenset[str | None]) -> str:
    """The chance of each degree, where that says more than the chance of success does.

    Of a long list, only those that were rolled are kept.
    """
    rounded = adding_up({name: chance for name, chance in degrees if chance}, 100)
    if rounded.keys() <= {"success", "failure"}:
        return ""
    parts = {name: f"{tr_term(name)} {percent(chance)}" for name, chance in rounded.items()}
    if len(whole := " · ".join(parts.values())) <= _TWO_LINES:
        return whole
    return " · ".join(part for name, part in parts.items() if name in rolled)


def notes_of(check: Check) -> tuple[str, ...]:
    """The check's small print, as plain text."""
    notes = check.left.notes + check.right.notes if check.right else check.left.notes
    if check.abridged:
        notes = (_TOO_LONG, *notes)
    return tuple(map(_note, notes))


def small_print(notes: Sequence[Text]) -> str:
    return _small_line(" · ".join(map(plain, notes)))


@lru_cache(maxsize=256)
def _small_line(text: str) -> str:
    return "-# " + escape(text)


def rolls_text(
    results: Sequence[Result],
    who: Text = "",
    marks: Sequence[Text] = (),
    detail: int = FULL,
    throwers: Throwers = (),
    with_degrees: bool = True,
) -> str:
    """Word rolls under `who`. The marks come first in the small print, and are never cut."""
    notes: tuple[str, ...] = ()
    lines = [f"**{escape(plain(who))}**"] if who else []
    previous = None
    for at, result in enumerate(results):
        check = result.check
        if check is not previous:
            is_new = check.comment and not (previous and previous.comment == check.comment)
            if is_new and detail != TOTALS:
                said = plain(check.comment)
                shown = escape_comment(shorten_comment(said, 60) if detail else said)
                if who and not at:
                    lines[0] += f" · {shown}"
                else:
                    lines.append(f"*{shown}*")
            previous, left, right = check, check.left, check.right
            if left.notes or left.abridged or (right and (right.notes or right.abridged)):
                notes += notes_of(check)
            if left.scheme and with_degrees and detail == FULL:
                notes = _odds_of_only(check, results) + notes
        with_chance = len(lines) <= _MOST_CHANCES
        if throwers and len(throwers[at]) == 2:
            by, against = throwers[at]
            lines.append(result_text(result, detail, with_chance, against.name, by.name))
        else:
            lines.append(result_text(result, detail, with_chance))
    if notes:
        marks = (*marks, shorten(" · ".join(dict.fromkeys(notes)), 300))
    if marks:
        lines.append(small_print(marks))
    return "\n".join(lines)


def _odds_of_only(check: Check, results: Sequence[Result]) -> tuple[str, ...]:
    """The chances of its degrees, if all of the results are of this check."""
    if not (check is results[0].check is results[-1].check and _shows_all(check)):
        return ()
    rolled = frozenset([each.left.degree for each in results])
    chances = _degree_chances(chances_beside(check).degrees, rolled)
    return (chances,) if chances else ()


def shed(
    results: Sequence[Result],
    who: Text,
    marks: Sequence[Text],
    brief: Sequence[Text],
    room: int,
    throwers: Throwers = (),
) -> str | None:
    """The most that fits without the dice, if any does. `brief` is the marks in fewer words."""
    for detail in (NO_DICE, TOTALS):
        for said in dict.fromkeys([tuple(marks), tuple(brief)]):
            if len(text := rolls_text(results, who, said, detail, throwers)) <= room:
                return text
    return None


def fitted(
    results: Sequence[Result],
    who: Text = "",
    marks: Sequence[Text] = (),
    room: int = MESSAGE_LIMIT,
    brief: Sequence[Text] = (),
    throwers: Throwers = (),
) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it as an attachment if anything was shed."""
    whole = rolls_text(results, who, marks, FULL, throwers)
    if len(whole) <= room:
        return whole, None
    brief = brief or marks
    if text := shed(results, who, marks, brief, room, throwers):
        return text, whole
    text = tr_plural(
        "**{who}** · the result is in the file.",
        "**{who}** · all {count} results are in the file.",
        len(results),
        who=plain(who or msg("Rolls")),
    )
    if marks:
        marked = f"{text}\n{small_print(marks)}"
        text = marked if len(marked) <= room else f"{text}\n{small_print(brief)}"
    return text, whole
