"""A declared action becomes a command, and runs through the shared mechanisms."""

from typing import Annotated

import pytest

from bot.chat.commands.procedures.actions import command_for
from bot.core.message import msg
from bot.games.shipped import SHIPPED
from bot.rules.actions import Numeric, Who, Words, action
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from tests.world import controls, labels, text

GAME = SHIPPED["2d6"]


@action("Throw something at someone")
def hurl(
    scene: Scene,
    *,
    thing: Annotated[str, Words("What", suggest=lambda typing: [f"{typing.who.name}'s boot"])],
    target: Annotated[Character | None, Who("At whom", need="target", left_out="none")],
    force: Annotated[int, Numeric("How hard", 1, 9)] = 2,
    character: Annotated[Character, Who("Who throws")],
) -> None:
    scene.title("**{who}** hurls {thing}", who=character, thing=thing)
    step = Hurl(force)
    if target:
        step.run(scene, Answer("target", (str(target.id),)))
    else:
        scene.ask_target(msg("At whom?"), step, msg("Pick a target"))


class Hurl(Step, frozen=True, tag="test.hurl"):
    force: int

    def run(self, scene, answer):
        target = scene[int(answer.values[0])]
        damage = max(0, self.force - target.whole("Armour"))
        scene.say("Armour stops {stopped}.", stopped=self.force - damage)
        scene.propose(target, *GAME.damage(target, damage) if damage else ())


@pytest.fixture
async def table(world, monkeypatch):
    monkeypatch.setattr(GAME, "actions", [hurl])
    world.bot.tree.add_command(command_for(GAME, hurl))
    await world.bot.tree.sync()
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6")
    await world.make(world.bob, "Brand", "2d6", "Armour 1")
    await world.make_npc("Ogre", "2d6", "Armour 7")
    return world


async def test_its_options_and_suggestions_come_from_its_signature(table):
    declared = table.bot.tree.get_command("hurl").to_dict(table.bot.tree)["options"]
    assert [(each["name"], each["required"]) for each in declared] == [
        ("thing", True),
        ("target", False),
        ("force", False),
        ("character", False),
    ]
    assert (declared[2]["min_value"], declared[2]["max_value"]) == (1, 9)
    assert await table.suggest(table.ann, "hurl", "thing") == ["Raven's boot"]


async def test_a_step_can_add_a_target(table):
    await table.run(table.ann, "hurl", thing="a pie", force=4)
    menu, _cancel = controls(table.last())
    assert [each["label"] for each in menu["options"]] == ["Brand", "Raven"]
    await table.pick(table.ann, "Brand")
    await table.click(table.bob, "Apply")
    assert "Armour stops 1." in text(table.last())
    assert "HP **7/10**" in await table.card(table.bob)


async def test_a_line_that_names_no_sheet_is_kept_from_players_and_apply_tells_nothing(table):
    assert "Armour" not in await table.say(table.ann, "hurl", thing="a pie", target="Ogre")
    assert "Apply" in labels(table.last())
    assert "Armour stops 2." in text(await table.click(table.gm, "GM's view", table.last()))


@pytest.mark.parametrize(
    ("properties", "refusal"),
    [
        ("damage 1.5", "whole number"),
        ("ranged maybe", "`yes` or `no`"),
        ("armour thick", "`light`"),
    ],
)
async def test_a_property_is_checked_when_it_is_written(table, properties, refusal):
    assert refusal in await table.say(table.ann, "item", name="Axe", properties=properties)
    assert "Axe" not in await table.card(table.ann)
