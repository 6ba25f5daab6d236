"""Active spells lapse, and standing ones are tested."""

import pytest

from tests.games.bodgers.test_magic import knowing
from tests.world import text


async def flying(table, **options):
    """Jarang, whose CON is 5, casts Fly."""
    await knowing(table, "Fly")
    await table.do(table.bob, "cast", 4, spell="Fly", points=6, **options)


@pytest.mark.parametrize(("face", "stays"), [(7, True), (6, False)])
async def test_damage_takes_a_con_roll_less_the_damage(table, face, stays):
    await flying(table)
    shown = await table.do(table.bob, "wound", face, damage="2")
    assert f"5 CON − 2 damage = **{face + 3}**" in shown
    assert "flies" in await table.card(table.bob)
    await table.apply(table.bob)
    assert ("flies" in await table.card(table.bob)) == stays


@pytest.mark.parametrize(("face", "stays"), [(7, True), (6, False)])
@pytest.mark.parametrize(
    ("command", "options"), [("damage", {"amount": "2"}), ("track", {"name": "HP", "change": "-2"})]
)
async def test_typed_damage_takes_the_same_roll(table, command, options, face, stays):
    await flying(table)
    table.world.dice.load(face)
    shown = await table.world.say(table.bob, command, **options)
    assert f"5 CON − 2 damage = **{face + 3}**" in shown
    assert ("flies" in await table.card(table.bob)) == stays
    await table.world.run(table.bob, "undo")
    assert "flies" in await table.card(table.bob)


async def test_pulling_at_a_bond_takes_the_round(table):
    await knowing(table, ("Glue", 2))
    await table.do(table.bob, "cast", spell="Glue")
    await table.world.run(table.gm, "fight start", characters="Jarang")
    await table.do(table.bob, "spell use", 1, 1)
    assert "already acted" in await table.refused(table.bob, "spell use")


async def test_poison_breaks_concentration_too(table):
    await flying(table)
    assert "Fly lapses" in await table.do(table.bob, "poison", 2, 1, 1, potency=2)


async def test_going_down_takes_no_roll(table):
    await flying(table)
    assert "Fly lapses" in await table.wound(table.bob, 5, "head")
    assert "flies" not in await table.card(table.bob)


async def test_a_blow_that_armour_stops_and_a_passive_spell_take_no_roll(table):
    await flying(table)
    await table.set(table.bob, "Armour 2")
    assert "Concentration" not in await table.do(table.bob, "wound", damage="2")
    await table.learn(table.ann, "Haste")
    await table.do(table.ann, "cast", spell="Haste")
    assert "lapses" not in await table.wound(table.ann, 5, "head")


async def test_a_spell_on_another_hangs_on_its_caster(table):
    await flying(table, target="Harmast")
    await table.apply(table.ann)
    assert "keeps Fly, on Harmast" in await table.card(table.bob)
    assert "lapses" not in await table.wound(table.ann, 2, "head")
    shown = await table.do(table.bob, "wound", 1, damage="2")
    assert "`/effect name:Fly character:Harmast end:True`" in shown

    # Harmast hits for a die + 5, so he has a part in this blow.
    options = {"character": "Harmast", "target": "Jarang", "foe_style": "fight"}
    await table.set(table.bob, "Armour 4")
    assert "Fly on Harmast lapses" in await table.do(table.gm, "melee", 4, 1, 1, 1, **options)
    await table.apply()
    assert "Fly" not in await table.card(table.ann)
    assert "Concentration" not in await table.card(table.bob)


async def test_smothering_ends_with_its_casters_concentration(table):
    await knowing(table, "Smother")
    await table.do(table.bob, "cast", 4, 1, 5, spell="Smother", target="Harmast")
    smothering = table.world.last()
    await table.do(table.bob, "wound", 1, damage="2")
    await table.apply(table.bob)
    shown = await table.world.click(table.bob, "Another round", smothering)
    assert "smothering ends" in text(shown)


async def test_ending_a_smothering_frees_its_caster(table):
    await knowing(table, "Smother")
    await table.do(table.bob, "cast", 4, 1, 5, spell="Smother", target="Harmast")
    await table.click(table.bob, "It ends")
    assert "Concentration" not in await table.card(table.bob)


async def test_a_hidden_npcs_concentration_is_not_shown(table):
    await table.world.make_npc("Witch", "bodgers", "Combat 5, HP 40")
    plain = await table.do(table.ann, "melee", 5, 1, 1, target="Witch")
    await table.do(table.gm, "cast", spell="Telepathy", character="Witch")
    assert await table.do(table.ann, "melee", 5, 1, 1, 1, target="Witch") == plain
    await table.apply()
    assert "Telepathy" not in await table.card(table.gm, "Witch")


async def test_a_warding_does_two_a_point_and_outlasts_the_night(table):
    await table.learn(table.bob, "Warding", points=2)
    await table.do(table.bob, "cast", spell="Warding", on="the camp")
    await table.world.run(table.bob, "rest")
    await table.set(table.ann, "Armour 3")
    assert "as the `target`" in await table.refused(table.bob, "spell use")
    assert "HP 12 → **8/12**" in await table.do(table.bob, "spell use", 1, target="Harmast")


@pytest.mark.parametrize(
    ("spell", "options", "faces", "strength"),
    [
        (("Glue", 2), {}, (), 10),
        ("Holdfast", {}, (), 1),
        ("Holdfast", {"points": 5}, (4,), 5),
        ("Holdfast", {"points": 5, "wider": 2}, (4,), 3),
    ],
)
async def test_a_bond_comes_apart_for_a_higher_str_roll(table, spell, options, faces, strength):
    await knowing(table, spell)
    name = spell if isinstance(spell, str) else spell[0]
    await table.do(table.bob, "cast", *faces, spell=name, **options)
    assert "It holds" in await table.do(table.bob, "spell use", 4, 4, target=str(strength))
    assert "comes apart" in await table.do(table.bob, "spell use", 5, 4, target=str(strength))
    await table.apply(table.bob)
    assert "has no Warding" in await table.refused(table.bob, "spell use")


async def test_bonds_in_two_places_are_kept_apart(table):
    await knowing(table, ("Glue", 2))
    await table.do(table.bob, "cast", spell="Glue", on="door")
    await table.do(table.bob, "cast", spell="Glue", on="chest", points=1)
    assert "`Glue` or `Glue (chest)`" in await table.refused(table.bob, "spell use")
    assert "comes apart" in await table.do(table.bob, "spell use", 2, 1, spell="chest")
    assert "10 STR" in await table.do(table.bob, "spell use", 2, 1)


async def test_a_hidden_npcs_glue_shows_only_its_total(table):
    await table.world.make_npc("Witch", "bodgers", "Combat 5")
    await table.do(table.gm, "cast", spell="Glue", points=3, target="Harmast", character="Witch")
    await table.apply()
    shown = await table.do(table.ann, "spell use", 1, 2)
    assert "rolls **17**" in shown
    assert "15" not in shown


async def test_animate_is_clumsy_without_form_set(table):
    await knowing(table, "Animate Stone", "Form/Set Stone")
    await table.set(table.bob, "EM 2")
    await table.do(table.bob, "cast", spell="Animate")
    assert "[8] + 4 DEX − 3 clumsy = **9**" in await table.do(table.bob, "spell use", 8)
    assert "Leave out `skill`" in await table.refused(table.bob, "spell use", skill="Climb")
    await table.do(table.bob, "cast", spell="Form/Set")
    assert "= **12**" in await table.do(table.bob, "spell use", 8)
    await table.set(table.bob, "Spear 8")
    assert "= **14**" in await table.do(table.bob, "spell use", 8, skill="Melee, Spear")


@pytest.mark.parametrize(
    ("beside", "by", "face"), [("Damage Resistance", "7 STR", 5), ("Spirit Resistance", "6 MP", 4)]
)
async def test_a_circle_rolls_its_intensity(table, beside, by, face):
    await knowing(table, "Protective Circle", beside)
    await table.do(table.bob, "cast", 8, spell=f"Protective Circle, {beside}", points=3)
    shown = await table.do(table.bob, "spell use", 1, face, target="Harmast")
    assert by in shown
    assert "gets in" in shown
    assert "kept out" in await table.do(table.bob, "spell use", 1, face + 1, target="Harmast")
