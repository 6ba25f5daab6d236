"""Channels that share a campaign."""

import pytest

from tests.world import text


@pytest.fixture
async def reach(world):
    """The first channel, with its own game, GM, player and NPC, founds it. The other joins."""
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel")
    await world.run(world.admin, "setup game", game="2d6", scope="channel")
    await world.run(world.admin, "setup inline", mode="off", scope="channel")
    await world.make(world.ann, "Raven", "2d6", "BOD 2")
    await world.make_npc("Ogre", "2d6", "BOD 4")
    await world.run(world.admin, "setup campaign", name="The Reach")
    world.joined = await there(world, world.admin, "setup campaign", name="the  reach")
    return world


async def there(world, actor, command, **options):
    return await world.run(actor, command, channel=world.other_channel, **options)


async def test_a_second_channel_gets_the_game_gms_and_party_but_not_the_inline_choice(reach):
    assert not reach.joined.response.flags.ephemeral
    for shown in ("**The Reach**", "2d6", f"<@{reach.gm.id}>", "Raven"):
        assert shown in text(reach.joined)
    setup = text(await there(reach, reach.bob, "setup show"))
    assert "The Reach, in 2 channels" in setup
    assert "only when I am mentioned" not in setup
    assert "only when I am mentioned" in await reach.say(reach.bob, "setup show")


async def test_npcs_are_shared_by_their_short_names_and_stay_hidden(reach):
    assert "Ogre" in text(await there(reach, reach.gm, "damage", amount="1", character="Og"))
    for channel in (reach.channel, reach.other_channel):
        await reach.run(reach.gm, "npc add", channel=channel, name="Rat", game="2d6", count=2)
    shown = await reach.say(reach.gm, "damage", amount="1", character="Rat")
    assert all(f"Rat {number}" in shown for number in (1, 2, 3, 4))
    assert "no character called" in text(
        await there(reach, reach.ann, "sheet show", character="Ogre")
    )


async def test_a_hidden_npc_seen_in_one_channel_is_not_offered_in_another(reach):
    await there(reach, reach.gm, "2d6 check", skill="Notice", character="Ogre")
    assert "Ogre" not in await reach.suggest(reach.ann, "2d6 attack", "target", "")
    await reach.run(reach.gm, "2d6 check", skill="Notice", character="Ogre")
    assert "Ogre" in await reach.suggest(reach.ann, "2d6 attack", "target", "")


async def test_a_choice_of_character_holds_in_every_channel_after_a_restart(reach):
    await reach.make(reach.ann, "Wolf", "2d6", "BOD 1")
    await there(reach, reach.ann, "sheet use", character="Wolf")
    await reach.restart()
    assert "Wolf" in await reach.card(reach.ann)


async def test_a_channels_set_up_is_the_campaigns(reach):
    shown = text(await there(reach, reach.admin, "setup game", game="bodgers", scope="channel"))
    assert "the campaign **The Reach**" in shown
    assert "BODGERS" in await reach.say(reach.bob, "setup show")
    assert "a campaign" in await reach.say(reach.admin, "undo")
    assert "BODGERS" not in await reach.say(reach.bob, "setup show")


async def test_a_channel_that_leaves_has_its_own_set_up_back_and_takes_no_secrets(reach):
    await there(reach, reach.gm, "npc add", name="Lich", game="2d6", values="BOD 9")
    await there(reach, reach.admin, "setup campaign", name="default")
    await there(reach, reach.admin, "setup gm", who=reach.bob, scope="channel")
    assert "no character called" in text(
        await there(reach, reach.bob, "sheet show", character="Lich")
    )
    assert "Lich" in await reach.say(reach.gm, "damage", amount="1", character="Li")
    assert "Raven" not in text(await there(reach, reach.bob, "party"))


async def test_joining_is_undone_and_needs_manage_server(reach):
    assert "Manage Server" in await reach.say(reach.gm, "setup campaign", name="Mine")
    await reach.click(reach.admin, "Undo", reach.joined.response)
    assert "The Reach" not in text(await there(reach, reach.bob, "setup show"))
    assert await reach.suggest(reach.admin, "setup campaign", "name", "") == [
        "The Reach",
        "default",
    ]


async def test_a_joining_channel_brings_new_players_and_leaves_known_ones_as_they_are(world):
    await world.make(world.ann, "Raven", "freeform")
    await world.run(world.admin, "setup campaign", name="Reach")
    await there(world, world.ann, "sheet new", name="Other", game="freeform", values="HP 1")
    await there(world, world.bob, "sheet new", name="Brand", game="freeform", values="HP 1")
    joined = text(await there(world, world.admin, "setup campaign", name="Reach"))
    assert "**Party:** Brand, Raven" in joined
    assert "Raven" in text(await there(world, world.ann, "sheet show"))
