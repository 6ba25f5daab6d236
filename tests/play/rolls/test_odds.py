import pytest

from tests.world import text

ASPECTS = "Force 5, Adeptness 3, Fortitude 2, Insight 1, Spirit 4"


def seen_by(world, viewer):
    return "\n".join(map(text, world.channel.history(viewer=viewer)))


async def test_odds_come_with_a_described_chart(world):
    await world.run(world.ann, "odds", expression="2d6+3 vs Challenging")
    reply = world.last(world.bob)
    assert text(reply).splitlines() == [
        "`2d6+3` vs Challenging at +3, DC 10",
        "**Success 58.3%** · Failure 41.7%",
        "Mean 10 · SD 2.42 · usually 6 to 14",
    ]
    (picture,) = reply.attachments
    assert picture.filename == "odds.png"
    assert "Success 58.3%" in picture.description


async def test_comparing_two_aspects_from_a_sheet(world):
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    said = await world.say(world.ann, "odds", expression="adeptness", compare="force")
    assert said.startswith("**Seraphel** · odds")
    assert "`Force` 4d12 s6 c10 vs 1" in said
    assert "Mean successes 3 " in said
    assert "🟧 `Force` succeeds more often" in said


async def test_macros_and_a_named_character(world):
    await world.make(world.ann, "Raven", "freeform", "Might 4")
    await world.make(world.ann, "Wren", "freeform", "Might 1")
    await world.run(
        world.ann, "macro save", name="swing", expression="d20+might vs 15", scope="player"
    )
    assert "Success 35%" in await world.say(world.ann, "odds", expression="swing")
    said = await world.say(world.ann, "odds", expression="3x swing", character="Raven")
    assert "Success 50%" in said


async def test_compare_suggests_names(world):
    await world.make(world.ann, "Seraphel", "empyrean", ASPECTS)
    assert "Force" in await world.suggest(world.ann, "odds", "compare", "for", expression="d6")


@pytest.fixture
async def ogre(world):
    await world.name_gm()
    await world.make_npc("Ogre", "freeform", "Might 17")


@pytest.mark.parametrize(
    "options",
    [
        {"expression": "d20+might vs 20", "character": "Ogre"},
        {"expression": "d20 vs Ogre.might"},
        {"expression": "(Ogre.might)d6"},
        {"expression": "d20", "compare": "d20+Ogre.might"},
    ],
)
async def test_odds_from_a_hidden_npc_are_private(world, ogre, options):
    before = seen_by(world, world.ann)
    assert "Mean" in await world.say(world.gm, "odds", **options)
    assert "Mean" in text(world.last(world.gm))
    assert seen_by(world, world.ann) == before


@pytest.mark.parametrize(
    "options",
    [{"expression": "d20 vs Ogre.might"}, {"expression": "d20+might", "character": "Ogre"}],
)
async def test_a_player_gets_no_odds_from_a_hidden_npc(world, ogre, options):
    said = await world.say(world.ann, "odds", **options)
    unknown = {name: value.replace("Ogre", "Ogra") for name, value in options.items()}
    assert said.replace("Ogre", "Ogra") == await world.say(world.ann, "odds", **unknown)
    assert "Mean" not in said


@pytest.mark.parametrize(
    ("expression", "cause"), [("2d6+agility", "agility"), ("d6/(d6-1)", "divide by zero")]
)
async def test_a_refusal_is_private(world, expression, cause):
    await world.run(world.ann, "odds", expression=expression)
    assert cause in text(world.last(world.ann))
    assert not world.channel.history(viewer=world.bob)


async def test_odds_count_as_heavy_work(world, monkeypatch):
    monkeypatch.setattr("bot.core.workload.BURST_SECONDS", 0)
    assert "Mean 3.5" in await world.say(world.ann, "odds", expression="d6")
    assert "heavy work" in await world.say(world.ann, "odds", expression="d6")
    assert "Mean 3.5" in await world.say(world.bob, "odds", expression="d6")


async def test_a_full_line_is_refused_and_places_come_back(world, monkeypatch):
    monkeypatch.setattr("bot.core.workload._USERS_IN_LINE", 0)
    assert "busy" in await world.say(world.ann, "odds", expression="d6")
    monkeypatch.setattr("bot.core.workload._USERS_IN_LINE", 1)
    assert "zero" in await world.say(world.ann, "odds", expression="d6/(d6-1)")
    assert "Mean 3.5" in await world.say(world.bob, "odds", expression="d6")


async def test_every_degree_is_listed_and_described(world):
    await world.run(world.ann, "odds", expression="coc 50")
    reply = world.last(world.bob)
    for degree in ("Critical 1%", "Extreme 9%", "Hard 15%", "Regular 25%", "Fumble 1%"):
        assert degree in text(reply)
        assert degree in reply.attachments[0].description


async def test_a_macros_outcomes_have_odds(world):
    outcomes = "10+ Hit; 7-9 Weak hit; else Miss"
    await world.run(
        world.ann, "macro save", name="move", expression="2d6+$1", outcomes=outcomes, scope="player"
    )
    assert "Weak hit 41.7%" in await world.say(world.ann, "odds", expression="move 0")
    assert "Weak hit 42%" in await world.say(world.ann, "roll", expression="move 0")


@pytest.mark.parametrize(
    ("game", "values", "expression", "character"),
    [
        ("coc", "Dodge 37", "dodge", "Ghoul"),
        ("coc", "Dodge 37", "coc 50 vs coc Ghoul.dodge", None),
        ("coc", "Dodge 37", "coc Ghoul.dodge", None),
        ("coc", "Dodge 2", "coc 50 bonus Ghoul.dodge", None),
        ("coc", "Dodge 7", "fate +2 vs (Ghoul.dodge)", None),
        ("v5", "Hunger 3", "v5 6 vs 3", "Ghoul"),
    ],
)
async def test_the_chances_of_degrees_tell_nothing_of_a_hidden_npc(
    world, game, values, expression, character
):
    await world.name_gm()
    await world.make_npc("Ghoul", game, values)
    options = {"expression": expression, **({"character": character} if character else {})}
    before = seen_by(world, world.ann)
    assert "%" in await world.say(world.gm, "odds", **options)
    assert seen_by(world, world.ann) == before
    await world.run(world.gm, "roll", **options)
    assert seen_by(world, world.ann) != before
    assert "%" not in seen_by(world, world.ann)
    assert "%" not in await world.say(world.ann, "odds", **options)


async def test_an_options_value_from_an_unseen_sheet_is_not_taken_for_a_comment(world):
    refused = await world.say(world.ann, "roll", expression="coc 50 bonus Ghoul.dodge")
    assert "no character called `Ghoul`" in refused
