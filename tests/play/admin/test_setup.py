import re

import pytest

from bot.games.shipped import SHIPPED
from bot.render.text.admin.manual import topics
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
    assert "☐ Raven" in await world.say(narrator, "damage", amount="1", character="Raven")
    assert "**9/10**" in await world.card(world.ann)
    assert "`/setup gm`" in await world.say(
        narrator, "sheet set", values="STR 1", character="Raven"
    )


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


@pytest.mark.parametrize(("game", "title"), [("2d6", "2d6"), ("bodgers", "BODGERS")])
async def test_rules_show_this_games_page_unless_another_is_named(world, game, title):
    await world.run(world.admin, "setup game", game=game)
    for typed, whose in (("Dispel Magic", title), ("Dispel Magic (BODGERS)", "BODGERS")):
        heading = (await world.say(world.ann, "rules", topic=typed)).splitlines()[0]
        assert heading.startswith("**Dispel Magic")
        assert heading.endswith(whose)


@pytest.mark.parametrize(
    ("channels", "characters", "whose"),
    [("", "2d6", "2d6"), ("bodgers", "2d6", "BODGERS"), ("empyrean", "2d6", "2d6")],
)
async def test_rules_fall_back_on_the_game_of_ones_character(world, channels, characters, whose):
    await world.make(world.ann, "Raven", characters)
    if channels:
        await world.run(world.admin, "setup game", game=channels)
    shown = await world.say(world.ann, "rules", topic="dispel magic")
    assert shown.splitlines()[0].endswith(whose)
    assert (await world.suggest(world.ann, "rules", "topic", "dispel"))[0].endswith(f"({whose})")


@pytest.mark.parametrize("game", ["", "empyrean"])
async def test_a_topic_of_several_other_games_is_offered_as_a_choice(world, game):
    if game:
        await world.run(world.admin, "setup game", game=game)
    assert await world.say(world.ann, "rules", topic="Dispel Magic") == "Which one?"
    offered = [each["label"] for each in controls(world.last(world.ann))[0]["options"]]
    assert offered == ["Dispel Magic (Torata) (2d6)", "Dispel Magic (BODGERS)"]
    assert text(await world.pick(world.ann, offered[0])).splitlines()[0].endswith("2d6")


async def test_this_games_page_that_covers_a_word_comes_before_anothers_title(world):
    await world.run(world.admin, "setup game", game="empyrean")
    assert "**Damage and soak** · Empyrean" in await world.say(world.ann, "rules", topic="armour")


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_the_one_line_character_of_help_can_roll_every_example(world, game):
    await world.run(world.admin, "setup game", game=game.key)
    shown = await world.help(world.ann, game.title)
    await world.make(world.ann, *re.search(r"name:(.*) game:(.*) values:(.*)`", shown).groups())
    needed = {"empyrean": ["spirit"], "bodgers": ["stress sword", "stress pow"]}.get(game.key, [])
    for roll in (*needed, *(each.type for each in game.declared.examples)):
        assert not (await world.run(world.ann, "roll", expression=roll)).ephemeral
    assert "→" in await world.say(world.ann, "damage", amount="1")


@pytest.mark.parametrize(
    ("command", "options", "key"),
    [
        ("setup game", {"game": "2d6"}, "game"),
        ("setup inline", {"mode": "off"}, "mode"),
        ("setup rule", {"name": "difficulty", "value": "0"}, "value"),
    ],
)
async def test_set_up_says_when_the_other_scope_decides(world, command, options, key):
    assert "choice" not in await world.say(world.admin, command, **options, scope="channel")
    assert "its own choice" in await world.say(world.admin, command, **options)
    cleared = await world.say(world.admin, command, **options | {key: "default"}, scope="channel")
    assert "server's choice now holds" in cleared
    assert "choice" not in await world.say(world.admin, command, **options)


async def test_naming_a_servers_gm_says_that_this_channel_has_its_own(world):
    await world.run(world.admin, "setup gm", who=world.bob, scope="channel")
    said = await world.say(world.admin, "setup gm", who=world.gm)
    assert f"still replace them here: {world.bob.mention}" in said


async def test_saving_a_macro_says_that_an_older_one_hides_it(world):
    await world.name_gm()
    await world.make(world.gm, "Raven", "2d6")
    for scope, roll, hiding in (("character", "d4", 0), ("player", "d6", 1), ("server", "d8", 2)):
        said = await world.say(world.gm, "macro save", name="zap", expression=roll, scope=scope)
        assert said.count("still use another macro") == hiding
    assert "`/macro delete` and `scope:character`" in said
