import os
import subprocess

from tests.loopback.process import ASTRAGAL


def test_it_prints_utf_8_whatever_the_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [ASTRAGAL, "roll", "--faces=1,8", "aspect", "1"]
    assert "[1✗, 8✓]" in subprocess.check_output(command, env=environment).decode()
