"""Undo where it meets fights, maximums, gifts, several payers and changes that wait."""

import pytest

from tests.play.characters.test_counters_and_names import open_form
from tests.play.characters.test_undo import done, now
from tests.world import labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "TOU 1, WIL 3")
    await world.make(world.bob, "Brand", "2d6", "TOU 1, Melee 9")
    return world


async def test_a_round_does_not_end_an_effect_that_has_lost_its_duration(table):
    await table.run(table.ann, "effect", name="Bull", modifiers="STR +1")
    timing = await done(table, table.ann, "effect", name="Bull", lasts="3")
    await table.run(table.ann, "fight start", characters="Raven")
    await table.run(table.ann, "fight next")
    await table.click(table.ann, "Undo", timing)
    assert "Bull (STR +1)" in await table.card(table.ann)


async def test_a_round_that_was_taken_back_is_not_in_the_way(table):
    await table.run(table.ann, "effect", name="Bull", lasts="3")
    longer = await done(table, table.ann, "effect", name="Bull", lasts="5")
    await table.run(table.ann, "fight start", characters="Raven")
    tracker = table.last()
    await table.click(table.ann, "Next", tracker)
    await table.click(table.ann, "Back", now(table, tracker))
    await table.click(table.ann, "Undo", longer)
    assert "Bull (3 rounds)" in await table.card(table.ann)


@pytest.mark.parametrize("by_form", [False, True])
async def test_undoing_a_counters_first_maximum_gives_back_what_it_held(table, by_form):
    await table.run(table.ann, "track", name="Arrows", change="=0")
    if by_form:
        opened, fields = await open_form(table, table.ann)
        values = fields["values"].replace("Arrows = 0", "Arrows = 5/5")
        await table.ann.submit_modal(opened, fields | {"values": values})
    else:
        await table.run(table.ann, "sheet set", values="Arrows 5/5")
    await table.run(table.ann, "undo")
    assert "Arrows **0**" in await table.card(table.ann)
    await table.click(table.ann, "Redo", table.last())
    assert "Arrows **5/5**" in await table.card(table.ann)


async def test_a_change_that_is_undone_is_never_said_to_be_in_the_way(table):
    await table.make(table.bob, "Harmast", "bodgers", "CON 6, SIZ 6")
    first = await done(table, table.bob, "damage", amount="2")
    await table.run(table.bob, "heal", amount="2")
    second = await done(table, table.bob, "damage", amount="3")
    number, *_ = await table.suggest(table.bob, "undo", "change")
    await table.click(table.bob, "Undo", second)
    await table.click(table.bob, "Redo", now(table, second))
    assert f"`/undo change:{number}`" in text(await table.click(table.bob, "Undo", first))


@pytest.mark.parametrize("route", ["undo", "give"])
async def test_whoever_held_a_taken_character_has_no_claim_once_it_is_back(table, route):
    gift = await done(table, table.gm, "sheet give", player=table.bob, character="Raven")
    await table.run(table.bob, "damage", amount="1", character="Raven")
    if route == "undo":
        await table.click(table.gm, "Undo", gift)
    else:
        await table.run(table.gm, "sheet give", player=table.ann, character="Raven")
    assert "no deleted character" in await table.say(table.bob, "sheet restore")
    assert "Raven" in await table.say(table.ann, "sheet list")


async def test_a_take_back_that_is_undone_by_a_slip_can_be_made_again(table):
    gift = await done(table, table.gm, "sheet give", player=table.bob, character="Raven")
    assert "Taken back" in text(await table.click(table.ann, "Undo", gift))
    assert labels(now(table, gift)) == ["Taken back"]
    await table.run(table.ann, "undo")
    assert "Raven" in await table.say(table.bob, "sheet list")
    await table.click(table.ann, "Redo", table.last())
    assert "Raven" in await table.say(table.ann, "sheet list")
    assert "no deleted character" in await table.say(table.bob, "sheet restore")


async def test_damage_is_undone_across_a_rename_a_deletion_and_a_gift(table):
    damage = await done(table, table.ann, "damage", amount="3")
    await table.run(table.ann, "sheet rename", name="Crow")
    await table.run(table.ann, "sheet delete")
    await table.run(table.ann, "sheet restore")
    await table.run(table.ann, "sheet give", player=table.bob, character="Crow")
    assert "Only the owner" in text(await table.click(table.ann, "Undo", damage))
    await table.click(table.bob, "Undo", damage)
    assert "HP **11/11**" in await table.card(table.bob, "Crow")
    assert "Crow" in await table.say(table.bob, "sheet list")


@pytest.mark.parametrize("swapped", [False, True])
async def test_a_waiting_heal_falls_only_on_the_wound_that_it_was_rolled_for(table, swapped):
    await table.make(table.bob, "Harmast", "bodgers", "CON 6, SIZ 6, First Aid 9")
    older = await done(table, table.bob, "damage", amount="2")
    await table.click(table.bob, "Undo", older)
    treated = await done(table, table.bob, "damage", amount="3")
    table.dice.load(8)
    treatment = await done(table, table.bob, "bodgers treat", calm=True)
    await table.click(table.bob, "Undo", treated)
    await table.click(table.bob, "Redo", now(table, older if swapped else treated))
    await table.click(table.bob, "Apply", treatment)
    # The older wound's 2 untouched, or the treated one's 3 less 1.
    assert "Wound 1: 2" in await table.card(table.bob)


async def test_undoing_a_disruption_withdraws_its_wound(table):
    for actor, name in (table.ann, "Orlan"), (table.bob, "Harmast"):
        await table.make(actor, name, "bodgers", "CON 6, SIZ 6, POW 5, INT 5")
    await table.run(table.ann, "bodgers learn", spell="Disruption")
    table.dice.load(5, 1, 6)
    cast = await done(table, table.ann, "bodgers cast", spell="Disruption", target="Harmast")
    await table.run(table.ann, "undo")
    assert "withdrawn" in text(await table.click(table.bob, "Apply", cast))
    assert "MP **5/5**" in await table.card(table.ann)
    assert "HP **12/12**" in await table.card(table.bob)


async def inspired_attack(table):
    for actor, name in (table.ann, "Sera"), (table.bob, "Tor"):
        await table.make(actor, name, "empyrean", "Level 2")
        await table.run(actor, "sheet entry", kind="drive", name="Justice")
    return await done(table, table.ann, "empyrean attack", target="Tor", inspire=True)


async def test_undoing_inspiration_withdraws_the_attack(table):
    attack = await inspired_attack(table)
    await table.run(table.ann, "undo")
    assert "withdrawn" in text(await table.click(table.bob, "Force", attack))
    assert "Willpower **3/3**" in await table.card(table.ann)


async def test_two_payers_are_sent_to_the_gm_and_not_to_each_other(table):
    attack = await inspired_attack(table)
    await table.pick(table.bob, "Inspiration", message=attack)
    await table.click(table.bob, "Force", now(table, attack))
    for payer in table.ann, table.bob:
        assert (await table.say(payer, "undo")).endswith("not yours. Ask the GM.")
    await table.click(table.gm, "Undo all", now(table, attack))
    for payer in table.ann, table.bob:
        assert "Willpower **3/3**" in await table.card(payer)


async def test_a_deflect_and_its_damage_have_buttons_of_different_names(table):
    await table.run(table.ann, "2d6 learn", spell="Deflect", level=1, free=True)
    attack = await done(table, table.bob, "2d6 attack", target="Raven")
    table.dice.load(3, 4, 2, 3)
    await table.click(table.ann, "Deflect 1 · 3 EP", attack)
    await table.click(table.ann, "Apply", now(table, attack))
    assert labels(now(table, attack)) == ["Applied", "Undo Raven", "Undo all", "Again"]
    await table.click(table.ann, "Undo Raven", now(table, attack))
    card = await table.card(table.ann)
    assert "HP **11/11**" in card
    assert "EP **20/23**" in card
