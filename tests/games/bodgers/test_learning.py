"""What creation, conversion and learning tell the player."""

import pytest

from tests.games.bodgers.test_creation import PLAIN

STATS = "STR 10 CON 10 SIZ 10 INT 10 POW 10 DEX 10 APP 10"


async def test_an_experience_roll_shows_its_die_and_verdict(table):
    await table.set(table.ann, "EM 2")
    await table.do(table.gm, "award", character="Harmast", skill="Sword", count=2)
    shown = await table.do(table.ann, "increase", 3, 9, 1)
    assert "Under 10 to learn: `stress` [3] + 6 Sword = **9** · it counts" in shown
    assert "+ 6 Sword = **16** · too high" in shown
    assert "Sword 6: **1 week gained**" in shown
    assert "nothing learned" in await table.do(table.ann, "research", 4, skill="Sword")


async def test_many_rolls_share_a_line_and_two_years_fit_a_message(table):
    shown = await table.do(table.ann, "research", 3, *[8] * 103, skill="Sword", weeks=104)
    assert "to roll under 10: [3]→9✓, [8]→14✗" in shown
    assert "**1 week gained**" in shown


@pytest.mark.parametrize("options", [{}, {"age": 14}])
async def test_a_character_with_no_points_is_told_so(table, options):
    shown = await table.do(table.ann, "create", *PLAIN, name="Vasana", **options)
    assert "No improvement points" in shown


async def test_learning_says_that_it_is_free(table):
    assert "This is free" in await table.do(table.ann, "learn", spell="Heal")
    await table.do(table.ann, "create", *PLAIN, name="Vasana", age=18)
    shown = await table.do(table.ann, "learn", spell="Heal")
    assert "This is free" in shown
    assert "`/bodgers improve`" in shown


async def test_divine_magic_is_for_initiates(table):
    await table.do(table.ann, "create", *PLAIN, name="Vasana", age=18)
    assert "no initiate" in await table.do(table.ann, "improve", spells="Shield")
    assert "no initiate" in await table.do(table.ann, "learn", spell="Crush")
    assert "no initiate" not in await table.do(table.ann, "learn", spell="Heal")
    await table.set(table.ann, "Cult: Initiate of Humakt")
    assert "no initiate" not in await table.do(table.ann, "learn", spell="Crush")


async def test_divine_magic_is_bought_with_pow_gained(table):
    await table.world.run(table.gm, "setup rule", name="pow_rolls", value="point")
    await table.do(table.ann, "create", *PLAIN, 1, 8, name="Vasana", age=16, initiate=True)
    first, second = [await table.do(table.ann, "improve", spells="Shield") for _ in range(2)]
    assert "-#" not in first
    assert "only POW gained" in second


@pytest.mark.parametrize(
    ("skills", "name", "level"),
    [
        ("Sword attack 70, Shield parry 50", "Sword", 6),
        ("Sword attack 70, Shield parry 50", "Shield", 5),
        ("Sword attack 70, Sword parry 30, Shield parry 50, Dodge 10", "Sword", 6),
        ("Sword attack 70, Sword parry 90, Shield parry 50", "Sword", 8),
        ("Greatsword attack 70, Shield parry 90, Dodge 30", "Greatsword", 5),
        ("2H Spear attack 70, Shield parry 10", "2H Spear", 7),
        ("Bow attack 70, Shield parry 10, Dodge 10", "Bow", 7),
        ("Shield attack 20, Shield parry 40, Dodge 90", "Shield", 3),
    ],
)
async def test_an_attack_is_averaged_with_a_valid_defence(table, skills, name, level):
    values = f"{STATS}, {skills}"
    shown = await table.do(table.ann, "convert", *[4] * 10, name="Rurik", values=values)
    assert f"{name} **{level}**" in shown


async def test_conversion_keeps_divine_uses_and_halves_a_spirit_matrix(table):
    spells = "Heal Wound 3, Bladesharp matrix 4, Shield matrix 3, Spell Matrix"
    await table.do(table.ann, "convert", *[4] * 10, name="Rurik", values=STATS, spells=spells)
    card = await table.card(table.ann)
    for part in "Heal Wound 3", "(spell Bladesharp, points 2)", "(spell Shield, points 3)":
        assert part in card
    assert "Spell Matrix 1" in card
