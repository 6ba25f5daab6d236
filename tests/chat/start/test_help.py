"""`/help`: it is short, it leads to every command, and its examples work as they are given."""

import re

import pytest
from discord import app_commands

from bot.chat.runtime import client
from bot.games.shipped import SHIPPED
from bot.render.text.admin.help import TOPICS
from tests.shipped import GAMES
from tests.world import controls, labels, text

EVERY_GAME = pytest.mark.parametrize("game", list(SHIPPED), ids=SHIPPED.by_key)
A_PHONE_LINE = 40


@pytest.fixture
def refusals(monkeypatch):
    """Every error that a user has been told of."""
    told, apologise = [], client.apologise

    async def noting(interaction, error):
        told.append(error)
        await apologise(interaction, error)

    monkeypatch.setattr(client, "apologise", noting)
    return told


def commands_of(world):
    found = world.bot.tree.walk_commands()
    return {each.qualified_name: each for each in found if isinstance(each, app_commands.Command)}


async def run_as_given(world, actor, example):
    """As Discord reads a pasted command: every option is named. One with none need only exist."""
    name, *parts = re.split(r" ([a-z_]+):", example.removeprefix("/"))
    assert any(f"{each} ".startswith(f"{name} ") for each in commands_of(world)), example
    if parts:
        kinds = {it.display_name: it.type.name for it in commands_of(world)[name].parameters}
        read = {"integer": int, "number": float, "boolean": {"True": True, "False": False}.get}
        given = zip(parts[::2], parts[1::2], strict=True)
        await world.run(actor, name, **{key: read.get(kinds[key], str)(it) for key, it in given})


@EVERY_GAME
async def test_the_first_screen_fits_a_phone_and_the_games_examples_work(world, game, refusals):
    await world.run(world.admin, "setup game", game=game.key)
    first = (await world.run(world.ann, "help")).response
    assert sum(len(line) // A_PHONE_LINE + 1 for line in text(first).splitlines()) <= 16
    assert labels(first) == ["Start", "My panel"]
    assert controls(first)[0]["options"][0]["label"] == game.title

    page = await world.help(world.ann, game.title)
    await run_as_given(world, world.ann, re.search("`(/sheet new .*)`", page)[1])
    rolls = re.findall("^- `(.*?)`", page, re.MULTILINE)
    assert rolls == [each.type for each in game.declared.examples]
    for roll in rolls:
        await world.run(world.ann, "roll", expression=roll)
    assert not refusals


@pytest.mark.parametrize("key", [*GAMES, "dnd", "blades"])
async def test_every_topics_examples_work_in_order(world, key, refusals):
    await world.run(world.admin, "setup game", game=key)
    await world.run(world.admin, "setup gm", who=world.admin)
    await world.make(world.ann, "Wren", key, SHIPPED[key].declared.sample[1])
    await world.make(world.admin, "Raven", key, SHIPPED[key].declared.sample[1])
    for topic in TOPICS:
        page = await world.help(world.admin, topic.title)
        assert page.startswith(f"**{topic.title}**")
        for example in re.findall("`(.*?)`", page):
            if example.startswith("/"):
                await run_as_given(world, world.admin, example)
            elif topic.title == "Dice":
                await world.run(world.admin, "roll", expression=example)
            assert not refusals, example


async def test_the_check_notices_a_refusal(world, refusals):
    await run_as_given(world, world.ann, "/roll expression:2d")
    assert refusals


async def test_every_command_is_listed_with_what_it_does(world):
    first = (await world.run(world.ann, "help")).response
    titles = [each["label"] for each in controls(first)[0]["options"]]
    everything = "\n".join([await world.help(world.ann, title) for title in titles])
    for name, command in commands_of(world).items():
        assert f"`/{name}` {command.description}" in everything


async def test_the_buttons_lead_to_start_and_the_panel(world):
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    first = (await world.run(world.ann, "help")).response
    assert "Welcome" in text(await world.click(world.ann, "Start", first))
    assert "**Raven**" in text(await world.click(world.ann, "My panel", first))
