import asyncio
import random
import sqlite3
from contextlib import closing

import pytest

from bot.games.shipped import SHIPPED
from bot.store.engine.database import Database
from bot.store.upkeep import backups
from tests.hosting.stored import assert_sound, count, query


def stored(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


@pytest.fixture
async def database(tmp_path):
    """Rows have moved between pages, and then those that say `gone` have been deleted."""
    database, chance = await Database.open(tmp_path / "db", SHIPPED), random.Random(3)
    rows = [
        (user, str(chance.random()), ("gone" if user else "kept") * chance.randrange(2, 99))
        for user in [0, 0, 0, 1] * 5_000
    ]
    async with database.write(1) as writer:
        await writer.many("INSERT INTO macros VALUES (1, 0, ?2, ?1, ?3)", rows)
        await writer.execute("DELETE FROM macros WHERE name = '1'")
    yield database
    await database.close()


async def test_no_deleted_byte_outlasts_a_sweep_and_no_write_is_lost_to_it(database, tmp_path):
    query(tmp_path / "db", "PRAGMA wal_checkpoint(TRUNCATE)")
    assert b"gonegone" in stored(tmp_path)
    before = query(tmp_path / "db", "SELECT * FROM macros")
    sweep, writes = asyncio.create_task(database.sweep()), 0

    async def write():
        """To most pages, which the writing connection has in its cache."""
        nonlocal writes
        async with database.write(1) as writer:
            writes += 1
            await writer.execute(
                "UPDATE macros SET name = :n WHERE name_key LIKE '%7'", n=writes % 2
            )
            await writer.execute("INSERT INTO guilds VALUES (:n, NULL)", n=writes)

    while not sweep.done():
        await write()
    assert sweep.result()
    assert writes > 2
    for _ in range(2 + writes % 2):
        await write()
    assert b"gonegone" not in stored(tmp_path)
    assert query(tmp_path / "db", "SELECT * FROM macros") == before
    assert count(tmp_path / "db", "guilds") == writes
    assert_sound(tmp_path / "db")


async def test_a_backup_has_no_deleted_byte_even_before_a_sweep(database, tmp_path):
    backups.make(tmp_path / "db", tmp_path / "saved")
    assert b"gonegone" not in (tmp_path / "saved").read_bytes()


async def test_a_sweep_gives_way_to_a_long_reader_and_stays_due(database, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.store.engine.database.SWEEP_TRIES", 2)
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM guilds").fetchall()
        async with database.write(1) as writer:
            await writer.execute("INSERT INTO guilds VALUES (1, NULL)")
        assert (await database.sweep(), database.needs_sweep) == (False, True)
    assert (await database.sweep(), database.needs_sweep) == (True, False)
