import pytest

from tests.world import controls, text


async def exchange(table, *faces, **options):
    """Harmast (+6) against Jarang (+4), run by the GM so that nobody is asked."""
    options = {"character": "Harmast", "target": "Jarang", "foe_style": "fight", **options}
    return await table.do(table.gm, "melee", *faces, **options)


async def test_26_against_17_is_a_parried_hit_with_one_critical(table):
    shown = await exchange(table, 9, 9, 2, 9, 4)
    assert "= **26**" in shown
    assert "= **17**" in shown
    assert "**Harmast hits**, parried, with **1 critical**" in shown
    assert controls(table.world.last())[0]["max_values"] == 1
    shown = await table.pick(table.ann, ["Ignore 3 parry"], 1)
    assert "Jarang: **6** damage" in shown


async def test_31_against_5_is_unparried_with_four(table):
    await table.item(table.bob, "Bronze cuirass", "armour 5")
    shown = await exchange(table, 9, 9, 7, 1)
    assert "= **31**" in shown
    assert "**Harmast hits**, unparried, with **4 criticals**" in shown
    picks = ["Hit the head", "Ignore half the armour", "Ignore half the armour (2)", "Extra"]
    shown = await table.pick(table.ann, picks, 1, 4)
    assert "max([1], [4]) + 3 Broadsword + 2 DM = **9**" in shown
    assert "Aimed at the **head**" in shown
    assert "**Critical wound** (over 7): unconscious, APP −2, INT −2" in shown
    await table.apply(table.bob)
    card = await table.card(table.bob)
    assert all(part in card for part in ("HP **2/11**", "APP **4**", "INT **5**", "unconscious"))
    await table.click(table.bob, "Undo")
    card = await table.card(table.bob)
    assert all(part in card for part in ("HP **11/11**", "APP **6**", "INT **7**"))


@pytest.mark.parametrize(
    ("faces", "options", "expected"),
    [
        ((3, 5), {}, "**No hit**: nobody reaches 10."),
        ((5, 7), {}, "**No hit**: a tie."),
        ((4, 5, 1), {}, "**Harmast hits**, unparried\n"),
        ((8, 6, 1), {}, "Jarang: 6 − 3 parry = **3** damage"),
        ((4, 7, 1), {}, "Harmast: 4 − 2 parry = **2** damage"),
        ((4, 1, 0, 8), {}, "Jarang: **0**, no wound"),
        ((8, 8), {"style": "defensive"}, "so that counts as 9"),
        ((9, 0, 8, 1), {"style": "defensive"}, "**Harmast hits**, parried\n"),
        ((8, 6), {"style": "parry"}, "only parrying"),
        ((5, 9, 0), {"foe_style": "evade"}, "**Jarang evades**"),
        ((5, 8, 1), {"foe_style": "evade"}, "**Harmast hits**, unparried\n"),
        ((9, 2, 9, 1, 1), {"foe_style": "evade"}, "**Harmast hits**, unparried\n"),
        ((2, 1, 1), {"modifier": 2}, "**Harmast hits**"),
        ((0, 9, 0, 1), {}, "**Harmast fumbles**: melee table, entry 3"),
        ((0, 9, 9, 9, 3, 7, 2, 1), {}, "melee table, entry 4, and rolled 7, 2"),
    ],
)
async def test_outcomes(table, faces, options, expected):
    assert expected in await exchange(table, *faces, **options)


async def test_another_player_is_asked_unless_they_keep_a_stance(table):
    await table.do(table.ann, "melee", target="Jarang")
    assert table.buttons == ["Fight", "Totally defensive", "Parry only", "Evade", "Cancel"]
    wrong = await table.world.click(table.ann, "Evade", table.world.last())
    assert "someone else's" in text(wrong)
    assert "+ 5 defensive = **10**" in await table.click(table.bob, "Totally defensive", 1, 1)
    assert "up to their owner" in await table.refused(
        table.ann, "melee", target="Jarang", foe_style="evade"
    )
    await table.do(table.bob, "stance", style="evade")
    assert "3 Evade" in await table.do(table.ann, "melee", 1, 1, target="Jarang")
    await table.do(table.bob, "stance")
    assert "how do you meet it" in await table.do(table.ann, "melee", target="Jarang")


async def test_a_double_attack_is_countered_once_and_has_no_defence(table):
    await table.item(table.ann, "Small shield", "parry 6, damage 1")
    # 13 with the sword and avg(5, 0) + 8 = 11 with the shield, against 12.
    await exchange(table, 7, 8, 8, style="double")
    assert table.buttons == ["Counter the first (13)", "Counter the second (11)", "Cancel"]
    shown = await table.click(table.bob, "Counter the second (11)", 1, 2)
    assert "Jarang turns the 11 aside" in shown
    assert "Jarang: **6** damage" in shown
    assert "Harmast: **5** damage" in shown

    await exchange(table, 7, 8, 8, second="shield")
    shown = await table.click(table.bob, "Counter the first (13)", 1, 1, 1)
    assert "Jarang: 6 − 3 parry = **3** damage" in shown
    assert "Jarang: **4** damage" in shown


async def test_a_double_attack_takes_two_weapons(table):
    assert "needs two weapons" in await table.refused(
        table.ann, "melee", target="5", style="double"
    )


@pytest.mark.parametrize(
    ("effect", "die", "expected"),
    [
        # Jarang's STR 5 + DEX 4 + parry 3 is 12, and five times the parry is 15.
        ("Disarm", (7,), "is not disarmed"),
        ("Disarm", (8,), "Spear (damage 2, parry 3, stowed"),
        ("Break", (9, 1), "weapon holds"),
        ("Break", (9, 2), "Spear (damage 2, parry 3, broken"),
    ],
)
async def test_striking_at_the_weapon(table, effect, die, expected):
    await exchange(table, 9, 0, 1)
    shown = await table.pick(table.ann, [effect], *die)
    assert expected in shown
    assert ("Wound" in shown) == (effect == "Break")


async def test_criticals_that_clash_are_refused_and_half_armour_rounds_up(table):
    await table.item(table.bob, "Hides", "armour 5")
    await exchange(table, 9, 5, 1)
    assert "one location" in await table.pick(table.ann, ["Hit the head", "Hit the chest"])
    assert "not both" in await table.pick(table.ann, ["Disarm", "Break"])
    assert "6 − 2 armour = **4**" in await table.pick(table.ann, ["Ignore half"], 1)


async def test_minimums_encumbrance_and_a_wounded_arm_lower_the_roll(table):
    await table.item(table.ann, "Broadsword", "minimum 17")
    await table.set(table.ann, "EM 1")
    await table.wound(table.ann, 6, "weapon arm")
    shown = await exchange(table, 8, 1)
    assert "avg(5 Melee, 6 Sword) − 2 weapon minimum − 2 weapon arm − 1 EM = **9**" in shown


async def test_a_shield_parries_unless_it_is_held_over_locations(table):
    await table.item(table.bob, "Medium shield", "parry 5")
    assert "6 − 5 parry" in await exchange(table, 8, 6, 1)
    await table.do(table.bob, "stance", cover=True)
    assert controls(table.world.last())[0]["max_values"] == 2
    assert "shield arm, groin, head" in await table.pick(table.bob, ["groin", "head"])
    assert "6 − 5 shield" in await exchange(table, 8, 1, 1)
    assert "6 − 3 parry" in await exchange(table, 7, 6, 1)


async def test_a_hoplite_shield_covers_the_trunk_and_upper_legs(table):
    await table.item(table.bob, "Hoplite shield", "parry 8")
    shown = await table.do(table.bob, "stance", cover=True)
    assert "cover chest, stomach, groin, left upper leg, right upper leg)" in shown


async def test_the_gm_supplies_the_lost_tables(table):
    async def rule(name, value):
        return await table.world.say(table.gm, "setup rule", name=name, value=value)

    assert "stand-in" in await exchange(table, 4, 1, 1)
    assert "no row for 9" in await rule("locations", "0-4 tail; 5-8 wing")
    await rule("locations", "0-4 tail; 5-8 wing; 9 head")
    await rule("melee_fumbles", ";".join(f"*mishap* {letter}" for letter in "abcdefghij"))
    shown = await exchange(table, 4, 1, 1)
    assert "Location 0: **tail**" in shown
    shown = await exchange(table, 0, 9, 9, 0, 5, 1)
    assert "2: \\*mishap\\* c\n5: \\*mishap\\* f" in shown
    assert await table.world.suggest(table.ann, "bodgers wound", "location", "w") == ["wing"]


async def test_nobody_needs_a_sheet(table):
    admin = table.world.admin
    assert "Combat 6" in await table.refused(admin, "melee", target="5")
    shown = await table.do(
        admin,
        "melee",
        7,
        6,
        5,
        character="Combat 7, Damage 2",
        target="Combat 4, Parry 3, Armour 1",
    )
    assert "Foe: 7 − 3 parry − 1 armour = **3** damage" in shown
    assert table.buttons == ["Again"]
    assert "no character called" in await table.refused(table.ann, "melee", target="Broo 2")


async def test_runequest_damage_may_stay_as_dice(table):
    await table.set(table.ann, "DM = 1d4")
    await table.item(table.ann, "Broadsword", "damage 1d8")
    assert "[1] + 7 Broadsword (1d8) + 3 DM = **11**" in await exchange(table, 4, 1, 7, 3, 1)


async def test_the_helpless_neither_attack_nor_defend(table):
    await table.wound(table.bob, 5, "head")
    assert "unconscious" in await table.refused(table.bob, "melee", target="Harmast")
    assert "cannot defend" in await table.do(table.ann, "melee", 4, 1, target="Jarang")


async def test_a_siz_15_target_gives_plus_3(table):
    shown = await table.do(table.ann, "shoot", 2, target="15")
    assert "avg(3 Missile, 4 Bow) + 3 size = **9**" in shown


async def test_range_counts_whole_steps_and_never_causes_a_fumble(table):
    assert "has no `range`" in await table.refused(table.ann, "shoot", target="5", metres=50)
    await table.item(table.ann, "Self bow", "damage 2, range 20")
    shown = await table.do(table.ann, "shoot", 1, target="5", metres=199)
    assert "− 9 range = **−3** vs 10 · **Failure**" in shown
    shown = await table.do(table.ann, "shoot", 0, 7, target="5", metres=199)
    assert "missile table, entry 2" in shown


async def test_a_missile_is_unopposed_unless_evaded(table):
    await table.do(table.ann, "shoot", 5, target="Jarang")
    assert "Jarang: **3** damage" in await table.click(table.bob, "Take the hit", 1)
    assert "A miss" in await table.do(table.ann, "shoot", 5, 8, target="Jarang", evades=True)
    assert "hits" in await table.do(table.ann, "shoot", 5, 7, 1, target="Jarang", evades=True)


@pytest.mark.parametrize(
    ("faces", "options", "losses"),
    [
        # Harmast has 6 MP and Jarang 8.
        ((5, 3), {}, ["Nobody loses"]),
        ((6, 3), {}, ["Jarang loses 1"]),
        ((9, 4, 1), {}, ["Jarang loses 1"]),
        ((9, 5, 1), {}, ["Jarang loses 2"]),
        ((8, 1), {"style": "defensive"}, ["Nobody loses"]),
        ((9, 0, 1), {"style": "defensive"}, ["Jarang loses 1"]),
        ((8, 1), {"style": "parry"}, ["Nobody loses"]),
        ((8, 1), {"style": "all out"}, ["Jarang loses 1"]),
        ((9, 5, 9, 3), {"style": "all out"}, ["Jarang loses 1", "Harmast loses 2"]),
    ],
)
async def test_spirit_combat(table, faces, options, losses):
    await table.do(table.ann, "spirit", target="Jarang", **options)
    shown = await table.click(table.bob, "Fight", *faces)
    assert shown.count(" loses") == len(losses)
    assert all(loss in shown for loss in losses)


async def test_a_shooter_cannot_take_away_a_dodge(table):
    await table.do(table.bob, "stance", style="evade")
    assert "A miss" in await table.do(table.ann, "shoot", 5, 8, target="Jarang", evades=False)


async def test_a_stance_holds_for_whoever_begins_a_spirit_combat(table):
    await table.do(table.ann, "stance", style="defensive")
    assert "6 MP + 5 defensive = **12**" in await table.do(table.ann, "spirit", 1, 1, target="7")
