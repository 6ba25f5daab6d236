"""`astragal run`, with nobody refused for having had their share of the process."""

import math
import sys

from bot.cli import main
from bot.core import workload

workload.BURST_SECONDS = math.inf
sys.exit(main(["run"]))
