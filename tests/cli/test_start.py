"""What a process loads and keeps so as to start quickly."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from bot.cli import main
main(["roll", "2d6+3", "--faces=3,4"])
print(*sorted({"asyncio", "discord", "matplotlib", "numpy", "rapidfuzz"} & set(sys.modules)))
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's cache folder")


def rolled(cache):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True)
    return (done.stdout + done.stderr).decode().strip()


def test_a_plain_roll_loads_nothing_heavy_and_survives_a_spoilt_cache(tmp_path):
    assert rolled(tmp_path).endswith("= **10**")
    (tables,) = (tmp_path / "astragal").iterdir()
    whole = tables.read_bytes()
    assert rolled(tmp_path).endswith("= **10**")
    tables.write_bytes(whole[: len(whole) // 2])
    assert rolled(tmp_path).endswith("= **10**")


def test_no_cache_folder_is_needed(tmp_path):
    (tmp_path / "file").touch()
    assert rolled(tmp_path / "file").endswith("= **10**")
