"""What a recap and a campaign's history hold, and for whom."""

import discord
import pytest

from bot.core.refusal import Refusal
from bot.play.campaign.times import time_ago
from tests.play.campaign.evenings import Calendar
from tests.world import labels, text


@pytest.fixture
async def table(world, monkeypatch):
    """Two characters, made the day before."""
    world.calendar = Calendar(monkeypatch)
    await world.name_gm()
    await world.make(world.ann, "Raven", "freeform", "HP 12/12, Gold 5, XP 0")
    await world.make(world.bob, "Brand", "freeform", "HP 9/9")
    await world.make_npc("Goblin", "freeform", "HP 5/5, Sneak 17", count=2)
    world.calendar.wait(hours=24)
    return world


async def roll(world, actor, expression, *faces, **options):
    world.dice.load(*faces)
    return await world.run(actor, "roll", expression=expression, **options)


async def test_it_sums_up_fights_damage_loot_and_rolls(table):
    table.dice.load(1, 2, 3, 4)
    await table.run(table.gm, "fight start", characters="Goblin", party=True, order="d6")
    await table.run(table.ann, "damage", amount="7")
    await table.run(table.ann, "heal", amount="4")
    await table.run(table.bob, "damage", amount="3")
    await table.run(table.bob, "undo")
    await table.run(table.ann, "item", name="Silver key")
    await table.run(table.ann, "track", name="XP", change="+3")
    await table.run(table.ann, "sheet set", values="Gold 25")
    await roll(table, table.ann, "2d6 vs 7 # small win", 4, 4)
    await roll(table, table.ann, "2d6 vs 7 # great win", 6, 6)
    await roll(table, table.bob, "2d6 vs 7 # great loss", 1, 1)
    assert "still on, in round 1" in await table.say(table.bob, "recap")
    await table.run(table.gm, "fight end")
    shown = await table.say(table.bob, "recap")
    assert "A fight with Goblin ×2 · 1 round" in shown
    assert shown.count("took") == 1
    raven = shown.partition("took 7 damage\n")[2].splitlines()[0]
    for part in ("HP 12 → **9/12**", "+ Silver key", "XP 0 → **3**", "5 → **25**"):
        assert part in raven
    assert "great win" in shown
    assert "great loss" in shown
    assert "small win" not in shown


async def test_it_stops_at_a_break_and_can_go_further_back(table):
    await table.run(table.ann, "item", name="Rope")
    table.calendar.wait(hours=7)
    await table.run(table.ann, "item", name="Lamp")
    table.calendar.wait(hours=5)
    await roll(table, table.bob, "d6", 3)
    table.calendar.wait(hours=5)
    await table.run(table.ann, "item", name="Map")
    table.calendar.wait(hours=24 * 7)

    def items(shown):
        return [each for each in ("Rope", "Lamp", "Map", "new") if each in text(shown)]

    assert items(await table.run(table.bob, "recap")) == ["Lamp", "Map"]
    assert items(await table.click(table.bob, "Go further back")) == ["Rope", "Lamp", "Map"]
    assert items(await table.click(table.bob, "Go further back")) == ["Rope", "Lamp", "Map", "new"]
    assert labels(table.last(table.bob)) == ["Post it"]
    assert items(await table.run(table.bob, "recap", since="170 hours ago")) == ["Map"]


async def test_what_is_posted_holds_no_secret_of_its_poster(table):
    await roll(table, table.gm, "d20 vs 5 # ambush", 20, to="me")
    await roll(table, table.gm, "d20+Sneak vs 3", 20, character="Goblin 1")
    await table.run(table.gm, "clock", name="Doom", hidden=True)
    own = await table.run(table.gm, "recap")
    assert all(each in text(own) for each in ("ambush", "Doom", "17"))
    posted = await table.click(table.gm, "Post it", own.response)
    assert not posted.response.flags.ephemeral
    for shown in (text(posted), await table.say(table.ann, "recap")):
        body = shown.partition("\n")[2]
        assert "1 roll" in body
        assert not any(each in body for each in ("ambush", "Doom", "17"))


async def test_other_channels_and_threads_count_for_those_who_can_read_them(table):
    closed = {
        table.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        table.gm: discord.PermissionOverwrite(view_channel=True),
        table.admin: discord.PermissionOverwrite(view_channel=True),
    }
    screen = table.guild.create_text_channel("screen", overwrites=closed)
    await table.env.settle()
    for channel in (table.channel, table.other_channel, screen):
        await table.run(table.admin, "setup campaign", name="Reach", channel=channel)
    places = {
        "tavern": table.other_channel,
        "scene": await table.thread(),
        "whisper": await table.thread(private=True),
        "plotting": screen,
    }
    for name, place in places.items():
        await roll(table, table.gm, f"d20 # {name}", 20, channel=place)

    def seen(shown):
        return [name for name in places if name in text(shown)]

    for command in ("history", "recap"):
        assert seen(await table.run(table.ann, command)) == ["tavern", "scene"]
        assert seen(await table.run(table.gm, command)) == ["tavern", "scene", "plotting"]
    assert seen(await table.click(table.gm, "Post it")) == ["tavern", "scene"]
    assert f"<#{table.other_channel.id}>" in await table.say(table.ann, "history")
    assert "whisper" in seen(await table.run(table.gm, "history", channel=places["whisper"]))


NOW = 1_800_000_000


@pytest.mark.parametrize(
    ("typed", "at"),
    [
        ("3 days", NOW - 3 * 86_400),
        ("2h ago", NOW - 7_200),
        ("Last week", NOW - 7 * 86_400),
        ("the last 2 weeks", NOW - 14 * 86_400),
        ("2027-01-01", 1_798_761_600),
    ],
)
def test_times_are_read_as_people_type_them(typed, at):
    assert time_ago(typed, NOW) == at


@pytest.mark.parametrize("typed", ["3", "soon", "03/04/2027"])
def test_an_unclear_time_is_refused(typed):
    with pytest.raises(Refusal, match="can't read"):
        time_ago(typed, NOW)
