"""What each everyday thing costs in taps, with nothing typed."""

import pytest

from tests.tapping import Thumb
from tests.world import labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.run(world.admin, "setup game", game="2d6")
    await world.make(world.ann, "Raven", "2d6", "STR 1, AGI 2, WIL 3, Melee 1, Spellcasting 2")
    await world.run(world.ann, "item", name="Sword", properties="damage 1")
    await world.make_npc("Ogre", "2d6", "BOD 3, MOV 0, MIN 0, SOC 0")
    world.dice.load(6, 6, 1, 1)
    await world.run(world.gm, "fight start", characters="Ogre", party=True)
    world.tracker = world.last()
    return world


async def test_a_skill_takes_two_taps(table):
    thumb = await Thumb(table, table.ann).open()
    table.dice.load(3, 4)
    await thumb.pick("🎲 Roll", "Melee")
    assert "= **10**" in text(table.last())
    assert thumb.taps == 2


@pytest.mark.parametrize("from_tracker", [False, True])
async def test_an_attack_takes_four_and_the_same_again_one(table, from_tracker):
    thumb = Thumb(table, table.ann)
    await (thumb.open_from(table.tracker, "Act") if from_tracker else thumb.open())
    await thumb.pick("🎯 Attack", "Ogre")
    table.dice.load(5, 5, 2, 2)
    await thumb.tap("Attack")
    assert "attacks **Ogre**" in text(table.last())
    assert thumb.taps <= 4
    thumb.taps = 0
    table.dice.load(1, 2, 6, 6)
    await thumb.tap("↻ Attack · Ogre")
    assert "**Ogre** wins by" in text(table.last())
    assert thumb.taps == 1


@pytest.mark.parametrize("magic", ["sample", "torata"])
async def test_a_known_spell_at_a_target_takes_six(table, magic):
    await table.run(table.gm, "setup rule", name="2d6.magic", value=magic)
    await table.run(table.ann, "2d6 learn", spell="Healing", level=1, free=True)
    await table.make(table.bob, "Brand", "2d6")
    await table.run(table.bob, "damage", amount="5")
    thumb = await Thumb(table, table.ann).open()
    await thumb.pick("✨ Cast", "Healing")
    await thumb.pick("Target", "Brand")
    table.dice.fair()
    await thumb.tap("Cast")
    if "Cast" in labels(table.last()):
        await thumb.tap("Cast", table.last())
    assert "casts **Healing**" in text(table.last())
    assert "Cancel" not in labels(table.last()), "it still waits for something"
    assert thumb.taps <= 6


async def test_a_point_of_a_counter_takes_two(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Counters")
    await thumb.tap("−1")
    assert "HP 9/10" in labels(thumb.panel)
    assert "HP 10 → **9/10**" in text(table.last())
    assert thumb.taps == 2


async def test_a_hit_on_an_npc_costs_the_gm_nothing(table):
    await table.run(table.gm, "setup npcs", mode="auto")
    table.dice.load(5, 5, 2, 2)
    await table.run(table.ann, "2d6 attack", target="Ogre")
    # 10 + AGI 2 + Melee 1 against 4, then STR 1 and the sword's 1, off 10 + BOD 3.
    assert "2/13" in await table.card(table.gm, "Ogre")
    await table.click(table.gm, "Undo", table.last())
    assert "13/13" in await table.card(table.gm, "Ogre")
