"""A spell counts the same by every route to a check."""

import re

import pytest

from tests.games.bodgers import test_routes as routes
from tests.games.bodgers.test_routes import ATTACK, CLIMB, FACE

FIST = ("Melee", "Fist")
# Each spell at 2 points, and Harmast's bonus under it: Climb is 4, Melee 5, Sword 6 and Fist 3.
SPELLS = {
    "Haste": {ATTACK: 8, CLIMB: 4},
    "Hinder": {ATTACK: 4},
    "Crush": {ATTACK: 8, FIST: 4},
    "Ironhand": {ATTACK: 6, FIST: 6},
    "Berserk": {ATTACK: 12},
    "Coordination": {("DEX",): 9, ATTACK: 8},
    "Enhance INT": {("INT",): 7},
    "Farsee": {("SEE",): 10},
}


@pytest.mark.parametrize("spell", SPELLS)
async def test_every_route_agrees(table, spell):
    await table.set(table.ann, "Intensity 9, Fist 3")
    is_sorcery = spell in ("Haste", "Hinder", "Enhance INT")
    await table.learn(table.ann, spell, **{} if is_sorcery else {"points": 2})
    table.world.dice.load(5)
    await table.world.run(table.ann, "bodgers cast", spell=spell, points=2, resisted=False)
    table.world.dice.waiting.clear()
    every = [routes.by_roll, routes.inline, routes.by_ask, routes.by_contest, routes.by_check]
    for names, bonus in SPELLS[spell].items():
        for route in every + [routes.from_card, routes.by_melee] * (names == ATTACK):
            table.world.dice.load(*[FACE] * 9)
            shown = await route(table, names)
            table.world.dice.waiting.clear()
            assert re.findall(r"= \*\*(\d+)\*\*", shown)[0] == str(FACE + bonus), (route, shown)
        calm = f"{routes.typed(names).replace('stress', 'calm')} vs {bonus + 7}"
        assert re.search(r"\b30(\.0)?%", await table.world.say(table.ann, "odds", expression=calm))
