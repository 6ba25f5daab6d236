"""Transactions that wait together share a commit, and must still stand or fall one by one."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.refusal import Refusal
from bot.store import macros
from bot.store.database import Database
from bot.store.failures import Unavailable
from tests.hosting.stored import assert_sound, query

GUILD = 7
QUEUED = "INSERT INTO macros VALUES {}"


@pytest.fixture
async def database(path):
    database = await Database.open(path)
    yield database
    await database.close()
    assert_sound(path)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "astragal.sqlite3"


def saved(path):
    return {name for (name,) in query(path, "SELECT name FROM macros")}


async def save(database, name, *, queued, then=None):
    async with database.write(GUILD) as writer:
        if queued:
            writer.forget(macros.of, 1)
            writer.queue(QUEUED, {name: (GUILD, 1, name, name, "d6")})
        else:
            await macros.put(writer, 1, name, "d6")
        if then:
            await then(writer)


async def refuse(writer):
    raise Refusal("No.")


async def read_and_refuse(writer):
    await macros.of(writer, 1)
    raise Refusal("No.")


async def outcomes(*transactions):
    return [type(each) for each in await asyncio.gather(*transactions, return_exceptions=True)]


@pytest.mark.parametrize("ending", [refuse, read_and_refuse])
@pytest.mark.parametrize("queued", [False, True])
@pytest.mark.parametrize("others_queued", [False, True])
async def test_a_refusal_takes_back_only_its_own(database, path, queued, others_queued, ending):
    assert await outcomes(
        save(database, "a", queued=others_queued),
        save(database, "b", queued=queued, then=ending),
        save(database, "c", queued=others_queued),
        save(database, "d", queued=queued, then=ending),
    ) == [type(None), Refusal, type(None), Refusal]
    assert saved(path) == set(await macros.of(database.read(GUILD), 1)) == {"a", "c"}


@pytest.mark.parametrize("queued", [False, True])
async def test_a_cancelled_transaction_takes_back_only_its_own(database, path, queued):
    async def cancelled(writer):
        asyncio.current_task().cancel()
        await asyncio.sleep(0)

    assert await outcomes(
        save(database, "a", queued=True),
        save(database, "b", queued=queued, then=cancelled),
        save(database, "c", queued=False),
    ) == [type(None), asyncio.CancelledError, type(None)]
    assert saved(path) == {"a", "c"}


@pytest.mark.parametrize("steps", [1, 2, 5, 20, 50])
async def test_the_first_member_may_be_cancelled_at_any_moment(database, path, steps):
    first = asyncio.create_task(save(database, "a", queued=False))
    second = asyncio.create_task(save(database, "b", queued=True))
    for _ in range(steps):
        await asyncio.sleep(0)
    first.cancel()
    await second
    await asyncio.wait([first])
    assert "b" in saved(path)


async def test_later_members_see_earlier_ones_and_readers_wait_for_the_commit(database, path):
    reader, seen = database.read(GUILD), []
    assert await macros.of(reader, 1) == {}

    async def look(writer):
        seen.extend([set(await macros.of(writer, 1)), set(await macros.of(reader, 1)), saved(path)])

    async def first():
        await save(database, "a", queued=True)
        seen.append(saved(path))

    await asyncio.gather(first(), save(database, "b", queued=True, then=look))
    assert seen == [{"a", "b"}, set(), set(), {"a", "b"}]


async def test_when_the_commit_fails_every_member_is_told_even_one_that_refused(database, path):
    async def overfill(writer):
        await writer.rows("PRAGMA max_page_count = 1")
        writer.queue(QUEUED, {"big": (GUILD, 1, "big", "big", "d6" * 100_000)})

    assert (
        await outcomes(
            save(database, "a", queued=False),
            save(database, "b", queued=True, then=refuse),
            save(database, "c", queued=True, then=overfill),
        )
        == [Unavailable] * 3
    )
    assert saved(path) == set(await macros.of(database.read(GUILD), 1)) == set()
    await save(database, "d", queued=True)
    assert saved(path) == {"d"}


async def test_a_transaction_sees_what_another_program_wrote(database, path):
    await save(database, "a", queued=False)
    assert set(await macros.of(database.read(GUILD), 1)) == {"a"}
    with closing(sqlite3.connect(path)) as other, other:
        other.execute(QUEUED.format("(?, 1, 'b', 'b', 'd8')"), [GUILD])
    async with database.write(GUILD) as writer:
        assert set(await macros.of(writer, 1)) == {"a", "b"}
