"""Again, Cancel, the NPC whose turn it is, and NPCs that defend by themselves."""

import pytest

from tests.world import labels, text

ASPECTS = "Force 3, Adeptness 5, Fortitude 2, Insight 1, Spirit 4"


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1, AGI 2, Melee 1")
    await world.make_npc("Ogre", "2d6", "BOD 3, MOV 9")
    return world


async def test_again_repeats_an_action_with_the_same_people_for_its_starter_alone(table):
    await table.run(table.ann, "2d6 attack", target="Ogre", modifier=2)
    first = table.last()
    await table.make(table.ann, "Wren", "2d6")
    assert "Only whoever did that" in text(await table.click(table.gm, "Again", first))
    await table.click(table.ann, "Again", first)
    assert table.last().id != first.id
    assert "**Raven** attacks **Ogre**" in text(table.last())
    assert "+ 2 =" in text(table.last())


async def test_a_gms_action_is_that_of_the_npc_whose_turn_it_is(table):
    table.dice.load(1, 1, 6, 6)
    await table.run(table.gm, "fight start", characters="Ogre", party=True)
    table.dice.fair()
    await table.run(table.gm, "2d6 attack", target="Raven")
    assert "**Ogre** attacks **Raven**" in text(table.last())
    await table.run(table.gm, "fight next")
    assert "no character here" in await table.say(table.gm, "2d6 attack", target="Raven")


async def test_whoever_began_a_prompt_can_cancel_it(table):
    await table.make(table.bob, "Brand", "2d6", "WIL 2, Spellcasting 1")
    await table.run(table.gm, "setup rule", name="2d6.magic", value="torata")
    await table.run(table.bob, "2d6 learn", spell="Deflect", level=1, free=True)
    await table.run(table.ann, "2d6 attack", target="Brand")
    waiting = table.last()
    assert "Only whoever began" in text(await table.click(table.bob, "Cancel", waiting))
    await table.click(table.ann, "Cancel", waiting)
    assert text(table.last()).endswith("Cancelled.")
    assert labels(table.last()) == []


@pytest.mark.parametrize(("mode", "waits"), [("ask", True), ("auto", False)])
async def test_an_npc_defends_by_itself_only_if_the_gm_wishes(world, mode, waits):
    await world.name_gm()
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    await world.make_npc("Ghoul", "empyrean", "Level 1")
    assert "GM" in await world.say(world.ann, "setup npcs", mode="auto")
    await world.run(world.gm, "setup npcs", mode=mode)
    # Three successes against none, and a soak of none, capped by Might 1.
    world.dice.load(*[] if waits else [7, 7, 7, 2, 2, 2, 2])
    said = await world.say(world.ann, "empyrean attack", target="Ghoul")
    assert ("defend with" in said) == waits
    assert ("2/3" in await world.card(world.gm, "Ghoul")) != waits
    assert "Level" not in said


async def test_a_players_character_is_never_defended_or_hurt_for_them(world):
    await world.name_gm()
    await world.run(world.gm, "setup npcs", mode="auto")
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    await world.make_npc("Ghoul", "empyrean", "Level 1")
    await world.run(world.gm, "empyrean attack", target="Seraphel", character="Ghoul")
    world.dice.load(9, 9, 2, 2, 2, 2, 2)
    await world.click(world.ann, "Force", world.last())
    assert "Apply" in labels(world.last())
    assert "3/3" in await world.card(world.ann)
