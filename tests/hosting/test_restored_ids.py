"""After a restore, a button from the lost time must not point at anything newer."""

import shutil

import pytest

from bot.store.engine.migrate import migrate
from bot.store.upkeep import backups
from tests.hosting.stored import assert_sound, query
from tests.loopback.people import Person
from tests.loopback.process import Process


def restore(folder, database):
    backups.restore(folder / "saved", database)


def copy_by_hand(folder, database):
    shutil.copy(folder / "saved", database)


def copy_the_stopped_file(folder, database):
    query(database, "PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copy(folder / "stopped", database)


def restore_over_a_damaged_file(folder, database):
    query(database, "PRAGMA wal_checkpoint(TRUNCATE)")
    database.write_bytes(b"\xff" * 9_000)
    restore(folder, database)


def restore_on_a_new_machine(folder, database):
    for file in folder.glob("astragal.sqlite3*"):
        file.unlink()
    migrate(database)
    restore(folder, database)


@pytest.mark.parametrize(
    "put_back",
    [
        restore,
        copy_by_hand,
        copy_the_stopped_file,
        restore_over_a_damaged_file,
        restore_on_a_new_machine,
    ],
)
async def test_no_id_is_given_out_twice(fake, tmp_path, put_back):
    ann, bob = Person(fake), Person(fake, 2)
    async with Process(fake, tmp_path) as bot:
        await ann.slash("sheet new", name="Raven", game="2d6")
        assert await bot.stop() == 0
    backups.make(bot.database, tmp_path / "saved")
    shutil.copy(bot.database, tmp_path / "stopped")
    async with Process(fake, tmp_path):
        hurt = await ann.slash("damage", amount="3")
        await bob.slash("sheet new", name="Lost", game="2d6")
        contest = await ann.slash("contest", roll="d6")
    put_back(tmp_path, bot.database)
    async with Process(fake, tmp_path):
        await ann.slash("track", name="XP", change="+40")
        await bob.slash("sheet new", name="Brand", game="2d6")
        await ann.slash("contest", roll="d8")
        assert "no longer in the journal" in (await ann.use(hurt.answers[0], "Undo")).text
        assert "too old" in (await bob.use(contest.answers[0], "Roll")).text
    ((first,), (second,)) = query(bot.database, "SELECT id FROM sheets ORDER BY id")
    assert first == 1
    assert second == 3 if put_back is restore else second > 3
    assert_sound(bot.database)


def test_ordinary_starts_skip_no_ids(tmp_path):
    for _ in range(3):
        migrate(tmp_path / "db")
    assert query(tmp_path / "db", "SELECT * FROM sqlite_sequence") == []
