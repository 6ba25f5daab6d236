"""What becomes of sheets, rolls and waiting things when their game changes or goes."""

import pytest

from tests.hosting.stored import query
from tests.play.games.support import SAGA, assert_edda_is_whole, bring, make_edda
from tests.play.tables.support import file_of
from tests.tapping import Thumb
from tests.world import controls, text

BARE = 'key = "saga"\ntitle = "Saga II"\nsheet.stats = ["Grit"]\nrolls.test.roll = "d20+value"'


@pytest.fixture
async def card(world):
    await world.name_gm()
    await bring(world, SAGA)
    return await make_edda(world)


async def test_a_removed_games_sheets_are_freeform_and_whole(world, card):
    await assert_edda_is_whole(world)
    assert "1 sheet is now freeform" in await world.say(world.admin, "game remove", game="saga")
    await world.restart()
    assert "Freeform" in await assert_edda_is_whole(world)
    assert "game has changed" in await world.say(world.ann, "undo")
    await world.run(world.admin, "undo")
    assert await world.card(world.ann) == card


async def test_play_goes_on_while_the_game_is_away_and_is_kept_when_it_returns(world, card):
    await world.run(world.admin, "game remove", game="saga")
    assert "HP 7 → **11/11**" in await world.say(world.ann, "rest")
    await world.run(world.ann, "damage", amount="1")
    await world.run(world.ann, "sheet set", values="Swim 4")
    await world.run(world.ann, "sheet entry", kind="oaths", name="Go home")
    assert "1 sheet would play by it" in await bring(world, SAGA)
    await world.run(world.ann, "sheet set", values="Wits = 18")
    card = await world.card(world.ann)
    for part in ("HP **10/11**", "Doom **2/6**", "Swim **4**", "Go home", "Guard **15**"):
        assert part in card, card
    assert "✎" not in card


async def test_a_version_that_drops_everything_loses_nothing(world, card):
    assert "No longer on a new sheet: HP, Doom, Luck, Might" in await bring(world, BARE)
    card_now = await world.card(world.ann)
    for part in ("HP **7/11**", "Doom **2/6**", "Luck **2**", "Guard **13**", "Nerve **3**", "Ulf"):
        assert part in card_now
    await world.run(world.admin, "undo")
    assert await world.card(world.ann) == card


async def test_a_version_that_changes_defaults_names_and_counters(world, card):
    await world.make(world.bob, "Bo", "saga")
    await world.run(world.bob, "sheet delete")
    changed = (
        SAGA.replace("Might = 10, Wits = 10", "Brawn = 8, Wits = 8")
        .replace('Strength = "Might"', 'Might = "Brawn"')
        .replace("score Strength", "score Brawn")
        .replace("8+Might", "10+Brawn")
        .replace("start = 3", "start = 1")
        .replace("10+Wits", "Nerve+9")
        .replace("Guard =", "Nerve = 0, Guard =")
    )
    await bring(world, changed)
    card = await world.card(world.ann)
    for part in ("Brawn **16**", "HP **9/13**", "Luck **2**", "Guard **13**", "`d8+Brawn`"):
        assert part in card, card
    await world.run(world.bob, "sheet restore")
    card = await world.card(world.bob)
    for part in ("Brawn **10**", "Wits **10**", "Luck **3**"):
        assert part in card, card


async def test_a_formula_that_a_new_version_makes_circular_keeps_its_result(world, card):
    await world.run(world.ann, "sheet set", values="Swim = Guard-5")
    await bring(world, SAGA.replace("10+Wits", "10+Swim"))
    assert "Swim **" in await world.card(world.ann)
    await world.run(world.ann, "sheet set", values="Might = 18")
    assert "Might **18**" in await world.card(world.ann)


async def test_a_games_formula_that_fails_on_one_sheet_spoils_nothing_else(world, card):
    await bring(world, SAGA.replace("10+Wits", "10/(Wits-2)").replace("8+Might", "9/(3-Might)"))
    assert "Guard **13**" in await world.card(world.ann)
    await world.make(world.bob, "Bo", "saga", "Might 16, Wits 14")
    assert "Guard ⚠" in await world.card(world.bob)
    assert "by zero" in await world.say(world.bob, "roll", expression="d6+Guard")
    assert "Bo" in (await Thumb(world, world.bob).open()).text
    assert "Bo" in await world.say(world.bob, "party")
    exported = await world.run(world.bob, "sheet export", format="text")
    assert "Wits: 14" in (await file_of(exported)).decode()
    await world.run(world.admin, "undo")
    assert await world.card(world.ann) == card


@pytest.mark.parametrize("form", ["json", "csv", "text"])
async def test_an_export_is_whole_with_or_without_its_game(world, card, form):
    exported = await world.run(world.ann, "sheet export", format=form)
    file = f"edda.{form.replace('text', 'txt')}", await file_of(exported)

    await world.populate(world.env)
    said = await world.say(world.ann, "sheet import", file=file)
    assert "no game `saga`" in said
    assert "left out" not in said
    await assert_edda_is_whole(world)

    await world.populate(world.env)
    await bring(world, SAGA)
    await world.run(world.ann, "sheet import", file=file)
    again = await assert_edda_is_whole(world)
    assert "Saga" in again
    assert form != "json" or again == card


async def test_a_freeform_sheet_moves_to_a_game_and_back(world):
    values = (
        "Strength 16, DEX 14, Hit Points 7/12, Inspiration 1, AC 12, Axe = d8+Strength, Gold 30"
    )
    await world.make(world.ann, "Tam", "freeform", values)
    before = await world.card(world.ann)
    assert "Only the owner" in await world.say(world.bob, "sheet move", game="dnd", character="Tam")
    assert "moved to `dnd`" in await world.say(world.ann, "sheet move", game="dnd")
    card = await world.card(world.ann)
    for part in (
        "STR **16** (+3)",
        "HP **7/12**",
        "Inspiration **1/1**",
        "AC **12**",
        "Gold **30**",
        "`d8+score STR`",
    ):
        assert part in card, card
    await world.run(world.ann, "undo")
    assert sorted((await world.card(world.ann)).split()) == sorted(before.split())
    await world.click(world.ann, "Redo", world.channel.history(viewer=world.ann)[-2])
    await world.restart()
    assert sorted((await world.card(world.ann)).split()) == sorted(card.split())


async def test_a_move_is_undone_after_later_changes(world):
    await world.make(world.ann, "Tam", "freeform", "Cool 2, HP 12/12")
    await world.run(world.ann, "sheet move", game="pbta")
    ((move,),) = query(world.database, "SELECT max(id) FROM deeds")
    await world.run(world.ann, "track", name="Harm", change="+2")
    await world.run(world.ann, "undo", change=f"#{move}")
    card = await world.card(world.ann)
    for part in ("Freeform", "Harm **2/6**", "HP **12/12**", "Cool **2**"):
        assert part in card


async def test_moves_to_and_from_a_built_in_game(world, card):
    assert "no place for `Oaths`" in await world.say(world.ann, "sheet move", game="2d6")
    await world.make(world.bob, "Bo", "freeform", "STR 3, AGI 2, Stealth 1")
    await world.run(world.bob, "sheet move", game="2d6")
    world.dice.load(3, 4)
    assert "**10**" in await world.say(world.bob, "roll", expression="str")
    assert "Make a new sheet" in await world.say(world.bob, "sheet move", game="saga")


@pytest.mark.parametrize("version", [None, BARE], ids=["removed", "replaced"])
async def test_old_rolls_show_and_nothing_that_waits_breaks(world, card, version):
    await world.run(world.admin, "setup game", game="saga")
    await world.make_npc("Troll", "saga", "Might 18")
    world.dice.load(6, 6)
    await world.run(world.ann, "roll", expression="might vs 9")
    world.dice.fair()
    await world.run(world.gm, "ask", roll="saga Wits", target="8")
    await world.run(world.gm, "ask", roll="Sneak", target="8")
    await world.run(world.ann, "contest", roll="Might", opponent="Troll")
    await world.run(world.gm, "fight start", characters="Troll, Edda")
    await world.run(world.ann, "pad")
    await Thumb(world, world.ann).open()
    await Thumb(world, world.gm).open(character="Troll")

    if version:
        await bring(world, version)
    else:
        await world.run(world.admin, "game remove", game="saga")
    assert "triumph" in (await world.say(world.bob, "history")).lower()
    assert "Round" in await world.say(world.gm, "fight next")
    # The `world` fixture fails on any error that is not a refusal.
    for actor in (world.ann, world.gm):
        for old in world.channel.history(viewer=actor):
            for control in controls(old):
                now = next(it for it in world.channel.history(viewer=actor) if it.id == old.id)
                is_left = control in controls(now) and not control.get("disabled")
                if not is_left or control["custom_id"].startswith("undo"):
                    continue
                if "options" in control:
                    values = [control["options"][0]["value"]]
                    result = await actor.select(now, values, custom_id=control["custom_id"])
                else:
                    result = await actor.click(now, custom_id=control["custom_id"])
                assert "went wrong" not in text(result)
