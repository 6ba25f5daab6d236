"""The same evening leaves the same database and exports, whatever its language."""

import random
import re

import discord
import pytest

from bot.core.message import ENGLISH
from tests.chat.test_every_command import plant
from tests.languages.pseudo import READER, Longer
from tests.languages.stored import every_row
from tests.render.test_pseudo_language import DRAWS, samples_of
from tests.shipped import GAMES
from tests.walking import Walker
from tests.world import controls

ID_OR_TIME = re.compile(r"-?\d{10,}|\d{4}-\d\d-\d\d[ T][\d:]+")


async def evening(world, game, name, monkeypatch):
    """What is stored and exported, without its ids and times, and what was read."""
    world.database = world.database.with_name(f"{name}.sqlite3")
    await world.restart()
    dice = random.Random(1)
    world.dice.draw = lambda low, high, count: [dice.randint(low, high) for _ in range(count)]
    monkeypatch.setattr("bot.chat.runtime.readers.translations", lambda _: ENGLISH)
    await plant(world, game)
    await world.make(world.gm, "Brand", game.key, game.declared.sample[1])

    language = ENGLISH if name == "english" else Longer(READER)
    monkeypatch.setattr("bot.chat.runtime.readers.translations", lambda _: language)
    walker = Walker(world, world.gm, world.channel, "Brand", ["Ogre"], world.ann)
    await world.run(world.gm, "table add", name="Brand", rows="1 Ogre; 2 [[d6]] Raven")
    await world.run(world.gm, "deck new", name="Brand", kind="tarot")
    for command, options, _ in (*samples_of(game), *DRAWS):
        walker._recent = []
        await walker._take(await world.run(world.gm, command, **options))
        await walker._click_around(2)

    history = (await world.run(world.gm, "history")).response
    csv = next(it["custom_id"] for it in controls(history) if "export" in it["custom_id"])
    exports = [
        await world.gm.click(history, custom_id=csv),
        await world.run(world.gm, "sheet export"),
        await world.run(world.gm, "privacy export"),
    ]
    with world.env.time_context():
        files = [await discord.Attachment.read(it.response.attachments[0]) for it in exports]
    kept = "\n".join([*every_row(world.database), *map(bytes.decode, files)])
    return sorted(ID_OR_TIME.sub("N", kept).splitlines()), "".join(walker.seen)


@pytest.mark.parametrize("key", ["2d6", "empyrean", "bodgers"])
async def test_the_language_leaves_no_trace(world, key, monkeypatch):
    english, _ = await evening(world, GAMES[key], "english", monkeypatch)
    other, read = await evening(world, GAMES[key], "other", monkeypatch)
    assert READER in read
    assert not set(other) ^ set(english)
    assert other == english
