"""A logged roll, with what is unusual about how it was made."""

from bot.core.message import Message, msg
from bot.render.text.draws import draws_text
from bot.render.text.roll_line import FULL, NO_DICE
from bot.render.text.rolls import MESSAGE_LIMIT, fitted, rolls_text, shed, small_print
from bot.render.wording import plain, tr, tr_plural
from bot.store.records import Adjustment, Record

_SECRETS = {
    "me": msg("private"),
    "gm": msg("secret, for the GM"),
    "blind": msg("blind, for the GM alone"),
}


def _adjustment_mark(adjustment: Adjustment) -> Message:
    modifier, roll, name = adjustment.modifier, adjustment.roll, adjustment.name
    if not modifier:
        return msg("adjusted by its GM")
    if name and roll:
        return msg(
            "adjusted {modifier:+} on roll {roll} by {name}",
            modifier=modifier,
            roll=roll,
            name=name,
        )
    if name:
        return msg("adjusted {modifier:+} by {name}", modifier=modifier, name=name)
    if roll:
        return msg("adjusted {modifier:+} on roll {roll}", modifier=modifier, roll=roll)
    return msg("adjusted {modifier:+}", modifier=modifier)


def marks_of(record: Record, *, brief: bool = False) -> list[Message]:
    """All that sets a record apart from a plain, fair roll. `brief` only counts its adjustments."""
    marks = [msg("faces entered by hand")] if record.entered else []
    if record.to != "everyone":
        marks.append(msg("revealed") if record.revealed else _SECRETS[record.to])
    if (others := record.other_secrets) is not None:
        marks.append(
            msg("other private rolls by this player here that hour: {others}", others=others)
        )
    if record.times_adjusted and brief:
        marks.append(msg("adjusted ×{times}", times=record.times_adjusted))
    elif record.times_adjusted:
        marks += [msg("adjusted {how}", how=text) for text in record.adjustments]
        marks += map(_adjustment_mark, record.adjusted)
    return marks


def record_text(record: Record, room: int = MESSAGE_LIMIT) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it as an attachment if anything was shed."""
    if record.draws:
        return _fitted_with_draws(record, room)
    marks = marks_of(record)
    brief = marks_of(record, brief=True) if marks else marks
    text, whole = fitted(
        record.results, record.who, marks, room - 4 * record.spoiler, brief, record.throwers
    )
    return _in_spoiler(text) if record.spoiler else text, whole


def record_within(record: Record, room: int) -> str | None:
    """As much of it as fits where there is no attachment, or None if even its totals do not."""
    if record.draws:
        forms = (_with_draws(record, detail) for detail in (FULL, NO_DICE))
        return next((form for form in forms if len(form) <= room), None)
    room -= 4 * record.spoiler
    results, who, marks = record.results, record.who, marks_of(record)
    text: str | None = rolls_text(results, who, marks, throwers=record.throwers, with_degrees=False)
    if text and len(text) > room:
        text = shed(results, who, marks, marks_of(record, brief=True), room, record.throwers)
    return _in_spoiler(text) if text and record.spoiler else text


def _with_draws(record: Record, detail: int) -> str:
    """A record that has rows of tables or cards. Its dice, if any, come first."""
    dice = rolls_text(record.results, record.who, detail=detail)
    return _marked(record, draws_text(record.draws, dice, working=detail == FULL), detail)


def _marked(record: Record, text: str, detail: int) -> str:
    if marks := marks_of(record, brief=detail != FULL):
        text += "\n" + small_print(marks)
    return _in_spoiler(text) if record.spoiler else text


def _fitted_with_draws(record: Record, room: int) -> tuple[str, str | None]:
    whole = _with_draws(record, FULL)
    if len(whole) <= room:
        return whole, None
    text = _with_draws(record, NO_DICE)
    if len(text) > room:
        elsewhere = tr_plural(
            "**{who}** · the result is in the file.",
            "**{who}** · all {count} results are in the file.",
            record.count,
            who=plain(record.who),
        )
        text = _marked(record, elsewhere, NO_DICE)
    return text, whole


def _in_spoiler(text: str) -> str:
    # Small print must start its line, which inside a spoiler it cannot be relied on to do.
    return "||" + text.replace("\n-# ", "\n") + "||"


def notice_text(record: Record) -> str:
    """All that the channel learns of a secret roll."""
    if record.is_of_cards:
        return tr(
            "**{who}** drew blind, for the GM."
            if record.to == "blind"
            else "**{who}** drew in secret, for the GM.",
            who=plain(record.who),
        )
    return tr(
        "**{who}** rolled blind, for the GM."
        if record.to == "blind"
        else "**{who}** rolled in secret, for the GM.",
        who=plain(record.who),
    )
