"""`/start`: setting a table up, and the greeting that offers it."""

import discord

from tests.tapping import Thumb
from tests.world import controls, labels, text


async def started(world, actor, **where):
    return Thumb(world, actor).holding((await world.run(actor, "start", **where)).response)


async def name_gm(thumb, who):
    custom_id = thumb.menu("Name a GM")["custom_id"]
    return await thumb.actor.select(thumb.panel, [who], custom_id=custom_id)


async def test_a_manager_is_led_through_game_gm_npcs_and_pad(world):
    thumb = await started(world, world.admin)
    assert "**Next:** pick your game" in thumb.text
    await thumb.pick("Pick the game", "2d6")
    assert "**Next:** name a GM" in thumb.text
    await world.restart()
    await name_gm(thumb, world.gm)
    assert f"GMs of this server: <@{world.gm.id}>" in text(world.last(world.bob))
    assert "**Next:** shall NPCs" in thumb.text
    await thumb.tap("Auto NPCs")
    assert "**Last:** post a pad" in thumb.text
    await thumb.tap("Post a pad")
    assert "Notice" in labels(world.last(world.bob))

    shown = await world.say(world.bob, "setup show", channel=world.other_channel)
    for part in ("**Game:** 2d6 (server)", f"<@{world.gm.id}> (server)", "by themselves (server)"):
        assert part in shown
    assert (await started(world, world.admin)).text.count("✅") == 3


async def test_the_main_house_rules_are_a_tap_away(world):
    thumb = await started(world, world.admin)
    await thumb.pick("Pick the game", "2d6")
    await thumb.tap("House rules")
    await world.pick(world.admin, "Spells are listed in tiers")
    assert "paid for in EP (server)" in await world.say(world.bob, "setup show")


async def test_a_role_or_the_manager_can_be_the_gm(world):
    thumb = await started(world, world.admin)
    role = world.guild.create_role("Narrators")
    await name_gm(thumb, role)
    await thumb.tap("I am the GM")
    assert f"<@&{role.id}>" in thumb.text
    assert f"<@{world.admin.id}>" in thumb.text
    assert "I am the GM" not in labels(thumb.panel)


async def test_one_channel_can_differ_and_start_then_edits_that(world):
    await world.run(world.admin, "setup game", game="2d6")
    thumb = await started(world, world.admin)
    await thumb.tap("Only here")
    await thumb.pick("Pick the game", "Empyrean")
    await (await started(world, world.admin)).pick("Pick the game", "Fate")
    assert "Fate (this channel)" in await world.say(world.bob, "setup show")
    assert "2d6 (server)" in await world.say(world.bob, "setup show", channel=world.other_channel)


async def test_rights_are_checked_at_each_tap(world):
    role = world.guild.create_role("Deputies", permissions=discord.Permissions(manage_guild=True))
    deputy = world.guild.add_member(world.env.create_user("deputy"), roles=[role])
    thumb = await started(world, deputy)
    world.env.backend.remove_member_role(world.guild.id, deputy.id, role.id)
    refused = [
        await thumb.pick("Pick the game", "2d6"),
        await name_gm(thumb, deputy),
        await thumb.tap("I am the GM"),
        await thumb.tap("Auto NPCs"),
    ]
    assert all("You need the Manage Server" in text(each) for each in refused)
    assert "(server)" not in await world.say(world.bob, "setup show")


async def test_a_player_and_a_gm_are_offered_only_what_they_may_do(world):
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel")
    player = await started(world, world.ann)
    assert [each.get("label") for each in controls(player.panel)] == ["Make a character"]
    gm = await started(world, world.gm)
    assert all("label" in each for each in controls(gm.panel))
    await gm.tap("Auto NPCs")
    assert "by themselves (this channel)" in await world.say(world.bob, "setup show")
    await gm.tap("Run the table")
    assert "Add an NPC" in labels(gm.panel)


async def test_a_player_with_a_character_is_led_to_their_panel(world):
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    thumb = await started(world, world.ann)
    assert "✅ **Your character:** Raven" in thumb.text
    assert "Counters" in labels((await thumb.tap("My panel")).response)


async def test_outside_a_server_you_choose_your_own_game(world):
    user = world.users["ann"]
    shown = (await user.slash("start")).response
    assert "GMs" not in text(shown)
    (games,) = (each for each in controls(shown) if "label" not in each)
    await user.select(shown, ["fate"], custom_id=games["custom_id"])
    asked = await user.slash("sheet new")
    assert "**Zed** · Fate" in text(await user.submit_modal(asked, {"name": "Zed"}))
