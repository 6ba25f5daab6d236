"""What playing at a phone's width turned up: cramped rows, cryptic menus and dead ends."""

from itertools import chain, product

import pytest

from bot.chat.panel.menus import in_rows
from bot.chat.runtime.messages.controls import status
from bot.core import workload
from tests.tapping import Thumb
from tests.world import components, controls, labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.run(world.admin, "setup game", game="2d6")
    await world.make(world.ann, "Raven", "2d6", "STR 1, AGI 2, WIL 3, Melee 1, Spellcasting 2")
    await world.make_npc("Rat", "2d6", "BOD 0, MOV 0", count=2)
    world.dice.load(6, 6, 3, 3, 1, 1)
    await world.run(world.gm, "fight start", characters="Rat", party=True)
    world.dice.fair()
    return world


def rows(message):
    found = (each["components"] for each in components(message) if each["type"] == 1)
    return [[each["label"] for each in row] for row in found if "label" in row[0]]


def trackers(world):
    return [each for each in world.channel.history(viewer=world.bob) if "Act" in labels(each)]


async def test_a_turn_is_ended_from_the_panel_which_brings_the_tracker_down(table):
    ann = await Thumb(table, table.ann).open()
    stale = await Thumb(table, table.ann).open()
    await ann.pick("🎲 Roll", "AGI")
    await ann.tap("End turn")
    assert [each.id for each in trackers(table)] == [table.last().id]
    assert "▶️ **Rat 1**" in text(table.last())
    assert not {"End turn", "Next turn"} & set(labels(ann.panel))
    await stale.tap("End turn")
    assert "▶️ **Rat 1**" in text(trackers(table)[0])
    assert "End turn" not in labels(stale.panel)

    gm = await Thumb(table, table.gm).open_from(table.last(), "Act")
    await gm.tap("End turn")
    assert "**Rat 2** · ▶️ your turn" in gm.text
    await gm.tap("End turn")
    assert "Round 2" in text(table.last())
    assert "The table" in gm.text
    assert "Next turn" in labels(gm.panel)


async def test_a_gm_deals_damage_and_clears_away_the_fallen(table):
    gm = await Thumb(table, table.gm).open()
    assert "Rat 2, Rat 1" in gm.text
    assert "either" in text(await gm.fill(await gm.pick("💥", "Rat 1"), damage="3", healing="3"))
    for damage, healing in (("5", ""), ("", "2"), ("7", "")):
        await gm.fill(await gm.pick("💥", "Rat 1"), damage=damage, healing=healing)
    assert "**0/10" in await table.card(table.gm, "Rat 1")
    assert not any("Rat 1** · HP" in text(it) for it in table.channel.history(viewer=table.ann))
    ann = await Thumb(table, table.ann).open()
    assert ann.offered("🎯") == ["Rat 2", "Rat 1"]
    await gm.pick("🎭", "Rat 1")
    await gm.tap("Gear")
    await gm.tap("Remove this NPC")
    assert gm.offered("🎭") == ["Rat 2"]
    await ann.tap("Gear")
    assert "Remove this NPC" not in labels(ann.panel)


async def test_a_form_for_damage_is_no_use_to_someone_who_has_stopped_being_gm(table):
    await table.run(table.admin, "setup gm", who=table.bob)
    bob = await Thumb(table, table.bob).open()
    form = await bob.pick("💥", "Rat 1")
    await table.run(table.admin, "setup gm", who=table.bob, remove=True)
    await bob.fill(form, damage="3", healing="")
    assert "10/10" in await table.card(table.gm, "Rat 1")


@pytest.mark.parametrize("mode", ["ask", "auto"])
async def test_a_player_deals_damage_in_a_game_with_no_attack(world, mode):
    await world.name_gm()
    await world.run(world.gm, "setup npcs", mode=mode)
    await world.make(world.ann, "Ilsa", "dnd", "HP 28/28")
    await world.make_npc("Orc", "dnd", "HP 15/15")
    await world.make_npc("Lurker", "dnd", "HP 15/15")
    await world.run(world.gm, "fight start", characters="Orc, Ilsa")
    ann = await Thumb(world, world.ann).open()
    assert ann.offered("💥") == ["Orc", "Ilsa"]
    said = text(await ann.fill(await ann.pick("💥", "Orc"), damage="7", healing=""))
    assert "/15" not in said
    assert "Counters" in labels(ann.panel)
    # No rule produced the amount, so it waits even where NPCs act alone.
    assert "**15/15" in await world.card(world.gm, "Orc")
    await world.click(world.gm, "Apply", world.last())
    assert "**8/15" in await world.card(world.gm, "Orc")


async def test_a_pick_says_what_it_is_for_once(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.pick("🎯", "Rat 2")
    await thumb.pick("Modifier", "+1")
    assert thumb.picked == ["Target: Rat 2", "Modifier: +1"]
    assert "Rat 2" not in thumb.text
    await thumb.tap("Options")
    assert "Target: **Rat 2**\nModifier: **+1**" in thumb.text.replace("\\", "")


async def test_a_prompt_is_not_cut_short_and_its_meaning_is_not_lost(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Check")
    assert "⚠" not in thumb.text
    assert all(len(each.get("placeholder", "")) <= 34 for each in controls(thumb.panel))
    assert "such as Challenging" in thumb.menu("DC…")["options"][-1]["description"]
    await table.make(table.bob, "Harmast", "bodgers")
    thumb = await Thumb(table, table.bob).open()
    await thumb.tap("Cast")
    assert "**Spell** has nothing to pick from yet" in thumb.text


async def test_buttons_are_in_rows_that_fit(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.pick("🎯", "Rat 2")
    await thumb.tap("Attack")
    assert rows(thumb.panel) == [
        ["↻ Attack · Rat 2", "End turn"],
        ["Cast", "Check", "Roll with…", "More…"],
        ["Counters", "Gear", "Party", "Table"],
    ]
    await table.run(table.ann, "pad")
    assert rows(table.last())[0] == ["Notice", "Athletics", "Resolve"]


async def test_spending_xp_is_not_offered_again(table):
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("More…")
    await thumb.pick("What to do", "Learn")
    await thumb.pick("Spell", "Fireball")
    await thumb.tap("Learn")
    assert thumb.offered("✨ Cast") == ["Fireball"]
    assert not any(each.startswith("↻") for each in labels(thumb.panel))


async def test_a_roll_with_no_dice_of_its_own_offers_dice_first(world):
    await world.make(world.ann, "Ilsa", "dnd", "STR 16")
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Damage")
    await thumb.pick("Roll", "STR", "2d6")
    world.dice.load(2, 5)
    await thumb.tap("Damage")
    assert "= **10**" in text(world.last())


async def test_a_weapons_macro_has_its_dice_doubled_by_a_critical(world):
    await world.make(world.ann, "Ilsa", "dnd", "STR 16")
    await world.run(
        world.ann, "macro save", name="Spear damage", expression="d6+STR", scope="character"
    )
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Damage")
    assert thumb.offered("Roll")[0] == "Spear damage"
    await thumb.pick("Roll", "Spear")
    await thumb.pick("Crit", "Yes")
    world.dice.load(2, 5)
    await thumb.tap("Damage")
    assert "↻ Damage · Spear damage · Crit" in labels(thumb.panel)
    assert "= **10**" in text(world.last())


async def test_a_derived_value_can_be_added_to_a_roll(world):
    await world.make(world.ann, "Ilsa", "dnd", "STR 16, Level 5")
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Attack")
    await thumb.pick("Roll", "STR", "More…")
    await thumb.pick("Roll", "Roll: STR", "Proficiency")
    world.dice.load(10)
    await thumb.tap("Attack")
    assert "= **16**" in text(world.last())


async def test_a_games_usual_npc_is_added_without_a_warning(world):
    await world.name_gm()
    await world.run(world.admin, "setup game", game="bodgers")
    gm = await Thumb(world, world.gm).open()
    added = await gm.fill(await gm.tap("Add an NPC"), name="Troll", values="HP 7", count="")
    assert not added.followups
    assert "NPCs: Troll" in gm.text


async def test_a_choice_whose_meaning_is_too_long_for_its_menu_has_it_above(world):
    await world.make(world.ann, "Seraphel", "empyrean", "Force 3")
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Attack")
    assert "-# Style: Force unless your weapon is ranged" in thumb.text


async def test_an_offered_experience_check_is_not_something_to_cancel_or_wait_for(world):
    await world.make(world.ann, "Harmast", "bodgers", "Climb 4")
    await world.run(world.ann, "bodgers check", skill="Climb")
    assert labels(world.last()) == ["Award Climb", "Again"]


async def test_none_of_a_long_list_of_usual_rolls_is_out_of_reach(world):
    await world.name_gm()
    await world.run(world.admin, "setup game", game="dnd")
    await world.make(world.ann, "Ilsa", "dnd", "DEX 14")
    await world.run(world.ann, "pad")
    pad = world.last()
    assert labels(pad)[:-2] == ["STR", "DEX", "CON", "INT", "WIS", "CHA"]
    world.dice.load(10)
    await world.pick(world.ann, "Stealth", message=pad)
    assert "= **12**" in text(world.last())
    gm = await Thumb(world, world.gm).open()
    await gm.pick("🎲 Ask", "More…")
    await gm.pick("🎲 Ask", "CHA save")
    assert "CHA save" in text(world.last())


async def test_a_panel_that_was_too_busy_to_draw_can_be_tried_again(table, monkeypatch):
    async def too_busy(job, when):
        raise workload.TooMuchWork

    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Gear")
    with monkeypatch.context() as patch:
        patch.setattr(workload, "off_loop", too_busy)
        await thumb.tap("◀ Back")
    await thumb.tap("Try again")
    assert "Counters" in labels(thumb.panel)


@pytest.mark.parametrize("most", [2, 3, 4])
def test_rows_keep_every_button_in_order_within_discords_limits(most):
    for sizes in product(range(6), repeat=3):
        if sum(sizes) <= 5 * most:
            groups = [
                [status("A long label" * n + str(at)) for n in range(size)]
                for at, size in enumerate(sizes)
            ]
            found = [row.buttons for row in in_rows(*groups, most=most)]
            assert len(found) <= most
            assert all(1 <= len(row) <= 5 for row in found)
            assert [*chain(*found)] == [*chain(*groups)]


async def test_actions_that_make_a_character_are_left_to_start(world):
    await world.make(world.ann, "Jar", "bodgers")
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("More…")
    assert "Improve" in thumb.offered("What to do")
    assert not {"Create", "Convert"} & {*thumb.offered("What to do")}
