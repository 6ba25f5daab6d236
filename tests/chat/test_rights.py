"""Rights rest on choices, nobody redefines what another has set, and refusals are veiled."""

import json

import pytest

from tests.chat.test_counters_and_names import open_form
from tests.world import text


async def write_private_notes(world, actor, notes):
    opened, fields = await open_form(world, actor)
    await actor.submit_modal(opened, fields | {"private notes": notes})


async def test_another_tables_gm_has_rights_only_once_the_player_picks_the_character(world):
    there = {"channel": world.other_channel}
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel", **there)
    await world.make(world.ann, "Raven", "2d6")
    await write_private_notes(world, world.ann, "the heir")
    # Rolling there makes the bot guess at her character, which is no choice of hers.
    await world.run(world.ann, "roll", expression="d1", **there)
    assert "the heir" not in await world.say(world.gm, "sheet show", character="Raven", **there)
    for command, options in (("damage", {"amount": "1"}), ("sheet give", {"player": world.gm})):
        refusal = await world.say(world.gm, command, character="Raven", **options, **there)
        assert "picks it here with `/sheet use`" in refusal
    await world.run(world.ann, "sheet use", character="Raven", **there)
    assert "**9/10**" in await world.say(world.gm, "damage", amount="1", character="Raven", **there)


@pytest.mark.parametrize("route", ["button", "restore", "undo"])
async def test_a_character_given_away_by_another_can_always_be_taken_back(world, route):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6")
    await world.run(world.gm, "sheet give", player=world.gm, character="Raven")
    gift = world.last()
    await world.run(world.gm, "sheet give", player=world.bob, character="Raven")
    await world.run(world.bob, "damage", amount="1", character="Raven")
    await world.run(world.bob, "sheet delete", character="Raven")
    assert "`/sheet restore` takes it back" in await world.card(world.ann)
    if route == "button":
        await world.click(world.ann, "Undo", gift)
    elif route == "restore":
        await world.run(world.ann, "sheet restore")
    else:
        (change, *_) = await world.suggest(world.ann, "undo", "change")
        await world.run(world.ann, "undo", change=change)
    assert "HP 9 → **10/10**" in await world.say(world.ann, "heal", amount="1")
    await world.run(world.ann, "sheet give", player=world.bob)
    await world.run(world.bob, "damage", amount="1", character="Raven")
    assert "no deleted character" in await world.say(world.ann, "sheet restore")


async def test_erased_private_notes_do_not_follow_a_gift(world):
    await world.make(world.ann, "Raven", "2d6")
    await write_private_notes(world, world.ann, "the heir")
    await write_private_notes(world, world.ann, "")
    erasing, *_ = await world.suggest(world.ann, "undo", "change")
    await world.run(world.ann, "sheet give", player=world.bob)
    await world.run(world.bob, "undo", change=erasing)
    assert "the heir" not in await world.card(world.bob, "Raven")
    reader = world.bot.house.database.read(world.guild.id)
    assert "the heir" not in str(await reader.rows("SELECT * FROM revisions"))


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1")
    return world


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("macro save", {"name": "Difficult", "expression": "0"}),
        ("macro save", {"name": "Difficult", "expression": "0", "scope": "character"}),
        ("sheet set", {"values": '"Difficult" 0'}),
        ("item", {"name": "Difficult"}),
        ("item", {"name": "notice vs Difficult", "properties": "bonus 30"}),
    ],
)
@pytest.mark.parametrize(
    "asked", [{"roll": "notice", "target": "Difficult"}, {"roll": "notice vs Difficult"}]
)
async def test_a_players_names_do_not_change_the_gms_target(table, command, options, asked):
    await table.run(table.ann, command, **options)
    await table.run(table.gm, "ask", **asked)
    table.dice.load(1, 2)
    assert "**0 of 1** succeeded" in text(await table.click(table.ann, "Roll", table.last()))


@pytest.mark.parametrize("roll", ["d1+wits-2", "d1+wits-grit", "d1+wits+trap", "d1+wits-2 dis"])
async def test_the_gms_roll_means_what_it_meant_to_the_gm(table, roll):
    await table.make(table.ann, "Tam", "freeform", "Wits 5, Grit 2")
    for name in ("wits-2", "wits-grit", "trap"):
        await table.run(table.ann, "item", name=name, properties="bonus 30")
    await table.run(table.gm, "macro save", name="trap", expression="0-2")
    await table.run(table.gm, "ask", roll=roll)
    message = table.last()
    await table.run(table.gm, "macro delete", name="trap")
    await table.click(table.ann, "Roll", message)
    assert "**4**" in text(table.last())


async def test_an_opponent_rolls_what_the_challenger_set_and_is_shown_it_first(table):
    await table.run(table.bob, "macro save", name="guard", expression="d1+2")
    await table.run(table.ann, "macro save", name="guard", expression="d1+90")
    shown = await table.say(table.bob, "contest", roll="d1+5", opponent="Raven", against="guard")
    assert "guard is d1+2" in shown
    await table.click(table.ann, "Roll", table.last())
    assert "**bob** wins by **3**" in text(table.last())


async def test_the_gms_damage_and_order_of_play_are_the_gms(table):
    await table.run(table.ann, "macro save", name="fall", expression="0", scope="character")
    await table.run(table.gm, "macro save", name="fall", expression="4")
    assert "**6/10**" in await table.say(table.gm, "damage", amount="fall", character="Raven")
    await table.run(table.gm, "fight start", order="d1+fall")
    assert "**5**" in await table.say(table.ann, "fight join")


@pytest.mark.parametrize("secret", ["Melee (Vorpal Claw) = 1d4+1", "Armour = 1d4"])
async def test_a_refusal_quotes_nothing_of_a_hidden_sheet(table, secret):
    await table.make_npc("Ogre", "2d6", f"BOD 1, {secret}")
    await table.run(table.ann, "sheet set", values="Melee 40")
    answer = await table.say(table.ann, "2d6 attack", target="Ogre")
    assert not any(each in answer for each in ("Vorpal", "1d4", "Armour", "holds dice"))


async def test_a_refusal_about_ones_own_sheet_is_plain_beside_a_hidden_one(table):
    await table.make_npc("Ogre", "2d6", "BOD 1")
    assert "Axe" in await table.say(table.ann, "2d6 attack", target="Ogre", weapon="Axe")


async def test_apply_looks_the_same_whether_or_not_armour_stopped_the_blow(table):
    await table.run(table.ann, "sheet set", values="Melee 9")
    seen = []
    for armour in (0, 50):
        await table.make_npc("Ogre", "2d6", f"BOD 1, HP 40, Armour {armour}")
        table.dice.load(4, 4, 2, 3)
        await table.run(table.ann, "2d6 attack", target="Ogre")
        await table.click(table.gm, "Apply", table.last())
        seen.append(text(table.last()))
        await table.run(table.gm, "npc remove", character="Ogre")
    assert seen[0] == seen[1]
    assert "Ogre: applied" in seen[0]


async def test_a_hidden_casters_effect_does_not_tell_its_tier(table):
    seen = []
    for tier in (1, 3):
        await table.make_npc("Witch", "2d6", f"WIL {9 - tier}, Spellcasting 9")
        table.dice.load(5, 4, 1, 2, 3, 3)
        options = {
            "spell": "Binding (paralyse)",
            "level": tier,
            "target": "Raven",
            "character": "Witch",
        }
        await table.run(table.gm, "2d6 cast", **options)
        await table.click(table.ann, "Apply", table.last())
        shown = text(table.last()), await table.card(table.ann)
        exported = await table.run(table.ann, "sheet export", format="json")
        seen.append((shown, json.loads(await exported.response.attachments[0].read())))
        await table.run(table.ann, "undo")
        await table.run(table.gm, "npc remove", character="Witch")
    assert seen[0] == seen[1]
    assert "Paralysed" in seen[0][0][1]
