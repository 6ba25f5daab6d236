"""Whoever must act next is pinged, once."""

import asyncio

from bot.play.campaign.post import turns
from bot.play.context import Caller
from bot.play.fights import fighting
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


async def test_each_new_turn_pings_its_player_but_not_whoever_began_it(table):
    pings = Pings(table)
    await start_fight(table)
    assert pings() == ["ann"]
    assert text(table.channel.history()[-1]).endswith("It is your turn."), "just under the tracker"
    await table.click(table.ann, "Next", tracker(table))
    assert pings() == ["gm"]
    note = text(table.channel.history()[-1])
    assert link(table, tracker(table)) in note
    assert "Ogre" not in note
    said = await table.run(table.gm, "fight next")
    assert (pings(), table.pinged_by(said.response)) == (["bob"], [table.bob.id])
    await table.click(table.gm, "Next", tracker(table))
    await table.click(table.gm, "Next", tracker(table))
    assert pings() == ["ann"]


async def test_a_turn_pings_no_second_time_after_back_a_redraw_or_a_restart(table):
    await start_fight(table)
    await table.click(table.gm, "Next", tracker(table))
    await table.click(table.gm, "Next", tracker(table))
    pings = Pings(table)
    await table.click(table.gm, "Back", tracker(table))
    await table.restart()
    await table.click(table.gm, "Next", tracker(table))
    await table.run(table.ann, "fight show")
    await table.run(table.bob, "damage", amount="1")
    await table.run(table.gm, "fight join", name="Tide", order="0")
    assert pings() == []


async def test_of_two_who_look_at_once_only_one_gets_the_turns_ping(table):
    await start_fight(table)
    place = table.guild.id, table.channel.id, table.channel.id
    context = await table.bot.services.context_for(Caller(*place, table.ann.id, "ann"))
    await fighting.advance(context)
    taken = await asyncio.gather(turns.take_pings(context), turns.take_pings(context))
    assert [ping.user for each in taken for ping in each] == [table.gm.id]


async def test_a_turn_that_passes_by_leaving_or_deletion_pings_too(table):
    await start_fight(table)
    pings = Pings(table)
    await table.run(table.ann, "fight leave")
    assert pings() == ["gm"]
    await table.run(table.gm, "npc remove", character="Ogre")
    assert pings() == ["bob"]


async def test_a_gm_who_deletes_the_npc_whose_turn_it_is_is_not_pinged_for_the_next(table):
    await table.run(table.gm, "npc add", name="Rat", game="2d6", values="BOD 1", count=3)
    pings = Pings(table)
    await table.run(table.gm, "fight start", characters="Rat", order="1")
    await table.run(table.gm, "fight next")
    await table.run(table.gm, "npc remove", character="Rat 2")
    assert "▶️ **Rat 3**" in text(tracker(table))
    assert pings() == []


async def test_a_round_in_which_all_act_at_once_pings_them_together(world):
    await world.name_gm()
    await world.make(world.ann, "Harmast", "bodgers", "STR 7")
    await world.make(world.bob, "Rurik", "bodgers", "STR 7")
    pings = Pings(world)
    await world.run(world.gm, "fight start", party=True)
    assert sorted(pings()) == ["ann", "bob"]
    await world.click(world.gm, "Next round", tracker(world))
    assert sorted(pings()) == ["ann", "bob"]


async def test_an_apply_pings_its_owner_once_through_dismissal_and_undo(table):
    pings = Pings(table)
    await hit(table, table.ann, "Brand")
    assert pings() == ["bob"]
    for label in ("Dismiss", "Bring back", "Apply", "Undo", "Redo"):
        await table.click(table.bob, label, table.last())
    assert pings() == []


async def test_damage_offered_to_another_pings_them_and_waits_in_their_list(table):
    pings = Pings(table)
    await table.run(table.ann, "damage", amount="1", character="Brand")
    assert pings() == ["bob"]
    assert link(table, table.last()) in await table.say(table.bob, "waiting")


async def test_ending_a_turn_on_the_panel_pings_the_next(table):
    await start_fight(table)
    pings = Pings(table)
    await (await Thumb(table, table.ann).open()).tap("End turn")
    assert pings() == ["gm"]


async def test_the_gm_is_pinged_for_an_npc_unless_it_takes_its_damage_by_itself(table):
    pings = Pings(table)
    await hit(table, table.ann, "Ogre")
    assert pings() == ["gm"]
    await table.run(table.gm, "setup npcs", mode="auto")
    await table.run(table.ann, "2d6 attack", target="Ogre")
    assert pings() == []


async def test_a_defence_pings_and_what_the_gm_answers_for_them_pings_its_apply(world):
    await world.name_gm()
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    await world.make(world.bob, "Uriel", "empyrean", "Force 1, Adeptness 1, Fortitude 1")
    pings = Pings(world)
    for defender, expected in ((world.bob, []), (world.gm, ["bob"])):
        world.dice.fair()
        await world.run(world.ann, "empyrean attack", target="Uriel")
        assert pings() == ["bob"]
        world.dice.draw = lambda low, high, count: [7 if count > 2 else 2] * count
        while "Apply" not in labels(world.last()):
            await world.click(defender, labels(world.last())[0], world.last())
        assert pings()[-1:] == expected


async def test_an_ask_pings_the_players_and_then_the_gm_when_the_last_has_rolled(table):
    pings = Pings(table)
    for players in ("", "Raven, Brand"):
        await table.run(table.gm, "ask", roll="notice", players=players)
        assert sorted(pings()) == ["ann", "bob"]
        await table.click(table.ann, "Roll", table.last())
        assert pings() == []
        await table.click(table.bob, "Roll", table.last())
        assert pings() == ["gm"]
    await table.run(table.gm, "ask", roll="2d6")
    pings()
    await table.pick(table.gm, "Raven", "Brand")
    await table.click(table.admin, "Roll")
    await table.click(table.gm, "Close it")
    assert pings() == []


async def test_no_text_of_a_players_pings_and_no_secret_does(table):
    pings = Pings(table)
    loud = f"@everyone {table.admin.mention}"
    await table.run(table.ann, "contest", roll=f"str # {loud}", opponent="Brand")
    assert pings() == ["bob"]
    await table.run(table.ann, "roll", expression="2d6", to="gm")
    await table.run(table.gm, "damage", amount="1", character="Ogre")
    assert pings() == []


async def test_pings_can_be_turned_off_by_the_gm_and_muted_by_a_player(table):
    pings = Pings(table)
    assert "Mute my pings" in await table.say(table.ann, "setup pings", mode="off")
    await table.run(table.gm, "setup pings", mode="off")
    await table.run(table.gm, "ask", roll="notice")
    await start_fight(table)
    assert pings() == []
    await table.run(table.gm, "undo")
    await table.run(table.ann, "waiting")
    await table.click(table.ann, "Mute my pings")
    await table.restart()
    await table.run(table.gm, "ask", roll="notice")
    assert pings() == ["bob"]
    assert "not muted" in await table.say(table.ann, "undo")
    await table.run(table.gm, "ask", roll="notice")
    assert sorted(pings()) == ["ann", "bob"]


async def test_nobody_is_mentioned_into_a_private_thread(table):
    thread = await thread_of(table, table.gm, table.ann, private=True)
    pings = Pings(table, thread)
    await table.run(table.gm, "ask", thread, roll="notice")
    assert pings() == ["ann"]
    await hit(table, table.ann, "Brand", thread)
    await table.run(table.gm, "waiting")
    assert "could not reach" in text(await table.click(table.gm, "Nudge"))
    assert pings() == ["ann"]
    assert not any(table.bob.mention in each.content for each in thread.history())
