"""The runner, driven through a small procedure of the tests' own."""

import pytest
from discord import app_commands

from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.play.characters import finding
from bot.rules.procedures.lines import Option, Prompt, Shown
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Step
from bot.sheets.changes import Shift
from tests.world import labels, text


class Shove(Step, frozen=True, tag="test.shove"):
    attacker: int
    defender: int

    def run(self, scene, answer):
        attacker, defender = scene[self.attacker], scene[self.defender]
        if not answer.key:
            question = say("{}, brace?", defender.name, about=[])
            return Report(
                say("**{}** shoves {}", attacker.name, defender.name, about=[]),
                paid=(Shift(attacker.id, "EP", -1, cost=True),),
                prompt=Prompt(question, (Option("brace", "Brace"),), owners_of=(defender.id,)),
                then=self,
            )
        result = scene.contest("str", attacker, "tou", defender)
        armour = say("Armour {}", defender.whole("Armour"), about=[defender])
        damage = defender.game.damage(defender, result.margin)
        return Report(lines=(Shown("", result), armour), proposed=tuple(damage))


@app_commands.command(description="Shove")
async def shove(interaction: Interaction, target: str):
    table = await context_of(interaction)
    attacker = await finding.find(table, None, "change")
    defender = await finding.find(table, target, "target")
    await begin(interaction, table, Shove(attacker.id, defender.id), [attacker, defender])


@pytest.fixture
async def table(world):
    world.bot.tree.add_command(shove)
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
    assert "**Win** by 5" in text(table.last())
    assert "☐ Brand: HP 11 → **6/11**" in text(table.last())

    assert "Only the owner" in text(await table.click(table.ann, "Apply", table.last()))
    await table.click(table.bob, "Apply", table.last())
    assert "HP **6/11**" in await table.card(table.bob)
    await table.click(table.gm, "Undo Brand", table.last())
    assert "HP **11/11**" in await table.card(table.bob)
    assert labels(table.last()) == ["Redo Brand", "Undone", "Undo all"]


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
