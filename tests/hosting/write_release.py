"""`python -m tests.hosting.write_release`: have the real bot write this release's database.

Beside it go the messages whose buttons must still work, a sheet export and a game file.
"""

import asyncio
import gzip
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from bench.playing import move_in, person, play
from bench.samples import SAMPLES
from tests.loopback.people import control_in
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

RELEASES = Path(__file__).with_name("releases")


async def _known_things(fake):
    """What `test_releases` looks for, in a second server."""
    gm, ann = person(fake, 1), person(fake, 1, 1)
    await gm.slash("setup gm", who=gm)
    await gm.slash("setup inline", mode="bare", scope="channel")
    await gm.slash("macro save", name="omen", expression="1d1+100", scope="server")
    await gm.slash("npc add", name="Ogre", game="freeform", values="might 8642")
    # The samples leave a wound and an experience check only when their dice fall so.
    await gm.slash("npc add", name="Broo", game="bodgers", values="CON 6, SIZ 6")
    await gm.slash("damage", amount="2", character="Broo")
    await gm.slash("bodgers award", character="Broo", skill="Climb")
    await person(fake, 1, 2).slash("sheet new", name="Pip", game="freeform", values="grit 1")
    await gm.slash("sheet give", player=gm, character="Pip")
    await ann.slash(
        "sheet new", name="Åsa", game="freeform", values="grit 4, luck = grit*2, HP 12/12"
    )
    await ann.slash("macro save", name="hunch", expression="1d1+20", scope="player")
    await ann.slash("macro save", name="jab", expression="1d1+luck", scope="character")
    notes = {"notes": "Owes the miller", "private notes": "Is the heir"}
    await ann.submit(await ann.slash("sheet edit"), portrait="https://example.com/a.png", **notes)
    hurt = await ann.slash("damage", amount="5")
    await ann.slash("roll", expression="1d1+7000", to="blind")
    await gm.slash("fight start", characters="Åsa")
    asked = await gm.slash("ask", roll="1d1+grit", players=f"<@{ann.id}>")
    shown = [*hurt.answers, *asked.answers, *fake.posts]
    return {
        control: next(each for each in reversed(shown) if control_in(each, control))
        for control in ("undo", "view", "answer")
    }


async def _files(fake):
    """By the ending of each one's name. The sheets are of the game in the game file, and of 2d6."""
    gm, bob = person(fake, 1), person(fake, 1, 2)
    await gm.slash(
        "game new", name="Ember", roll="2d6+$1", outcomes="10+ Blaze; 7-9 Spark; else Ash"
    )
    await bob.slash("sheet new", name="Ida", game="ember", values="Wits 2, HP 6/9, Class: Scout")
    await bob.slash("item", name="Lamp", count="2", properties="bonus 1")
    await bob.slash("sheet new", name="Zoë", game="2d6", values="AGI 3, Stealth 2")
    (sheets,) = (await bob.slash("sheet export", all=True)).files.values()
    (game,) = (await gm.slash("game export", game="ember")).files.values()
    return {"sheets.json": sheets, "game.toml": game}


async def _write(folder):
    async with FakeDiscord(guilds=2) as fake, Process(fake, folder) as bot:
        await move_in(fake, 0)
        for sample in SAMPLES:
            if not sample[0].startswith("privacy"):
                await play(fake, 0, sample, lambda name, act: act)
        messages, files = await _known_things(fake), await _files(fake)
        await bot.logs("Upkeep done")
        assert await bot.stop() == 0
    return bot.database, messages, files


def main():
    target = RELEASES / f"{version('astragal')}.db.gz"
    if target.exists():
        raise SystemExit(f"{target} exists. A released one is never written again.")
    with tempfile.TemporaryDirectory() as folder:
        database, messages, files = asyncio.run(_write(Path(folder)))
        target.write_bytes(gzip.compress(database.read_bytes(), mtime=0))
    messages_of(target).write_text(json.dumps(messages, indent=1) + "\n")
    for ending, data in files.items():
        target.with_name(target.name.replace("db.gz", ending)).write_bytes(data)


def messages_of(release):
    return release.with_name(release.name.replace(".db.gz", ".json"))


if __name__ == "__main__":
    main()
