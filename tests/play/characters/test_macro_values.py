"""Macros that take values and have outcomes, through the real bot."""

import pytest

MACROS = {
    "move": {"expression": "2d6+$1", "outcomes": "10+ Hit; 7-9 Weak hit; else Miss"},
    "strike": {"expression": "d20+$1 vs $2"},
    "pool": {"expression": "$1d6 count>=5 # costs $2"},
    "cut": {"expression": "d20-$1"},
    "swing": {"expression": "dnd attack $1"},
    "spot": {"expression": "coc 53"},
}
ROLLED = [
    ("move 2", [4, 4], "= **10** · **Hit**"),
    ("move -1", [4, 4], "= **7** · **Weak hit**"),
    ("move+1", [4, 4], "= **9** · **Weak hit**"),
    ("move−2", [4, 4], "= **6** · **Miss**"),
    ("move(2)", [4, 4], "= **10** · **Hit**"),
    ("move cool", [4, 4], "2 Cool = **10**"),
    ("move first aid + 1", [4, 4], "= **12**"),
    ("move cool read a sitch", [4, 4], "· read a sitch"),
    ("move 0 adv", [1, 1, 5, 5], "= **10** · **Hit**"),
    ("2x move 0; move 3", [1, 1, 1, 1, 5, 5], "= **13**"),
    ("strike 5 15", [10], "= **15** vs 15"),
    ("strike cool, 15", [10], "= **12** vs 15"),
    ("pool cool+1", [5, 6, 1], "= **2** successes"),
    ("pool 1", [5], "costs $2"),
    ("cut cool+1", [10], "= **7**"),
    ("swing 5 crit 19 vs 30", [19], "**Critical hit**"),
    ("spot bonus 1", [8, 2, 6], "= **26** · **Hard**"),
]
REFUSED = [
    ("move", "as in `move 2`"),
    ("move adv", "as in `move 2`"),
    ("move 2 3", "`3` looks like part of the roll"),
    ("move coool", "Did you mean `Cool`?"),
    ("move 2 vs 7", "judged already"),
    ("strike 5", "needs 2 values"),
    ("strike 5 vs 15", "needs 2 values"),
]


@pytest.fixture
async def table(world):
    await world.make(world.ann, "Raven", "freeform", "Cool 2, First Aid 3")
    for name, options in MACROS.items():
        assert "Saved" in await world.say(world.ann, "macro save", name=name, **options)
    return world


async def test_values_as_people_type_them(table):
    for typed, faces, shown in ROLLED:
        table.dice.load(*faces)
        assert shown in await table.say(table.ann, "roll", expression=typed), typed
    for typed, cause in REFUSED:
        assert cause in await table.say(table.ann, "roll", expression=typed), typed


async def test_a_macro_with_a_value_rolls_inline_and_for_an_ask(table):
    await table.name_gm()
    await table.run(table.gm, "macro save", name="defy", **MACROS["move"])
    table.dice.load(4, 4)
    await table.ann.send(table.channel, "[[move cool]]")
    assert "**Hit**" in table.last().content
    await table.run(table.gm, "ask", roll="defy cool", players="Raven")
    table.dice.load(2, 2)
    await table.click(table.ann, "Roll")
    assert "**Miss**" in table.last().content
    assert "**0 of 1** succeeded" in table.last().content


async def test_a_mistaken_macro_is_not_saved(world):
    for options, cause in [
        ({"expression": "2d6+$2"}, "none left out"),
        ({"expression": "2d6+$0"}, "none left out"),
        ({"expression": "2d6+$10"}, "none left out"),
        ({"expression": "2d6+$stat"}, "`$1`"),
        ({"expression": "2d6", "outcomes": "7+ Weak; 10+ Hit"}, "could never come up"),
        ({"expression": "2d6; d4", "outcomes": "7+ Hit"}, "one roll"),
    ]:
        assert cause in await world.say(world.ann, "macro save", name="move", **options)
    assert "I don't know `move" in await world.say(world.ann, "roll", expression="move 2")


async def test_an_outcomes_name_stays_text(world):
    await world.run(
        world.ann, "macro save", name="omen", expression="d6", outcomes="1+ **@everyone**"
    )
    world.dice.load(1)
    assert "\\*\\*@\u200beveryone\\*\\*" in await world.say(world.ann, "roll", expression="omen")
