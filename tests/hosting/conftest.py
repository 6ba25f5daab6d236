import pytest

from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord


@pytest.fixture
async def fake():
    async with FakeDiscord(guilds=3) as fake:
        yield fake


@pytest.fixture
async def bot(fake, tmp_path):
    """The running process. It must still be running at the end, with no error logged."""
    async with Process(fake, tmp_path) as process:
        yield process
        assert process.child.returncode is None, process.log
        assert "Traceback" not in process.log, process.log
