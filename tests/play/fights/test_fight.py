import re

import discord
import pytest

from bot.play.fights.fighting import MOST_FIGHTERS
from tests.world import labels, text


def trackers(world):
    return [each for each in world.channel.history(viewer=world.admin) if "Join" in labels(each)]


def tracker(world):
    (only,) = trackers(world)
    return only


def turn(world):
    shown = text(tracker(world))
    return int(re.search(r"Round (\d+)", shown)[1]), re.search(r"▶️ \*\*(.*?)\*\*", shown)[1]


async def press(world, actor, label="Next"):
    return await world.click(actor, label, tracker(world))


@pytest.fixture
async def table(world):
    """Raven 11, Ogre 8, Brand 3."""
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "AGI 2, TOU 1")
    await world.make(world.bob, "Brand", "2d6", "AGI 0")
    await world.make_npc("Ogre", "2d6", "BOD 37, MOV 1")
    world.dice.load(3, 4)
    await world.run(world.gm, "fight start", characters="Ogre")
    world.dice.load(4, 5)
    await press(world, world.ann, "Join")
    world.dice.load(1, 2)
    await world.run(world.bob, "fight join")
    return world


async def test_turns_follow_the_rolled_order_across_a_restart(table):
    assert re.findall(r"` ?(\d+)`", text(tracker(table))) == ["11", "8", "3"]
    assert turn(table) == (1, "Raven")
    assert "whoever has the turn" in text(await press(table, table.bob))
    await press(table, table.ann)
    await table.restart()
    assert "**Brand**'s turn" in await table.say(table.gm, "fight next")
    await press(table, table.bob)
    assert turn(table) == (2, "Raven")


async def test_the_tracker_follows_the_sheets_and_veils_a_hidden_npc(table):
    await table.run(table.ann, "damage", amount="4")
    await table.run(table.gm, "damage", amount="30", character="Ogre")
    await table.run(table.gm, "effect", name="Frenzy", lasts="1", character="Ogre")
    shown = text(tracker(table))
    assert "HP 7/11" in shown
    assert "Ogre · badly hurt" in shown
    assert "Frenzy" in text(await press(table, table.gm, "GM's view"))
    assert "for the GM" in text(await press(table, table.ann, "GM's view"))
    for _ in range(3):
        await table.run(table.gm, "fight next")
    await table.run(table.ann, "history")
    everything = "".join(text(each) for each in table.channel.history(viewer=table.ann))
    assert not any(secret in everything for secret in ("/47", "Frenzy", "[3, 4]"))
    assert "Frenzy" not in await table.card(table.gm, "Ogre")


async def test_a_change_that_shows_nothing_does_not_edit_the_tracker(table):
    edited = tracker(table).edited_at
    await table.env.advance_time(60)
    await table.run(table.gm, "sheet set", values="MIN 4", character="Ogre")
    assert tracker(table).edited_at == edited


async def test_an_effect_lasts_whole_rounds_from_the_turn_it_began_in(table):
    await press(table, table.gm)
    await press(table, table.gm)
    await table.run(table.ann, "effect", name="Haste", modifiers="AGI +1", lasts="2 rounds")
    await table.run(table.ann, "effect", name="Cursed")
    left = []
    for _ in range(6):
        await press(table, table.gm)
        left += re.findall(r"Haste \((\d)", text(tracker(table))) or ["gone"]
    assert left == ["2", "2", "1", "1", "1", "gone"]
    assert turn(table) == (3, "Brand")
    assert "Ended: Haste on Raven" in text(tracker(table))
    card = await table.card(table.ann)
    assert "Cursed" in card
    assert "Haste" not in card

    assert "for the GM" in text(await press(table, table.ann, "Back"))
    await press(table, table.gm, "Back")
    assert turn(table) == (3, "Ogre")
    assert "Haste (AGI +1, 1 round)" in await table.card(table.ann)


async def test_deleting_the_tracker_loses_nothing(table):
    await press(table, table.ann)
    await table.bot.get_channel(table.channel.id).get_partial_message(tracker(table).id).delete()
    await table.run(table.ann, "damage", amount="1")
    await table.run(table.ann, "damage", amount="1")
    assert not trackers(table)
    await table.run(table.gm, "fight next")
    assert turn(table) == (1, "Brand")
    assert "HP 9/11" in text(tracker(table))


async def test_show_leaves_one_tracker_at_the_bottom(table):
    await table.run(table.bob, "fight show")
    assert tracker(table).id == table.last().id
    await table.run(table.bob, "damage", amount="2")
    assert "HP 8/10" in text(tracker(table))


async def test_it_stays_current_in_a_channel_that_the_bot_cannot_see(world):
    barred = {world.bot.user: discord.PermissionOverwrite(view_channel=False)}
    world.channel = world.guild.create_text_channel("barred", overwrites=barred)
    await world.env.settle()
    await world.make(world.ann, "Tamsin", "freeform", "HP 12/12")
    await world.run(world.ann, "fight start", characters="Tamsin")
    await world.run(world.ann, "damage", amount="5")
    assert "HP 7/12" in text(tracker(world))
    await press(world, world.ann, "Refresh")
    await world.run(world.ann, "damage", amount="1")
    assert "HP 6/12" in text(tracker(world))


async def test_leaving_passes_the_turn_and_a_beaten_npc_is_skipped(table):
    assert "whoever runs Raven" in await table.say(table.bob, "fight leave", characters="Raven")
    await table.run(table.gm, "damage", amount="47", character="Ogre")
    await press(table, table.ann)
    assert turn(table) == (1, "Brand")
    await table.run(table.bob, "fight leave")
    assert turn(table) == (2, "Raven")
    assert "Brand" not in text(tracker(table))


async def test_joining_again_needs_an_order_and_keeps_the_turn(table):
    await press(table, table.ann)
    assert "Already in" in await table.say(table.bob, "fight join")
    await table.run(table.bob, "fight join", order="20")
    assert turn(table) == (1, "Ogre")
    await press(table, table.gm)
    assert turn(table) == (2, "Brand")


async def test_someone_without_a_sheet_gives_their_own_roll(table):
    assert "`order` option" in text(await press(table, table.admin, "Join"))
    table.dice.load(6, 6)
    await table.run(table.admin, "fight join", order="2d6+1")
    assert turn(table) == (1, "admin")
    await press(table, table.admin)
    await table.run(table.admin, "fight leave")
    assert "admin" not in text(tracker(table))


async def test_ending_is_for_the_gm_and_old_buttons_stay_dead(table):
    assert "already on" in await table.say(table.ann, "fight start")
    assert "for the GM" in await table.say(table.ann, "fight end")
    await table.run(table.gm, "fight end")
    assert not trackers(table)
    assert "no fight here" in await table.say(table.gm, "fight next")


async def test_insight_orders_empyrean_without_printing_a_hidden_level(world):
    await world.name_gm()
    await world.make(world.ann, "Seraphel", "empyrean", "Level 2")
    await world.make_npc("Ghoul", "empyrean", "Level 4")
    world.dice.load()
    begun = await world.run(world.gm, "fight start", characters="Ghoul", party=True)
    assert begun.response.ephemeral
    assert turn(world) == (1, "Ghoul")
    assert "4" not in text(tracker(world))
    assert "` 2` Seraphel" in text(tracker(world))
    await world.run(world.gm, "npc reveal", character="Ghoul")
    assert "` 4`" in text(tracker(world))


async def test_bodgers_has_rounds_and_no_turns(world):
    await world.make(world.ann, "Harmast", "bodgers", "CON 6, SIZ 6")
    await world.run(world.ann, "fight start", characters="Harmast")
    await world.run(world.ann, "effect", name="Bladesharp", lasts="1")
    await press(world, world.ann, "Next round")
    shown = text(tracker(world))
    assert "**Round 2** · everyone acts at once" in shown
    assert "Ended: Bladesharp" in shown
    assert "▶" not in shown


async def test_a_freeform_fight_is_ordered_by_any_roll(world):
    await world.make(world.ann, "Tamsin", "freeform", "Wits 2")
    await world.run(world.ann, "fight start", order="d20+wits")
    world.dice.load(9)
    await press(world, world.ann, "Join")
    await world.run(world.ann, "fight join", name="**Rising** tide", order="10")
    assert re.findall(r"`(\d+)`", text(tracker(world))) == ["11", "10"]
    assert r"\*\*Rising\*\* tide" in text(tracker(world))


@pytest.mark.parametrize("afterwards", ["show", "leave", "end"])
@pytest.mark.parametrize("redo", [False, True])
async def test_an_effect_that_has_missed_turns_is_not_brought_back(table, redo, afterwards):
    await table.run(table.ann, "effect", name="Haste", lasts="3 rounds")
    if redo:
        await table.run(table.ann, "undo")
    else:
        await table.run(table.ann, "effect", name="Haste", end=True)
    gone = table.last(table.ann)
    for _ in range(6):
        await press(table, table.gm)
    await table.run(table.gm if afterwards == "end" else table.ann, f"fight {afterwards}")
    refused = await table.click(table.ann, "Redo" if redo else "Undo", gone)
    assert "moved on since `Haste` ended" in text(refused)
    assert "Haste" not in await table.card(table.ann)


async def test_an_effect_that_was_ended_in_this_turn_comes_back_as_it_was(table):
    await table.run(table.ann, "effect", name="Haste", lasts="3 rounds")
    for _ in range(3):
        await press(table, table.gm)
    await table.run(table.ann, "effect", name="Haste", end=True)
    await table.run(table.ann, "undo")
    assert "Haste (2" in text(tracker(table))


@pytest.mark.parametrize("undone", [False, True])
async def test_an_effect_applied_again_lasts_from_then(table, undone):
    await table.run(table.ann, "effect", name="Haste", lasts="1 round")
    await press(table, table.gm)
    await press(table, table.gm)
    await table.run(table.ann, "effect", name="haste", lasts="1 round")
    if undone:
        await table.run(table.ann, "undo")
    for _ in range(1 if undone else 3):
        assert "aste (1" in text(tracker(table))
        await press(table, table.gm)
    assert turn(table) == (2, "Raven" if undone else "Brand")
    assert "aste on Raven" in text(tracker(table))


async def test_an_effect_that_ends_on_a_hidden_npc_is_told_to_the_gm_alone(table):
    await table.run(table.gm, "effect", name="Frenzy", lasts="1", character="Ogre")
    for who in (table.ann, table.gm, table.bob, table.ann):
        await press(table, who)
    assert turn(table) == (2, "Ogre")
    for _ in range(2):
        await table.run(table.gm, "fight next")
    for viewer, times in ((table.gm, 1), (table.ann, 0), (table.bob, 0)):
        seen = "".join(map(text, table.channel.history(viewer=viewer)))
        assert seen.count("Ended: Frenzy on Ogre") == times


async def test_moving_whoever_has_the_turn_passes_it_on(table):
    await press(table, table.ann)
    await table.run(table.gm, "fight join", characters="Ogre", order="1")
    assert turn(table) == (1, "Brand")
    assert "cannot go back" in text(await press(table, table.gm, "Back"))
    await press(table, table.bob)
    assert turn(table) == (1, "Ogre")


async def test_deleting_whoever_has_the_turn_passes_it_on(table):
    await press(table, table.ann)
    await press(table, table.gm)
    await table.run(table.bob, "sheet delete", character="Brand")
    assert turn(table) == (2, "Raven")
    await press(table, table.ann)
    assert turn(table) == (2, "Ogre")


async def test_the_party_says_who_was_left_out_and_how_they_join(world):
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel")
    await world.make(world.ann, "Raven", "2d6")
    await world.run(
        world.bob,
        "sheet new",
        name="Brand",
        game="2d6",
        values="STR 1",
        channel=world.other_channel,
    )
    assert "Anyone else" in await world.say(world.gm, "fight start", party=True)
    await world.run(world.gm, "fight end")
    await world.run(world.bob, "roll", expression="str")
    said = await world.say(world.gm, "fight start", party=True)
    assert "`/sheet use`: Brand. They, and anyone else, join by pressing **Join**" in said
    assert "Brand" not in text(tracker(world))
    await press(world, world.bob, "Join")
    assert "Brand" in text(tracker(world))


async def test_a_group_leaves_out_the_dead_of_an_earlier_fight(world):
    await world.name_gm()
    await world.make_npc("Goblin", "2d6", "BOD 1", count=2)
    await world.run(world.gm, "damage", amount="50", character="Goblin")
    await world.make_npc("Goblin", "2d6", "BOD 1")
    begun = await world.run(world.gm, "fight start", characters="Goblin")
    assert "Goblin 1 and Goblin 2 are down" in text(begun.response)
    assert begun.response.ephemeral
    assert re.findall(r"Goblin (\d)", text(tracker(world))) == ["3"]
    await world.run(world.gm, "fight join", characters="Goblin 2")
    assert sorted(re.findall(r"Goblin (\d)", text(tracker(world)))) == ["2", "3"]


@pytest.mark.parametrize("name", ["Aaron", "Zed"])
@pytest.mark.parametrize(("third", "has_turns"), [("2d6", True), ("bodgers", False), ("", True)])
async def test_most_fighters_game_orders_a_fight_whatever_their_names(
    world, name, third, has_turns
):
    await world.name_gm()
    await world.make(world.ann, name, "bodgers")
    await world.make(world.bob, "Brand", "2d6")
    if third:
        await world.make(world.admin, "Cole", third)
    await world.run(world.gm, "fight start", party=True)
    assert ("▶" in text(tracker(world))) == has_turns


async def test_the_largest_fight_fits_one_message(world):
    await world.name_gm()
    await world.run(world.gm, "fight start")
    for name in ("A" + "_" * 50 + "a", "B" * 55, "C" * 55):
        await world.make_npc(name, "2d6", "BOD 1", count=MOST_FIGHTERS // 3)
        await world.run(world.gm, "fight join", characters=name)
    assert "▶" in text(tracker(world))
    assert not text(tracker(world)).endswith("…")
    shortened = re.findall(r"[BC]…[ \d]*", text(tracker(world)))
    assert len(set(shortened)) == len(shortened) > 20
    assert "A fight holds" in await world.say(world.gm, "fight join", name="More", order="1")
    await world.run(world.gm, "fight leave", characters="B" * 55)
    assert "BBB" not in text(tracker(world))
