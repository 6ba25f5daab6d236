"""Have release 0.1.0 write the states that migration 0003 must convert, and their messages.

Run it with that release's `astragal` installed, from its checkout: `python PATH/TO/write.py`.
"""

import asyncio
import gzip
import json
import tempfile
from pathlib import Path

from tests.loopback.people import Person, control_in
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

TARGET = Path(__file__).with_name("0.1.0.db.gz")
OTHER_CHANNEL = {"id": "4242", "type": 0, "name": "other", "position": 1}


async def _undo_chains(ann):
    """Each counter is raised from 10 to 15, and that is then switched so many times."""
    await ann.slash("sheet new", name="Chain", game="freeform", values="A 10, B 10, C 10, E 10")
    messages = {}
    for times, counter in enumerate("ABCE"):
        act = await ann.slash("track", name=counter, change="+5")
        messages[f"first {counter}"] = act.answers[0]
        for _ in range(times):
            act = await ann.use(act.answers[0], "undo")
        messages[f"last {counter}"] = act.answers[0]
    return messages


async def _healings(ann, bob):
    """Three casts of 9 EP that heal 3 HP: one applied, one applied and undone, one waiting."""
    await bob.slash("sheet new", name="Brand", game="2d6", values="HP 1/40")
    values = "INT 4, EMP 4, Spellcasting 30, EP 50/50"
    await ann.slash("sheet new", name="Raven", game="2d6", values=values)
    await ann.slash("2d6 learn", spell="Healing", level=3, free=True)
    messages = {}
    casts = {"applied": ["Apply"], "undone": ["Apply", "Undo Brand"], "waits": []}
    for name, controls in casts.items():
        act = await ann.slash("2d6 cast", spell="Healing", level=3, target="Brand")
        assert control_in(act.answers[0], "Apply"), act.text
        for control in controls:
            act = await bob.use(act.answers[0], control)
        messages[name] = act.answers[0]
    return messages


async def _gifts(gm, cy, bob):
    await cy.slash("sheet new", name="Heir", game="freeform", values="grit 1")
    for notes in ("Erased secret", "Standing secret"):
        await cy.submit(await cy.slash("sheet edit"), **{"private notes": notes})
    await cy.slash("sheet give", player=bob)
    await cy.slash("sheet new", name="Returned", game="freeform")
    given = await gm.slash("sheet give", character="Returned", player=bob)
    await gm.use(given.answers[0], "undo")
    await cy.slash("sheet new", name="Taken", game="freeform")
    return {"gift": (await gm.slash("sheet give", character="Taken", player=bob)).answers[0]}


async def _write(folder):
    async with FakeDiscord() as fake, Process(fake, folder) as bot:
        gm, ann, bob, cy = (Person(fake, number) for number in (1, 2, 3, 4))
        await gm.slash("setup gm", who=gm)
        messages = await _undo_chains(ann) | await _healings(ann, bob) | await _gifts(gm, cy, bob)
        messages["ask"] = (await gm.slash("ask", roll="1d1+6", players=f"<@{ann.id}>")).answers[0]
        away = ann.slash("roll", expression="d1")
        away.payload["channel"] = OTHER_CHANNEL
        await away
        await ann.slash("macro save", name="zap", expression="d4", scope="player")
        assert await bot.stop() == 0
    return bot.database, messages


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        database, messages = asyncio.run(_write(Path(folder)))
        TARGET.write_bytes(gzip.compress(database.read_bytes(), mtime=0))
    TARGET.with_name("0.1.0.json").write_text(json.dumps(messages, indent=1) + "\n")
