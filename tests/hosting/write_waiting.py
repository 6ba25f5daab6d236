"""A pytest plugin that records a release's slash commands, and one of each prompt that can wait.

Run it in a checkout of that release, with this folder on the path:

    RECORD_TO=releases/0.1.0 pytest -p write_waiting tests/chat
"""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

FOUND = {"commands": [], "waiting": {}}


@pytest.fixture(autouse=True)
def record_prompts(request, monkeypatch):
    if "world" in request.fixturenames:
        from tests.world import World

        for name in ("run", "click", "pick"):
            monkeypatch.setattr(World, name, recording(getattr(World, name)))


def recording(method):
    async def recorded(world, /, *arguments, **options):
        result = await method(world, *arguments, **options)
        if not FOUND["commands"]:
            tree = world.bot.tree
            FOUND["commands"] = [each.to_dict(tree) for each in tree.get_commands()]
        with closing(sqlite3.connect(world.database)) as database:
            note_newest_prompt(database)
        return result

    return recorded


def note_newest_prompt(database):
    for (data,) in database.execute("SELECT data FROM plays ORDER BY id DESC LIMIT 1"):
        play = json.loads(data)
        step = play.get("step") or {"step": "test"}
        kind = " ".join([step["step"], *sorted(set(step) - {"step"})])
        if not kind.startswith("test") and kind not in FOUND["waiting"]:
            columns = "id, owner, name, name_key, game, npc, hidden, deleted, entries"
            FOUND["waiting"][kind] = {
                "play": play,
                "sheets": database.execute(f"SELECT {columns} FROM sheets").fetchall(),
                "settings": database.execute("SELECT key, value FROM settings").fetchall(),
            }


def pytest_sessionfinish():
    text = json.dumps(FOUND, sort_keys=True)
    Path(os.environ["RECORD_TO"] + ".waiting.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
