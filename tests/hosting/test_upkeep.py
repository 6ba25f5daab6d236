import time

import pytest

from bot.store.upkeep import expiry
from tests.hosting.stored import assert_sound, count, query, rows_by_table
from tests.loopback import payloads
from tests.loopback.people import Person
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

DAY = 24 * 3600


async def settle_in(person):
    await person.slash("setup game", game="2d6")
    await person.slash("setup gm", who=person)
    await person.slash("sheet new", name="Raven", game="2d6")
    await person.slash("macro save", name="zap", expression="1d4", scope="server")
    await person.slash("roll", expression="2d6", to="me")
    await person.slash("deck new", name="poker")
    await person.slash("game new", name="Hearth", roll="2d6+$1")
    await person.slash("2d6 check", skill="Notice")
    await person.slash("fight start", characters="Raven")
    await person.slash("fight next")
    await person.slash("fight end")
    await person.slash("fight start", characters="Raven")
    await person.slash("clock", name="Alarm", size=4)
    await person.slash("party", join="Raven")
    await person.use((await person.slash("waiting")).original, "mute")
    await person.slash("sheet prefix", text="r:")
    await person.slash("ask", roll="2d6")
    await person.slash("npc add", name="Rat", game="2d6", values="BOD 1")
    await person.slash("npc save", character="Rat")
    await person.slash("2d6 check", skill="Notice", character="Rat")
    await person.use((await person.slash("play")).original, "panel_roll")
    heir = Person(person.fake, 2)
    heir.guild = person.guild
    await heir.slash("sheet new", name="Brand", game="2d6")
    await person.slash("fight join", characters="Brand")
    await person.slash("sheet give", character="Brand", player=person)


async def test_a_servers_data_goes_30_days_after_a_removal_and_never_for_an_outage(tmp_path):
    async with FakeDiscord(guilds=6) as fake:
        long_gone, lately_gone, left_unseen, in_outage, invited_back, back_unseen = fake.guilds
        installed_by_a_user = payloads.guild_id(6)
        everywhere = [*fake.guilds, installed_by_a_user]
        async with Process(fake, tmp_path) as first:
            database = first.database
            for number in range(7):
                await settle_in(Person(fake, guild=number))
            await first.logs("Upkeep done")
            for guild in (long_gone, lately_gone, invited_back, back_unseen):
                await fake.gateway.dispatch("GUILD_DELETE", {"id": str(guild)})
            await fake.gateway.dispatch("GUILD_DELETE", {"id": str(in_outage), "unavailable": True})
            joined = payloads.guild(invited_back) | {"unavailable": None}
            await fake.gateway.dispatch("GUILD_CREATE", joined)
            await Person(fake, guild=3).slash("item", name="rope")
            await Person(fake, guild=4).slash("item", name="rope")
        removed = "SELECT guild FROM guilds WHERE removed_at ORDER BY guild"
        assert query(database, removed) == [(long_gone,), (lately_gone,), (back_unseen,)]

        earlier = "UPDATE guilds SET removed_at = removed_at - iif(guild = ?, ?, ?)"
        query(database, earlier, lately_gone, 30 * DAY - 600, 30 * DAY)
        before = {guild: rows_by_table(database, guild) for guild in everywhere}
        fake.guilds, fake.in_outage = [in_outage, invited_back, back_unseen], {in_outage}
        async with Process(fake, tmp_path) as second:
            await second.logs("Upkeep done")

    after = {guild: rows_by_table(database, guild) for guild in everywhere}
    assert all(before.pop(long_gone).values()), "each table needs a row in `settle_in`"
    assert not any(after.pop(long_gone).values())
    assert after == before
    assert query(database, removed) == [(lately_gone,), (left_unseen,)]
    assert_sound(database)


async def test_rolls_and_untouched_plays_expire_after_90_days_a_batch_at_a_time(world):
    now, old, recent = int(time.time()), 2 * expiry.BATCH + 1, 5
    numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) SELECT"
    times = (old + recent, old, now - 90 * DAY - 1, now - 90 * DAY + 1)
    at = "iif(i <= ?, ?, ?)"
    query(world.database, f"INSERT INTO rolls {numbers} i, 1, 1, 1, 0, {at}, '' FROM n", *times)
    query(world.database, f"INSERT INTO plays {numbers} -i, 1, 1, {at}, '{{}}' FROM n", *times)
    await expiry.expire(world.bot.services.database, now)
    for table in ("rolls", "plays"):
        assert count(world.database, table) == recent
        assert count(world.database, f"{table} WHERE at > ?", now - 90 * DAY) == recent


@pytest.mark.parametrize("used", [False, True])
async def test_any_use_after_the_removal_restarts_the_count(world, used):
    database, now = world.bot.services.database, int(time.time())
    await world.make(world.ann, "Raven", "2d6")
    await expiry.note_removed(database, world.guild.id, now - 29 * DAY)
    if used:
        await world.run(world.bob, "sheet show", character="Raven")
    await expiry.forget_removed(database, now + 29 * DAY)
    assert count(world.database, "sheets") == used
    await expiry.forget_removed(database, now + 31 * DAY)
    assert count(world.database, "sheets") == 0


async def test_use_starts_no_count_where_the_bot_is_a_member(world):
    await expiry.note_joined(world.bot.services.database, world.guild.id)
    await world.make(world.ann, "Raven", "2d6")
    assert query(world.database, "SELECT removed_at FROM guilds") == [(None,)]
