import asyncio
import threading
import time

import pytest

from bot.core import workload
from bot.core.refusal import Refusal
from bot.core.workload import Accounts, Request, TooMuchWork


def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


async def as_user(accounts, user, work):
    return await Request(accounts, user).run(work)


async def checked():
    workload.check()


async def test_another_user_waits_behind_one_job_of_a_flood():
    accounts, done, go = Accounts(), [], threading.Event()

    def job(user):
        work = workload.off_loop(lambda: go.wait() and done.append(user))
        return asyncio.create_task(as_user(accounts, user, work))

    jobs = [job(user) for user in [1] * 50 + [2]]
    await asyncio.sleep(0)
    go.set()
    results = await asyncio.gather(*jobs, return_exceptions=True)
    assert done == [1, 2, 1, 1, 1]
    assert sum(isinstance(each, Refusal) for each in results) == 46
    assert not accounts.lines


async def test_only_jobs_with_a_place_in_line_are_admitted():
    accounts, shown = Accounts(), []

    async def thinking():
        shown.append("thinking")
        await asyncio.sleep(0)

    flood = [as_user(accounts, 1, workload.off_loop(int, admitted=thinking)) for _ in range(50)]
    results = await asyncio.gather(*flood, return_exceptions=True)
    assert len(shown) == results.count(0) == 4


async def test_time_on_the_loop_is_charged_wherever_it_is_spent(monkeypatch):
    monkeypatch.setattr(workload, "BURST_SECONDS", 0)
    accounts = Accounts()

    async def in_small_pieces():
        for _ in range(20):
            burn(0.002)
            await asyncio.sleep(0)

    await asyncio.gather(as_user(accounts, 1, in_small_pieces()), as_user(accounts, 2, checked()))
    with pytest.raises(TooMuchWork):
        await as_user(accounts, 1, checked())
    await as_user(accounts, 2, checked())


async def test_a_request_is_not_refused_half_way_or_once_it_has_saved(monkeypatch):
    monkeypatch.setattr(workload, "BURST_SECONDS", 0)
    accounts = Accounts()

    async def two_jobs():
        await workload.off_loop(lambda: burn(0.05))
        return await workload.off_loop(lambda: "done")

    async def after_saving():
        workload.current().saved = True
        return await two_jobs()

    assert await as_user(accounts, 1, two_jobs()) == "done"
    with pytest.raises(TooMuchWork):
        await as_user(accounts, 1, two_jobs())
    assert await as_user(accounts, 1, after_saving()) == "done"


async def test_a_flood_of_slow_reads_is_refused_once_the_first_has_been_charged(monkeypatch):
    monkeypatch.setattr(workload, "BURST_SECONDS", 0)
    accounts = Accounts()

    @workload.one_at_a_time()
    async def reading():
        await asyncio.sleep(0)
        burn(0.02)

    flood = [as_user(accounts, user, reading()) for user in (1, 1, 1, 2)]
    results = await asyncio.gather(*flood, return_exceptions=True)
    assert [isinstance(each, TooMuchWork) for each in results] == [False, True, True, False]


async def test_cancelling_reaches_the_work():
    seen = []

    async def waiting():
        try:
            await asyncio.Event().wait()
        finally:
            seen.append("ended")

    task = asyncio.create_task(as_user(Accounts(), 1, waiting()))
    await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    assert seen == ["ended"]
