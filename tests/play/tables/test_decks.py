"""No card comes twice before a shuffle, and a secret one is seen by nobody else."""

import re

import pytest

from tests.play.tables.support import add, file_of
from tests.world import text


@pytest.fixture
async def world(world):
    await world.name_gm()
    await world.run(world.gm, "deck new", name="Poker")
    return world


async def draw(world, count, name="poker"):
    result = await world.run(world.ann, "deck draw", name=name, count=count)
    shown = (await file_of(result)).decode() if result.response.attachments else text(result)
    return re.findall(r"\*\*(.+?)\*\*", shown)[1:]


@pytest.mark.parametrize(
    ("kind", "size", "some"),
    [
        ("standard", 52, {"Ace of Spades", "10 of Hearts", "King of Clubs"}),
        ("jokers", 54, {"Red Joker", "Black Joker", "2 of Diamonds"}),
        ("tarot", 78, {"The Fool", "The World", "Knight of Cups", "Ace of Pentacles"}),
    ],
)
async def test_each_card_comes_once_across_a_restart(world, kind, size, some):
    await world.run(world.gm, "deck new", name="poker", kind=kind)
    cards = await draw(world, 20)
    await world.restart()
    too_many = await world.say(world.ann, "deck draw", name="poker", count=size - 19)
    assert f"only {size - 20} cards left" in too_many
    cards += await draw(world, size - 20)
    assert len(set(cards)) == len(cards) == size
    assert some <= set(cards)
    assert "no cards left" in await world.say(world.ann, "deck draw", name="poker")

    assert "Only <@" in await world.say(world.ann, "deck shuffle", name="poker")
    assert not (await world.run(world.gm, "deck shuffle", name="poker")).response.ephemeral
    assert set(await draw(world, size)) == set(cards)


async def test_undo_brings_a_deck_back_with_its_cards_still_out(world):
    cards = await draw(world, 30)
    await world.run(world.gm, "deck remove", name="poker")
    assert not (await world.run(world.gm, "undo")).response.ephemeral
    cards += await draw(world, 10)
    replaced = (await world.run(world.gm, "deck new", name="poker", kind="tarot")).response
    await draw(world, 5)
    assert "Only <@" in text(await world.click(world.ann, "Undo", replaced))
    await world.click(world.gm, "Undo", replaced)
    cards += await draw(world, 12)
    assert len(set(cards)) == 52
    await world.click(world.gm, "Redo", replaced)
    assert "73 of 78" in await world.say(world.ann, "deck show", name="poker")


async def test_show_tells_each_viewer_only_what_they_saw(world):
    world.dice.load(1, 1, 1, 1, 1)
    mine = (await world.run(world.ann, "deck draw", name="poker", to="me")).response
    await world.run(world.ann, "deck draw", name="poker", to="gm")
    assert "of Clubs" not in await world.say(world.ann, "deck draw", name="poker", to="blind")
    await world.run(world.ann, "deck draw", name="poker")
    await world.run(world.ann, "deck draw", name="poker", channel=world.other_channel)

    async def seen(actor):
        shown = await world.run(actor, "deck show", name="poker")
        assert shown.response.ephemeral
        assert "47 of 52" in text(shown)
        return re.findall(r"(\w+) of [A-Z]", text(shown))

    assert await seen(world.ann) == ["Ace", "2", "4"]
    assert await seen(world.gm) == ["2", "3", "4"]
    assert await seen(world.bob) == ["4"]
    await world.click(world.ann, "Reveal", mine)
    assert await seen(world.bob) == ["Ace", "4"]
    assert "4 of Clubs" in await world.say(world.bob, "history")


async def test_draw_again_takes_the_next_cards(world):
    world.dice.load(52, 51, 50, 49)
    assert await draw(world, 2) == ["King of Spades", "Queen of Spades"]
    assert text(await world.click(world.bob, "Draw again")) == (
        "**bob** · Poker\n**Jack of Spades** · **10 of Spades**\n-# 48 cards left"
    )


async def test_a_deck_of_a_tables_rows(world):
    await add(world, "gems", "a ruby")
    await add(world, "bag", "2x [[d1+6]] coins; [[table gems]]")
    assert "3 cards" in await world.say(world.gm, "deck new", name="bag", table="bag")
    await add(world, "bag", "1-5 Rats; 6 Bats")
    assert "2 cards" in await world.say(world.gm, "deck new", name="pests", table="bag")

    await world.run(world.gm, "table remove", name="gems")
    refused = await world.say(world.ann, "deck draw", name="bag")
    assert "does not exist" in refused
    assert "gems" not in refused
    await world.run(world.gm, "undo")
    assert sorted(await draw(world, 3, "bag")) == ["7 coins", "7 coins", "a ruby"]


async def test_a_refused_draw_loses_no_card(world):
    await add(world, "hoard", "2x [[9000d6]] coins")
    await world.run(world.gm, "deck new", name="hoard", table="hoard")
    assert "10,000 dice" in await world.say(world.ann, "deck draw", name="hoard", count=2)
    assert "2 of 2" in await world.say(world.ann, "deck show", name="hoard")
