"""`astragal run`, timing how long its event loop is held, and reporting on SIGUSR1.

A timer beats every few milliseconds, and a hold is the gap between two beats. That includes
waiting for another thread to let go of the interpreter, but not waiting for a core.
Nobody is refused for having had their share of the process, so that all of the work is done.
"""

import asyncio
import json
import math
import os
import signal
import sys
import time
import traceback
from pathlib import Path

from bot.chat import serving
from bot.chat.runtime import answering, client
from bot.cli import main
from bot.core import workload

BEAT_SECONDS, LOOK_AFTER_SECONDS = 0.002, 0.05
BUSY_TASKS = ("answering", "discord.py: on_")
SCHEDULING = os.open("/proc/thread-self/schedstat", os.O_RDONLY)
apologise, serve = answering.apologise, serving.serve
is_first_delivery = client.Astragal.is_first_delivery


def clocks():
    """The time less what this thread has waited for a core, and the CPU time of all threads."""
    queued = int(os.pread(SCHEDULING, 100, 0).split()[1]) / 1e9
    return time.perf_counter() - queued, time.process_time()


class Watcher:
    def __init__(self):
        self.last, self.doing = clocks(), ""
        self.hold, self.where, self.refusal = 0, "", ""

    def beat(self):
        now = clocks()
        hold = min(new - old for new, old in zip(now, self.last, strict=True))
        if hold > self.hold:
            self.hold, self.where = hold, self.doing
        self.last, self.doing = now, ""
        signal.setitimer(signal.ITIMER_REAL, LOOK_AFTER_SECONDS)
        asyncio.get_running_loop().call_later(BEAT_SECONDS, self.beat)

    def look(self, _, frame):
        """Note what the loop is doing, when a beat is late."""
        codes = [each.f_code for each, _ in traceback.walk_stack(frame)]
        ours = [each for each in codes if "/bot/" in each.co_filename and "<" not in each.co_name]
        self.doing = " < ".join(f"{Path(c.co_filename).stem}.{c.co_name}" for c in ours[:-4][-7:])

    async def report(self):
        while any(task.get_name().startswith(BUSY_TASKS) for task in asyncio.all_tasks()):  # noqa: ASYNC110
            await asyncio.sleep(BEAT_SECONDS)
        await asyncio.sleep(BEAT_SECONDS)
        print("Watched", json.dumps([self.hold, self.where, self.refusal]), flush=True)
        self.hold, self.where, self.refusal = 0, "", ""

    async def apologise(self, interaction, error):
        self.refusal = str(error)
        await apologise(interaction, error)

    async def serve(self, settings):
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGUSR1, lambda: loop.create_task(self.report()))
        signal.signal(signal.SIGALRM, self.look)
        self.beat()
        try:
            await serve(settings)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def announce_delivery(bot, id):
    print("Took", id, flush=True)
    return is_first_delivery(bot, id)


watcher = Watcher()
workload.BURST_SECONDS = math.inf
answering.apologise = client.apologise = watcher.apologise
serving.serve = watcher.serve
client.Astragal.is_first_delivery = announce_delivery
sys.exit(main(["run"]))
