"""Games that do not ship, written by following the manual, and played by every route."""

from pathlib import Path

import pytest

from tests.play.games.support import bring
from tests.rules.written.test_reading import EXAMPLES
from tests.tapping import Thumb
from tests.world import text

TRAVELLER = Path(__file__).with_name("traveller.toml").read_text()
LASERS = """\
key = "lf"
title = "Lasers & Feelings"
sheet.formulas.Number = 3

[rolls.lasers]
value = 1
dice.pool = "(value)d6"
total = "count(pool <= Number)"
outcomes = "0 Failure; 1 Barely; 2 Well; 3+ Critical"
flags = [{ flag = "laser feelings", when = "count(pool = Number)" }]

[rolls.feelings]
value = 1
dice.pool = "(value)d6"
total = "count(pool >= Number)"
outcomes = "0 Failure; 1 Barely; 2 Well; 3+ Critical"
"""


@pytest.fixture
async def table(world):
    """Kesh's DEX counts as +1, and the Pirate's as +2. An untrained skill is −3."""
    await world.name_gm()
    await bring(world, TRAVELLER, world.gm)
    await world.run(world.admin, "setup game", game="traveller")
    await world.make(world.ann, "Kesh", "traveller", "STR 7, DEX 9, END 8, Pilot 1")
    await world.make_npc("Pirate", "traveller", "DEX 12, Stealth 2")
    return world


async def rolled(world, expression, *faces):
    world.dice.load(*faces)
    return await world.say(world.ann, "roll", expression=expression)


async def test_by_slash_inline_and_odds(table):
    assert "Hits **24/24**" in await table.card(table.ann)
    assert "= **8** vs 8 · **Marginal success**" in await rolled(table, "pilot+dex", 3, 3)
    assert "= **14** vs 8 · **Exceptional success**" in await rolled(
        table, "pilot+dex boon", 6, 1, 6
    )
    assert "= **1** vs 8 · **Exceptional failure**" in await rolled(table, "medic bane", 1, 6, 3)
    table.dice.load(4, 3)
    await table.ann.send(table.channel, "I thread the canyon [[pilot+dex vs 10]]")
    assert "= **9** vs 10 · **Marginal failure**" in text(table.last())
    # Of 36 throws, 26 are 6 or more, and 5 are just 6.
    odds = await table.say(table.ann, "odds", expression="pilot+dex")
    assert "Success 72.2%" in odds
    assert "Marginal success 13.9%" in odds


async def test_by_request_and_panel(table):
    await table.run(table.gm, "ask", roll="recon+dex", target="6")
    table.dice.load(5, 4)
    await table.click(table.ann, "Roll", table.last())
    assert "= **7** vs 6 · **Success**" in text(table.last())
    thumb = await Thumb(table, table.ann).open()
    table.dice.load(2, 2)
    await thumb.pick("🎲 Roll", "Pilot")
    assert "= **5** vs 8 · **Failure**" in text(table.last())


async def test_against_a_hidden_npc(table):
    table.dice.load(6, 5)
    await table.run(
        table.ann, "contest", roll="recon+dex", opponent="Pirate", against="stealth+dex"
    )
    table.dice.load(3, 4)
    await table.click(table.gm, "Roll", table.last())
    shown = text(table.last(table.ann))
    assert "**9**" in shown
    assert "**11**" in shown
    assert "2 Stealth" not in shown

    table.dice.load(6, 4, 1, 1)
    said = await table.say(table.gm, "fight start", characters="Kesh, Pirate")
    assert "[6, 4] + 1 DEX − 8 = **3**" in said
    await table.run(table.gm, "damage", amount="20", character="Pirate")
    tracker = text(table.last(table.ann))
    assert tracker.index("Kesh") < tracker.index("Pirate")
    assert "badly hurt" in tracker
    assert "26" not in tracker


async def test_a_game_whose_rolls_read_the_sheet(world):
    await bring(world, LASERS)
    await world.make(world.ann, "Nova", "lf", "Number 4")
    said = (await rolled(world, "lasers 3", 4, 2, 6)).lower()
    assert "well" in said
    assert "laser feelings" in said
    assert "Failure" in await rolled(world, "feelings", 3)


async def test_the_manuals_examples_do_as_it_says(world):
    _, lantern, embers, omens = EXAMPLES
    await bring(world, lantern)
    await world.make(world.ann, "Ida", "lantern", "Might 1, Wits 2, Sneak 1")
    assert "= **12** vs 8 · **Triumph**" in await rolled(world, "sneak adv", 4, 1, 5)
    assert "the flame gutters" in (await rolled(world, "might", 1, 1)).lower()
    world.dice.load(3, 4)
    await world.click(world.ann, "Burn oil")
    assert "Oil **2/3**" in await world.card(world.ann)

    await bring(world, embers)
    said = await rolled(world, "embers 4 strain 2 focused vs 2", 5, 6, 4, 2, 1, 5)
    assert "**3** successes" in said
    assert "panic" in said.lower()
    await bring(world, omens)
    assert "[☀☀, ☾] = **1** · **Bright**" in await rolled(world, "omens 2", 3, 4)
