"""A second chance through the real bot, in a game that gives everyone one."""

import pytest

from bot.rules.checks import Influence
from tests.play.rolls.test_history import exported
from tests.play.rolls.test_roll import adjust
from tests.shipped import GAMES
from tests.world import text


@pytest.fixture
async def world(world, monkeypatch):
    """Force 1 is two dice that succeed on an 8."""
    monkeypatch.setattr(
        type(GAMES["empyrean"]), "influence", lambda *_: Influence(second_chance="Luck")
    )
    await world.make(world.ann, "Raven", "empyrean", "force 1")
    return world


async def test_both_rolls_are_exported_and_count_towards_luck(world):
    world.dice.load(2, 3, 8, 4)
    assert "↻ Luck" in await world.say(world.ann, "roll", expression="force")
    await world.run(world.ann, "history")
    (row,) = await exported(world, world.ann)
    assert (row["faces"], row["total"]) == ("2 3 | 8 4", "1")
    assert row["notes"] == "Luck: rolled again after 0"
    assert "4 throws of a d12" in await world.say(world.ann, "luck")


async def test_adjusting_back_and_forth_throws_nothing_twice(world):
    world.dice.load(2, 3, 4, 5)
    await world.run(world.ann, "roll", expression="force")
    world.dice.load(8)
    await adjust(world, world.ann, "+1")
    assert "[2, 3, 8✓] = **1** success · **Success**" in text(world.last())
    assert "Luck" not in text(world.last())
    await world.restart()
    await adjust(world, world.ann, "-1")
    assert "↻ Luck · [4, 5] = **0** successes · **Failure**" in text(world.last())


async def test_the_bot_throws_no_second_chance_for_a_roll_made_by_hand(world):
    await world.run(world.ann, "roll", expression="force", faces="2 8")
    assert "calls for a second chance" in text(await adjust(world, world.ann, "-1"))


async def test_a_hidden_npcs_does_not_show(world):
    await world.name_gm()
    await world.make_npc("Ogre", "empyrean", "force 1")
    world.dice.load(2, 3, 8, 4)
    await world.run(world.gm, "roll", expression="force", character="Ogre")
    assert text(world.last(world.bob)) == "**Ogre**\n✅ = **1** success · **Success**"
    assert "Luck" not in await world.say(world.bob, "history")
    (row,) = await exported(world, world.bob)
    assert (row["faces"], row["notes"]) == ("", "")
