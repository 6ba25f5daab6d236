"""Whole commands beside the last release, taken from git and run as it shipped."""

import subprocess
import tempfile
from pathlib import Path

from bench.measuring import running
from bench.rates import (
    GUILDS,
    asking,
    compare,
    crowd,
    inline_roll,
    sheet_change,
    sheet_roll,
    slash_roll,
)

RELEASE = "f2de0bc"
# It did not depend on orjson, which discord.py takes up wherever it is installed.
LAUNCHER = """
import sys
sys.modules["orjson"] = None
from bot.cli import main
sys.argv[1:] = ["run"]
sys.exit(main())
"""


def checked_out(folder):
    """The release's source, and a script beside it that runs it."""
    archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    for name in ("grammar", "migrations"):
        (folder / name).rename(folder / f"astragal_{name}")
    (folder / "launch.py").write_text(LAUNCHER)
    return folder / "launch.py"


async def measure():
    with tempfile.TemporaryDirectory() as folder:
        script = checked_out(Path(folder))
        async with running(GUILDS, script, ready="Upkeep done") as old, running(GUILDS) as new:
            for who in crowd(old, GUILDS) + crowd(new, GUILDS):
                await who.slash("sheet new", name="Raven", game="2d6", values="AGI 2, Melee 1")
            return [
                await compare(
                    path,
                    least,
                    *((bot, asking(crowd(bot, first), act)) for bot in (old, new)),
                    beside="the release's",
                )
                for path, least, first, act in (
                    ("/roll", 0.9, 0, slash_roll),
                    ("inline roll", 0.9, 0, inline_roll),
                    ("roll from a sheet", 0.9, GUILDS, sheet_roll),
                    ("committed sheet change", 0, GUILDS, sheet_change),
                )
            ]
