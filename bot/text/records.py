"""A logged roll, with what is unusual about how it was made."""

from bot.markup import escape
from bot.store.rolls import Record
from bot.text.rolls import MESSAGE_LIMIT, fitted

_SECRETS = {"me": "private", "gm": "secret, for the GM", "blind": "blind, for the GM alone"}


def record_text(record: Record, room: int = MESSAGE_LIMIT) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it as an attachment if anything was shed."""
    notes = [f"adjusted {adjustment}" for adjustment in record.adjustments]
    if record.entered:
        notes.append("faces entered by hand")
    if record.to != "everyone":
        notes.append("revealed" if record.revealed else _SECRETS[record.to])
    if not record.spoiler:
        return fitted(record.results, record.who, notes, room)
    text, whole = fitted(record.results, record.who, notes, room - 4)
    # Small print must start its line, which inside a spoiler it cannot be relied on to do.
    return "||" + text.replace("\n-# ", "\n") + "||", whole


def notice_text(record: Record) -> str:
    """All that the channel learns of a secret roll."""
    how = "rolled blind, for the GM" if record.to == "blind" else "rolled in secret, for the GM"
    return f"**{escape(record.who)}** {how}."
