"""One campaign from its set-up on: two channels and a thread, played over three weeks."""

from tests.play.campaign.evenings import Calendar
from tests.world import text


async def test_a_campaign_lasts(world, monkeypatch):
    calendar, gm, ann, bob = Calendar(monkeypatch), world.gm, world.ann, world.bob
    table, tavern = {"channel": world.channel}, {"channel": world.other_channel}

    # The first evening: two characters, a fight with a monster worth keeping, and its loot.
    await world.run(world.admin, "setup gm", who=gm, scope="channel")
    await world.run(world.admin, "setup game", game="dnd", scope="channel")
    for place in (table, tavern):
        await world.run(world.admin, "setup campaign", name="The Reach", **place)
    await world.run(ann, "sheet new", name="Raven", values="DEX 16, HP 12/12, Gold 0", **table)
    await world.run(bob, "sheet new", name="Brand", values="DEX 10, HP 14/14, Gold 0", **tavern)
    await world.run(gm, "npc add", name="Ghoul", game="dnd", values="DEX 14, HP 2d8+6, Gold 25")
    await world.run(gm, "npc save", character="Ghoul")
    await world.run(gm, "npc remove", character="Ghoul")
    world.dice.load(3, 4)
    await world.run(gm, "npc add", name="Ghoul")
    assert "13/13" in await world.card(gm, "Ghoul")
    world.dice.load(10, 10, 10)
    await world.run(gm, "fight start", characters="Ghoul", party=True)
    await world.run(gm, "damage", amount="5", character="party")
    await world.run(gm, "damage", amount="13", character="Ghoul")
    await world.run(gm, "fight end")
    await world.run(gm, "give", what="25 Gold", to="stash", character="Ghoul")
    await world.run(gm, "npc remove", character="Ghoul")
    shared = await world.say(bob, "give", what="25 Gold", to="party", character="stash", **tavern)
    assert shared.count("Gold 0 → **12**") == 2
    await world.run(gm, "clock", name="The cult stirs", size=4, change="+1")

    # The second, by post in a thread. Bob is away, so his roll waits.
    calendar.wait(hours=7 * 24)
    await world.restart()
    scene = {"channel": await world.thread()}
    await world.run(gm, "rest", character="party", heal=True, **scene)
    await world.run(gm, "ask", roll="dex", target="12", **scene)
    world.dice.load(9)
    await ann.send(scene["channel"], "Raven edges along the ledge. [[dex]]")
    posts = "\n".join(map(text, scene["channel"].history(viewer=gm)))
    assert "**12** vs 12" in posts
    assert str(scene["channel"].id) in await world.say(bob, "waiting", **tavern)
    assert str(scene["channel"].id) not in await world.say(ann, "waiting", **tavern)
    assert f"<@{bob.id}>" in await world.say(gm, "waiting", **table)
    await world.click(gm, "Nudge")
    assert f"<@{bob.id}>" in text(scene["channel"].history(viewer=bob)[-1])
    await world.run(gm, "party", leave="Brand", **scene)
    await world.run(gm, "give", what="Silver key", to="party", character="nowhere", **scene)
    assert "Silver key" in await world.card(ann)
    assert "Silver key" not in await world.card(bob)

    # The third, in the other channel: Bob is back, catches up, and meets the same monster.
    calendar.wait(hours=7 * 24)
    recap = await world.say(bob, "recap", **tavern)
    assert "+ Silver key" in recap
    assert "Ghoul" not in recap
    earlier = text(await world.click(bob, "Go further back", world.last(bob, tavern["channel"])))
    assert all(
        each in earlier for each in ("A fight with Ghoul", "took 5 damage", "The cult stirs")
    )
    await world.run(bob, "party", join="Brand", **tavern)
    world.dice.load(1, 1, 8, 8)
    await world.run(gm, "npc add", name="Ghoul", count=2, **tavern)
    assert "8/8" in await world.card(gm, "Ghoul 1")
    assert "22/22" in await world.card(gm, "Ghoul 2")
    assert "no character called" in await world.card(bob, "Ghoul 2")
    await world.run(ann, "give", what="2 Gold", to="Brand", **tavern)
    await world.run(bob, "give", what="Gold", to="me", character="stash", **table)
    assert "Gold **10**" in await world.card(ann)
    assert "Gold **15**" in await world.card(bob)
