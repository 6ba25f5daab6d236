"""A refusal that knows what may have been meant offers it as a button."""

import pytest

from tests.world import labels, text

ASPECTS = "Force 3, Adeptness 5, Fortitude 2, Insight 1, Spirit 4"


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "AGI 2, Stealth 1 [AGI]")
    return world


@pytest.mark.parametrize(
    ("typed", "label", "faces", "shown"),
    [
        ("2d6>=7", "2d6 vs 7", [3, 4], "= **7** vs 7"),
        ("2d6 >= 5 # sneak", "2d6 count>=5", [5, 4], "= **1** success"),
        ("5k3", "5d3", [1, 1, 1, 1, 1], "= **5**"),
        ("+d20+3 attack", "d20+3 adv", [4, 17], "= **20**"),
        ("melea+1", "Melee", [3, 4], "= **10**"),
        ("juggling vs 9", "Roll it untrained", [3, 4], "= **7** vs 9"),
        ("2d6 plus 3", "It is a comment", [3, 4], "plus 3"),
    ],
)
async def test_a_button_rolls_what_was_meant(table, typed, label, faces, shown):
    await table.run(table.ann, "roll", expression=typed)
    table.dice.load(*faces)
    await table.click(table.ann, label)
    assert shown in text(table.last())
    assert [labels(each) for each in table.channel.history(viewer=table.ann)][-2] == []


async def test_a_secret_roll_stays_secret_when_it_is_mended(table):
    await table.run(table.ann, "r", expression="2d6>=7", to="gm")
    await table.click(table.ann, "2d6 vs 7")
    assert text(table.last()) == "**Raven** rolled in secret, for the GM."
    await table.ann.send(table.channel, "[[2d6>=7 blind]]")
    await table.click(table.ann, "2d6 vs 7")
    assert text(table.last()) == "**Raven** rolled blind, for the GM."


@pytest.fixture
async def inspirable(world):
    await world.name_gm()
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    for drive in ("Revenge", "Love"):
        await world.run(world.ann, "sheet entry", kind="drive", name=drive)
    return world


@pytest.mark.parametrize("route", ["slash", "inline", "ask"])
async def test_inspiration_is_offered_by_every_route(inspirable, route):
    world = inspirable
    if route == "slash":
        await world.run(world.ann, "roll", expression="force with inspiration")
    elif route == "inline":
        await world.ann.send(world.channel, "[[force inspired]]")
    else:
        await world.run(world.gm, "ask", roll="force")
    # Level 3 is three dice, and two Drives add two.
    world.dice.load(7, 7, 7, 7, 7)
    await world.click(world.ann, "Roll inspired")
    assert "**5** successes" in text(world.last())
    assert "Willpower **3/4**" in await world.card(world.ann)
