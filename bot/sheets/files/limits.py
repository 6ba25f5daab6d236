"""How much one file may hold."""

from typing import Literal, TypeAlias

from bot.core.message import declared, term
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

Things: TypeAlias = Literal[
    "characters",
    "tabs",
    "lines",
    "cells",
    "filled cells",
    "values",
    "sheet values",
    "sheet entries",
]
_TOO_MANY: dict[Things, str] = {
    "characters": term("That file has more than {most:,} characters, the most I read at once."),
    "tabs": term("That file has more than {most:,} tabs, the most I read at once."),
    "lines": term("That file has more than {most:,} lines, the most I read at once."),
    "cells": term("That file has more than {most:,} cells, the most I read at once."),
    "filled cells": term("That file has more than {most:,} filled cells, the most I read at once."),
    "values": term("That file has more than {most:,} values, the most I read at once."),
    "sheet values": term(
        "That file has more than {most:,} values for one character, the most I read at once."
    ),
    "sheet entries": term(
        "That file has more than {most:,} entries on one sheet, the most I read at once."
    ),
}


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            "That file is too large: I read up to {most} MB. Split it, or leave out what is not a "
            "character.",
            most=MAX_BYTES // 10**6,
        )


def check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            "That workbook is too large once unpacked: I read up to {most} MB. Save the tab with "
            "the characters as **CSV UTF-8**.",
            most=MAX_BYTES // 10**6,
        )


def check_count(count: int, limit: int, things: Things) -> None:
    if count > limit:
        raise Refusal(declared(_TOO_MANY[things], most=limit))
