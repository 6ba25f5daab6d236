"""Making a character by forms: what is asked, what is kept, and who may."""

import pytest

from tests.tapping import Thumb, boxes
from tests.world import labels, text


async def begun(world, game, name="Wren"):
    made = await world.run(world.ann, "sheet new", name=name, game=game)
    return Thumb(world, world.ann).holding(made.response)


async def test_typed_numbers_skills_details_and_a_weapon_reach_the_sheet(world):
    thumb = await begun(world, "dnd")
    form = await thumb.tap("STR")
    assert boxes(form) == dict.fromkeys(("STR", "DEX", "CON", "INT", "WIS"), "10")
    await thumb.send(form, STR="16", DEX=" 14 ")
    await world.restart()
    await thumb.send(await thumb.tap("CHA"), HP="12", Level="2")
    await thumb.send(await thumb.pick("Skills", "Arcana", "Stealth"), Stealth="+4")
    await thumb.send(await thumb.tap("Details"), Class="Rogue", Features="Sneak attack, Cunning")
    await thumb.send(await thumb.tap("Weapon"), name="Rapier", damage="1d8+DEX")
    await thumb.send(await thumb.tap("Other values"), values="Mana 5/5")
    card = await world.card(world.ann)
    for part in ("STR **16**", "HP **12/12**", "Stealth **4**", "Rogue", "Cunning", "Mana **5/5**"):
        assert part in card
    assert "Arcana" not in card
    await thumb.tap("Play")
    world.dice.load(5)
    await thumb.pick("🎲 Roll", "Rapier damage")
    assert "= **7**" in text(world.last())


async def test_stopping_halfway_keeps_the_sheet_and_start_leads_back(world):
    thumb = await begun(world, "dnd")
    assert "Wren" in await world.say(world.ann, "sheet list")
    await thumb.send(await thumb.tap("STR"), STR="16")
    await world.restart()
    await world.run(world.ann, "start")
    assert "STR **16**" in text(await world.click(world.ann, "Finish Wren"))


async def test_a_refused_form_comes_back_as_it_was_filled_in(world):
    thumb = await begun(world, "dnd")
    refused = await thumb.send(await thumb.tap("STR"), STR="16", DEX="1(")
    assert "STR **10**" in await world.card(world.ann)
    form = await thumb.tap("Fix it", refused.response)
    assert (boxes(form)["STR"], boxes(form)["DEX"]) == ("16", "1(")
    await thumb.send(form, DEX="99")
    assert "`DEX` is usually 3 to 30" in thumb.holding(refused.response).text
    assert "STR **16**" in await world.card(world.ann)


async def test_a_weapon_whose_roll_is_refused_is_not_added(world):
    thumb = await begun(world, "freeform")
    refused = await thumb.send(await thumb.tap("Weapon"), name="Axe", damage="1d8+")
    assert labels(refused.response)[-1] == "Fix it"
    assert "Axe" not in await world.card(world.ann)


async def test_every_skill_of_a_long_list_can_be_reached(world):
    thumb = await begun(world, "coc")
    await thumb.pick("Skills", "More")
    await thumb.send(await thumb.pick("Skills", "Track"), Track="45")
    assert "Track **45**" in await world.card(world.ann)


async def test_the_game_and_the_name_are_asked_for_and_what_was_typed_is_kept(world):
    await world.run(world.ann, "sheet new", name="Ann: the Bold")
    assert "**Ann: the Bold** · Fate" in text(await world.pick(world.ann, "Fate"))
    asked = await world.run(world.bob, "sheet new", game="2d6", values="AGI 2")
    await Thumb(world, world.bob).send(asked, name="Brand")
    assert "AGI **2**" in await world.card(world.bob, "Brand")
    assert "Add `game`" in await world.say(world.gm, "sheet new", name="Cy", values="AGI 2")


async def test_the_games_own_creation_fills_the_begun_sheet_and_keeps_its_gains(world):
    await world.name_gm()
    thumb = await begun(world, "2d6")
    await world.run(world.gm, "2d6 xp award", amount=5, character="Wren")
    await world.run(world.ann, "item", name="Rope")
    form, stale = [await thumb.tap("Choose the numbers") for _ in range(2)]
    await thumb.send(form, stats="STR 1\nTOU 2", cost="20", weapon=["Sword"])
    assert (thumb.text + text(world.last())).count("TOU **2**") == 1
    card = await world.card(world.ann)
    assert all(part in card for part in ("HP **12/12**", "XP **34**", "Rope", "Sword"))
    assert (await world.say(world.ann, "sheet list")).count("Wren") == 1
    assert "has stats already" in text(await thumb.send(stale))

    await world.run(world.ann, "undo")
    card = await world.card(world.ann)
    assert all(part in card for part in ("HP **10/10**", "XP **55**", "Rope"))


async def test_bodgers_form_takes_a_template_and_offers_its_points(world):
    thumb = await begun(world, "bodgers")
    world.dice.load(*(4, 5) * 12)
    await thumb.send(await thumb.tap("Choose the numbers"), sex=["man"], template=["Nomad"])
    assert all(part in text(world.last()) for part in ("STR **6**", "**49**"))
    await thumb.tap("Improve")
    assert thumb.menu("Skills")


async def test_only_whoever_controls_the_sheet_can_go_on(world):
    thumb = await begun(world, "dnd")
    form = await thumb.tap("STR")
    await world.run(world.ann, "sheet give", player=world.bob)
    await thumb.send(form, STR="3")
    await thumb.tap("Use the sample")
    assert "STR **10**" in await world.card(world.bob, "Wren")


async def test_the_sample_never_replaces_stats(world):
    thumb = await begun(world, "dnd")
    await world.run(world.ann, "sheet set", values="STR 3")
    assert "has stats already" in text(await thumb.tap("Use the sample"))


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("play", {}),
        ("roll", {"expression": "notice"}),
        ("2d6 check", {"skill": "Notice"}),
        ("damage", {"amount": "1"}),
        ("sheet show", {}),
        ("sheet list", {}),
        ("sheet export", {"all": True}),
    ],
)
async def test_having_no_character_offers_to_make_one(world, command, options):
    await world.run(world.admin, "setup game", game="2d6")
    await world.run(world.ann, command, **options)
    assert boxes(await world.click(world.ann, "Make a character")) == {"name": ""}


@pytest.mark.parametrize(
    ("command", "options", "label"), [("pad", {}, "Notice"), ("ask", {"roll": "Notice"}, "Roll")]
)
async def test_so_does_a_tap_on_a_pad_or_an_ask(world, command, options, label):
    await world.name_gm()
    await world.run(world.admin, "setup game", game="2d6")
    await world.run(world.gm, command, **options)
    assert "Make a character" in labels((await world.click(world.ann, label)).response)


async def test_a_misspelt_macro_is_still_offered_first(world):
    await world.run(world.ann, "macro save", name="sneak", expression="d6", scope="player")
    await world.ann.send(world.channel, "[[2d6+snaek]] and [[2d6+snaek]]")
    assert labels(world.last()) == ["sneak", "Make a character"]


async def test_an_inline_roll_offers_to_make_one(world):
    await world.ann.send(world.channel, "[[2d6+notice]]")
    assert "Which game" in text(await world.click(world.ann, "Make a character"))
