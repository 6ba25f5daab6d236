"""Being down, lamed, loaded, dazzled or disarmed counts the same by every route to a check."""

import pytest

from tests.games.bodgers.harming import damage, lay, rule, run
from tests.games.bodgers.test_routes import ATTACK, CLIMB, SWORD, assert_routes_agree

SEE, CON, AID, SHOT = ("SEE",), ("CON",), ("First Aid",), ("Missile", "Bow")


async def closed(table, location):
    await table.wound(table.ann, 6, location)
    await run(table, table.ann, "heal", amount="6")


async def worse_handicap(table):
    await rule(table, "handicap", "3")
    await closed(table, "weapon arm")


async def load(table, kg, **rules):
    for name, value in rules.items():
        await rule(table, name, value)
    await table.item(table.ann, "Anvil", f"mass {kg}")


async def load_and_own_em(table):
    await load(table, 40)
    await table.set(table.ann, "EM 1")


async def load_and_endurance(table):
    await load(table, 27)
    await lay(table, "Endurance", "Harmast")


async def allowed(table):
    await table.wound(table.ann, 5, "head")
    await run(table, table.gm, "roll", expression="climb", character="Harmast")
    await table.world.click(table.gm, "Allow it")


async def disarmed(table):
    await table.do(
        table.gm, "melee", 8, 1, character="Combat 9, Damage 9", target="Harmast", foe_style="fight"
    )
    await table.pick(table.gm, ["Disarm"], 8)
    await table.apply()


def effect(table, name):
    return run(table, table.ann, "effect", name=name)


def barred(word):
    return dict.fromkeys([CLIMB, ATTACK, SEE, AID], word) | {CON: 6}


# Harmast has Climb 4, Sword 6, Melee 5, SEE 6, CON 6, First Aid 3, Missile 3, Bow 4 and EA 13.
STATES = {
    "unconscious": (lambda t: t.wound(t.ann, 5, "head"), barred("is unconscious")),
    "asleep": (lambda t: effect(t, "Asleep"), barred("is unconscious")),
    "down": (lambda t: t.wound(t.ann, 12, "shield arm"), barred("is down")),
    "dead": (lambda t: damage(t, 40, who="Harmast"), barred("is dead")),
    "incapacitated": (lambda t: t.wound(t.ann, 5, "chest"), barred("incapacitated") | {SEE: 6}),
    "paralysed": (lambda t: effect(t, "Paralysed"), barred("is paralysed") | {SEE: 6}),
    "allowed to act": (allowed, {CLIMB: 4, ATTACK: 6, SEE: 6}),
    "unable to walk": (
        lambda t: t.wound(t.ann, 5, "stomach"),
        {CLIMB: "unable to walk", ("Evade",): "unable to walk", ATTACK: 6, AID: 3},
    ),
    "leg left untreated": (lambda t: closed(t, "left upper leg"), {CLIMB: 3, ATTACK: 6}),
    "chest left untreated": (lambda t: closed(t, "chest"), {CLIMB: 3, ATTACK: 5, SEE: 6}),
    "the house's handicap": (worse_handicap, {CLIMB: 1, ATTACK: 3}),
    "a load of EA": (lambda t: load(t, 13), {CLIMB: 4}),
    "over twice EA": (lambda t: load(t, 26.5), {CLIMB: 2, ATTACK: 4, SEE: 6}),
    "the GM's table": (lambda t: load(t, 20, encumbrance="0.5; 1; 1.5; 2"), {CLIMB: 1}),
    "no table": (lambda t: load(t, 40, encumbrance="off"), {CLIMB: 4}),
    "the sheet's own EM": (load_and_own_em, {CLIMB: 3}),
    "a load and Endurance": (load_and_endurance, {CLIMB: 3}),
    "Glow": (lambda t: lay(t, "Glow (Eyes)", "Harmast", 8, 1), {SHOT: 2, ATTACK: 4, SEE: 4}),
    "disarmed": (disarmed, {SWORD: "knocked away", CLIMB: 4, SHOT: 4}),
    "no such skill": (lambda t: t.card(t.ann), {("Melee", "Axe"): 3, ("Sing", "VOI"): 4}),
    "a weapon by its name": (
        lambda t: t.item(t.ann, "Scimitar", "damage 2"),
        {("Melee", "Scimitar"): 6, ("Missile", "Longbow"): 4},
    ),
}


@pytest.mark.parametrize("state", STATES)
async def test_every_route_agrees(table, state):
    bring_about, expected = STATES[state]
    await bring_about(table)
    await assert_routes_agree(table, expected)


async def test_em_that_a_roll_names_still_has_its_load(table):
    await load(table, 27)
    shown = await run(table, table.ann, "roll", 5, expression="stress climb-EM")
    assert "− 2 stand-in EM = **7**" in shown
    assert "Carrying 27 kg against EA 13 · EM 2\n-# That EM is from a stand-in" in await table.do(
        table.ann, "move"
    )


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("encumbrance", "2; 1", "multiples of EA"),
        ("encumbrance", "heavy", "multiples of EA"),
        ("handicap", "-1", "0 to 9"),
    ],
)
async def test_a_bad_house_rule_is_refused(table, name, value, reason):
    assert reason in await rule(table, name, value)


async def test_singing_is_voice_unless_the_sheet_says_otherwise(table):
    assert "4 Sing = **9**" in await table.do(table.ann, "check", 5, skill="sing")
    await table.set(table.ann, "Singing 7")
    assert "7 Sing = **12**" in await table.do(table.ann, "check", 5, skill="sing")


async def test_combat_stands_for_a_quick_npcs_axe(table):
    await table.world.make_npc("Broo", "bodgers", "Combat 7")
    options = {"character": "Broo"}
    assert "= **9**" in await table.do(table.gm, "check", 2, skill="Melee, Axe", **options)
    assert "= **9**" in await run(table, table.gm, "roll", 2, expression="stress axe", **options)


async def test_the_helpless_oppose_with_a_bare_die_and_start_nothing(table):
    await table.wound(table.bob, 5, "head")
    options = {"skill": "Stealth", "against": "Jarang", "their_skill": "Scan"}
    assert "**Harmast wins** by 1" in await table.do(table.ann, "check", 3, 3, **options)
    shown = await table.do(table.ann, "spirit", 1, 8, target="Jarang")
    assert "**Nobody loses MP.**" in shown
    for command in "spirit", "shoot":
        assert "is unconscious" in await table.refused(table.bob, command, target="Harmast")


@pytest.mark.parametrize(("intensity", "speed"), [(6, 10), (8, 30)])
async def test_flight_needs_no_legs(table, intensity, speed):
    await table.wound(table.ann, 5, "stomach")
    await lay(table, "Fly", "Harmast", 5, points=intensity)
    assert f"Fly **{speed} m** a round" in await table.do(table.ann, "move")


async def test_a_lance_is_aimed_like_any_attack(table):
    await lay(table, "Shimmer", "Jarang", points=2)
    await table.set(table.ann, "EM 1")
    await table.learn(table.ann, "Form/Set Fire")
    await table.do(table.ann, "cast", spell="Form/Set Fire")
    shown = await table.do(table.ann, "cast", 7, spell="Form/Set Lance", target="Jarang")
    assert "7 DEX − 2 − 2 Shimmer − 1 EM = **9**" in shown
