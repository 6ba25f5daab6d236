import pytest

# Every pair of dice is 4 and 5, so each stat is 10 divided by its divisor.
PLAIN = (4, 5) * 12
HUMAN = dict(APP=5, DEX=5, VOI=5, CON=5, SIZ=5, STR=5, HEAR=5, SEE=5, TSM=3, ESP=2, INT=5, POW=5)  # noqa: C408


@pytest.mark.parametrize(
    ("options", "changed"),
    [
        ({}, {"CHA": 5}),
        ({"sex": "man"}, {"SIZ": 6, "STR": 6}),
        ({"sex": "woman"}, {"DEX": 6, "INT": 6}),
        ({"station": "commoner"}, {"CON": 6, "STR": 6}),
        ({"station": "noble"}, {"APP": 6, "SIZ": 6, "CHA": 7}),
        ({"station": "priest"}, {"VOI": 6, "POW": 6}),
        ({"station": "wizard", "sex": "woman"}, {"DEX": 7, "INT": 6, "POW": 6, "CHA": 4}),
        ({"station": "shaman"}, {"CON": 6, "POW": 6, "HEAR": 3, "SEE": 3, "TSM": 2, "ESP": 5}),
    ],
)
async def test_sex_and_station(table, options, changed):
    await table.do(table.ann, "create", *PLAIN, name="Vasana", **options)
    card = await table.card(table.ann)
    assert card.startswith("## Vasana")
    for stat, level in (HUMAN | changed).items():
        assert f"{stat} **{level}**" in card


async def test_an_initiate_pays_pow_and_points_and_rolls_each_year(table):
    shown = await table.do(
        table.ann, "create", *PLAIN, 1, 8, 2, name="Vasana", age=16.5, initiate=True
    )
    assert "**78** improvement points" in shown
    card = await table.card(table.ann)
    assert all(part in card for part in ("POW **4**", "POW weeks 2", "Ceremony **2**"))


async def test_a_house_rule_makes_each_good_pow_roll_a_point(table):
    await table.world.run(table.gm, "setup rule", name="pow_rolls", value="point")
    await table.do(table.ann, "create", *PLAIN, 1, 8, 2, name="Vasana", age=17, initiate=True)
    assert "POW **6**" in await table.card(table.ann)


@pytest.mark.parametrize(
    ("template", "age", "points", "limit", "rolls", "power"),
    [
        ("Youth", 17, 12, 4, 0, 5),
        ("Young Barbarian Warrior", 19, 16, 5, 0, 5),
        ("Orlanthi Noble", 21, 21, 6, 6, 4),
        ("Lunar Hoplite", 24, 20, 7, 10, 4),
        ("Nomad", 26, 49, 8, 0, 5),
        ("Wizard", 30, 60, 9, 16, 5),
        ("Sage", 35, 60, 10, 19, 6),
    ],
)
async def test_templates(table, template, age, points, limit, rolls, power):
    await table.do(table.ann, "create", *PLAIN, *[8] * rolls, name="Vasana", template=template)
    card = await table.card(table.ann)
    assert f"Age {age} (skill limit {limit})" in card
    assert f"Improvement Points **{points}**" in card
    assert f"POW **{power}**" in card


async def test_spending_improvement_points(table):
    await table.do(table.ann, "create", *PLAIN, name="Vasana", age=18)
    shown = await table.do(table.ann, "improve", skills="Sword 4, climb, STR 6", spells="Heal 3")
    for line in ("Sword to 4: 10 points", "Climb to 5: 5", "STR to 6: 12", "Heal 3: 12 points"):
        assert line in shown
    assert "allow" not in shown
    assert "Improvement Points 120 → **81**" in shown
    assert "has had 13 points; the rules allow 12" in await table.do(
        table.ann, "improve", skills="Sword", bank=3
    )
    assert "Sword to 5: 2 points" in await table.do(table.ann, "improve", skills="Sword")
    shown = await table.do(table.ann, "improve", spells="Protection 2, Shield 1", half_price=True)
    assert all(
        part in shown for part in ("Protection 2: 3 points", "POW 5 → **4**", "Magic has had 16")
    )
    assert "INT holds 5" in await table.refused(table.ann, "improve", spells="Light")
    assert "that takes 210" in await table.refused(table.ann, "improve", skills="Dance 20")
    assert "is a spell" in await table.refused(table.ann, "improve", skills="Bladesharp 2")
    assert "above 5" in await table.refused(table.ann, "improve", skills="TSM 6")


async def test_a_templates_limit_warns(table):
    await table.do(table.ann, "create", *PLAIN, name="Vasana", template="Youth")
    assert "skill limit of 4" in await table.do(table.ann, "improve", skills="Climb 5")


async def test_converting_from_runequest(table):
    values = (
        "STR 13 CON 11 SIZ 15 INT 12 POW 9 DEX 10 APP 8, HP 13, Armour 4, Dodge 65%, Sing 85%, "
        "Scan 80, Search 60, Listen 20, Sword attack 74%, Sword parry 35, Axe attack 25, "
        "Bow attack 44, Shield attack 20, Shield parry 70, hide 30, sneak 45, MP crystal 9"
    )
    spells = "Bladesharp 3, Fireblade 4, Shield 3"
    await table.do(table.ann, "convert", *[4, 5] * 5, name="Rurik", values=values, spells=spells)
    card = await table.card(table.ann)
    expected = {
        "STR": 7,
        "CON": 6,
        "SIZ": 8,
        "INT": 6,
        "POW": 5,
        "APP": 4,
        "DEX": 7,
        "HP": "14/14",
        "VOI": 9,
        "SEE": 7,
        "HEAR": 5,
        "TSM": 3,
        "ESP": 2,
        "Armour": 4,
        "MP crystal": "5/5",
        "Sword": 7,
        "Axe": 5,
        "Bow": 4,
        "Shield": 5,
        "Stealth": 4,
    }
    for name, level in expected.items():
        assert f"{name} **{level}**" in card
    assert "Bladesharp 2\nFireblade 2\nShield 3" in card
    assert "`POW`" in await table.refused(table.ann, "convert", name="Other", values="STR 13")


async def test_conversion_takes_the_better_of_taste_and_smell(table):
    values = "STR 10 CON 10 SIZ 10 INT 10 POW 10 DEX 10 APP 10, Taste analysis 80, Smell 20"
    assert "TSM **8**" in await table.do(table.gm, "convert", *[4] * 10, name="Rat", values=values)
