import asyncio
import threading

import pytest

from bot.play.allowance import BURST, Allowance
from bot.refusal import Refusal


async def test_another_user_waits_behind_one_job_of_a_flood():
    allowance, done, go = Allowance(), [], threading.Event()

    def job(user):
        return asyncio.create_task(allowance.work(user, lambda: go.wait() and done.append(user)))

    jobs = [job(user) for user in [1] * 50 + [2]]
    await asyncio.sleep(0)
    go.set()
    results = await asyncio.gather(*jobs, return_exceptions=True)
    assert done == [1, 2, 1, 1, 1]
    assert sum(isinstance(each, Refusal) for each in results) == 46


async def test_what_a_request_has_just_paid_does_not_refuse_it():
    allowance = Allowance()
    allowance.check(1)
    allowance.spend(1, BURST + 60)
    assert await allowance.work(1, lambda: "done") == "done"
    with pytest.raises(Refusal, match="Give me 61 seconds"):
        allowance.check(1)
