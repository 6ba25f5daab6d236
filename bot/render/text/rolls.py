"""A message of rolls: their comments and small print, and what it sheds in order to fit."""

from collections.abc import Sequence
from functools import lru_cache

from bot.core.markup import (
    adding_up,
    escape,
    escape_comment,
    percent,
    shorten,
    shorten_comment,
)
from bot.core.message import Text, msg
from bot.dice.rolling.results import Result
from bot.dice.tree import Check
from bot.odds.chance import chances_beside
from bot.render.text.roll_line import FULL, NO_DICE, TOTALS, result_text, shows_all
from bot.render.wording import cached_by_language, plain, tr_plural, tr_term
from bot.rules.procedures.lines import Thrower

MESSAGE_LIMIT = 2_000
_MOST_CHANCES = 25
"""In one reply. Each is cheap, but a hundred different ones would hold up other servers."""
_TWO_LINES = 80
"""Letters of small print on a phone."""
_TOO_LONG = msg("working too long to show")

Throwers = Sequence[Sequence[Thrower]]
"""For each result, its sides; or nothing."""
_note = cached_by_language(plain)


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
    if not (check is results[0].check is results[-1].check and shows_all(check)):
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
