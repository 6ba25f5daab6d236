"""Someone who cannot act is refused, until a GM allows it."""

import pytest

from tests.world import labels, text

ASPECTS = "Force 3, Adeptness 5, Fortitude 2, Insight 1, Spirit 4"


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    await world.run(world.ann, "damage", amount="4")
    return world


async def test_the_player_asks_and_the_gm_allows_it_with_one_tap(table):
    refused = await table.run(table.ann, "roll", expression="force")
    assert text(refused) == "Seraphel is out, so cannot do that."
    await table.click(table.ann, "Allow it")
    assert "May Seraphel act anyway?" in text(table.last())
    for player in (table.ann, table.bob):
        assert "for this channel's GM" in text(await table.click(player, "Allow it", table.last()))
    await table.click(table.gm, "Allow it", table.last())
    table.dice.load(7, 7, 2)
    assert "**2**" in await table.say(table.ann, "roll", expression="force")


async def test_leave_to_act_ends_with_the_round_and_can_be_undone(table):
    for end in (("undo", {}), ("rest", {"time": "1 round", "character": "Seraphel"})):
        await table.run(table.gm, "roll", expression="force", character="Seraphel")
        await table.click(table.gm, "Allow it")
        assert "Allowed to act" in await table.card(table.ann)
        await table.run(table.gm, end[0], **end[1])
        assert "is out" in await table.say(table.ann, "roll", expression="force")


async def test_an_inline_refusal_has_the_button_for_the_gm(table):
    await table.ann.send(table.channel, "I try. [[force]]")
    assert labels(table.last()) == ["Allow it"]
    await table.click(table.gm, "Allow it")
    assert "Allowed to act" in await table.card(table.ann)


async def test_with_no_gm_the_player_decides(world):
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    await world.run(world.ann, "damage", amount="4")
    await world.run(world.ann, "roll", expression="force")
    await world.click(world.ann, "Allow it")
    assert "is out" not in await world.say(world.ann, "roll", expression="force")


async def test_an_ask_offers_no_way_round_it(table):
    await table.run(table.gm, "ask", roll="force")
    asked = table.last()
    assert "is out" in text(await table.click(table.ann, "Roll", asked))
    assert "Press **Roll**" in text(await table.pick(table.ann, "5", message=asked))


async def test_the_downed_still_have_a_place_in_a_fight(table):
    await table.run(table.gm, "fight start")
    await table.run(table.ann, "fight join", order="insight")
    assert "Seraphel" in await table.say(table.gm, "fight show")
