"""The benchmark's samples must cover the whole bot, and must not be measuring refusals."""

import re
from pathlib import Path

from discord import app_commands

from bench.playing import move_in, play
from bench.samples import OFFERS, SAMPLES
from bot.chat.runtime.registry import CONTROLS, discover
from tests.loopback.process import Process


def test_every_command_has_a_sample():
    commands = set()
    for top in discover():
        below = top.walk_commands() if isinstance(top, app_commands.Group) else [top]
        commands |= {c.qualified_name for c in below if not isinstance(c, app_commands.Group)}
    missing = commands - {command for command, _, _ in SAMPLES}
    assert not missing, f"add a line to bench/samples.py for each of {missing}"


async def test_no_sample_is_refused_and_every_control_is_reached(fake, tmp_path):
    discover()
    names = {}
    used = {control.rstrip("?") for _, _, controls in SAMPLES for control in controls}

    async def run(name, act):
        await act
        names[act.payload["id"]] = name
        assert "Traceback" not in bot.log, f"{name}: {bot.log}"
        used.add(act.payload["data"].get("custom_id", "").partition(":")[0])

    async with Process(fake, tmp_path, script=Path(__file__).with_name("telling.py")) as bot:
        await move_in(fake, 0)
        for sample in SAMPLES:
            await play(fake, 0, sample, run)
        refusals = re.findall(r"Refused (\d+): (.*)", bot.log)
        meant = [f"/{command}" for command, _, then in SAMPLES if OFFERS.intersection(then)]
        assert [names.get(id) for id, _ in refusals] == meant, refusals
    missing = set(CONTROLS) - used
    assert not missing, f"name {missing} in a `then` in bench/samples.py"
