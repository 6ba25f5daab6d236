import asyncio
import sqlite3
import sys
from contextlib import closing, contextmanager

import discord
import pytest

from tests.hosting.length import LONG
from tests.hosting.stored import assert_sound, count
from tests.loopback import payloads
from tests.loopback.people import Person
from tests.loopback.process import Process


@contextmanager
def locked(bot):
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield "locked"


@contextmanager
def full(bot):
    """A limit on the process's file sizes fails its writes, as a full disk does."""
    if sys.platform != "linux":
        pytest.skip("needs prlimit")
    import resource

    before = resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield "disk is full"
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, before)


async def with_a_sheet(fake):
    ann = Person(fake)
    await ann.slash("sheet new", name="Raven", game="freeform", values="grit 40, HP 500/500")
    return ann


async def hit_points(ann):
    return int((await ann.slash("sheet show")).text.split("/500")[0].rpartition("*")[2])


@pytest.mark.parametrize("fault", [locked, full])
async def test_an_unwritable_database_is_explained_and_recovers_unaided(fake, bot, fault):
    ann = await with_a_sheet(fake)
    with fault(bot) as cause:
        writes = [ann.slash("damage", amount="1") for _ in range(20)]
        writes += [ann.slash("roll", expression="1d6", to="me")]
        for write in writes:
            await write.send()
        assert "**41**" in (await ann.slash("roll", expression="1d1+grit")).text
        assert "**3**" in (await Person(fake, 2, guild=1).say("[[1d1+2]]")).text
        for write in writes:
            await write.answer()
            assert write.private
            assert cause in write.text
            assert "Nothing was changed" in write.text
        assert await hit_points(ann) == 500
    await ann.slash("damage", amount="7")
    assert await hit_points(ann) == 493
    if not LONG:
        await ann.slash("privacy export")  # Spares the wait for the log's own retry.
    await bot.until(lambda: count(bot.database, "rolls") == 2, step=0.1)
    assert_sound(bot.database)


async def test_dropped_connections_and_replayed_events_have_no_double_effect(fake, bot):
    ann, drops, acts = await with_a_sheet(fake), 100 if LONG else 4, []
    fake.gateway.replays_everything = True
    for drop in range(drops):
        acts += [await ann.slash("damage", amount="1").send(), await ann.say("[[1d6]]").send()]
        if drop % 2:
            fake.gateway.cut()
        else:
            await fake.gateway.close(4000)
        acts.append(await ann.slash("damage", amount="2"))
    assert await hit_points(ann) == 500 - 3 * drops
    await asyncio.gather(*(act.answer() for act in acts))
    assert all(len(act.answers) == 1 and act.callbacks <= 1 for act in acts)
    assert (fake.gateway.identifies, fake.gateway.resumes) == (1, drops)


async def test_rate_limits_and_server_errors_are_retried_without_a_second_effect(fake, bot):
    ann = await with_a_sheet(fake)
    for status in (429, 500):
        before = fake.calls.copy()
        fake.fail("callback", status, times=1)
        fake.fail("send", status, times=1)
        await asyncio.gather(ann.slash("damage", amount="1"), ann.say("[[1d6]]"))
        assert fake.calls - before == {"callback": 2, "send": 2}
    assert await hit_points(ann) == 498
    assert "interaction-token" not in bot.log

    # A rate limit ends the matter at the two replies. After a server error the command also
    # tries an acknowledgement and an apology, and posts its reply and a notice to the channel.
    routes = {429: {"callback": 1, "send": 1}, 500: {"callback": 3, "send": 3}}
    tries = 5  # discord.py's own, for each request.
    for status in (429, 500) if LONG else (429,):
        before = fake.calls.copy()
        enough = bot.log.count("Discord refused") + sum(routes[status].values())
        fake.fail("callback|send", status)
        await ann.slash("damage", amount="1").send()
        await ann.say("[[1d6]]").send()
        await bot.until(lambda enough=enough: bot.log.count("Discord refused") == enough, 150)
        assert fake.calls - before == {way: n * tries for way, n in routes[status].items()}
        fake.recover()
    assert await hit_points(ann) == 497 - LONG


async def test_lost_permissions_channels_and_messages_cost_one_request_at_most(fake, bot):
    ann = await with_a_sheet(fake)
    await ann.slash("setup gm", who=ann)
    missing_permissions, unknown_channel = 50013, 10003
    for handler, status, code, act in (
        ("send", 403, missing_permissions, ann.say("[[1d6]]")),
        ("send", 404, unknown_channel, ann.say("[[1d6]]")),
    ):
        before, warned = fake.calls.copy(), bot.log.count("Discord refused")
        fake.fail(handler, status, code)
        await act.send()
        await bot.until(lambda warned=warned: bot.log.count("Discord refused") > warned)
        assert fake.calls - before == {handler: 1}
        fake.recover()
    fake.fail("callback", 404, 10062, times=1)
    await ann.slash("damage", amount="1").send()
    await bot.until(lambda: any("**499/500**" in each["content"] for each in fake.posts))
    assert await hit_points(ann) == 499

    # Mending a roll deletes its explanation, which someone has deleted already.
    broken = await ann.say("[[1d6+]]")
    fake.fail("delete", 404, 10008)
    await fake.gateway.dispatch("MESSAGE_UPDATE", broken.payload | {"content": "[[1d1+8]]"})
    await bot.logs("404 10008")
    assert "**9**" in broken.text

    # What the bot knows it may not send, it does not try.
    muted = payloads.everyone(ann.guild, discord.Permissions.view_channel.flag)
    await fake.gateway.dispatch("GUILD_ROLE_UPDATE", {"guild_id": str(ann.guild), "role": muted})
    sent = fake.calls["send"]
    for _ in range(20):
        await ann.say("[[1d6]]").send()
    await Person(fake, guild=1).say("[[1d6]]")
    assert fake.calls["send"] == sent + 1

    await fake.gateway.dispatch("CHANNEL_DELETE", payloads.channel(ann.guild))
    assert await hit_points(ann) == 499


async def test_a_deleted_tracker_is_given_up_after_one_edit(fake, bot):
    ann = await with_a_sheet(fake)
    await ann.slash("fight start", characters="Raven")
    await bot.until(lambda: count(bot.database, "fights WHERE json_extract(data, '$.message')"))
    fake.fail("edit", 404, 10008)
    for _ in range(20):
        await ann.slash("damage", amount="1")
    assert await hit_points(ann) == 480
    assert fake.calls["edit"] == 1


@pytest.mark.skipif(not LONG, reason="discord.py waits five seconds before a new session")
async def test_a_lost_session_is_replaced_on_the_configured_gateway(fake, tmp_path):
    async with Process(fake, tmp_path) as bot:
        ann = await with_a_sheet(fake)
        await fake.gateway.invalidate()
        await bot.until(lambda: fake.gateway.identifies == 2 and fake.gateway.connected.is_set())
        assert await hit_points(ann) == 500
