import os
import shutil
import sys
import time

import pytest

from bot.core.refusal import Refusal
from bot.store.engine.migrate import migrate, migrations
from bot.store.upkeep import backups
from tests.hosting.stored import assert_sound, count, query
from tests.loopback.people import Person
from tests.loopback.process import Process

DAY = 24 * 3600
NEW_YEAR_2030 = 1_893_456_000


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "our [game] #1" / "astragal.sqlite3"
    migrate(path)
    query(path, "INSERT INTO guilds VALUES (1, NULL)")
    return path


async def test_a_backup_made_while_running_is_restored_once_stopped(fake, tmp_path):
    ann = Person(fake)

    def astragal(*arguments):
        return Process(fake, tmp_path, *arguments, DISCORD_TOKEN=None).finished()

    async with Process(fake, tmp_path) as bot:
        await ann.slash("sheet new", name="Early", game="2d6")
        assert (await astragal("backup", "saved.sqlite3")).status == 0
        await ann.slash("sheet new", name="Late", game="2d6")
        for refused in (astragal("restore", "saved.sqlite3"), Process(fake, tmp_path).finished()):
            refused = await refused
            assert (refused.status, "already running" in refused.log) == (2, True)
    # It was killed, so both sheets are still only in the write-ahead log.
    restored = await astragal("restore", "saved.sqlite3")
    kept = tmp_path / "astragal.sqlite3.before-restore-1"
    assert (restored.status, kept.name in restored.log) == (0, True)
    assert query(bot.database, "SELECT name FROM sheets") == [("Early",)]
    assert_sound(bot.database)
    if sys.platform != "win32":
        files = (bot.database, kept, tmp_path / "saved.sqlite3")
        assert {file.stat().st_mode & 0o777 for file in files} == {0o600}

    assert backups.restore(kept, bot.database).name.endswith("restore-2")
    assert query(bot.database, "SELECT name FROM sheets") == [("Early",), ("Late",)]


def damage(path):
    content = path.read_bytes()
    path.write_bytes(content[:12288] + b"\xff" * 8192 + content[20480:])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.unlink(), "no file"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("name,game\n" * 50), "not a database"),
        (lambda path: os.truncate(path, 10_000), "malformed"),
        (damage, "damaged|malformed"),
        (lambda path: query(path, "PRAGMA user_version = 999"), "newer Astragal"),
        (lambda path: query(path, "DROP TABLE deeds"), "not Astragal's"),
    ],
)
def test_a_bad_backup_replaces_nothing(database, tmp_path, spoil, words):
    backups.make(database, tmp_path / "saved")
    spoil(tmp_path / "saved")
    before = database.read_bytes()
    with pytest.raises(Refusal, match=words):
        backups.restore(tmp_path / "saved", database)
    assert database.read_bytes() == before


def test_a_damaged_database_displaces_no_backup_and_can_be_restored(database, tmp_path):
    saved = backups.rotate(database, tmp_path, 1, NEW_YEAR_2030)
    damage(database)
    damaged = database.read_bytes()
    with pytest.raises(Refusal, match=r"damaged|malformed"):
        backups.rotate(database, tmp_path, 1, NEW_YEAR_2030 + DAY)
    assert backups.restore(saved, database).read_bytes() == damaged
    assert count(database, "guilds") == 1


def test_a_backup_overwrites_nothing_and_invents_nothing(database, tmp_path):
    with pytest.raises(Refusal, match="already exists"):
        backups.make(database, database)
    with pytest.raises(Refusal, match="no database at"):
        backups.make(tmp_path / "typo", tmp_path / "saved")
    assert list(tmp_path.iterdir()) == [database.parent]


def test_a_backup_does_not_take_the_last_of_the_disk(database, tmp_path, monkeypatch):
    just_enough = shutil.disk_usage(tmp_path)._replace(free=database.stat().st_size)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: just_enough)
    with pytest.raises(Refusal, match="would fill its disk"):
        backups.make(database, tmp_path / "saved")


def test_one_backup_a_day_is_made_and_only_those_are_rotated(database, tmp_path):
    folder = tmp_path / "backups"
    backups.make(database, folder / "astragal-2029-01-01.sqlite3")
    for half_days in range(10):
        made = backups.rotate(database, folder, 3, NEW_YEAR_2030 + half_days * DAY / 2)
        assert bool(made) == (half_days % 2 == 0)
    assert backups.rotate(database, folder, 0, NEW_YEAR_2030 + 9 * DAY) is None
    assert sorted(file.name for file in folder.iterdir()) == [
        "astragal-2029-01-01.sqlite3",
        *(f"astragal-daily-2030-01-0{day}.sqlite3" for day in (3, 4, 5)),
    ]


def test_an_upgrade_keeps_a_copy_for_30_days(tmp_path):
    path = tmp_path / "old.sqlite3"
    migrate(path, migrations()[:1])
    query(path, "INSERT INTO macros VALUES (5, 7, 'zap', 'zap', '1d4')")
    migrate(path)
    assert query(path, "SELECT * FROM traces") == [(7, 5)]
    kept = tmp_path / "old.sqlite3.before-0002"
    backups.rotate(path, tmp_path, 0, time.time() + 29 * DAY)
    assert query(kept, "PRAGMA user_version") == [(1,)]
    backups.rotate(path, tmp_path, 0, time.time() + 31 * DAY)
    assert not kept.exists()


@pytest.mark.parametrize("change", ["PRAGMA user_version = 999", "PRAGMA user_version = 0"])
def test_a_newer_or_foreign_database_is_left_untouched(database, tmp_path, change):
    query(database, change)
    before = shutil.copy(database, tmp_path / "before")
    with pytest.raises(Refusal, match="left untouched"):
        migrate(database)
    assert database.read_bytes() == before.read_bytes()
