"""Weapons, armour and shields in a fight. Raven and Brand both parry with 2d6 + 3."""

import pytest

from tests.world import text

HIT = (5, 5, 3, 3)
"""A margin of 4 between them in melee."""


async def give(game, actor, name, properties="", **options):
    options |= {"properties": properties} if properties else {}
    await game.run(actor, "item", name=name, **options)


@pytest.mark.parametrize(
    ("name", "answer", "stops"),
    [("Leather armour", "Light", 1), ("Chainmail", "Medium", 2), ("Plate", "It is not", 0)],
)
async def test_armour_with_no_number_is_asked_about_once(game, name, answer, stops):
    await give(game, game.ann, name)
    assert f"What kind of armour is Raven's {name}?" in await game.do(
        game.bob, "attack", target="Raven"
    )
    await game.choose(game.ann, answer)
    assert f"= **{6 - stops}** damage" in await game.press(game.bob, "Go on", *HIT)
    assert f"= **{6 - stops}** damage" in await game.do(game.bob, "attack", *HIT, target="Raven")


async def test_what_needs_no_question(game):
    await give(game, game.ann, "Heavy plate, Leather bag, Potion of Binding (armour) 3")
    await give(game, game.bob, "Chainmail, Crossbow bolts")
    assert "− 3 armour = **3**" in await game.do(game.bob, "attack", *HIT, target="Raven")
    assert "− 1 armour = **3**" in await game.do(game.ann, "attack", *HIT, target="Brand")


async def test_a_hidden_npcs_attack_may_begin_with_a_question(game):
    await give(game, game.ann, "Chainmail")
    await game.make_npc("Orc", "2d6", "MOV 3")
    assert "Raven's Chainmail" in await game.do(game.gm, "attack", target="Raven", character="Orc")
    await game.choose(game.ann, "Medium")
    game.dice.load(*HIT)
    await game.click(game.gm, "Go on", game.last())
    assert "for **2** damage" in game.public()


async def test_the_question_comes_before_a_fireball_is_rolled(game):
    await give(game, game.bob, "Buckler")
    await game.teach(game.ann, fireball=1)
    await game.do(game.ann, "cast", spell="Fireball", target="Brand")
    assert "Buckler add to defence" in await game.press(game.ann, "Cast")


async def test_a_shield_adds_to_both_defences(game):
    await give(game, game.ann, "Medium shield")
    await game.do(game.bob, "attack", target="Raven")
    await game.choose(game.ann, "2")
    assert "2 Medium shield = **11**" in await game.press(game.bob, "Go on", *HIT)
    said = await game.do(game.bob, "attack", *HIT, target="Raven", weapon="Sling")
    assert "2 Athletics + 2 Medium shield = **10**" in said


async def test_a_weapon_with_no_number_is_asked_about_once(game):
    await give(game, game.bob, "Scimitar")
    assert "Scimitar add to damage" in await game.do(game.bob, "attack", target="Raven")
    assert "+ 1 weapon = **7**" in await game.choose(game.bob, "1", *HIT)
    assert "+ 1 weapon = **7**" in await game.do(game.bob, "attack", *HIT, target="Raven")


async def test_an_imported_sword_rolls_its_dice_on_a_hit(game):
    notes = b"Isa\nSTR 1, AGI 2, Melee 1\n\nGear:\n- Sword (bonus 1, damage 1d8): her mother's"
    await game.run(game.ann, "sheet import", file=("isa.txt", notes), game="2d6")
    said = await game.do(game.ann, "attack", *HIT, 6, target="Brand", character="Isa")
    assert "`d8` [6]" in said
    assert "5 margin + 1 STR + 6 weapon − 1 armour = **11**" in said
    assert "Miss" in await game.do(game.ann, "attack", 1, 2, 6, 6, target="Brand", character="Isa")


async def test_damage_dice_count_str_once_and_a_hidden_npcs_are_not_shown(game):
    await give(game, game.bob, "Axe", "damage = 1d6+STR")
    assert "4 margin + 5 weapon = **9**" in await game.do(
        game.bob, "attack", *HIT, 3, target="Raven"
    )
    await game.make_npc("Wolf", "2d6", "BOD 1, MOV 3, Damage = 1d4")
    await game.do(game.gm, "attack", *HIT, 2, target="Raven", character="Wolf")
    assert "**Hit** for **7** damage" in game.public()
    assert "d4" not in game.public()


async def test_never_another_speciality_and_never_worse_than_the_plain_skill(game):
    await game.make(game.bob, "Cole", "2d6", "AGI 1, Melee (Sword) 3")
    said = await game.do(game.bob, "attack", *HIT, target="Raven")
    assert "[5, 5] + 1 AGI = **11**" in said
    assert "Melee (Sword) does not count without its weapon" in said
    await give(game, game.bob, "Club, Rapier", "damage 0")
    for weapon, total in {"Club": 11, "fists": 11, "Rapier": 14}.items():
        said = await game.do(game.bob, "attack", *HIT, target="Raven", weapon=weapon)
        assert f"= **{total}**\nvs" in said
    assert "vs Cole `2d6+AGI` " in await game.do(game.ann, "attack", *HIT, target="Cole")
    refused = await game.refused(game.bob, "attack", target="Raven", weapon="Club", skill="Sword")
    assert "does not cover Club" in refused
    await game.run(game.bob, "sheet set", values="Melee 4")
    said = await game.do(game.bob, "attack", *HIT, target="Raven", weapon="Rapier")
    assert "+ 4 Melee = **15**" in said


async def test_a_speciality_that_may_fit_is_asked_about_once(game):
    await game.run(game.bob, "sheet set", values="Melee (Sword) 4")
    await give(game, game.bob, "Zweihänder", "damage 2")
    assert "Which skill" in await game.do(game.bob, "attack", target="Raven")
    assert "= **15**" in await game.choose(game.bob, "Melee (Sword)", *HIT)
    assert "4 Melee (Sword) = **11**" in await game.do(game.ann, "attack", *HIT, target="Brand")


async def test_an_npc_with_no_gear_has_the_weapon_of_its_speciality(game):
    await game.make_npc("Guard", "2d6", "MOV 1, Melee (Spear) 2")
    await game.do(game.gm, "attack", *HIT, target="Raven", character="Guard")
    assert "Guard = **13**" in game.public()


async def test_a_disarm_takes_the_weapon_for_a_round(game):
    await game.run(game.bob, "sheet set", values="Melee (Sword) 4")
    await give(game, game.bob, "Sword", "damage 2")
    await game.do(game.ann, "attack", 6, 6, 1, 2, target="Brand", manoeuvre="disarm")
    assert "Disarmed (1 round)" in await game.press(game.bob, "Apply")
    said = await game.do(game.bob, "attack", *HIT, target="Raven")
    assert "4 margin + 2 STR = **6**" in said
    assert "fights unarmed" in said
    assert "is disarmed" in await game.refused(game.bob, "attack", target="Raven", weapon="Sword")
    assert "+ 2 Melee = **9**" in await game.do(game.ann, "attack", *HIT, target="Brand")
    await game.run(game.bob, "rest", time="1 round")
    assert "6 margin + 2 STR + 2 weapon" in await game.do(game.bob, "attack", *HIT, target="Raven")


async def test_a_disarmed_npc_loses_its_damage_but_not_its_claws(game):
    await game.make_npc("Orc", "2d6", "MOV 3, Damage 2")
    await game.run(game.gm, "effect", name="Disarmed", character="Orc")
    await game.do(game.gm, "attack", *HIT, target="Raven", character="Orc")
    assert "for **4** damage" in game.public()
    await give(game, game.gm, "Claws", character="Orc")
    await game.do(game.gm, "attack", *HIT, target="Raven", character="Orc")
    assert "for **6** damage" in game.public()


async def test_a_trip_lasts_through_the_victims_turn(game):
    game.dice.load(6, 6, 1, 2)
    await game.run(game.gm, "fight start", characters="Raven, Brand")
    await game.do(game.ann, "attack", *HIT, target="Brand", manoeuvre="trip")
    await game.press(game.bob, "Apply")
    said = await game.do(game.ann, "attack", 3, 3, 6, 6, 1, 2, target="Brand")
    assert "3 margin" in said
    await game.run(game.gm, "fight next")
    said = await game.do(game.bob, "attack", 6, 6, 1, 2, 3, 3, target="Raven")
    assert "Brand is tripped: the worse of two\n**Miss**" in said
    await game.run(game.gm, "fight next")
    assert "Tripped" not in await game.card(game.bob)


async def test_a_wand_of_casting_helps_whoever_has_the_wil_for_it(game):
    await game.teach(game.ann, teleport=1)
    assert "adds 2 to the roll" in await game.do(
        game.ann, "gear", item="Wand", qualities="Casting 2"
    )
    await game.press(game.ann, "Buy")
    assert "2d6+6 vs" in await game.do(game.ann, "cast", spell="Teleport")
    assert "2d6+7 vs" in await game.do(game.ann, "instant")
    await game.run(game.ann, "sheet set", values="WIL 1")
    assert "2d6+2 vs" in await game.do(game.ann, "cast", spell="Teleport")
    assert "Left to the GM: Burning." in await game.do(
        game.ann, "gear", item="Axe", qualities="Burning, Brutal"
    )


async def test_a_wand_with_no_number_is_asked_about(game):
    await give(game, game.ann, "Wand of Casting")
    await game.do(game.ann, "instant")
    assert "add to casting" in await game.press(game.ann, "Cast")
    assert "1 amplifiers = **13**" in await game.choose(game.ann, "1", 3, 4)


async def test_an_enchantment_is_on_one_weapon(game):
    await give(game, game.ann, "Sword, Dagger", "damage 1")
    for options, line in [({"affects": "weapon"}, "Weapon +2"), ({"weapon": "dag"}, "Weapon +3")]:
        before = await game.do(game.ann, "attack", *HIT, target="Brand", weapon="Dagger")
        assert "+ 1 weapon" in before
        await game.do(game.ann, "instant", **options)
        await game.choose(game.ann, line)
        await game.press(game.ann, "Cast", 6, 5)
    for weapon, sum in {
        "Sword": "+ 3 weapon",
        "Dagger": "+ 4 weapon",
        "fists": "4 margin −",
    }.items():
        assert sum in await game.do(game.ann, "attack", *HIT, target="Brand", weapon=weapon)


async def test_effects_on_a_stat_reach_what_a_four_stat_npc_derives_from_it(game):
    await game.make_npc("Ogre", "2d6", "BOD 4, MOV 3, MIN 2, SOC 1")
    modifiers = "AGI -2, INT +1, WIL +2, TOU +1"
    await game.run(game.gm, "effect", name="Odd", modifiers=modifiers, character="Ogre")
    for name, value in {"Athletics": 1, "Notice": 3, "Speech": 2, "Resolve": 6, "MOV": 3}.items():
        game.dice.load(3, 4)
        rolled = await game.run(game.gm, "roll", expression=name, character="Ogre")
        assert f"**{7 + value}**" in text(rolled)
