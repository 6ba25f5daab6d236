"""A plan is remembered for its text, sheet and place, and never used for any other."""

from tests.play.games.support import SAGA, bring


async def rolled(world, who, expression, *faces):
    world.dice.load(*faces)
    return await world.say(who, "roll", expression=expression)


async def test_the_same_text_follows_each_sheet_and_each_change(world):
    await world.make(world.ann, "Raven", "freeform", "Wits 2")
    await world.make(world.bob, "Brand", "freeform", "Wits 5")
    for _ in range(2):
        assert "**3**" in await rolled(world, world.ann, "d6+wits", 1)
        assert "**6**" in await rolled(world, world.bob, "d6+wits", 1)
    await world.run(world.ann, "sheet set", values="Wits 7")
    assert "**8**" in await rolled(world, world.ann, "d6+wits", 1)
    await world.run(world.ann, "undo")
    assert "**3**" in await rolled(world, world.ann, "d6+wits", 1)


async def test_a_new_macro_is_heeded_for_a_text_that_was_rolled_before(world):
    await world.make(world.ann, "Raven", "freeform", "Wits 2")
    assert "**1**" in await rolled(world, world.ann, "d6 sneak", 1)
    await world.run(world.ann, "macro save", name="sneak", expression="2d6")
    assert "To add it" in await world.say(world.ann, "roll", expression="d6 sneak")


async def test_a_new_version_of_a_servers_game_is_rolled_by_its_new_rules(world):
    for degree in ("triumph", "glory"):
        await bring(world, SAGA.replace("triumph", degree))
        for _ in range(2):
            shown = await rolled(world, world.ann, "saga +1 vs 8", 6, 5)
            assert f"**{degree.title()}**" in shown
