import pytest


@pytest.mark.parametrize(
    ("damage", "location", "expected", "on_card"),
    [
        # Jarang has 11 HP.
        (4, "chest", "**4** damage\n>", "major 5+, critical 8+"),
        (5, "chest", "**Major wound** (over 4): incapacitated", "**incapacitated**"),
        (7, "stomach", "on the ground", "**unable to walk**"),
        (5, "head", "unconscious", "**unconscious**"),
        (7, "shield arm", "−3 to whatever uses that limb", "Needs First Aid 1 (at shield arm)"),
        (8, "left upper leg", "severed", "Needs Physician 1"),
        (9, "groin", "bedridden, CON −2", "CON **3**"),
        (11, "weapon arm", "Jarang is down", "**down**"),
    ],
)
async def test_what_a_wound_does(table, damage, location, expected, on_card):
    assert expected in await table.wound(table.bob, damage, location)
    assert on_card in await table.card(table.bob)


async def test_a_grave_wound_with_no_location_is_given_one(table):
    assert "Location" not in await table.do(table.bob, "wound", damage="4")
    assert "(over 4): unconscious" in await table.do(table.bob, "wound", 9, damage="5")
    await table.world.make_npc("Broo", "bodgers", "Combat 5")
    assert "**head**" in await table.do(table.gm, "wound", 9, damage="5", character="Broo")
    assert "head" not in table.public


async def test_damage_may_be_one_of_the_users_macros(table):
    await table.world.run(table.gm, "macro save", name="pit", expression="1d4+1")
    assert "**3** damage" in await table.do(table.gm, "wound", 2, damage="pit", character="Jarang")


async def test_each_wound_is_healed_by_itself(table):
    await table.wound(table.bob, 2, "head")
    await table.wound(table.bob, 3, "chest")
    assert "Which one?" in await table.do(table.ann, "treat", patient="Jarang")
    await table.pick(table.ann, ["Wound 1: 2 HP, head"], 7)
    await table.apply(table.bob)
    assert "Wound 1: 1 (at head, aided)\nWound 2: 3 (at chest)" in await table.card(table.bob)


async def test_a_major_wound_needs_treatment_even_after_its_hp_are_back(table):
    await table.world.run(table.bob, "damage", amount="5")
    await table.world.run(table.bob, "heal", amount="9")
    card = await table.card(table.bob)
    assert "HP **11/11**" in card
    assert "Needs First Aid" in card
    assert "Failure" in await table.do(table.ann, "treat", 6, patient="Jarang")
    assert "Apply" not in table.buttons
    await table.do(table.ann, "treat", 7, patient="Jarang")
    await table.apply(table.bob)
    assert "Needs" not in await table.card(table.bob)
    assert "no wound" in await table.refused(table.ann, "treat", patient="Jarang")


async def test_only_a_physician_mends_a_critical_wound(table):
    await table.wound(table.bob, 8, "shield arm")
    assert "still needs Physician" in await table.do(table.ann, "treat", 7, patient="Jarang")
    assert "HP 3 → **4/11**" in await table.apply(table.bob)
    await table.do(table.ann, "treat", 9, 1, patient="Jarang", skill="Physician")
    assert "Needs Physician 1 removed" in await table.apply(table.bob)


async def test_two_healers_proposals_both_count(table):
    await table.wound(table.bob, 4, "chest")
    await table.do(table.ann, "treat", 7, patient="Jarang")
    earlier = table.world.last()
    await table.learn(table.ann, "Heal")
    await table.do(table.ann, "cast", spell="Heal", target="Jarang")
    await table.apply(table.bob)
    await table.world.click(table.bob, "Apply", earlier)
    assert "HP **9/11**" in await table.card(table.bob)


@pytest.mark.parametrize(
    ("faces", "options", "expected"),
    [
        # POT 4 against Harmast's CON 6.
        ((5, 3), {}, "Not resisted: **9** damage"),
        ((5, 4), {}, "halved: **5** damage"),
        ((5, 4), {"damaging": False}, "only a little sick"),
        ((5, 3), {"damaging": False}, "takes hold"),
    ],
)
async def test_poison(table, faces, options, expected):
    shown = await table.do(table.ann, "poison", *faces, potency=4, **options)
    assert expected in shown
    assert "Needs" not in shown


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ((4,), "Not caught"),
        ((3,), "normal**: 1 DEX every week"),
        ((0, 6), "acute**: 1 DEX every day"),
        ((0, 9, 7), "terminal**: 1 DEX every four hours"),
    ],
)
async def test_catching_a_disease(table, faces, expected):
    assert expected in await table.do(table.ann, "disease", *faces, name="shakes")


async def test_the_course_of_a_disease(table):
    assert "give its `stat`" in await table.refused(table.ann, "disease", name="Brain fever")
    await table.do(table.ann, "disease", 3, name="Brain fever", stat="intuition")
    await table.apply()
    assert "acute" in await table.do(table.ann, "disease", 0, 8, name="brain")
    assert "INT 5 → **4**" in await table.apply()
    assert "normal" in await table.do(table.ann, "treat", 9, 1, skill="Physician")
    await table.apply()
    assert "is cured" in await table.do(table.ann, "disease", 4, name="brain fever")
    await table.apply()
    card = await table.card(table.ann)
    assert "INT **3**" in card
    assert "fever" not in card


async def test_armour_that_is_not_metal_resists_fire_until_it_is_overcome(table):
    await table.item(table.ann, "Leather", "armour 4")
    await table.item(table.ann, "Ring mail", "armour 5")
    assert "3 − 3 armour = **0**" in await table.do(table.ann, "fire", strength=3)
    assert "3 − 1 armour = **2**" in await table.click(table.ann, "Another round")
    await table.click(table.ann, "Another round")
    await table.click(table.ann, "It ends")
    assert "HP 12 → **7/12**" in await table.apply(table.ann)


@pytest.mark.parametrize("clicks", [(), ("Undo", "Redo")])
async def test_treatment_that_waited_spares_a_new_wound_of_the_same_name(table, clicks):
    await table.wound(table.bob, 3, "head")
    await table.do(table.ann, "treat", 7, patient="Jarang")
    treatment = table.world.last()
    assert "Wound 1" in table.public
    await table.world.run(table.bob, "heal", amount="3")
    await table.world.run(table.bob, "damage", amount="4")
    for label in clicks:
        await table.click(table.bob, label)
    await table.world.click(table.bob, "Apply", treatment)
    assert "HP **7/11**" in await table.card(table.bob)


async def test_treatment_that_waited_reaches_its_wound_once_undo_brings_that_back(table):
    await table.wound(table.bob, 3, "head")
    await table.do(table.ann, "treat", 7, patient="Jarang")
    treatment = table.world.last()
    await table.world.run(table.bob, "heal", amount="3")
    await table.world.run(table.bob, "damage", amount="4")
    for _ in range(2):
        await table.world.run(table.bob, "undo")
    await table.world.click(table.bob, "Apply", treatment)
    assert "HP **9/11**" in await table.card(table.bob)


async def test_a_worsening_that_waited_spares_the_same_disease_caught_afresh(table):
    async def catch():
        await table.do(table.ann, "disease", 3, name="Brain fever", stat="intuition")
        await table.apply()

    await catch()
    assert "acute" in await table.do(table.ann, "disease", 0, 8, name="brain")
    worsening = table.world.last()
    assert "is cured" in await table.do(table.ann, "disease", 4, name="brain")
    await table.apply()
    await catch()
    await table.world.click(table.ann, "Apply", worsening)
    card = await table.card(table.ann)
    assert "Brain fever" in card
    assert "acute" not in card
