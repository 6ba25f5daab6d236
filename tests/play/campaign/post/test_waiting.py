"""`/waiting` and Nudge."""

import asyncio
import json
import sqlite3
import time
from contextlib import closing

import discord

from bot.play.campaign.post.waiting import MOST_READ, Pending
from bot.play.campaign.post.waiting import nudge as take_nudges
from bot.play.context import Caller
from bot.store.engine.database import Reader
from bot.store.post.waits import Post
from bot.store.upkeep import expiry
from tests.hosting.stored import count, query
from tests.play.campaign.post.posting import (
    ASPECTS,
    Pings,
    hit,
    link,
    start_fight,
    thread_of,
    tracker,
)
from tests.tapping import Thumb
from tests.world import labels, text

NOTHING = "Nothing is waiting for you."


async def waiting(world, actor):
    result = await world.run(actor, "waiting", world.other_channel)
    assert result.ephemeral
    return text(result)


async def nudge(world, actor):
    listing = (await world.run(actor, "waiting", world.other_channel)).response
    return text(await world.click(actor, "Nudge", listing))


async def test_turns_asks_and_applies_are_listed_with_links_until_they_are_dealt_with(table):
    await start_fight(table)
    await table.run(table.gm, "ask", roll="notice", target="11", hidden=True, players="Raven")
    ask = table.last()
    blow = await hit(table, table.bob, "Raven")
    await table.restart()
    shown = await waiting(table, table.ann)
    assert f"**Turn** · Raven · Round 1 · {link(table, tracker(table))}" in shown
    assert f"**Roll** · Raven · 🎲 Roll notice · {link(table, ask)}" in shown
    assert f"Brand attacks Raven · {link(table, blow)}" in shown
    assert await waiting(table, table.bob) == NOTHING
    await table.click(table.ann, "Roll", ask)
    await table.click(table.ann, "Apply", blow)
    await table.click(table.ann, "Next", tracker(table))
    assert await waiting(table, table.ann) == NOTHING
    assert count(table.database, "waits") == 0
    assert "**Turn** · Ogre" in await waiting(table, table.gm)


async def test_a_defence_follows_its_character_to_a_new_owner(world):
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    await world.make(world.bob, "Uriel", "empyrean", ASPECTS)
    await world.run(world.ann, "empyrean attack", target="Uriel")
    assert "**Defend** · Uriel" in await waiting(world, world.bob)
    await world.run(world.bob, "sheet give", player=world.admin)
    assert await waiting(world, world.bob) == await waiting(world, world.ann) == NOTHING
    assert "**Defend** · Uriel" in await waiting(world, world.admin)
    await world.run(world.admin, "sheet delete", character="Uriel")
    assert await waiting(world, world.admin) == NOTHING


async def test_only_that_channels_gm_sees_whom_it_waits_for(table):
    await table.run(table.admin, "setup gm", table.other_channel, who=table.bob, scope="channel")
    await hit(table, table.ann, "Ogre")
    await hit(table, table.bob, "Raven")
    await start_fight(table)
    own, others = (await waiting(table, table.gm)).split("**Waiting for others**")
    assert "**Apply** · Ogre" in own
    assert f"{table.ann.mention} · **Apply** · Raven" in others
    assert f"{table.ann.mention} · **Turn** · Raven" in others
    assert await waiting(table, table.bob) == NOTHING


async def test_nothing_is_listed_from_where_the_viewer_cannot_read(table):
    barred = {table.bob: discord.PermissionOverwrite(view_channel=False)}
    cellar = table.guild.create_text_channel("cellar", overwrites=barred)
    closed = await thread_of(table, table.gm, table.ann, private=True)
    opened = await thread_of(table)
    for place in (cellar, closed, opened):
        await table.run(table.gm, "ask", place, roll="2d6", players="Raven, Brand")
    await table.bot.get_channel(opened.id).edit(archived=True)
    await table.env.settle()
    for actor, places in ((table.ann, [cellar, closed, opened]), (table.bob, [opened])):
        shown = await waiting(table, actor)
        assert [each for each in (cellar, closed, opened) if f"/{each.id}/" in shown] == places


async def test_what_was_cancelled_dismissed_or_deleted_no_longer_waits(table):
    await table.click(table.bob, "Dismiss", await hit(table, table.ann, "Brand"))
    assert await waiting(table, table.bob) == NOTHING
    await table.click(table.bob, "Bring back", table.last())
    assert "**Apply**" in await waiting(table, table.bob)
    await table.bot.get_channel(table.channel.id).get_partial_message(table.last().id).delete()
    await table.env.settle()
    await table.run(table.ann, "contest", roll="str", opponent="Brand")
    assert await waiting(table, table.ann) == NOTHING
    await table.click(table.ann, "Cancel", table.last())
    assert await waiting(table, table.bob) == NOTHING


async def test_what_the_first_release_left_shows_once_its_message_is_known(table):
    await start_fight(table)
    await table.run(table.gm, "ask", roll="notice")
    ask = table.last()
    query(table.database, "DELETE FROM waits")
    query(table.database, "UPDATE plays SET data = json_remove(data, '$.post')")
    later = "'$.parent', '$.turns', '$.turn_at'"
    query(table.database, f"UPDATE fights SET data = json_remove(data, {later})")
    await table.restart()
    assert link(table, tracker(table)) in await waiting(table, table.ann)
    assert link(table, tracker(table)) in await waiting(table, table.gm)
    assert await waiting(table, table.bob) == NOTHING
    assert text(await table.click(table.ann, "Cancel", ask)).endswith("press **Roll**.")
    assert link(table, ask) in await waiting(table, table.bob)


async def test_a_nudge_pings_where_they_are_waited_for_and_at_most_hourly(table):
    await table.run(table.admin, "setup gm", who=table.admin)
    await start_fight(table)
    await table.run(table.gm, "ask", roll="notice")
    pings = Pings(table)
    assert "Nudged" in await nudge(table, table.gm)
    assert sorted(pings()) == ["ann", "bob"]
    await table.restart()
    query(table.database, "UPDATE pings SET nudged_at = nudged_at - 3500")
    assert "can be nudged again" in await nudge(table, table.admin)
    assert pings() == []
    query(table.database, "UPDATE pings SET nudged_at = nudged_at - 100")
    await table.run(table.gm, "waiting")
    await table.pick(table.gm, "Raven")
    assert pings() == ["ann"]


async def test_a_nudge_spares_the_muted_and_is_not_for_a_former_gm(table):
    await table.run(table.gm, "ask", roll="notice")
    await table.run(table.bob, "waiting")
    assert "Nudge" not in labels(table.last(table.bob))
    await table.click(table.bob, "Mute my pings")
    pings = Pings(table)
    assert f"muted by {table.bob.mention}" in await nudge(table, table.gm)
    assert pings() == ["ann"]
    listing = (await table.run(table.gm, "waiting")).response
    await table.run(table.admin, "setup gm", who=table.gm, remove=True)
    assert "Nobody is holding" in text(await table.click(table.gm, "Nudge", listing))


async def test_two_gms_who_nudge_at_once_get_one_nudge_between_them(table):
    await table.run(table.admin, "setup gm", who=table.admin)
    place = table.guild.id, table.channel.id, table.channel.id
    held = [Pending("turn", "", "", Post(), 0, table.ann.id)]
    gms = [
        await table.bot.services.context_for(Caller(*place, each.id, ""))
        for each in (table.gm, table.admin)
    ]
    results = await asyncio.gather(*(take_nudges(each, held) for each in gms))
    assert [user for each in results for user in each.due] == [table.ann.id]


async def test_an_old_nudge_expires_and_a_mute_does_not(table):
    await table.run(table.gm, "ask", roll="notice")
    await nudge(table, table.gm)
    await table.run(table.ann, "waiting")
    await table.click(table.ann, "Mute my pings")
    await expiry.expire(table.bot.services.database, int(time.time()) + 91 * 24 * 3600)
    assert query(table.database, "SELECT user FROM pings") == [(table.ann.id,)]
    assert count(table.database, "waits") == 0


async def test_the_panel_leads_to_the_list_and_the_mute(table):
    await hit(table, table.bob, "Raven")
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Party")
    await thumb.open_from(thumb.panel, "Waiting")
    assert "**Apply** · Raven" in thumb.text
    await thumb.tap("Mute")
    assert "Unmute my pings" in labels(thumb.panel)


async def test_a_long_list_has_pages_and_says_that_it_was_cut(table):
    for _ in range(MOST_READ + 1):
        await table.run(table.gm, "ask", roll="2d6", players="Raven")
    await table.run(table.ann, "waiting")
    shown = text(table.last(table.ann))
    while "Older ones" not in shown:
        await table.click(table.ann, "Next ▶")
        shown += text(table.last(table.ann))
    assert shown.count("**Roll**") == MOST_READ


async def test_every_query_goes_by_an_index(table, monkeypatch):
    await start_fight(table)
    await table.run(table.gm, "ask", roll="notice")
    await table.restart()
    asked, rows = [], Reader.rows

    def noted(reader, sql, **values):
        asked.append((sql, {"guild": reader.guild, **values}))
        return rows(reader, sql, **values)

    monkeypatch.setattr(Reader, "rows", noted)
    await nudge(table, table.gm)
    with closing(sqlite3.connect(table.database)) as database:
        plans = [database.execute(f"EXPLAIN QUERY PLAN {sql}", values) for sql, values in asked]
        steps = {step[-1] for plan in plans for step in plan}
    assert [each for each in steps if each.startswith("SCAN") and "json_each" not in each] == []
    assert {each for each in steps if " plays " in each} == {
        "SEARCH plays USING INTEGER PRIMARY KEY (rowid=?)"
    }


async def test_privacy_covers_the_mute_the_nudge_and_what_waited(table):
    await table.run(table.gm, "ask", roll="notice")
    await nudge(table, table.gm)
    await table.run(table.ann, "waiting")
    await table.click(table.ann, "Mute my pings")
    exported = await table.run(table.ann, "privacy export")
    (file,) = (exported.followups or [exported.response])[-1].attachments
    (place,) = json.loads(await file.read())["places"]
    assert place["pings_muted"]
    assert place["last_nudged"]
    await table.run(table.ann, "privacy delete")
    await table.click(table.ann, next(x for x in labels(table.last(table.ann)) if "Delete" in x))
    assert query(table.database, "SELECT user FROM pings") == [(table.bob.id,)]
    assert query(table.database, "SELECT who FROM waits WHERE who") == [(table.bob.id,)]
