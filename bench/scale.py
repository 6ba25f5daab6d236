"""Every command, control and autocomplete on a huge database, beside the same on a tiny one.

The tiny one holds the few servers that are played in, one a round, so that nothing is cached. The
huge one holds those too, among thousands of copies whose rolls are interleaved with theirs.
"""

import asyncio
import shutil
import sqlite3
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from bench.measuring import Row, cpu_seconds, running
from bench.playing import USERS_A_GUILD, move_in, play
from bench.samples import SAMPLES
from tests.hosting.stored import count

GUILDS, ROUNDS = 10_000, 10
_GUILD = f"guild + (n * {ROUNDS} << 22)"
_STEP = f"n * {ROUNDS * USERS_A_GUILD}"
_SHEET, _DEED, _PLAY = "n * :sheets", "n * :deeds", "n * :plays"
_COPIES = {
    "gms": f"{_GUILD}, channel, who + {_STEP}, is_role",
    "sheets": f"id + {_SHEET}, {_GUILD}, owner + {_STEP}, name, name_key, game, npc, hidden, home, "
    "deleted, entries",
    "playing": f"{_GUILD}, channel, user + {_STEP}, sheet + {_SHEET}, chosen",
    "macros": f"{_GUILD}, user + {_STEP}, name_key, name, expression",
    "deeds": f"id + {_DEED}, {_GUILD}, user + {_STEP}, at, title, undoes, undone, "
    # A copy of a setting would name the player, who would then have data in a thousand servers.
    "play, is_cost, redoes, reaches, NULL, pruned",
    "revisions": f"deed + {_DEED}, sheet + {_SHEET}, {_GUILD}, data, asked, total",
    "plays": f"id + {_PLAY}, {_GUILD}, user + {_STEP}, at, data",
    "waits": f"{_GUILD}, play + {_PLAY}, iif(who > 0, who + {_STEP}, who), channel, parent, "
    "message, is_ask, at",
    "prefixes": f"{_GUILD}, user + {_STEP}, prefix, sheet + {_SHEET}",
    "rolls": f"id + n * 4001, {_GUILD}, channel, user + {_STEP}, sheet, at, data",
}


def multiply(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000")
        sizes = {table: count(path, table) for table in ("sheets", "deeds", "plays")}
        copies = f"SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < {GUILDS // ROUNDS}"
        for table, columns in _COPIES.items():
            sql = f"INSERT INTO {table} SELECT {columns} FROM {table}, copies"
            database.execute(f"WITH copies(n) AS ({copies}) {sql}", sizes)
        database.commit()


def recorder(bot, times):
    async def run(name, act):
        cpu, start = cpu_seconds(bot), time.perf_counter()
        await act
        wall = time.perf_counter() - start
        await asyncio.sleep(0.003)  # A process's CPU clock is exact only once it rests.
        times[name].append((cpu_seconds(bot) - cpu, wall))

    return run


async def measure():
    with tempfile.TemporaryDirectory(prefix="astragal-bench-") as scratch:
        small, large = Path(tempfile.mkdtemp(dir=scratch)), Path(scratch, "huge")
        async with running(ROUNDS, folder=small) as bot:
            for guild in range(ROUNDS):
                await move_in(bot.fake, guild)
            await bot.stop()
        shutil.copytree(small, large)
        multiply(large / bot.database.name)

        async with running(ROUNDS, folder=small) as tiny, running(GUILDS, folder=large) as huge:
            sizes = [f"{count(huge.database, t):,} {t}" for t in ("guilds", "sheets", "rolls")]
            times = {tiny: defaultdict(list), huge: defaultdict(list)}
            for guild in range(ROUNDS):
                for sample in SAMPLES:
                    for bot in (tiny, huge) if guild % 2 else (huge, tiny):
                        await play(bot.fake, guild, sample, recorder(bot, times[bot]))
    return report(times[tiny], times[huge], ", ".join(sizes))


def report(tiny, huge, sizes):
    """Medians over the rounds, of the paths that the dice offered in most of them."""
    rows, cpu = {}, {}
    for name in (each for each in huge if min(len(tiny[each]), len(huge[each])) > ROUNDS / 2):
        (was, wall_was), (cpu[name], wall) = (
            map(median, zip(*t[name], strict=True)) for t in (tiny, huge)
        )
        notes = (
            f"{cpu[name] * 1e3:.2f} ms; by the clock {wall / wall_was:.2f}, at {wall * 1e3:.2f} ms"
        )
        rows[name] = Row(name, cpu[name] / was, most=1.5, notes=notes)
    mean = geometric_mean(row.ratio for row in rows.values())
    worst = sorted(rows.values(), key=lambda row: -row.ratio)
    worst = [row for row in worst if not row.is_met] or worst[:1]
    slowest = [rows[name] for name in sorted(cpu, key=cpu.get, reverse=True)[:5]]
    return [
        Row(f"{len(rows)} paths, CPU time huge / tiny", mean, most=1.5, notes=sizes),
        *(replace(row, path=f"  worst ratio: {row.path}") for row in worst),
        *(replace(row, path=f"  slowest: {row.path}") for row in slowest),
    ]
