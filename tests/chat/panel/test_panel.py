"""The panel, through the real bot: for every game, and for whoever may see it."""

import json

import pytest

from bot.games.shipped import SHIPPED
from tests.tapping import Thumb
from tests.world import labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1, AGI 2, Melee 1")
    await world.make(world.bob, "Brand", "2d6", "AGI 1")
    return world


@pytest.mark.parametrize("game", [*SHIPPED], ids=SHIPPED.by_key)
async def test_every_form_of_every_game_opens_and_its_first_roll_rolls(world, game):
    await world.make(world.ann, game.declared.sample[0], game.key, game.declared.sample[1])
    thumb = await Thumb(world, world.ann).open()
    await thumb.pick("🎲 Roll", "")
    assert labels(world.last())[0] == "Roll again"
    others = []
    if "More…" in labels(thumb.panel):
        await thumb.tap("More…")
        others = thumb.offered("What to do")
        await thumb.tap("◀ Back")
    for name in others:
        await thumb.tap("More…")
        await thumb.pick("What to do", name)
        assert f"**{name}" in thumb.text
        await thumb.tap("◀ Back")
    for screen in ("Roll with…", "Counters", "Gear", "Table"):
        await thumb.tap(screen)
        await thumb.tap("◀ Back")
    assert "Counters" in labels(thumb.panel)


async def test_the_chance_shows_before_the_dice_and_a_modifier_counts_once(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Roll with…")
    await thumb.pick("Roll", "Melee")
    await thumb.pick("Modifier", "+1")
    await thumb.pick("Target", "11")
    # 2d6 + 4 reaches 11 on 21 throws in 36.
    assert "58% to succeed" in thumb.text
    table.dice.load(3, 4)
    await thumb.tap("Roll")
    assert "= **11** vs 11" in text(table.last())
    await thumb.tap("Roll with…")
    assert thumb.picked == ["Roll: Melee 1"]


async def test_an_attack_shows_its_chance_unless_the_target_is_hidden(table):
    await table.make_npc("Ogre", "2d6", "BOD 3, MOV 2")
    await table.run(table.gm, "fight start", characters="Ogre")
    thumb = await Thumb(table, table.ann).open()
    await thumb.pick("🎯", "Brand")
    # 2d6 + 3 beats 2d6 + 1 when its dice are at most 1 behind: 861 ways in 1,296.
    assert "66% to win" in thumb.text
    await thumb.pick("Target", "Ogre")
    assert "%" not in thumb.text
    assert "🎲" not in thumb.text


async def test_a_hidden_npc_is_offered_once_it_has_acted_here(table):
    await table.make_npc("Cave Troll", "2d6", "BOD 3")
    thumb = await Thumb(table, table.ann).open()
    assert thumb.offered("🎯") == ["Brand"]
    assert "no character called" in await table.say(table.ann, "2d6 attack", target="troll")
    await table.run(table.gm, "2d6 attack", target="Brand", character="Cave Troll")
    await thumb.open()
    assert thumb.offered("🎯") == ["Cave Troll", "Brand"]
    assert "attacks **Cave Troll**" in await table.say(table.ann, "2d6 attack", target="troll")
    await table.run(table.gm, "sheet rename", character="Cave Troll", name="Prince in disguise")
    await thumb.open()
    assert thumb.offered("🎯") == ["Brand"]


async def test_it_keeps_up_with_the_sheet_and_outlasts_a_restart(table):
    thumb = await Thumb(table, table.ann).open()
    await table.run(table.gm, "damage", amount="3", character="Raven")
    await table.env.settle()
    assert "7/10" in thumb.text
    await thumb.pick("🎯", "Brand")
    await table.restart()
    await thumb.tap("Attack")
    assert "attacks **Brand**" in text(table.last())


async def test_an_outdated_panel_does_not_act_on_what_it_does_not_show(table):
    await table.make(table.gm, "Wren", "2d6")
    old = await Thumb(table, table.ann).open()
    await old.pick("🎯", "Brand")
    new = await Thumb(table, table.ann).open()
    await new.pick("🎯", "Wren")
    assert "nothing was done" in text(await old.tap("Attack"))
    assert not any("attacks" in text(each) for each in table.channel.history(viewer=table.bob))


async def test_every_tap_checks_rights_afresh(table):
    await table.make_npc("Ogre", "2d6", "BOD 3")
    await table.run(table.admin, "setup gm", who=table.bob)
    thumb = await Thumb(table, table.bob).open(character="Ogre")
    await table.run(table.admin, "setup gm", who=table.bob, remove=True)
    await thumb.tap("Counters")
    assert "not yours to see" in thumb.text
    await thumb.tap("◀ Back")
    assert thumb.offered("🎭") == ["Brand"]


async def test_a_long_sheet_and_a_crowded_fight_stay_within_reach(table):
    names = [f"Lore {chr(97 + n % 26)}{chr(97 + n // 26)}x" for n in range(480)]
    for at in range(0, len(names), 120):
        values = ", ".join(f'"{name}" 1' for name in names[at : at + 120])
        await table.run(table.ann, "sheet set", values=values)
    await table.run(table.gm, "fight start")
    for name in ("Rat", "Bat", "Cat"):
        await table.make_npc(name, "2d6", "BOD 0", count=20)
        await table.run(table.gm, "fight join", characters=name)
    thumb = await Thumb(table, table.ann).open()
    assert len(thumb.text) < 300
    for _ in range(2):
        await thumb.pick("🎯", "More…")
    await thumb.pick("🎯", "Cat 20")
    assert thumb.picked == ["Target: Cat 20"]
    await thumb.tap("◀ Back")
    await thumb.tap("Roll with…")
    await thumb.fill(await thumb.pick("Roll", "Type it"), typed=names[-1])
    assert names[-1].lower() in thumb.text.lower()
    await thumb.tap("Roll")
    assert names[-1].lower() in text(table.last()).lower()


async def test_a_written_games_options_are_in_its_form(world):
    await world.make(world.ann, "Edith", "coc", "Spot Hidden 50")
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Roll with…")
    await thumb.pick("Roll", "Spot Hidden")
    await thumb.pick("Bonus", "1")
    assert "**75% to succeed**\n-# `coc Spot Hidden bonus 1`" in thumb.text


async def test_a_gm_runs_a_fight_without_a_command(table):
    await table.run(table.admin, "setup game", game="2d6")
    gm = await Thumb(table, table.gm).open()
    await gm.fill(await gm.tap("Add an NPC"), name="Wolf", values="BOD 1, MOV 9", count="")
    table.dice.load(1, 1, 1, 1, 6, 6)
    await gm.pick("⚔️ Start", "Wolf")
    await gm.open_from(table.last(), "Act")
    assert "**Wolf** · ▶️ your turn" in gm.text
    await gm.pick("🎯", "Raven")
    table.dice.fair()
    await gm.tap("Attack")
    assert "**Wolf** attacks **Raven**" in text(table.last())
    assert "MOV" not in json.dumps([text(it) for it in table.channel.history(viewer=table.ann)])
    await gm.tap("Table")
    await gm.tap("End the fight")
    assert "The fight is over" in text(table.last())
    assert sum("The fight is over" in text(it) for it in table.channel.history()) == 1
    assert not any("Next" in labels(it) for it in table.channel.history())


async def test_gear_and_effects(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Gear")
    await thumb.fill(await thumb.tap("Add an item"), name="Axe", properties="damage 2", count="")
    await thumb.fill(await thumb.tap("Add an effect"), name="Hasted", modifiers="AGI +1", lasts="")
    assert "Axe" in thumb.text
    assert "Hasted" in thumb.text
    await thumb.pick("End an effect", "Hasted")
    assert "Hasted" not in thumb.text


async def test_a_pad_rolls_from_the_sheet_of_whoever_taps(table):
    await table.run(table.gm, "pad", rolls="Dodge: agi vs 9; d20")
    pad = table.last()
    await table.restart()
    for player, total in ((table.ann, 9), (table.bob, 8)):
        table.dice.load(3, 4)
        await table.click(player, "Dodge", pad)
        assert f"= **{total}** vs 9" in text(table.last())
    assert "**Brand**" in text(await table.click(table.bob, "My panel", pad))


async def test_a_pad_builds_dice_where_no_game_is_set(world):
    await world.run(world.ann, "pad")
    thumb = await Thumb(world, world.ann).open_from(world.last(), "Other dice…")
    for label in ("+d6", "+5", "+d6", "+d8", "−1"):
        await thumb.tap(label)
    world.dice.load(1, 2, 3)
    await thumb.tap("Roll")
    assert "`2d6+d8+4` [1, 2] + [3] + 4 = **10**" in text(world.last())
