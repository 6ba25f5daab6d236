"""What a wounded, severed or palsied limb takes away."""

import pytest

from tests.world import text

# Faces on the stand-in table.
LEG, STOMACH, SHIELD_ARM, WEAPON_ARM, HEAD = 2, 5, 7, 8, 9


async def sever(table, location):
    """Harmast's. His HP come back, and the limb does not."""
    await table.wound(table.ann, 9, location)
    await table.world.run(table.ann, "heal", amount="9")


async def palsy(table, face, target="Harmast"):
    await table.set(table.bob, "Intensity 6, MP 40")
    await table.do(table.bob, "learn", spell="Palsy")
    await table.do(table.bob, "cast", 8, 8, 1, face, spell="Palsy", target=target, points=2)
    await table.apply()


async def test_a_severed_weapon_arm_holds_no_weapon_until_it_is_mended(table):
    await sever(table, "weapon arm")
    for command, options in (
        ("melee", {"target": "1", "weapon": "Broadsword"}),
        ("shoot", {"target": "5"}),
        ("check", {"skill": "Sword"}),
        ("check", {"skill": "Climb"}),
    ):
        assert "the weapon arm is severed" in await table.refused(table.ann, command, **options)
    assert "avg(5 Melee, 0 Unarmed) = **4**" in await table.do(table.ann, "melee", 1, 1, target="1")
    await table.do(table.bob, "treat", 9, 1, patient="Harmast", skill="Physician")
    await table.apply()
    assert "6 Sword) = **7**" in await table.do(table.ann, "melee", 1, 1, target="1")


async def test_a_severed_shield_arm_draws_no_bow_and_holds_nothing(table):
    await table.item(table.ann, "Hoplite shield", "parry 6")
    await table.do(table.ann, "stance", style="fight", cover=True)
    await sever(table, "shield arm")
    assert "severed" in await table.refused(table.ann, "shoot", target="5")
    assert "two weapons" in await table.refused(table.ann, "melee", target="1", style="double")
    shown = await table.do(table.bob, "melee", 8, 1, 1, target="Harmast", modifier=2)
    assert "**groin**\nHarmast: **4** damage" in shown


async def test_nobody_evades_or_runs_on_one_leg(table):
    await sever(table, "left upper leg")
    assert "severed" in await table.refused(table.ann, "melee", target="1", style="evade")
    assert "Cannot run" in await table.do(table.ann, "move")
    await table.do(table.bob, "melee", target="Harmast")
    assert "Evade" not in table.buttons
    await table.do(table.ann, "stance", style="evade")
    assert "6 Sword" in await table.do(table.bob, "melee", 1, 1, target="Harmast")
    await table.set(table.bob, "Sling 8")
    assert "Jarang hits" in await table.do(table.bob, "shoot", 5, 1, target="Harmast")


@pytest.mark.parametrize(
    ("location", "command", "options", "faces", "total"),
    [
        # A wound of 6 is 2 over Harmast's major level.
        ("weapon arm", "check", {"skill": "Sword"}, (1,), 1 + 6 - 2),
        ("weapon arm", "melee", {"target": "1", "weapon": "Bite"}, (1, 1), 1 + 5),
        ("left upper leg", "melee", {"target": "1", "weapon": "Kick"}, (1, 1), 1 + 5 - 2),
        ("shield arm", "shoot", {"target": "5"}, (1,), 1 + 4 + 1 - 2),
        ("shield arm", "melee", {"target": "1", "second": "Dagger"}, (1, 1, 1), 1 + 5 - 2),
    ],
)
async def test_a_major_wound_hinders_what_uses_that_limb(
    table, location, command, options, faces, total
):
    await table.set(table.ann, "Bite 5, Kick 5, Dagger 5")
    await table.wound(table.ann, 6, location)
    assert f"= **{total}**" in await table.do(table.ann, command, *faces, **options)


async def test_the_unconscious_lift_nothing_but_still_roll_con(table):
    await table.wound(table.ann, 5, "head")
    assert "unconscious" in await table.refused(table.ann, "lift", kg=50)
    assert "= **7**" in await table.do(table.ann, "check", 1, skill="CON")


@pytest.mark.parametrize(
    ("face", "command", "options", "expected"),
    [
        (WEAPON_ARM, "check", {"skill": "Sword"}, "the weapon arm is palsied"),
        (SHIELD_ARM, "shoot", {"target": "5"}, "the shield arm is palsied"),
        (LEG, "move", {}, "the right upper leg is palsied"),
        (STOMACH, "move", {}, "unable to walk"),
        (HEAD, "melee", {"target": "1"}, "unconscious"),
    ],
)
async def test_palsy_stops_its_location(table, face, command, options, expected):
    await palsy(table, face)
    assert expected in await table.do(table.ann, command, **options)


async def test_palsies_add_up_and_end_with_their_time(table):
    await palsy(table, WEAPON_ARM)
    await palsy(table, LEG)
    for skill in "Sword", "Dance":
        assert "palsied" in await table.refused(table.ann, "check", skill=skill)
    await table.world.run(table.ann, "rest")
    assert "= **7**" in await table.do(table.ann, "check", 1, skill="Sword")


async def test_a_quick_npc_loses_its_weapon_with_its_arm_and_only_the_gm_is_told(table):
    await table.world.make_npc("Broo", "bodgers", "Combat 8, Damage 4, Parry 3")
    await palsy(table, WEAPON_ARM, "Broo")
    shown = await table.do(table.ann, "melee", 1, 6, 3, target="Broo")
    assert "Harmast: 3 damage" in shown.replace("*", "")
    assert "unarmed" not in shown.lower()
    details = text(await table.world.click(table.gm, "GM's view"))
    assert "avg(8 Melee, 0 Unarmed) = **10**" in details
