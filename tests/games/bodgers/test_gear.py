"""Gear that lacks a number or a skill, takes both hands, or is knocked away."""

import re

import pytest

from tests.games.bodgers.harming import run
from tests.games.bodgers.test_melee import exchange
from tests.world import text


async def add(table, actor, name):
    await run(table, actor, "item", name=name)


@pytest.mark.parametrize(
    ("name", "command", "working"),
    [
        *((name, "shoot", "3 Missile, 4 Bow") for name in ("Longbow", "Shortbow")),
        *((name, "melee", "5 Melee, 6 Sword") for name in ("Scimitar", "Rapier", "Gladius")),
    ],
)
async def test_a_well_known_weapon_finds_its_skill(table, name, command, working):
    await table.item(table.ann, name, "damage 2")
    faces = [1] * (1 + (command == "melee"))
    assert working in await table.do(table.ann, command, *faces, target="1", weapon=name)


@pytest.mark.parametrize(("answer", "working"), [("Sword", "6 Sword"), ("None", "0 Widowmaker")])
async def test_a_weapon_with_no_fitting_skill_is_asked_about_once(table, answer, working):
    await table.item(table.ann, "Widowmaker", "damage 2")
    options = {"target": "1", "weapon": "Widowmaker"}
    assert "Which skill" in await table.do(table.ann, "melee", **options)
    assert working in await table.pick(table.ann, [answer], 1, 1)
    assert working in await table.do(table.ann, "melee", 1, 1, **options)


async def test_a_bare_weapon_is_asked_for_its_numbers(table):
    await add(table, table.ann, "Rapier, Longbow")
    assert "in a parry" in await table.do(table.ann, "melee", target="1", weapon="Rapier")
    assert "add to damage" in await table.pick(table.ann, ["1"])
    assert "[1] + 2 Rapier + 2 DM = **5**" in await table.pick(table.ann, ["2"], 4, 1, 1)
    await table.do(table.ann, "shoot", target="5", metres=45)
    assert "How many metres" in await table.pick(table.ann, ["2"])
    assert "− 2 range" in await table.pick(table.ann, ["20 m"], 1)


@pytest.mark.parametrize(
    ("name", "what"),
    [
        ("Leather armour", "armour"),
        ("Chainmail", "armour"),
        ("Leather", "armour"),
        ("Medium shield", "parry"),
    ],
)
async def test_a_defender_is_asked_what_their_gear_stops(table, name, what):
    await table.item(table.bob, "Spear", "parry 0")
    await add(table, table.bob, f"Leather bag, {name}")
    await table.do(table.ann, "melee", target="Jarang")
    assert f"Jarang's {name} stop" in await table.click(table.bob, "Fight")
    assert f"6 − 4 {what} = **2**" in await table.pick(table.bob, ["4"], 8, 6, 1)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("wound", {"damage": "3", "character": "Jarang"}),
        ("fire", {"strength": 3, "target": "Jarang"}),
        ("shoot", {"target": "Jarang", "character": "Harmast", "evades": False}),
        ("cast", {"spell": "Sunspear", "target": "Jarang", "character": "6"}),
    ],
)
async def test_whatever_meets_armour_asks_for_it(table, command, options):
    await add(table, table.bob, "Leather armour")
    assert "Leather armour stop?" in await table.do(table.gm, command, **options)


async def test_a_quick_npcs_numbers_speak_for_its_gear(table):
    await table.world.make_npc("Broo", "bodgers", "Combat 5, Damage 3, Parry 2, Armour 1")
    await run(table, table.gm, "item", name="Club, Chainmail, Shield", character="Broo")
    assert "No hit" in await table.do(table.ann, "melee", 1, 1, target="Broo")


async def test_a_stowed_weapon_or_a_bow_is_not_swung(table):
    assert "no use in melee" in await table.refused(table.ann, "melee", target="1", weapon="Bow")
    await table.item(table.ann, "Broadsword", "stowed")
    for name in "Broadsword", "Sword":
        assert "stowed" in await table.refused(table.ann, "melee", target="1", weapon=name)


async def test_a_greatsword_leaves_no_hand_for_a_shield(table):
    await table.item(table.ann, "Greatsword", "damage 6, parry 3")
    await table.item(table.ann, "Large shield", "parry 8")
    # Harmast's 10 parries Jarang's 12, whose damage is 6 + 3.
    shown = await exchange(table, 4, 8, 6, weapon="Greatsword")
    assert "Harmast: 9 − 3 parry" in shown
    assert "Greatsword takes both hands" in shown
    assert "Harmast: 9 − 8 parry" in await exchange(table, 4, 8, 6, weapon="Broadsword")
    for options in {"style": "double"}, {"second": "Large shield"}:
        assert "hands" in await table.refused(
            table.ann, "melee", target="1", weapon="Greatsword", **options
        )
    assert "hands" in await table.refused(table.ann, "melee", target="1", second="Greatsword")
    assert "hands" in await table.refused(table.ann, "stance", weapon="Greatsword", cover=True)
    assert "only one" in await table.refused(table.ann, "melee", target="1", second="Broadsword")


@pytest.mark.parametrize("name", ["2H Sword", "2-handed sword", "Two-handed sword"])
async def test_a_name_can_say_that_it_takes_both_hands(table, name):
    await table.item(table.ann, name, "damage 5")
    assert "both hands" in await table.refused(
        table.ann, "melee", target="1", weapon=name, style="double"
    )


@pytest.mark.parametrize("effect", ["Disarm", "Break"])
@pytest.mark.parametrize(("values", "item"), [("", ""), (", Spear 4", ""), ("", "Club")])
async def test_a_quick_npc_that_loses_its_weapon_fights_unarmed(table, effect, values, item):
    await table.world.make_npc("Broo", "bodgers", f"Combat 4, HP 60, Damage 4, Parry 2{values}")
    if item:
        await run(table, table.gm, "item", name=item, character="Broo")
    await table.do(table.ann, "melee", 9, 0, 1, target="Broo")
    # 13 damage is over STR 5 + DEX 5 + parry 2, and over 5 times 2.
    await table.pick(table.ann, [effect], 8)
    await table.apply()
    await table.do(table.ann, "melee", 1, 8, 3, target="Broo")
    details = text(await table.world.click(table.gm, "GM's view"))
    assert "avg(4 Melee, 0 Unarmed) = **10**" in details
    assert "Harmast: **3** damage" in details
    assert "fights unarmed" not in table.public


async def test_a_weapon_is_picked_up_as_the_reply_says(table):
    await table.world.make_npc("Broo", "bodgers", "Combat 4")
    await table.do(table.ann, "melee", 9, 0, 1, target="Broo")
    await table.pick(table.ann, ["Disarm"], 8)
    await table.apply()
    details = text(await table.world.click(table.gm, "GM's view"))
    assert "`/effect name:Disarmed end:True character:Broo`" in details
    await run(table, table.gm, "effect", name="Disarmed", end=True, character="Broo")
    assert "Broo = **5**" in await table.do(table.ann, "melee", 1, 1, target="Broo")


async def test_a_gms_own_disarmed_effect_counts(table):
    await run(table, table.ann, "effect", name="Disarmed")
    assert "0 Unarmed" in await table.do(table.ann, "melee", 1, 1, target="1")


async def test_the_one_line_character_of_help_can_be_played(table):
    await run(table, table.world.admin, "setup game", game="bodgers")
    admin = table.world.admin
    line = re.search(
        r"/sheet new name:(.+) game:(.+) values:(.+)`", await table.world.help(admin, "BODGERS")
    )
    await table.world.make(admin, *line.groups())
    shown = await table.do(admin, "melee", 4, 1, 3, target="1")
    assert "Foe: **5** damage" in shown
    assert "`/item name:Sword character:Harmast`" in shown
    await run(table, admin, "item", name="Sword")
    await table.do(admin, "melee", target="1")
    await table.pick(admin, ["2"])
    assert "Foe: **8** damage" in await table.pick(admin, ["3"], 4, 1, 3)
    assert "Success" in await table.do(admin, "shoot", 5, 1, target="5")
    assert "Run **26 m**" in await table.do(admin, "move")
    assert "Spirit loses 1 MP" in await table.do(admin, "spirit", 5, 1, target="5")
