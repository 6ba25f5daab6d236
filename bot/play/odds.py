"""Asking for odds at a table: whose names are in scope, who may see them, and taking turns."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.dice.tree import Check, Frozen
from bot.odds.forecast import Forecast, forecast, one_or_two
from bot.play import audience, rolling
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.character import Character

T = TypeVar("T")

# Each busy thread is one more that the event loop must wait its turn behind.
_WORKER = ThreadPoolExecutor(1, thread_name_prefix="odds")
_PLACES_IN_LINE = threading.Semaphore(12)
_UNITS_TO_ASK, _UNITS_A_SECOND = 3, 20


class Question(Frozen, frozen=True):
    checks: tuple[Check, ...]
    who: str
    """The character that it is asked as, if it draws on their sheet."""
    private: bool
    """It draws on a hidden sheet, whose values its odds would give away."""


async def ask(table: Table, texts: Sequence[str], character: Character | None) -> Question:
    table.house.allowance.check(table.seat.user)
    scope = await rolling.scope_for(table, character, texts)
    checks = one_or_two(check for text in texts for check in rolling.planned(table, text, scope))
    sides = [side for check in checks for side in (check.left, check.right) if side]
    read = {sheet for side in sides for sheet in side.sheets}
    who = character.name if character and character.id in read else ""
    return Question(checks, who, bool(await audience.hidden_among(table, read, public=True)))


async def answer(table: Table, question: Question, show: Callable[[list[Forecast]], T]) -> T:
    """The odds as `show` presents them. Both are worked out off the event loop."""
    allowance, user = table.house.allowance, table.seat.user
    seconds = 0.0

    def work() -> T:
        nonlocal seconds
        start = time.perf_counter()
        try:
            return show([forecast(check) for check in question.checks])
        finally:
            seconds = time.perf_counter() - start

    if not _PLACES_IN_LINE.acquire(blocking=False):
        raise Refusal("I am busy with other odds just now. Ask again in a few seconds.")
    allowance.spend(user, _UNITS_TO_ASK)
    try:
        return await asyncio.get_running_loop().run_in_executor(_WORKER, work)
    finally:
        _PLACES_IN_LINE.release()
        allowance.spend(user, int(seconds * _UNITS_A_SECOND))
