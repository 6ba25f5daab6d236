"""Rights rest on choices, nobody redefines what another has set, and refusals are veiled."""

import json

import pytest

from tests.play.characters.test_counters_and_names import open_form
from tests.world import labels, text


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
    offer = await world.run(world.gm, "damage", amount="1", character="Raven", **there)
    for refusal in (
        text(await world.click(world.gm, "Apply", offer.response)),
        await world.say(world.gm, "sheet give", character="Raven", player=world.gm, **there),
    ):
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
    reader = world.bot.services.database.read(world.guild.id)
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


async def test_the_party_is_only_those_whose_gm_one_is(world):
    there = {"channel": world.other_channel}
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel", **there)
    await world.make(world.ann, "Raven", "freeform")
    await world.run(world.ann, "roll", expression="d1", **there)
    await world.run(world.bob, "sheet new", name="Brand", game="freeform", **there)
    await world.run(world.gm, "fight start", party=True, **there)
    tracker = await world.say(world.gm, "fight show", **there)
    assert "Brand" in tracker
    assert "Raven" not in tracker


@pytest.mark.parametrize(
    ("roll", "item", "total"),
    [
        ("d1+min(wits, 3)", "min(wits, 3)", 4),
        ("d1+wits/grit", "wits/grit", 4),
        ("d1+12-grit", "12-grit", 11),
        ("d1+3 bravely", "3 bravely", 4),
        ("d1+trap sprung", "trap sprung", 6),
    ],
)
async def test_no_item_swallows_a_part_of_the_gms_roll(table, roll, item, total):
    await table.make(table.ann, "Tam", "freeform", "Wits 6, Grit 2")
    await table.run(table.ann, "item", name=item, properties="bonus 30")
    await table.run(table.gm, "macro save", name="trap", expression="5")
    await table.run(table.gm, "ask", roll=roll)
    assert f"**{total}**" in text(await table.click(table.ann, "Roll", table.last()))


async def test_an_item_that_clouds_a_shortened_name_is_brought_to_the_gm(table):
    await table.make(table.ann, "Tam", "freeform", "Perception 8, Grit 2")
    await table.run(table.ann, "item", name="perc-grit", properties="bonus 30")
    assert "`perc` could be" in await table.say(table.gm, "ask", roll="d1+perc-grit")


async def test_the_gms_damage_is_the_gms_on_a_players_npc_too(table):
    await table.run(table.ann, "npc add", name="Hound", game="freeform", values="HP 9/9")
    await table.run(table.ann, "macro save", name="fall", expression="0", character="Hound")
    await table.run(table.ann, "item", name="3 fire", character="Hound")
    await table.run(table.gm, "macro save", name="fall", expression="4")
    assert "**5/9**" in await table.say(table.gm, "damage", amount="fall", character="Hound")
    assert "**2/9**" in await table.say(table.gm, "damage", amount="3 fire", character="Hound")


async def test_awkward_names_can_still_be_asked_for(table):
    await table.make(table.ann, "Tam", "freeform", '"Fire" 9, "Fire-eating" 2')
    for name in ("AK-47", "2H Spear"):
        await table.run(table.ann, "item", name=name, properties="bonus 2")
    await table.run(table.ann, "macro save", name="shoot", expression="d1+AK-47", character="Tam")
    assert 'Did you mean `"AK-47"`' in await table.say(table.gm, "ask", roll="d1+AK-47")
    assert (await table.run(table.gm, "ask", roll="d1+2H Spear")).ephemeral
    for roll in ("shoot", 'd1+"AK-47"', 'd1+"2H Spear"', "d1+fire-eating"):
        await table.run(table.gm, "ask", roll=roll)
        assert "**3**" in text(await table.click(table.ann, "Roll", table.last())), roll


async def test_a_card_rolls_its_own_line_whoever_picks_it(table):
    await table.run(table.ann, "sheet set", values='"Attack" = d1+5')
    await table.run(table.gm, "macro save", name="Attack", expression="d1+90")
    await table.run(table.gm, "sheet show", character="Raven")
    await table.pick(table.gm, "Attack")
    assert "**6**" in text(table.last())
    assert "Roll again" not in labels(table.last())


async def test_nothing_public_tells_whether_a_hidden_npc_paid(table):
    await table.make(table.ann, "Sera", "empyrean", "Level 2")
    await table.make_npc("Wolf", "empyrean", "Level 2")
    await table.run(table.gm, "sheet entry", kind="drive", name="Hunger", character="Wolf")
    seen = []
    for inspire in (False, True):
        await table.run(
            table.gm, "empyrean attack", target="Sera", character="Wolf", inspire=inspire
        )
        attack = table.last()
        seen.append((text(attack), labels(attack)))
    assert seen[0] == seen[1]
    await table.click(table.gm, "GM's view", attack)
    await table.click(table.gm, "Undo all")
    assert "Willpower **3/3**" in await table.card(table.gm, "Wolf")
    assert "withdrawn" in text(await table.click(table.ann, "Force", attack))
    await table.click(table.gm, "Redo", table.last())
    assert "Willpower **2/3**" in await table.card(table.gm, "Wolf")


async def test_only_the_gm_sees_how_long_a_hidden_casters_effect_lasts(table):
    await table.make_npc("Witch", "2d6", "WIL 5, Spellcasting 9")
    table.dice.load(5, 4, 1, 2, 3, 3)
    spell = {"spell": "Binding (paralyse)", "level": 3}
    await table.run(table.gm, "2d6 cast", target="Raven", character="Witch", **spell)
    await table.click(table.ann, "Apply", table.last())
    await table.run(table.gm, "fight start", party=True, order="1")
    tracker = table.last()
    assert text(tracker).endswith("Paralysed")
    assert "for the GM" in text(await table.click(table.ann, "GM's view", tracker))
    assert "Paralysed (" in text(await table.click(table.gm, "GM's view", tracker))


async def test_undo_tells_a_player_nothing_of_a_hidden_npc(table):
    await table.make_npc("Ogre", "2d6", "BOD 1, HP 77")
    await table.run(table.gm, "damage", amount="3", character="Raven, Ogre")
    number, *_ = await table.suggest(table.gm, "undo", "change")
    assert "Ogre" not in await table.say(table.ann, "undo", change=number)
    assert (await table.run(table.gm, "undo")).ephemeral
    told = [text(each) for each in table.channel.history(viewer=table.ann)]
    told.append(await table.say(table.ann, "sheet log"))
    assert not any("Ogre" in each or "/77" in each for each in told)
