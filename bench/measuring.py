"""What the parts that drive a running bot share."""

import asyncio
import math
import os
import tempfile
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.render.images.die_faces import every_face
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

BARE = Path(__file__).with_name("bare.py")
IN_FLIGHT = 50


@dataclass
class Row:
    path: str
    ratio: float
    least: float = 0
    most: float = math.inf
    notes: str = ""

    @property
    def is_met(self):
        return self.least <= self.ratio <= self.most

    def __str__(self):
        target = f"≥ {self.least}" if self.least else f"≤ {self.most}" * (self.most < math.inf)
        target += " MISSED" * (not self.is_met)
        return f"{self.path:52} {self.ratio:6.2f}  {target:14} {self.notes}".rstrip()


@asynccontextmanager
async def running(guilds, script=None, folder=None, ready=None, pictures=True):
    """Astragal, or another bot's script, once it has settled on a fake Discord of its own.

    With `pictures`, those of dice have been uploaded before, as at any start but the first.
    """
    with tempfile.TemporaryDirectory(prefix="astragal-bench-") as scratch:
        async with (
            FakeDiscord(guilds) as fake,
            Process(fake, folder or Path(scratch), script=script, BACKUPS_KEPT=0) as bot,
        ):
            if pictures:
                for face in every_face():
                    fake.emoji.add(face.name)
                fake.emoji.open()
            await bot.logs(ready or ("Ready" if script else "Upkeep done"))
            yield bot
            assert "Traceback" not in bot.log, bot.log


def cpu_seconds(bot):
    """Of all its threads. The clock's id is what `clock_getcpuclockid` gives on Linux."""
    return time.clock_gettime(~bot.child.pid << 3 | 2)


def helper_thread_runs(bot):
    """How often threads other than the event loop's have run. All database access is on those."""
    threads = Path(f"/proc/{bot.child.pid}/task").iterdir()
    helpers = [thread for thread in threads if thread.name != str(bot.child.pid)]
    return sum(int((thread / "schedstat").read_text().split()[2]) for thread in helpers)


def resident_mib(bot):
    pages = int(Path(f"/proc/{bot.child.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


async def drive(acts, in_flight=IN_FLIGHT):
    """Keep a number of them in flight until all are answered. Refusals are private."""
    acts = iter(acts)

    async def one_after_another():
        for act in acts:
            await act
            act.forget()
            assert not act.private, act.text
            assert not act.text.startswith("⚠"), act.text

    await asyncio.gather(*(one_after_another() for _ in range(in_flight)))
