"""Taking readings from a watched bot, and holding them to the bounds."""

import json
import re
import signal
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.measuring import Row, cpu_seconds, running
from bench.playing import person
from tests.hosting.stored import query

WATCHED = Path(__file__).with_name("watched.py")
MOST_HOLD_SECONDS, MOST_MIB, MOST_ROLL_BYTES = 0.1, 250, 100_000
_PATIENCE_SECONDS = 300


@dataclass
class Reading:
    """Of one command, click or keystroke, with all that it set going."""

    name: str
    hold: float
    where: str
    refusal: str
    cpu: float
    peak_mib: float
    """The process's highest so far."""
    stored: int

    def row(self):
        notes = f"{self.hold * 1e3:.0f} ms held, of {self.cpu * 1e3:,.0f}"
        notes += f"; in {self.where}" * (self.hold > MOST_HOLD_SECONDS and bool(self.where))
        return Row(f"  {self.name}"[:52], self.hold / MOST_HOLD_SECONDS, most=1, notes=notes)


class Watch:
    """A bot with one server, whose player is its GM."""

    def __init__(self, bot):
        self.bot = bot
        self.player = person(bot.fake, 0)
        self.readings = []

    async def run(self, name, act):
        """Make the act, wait until the bot is idle again, and take a reading."""
        cpu, stored = cpu_seconds(self.bot), self._bytes_in_use()
        start = len(self.bot.log)
        await act.send()
        await self.bot.until(
            lambda: f"Took {act.payload['id']}" in self.bot.log[start:], step=0.001
        )
        report = await self.settle()
        cpu, stored = cpu_seconds(self.bot) - cpu, self._bytes_in_use() - stored
        self.readings.append(Reading(name, *report, cpu, self._peak_mib(), stored))
        return act

    async def slash(self, command, /, who=None, **options):
        """A command that must not be refused."""
        act = await self.run(f"/{command}", (who or self.player).slash(command, **options))
        assert not self.readings[-1].refusal, self.readings[-1]
        return act

    async def settle(self):
        """Wait until the bot is idle. Returns what it has seen since it was last asked."""
        bot, start = self.bot, len(self.bot.log)
        bot.child.send_signal(signal.SIGUSR1)
        report = re.compile(r"Watched (.*)\n")
        await bot.until(lambda: report.search(bot.log, start), _PATIENCE_SECONDS, step=0.002)
        return json.loads(report.search(bot.log, start)[1])

    def sql(self, statement, *values):
        return query(self.bot.database, statement, *values)

    async def reread(self):
        """After the file was written from outside, which the bot notices when it next writes."""
        for mode in ("off", "brackets"):
            await self.player.slash("setup inline", mode=mode)
        await self.settle()

    def _bytes_in_use(self):
        pages = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        return self.sql(f"SELECT (page_count - freelist_count) * page_size FROM {pages}")[0][0]

    def _peak_mib(self):
        status = Path(f"/proc/{self.bot.child.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    async def rows(self, title, worst):
        """One row for all that was done, then the longest holds: any too long, or the `worst`."""
        await self.slash("history")  # It commits the rolls that wait to be logged.
        (roll,), (play,) = (
            self.sql(f"SELECT coalesce(max(length(CAST(data AS BLOB))), 0) FROM {table}")[0]
            for table in ("rolls", "plays")
        )
        ranked = sorted(self.readings, key=lambda each: each.hold)
        by_name = sorted({each.name: each for each in ranked}.values(), key=lambda e: -e.hold)
        peak = max(self.readings, key=lambda each: each.peak_mib)
        most = max(self.readings, key=lambda each: each.stored)
        slowest = max(self.readings, key=lambda each: each.cpu)
        hold = by_name[0].hold
        notes = (
            f"{hold * 1e3:.0f} ms held; {peak.peak_mib:.0f} MiB by {peak.name}; largest roll "
            f"{roll / 1e3:,.0f} kB, procedure {play / 1e3:,.0f} kB; most stored "
            f"{most.stored / 1e3:,.0f} kB by {most.name}; most CPU {slowest.cpu:.1f} s by "
            f"{slowest.name}; {len(ranked):,} acts"
        )
        shares = (
            hold / MOST_HOLD_SECONDS,
            peak.peak_mib / MOST_MIB,
            max(roll, play) / MOST_ROLL_BYTES,
        )
        holds = [each.row() for each in by_name]
        return [
            Row(title, max(shares), most=1, notes=notes),
            *(row for at, row in enumerate(holds) if at < worst or not row.is_met),
        ]


@asynccontextmanager
async def watching():
    async with running(1, WATCHED, ready="Upkeep done") as bot:
        watch = Watch(bot)
        await watch.player.slash("setup gm", who=watch.player)
        await watch.settle()
        yield watch
