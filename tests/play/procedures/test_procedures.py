"""The runner, driven through a small procedure of the tests' own."""

from typing import Annotated

import pytest

from bot.chat.commands.procedures.actions import command_for
from bot.core.message import msg
from bot.games.shipped import SHIPPED
from bot.rules.actions import Who, action
from bot.rules.procedures.lines import Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Shift
from bot.sheets.character import Character
from tests.world import labels, text

GAME = SHIPPED["2d6"]


@action("Shove")
def shove(
    scene: Scene,
    *,
    target: Annotated[Character, Who("Whom", need="target", required=True)],
    character: Annotated[Character, Who("Who")],
) -> None:
    scene.title("**{who}** shoves {foe}", who=character, foe=target)
    scene.charge(Shift(character.id, "EP", -1, cost=True))
    brace = Option("brace", msg("Brace"))
    scene.ask(msg("{foe}, brace?", foe=target), Shove(character.id, target.id), brace, of=target)


class Shove(Step, frozen=True, tag="test.shove"):
    attacker: int
    defender: int

    def run(self, scene, answer):
        who, foe = scene[self.attacker], scene[self.defender]
        result = scene.show(scene.versus(scene.check(who, "STR"), scene.check(foe, "TOU")))
        scene.say("Armour {armour}", armour=foe.whole("Armour"), about=foe)
        scene.propose(foe, *GAME.damage(foe, result.margin))


@pytest.fixture
async def table(world, monkeypatch):
    monkeypatch.setattr(GAME, "actions", [*GAME.actions, shove])
    world.bot.tree.add_command(command_for(GAME, shove))
    await world.bot.tree.sync()
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 3")
    await world.make(world.bob, "Brand", "2d6", "TOU 1")
    return world


async def test_a_prompt_waits_through_a_restart_for_the_right_person(table):
    assert "EP 20 → **19/20**" in await table.say(table.ann, "shove", target="Brand")
    await table.restart()
    message = table.last()
    wrong = await table.click(table.ann, "Brace", message)
    assert wrong.ephemeral
    assert "someone else's" in text(wrong)

    table.dice.load(4, 4, 2, 3)
    await table.click(table.bob, "Brace", message)
    assert "**Win** by 5 for **" in text(table.last())
    assert "☐ Brand: HP 11 → **6/11**" in text(table.last())

    assert "Only the owner" in text(await table.click(table.ann, "Apply", table.last()))
    await table.click(table.bob, "Apply", table.last())
    assert "HP **6/11**" in await table.card(table.bob)
    await table.click(table.gm, "Undo Brand", table.last())
    assert "HP **11/11**" in await table.card(table.bob)
    assert labels(table.last()) == ["Redo Brand", "Undone", "Undo all", "Again"]


async def test_a_hidden_npc_shows_only_its_total(table):
    await table.make_npc("Ogre", "2d6", "BOD 7, Armour 77")
    await table.run(table.ann, "shove", target="Ogre")
    table.dice.load(6, 6, 1, 1)
    await table.click(table.gm, "Brace")
    await table.click(table.gm, "Apply")
    public = text(table.last())
    assert "vs Ogre = **9**" in public
    assert "Ogre: applied" in public
    assert not any(secret in public for secret in ("77", "TOU", "17", "snake"))
    assert "for the GM" in text(await table.click(table.ann, "GM's view", table.last()))
    assert "Armour 77" in text(await table.click(table.gm, "GM's view", table.last()))
