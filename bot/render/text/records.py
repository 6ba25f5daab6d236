"""A logged roll, with what is unusual about how it was made."""

from bot.core.markup import escape, with_sign
from bot.render.text.rolls import MESSAGE_LIMIT, fitted, rolls_text, shed
from bot.store.records import Adjustment, Record

_SECRETS = {"me": "private", "gm": "secret, for the GM", "blind": "blind, for the GM alone"}


def _adjustment_text(adjustment: Adjustment) -> str:
    if not adjustment.modifier:
        return "adjusted by its GM"
    modifier, roll, name = with_sign(adjustment.modifier), adjustment.roll, adjustment.name
    if not name:
        return f"adjusted {modifier} on roll {roll}" if roll else f"adjusted {modifier}"
    if roll:
        return f"adjusted {modifier} on roll {roll} by {name}"
    return f"adjusted {modifier} by {name}"


def marks_of(record: Record, *, brief: bool = False) -> list[str]:
    """All that sets it apart from a plain, fair roll. `brief` only counts its adjustments."""
    marks = ["faces entered by hand"] if record.entered else []
    if record.to != "everyone":
        marks.append("revealed" if record.revealed else _SECRETS[record.to])
    if record.other_secrets is not None:
        marks.append(f"other private rolls by this player here that hour: {record.other_secrets}")
    if record.times_adjusted and brief:
        marks.append(f"adjusted ×{record.times_adjusted}")
    elif record.times_adjusted:
        marks += [f"adjusted {text}" for text in record.adjustments]
        marks += map(_adjustment_text, record.adjusted)
    return marks


def record_text(record: Record, room: int = MESSAGE_LIMIT) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it as an attachment if anything was shed."""
    marks = marks_of(record)
    brief = marks_of(record, brief=True) if marks else marks
    text, whole = fitted(record.results, record.who, marks, room - 4 * record.spoiler, brief)
    return _in_spoiler(text) if record.spoiler else text, whole


def record_within(record: Record, room: int) -> str | None:
    """As much of it as fits where there is no attachment, or None if even its totals do not."""
    room -= 4 * record.spoiler
    results, who, marks = record.results, record.who, marks_of(record)
    text: str | None = rolls_text(results, who, marks)
    if text and len(text) > room:
        text = shed(results, who, marks, marks_of(record, brief=True), room)
    return _in_spoiler(text) if text and record.spoiler else text


def _in_spoiler(text: str) -> str:
    # Small print must start its line, which inside a spoiler it cannot be relied on to do.
    return "||" + text.replace("\n-# ", "\n") + "||"


def notice_text(record: Record) -> str:
    """All that the channel learns of a secret roll."""
    how = "rolled blind, for the GM" if record.to == "blind" else "rolled in secret, for the GM"
    return f"**{escape(record.who)}** {how}."
