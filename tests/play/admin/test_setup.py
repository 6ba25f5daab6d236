import pytest

from bot.games.shipped import SHIPPED
from bot.render.text.manual import topics
from tests.shipped import GAMES
from tests.world import controls, text


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("setup game", {"game": "2d6"}),
        ("setup inline", {"mode": "off"}),
        ("setup rule", {"name": "difficulty", "value": "0"}),
    ],
)
async def test_set_up_needs_manage_server(world, command, options):
    before = await world.say(world.ann, "setup show")
    assert "Manage Server" in await world.say(world.ann, command, **options)
    assert await world.say(world.ann, "setup show") == before
    await world.run(world.admin, command, **options)
    assert await world.say(world.ann, "setup show") != before


async def test_a_gm_may_change_house_rules_but_not_name_gms(world):
    await world.name_gm()
    assert "Manage Server" in await world.say(world.gm, "setup gm", who=world.bob)
    await world.run(world.gm, "setup rule", name="2d6.difficulty", value="+1")
    assert "DC 8" in await world.say(world.ann, "roll", expression="2d6+3 vs Challenging")
    assert "`bonus`" in await world.say(world.gm, "setup rule", name="difficulty", value="9")
    await world.run(world.gm, "setup rule", name="difficulty", value="default")
    assert "DC 10" in await world.say(world.ann, "roll", expression="2d6+3 vs Challenging")


async def test_a_role_can_be_the_gm_and_stop_being_it(world):
    role = world.guild.create_role("Narrators")
    narrator = world.guild.add_member(world.env.create_user("narrator"), roles=[role])
    await world.make(world.ann, "Raven", "2d6")
    await world.run(world.admin, "setup gm", who=role)
    assert "→" in await world.say(narrator, "damage", amount="1", character="Raven")
    await world.run(world.admin, "setup gm", who=role, remove=True)
    assert "`/setup gm`" in await world.say(narrator, "damage", amount="1", character="Raven")


async def test_a_channel_plays_its_own_game_with_its_own_rules(world):
    await world.run(world.admin, "setup game", game="bodgers")
    await world.run(world.admin, "setup game", game="2d6", scope="channel")
    await world.pick(world.admin, "A difficulty's DC is always read in the +0")
    await world.restart()
    roll = {"expression": "d10; 2d6+3 vs Easy"}
    here = await world.say(world.ann, "roll", **roll)
    there = await world.say(world.ann, "roll", channel=world.other_channel, **roll)
    assert ("DC 4" in here, "0–9" in here) == (True, False)
    assert ("DC 7" in there, "0–9" in there) == (True, True)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_help_teaches_the_channels_game_with_examples_that_roll(world, game):
    await world.run(world.admin, "setup game", game=game.key)
    await world.make(world.ann, game.declared.sample[0], game.key, game.declared.sample[1])
    shown = await world.say(world.ann, "help")
    for example in (each.type for each in game.declared.examples):
        assert example in shown
        assert not (await world.run(world.ann, "roll", expression=example)).ephemeral


async def test_every_page_of_help_opens(world):
    await world.run(world.ann, "help")
    for page in controls(world.last(world.ann))[0]["options"][1:]:
        await world.pick(world.ann, page["label"])
        assert text(world.last(world.ann)).startswith(f"**{page['label']}**")


async def test_every_topic_opens_whole_and_says_where_it_comes_from(world):
    for name, (game, topic) in topics(SHIPPED).items():
        shown = await world.say(world.ann, "rules", topic=name)
        assert str(topic.body) in shown
        assert shown.endswith(game.declared.credit)
        assert ("Our ruling" in shown.splitlines()[-2]) == (topic.origin == "ruling")
        assert "/setup rule" in shown or not topic.rule


async def test_rules_are_found_by_part_of_a_name(world):
    assert "House rule: difficulty (2d6)" in await world.suggest(
        world.ann, "rules", "topic", "diff"
    )
    assert "nothing on `zzz`" in await world.say(world.ann, "rules", topic="zzz")
