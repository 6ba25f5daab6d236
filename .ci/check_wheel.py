"""A package left off the list in pyproject.toml would vanish from the wheel without a word."""

import subprocess
import sys
import zipfile
from pathlib import Path

from bot.chat.runtime.client import Astragal
from bot.store.engine.migrate import migrate

checkout, wheel = sys.argv[1:]
tracked = subprocess.check_output(
    ["git", "-C", checkout, "ls-files", "bot", "grammar", "migrations"], text=True
).split()
expected = {name if name.startswith("bot/") else f"astragal_{name}" for name in tracked}
if missing := expected - set(zipfile.ZipFile(wheel).namelist()):
    sys.exit(f"Not in the wheel: {sorted(missing)}")

database = Path("wheel.sqlite3")
migrate(database)
print(f"The wheel is whole, with {len(Astragal(database).tree.get_commands())} commands.")
