"""Only a full rest refills. A shorter time only passes."""

import pytest


@pytest.fixture
async def tired(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "WIL 3")
    await world.run(world.ann, "track", name="EP", change="=2")
    return world


@pytest.mark.parametrize("time", ["1 round", "7 hours", "479 minutes"])
async def test_a_short_time_refills_nothing_and_says_why(tired, time):
    assert "Only a full rest of `8 hours`" in await tired.say(tired.ann, "rest", time=time)
    assert "2/23" in await tired.card(tired.ann)


@pytest.mark.parametrize("options", [{}, {"time": "8 hours"}, {"time": "2 days"}])
async def test_a_full_rest_refills(tired, options):
    await tired.run(tired.ann, "rest", **options)
    assert "23/23" in await tired.card(tired.ann)


async def test_a_house_rule_sets_its_length(tired):
    assert "length of time" in await tired.say(tired.gm, "setup rule", name="2d6.rest", value="x")
    await tired.run(tired.gm, "setup rule", name="2d6.rest", value="12 hours")
    assert "`12 hours`" in await tired.say(tired.ann, "rest", time="8 hours")
    await tired.run(tired.ann, "rest")
    assert "23/23" in await tired.card(tired.ann)


async def test_effects_run_out_in_a_short_time_too(tired):
    await tired.run(tired.ann, "effect", name="Haste", lasts="3 rounds")
    await tired.run(tired.ann, "rest", time="1 minute")
    assert "Haste" not in await tired.card(tired.ann)
