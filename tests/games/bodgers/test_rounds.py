"""One action a round, and evading a shot."""

import pytest

from tests.games.bodgers.harming import run
from tests.world import text


@pytest.fixture
async def table(table):
    await table.world.make_npc("Trollkin", "bodgers", "Combat 3, HP 30, Damage 2", count=3)
    await table.world.make_npc("Archer", "bodgers", "Combat 5")
    await run(table, table.gm, "fight start", characters="Harmast, Jarang, Trollkin, Archer")
    return table


async def attack(table, number, *faces):
    await table.do(table.gm, "melee", *faces, character=f"Trollkin {number}", target="Harmast")
    return table.public


async def shoot(table, *faces):
    await table.do(table.gm, "shoot", *faces, character="Archer", target="Harmast")
    return table.public


async def test_three_attackers_are_struck_once_and_the_next_round_again(table):
    await table.do(table.ann, "stance", style="fight")
    assert "**Harmast hits**" in await attack(table, 1, 1, 5, 5)
    await table.world.restart()
    assert "**No hit.**" in await attack(table, 2, 1, 5)
    assert "only parries" in table.public
    assert "**Trollkin 3 hits**, parried" in await attack(table, 3, 8, 4, 1)
    await run(table, table.gm, "fight next")
    assert "**Harmast hits**" in await attack(table, 2, 1, 5, 5)


async def test_prompts_that_wait_together_still_give_one_blow(table):
    asked = []
    for number in 1, 2:
        await attack(table, number)
        asked.append(table.world.last())
    table.world.dice.load(1, 5, 5, 1, 5)
    for message in asked:
        await table.world.click(table.ann, "Fight", message)
    assert "**No hit.**" in table.public


async def test_parrying_keeps_the_action_and_an_old_stance_spoils_no_attack(table):
    await table.do(table.ann, "stance", style="parry")
    await attack(table, 1, 1, 5)
    assert "**Harmast hits**" in await table.do(table.ann, "melee", 5, 1, 5, target="Trollkin 2")
    await run(table, table.gm, "fight next")
    await table.do(table.ann, "stance", style="evade")
    assert "**Harmast hits**" in await table.do(table.ann, "melee", 5, 1, 5, target="Trollkin 2")
    assert "**Archer hits**" in await shoot(table, 5, 1)


@pytest.mark.parametrize(
    ("style", "faces", "later", "expected"),
    [
        ("defensive", (1, 1), (1, 1), "+ 5 defensive = **12**"),
        ("evade", (1, 1), (1, 1), "8 Evade = **9**"),
        ("double", (1, 1, 1), (1,), "has no defence"),
    ],
)
async def test_a_style_lasts_the_round(table, style, faces, later, expected):
    await table.item(table.ann, "Small shield", "parry 6, damage 1")
    await table.do(table.ann, "melee", *faces, target="Trollkin 1", style=style)
    assert expected in await attack(table, 2, *later)


async def test_a_second_action_needs_the_gms_leave(table):
    await table.learn(table.ann, "Light")
    await table.do(table.ann, "melee", 1, 1, target="Trollkin 1")
    for command, options in (
        ("melee", {"target": "Trollkin 2"}),
        ("shoot", {"target": "Trollkin 2"}),
        ("spirit", {"target": "5"}),
        ("cast", {"spell": "Light"}),
        ("treat", {}),
    ):
        assert "already acted" in await table.refused(table.ann, command, **options)
    options = {"character": "Trollkin 1", "target": "Harmast"}
    assert "already acted" in await table.refused(table.gm, "melee", **options)
    await table.world.click(table.gm, "Allow it")
    assert "only parries" in await attack(table, 1, 1, 1)


async def test_an_undone_casting_or_an_ended_fight_frees_the_action(table):
    await table.learn(table.ann, "Light")
    await table.do(table.ann, "cast", spell="Light", disturbed=False)
    await table.click(table.ann, "Undo")
    await table.do(table.ann, "melee", 1, 1, target="Trollkin 1")
    await run(table, table.gm, "fight end")
    for _ in range(2):
        assert "No hit" in await table.do(table.ann, "melee", 1, 1, target="Trollkin 1")


async def test_a_fight_with_turns_frees_it_only_with_the_round(table):
    await run(table, table.gm, "fight end")
    await run(table, table.gm, "fight start", characters="Harmast, Jarang", order="1")
    await table.do(table.ann, "melee", 1, 1, target="1")
    await run(table, table.gm, "fight next")
    assert "already acted" in await table.refused(table.ann, "melee", target="1")
    await run(table, table.gm, "fight next")
    await table.do(table.ann, "melee", 1, 1, target="1")


async def test_two_small_weapons_are_thrown_in_a_round(table):
    await table.set(table.ann, "Dart 3")
    for _ in range(2):
        await table.do(table.ann, "shoot", 1, target="5", weapon="Dart")
    assert "already acted" in await table.refused(table.ann, "shoot", target="5", weapon="Dart")


async def test_spirit_combat_harms_one_foe_a_round(table):
    await table.do(table.ann, "spirit", 1, 1, target="6")
    await table.do(table.gm, "spirit", 1, 8, character="Archer", target="Harmast")
    assert "**Nobody loses MP.**" in table.public


@pytest.mark.parametrize(
    ("label", "faces", "expected"),
    [
        # The shot is 9 + 1 + 5 Combat + 1 size = 16, and Evade is 8.
        ("Evade", (9, 0), "**A miss.**"),
        ("Evade", (8, 1), "**Archer hits**, unparried\n"),
        ("Take the hit", (), "with **1 critical**"),
    ],
)
async def test_a_player_who_is_hit_by_a_shot_is_offered_evade(table, label, faces, expected):
    await shoot(table, 9, 1)
    assert table.buttons[:2] == ["Evade", "Take the hit"]
    assert "someone else's" in text(await table.world.click(table.bob, label, table.world.last()))
    assert expected in await table.click(table.ann, label, *faces)
    table.world.dice.fair()
    again = await table.world.say(table.ann, "bodgers melee", target="Trollkin 1")
    assert ("already acted" in again) == (label == "Evade")


async def test_a_shooter_cannot_use_up_a_foes_action(table):
    refusal = await table.refused(table.ann, "shoot", target="Trollkin 1", evades=True)
    assert "up to their owner" in refusal


async def test_nobody_evades_from_the_ground(table):
    await table.wound(table.ann, 5, "stomach")
    assert "**Archer hits**" in await shoot(table, 5, 1)
    await attack(table, 1)
    assert "Evade" not in table.buttons
