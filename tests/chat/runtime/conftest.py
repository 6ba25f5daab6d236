"""One process for each module of tests, in which each test has a server of its own."""

import itertools

import pytest
import pytest_asyncio

from tests.chat.runtime.party import Party
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

_GUILDS = 40
_numbers = itertools.count()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot(tmp_path_factory):
    async with (
        FakeDiscord(_GUILDS) as fake,
        Process(fake, tmp_path_factory.mktemp("bot")) as process,
    ):
        yield process


@pytest.fixture
def party(shared_bot):
    fake = shared_bot.fake
    yield Party(shared_bot, next(_numbers) % _GUILDS)
    fake.recover()
    fake.round_trip, fake.blocked_words, fake.posts = (0, 0), [], []
    assert "Traceback" not in shared_bot.log, shared_bot.log
