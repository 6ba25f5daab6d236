"""Gear counts in an attack, and a number that it lacks is asked for once."""

import pytest

from tests.world import controls, labels, text

THUG = {"target": "Thug", "their_values": "1"}


async def attack(table, **options):
    """Seraphel's attack on someone without a sheet, who answers at once."""
    return await table.say(table.ann, "empyrean attack", **THUG, **options)


@pytest.mark.parametrize("options", [{}, {"style": "Ranged"}, {"weapon": "long"}])
async def test_a_longbow_shoots_and_its_damage_is_asked_for_once(table, options):
    await table.run(table.ann, "item", name="Longbow, Crossbow bolts x20, Sword oil, Rope")
    assert "damage does Seraphel's **Longbow** add?" in await attack(table, **options)
    table.dice.load(10, 10, 2, 2, 2, 2, 2, 2)
    await table.pick(table.ann, "2")
    assert "**Seraphel** shoots at" in text(table.last())
    assert "**3** health levels" in text(table.last())
    table.dice.fair()
    assert "shoots at" in await attack(table, **options)


async def test_a_bow_is_never_swung(table):
    await table.run(table.ann, "item", name="Longbow", properties="damage 3")
    table.dice.load(12, 12, 2, 2, 2, 2, 2)
    assert (await attack(table, style="Force")).endswith("at most Might 1")
    assert "is a ranged weapon" in await attack(table, style="Force", weapon="Longbow")


async def test_a_shot_says_when_there_is_nothing_to_shoot_and_a_named_blade_is_thrown(table):
    await table.run(table.ann, "item", name="Dagger", properties="damage 1")
    assert "no ranged weapon in hand" in await attack(table, style="Ranged")
    table.dice.load(10, 10, 2, 2, 2, 2, 2, 2)
    assert "at most 1 at range + weapon 1" in await attack(table, style="Ranged", weapon="Dagger")


async def test_a_weapon_whose_name_tells_nothing_is_asked_about(table):
    await table.run(table.ann, "item", name="Widowmaker", properties="damage 2")
    assert "How does Seraphel attack with **Widowmaker**?" in await attack(table)
    await table.pick(table.ann, "It shoots")
    assert "shoots at" in text(table.last())
    assert "shoots at" in await attack(table)


@pytest.mark.parametrize("name", ["Leather armour", "Chainmail", "Medium shield"])
async def test_armour_without_a_number_is_asked_of_its_wearer_once(table, name):
    await table.run(table.bob, "item", name=name)
    await table.run(table.bob, "item", name="Spare helmet", properties="stowed")
    await table.run(table.ann, "empyrean attack", target="Brand")
    await table.click(table.bob, "Force")
    assert f"soak dice does Brand's **{name}** add?" in text(table.last())
    assert "someone else's" in text(await table.pick(table.ann, "0"))
    table.dice.load(12, 12, 2, 2, 2, 2, 2, 6, 6, 6, 2, 2)
    await table.pick(table.bob, "2")
    assert "margin 4 − soak 3" in text(table.last())
    table.dice.fair()
    await table.run(table.ann, "empyrean attack", target="Brand")
    await table.click(table.bob, "Force")
    assert "⏳" not in text(table.last())


async def test_a_hidden_npcs_gear_is_asked_of_the_gm_alone(table):
    await table.make_npc("Ghoul", "empyrean", "Level 2")
    await table.run(table.gm, "item", name="Rusty mail, Rusty sword", character="Ghoul")
    await table.run(table.ann, "empyrean attack", target="Ghoul")
    await table.click(table.gm, "Force")
    assert "Rusty mail" in text(table.last(table.gm))
    await table.pick(table.gm, "1")
    assert "vs Ghoul" in text(table.last())
    await table.run(table.gm, "empyrean attack", target="Seraphel", character="Ghoul")
    await table.pick(table.gm, "1")
    assert "Force" in labels(table.last())
    for message in table.channel.history(viewer=table.ann):
        assert "Rusty" not in f"{text(message)} {controls(message)}"


async def test_damage_and_armour_may_be_values_of_someone_without_items(table):
    table.dice.load(12, 12, 12, 2, 2, 8, 2, 2, 2)
    options = {"target": "Thug", "values": "3, Damage 2", "their_values": "1, Armour 2"}
    said = await table.say(table.ann, "empyrean attack", **options)
    assert "margin 6 − soak 1, at most Might 1 + weapon 2" in said


async def test_damage_is_a_whole_number(table):
    refusal = "`damage` is a whole number."
    assert refusal in await table.say(table.ann, "item", name="Axe", properties="damage 1.5")
    assert refusal in await attack(table, weapon="1.5")


async def test_a_stowed_weapon_is_refused_by_name_and_otherwise_left_out(table):
    await table.run(table.ann, "item", name="Rapier", properties="damage 1, bonus 1, stowed")
    await table.run(table.ann, "item", name="Club")
    assert "Rapier is stowed" in await attack(table, weapon="Rapier")
    assert "Rapier is stowed" in await table.say(table.ann, "roll", expression="force+rapier")
    assert await table.suggest(table.ann, "empyrean attack", "weapon") == ["Club", "Unarmed"]
