"""How a deed is stored: what that costs, and how it reads afterwards."""

import sqlite3
from contextlib import closing
from gettext import NullTranslations

import pytest

from bot.play.characters import undoing
from bot.play.context import Caller
from bot.render.text.changes import deed_text, undoable_label
from bot.render.wording import speaking
from bot.store.engine.connection import Connection
from tests.shipped import GAMES


class French(NullTranslations):
    def gettext(self, message):
        return {"Damage": "Dégâts", "given to someone": "donné"}.get(message, message)


async def undoable(world, who):
    context = await world.bot.services.context_for(Caller(world.guild.id, 1, 1, who.id, "name"))
    return await undoing.undoable(context, 1)


async def test_a_stored_title_is_worded_in_the_readers_language(world):
    await world.make(world.ann, "Raven", "freeform", "HP 5/5")
    await world.run(world.ann, "damage", amount="2")
    (latest,) = await undoable(world, world.ann)
    assert "Damage: HP 5 → **3/5**" in deed_text(latest.deed, 200)
    with speaking(French()):
        assert "Dégâts: HP 5 → **3/5**" in deed_text(latest.deed, 200)
        assert undoable_label(latest, 100) == "Dégâts: Raven HP 5 → 3/5 (#2)"


async def test_a_label_shows_names_as_typed_and_no_mentions(world):
    await world.make(world.ann, "R`a**v\\en", "freeform")
    await world.run(world.ann, "sheet give", player=world.bob)
    (latest,) = await undoable(world, world.ann)
    assert undoable_label(latest, 100) == "Give: R`a**v\\en given to someone (#2)"
    with speaking(French()):
        assert undoable_label(latest, 100) == "Give: R`a**v\\en donné (#2)"


@pytest.mark.parametrize("game", GAMES)
async def test_a_plain_amount_counts_as_the_same_amount_worked_out(world, game):
    await world.make(world.ann, "Raven", game)
    assert "**7**" in await world.say(world.ann, "track", name="Arrows", change="+7")
    assert "7 → **14**" in await world.say(world.ann, "track", name="Arrows", change="+(7)")


@pytest.mark.parametrize(
    ("command", "options", "trips"),
    [
        ("damage", {"amount": "1"}, 3),
        ("track", {"name": "Arrows", "change": "+1"}, 3),
        ("item", {"name": "Rope", "count": "+1"}, 3),
        ("damage", {"amount": "1", "character": "Raven"}, 4),
    ],
)
async def test_a_change_is_one_read_one_write_and_one_commit(
    world, monkeypatch, command, options, trips
):
    """Finding a character by its name is one more read."""
    await world.make(world.ann, "Raven", "freeform", "HP 5/5")
    await world.run(world.ann, command, **options)
    made, execute = [], Connection._execute

    async def counted(connection, work, *arguments):
        made.append(arguments)
        return await execute(connection, work, *arguments)

    monkeypatch.setattr(Connection, "_execute", counted)
    assert "→" in await world.say(world.ann, command, **options)
    assert len(made) == trips, made


async def test_a_change_starts_from_the_row_and_not_from_memory(world):
    await world.make(world.ann, "Raven", "freeform", "HP 9/9")
    await world.run(world.ann, "damage", amount="1")
    with closing(sqlite3.connect(world.database)) as other, other:
        other.execute("UPDATE sheets SET entries = replace(entries, ':-1', ':-4')")
    assert "HP 5 → **4/9**" in await world.say(world.ann, "damage", amount="1")
