"""A skill brings its stat however it is written into a roll, unless it is in brackets."""

import pytest

from tests.games.presets.playing import make_sample, roll


# The sample has REF 8, DEX 7, Handgun 6 and Evasion 4, and the d10 shows 5.
@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ("Handgun[aimed]", 19),
        ("cpr d10+Handgun[aimed]", 19),
        ("cpr (Handgun+1)", 12),
        ("cpr d10+(Handgun)", 11),
        ("cpr Handgun/2", 16),
        ("cpr max(Handgun, Autofire)", 19),
        ("cpr DEX+max(Handgun, Evasion)", 18),
        ("cpr 10-Handgun", 9),
        ("cpr Shot", 11),
    ],
)
async def test_a_skill_brings_its_stat(world, typed, total):
    await make_sample(world, world.ann, "cpr", "Shot = d10+Handgun")
    assert f"= **{total}**" in await roll(world, world.ann, typed, 5)


async def test_skills_of_different_stats_are_not_guessed_between(world):
    await make_sample(world, world.ann, "cpr")
    assert "different stats" in await roll(world, world.ann, "cpr max(Handgun, Evasion)")


@pytest.mark.parametrize("typed", ["Melee[axe]", "yze Melee[axe]", "yze Strength+max(Melee, 1)"])
async def test_a_skill_keeps_its_own_dice(world, typed):
    """Strength 4 and Melee 2: a push would count 1s on the first four dice alone."""
    await make_sample(world, world.ann, "yze")
    faces = (6, 2, 3, 4, 1, 6)
    plain = await roll(world, world.ann, "yze 4 skill 2", *faces)
    said = await roll(world, world.ann, typed, *faces)
    assert "= **2**" in said
    assert thrown(said) == thrown(plain)


def thrown(said):
    return said[said.index("[6") : said.index("= **")]


async def test_an_amount_can_be_a_skill_roll(world):
    """Two sixes on Strength 4 and Melee 2, against Health 5."""
    await make_sample(world, world.ann, "yze")
    world.dice.load(6, 2, 3, 4, 1, 6)
    assert "5 → **3/5**" in await world.say(world.ann, "damage", amount="yze Melee")
