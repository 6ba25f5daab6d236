"""What release 0.1.0 stored, and its buttons, after migration 0003. See `upgrades/write.py`."""

import json
import re
import time

import pytest

from bot.store.engine.migrate import migrate
from tests.hosting.stored import assert_sound, count, query
from tests.hosting.test_releases import unpack
from tests.hosting.upgrades.write import OTHER_CHANNEL, TARGET
from tests.hosting.write_release import messages_of
from tests.loopback import payloads
from tests.loopback.people import Person
from tests.loopback.process import Process


@pytest.fixture
def old():
    return json.loads(messages_of(TARGET).read_text())


@pytest.fixture
async def bot(fake, tmp_path):
    path = unpack(TARGET, tmp_path / "astragal.sqlite3")
    query(path, "UPDATE plays SET at = ?", int(time.time()))  # Or they would have expired.
    async with Process(fake, tmp_path) as process:
        yield process
        assert "Traceback" not in process.log, process.log
    assert_sound(path)


async def counters(person):
    rolls = [await person.slash("roll", expression=f"d1-1+Chain.{name}") for name in "ABCE"]
    return [int(re.search(r"\*\*(\d+)\*\*", each.text)[1]) for each in rolls]


async def left(person, name, track):
    card = await person.slash("sheet show", character=name)
    return int(re.search(rf"{track}\W+(\d+)/", card.text)[1])


async def test_each_undo_chain_goes_on_from_its_last_button(fake, bot, old):
    ann = Person(fake, 2)
    assert await counters(ann) == [15, 10, 15, 10]
    for name in "BE":
        assert "already been undone" in (await ann.use(old[f"first {name}"], "undo")).text
    switched = [await ann.use(old[f"last {name}"], "undo") for name in "ABCE"]
    assert await counters(ann) == [10, 15, 10, 15]
    for act in switched:
        await ann.use(act.answers[0], "undo")
    assert await counters(ann) == [15, 10, 15, 10]
    await ann.use(old["first C"], "undo")
    assert await counters(ann) == [15, 10, 10, 10]
    log = (await ann.slash("sheet log", character="Chain")).text
    assert "Undo: Undo" not in log
    assert "> Undo: Track: C 15" in log


async def test_undoing_a_cost_withdraws_the_apply_that_waits(fake, bot, old):
    ann, bob = Person(fake, 2), Person(fake, 3)
    # That release kept no orders, so a later cast's cost cannot be worked out again.
    refused = await ann.use(old["undone"], "unapply")
    await bot.until(lambda: "later change is in the way" in str(refused.answers))
    await ann.use(old["waits"], "unapply")
    assert await left(ann, "Raven", "EP") == 50 - 2 * 9
    refused = await bob.use(old["waits"], "Apply")
    await bot.until(lambda: "withdrawn" in str(refused.answers))
    assert await left(ann, "Brand", "HP") == 1 + 3
    await ann.use(old["undone"], "unapply")
    assert await left(ann, "Raven", "EP") == 50 - 9


async def test_old_apply_undo_and_answer_buttons_work(fake, bot, old):
    ann, bob = Person(fake, 2), Person(fake, 3)
    await bob.use(old["applied"], "Undo Brand")
    assert await left(ann, "Brand", "HP") == 1
    await bob.use(old["waits"], "Apply")
    assert await left(ann, "Brand", "HP") == 1 + 3
    assert await left(ann, "Raven", "EP") == 50 - 3 * 9
    assert "**7**" in (await ann.use(old["ask"], "Roll")).text


async def test_only_a_gift_by_another_that_still_stands_can_be_taken_back(fake, bot, old):
    bob, cy = Person(fake, 3), Person(fake, 4)
    claimed = "SELECT name, user FROM claims JOIN sheets ON id = sheet"
    assert query(bot.database, claimed) == [("Taken", cy.id)]
    await bob.slash("item", name="rope", character="Taken")
    await cy.use(old["gift"], "undo")
    assert query(bot.database, "SELECT owner FROM sheets WHERE name = 'Taken'") == [(cy.id,)]
    assert count(bot.database, "claims") == 0


async def test_notes_that_were_erased_before_a_gift_are_gone(fake, bot):
    (data,) = (await Person(fake, 3).slash("privacy export")).files.values()
    assert b"Standing secret" in data
    assert b"Erased secret" not in data
    assert count(bot.database, "revisions WHERE instr(data, 'Erased secret')") == 0


def test_a_character_counts_as_chosen_only_where_it_was_made_and_ids_stay_short(tmp_path):
    path = unpack(TARGET, tmp_path / "database")
    last_ids = query(path, "SELECT * FROM sqlite_sequence")
    migrate(path)
    sql = "SELECT channel = ?, chosen FROM playing WHERE user = ? ORDER BY 1"
    assert query(path, sql, int(OTHER_CHANNEL["id"]), payloads.user_id(2)) == [(0, 1), (1, 0)]
    assert query(path, "SELECT * FROM sqlite_sequence") == last_ids
