"""How much one file may hold."""

from bot.core.refusal import Refusal
from bot.sheets.limits import MAX_NPCS_A_PLAYER, MAX_SHEETS_A_PLAYER

MAX_BYTES = 5_000_000
MAX_CHARACTERS = MAX_SHEETS_A_PLAYER + MAX_NPCS_A_PLAYER
MAX_LINES = 50_000
"""Of CSV or text."""
MAX_ENTRY_LINE = 120_000
"""One entry of a list, with all its properties at their longest and every letter escaped."""
MAX_CELLS = 500_000
MAX_FACTS = 60_000
"""Filled cells of CSV or values in text, understood or not."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"That file is too large: I read up to {MAX_BYTES // 10**6} MB. Split it, or leave "
            "out what is not a character."
        )


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Refusal(f"That file has more than {limit:,} {things}, the most I read at once.")
