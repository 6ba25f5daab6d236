"""Transactions that wait together share a commit, and must still stand or fall one by one."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.core.refusal import Refusal
from bot.games.shipped import SHIPPED
from bot.store import macros
from bot.store.engine.database import Database
from bot.store.engine.failures import Unavailable
from tests.hosting.stored import assert_sound, query

GUILDS = {"a": 1, "b": 2, "c": 3, "d": 4}


@pytest.fixture
async def database(path):
    database = await Database.open(path, SHIPPED)
    yield database
    await database.close()
    assert_sound(path)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "astragal.sqlite3"


def saved(path):
    return {name for (name,) in query(path, "SELECT name FROM macros")}


async def save(database, name, *, then=None, guild=None):
    async with database.write(guild or GUILDS[name]) as writer:
        await macros.put(writer, 1, name, "d6")
        if then:
            await then(writer)


async def cached(database):
    return {key for guild in GUILDS.values() for key in await macros.of(database.read(guild), 1)}


async def refuse(writer):
    raise Refusal("No.")


async def outcomes(*transactions):
    return [type(each) for each in await asyncio.gather(*transactions, return_exceptions=True)]


@pytest.mark.parametrize("guild", [None, 1])
async def test_a_refusal_takes_back_only_its_own(database, path, guild):
    assert await cached(database) == set()
    assert await outcomes(
        save(database, "a", guild=guild),
        save(database, "b", guild=guild, then=refuse),
        save(database, "c", guild=guild),
        save(database, "d", guild=guild, then=refuse),
    ) == [type(None), Refusal, type(None), Refusal]
    assert saved(path) == await cached(database) == {"a", "c"}


async def test_a_cancelled_transaction_takes_back_only_its_own(database, path):
    async def cancelled(writer):
        asyncio.current_task().cancel()
        await asyncio.sleep(0)

    assert await outcomes(
        save(database, "a"), save(database, "b", then=cancelled), save(database, "c")
    ) == [type(None), asyncio.CancelledError, type(None)]
    assert saved(path) == {"a", "c"}


@pytest.mark.parametrize("steps", [1, 2, 5, 20, 50])
async def test_the_first_member_may_be_cancelled_at_any_moment(database, path, steps):
    first = asyncio.create_task(save(database, "a"))
    second = asyncio.create_task(save(database, "b"))
    for _ in range(steps):
        await asyncio.sleep(0)
    first.cancel()
    await second
    await asyncio.wait([first])
    assert "b" in saved(path)


async def test_a_member_cancelled_during_its_statements_takes_back_only_its_own(database, path):
    loop, was_cancelled = asyncio.get_running_loop(), threading.Event()

    def cancel():
        tasks[1].cancel()
        was_cancelled.set()

    def write(statements):
        loop.call_soon_threadsafe(cancel)
        was_cancelled.wait(5)
        statements.execute("INSERT INTO macros VALUES (:guild, 1, 'b', 'b', 'd8')")

    async def second():
        async with database.write(GUILDS["b"]) as writer:
            await writer.at_once(write)

    tasks = [*map(asyncio.create_task, (save(database, "a"), second(), save(database, "c")))]
    assert await outcomes(*tasks) == [type(None), asyncio.CancelledError, type(None)]
    assert saved(path) == {"a", "c"}


async def test_guilds_share_a_commit_and_readers_wait_for_it(database, path):
    seen = []

    async def look(writer):
        seen.extend([set(await macros.of(writer, 1)), await cached(database), saved(path)])

    async def first():
        await save(database, "a")
        seen.append(saved(path))

    await asyncio.gather(first(), save(database, "b", then=look))
    assert seen == [{"b"}, set(), set(), {"a", "b"}]


async def test_a_guilds_transactions_see_each_other(database, path):
    async def add_one():
        async with database.write(1) as writer:
            count = len(await macros.of(writer, 1))
            await macros.put(writer, 1, f"m{count}", "d6")

    await asyncio.gather(*(add_one() for _ in range(20)))
    assert len(saved(path)) == 20


async def test_slow_work_before_the_first_write_holds_up_no_other_guild(database, path):
    async with database.write(1) as writer:
        await macros.of(writer, 1)
        await asyncio.wait_for(asyncio.create_task(save(database, "b")), 5)
        await macros.put(writer, 1, "a", "d6")
    assert saved(path) == {"a", "b"}


async def test_a_transaction_inside_another_raises(database, path):
    with pytest.raises(RuntimeError, match="inside another"):
        await save(database, "a", then=lambda writer: save(database, "b"))
    await save(database, "c")
    assert saved(path) == {"c"}


async def test_when_the_commit_fails_every_member_is_told(database, path):
    async def overfill(writer):
        await writer.execute("PRAGMA max_page_count = 1")
        await macros.put(writer, 1, "big", "d6" * 100_000)

    failed = await outcomes(save(database, "a"), save(database, "c", then=overfill))
    assert failed == [Unavailable] * 2
    assert saved(path) == await cached(database) == set()
    await save(database, "d")
    assert saved(path) == {"d"}


async def test_any_write_outdates_the_cache(database):
    await save(database, "a")
    assert await cached(database) == {"a"}
    async with database.write(0) as writer:
        await writer.execute("DELETE FROM macros")
    assert await cached(database) == set()


async def test_a_transaction_sees_what_another_program_wrote(database, path):
    await save(database, "a")
    assert await cached(database) == {"a"}
    with closing(sqlite3.connect(path)) as other, other:
        other.execute("INSERT INTO macros VALUES (1, 1, 'b', 'b', 'd8')")
    async with database.write(1) as writer:
        assert set(await macros.of(writer, 1)) == {"a", "b"}
