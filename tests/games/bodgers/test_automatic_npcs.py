"""NPCs that defend by themselves. The troll has HP enough that no blow here is a major wound."""

import pytest


@pytest.fixture
async def troll(table):
    await table.world.run(table.gm, "setup npcs", mode="auto")
    await table.world.make_npc(
        "Troll", "bodgers", "Combat 3, HP 30, Parry 1, Evade 9, SIZ 6, STR 9"
    )
    await table.item(table.ann, "Bow", "damage 2, range 100")
    return table


async def put_to_sleep(table):
    await table.world.run(table.gm, "effect", name="Asleep", character="Troll")


async def test_one_that_can_meets_a_blow_unasked(troll):
    # 4 + 6 against 7 + 3.
    assert "**No hit**: a tie." in await troll.do(troll.ann, "melee", 4, 7, target="Troll")


async def test_one_that_cannot_throws_no_die_and_takes_the_blow_at_once(troll):
    await put_to_sleep(troll)
    shown = await troll.do(troll.ann, "melee", 4, 1, target="Troll")
    assert "Troll is down, and cannot defend" in shown
    assert "unparried" in shown
    # A die of 1, the sword's 3 and DM 2, with nothing off for its parry.
    assert "**24/30**" in await troll.card(troll.gm, "Troll")
    assert "Apply" not in troll.buttons
    await troll.click(troll.gm, "Undo")
    assert "**30/30**" in await troll.card(troll.gm, "Troll")


async def test_one_that_cannot_does_not_evade_a_shot(troll):
    await put_to_sleep(troll)
    await troll.do(troll.ann, "shoot", 8, 1, target="Troll")
    # A die of 1, the bow's 2 and DM 2. Its Evade 9 would have needed a die.
    assert "**25/30**" in await troll.card(troll.gm, "Troll")


async def test_one_that_cannot_meets_a_contest_with_a_bare_die(troll):
    await put_to_sleep(troll)
    # 4 + STR 7 against a bare 8. With its STR 9, the troll would win.
    shown = await troll.do(troll.ann, "check", 4, 8, skill="STR", against="Troll")
    assert "= **11**" in shown
    assert "= **8**" in shown
    assert "asleep" not in shown.lower(), "that is on a hidden sheet"
