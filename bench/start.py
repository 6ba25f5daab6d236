"""`astragal roll` as a whole process, beside the last release's.

Each has its bytecode compiled, as an installed package does, and has been run once before.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.measuring import Row
from bench.release import checked_out

TURNS = 9
SCRIPT = "import sys; from bot.cli import main; sys.exit(main())"
GOALS = {"2d6+3": 2, "4d6kh3": 2, "d20+5 vs 15": 2, "4d12 s6 c10": 2}


def _cpu_seconds(folder, roll, environment):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, command = used(), [sys.executable, "-c", SCRIPT, "roll", roll]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return used() - before


async def measure():
    rows = []
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as caches:
        checked_out(Path(old))
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": caches,
            "XDG_CACHE_HOME": caches,
        }
        for roll, goal in GOALS.items():
            _, *turns = [
                [_cpu_seconds(folder, roll, environment) for folder in (old, Path.cwd())]
                for _ in range(1 + TURNS)
            ]
            theirs, ours = map(median, zip(*turns, strict=True))
            notes = f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f}"
            path = f"astragal roll {roll}, speed / the release's"
            rows.append(Row(path, theirs / ours, goal, notes=notes))
    return rows
