"""Sharing one process fairly: each request's CPU time is charged to its user.

Light work is free. Heavy work goes to one worker thread, where users take turns, and a user who
has had more than their share of the thread or of the event loop is asked to wait.
"""

import asyncio
import math
import sys
import time
import types
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.core.message import msg, plural, sentences
from bot.core.refusal import Refusal

T = TypeVar("T")
OnAdmission = Callable[[], Awaitable[None]] | None

BURST_SECONDS = 120
"""How far ahead a user may draw on their share."""
_LOOP_SHARE = 0.004
_WORKER_SHARE = 0.05
_FREE_SECONDS = 0.005
"""Of the event loop, for each request."""
_JOBS_A_USER = 4
_USERS_IN_LINE = 25
_SWITCH_SECONDS = 0.0001
"""Behind a busy thread, the event loop waits this long after each system call."""

# One thread only, since the event loop must wait its turn behind each busy one.
_WORKER = ThreadPoolExecutor(1, thread_name_prefix="heavy")


class TooMuchWork(Refusal):
    def __init__(self, seconds: int | None = None) -> None:
        wait = msg("Give me a few seconds, so that other tables get their turn.")
        if seconds:
            wait = plural(
                "Give me {count} second, so that other tables get their turn.",
                "Give me {count} seconds, so that other tables get their turn.",
                seconds,
            )
        super().__init__(sentences(msg("That is a lot of heavy work in a short time."), wait))


class _Budget:
    """One resource, of which each user may have a share over time."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._clear_at: LRUCache[int, float] = LRUCache(10_000)

    def check(self, user: int) -> None:
        if user in self._clear_at:
            wait = self._clear_at[user] - time.monotonic() - BURST_SECONDS
            if wait > 0:
                raise TooMuchWork(math.ceil(wait) + 1)

    def spend(self, user: int, seconds: float) -> None:
        since = max(self._clear_at.get(user, 0), time.monotonic())
        self._clear_at[user] = since + seconds / self._share


class _Line:
    """One user's jobs for the worker."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.jobs = 0


class Accounts:
    """What every user has spent."""

    def __init__(self) -> None:
        self.loop = _Budget(_LOOP_SHARE)
        self.worker = _Budget(_WORKER_SHARE)
        self.lines: dict[int, _Line] = {}
        self.turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


class Request:
    """One command, click, keystroke or chat message, while it is being answered."""

    __slots__ = ("_accounts", "_free", "_had_worker", "saved", "user")

    def __init__(self, accounts: Accounts, user: int) -> None:
        self._accounts = accounts
        self.user = user
        self._free = _FREE_SECONDS
        self._had_worker = False
        self.saved = False
        """It has committed a change. From then on it is never refused for its cost."""

    @types.coroutine
    def run(self, work: Coroutine[Any, Any, T]) -> Generator[Any, Any, T]:
        """Await `work` as this request, timing each stretch between two of its awaits."""
        _current.set(self)
        error: BaseException | None = None
        while True:
            start = time.thread_time()
            try:
                awaited = work.throw(error) if error else work.send(None)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                self._charge(time.thread_time() - start)
            try:
                error = yield awaited
            except BaseException as thrown:
                error = thrown

    def _charge(self, seconds: float) -> None:
        self._free -= seconds
        if self._free < 0:
            self._accounts.loop.spend(self.user, -self._free)
            self._free = 0

    def check(self) -> None:
        if not self.saved:
            self._accounts.loop.check(self.user)

    def turn(self) -> asyncio.Lock:
        return self._accounts.turns.setdefault(self.user, asyncio.Lock())

    async def off_loop(self, job: Callable[[], T], admitted: OnAdmission = None) -> T:
        """Only its first job can be refused, so that no work is thrown away half done."""
        accounts, user = self._accounts, self.user
        refusable = not (self.saved or self._had_worker)
        if refusable and user not in accounts.lines and len(accounts.lines) >= _USERS_IN_LINE:
            raise Refusal("I am busy with other heavy work just now. Ask again in a few seconds.")
        line = accounts.lines.setdefault(user, _Line())
        if refusable and line.jobs >= _JOBS_A_USER:
            raise TooMuchWork
        times: list[float] = []
        line.jobs += 1
        try:
            if admitted:
                await admitted()
            async with line.turn:
                if refusable:
                    accounts.worker.check(user)
                self._had_worker = True
                try:
                    return await _on_worker(job, times)
                finally:
                    accounts.worker.spend(user, sum(times))
        finally:
            line.jobs -= 1
            if not line.jobs:
                del accounts.lines[user]


_current: ContextVar[Request | None] = ContextVar("request", default=None)
current = _current.get


async def _on_worker(job: Callable[[], T], times: list[float]) -> T:
    def timed() -> T:
        start, usual = time.thread_time(), sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            return job()
        finally:
            sys.setswitchinterval(usual)
            times.append(time.thread_time() - start)

    return await asyncio.get_running_loop().run_in_executor(_WORKER, copy_context().run, timed)


def check() -> None:
    """Refuse a user who has had too much of the event loop. Call it before work that may cost."""
    if request := current():
        request.check()


@asynccontextmanager
async def one_at_a_time() -> AsyncIterator[None]:
    """Wait for the user's earlier stretches of this kind, then `check`.

    It is for work that awaits many times, of which a flood would otherwise all pass the check
    before any had been charged.
    """
    request = current()
    async with request.turn() if request else nullcontext():
        check()
        yield


async def off_loop(job: Callable[[], T], *, when: bool = True, admitted: OnAdmission = None) -> T:
    """Run a pure job on the worker thread, or at once if `when` says that it is light.

    `admitted` is awaited once the job has a place in its user's line. Showing "thinking" there
    spares a flood's refused requests that round trip.
    """
    if not when:
        return job()
    request = current()
    return await (request.off_loop(job, admitted) if request else _on_worker(job, []))
