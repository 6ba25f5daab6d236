"""What time and treatment do."""

from tests.games.bodgers.harming import rule, run


async def rest(table, time=None):
    return await run(table, table.ann, "rest", **({"time": time} if time else {}))


async def catch_acute_shakes(table):
    await table.do(table.ann, "disease", 0, 6, name="Shakes")
    await table.apply()


async def test_only_a_full_rest_refills_mp(table):
    await run(table, table.ann, "track", name="MP", change="=0")
    assert "MP 0" not in await rest(table, "1 round")
    await rule(table, "bodgers.rest", "2 hours")
    assert "MP 0 → **6/6**" in await rest(table, "2 hours")


async def test_three_days_of_an_acute_disease_are_three_rolls(table):
    await catch_acute_shakes(table)
    assert "due 3 rolls against Shakes" in await rest(table, "3 days")
    assert "takes **3 DEX**" in await table.do(table.ann, "disease", 1, 2, 3, name="Shakes")
    assert "DEX 7 → **4**" in await table.apply()
    assert "due" not in await rest(table, "1 hour")


async def test_short_rests_add_up_and_an_eased_disease_slows(table):
    await catch_acute_shakes(table)
    assert ["due 1 roll " in await rest(table) for _ in range(3)] == [False, False, True]
    await rest(table, "2 days")
    shown = await table.do(table.ann, "disease", 4, name="Shakes")
    assert "takes **1 DEX**" in shown
    await table.apply()
    assert "due" not in await rest(table, "4 days")
    assert "due 1 roll " in await rest(table, "1 day")


async def test_a_disease_takes_no_more_than_there_is(table):
    await table.set(table.ann, "DEX 2")
    await catch_acute_shakes(table)
    await rest(table, "5 days")
    assert "no DEX left" in await table.do(table.ann, "disease", 1, 1, name="Shakes")
    assert "DEX 2 → **0**" in await table.apply()


async def test_a_full_rest_wakes_a_sleeper_but_heals_no_head_wound(table):
    await run(table, table.ann, "effect", name="Unconscious")
    assert "ends" not in await rest(table, "1 hour")
    assert "Unconscious ends" in await rest(table)
    await table.wound(table.ann, 5, "head")
    assert "is still unconscious" in await rest(table)
    await run(table, table.ann, "rest", heal=True)
    assert "unconscious" not in await table.card(table.ann)


async def test_first_aid_helps_a_wound_once_even_if_two_tries_wait(table):
    await table.wound(table.bob, 4, "chest")
    await table.do(table.ann, "treat", 7, patient="Jarang")
    earlier = table.world.last()
    await table.do(table.ann, "treat", 7, patient="Jarang")
    await table.apply()
    await table.world.click(table.bob, "Apply", earlier)
    assert "HP **8/11**" in await table.card(table.bob)
    assert "has had its First Aid" in await table.refused(table.ann, "treat", patient="Jarang")
    await table.wound(table.bob, 2, "head")
    assert "**1 HP** healed: head" in await table.do(table.ann, "treat", 7, patient="Jarang")


async def test_a_physician_halves_a_poison_once(table):
    await table.do(table.bob, "poison", 4, 1, potency=4)
    await table.apply()
    options = {"patient": "Jarang", "skill": "Physician"}
    await table.do(table.ann, "treat", 9, 1, **options)
    assert "HP 3 → **7/11**" in await table.apply()
    assert "no untreated" in await table.refused(table.ann, "treat", **options)


async def test_an_untreated_leg_limps_until_it_is_treated(table):
    await table.wound(table.ann, 6, "left lower leg")
    assert "4 Climb − 2 left lower leg = **3**" in await table.do(
        table.ann, "check", 1, skill="Climb"
    )
    await run(table, table.ann, "heal", amount="6")
    assert "Run **16 m**" in await table.do(table.ann, "move")
    await table.do(table.ann, "treat", 7)
    await table.apply()
    assert "Run **26 m**" in await table.do(table.ann, "move")
