"""Who may cast, what a casting costs, and what it must get through."""

import pytest

from tests.games.bodgers.test_magic import knowing
from tests.world import labels, text


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("cast", {"spell": "Light"}),
        ("cast", {"spell": "Heal"}),
        ("ritual", {"kind": "ceremony"}),
        ("grimoire", {"book": "5"}),
        ("research", {"skill": "Climb"}),
        ("train", {"skill": "Climb", "teacher": "9"}),
        ("spirit", {"target": "5"}),
        ("spell use", {}),
    ],
)
async def test_the_unconscious_do_nothing_until_a_gm_allows_it(table, command, options):
    await knowing(table, "Light", "Heal", "Glue")
    await table.do(table.bob, "cast", spell="Glue")
    await table.wound(table.bob, 5, "head")
    assert "Jarang is unconscious" in await table.refused(table.bob, command, **options)
    await table.world.click(table.bob, "Allow it")
    await table.click(table.gm, "Allow it")
    table.world.dice.fair()
    assert "**" in await table.world.say(table.bob, f"bodgers {command}", **options)


async def test_the_unconscious_teach_nobody(table):
    await table.wound(table.bob, 5, "head")
    assert "unconscious" in await table.refused(table.ann, "train", skill="Climb", teacher="Jarang")


async def test_a_chest_wound_leaves_the_rolls_for_healing_oneself(table):
    await knowing(table, "Treat Wounds")
    await table.wound(table.bob, 5, "chest")
    shown = await table.do(table.bob, "cast", 2, 4, spell="Treat Wounds", disturbed=True)
    assert "MP 8 → **2/8**" in shown
    assert "Allowed" not in await table.card(table.bob)


async def test_the_unconscious_resist_a_spell_in_full(table):
    await knowing(table, "Befuddle")
    await table.wound(table.ann, 5, "head")
    shown = await table.do(table.bob, "cast", 1, 4, spell="Befuddle", target="Harmast")
    assert "**Harmast resists.**" in shown


async def test_only_the_targets_side_waives_resistance(table):
    await knowing(table, "Disruption")
    await table.do(table.bob, "cast", spell="Disruption", target="Harmast", resisted=False)
    assert "someone else's" in text(await table.world.click(table.bob, "Accept it"))
    await table.click(table.ann, "Accept it")
    assert "MP **8/8**" in await table.card(table.bob)
    shown = await table.click(table.bob, "Cast", 6)
    assert "✓ Jarang: MP 8 → **7/8**" in shown
    assert "Harmast: **2** damage" in shown

    await table.do(table.bob, "cast", spell="Disruption", target="Harmast", resisted=False)
    await table.click(table.ann, "Resist")
    assert "**Harmast resists.**" in await table.click(table.bob, "Cast", 1, 4)


@pytest.mark.parametrize(
    ("ward", "faces", "expected"),
    [
        ("Countermagic", (), "no effect"),
        ("Absorption", (), "no effect"),
        ("Reflection", (6,), "Jarang: **2** damage"),
    ],
)
async def test_wards_hold_for_a_willing_target(table, ward, faces, expected):
    await knowing(table, "Disruption")
    await table.learn(table.ann, ward)
    await table.do(table.ann, "cast", spell=ward)
    await table.do(table.bob, "cast", spell="Disruption", target="Harmast", resisted=False)
    assert expected in await table.click(table.gm, "Accept it", *faces)


async def test_an_npcs_resistance_is_its_gms_to_waive(table):
    await knowing(table, "Befuddle")
    await table.world.make_npc("Broo", "bodgers", "Combat 5")
    await table.do(table.bob, "cast", spell="Befuddle", target="Broo", resisted=False)
    assert "someone else's" in text(await table.world.click(table.bob, "Accept it"))
    assert "**Broo resists.**" in await table.click(table.gm, "Resist", 1, 5)


async def test_shield_adds_to_countermagic(table):
    await knowing(table, ("Slow", 2))
    for ward in "Shield", "Countermagic":
        await table.learn(table.ann, ward)
        await table.do(table.ann, "cast", spell=ward)
    assert "no effect" in await table.do(table.bob, "cast", spell="Slow", target="Harmast")


async def test_a_weaker_curse_does_not_lift_a_stronger(table):
    await knowing(table, ("Slow", 3))
    await table.do(table.bob, "cast", 1, 1, spell="Slow", target="Harmast")
    await table.apply()
    await table.do(table.bob, "cast", 1, 1, spell="Slow", target="Harmast", points=1)
    assert "Apply" not in table.buttons
    assert "Speed −30" in await table.card(table.ann)


@pytest.mark.parametrize(
    ("spell", "points", "command", "faces", "damage"),
    [
        # Damage 4 is the weapon's own, the DM is 0, and the damage die shows 1.
        ("Fireblade", 2, "melee", (5, 1, 1), 1 + 6),
        ("Firearrow", 1, "shoot", (5, 1), 1 + 6),
        ("Ironhand", 2, "melee", (3, 1, 1), 1 + 4 + 2),
        ("Bladesharp", 2, "melee", (3, 1, 1), 1 + 4 + 2),
        ("True Sword", 1, "melee", (5, 1, 1), 9 + 4),
        ("Ironhand", 2, "shoot", (5, 1), 1 + 4),
        ("Speedart", 1, "melee", (5, 1, 1), 1 + 4),
    ],
)
async def test_weapon_spells_on_a_quick_npc(table, spell, points, command, faces, damage):
    await table.world.make_npc("Broo", "bodgers", "Combat 5, Damage 4")
    await table.do(table.gm, "cast", spell=spell, points=points, character="Broo")
    shown = await table.do(table.gm, command, *faces, character="Broo", target="1")
    assert "= **10**" in shown
    assert f"= **{damage}**" in shown.partition("Damage")[2]


async def test_fireblade_leaves_a_bonus_on_top_of_a_real_weapon(table):
    await knowing(table, "Fireblade")
    await table.set(table.bob, "Damage 1")
    await table.do(table.bob, "cast", spell="Fireblade")
    assert "+ 1 Damage = **9**" in await table.do(table.bob, "melee", 6, 1, 1, target="1")


@pytest.mark.parametrize(
    ("options", "faces", "left"),
    [
        ({}, (), 7),
        ({"points": 1, "duration": 1}, (), 7),
        ({"points": 2, "duration": 1}, (4,), 5),
        ({"points": 1, "duration": 2}, (1,), 5),
    ],
)
async def test_a_manipulation_of_one_is_free(table, options, faces, left):
    await knowing(table, "Haste")
    assert f"**{left}/8**" in await table.do(table.bob, "cast", *faces, spell="Haste", **options)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"spell": "Regenerate", "points": 4, "duration": 10}, "`duration` of 11"),
        ({"spell": "Regenerate", "points": 4, "duration": 12, "late": True}, "`duration` of 13"),
        ({"spell": "Venom", "target": "Harmast", "duration": 2}, "over at once"),
        ({"spell": "Ironhand", "on": "Spear"}, "fists"),
        ({"spell": "Ironhand", "wider": 1}, "Only Holdfast"),
        ({"spell": "Form/Set Lance", "target": "Harmast"}, "Cast that first"),
    ],
)
async def test_mp_is_not_spent_for_nothing(table, options, expected):
    await knowing(table, "Regenerate", "Venom", "Ironhand", "Form/Set Water")
    await table.set(table.bob, "MP 40")
    await table.wound(table.bob, 5, "left lower leg")
    assert expected in await table.refused(table.bob, "cast", **options)


async def test_a_lance_is_no_more_than_is_shaped(table):
    await knowing(table, "Form/Set Water")
    await table.do(table.bob, "cast", 4, spell="Form/Set", points=2)
    options = {"spell": "Form/Set Lance", "target": "Harmast"}
    assert "intensity 3" in await table.refused(table.bob, "cast", points=3, **options)
    shown = await table.do(table.bob, "cast", 8, 1, 1, points=2, **options)
    assert "Harmast: **5** damage" in shown
    assert "MP 5 → **3/8**" in shown


async def test_what_regenerate_does_not_restore_is_lost(table):
    """One week at intensity 4 restores 4 of the 7, so 3 of Harmast's 12 HP are gone."""
    await knowing(table, "Regenerate")
    await table.set(table.bob, "MP 40")
    await table.wound(table.ann, 7, "left lower leg")
    await table.do(table.bob, "cast", 4, spell="Regenerate", target="Harmast", duration=11)
    await table.apply(table.ann)
    assert "HP **9/9**" in await table.card(table.ann)


async def test_points_default_to_what_the_job_takes(table):
    await knowing(table, "Fly", ("Repair", 3))
    await table.item(table.bob, "Spear", "broken")
    assert "MP 8 → **7/8**" in await table.do(table.bob, "cast", spell="Repair")
    assert "casts **Fly 6**" in await table.do(table.bob, "cast", 4, spell="Fly")


async def test_the_default_tells_nothing_of_a_hidden_target(table):
    await knowing(table, "Fly")
    await table.world.make_npc("Imp", "bodgers", "Combat 5, SIZ 3")
    assert "casts **Fly 1**" in await table.do(table.bob, "cast", spell="Fly", target="Imp")


async def test_dispelling_does_not_tell_the_points_of_a_hidden_npcs_spell(table):
    await knowing(table, "Dispel Magic", "Neutralize Magic")
    await table.world.make_npc("Witch", "bodgers", "Combat 5, MP 50")
    options = {"spell": "Countermagic", "points": 23, "target": "Jarang", "character": "Witch"}
    await table.do(table.gm, "cast", **options)
    await table.apply()
    dispelled = await table.do(table.bob, "cast", spell="Dispel Magic")
    neutralized = await table.do(table.bob, "cast", 1, 4, spell="Neutralize Magic")
    assert "Too weak." in dispelled
    assert "rolls **27**" in neutralized
    assert "23" not in dispelled + neutralized


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        # Jarang's 8 MP against 8.
        ((1, 2), "Nobody loses"),
        ((1, 6), "Nobody loses"),
        ((1, 7), "Jarang loses 1 MP"),
        ((1, 1), "Nobody loses"),
        ((8, 1), "Spirit loses 1 MP"),
    ],
)
async def test_spirit_block_only_defends(table, faces, expected):
    await knowing(table, "Spirit Block")
    await table.do(table.bob, "cast", spell="Spirit Block")
    assert expected in await table.do(table.bob, "spirit", *faces, target="8")


async def test_the_unconscious_meet_a_spirit_with_a_bare_die(table):
    await table.wound(table.ann, 5, "head")
    options = {"target": "Harmast"}
    assert "Harmast loses 2 MP" in await table.do(table.bob, "spirit", 5, 2, **options)
    assert "Nobody loses" in await table.do(table.bob, "spirit", 0, 7, 8, **options)
    assert labels(table.world.last()) == ["Again"]


async def test_suggestions_put_the_characters_own_first(table):
    await knowing(table, "Vigor", "Summon Ghost")
    suggest = table.world.suggest
    for command, option in ("learn", "spell"), ("improve", "spells"), ("ritual", "on"):
        assert (await suggest(table.bob, f"bodgers {command}", option))[0] == "Vigor"
    assert await suggest(table.bob, "bodgers ritual", "on") == ["Vigor", "Ghost", "Spear"]
    assert "Spear" in await suggest(table.bob, "bodgers improve", "skills", "sp")
    await table.wound(table.bob, 2, "head")
    assert await suggest(table.bob, "bodgers cast", "on") == ["Spear", "Wound 1"]
