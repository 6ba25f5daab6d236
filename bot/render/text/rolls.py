"""A roll as chat shows it: the reading, the dice, the total and the verdict."""

from collections.abc import Sequence
from itertools import count

from bot.core.markup import (
    code,
    escape,
    escape_comment,
    numeral,
    percent,
    shorten,
    shorten_comment,
    typeset,
)
from bot.core.message import Text
from bot.dice.memo import Memo, by_key
from bot.dice.notation.spelling import spell
from bot.dice.rolling.results import Attempt, Result, Rolled
from bot.dice.tree import Check, Dice, Number, Side
from bot.odds.chance import chance_of
from bot.render.text.breakdown import STRUCK, THROW, layout, throw_text
from bot.render.wording import plain, word

MESSAGE_LIMIT = 2_000
SIGNS = {">=": "", ">": "> ", "<=": "≤ ", "<": "< ", "=": "exactly "}
# Each is cheap, but a hundred different ones would hold up other tables.
_MOST_CHANCES = 25
_MISHAPS = ("fumble", "botch")

# How much of a roll is shown. A long reply sheds its dice, then its reading and comments.
FULL, NO_DICE, TOTALS = range(3)


def reading_text(side: Side) -> str:
    reading = code(side.reading, 300)
    if side.pool and isinstance(side.node, Dice) and not side.reading.startswith(spell(side.node)):
        reading += f" {spell(side.node)}"
    return reading


def _frame(side: Side) -> tuple[str, list[str]]:
    """The reading, and the working as the pieces between its throws."""
    pieces = [""] if type(side.node) is Number else f" {layout(side.node)}".split(THROW)
    return reading_text(side), pieces


_frames = Memo(_frame, by_key)


def _working(side: Side, attempt: Attempt, pieces: list[str]) -> str:
    if attempt.dropped:
        dropped = map(set(attempt.dropped).__contains__, count())
        text, *pieces = (" " + layout(side.node, dropped)).split(THROW)
        for throw, piece in zip(attempt.throws, pieces, strict=True):
            shown = throw_text(throw)
            text += shown.replace("~~", "") + piece[1:] if piece[0] == STRUCK else shown + piece
    else:
        text = pieces[0]
        for at, throw in enumerate(attempt.throws, 1):
            text += throw_text(throw) + pieces[at]
    if attempt.unrounded:
        text += f" = {typeset(attempt.unrounded)}, rounded"
    return text


def side_text(side: Side, rolled: Rolled, detail: int = FULL) -> str:
    total = f"= **{numeral(rolled.total)}**"
    if side.counts:
        total += " success" if rolled.total == 1 else " successes"
    if not side.reading or detail == TOTALS:
        return total
    if detail == NO_DICE or side.abridged:
        return f"{code(side.reading, 60)} {total}"
    reading, pieces = _frames[side]
    text = _working(side, rolled.attempts[rolled.kept], pieces)
    if side.twice or rolled.replaced:
        unused = [*(rolled.replaced.attempts if rolled.replaced else ()), *rolled.attempts]
        del unused[rolled.kept - len(rolled.attempts)]
        for other in unused:
            struck = f"{_working(side, other, pieces)[1:]} = {numeral(other.total)}"
            reading += f" ~~{struck.replace('~~', '')}~~ ·"
        if rolled.replaced:
            reading += f" ↻ {escape(side.second_chance)} ·"
    return f"{reading}{text} {total}"


def _flags(rolled: Rolled, already_said: str | None) -> str:
    return "".join(
        f" · **{flag.title()}**" if flag in _MISHAPS else f" · {flag}"
        for flag in rolled.flags
        if flag != already_said
    )


def _target_text(check: Check, right: Side, rolled: Rolled, detail: int, against: str) -> str:
    sign = SIGNS[check.comparison]
    if not right.reading and not rolled.attempts and not check.contest:
        return ""
    if check.contest or right.dice:
        return f"\nvs {sign}{against}{side_text(right, rolled, detail)}{_flags(rolled, None)}"
    total = numeral(rolled.total)
    if check.difficulty:
        return f" vs {word(check.difficulty)}, DC {sign}{total}"
    if check.implied and check.left.pool:
        return ""
    if detail == FULL and right.reading != str(rolled.total):
        return f" vs {sign}{total} ({code(right.reading)})"
    return f" vs {sign}{total}"


def verdict_text(result: Result) -> str:
    verdict = f"**{(result.outcome or '').title()}**"
    plain_pool = result.check.implied and result.check.left.pool
    if result.margin is None or result.outcome in ("tie", *_MISHAPS) or plain_pool:
        return verdict
    return f"{verdict} by {abs(result.margin)}"


def result_text(
    result: Result, detail: int = FULL, with_chance: bool = True, against: str = ""
) -> str:
    """One roll, without its comment and notes. `against` names an opponent, in plain text."""
    check = result.check
    text = side_text(check.left, result.left, detail)
    if check.right and result.right:
        if result.check.contest:
            text += _flags(result.left, None)
        text += _target_text(
            check, check.right, result.right, detail, against and escape(against) + " "
        )
    if result.outcome:
        text += ("\n⇒ " if check.contest else " · ") + verdict_text(result)
    if result.left.flags and not check.contest:
        text += _flags(result.left, result.outcome)
    shows_all = with_chance and check.right and check.right.reading and check.left.reading
    if shows_all and detail != TOTALS and (chance := chance_of(check)) is not None:
        text += f" · {percent(chance)}" + " to win" * check.contest
    return text


def notes_of(check: Check) -> tuple[str, ...]:
    notes = check.left.notes + check.right.notes if check.right else check.left.notes
    worded = tuple(map(plain, notes))
    return ("working too long to show", *worded) if check.abridged else worded


def small_print(notes: Sequence[str]) -> str:
    return "-# " + escape(" · ".join(notes))


def rolls_text(
    results: Sequence[Result], who: str = "", marks: Sequence[str] = (), detail: int = FULL
) -> str:
    """`who` and `marks` are plain text. The marks come first in the small print, and are whole."""
    notes: tuple[str, ...] = ()
    lines = [f"**{escape(who)}**"] if who else []
    comment: Text = ""
    previous = None
    for result in results:
        check = result.check
        if check is not previous:
            previous = check
            if check.comment and check.comment != comment and detail != TOTALS:
                said = plain(check.comment)
                shown = escape_comment(shorten_comment(said, 60) if detail else said)
                if who and result is results[0]:
                    lines[0] += f" · {shown}"
                else:
                    lines.append(f"*{shown}*")
            comment = check.comment
            if check.left.notes or check.right or check.left.abridged:
                notes = (*notes, *notes_of(check))
        lines.append(result_text(result, detail, len(lines) <= _MOST_CHANCES))
    if notes:
        marks = (*marks, shorten(" · ".join(dict.fromkeys(notes)), 300))
    if marks:
        lines.append(small_print(marks))
    return "\n".join(lines)


def shed(
    results: Sequence[Result], who: str, marks: Sequence[str], brief: Sequence[str], room: int
) -> str | None:
    """The most that fits without the dice, if any does. `brief` is the marks in fewer words."""
    for detail in (NO_DICE, TOTALS):
        for said in dict.fromkeys([tuple(marks), tuple(brief)]):
            if len(text := rolls_text(results, who, said, detail)) <= room:
                return text
    return None


def fitted(
    results: Sequence[Result],
    who: str = "",
    marks: Sequence[str] = (),
    room: int = MESSAGE_LIMIT,
    brief: Sequence[str] = (),
) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it as an attachment if anything was shed."""
    whole = rolls_text(results, who, marks)
    if len(whole) <= room:
        return whole, None
    brief = brief or marks
    if text := shed(results, who, marks, brief, room):
        return text, whole
    text = f"**{escape(who or 'Rolls')}** · all {len(results)} results are in the file."
    if marks:
        marked = f"{text}\n{small_print(marks)}"
        text = marked if len(marked) <= room else f"{text}\n{small_print(brief)}"
    return text, whole
