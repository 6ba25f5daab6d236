"""Reading a time in the past, as people type it."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

from bot.core import spoken
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.as_typed.belongings import ROUNDS_IN, rounds_in

_SECONDS_A_ROUND = 3600 // ROUNDS_IN["hour"]
_AROUND = re.compile(r"^(the )?(last|past) |\bago\b")
_WORDS = {
    "yesterday": "36 hours",
    "today": "12 hours",
    "week": "1 week",
    "day": "1 day",
    "hour": "1 hour",
}
_WORDS |= {"month": "31 days", "1 month": "31 days", "a month": "31 days"}


def time_ago(typed: str, now: int) -> int:
    """`3 days`, `2h ago`, `last week` or a date such as `2026-03-31`, as a Unix time."""
    plain = _AROUND.sub("", spoken.in_english("time", make_plain(typed).lower())).strip()
    with suppress(ValueError):
        day = date.fromisoformat(plain)
        return max(1, int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()))
    # A bare number would be read as rounds.
    if not plain[-1:].isdigit():
        with suppress(Refusal):
            return max(1, now - rounds_in(_WORDS.get(plain, plain)) * _SECONDS_A_ROUND)
    raise Refusal(
        "I can't read {typed:code} as a time. Try `3 hours`, `2 weeks` or `2026-03-31`.",
        typed=typed,
    )
