"""Typed damage, death, and coming back. Jarang has 11 HP: 5 is major and 8 critical."""

import pytest

from tests.games.bodgers.harming import damage, lay, rule, run
from tests.world import text

CHEST, SHIELD_ARM, HEAD = 6, 7, 9


@pytest.mark.parametrize(
    ("house", "amount", "faces", "state"),
    [
        ("zero", 11, [SHIELD_ARM], "down"),
        ("zero", 12, [], "dead"),
        ("full", 21, [SHIELD_ARM], "down"),
        ("full", 22, [], "dead"),
        ("gm", 40, [SHIELD_ARM], "down"),
    ],
)
@pytest.mark.parametrize("route", ["damage", "track", "wound"])
async def test_where_death_comes(table, route, house, amount, faces, state):
    await rule(table, "death", house)
    if route == "damage":
        shown = await damage(table, amount, *faces)
    elif route == "track":
        shown = await run(table, table.bob, "track", *faces, name="HP", change=f"={11 - amount}")
    else:
        shown = await table.do(table.bob, "wound", *faces, damage=str(amount))
        await table.apply()
    assert ("**Jarang dies.**" if state == "dead" else "**Jarang is down.**") in shown
    assert f"· **{state}**" in await table.card(table.bob)


async def test_wounds_that_wait_together_kill_together_and_an_undo_revives(table):
    waiting = []
    for _ in range(3):
        await table.do(table.bob, "wound", damage="4")
        waiting.append(table.world.last())
    for message in waiting:
        await table.world.click(table.bob, "Apply", message)
    assert "**dead**" in await table.card(table.bob)
    await table.world.click(table.bob, "Undo", table.world.channel.history(viewer=table.gm)[-3])
    card = await table.card(table.bob)
    assert "HP **3/11**" in card
    assert "dead" not in card.lower()


async def test_poison_kills(table):
    assert "dies" in await table.do(table.bob, "poison", 8, 1, potency=4)
    assert "+ Dead" in await table.apply()


async def test_nothing_heals_the_dead_but_resurrect(table):
    await damage(table, 40)
    for spell in "Heal", "Resurrect":
        await table.learn(table.ann, spell)
    assert "is dead" in await table.refused(table.ann, "treat", patient="Jarang")
    assert "is dead" in await table.refused(table.ann, "cast", spell="Heal", target="Jarang")
    assert "is dead" in await run(table, table.bob, "heal", amount="full")
    assert "is dead" in await run(table, table.bob, "rest", heal=True)
    assert "HP **−29/11**" in await table.card(table.bob)

    # POW 6 against POW 8.
    options = {"spell": "Resurrect", "target": "Jarang", "character": "6"}
    await table.do(table.ann, "cast", 3, 2, **options)
    assert "Apply" not in table.buttons
    await table.do(table.ann, "cast", 4, 2, **options)
    assert "HP −29 → **1/11**" in await table.apply(table.bob)
    assert "= **5**" in await table.do(table.bob, "check", 1, skill="Climb")
    assert "is not dead" in await table.refused(
        table.ann, "cast", spell="Resurrect", target="Jarang"
    )


async def test_heal_body_makes_a_corpse_whole_and_no_more(table):
    await damage(table, 40)
    await lay(table, "Heal Body", "Jarang")
    assert "HP **11/11** · **dead**" in await table.card(table.bob)


async def test_typed_damage_rolls_a_location_once_and_keeps_it_through_undo(table):
    assert "Location" not in await damage(table, 1)
    first = table.world.last()
    shown = await damage(table, 5, HEAD)
    assert "Location 9 on the stand-in table: **head**" in shown
    assert "**Major wound** (over 4): unconscious" in shown
    await table.world.click(table.gm, "Undo", first)
    assert "HP **6/11** · **unconscious**" in await table.card(table.bob)


async def test_an_undo_that_would_need_a_new_die_is_refused(table):
    await run(table, table.bob, "effect", name="Hale", modifiers="CON +4")
    hale = table.world.last()
    await damage(table, 5)
    assert "no location rolled" in text(await table.world.click(table.bob, "Undo", hale))


async def test_what_damage_does_to_a_hidden_npc_is_told_to_the_gm_alone(table):
    await table.world.make_npc("Broo", "bodgers", "Combat 5")
    assert "Broo: **Major" in await damage(table, 5, CHEST, HEAD, who="Jarang, Broo")
    assert "Jarang: **Major" in table.public
    assert "Broo" not in table.public


async def test_a_major_burn_has_a_location(table):
    shown = await table.do(table.bob, "fire", HEAD, strength=5)
    assert "**head**\n**Major wound** (over 4): unconscious" in shown


@pytest.mark.parametrize(
    ("amount", "hp", "is_down"), [(8, "2/10", False), (9, "0/9", True), (10, "−2/8", True)]
)
async def test_a_critical_chest_wound_tells_of_the_fall_and_heal_body_returns_con(
    table, amount, hp, is_down
):
    shown = await table.wound(table.bob, amount, "chest")
    assert f"bedridden, CON −{amount - 7}" in shown
    assert ("**Jarang is down.**" in shown) == is_down
    card = await table.card(table.bob)
    assert f"HP **{hp}**" in card
    assert "dead" not in card
    await lay(table, "Heal Body", "Jarang")
    card = await table.card(table.bob)
    assert "CON **5**" in card
    assert "HP **11/11**" in card


async def test_two_physicians_return_lost_stats_once(table):
    await table.wound(table.bob, 9, "head")
    waiting = []
    for _ in range(2):
        await table.do(table.ann, "treat", 9, 1, patient="Jarang", skill="Physician")
        waiting.append(table.world.last())
    for message in waiting:
        await table.world.click(table.bob, "Apply", message)
    card = await table.card(table.bob)
    assert "APP **6**" in card
    assert "INT **7**" in card


async def test_damage_resistance_meets_poison_and_typed_damage_but_not_track(table):
    await lay(table, "Damage Resistance", "Jarang", 5, points=4)
    assert "rolls 9 against 8: **all stopped**" in await damage(table, 3, 5, 5)
    assert "HP 11 → **8/11**" in await damage(table, 3, 4, 5)
    assert "HP 8 → **7/11**" in await run(table, table.bob, "track", name="HP", change="-1")
    shown = await table.do(table.bob, "poison", 3, 1, 8, 1, potency=4)
    assert "rolls 12 against 8: **all stopped**" in shown
    assert "Apply" not in table.buttons
