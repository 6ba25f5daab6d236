import logging

import pytest
import simcord
from hypothesis import HealthCheck, settings

from bot.core.refusal import Refusal
from tests.caching import assert_cache_is_true
from tests.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class EagerEnv(simcord.Env):
    """simcord naps for 50 ms if it looks just as a task ends, which doubles the suite's time."""

    async def _settle_internal(self, **options):
        await super()._settle_internal(**options | {"idle": 0.002})


@pytest.fixture
async def world(tmp_path, caplog, monkeypatch):
    """The real bot on a real SQLite file, in a simulated server. A logged error fails the test."""
    # The simulated clock stands still, so a user's share of the CPU would never come back.
    monkeypatch.setattr("bot.core.workload.BURST_SECONDS", 10**6)
    # Each simulated server gives its messages the same ids.
    monkeypatch.setattr("bot.chat.runtime.messages.live._shown", {})
    monkeypatch.setattr("bot.chat.runtime.messages.live._tokens", {})
    world = World(tmp_path / "astragal.sqlite3")
    env = EagerEnv(world.new_bot(), settle_timeout=8)
    await env.start()
    try:
        await world.populate(env)
        yield world
        await assert_cache_is_true(world.bot.services.database)
    finally:
        await env.shutdown()
        await world.bot.close_services()
    assert world.expects_errors or all(isinstance(e.__cause__, Refusal) for e in env.errors)
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert world.expects_errors or not errors, caplog.text
    assert not world.dice.waiting, "fixed faces were left over"
