"""`/2d6 create`: 50 XP, ten mundane items for nothing, and 1 XP for each special one."""

import pytest


async def create(world, **options):
    return await world.say(world.ann, "2d6 create", name="Wren", **options)


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({}, 50),
        ({"weapon": "Sword"}, 49),
        ({"weapon": "Sling", "armour": "heavy"}, 49),
        ({"weapon": "Bow", "armour": "light", "cost": 40}, 8),
        ({"weapon": "Sword", "cost": 50}, 0),
    ],
)
async def test_the_xp_that_is_left(world, options, left):
    shown = await create(world, **options)
    assert f"XP **{left}**" in await world.card(world.ann)
    assert ("more XP than" in shown) == (options.get("cost") == 50)


@pytest.mark.parametrize(
    "stats",
    ["1 2 0 3 2 -1 0 1", "1,2,0,3,2,−1,0,1", "str 1, agility 2; TOU=3 INT 2, WIL -1, EMP 1"],
)
async def test_stats_by_name_or_in_order(world, stats):
    shown = await create(world, stats=stats)
    derived = (
        "HP **13** · EP **19** · Athletics **3** · Notice **3** · Resolve **2** · Speech **2**"
    )
    assert derived in shown


async def test_too_few_numbers_are_refused(world):
    assert "a number for each of" in await create(world, stats="1 2 3")
    assert "no characters" in await world.say(world.ann, "sheet list")


async def test_spellcasting_at_0_stays_untrained(world):
    await create(world, stats="AGI 2", skills="Spellcasting 0, Stealth [AGI] 1")
    assert (await world.run(world.ann, "roll", expression="spellcasting")).ephemeral
    world.dice.load(3, 3)
    assert "= **9**" in await world.say(world.ann, "roll", expression="stealth")


@pytest.mark.parametrize(("count", "warns"), [(9, False), (10, True)])
async def test_a_dagger_counts_among_the_ten_mundane_items(world, count, warns):
    items = ", ".join(f"Thing {letter}" for letter in "ABCDEFGHIJ"[:count])
    assert ("allow 10 mundane" in await create(world, items=items)) == warns


async def test_the_armour_stops_damage(world):
    await create(world, armour="medium")
    await world.make(world.bob, "Brand", "2d6", "STR 0")
    world.dice.load(5, 5, 2, 2)
    await world.run(world.bob, "2d6 attack", target="Wren")
    await world.click(world.ann, "Apply")
    assert "HP **6/10**" in await world.card(world.ann)
