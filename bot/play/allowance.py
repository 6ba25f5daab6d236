"""A polite limit on heavy work, so that one user cannot slow every table. Light work is free."""

import asyncio
import math
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.refusal import Refusal

T = TypeVar("T")

BURST = 120
"""Units that may be spent at once. They come back at one a second; one is a millisecond or so."""
_UNITS_A_SECOND_OFF_THE_LOOP = 20
_JOBS_A_USER = 4
_USERS_IN_LINE = 25
_SWITCH_SECONDS = 0.0005
"""Behind a busy thread, the event loop waits this long after each system call."""
# Each busy thread is one more that the event loop must wait its turn behind.
_WORKER = ThreadPoolExecutor(1, thread_name_prefix="heavy")


def _too_much(wait: str) -> Refusal:
    return Refusal(
        f"That is a lot of heavy work in a short time. Give me {wait} seconds, so that other "
        "tables get their turn."
    )


class Allowance:
    def __init__(self) -> None:
        self._clear_at: LRUCache[int, float] = LRUCache(10_000)
        self._jobs: Counter[int] = Counter()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def check(self, user: int) -> None:
        wait = self._clear_at.get(user, 0) - time.monotonic() - BURST
        if wait > 0:
            raise _too_much(str(math.ceil(wait) + 1))

    def spend(self, user: int, units: int) -> None:
        if units:
            self._clear_at[user] = max(self._clear_at.get(user, 0), time.monotonic()) + units

    async def work(self, user: int, job: Callable[[], T]) -> T:
        """Run a job off the event loop and charge for its time. Users take turns, a job each.

        Call `check` first. A job is checked again only if it waited behind the same user's.
        """
        if self._jobs[user] >= _JOBS_A_USER:
            raise _too_much("a few")
        if user not in self._jobs and len(self._jobs) >= _USERS_IN_LINE:
            raise Refusal("I am busy with other heavy work just now. Ask again in a few seconds.")
        seconds = 0.0

        def timed() -> T:
            nonlocal seconds
            start, usual = time.thread_time(), sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
            try:
                return job()
            finally:
                sys.setswitchinterval(usual)
                seconds = time.thread_time() - start

        waits = user in self._jobs
        self._jobs[user] += 1
        try:
            async with self._turns.setdefault(user, asyncio.Lock()):
                if waits:
                    self.check(user)
                return await asyncio.get_running_loop().run_in_executor(_WORKER, timed)
        finally:
            self._jobs -= Counter([user])
            self.spend(user, int(seconds * _UNITS_A_SECOND_OFF_THE_LOOP))
