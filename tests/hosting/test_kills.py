import asyncio
import itertools
import json
import random
import shutil
import sys

from bot.store.engine.migrate import migrate, migrations
from tests.hosting.length import LONG
from tests.hosting.stored import assert_sound, count, query
from tests.loopback.people import Person
from tests.loopback.process import Process

KILLS = 200 if LONG else 3


def snapshot(database):
    """So that it is the next bot, and not this test, that recovers the real files."""
    for ending in ("", "-wal"):
        shutil.copy(f"{database}{ending}", database.with_name(f"snapshot{ending}"))
    return database.with_name("snapshot")


def lost_by_each_sheet(path):
    sheets = [json.loads(entries) for (entries,) in query(path, "SELECT entries FROM sheets")]
    return [-sum(e.get("amount", 0) for e in entries if e["kind"] == "track") for entries in sheets]


def journalled_blows(path):
    """Each deed's damage to each sheet. Old deeds make way, so tests gather these at each kill."""
    blows = {}
    for deed, data in query(path, "SELECT deed, data FROM revisions"):
        if not (revision := json.loads(data)).get("created"):
            ((before, after),) = revision["gauges"]
            blows.setdefault(deed, []).append(before["current"] - after["current"])
    return blows


async def keep_writing(ann, amounts, blows, secrets):
    """Each blow has an amount of its own, and falls on two sheets in one deed."""
    for amount in amounts:
        blows[amount] = ann.slash("damage", amount=str(amount), character="Castor, Pollux")
        await blows[amount]
        secrets.append(ann.slash("roll", expression="1d6", to="me"))
        await secrets[-1]


async def test_a_kill_loses_nothing_acknowledged_and_half_applies_nothing(fake, tmp_path):
    ann, chance, amounts = Person(fake), random.Random(8), itertools.count(1)
    blows, secrets, journalled = {}, [], {}
    for kill in range(KILLS):
        async with Process(fake, tmp_path, BACKUPS_KEPT=0) as bot:
            for name in () if kill else ("Castor", "Pollux"):
                await ann.slash(
                    "sheet new", name=name, game="freeform", values=f"HP {10**11}/{10**11}"
                )
            enough = len(blows) + chance.randrange(10, 60)
            writers = [
                asyncio.create_task(keep_writing(ann, amounts, blows, secrets)) for _ in range(8)
            ]
            await bot.until(lambda enough=enough: len(blows) > enough)
        for writer in writers:
            writer.cancel()
        assert "Traceback" not in bot.log

        stored = snapshot(bot.database)
        assert_sound(stored)
        journalled |= journalled_blows(stored)
        landed = {first for first, _ in journalled.values()}
        assert all(first == second for first, second in journalled.values())
        assert len(landed) == len(journalled)
        assert not count(stored, "deeds WHERE id NOT IN (SELECT deed FROM revisions)")
        assert landed >= {amount for amount, act in blows.items() if act.answers}
        assert lost_by_each_sheet(stored) == [sum(landed)] * 2
        logged = {id for (id,) in query(stored, "SELECT id FROM rolls")}
        assert logged >= {int(act.payload["id"]) for act in secrets if act.answers}
    unanswered = {amount for amount, act in blows.items() if not act.answers}
    assert unanswered, "no kill came in the middle of a write"
    print(f"{KILLS} kills: {len(landed)} landed, {len(landed & unanswered)} of them unacknowledged")


async def keep_giving(ann, amounts, gifts):
    """Each gift has an amount of its own, and moves between three sheets in one deed."""
    for amount in amounts:
        gifts[amount] = ann.slash(
            "give", what=f"{2 * amount} gold", to="Castor, Pollux", character="stash"
        )
        await gifts[amount]


async def test_a_kill_makes_and_loses_no_gold(fake, tmp_path):
    ann, chance, amounts, gifts = Person(fake), random.Random(8), itertools.count(1), {}
    journal = {}
    for kill in range(KILLS):
        async with Process(fake, tmp_path, BACKUPS_KEPT=0) as bot:
            if not kill:
                for name in ("Castor", "Pollux"):
                    await ann.slash("sheet new", name=name, game="freeform", values="HP 1")
                await ann.slash("track", name="Gold", change=f"+{10**11}", character="stash")
            enough = len(gifts) + chance.randrange(10, 60)
            givers = [asyncio.create_task(keep_giving(ann, amounts, gifts)) for _ in range(8)]
            await bot.until(lambda enough=enough: len(gifts) > enough)
        for giver in givers:
            giver.cancel()
        assert "Traceback" not in bot.log

        stored = snapshot(bot.database)
        assert_sound(stored)
        journal |= journalled_blows(stored)
        journalled = [sorted(each) for each in [*journal.values()][1:]]
        landed = {-first for first, *_ in journalled}
        assert sorted(journalled) == sorted([-each, -each, 2 * each] for each in landed)
        assert landed >= {amount for amount, act in gifts.items() if act.answers}
        shares = [sum(landed), sum(landed), 10**11 - 2 * sum(landed)]
        assert sorted(-each for each in lost_by_each_sheet(stored)) == shares
    assert not all(act.answers for act in gifts.values()), "no kill came in the middle of a gift"


ROWS = 30_000
REWRITE = "UPDATE guilds SET removed_at = removed_at + 1"
MIGRATE = f"""
import pathlib, sys
from bot.store.engine.migrate import migrate, migrations
more = [f"{REWRITE}; CREATE TABLE added_{{n}} (x); {REWRITE}" for n in range(2_000)]
print(flush=True)
migrate(pathlib.Path(sys.argv[1]), migrations() + more)
"""


async def test_a_kill_leaves_each_migration_whole_or_not_begun(tmp_path):
    """The real migrator on made-up scripts, since the real ones end too soon to be caught."""
    original, chance, reached = tmp_path / "original", random.Random(8), set()
    migrate(original)
    numbers = f"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})"
    query(original, f"INSERT INTO guilds {numbers} SELECT i, 0 FROM n")
    for kill in range(KILLS):
        folder = tmp_path / str(kill)
        folder.mkdir()
        path = shutil.copy(original, folder / "database")
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-c", MIGRATE, path, stdout=asyncio.subprocess.PIPE
        )
        await child.stdout.readline()
        await asyncio.sleep(chance.random() ** 2 * 0.3)
        child.kill()
        assert await child.wait() != 0

        assert_sound(path)
        done = query(path, "PRAGMA user_version")[0][0] - len(migrations())
        reached.add(done)
        assert count(path, "sqlite_schema WHERE name LIKE 'added%'") == done
        assert count(path, "guilds WHERE removed_at = ?", 2 * done) == ROWS
        copies = list(folder.glob("database.before-????"))
        assert copies or not done
        assert all(count(copy, "guilds WHERE removed_at = 0") == ROWS for copy in copies)

        migrate(path, migrations() + [REWRITE] * (done + 1))
        assert count(path, "guilds WHERE removed_at = ?", 2 * done + 1) == ROWS
        shutil.rmtree(folder)
    print(f"{KILLS} kills, after {sorted(reached)} migrations")
