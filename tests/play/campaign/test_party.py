"""Who is in the party, in a lone channel and in a named campaign."""

import pytest

from tests.tapping import Thumb
from tests.world import labels, text


async def members(world, channel=None):
    shown = await world.say(world.admin, "party", channel=channel)
    return [name for name in ("Brand", "Raven", "Wolf") if name in shown]


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "freeform", "HP 10/10, Luck 1")
    await world.make(world.bob, "Brand", "freeform", "HP 10/10, Luck 2")
    return world


async def test_a_channels_players_are_its_party_until_one_leaves(table):
    assert await members(table) == ["Brand", "Raven"]
    left = await table.run(table.bob, "party", leave="Brand")
    assert text(left) == "Brand leaves the party."
    await table.run(table.bob, "roll", expression="d6+luck")
    assert await members(table) == ["Raven"]
    await table.click(table.bob, "Undo", left.response)
    assert await members(table) == ["Brand", "Raven"]


async def test_party_names_them_all_and_can_be_listed_with_others(table):
    await table.make_npc("Rat", "freeform", "HP 5/5")
    shown = await table.say(table.gm, "damage", amount="2", character="Party, Rat")
    assert shown.count("8/10") == 2
    assert "3/5" in shown
    assert "party" in await table.suggest(table.gm, "damage", "character", "pa")
    assert "several" in await table.say(table.gm, "sheet show", character="party")


async def test_a_character_called_party_keeps_its_name(table):
    await table.make(table.ann, "Party", "freeform", "HP 4/4")
    shown = await table.say(table.gm, "damage", amount="1", character="party")
    assert "3/4" in shown
    assert "Brand" not in shown


async def test_a_gm_puts_in_a_player_who_has_not_rolled_and_gains_no_rights_by_it(world):
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel")
    elsewhere = {"channel": world.other_channel, "game": "freeform"}
    await world.run(world.ann, "sheet new", name="Raven", values="HP 9/9", **elsewhere)
    assert await members(world) == []
    assert "Only the owner" in await world.say(world.bob, "party", join="Raven")
    await world.run(world.gm, "party", join=f"<@{world.ann.id}>")
    assert await members(world) == ["Raven"]
    assert "Only the owner" in await world.say(world.gm, "sheet delete", character="Raven")
    await world.run(world.ann, "party", join="Raven")
    assert "5/9" in await world.say(world.gm, "track", name="HP", change="=5", character="Raven")


async def test_an_npc_is_no_member_and_a_hidden_one_is_not_even_named(table):
    await table.make_npc("Rat", "freeform", "HP 5/5")
    assert "is an NPC" in await table.say(table.gm, "party", join="Rat")
    assert "no character called" in await table.say(table.ann, "party", join="Rat")


@pytest.mark.parametrize("how", ["joined", "campaign"])
async def test_a_pet_does_not_replace_its_owners_character(table, how):
    if how == "joined":
        await table.run(table.ann, "party", join="Raven")
    else:
        await table.run(table.admin, "setup campaign", name="The Reach")
    made = await table.run(table.ann, "sheet new", name="Wolf", game="freeform", values="Luck 5")
    assert "You still play **Raven**" in text(made)
    assert "Raven" in await table.card(table.ann)
    assert await members(table) == ["Brand", "Raven"]
    await table.click(table.ann, "Add to the party", made.response)
    assert await members(table) == ["Brand", "Raven", "Wolf"]
    assert "Raven" in await table.card(table.ann)
    await table.click(table.ann, "Play Wolf", made.response)
    assert "Wolf" in await table.card(table.ann)
    assert await members(table) == ["Brand", "Raven", "Wolf"]


async def test_where_nobody_has_joined_a_new_character_takes_over_and_offers_the_way_back(table):
    made = await table.run(table.ann, "sheet new", name="Wolf", game="freeform", values="Luck 5")
    assert await members(table) == ["Brand", "Wolf"]
    await table.click(table.ann, "Play Raven instead", made.response)
    assert await members(table) == ["Brand", "Raven"]


async def test_the_buttons_move_whoever_taps(table):
    shown = (await table.run(table.gm, "party")).response
    await table.click(table.bob, "Leave", shown)
    assert await members(table) == ["Raven"]
    thumb = await Thumb(table, table.bob).open()
    await thumb.tap("Party")
    await thumb.tap("Join the party")
    assert "Brand" in thumb.text
    assert "Leave the party" in labels(thumb.panel)


async def test_an_ask_goes_to_the_party_and_a_deleted_member_comes_back_with_its_sheet(table):
    await table.run(table.admin, "setup campaign", name="The Reach")
    await table.run(table.bob, "sheet delete")
    asked = await table.say(table.gm, "ask", roll="d6+luck")
    assert str(table.ann.id) in asked
    assert str(table.bob.id) not in asked
    await table.run(table.bob, "sheet restore")
    assert await members(table) == ["Brand", "Raven"]
