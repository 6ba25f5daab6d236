"""An item's missing number is asked for once, kept, and the action goes on."""

from typing import Annotated

import pytest

from bot.chat.commands.procedures.actions import command_for
from bot.core.message import msg
from bot.games.shipped import SHIPPED
from bot.rules import gear
from bot.rules.actions import Who, action
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character
from tests.world import controls, text

GAME = SHIPPED["freeform"]


@action("Knock on someone's things")
def knock(
    scene: Scene,
    *,
    target: Annotated[Character, Who("Whose", need="target", required=True)],
    character: Annotated[Character, Who("Who knocks")],
) -> None:
    scene.title("**{who}** knocks", who=character)
    weight = 0
    for item in gear.in_use(target):
        question = msg("What does {item} weigh?", item=item)
        weight += gear.needed(target, item, "weight", question, gear.numbers(0, 5))
    scene.say("It all weighs {weight}.", weight=weight, about=target)


@pytest.fixture
async def table(world, monkeypatch):
    monkeypatch.setattr(GAME, "actions", [knock])
    world.bot.tree.add_command(command_for(GAME, knock))
    await world.bot.tree.sync()
    await world.name_gm()
    await world.make(world.ann, "Raven", "freeform")
    await world.make(world.bob, "Brand", "freeform")
    await world.run(world.bob, "item", name="Anvil, Feather")
    await world.make_npc("Ogre", "freeform", "HP 5/5")
    await world.run(world.gm, "item", name="Cauldron", character="Ogre")
    return world


async def test_ones_own_items_are_asked_for_in_turn_and_only_once(table):
    assert "does Anvil weigh?" in await table.say(table.bob, "knock", target="Brand")
    await table.pick(table.bob, "5")
    assert "does Feather weigh?" in text(table.last())
    await table.pick(table.bob, "0")
    assert "It all weighs 5." in text(table.last())
    assert "It all weighs 5." in await table.say(table.ann, "knock", target="Brand")


async def test_anothers_item_is_theirs_to_answer_for(table):
    await table.run(table.bob, "item", name="Feather", properties="weight 1")
    await table.run(table.ann, "knock", target="Brand")
    asked = table.last()
    assert table.pinged_by(asked) == [table.users["bob"].id]
    assert "someone else's" in text(await table.pick(table.ann, "0", message=asked))
    await table.pick(table.bob, "3", message=asked)
    await table.restart()
    assert "someone else's" in text(await table.click(table.bob, "Go on", table.last()))
    await table.click(table.ann, "Go on", table.last())
    assert "It all weighs 4." in text(table.last())


async def test_a_hidden_npcs_item_is_asked_of_the_gm_alone(table):
    assert "Cauldron" not in await table.say(table.ann, "knock", target="Ogre")
    await table.run(table.gm, "knock", target="Ogre", character="Ogre")
    assert controls(table.last(table.gm))
    await table.pick(table.gm, "4")
    assert not any("Cauldron" in text(each) for each in table.channel.history(viewer=table.bob))
    assert "knocks" in await table.say(table.ann, "knock", target="Ogre")
    assert "weight 4" in await table.card(table.gm, "Ogre")
