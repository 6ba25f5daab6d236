"""A character's state counts the same by every route to a check."""

import re

import pytest

from tests.games.bodgers.test_limbs import LEG, WEAPON_ARM, palsy, sever
from tests.world import text

CLIMB, SWORD, ATTACK = ("Climb",), ("Sword",), ("Melee", "Sword")
FACE = 3


async def cast(table, spell, **options):
    await table.learn(table.ann, spell, **options)
    await table.do(table.ann, "cast", spell=spell)


def effect(table, modifiers):
    return table.world.run(table.ann, "effect", name="Blessing", modifiers=modifiers)


# Each state, and Harmast's bonus in it: Climb is 4, Sword 6, and Melee 5. A word is the refusal.
STATES = {
    # 7 damage is 3 over his major level, and 6 is 2 over.
    "wounded leg": (lambda t: t.wound(t.ann, 7, "left upper leg"), {CLIMB: 1, ATTACK: 6}),
    "wounded arm": (lambda t: t.wound(t.ann, 6, "weapon arm"), {CLIMB: 2, SWORD: 4, ATTACK: 4}),
    "severed": (lambda t: sever(t, "weapon arm"), dict.fromkeys([CLIMB, SWORD, ATTACK], "severed")),
    "palsied leg": (lambda t: palsy(t, LEG), {CLIMB: "palsied", ATTACK: 6}),
    "palsied arm": (lambda t: palsy(t, WEAPON_ARM), dict.fromkeys([SWORD, ATTACK], "palsied")),
    "unconscious": (
        lambda t: t.wound(t.ann, 5, "head"),
        {**dict.fromkeys([CLIMB, SWORD, ATTACK], "unconscious"), ("CON",): 6},
    ),
    "EM": (lambda t: t.set(t.ann, "EM 2"), {CLIMB: 2, SWORD: 4, ATTACK: 4, ("INT",): 5}),
    "Bladesharp": (
        lambda t: cast(t, "Bladesharp", points=2),
        {CLIMB: 4, SWORD: 8, ATTACK: 8, ("Bow",): 4},
    ),
    "Fanaticism": (lambda t: cast(t, "Fanaticism"), {SWORD: 9, ATTACK: 9, ("Bow",): 4}),
    "Combat +2": (lambda t: effect(t, "Combat +2"), {CLIMB: 4, SWORD: 8, ATTACK: 8}),
    # STR + DEX is 14, so Sword counts as 3.
    "minimum": (lambda t: t.item(t.ann, "Broadsword", "minimum 17"), {SWORD: 3, ATTACK: 4}),
}


def typed(names):
    return f"stress avg({', '.join(names)})" if names[1:] else f"stress {names[0]}"


async def by_roll(table, names):
    return await table.world.say(table.ann, "roll", expression=typed(names))


async def in_brackets(table, names):
    expression = f"stress ({'+'.join(names)})/{len(names)}"
    return await table.world.say(table.ann, "roll", expression=expression)


async def inline(table, names):
    await table.ann.send(table.world.channel, f"[[{typed(names)}]]")
    return table.public


async def from_card(table, names):
    """The card has a line for each skill, and one for each macro."""
    if names[1:]:
        options = {"name": "Swing", "expression": typed(names), "scope": "character"}
        await table.world.run(table.ann, "macro save", **options)
    await table.card(table.ann)
    return text(await table.world.pick(table.ann, "Swing" if names[1:] else names[0]))


async def by_ask(table, names):
    players = table.ann.mention
    asked = await table.world.run(table.gm, "ask", roll=typed(names), players=players)
    return text(asked if asked.ephemeral else await table.world.click(table.ann, "Roll"))


async def by_contest(table, names):
    options = {"roll": typed(names), "opponent": "Jarang", "against": "stress 0"}
    begun = await table.world.run(table.ann, "contest", **options)
    return text(begun if begun.ephemeral else await table.world.click(table.bob, "Roll"))


async def by_check(table, names):
    return await table.world.say(table.ann, "bodgers check", skill=", ".join(names))


async def by_melee(table, names):
    return await table.world.say(table.ann, "bodgers melee", target="1", weapon="Broadsword")


@pytest.mark.parametrize("state", STATES)
async def test_every_route_agrees(table, state):
    bring_about, expected = STATES[state]
    await bring_about(table)
    await assert_routes_agree(table, expected)


async def assert_routes_agree(table, expected):
    for names, bonus in expected.items():
        routes = [by_roll, in_brackets, inline, from_card, by_ask, by_contest, by_check]
        for route in routes + [by_melee] * (names == ATTACK):
            table.world.dice.load(*[FACE] * 9)
            shown = await route(table, names)
            table.world.dice.waiting.clear()
            totals = re.findall(r"= \*\*(\d+)\*\*", shown)[:1]
            if isinstance(bonus, str):
                assert bonus in shown, (route, names)
            assert totals == ([] if isinstance(bonus, str) else [str(FACE + bonus)]), (route, shown)

        # A calm die reads 0 to 9, so each point of the bonus is 10% to reach 10.
        calm = typed(names).replace("stress", "calm")
        odds = await table.world.say(table.ann, "odds", expression=calm)
        assert re.search(bonus if isinstance(bonus, str) else rf"\b{bonus}0(\.0)?%", odds), odds


async def test_a_quick_npcs_combat_effect_counts_once(table):
    await table.world.make_npc("Broo", "bodgers", "Combat 5, Spear 7")
    await table.world.run(table.gm, "effect", name="Zeal", modifiers="Combat +2", character="Broo")
    await table.do(table.gm, "cast", spell="Bladesharp", character="Broo")
    for expression, bonus in ("stress combat", 5 + 2 + 1), ("stress avg(melee, spear)", 6 + 2 + 1):
        table.world.dice.load(FACE)
        shown = await table.world.say(table.gm, "roll", expression=expression, character="Broo")
        assert f"= **{FACE + bonus}**" in shown
    shown = await table.do(table.gm, "melee", 1, 1, 1, character="Broo", target="1")
    assert "= **10**" in shown


async def test_what_a_roll_names_is_not_counted_again(table):
    await table.item(table.ann, "Broadsword", "bonus 1")
    await effect(table, "To Hit +2, Combat +1")
    for expression in "stress sword", "stress sword + broadsword + to hit + combat":
        table.world.dice.load(FACE)
        assert "= **13**" in await table.world.say(table.ann, "roll", expression=expression)


async def test_a_line_shows_its_bonus_once(table):
    await cast(table, "Bladesharp", points=2)
    shown = await table.do(table.ann, "melee", 1, 1, target="1")
    assert "Harmast `stress` [1] + avg(5 Melee, 6 Sword) + 2 Bladesharp = **9**\n" in shown
