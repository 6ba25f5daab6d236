import pytest

from tests.world import text


@pytest.fixture
async def table(table):
    """Jarang has POW 8 and CON 5."""
    await table.set(table.bob, "Enchantment 10, Summoning 6, Ceremony 4, INT 12")
    for ritual in ("Armouring", "Binding", "Magic Point", "Spell Matrix", "Strengthening"):
        await table.learn(table.bob, ritual)
    return table


async def test_a_matrix_roll_of_18_stores_5_mp(table):
    shown = await table.do(table.bob, "ritual", 8, kind="mp matrix")
    assert "= **18**" in shown
    assert "It stores **5 MP**" in shown
    assert "POW 8 → **7**" in shown
    await table.world.run(table.bob, "track", name="MP Store 1", change="max")
    await table.learn(table.bob, "Light")
    assert "5 → **4/5**" in await table.do(table.bob, "cast", spell="Light", store="store")


async def test_each_enchantment_is_kept_and_is_undone_with_its_price(table):
    await table.do(table.bob, "ritual", 8, kind="mp matrix")
    await table.do(table.bob, "ritual", 2, kind="mp matrix")
    card = await table.card(table.bob)
    assert "MP Store 1 **0/5**" in card
    assert "MP Store 2 **0/2**" in card
    await table.click(table.bob, "Undo")
    card = await table.card(table.bob)
    assert "POW **7**" in card
    assert "MP Store 2" not in card


@pytest.mark.parametrize(("bonus", "hours"), [(1, 3), (2, 12), (3, 48), (4, 192)])
async def test_ceremony_takes_3_12_48_and_192_hours(table, bonus, hours):
    await table.set(table.bob, "CON 8")
    shown = await table.do(table.bob, "ritual", 1, kind="binding", ceremony=bonus)
    assert f"takes **{hours} hours**" in shown
    assert f"= **{11 + bonus}**" in shown


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"ceremony": 4}, "8 days, and CON 5"),
        ({"ceremony": 5}, "has Ceremony 4"),
        ({"ceremony": 1, "grimoire": "5"}, "no help"),
        ({"points": 6, "conditions": True, "area": 1}, "takes 8 POW"),
        ({"kind": "spell matrix", "on": "Heal"}, "does not know"),
        ({"kind": "armouring", "points": 2}, "SIZ 6 takes 3 POW"),
        ({"kind": "summoning"}, "Give the creature"),
        ({"kind": "summoning", "target": "5"}, "Name the species"),
    ],
)
async def test_ritual_refusals(table, options, expected):
    assert expected in await table.refused(table.bob, "ritual", **{"kind": "binding", **options})


@pytest.mark.parametrize(
    ("faces", "options", "expected"),
    [
        ((1,), {"kind": "strengthening", "points": 2}, "HP 11/11 → **13/13**"),
        ((9, 1), {"kind": "strengthening", "points": 2}, "HP 11/11 → **15/15**"),
        ((1,), {"kind": "armouring", "on": "spear"}, "Spear (damage 2, parry 5)"),
        ((1,), {"kind": "armouring", "on": "spear", "size": 2}, "Spear (damage 2, parry 4)"),
        ((1,), {"kind": "armouring", "points": 3, "target": "Harmast"}, "Harmast: Armour **1**"),
        ((1,), {"kind": "binding", "points": 2, "conditions": True, "area": 3}, "POW 8 → **2**"),
        ((0, 1), {"kind": "binding"}, "**It fails**, and what was spent is lost.\n> ✓ Jarang: POW"),
        ((0, 9, 1), {"kind": "restore"}, "badly wrong"),
        ((5,), {"kind": "ceremony"}, "4 Ceremony = **9**"),
    ],
)
async def test_enchantments(table, faces, options, expected):
    assert expected in await table.do(table.bob, "ritual", *faces, **options)


async def test_a_spell_matrix_casts_its_spell(table):
    await table.learn(table.bob, "Protection", points=2)
    await table.do(table.bob, "ritual", 1, kind="spell matrix", on="protection", points=2)
    await table.do(table.bob, "learn", forget="Protection")
    assert "Armour +4" in await table.do(table.bob, "cast", spell="Protection")


async def test_a_creature_comes_only_for_as_many_mp_as_its_pow(table):
    await table.learn(table.bob, "Summon Ghost")
    assert "too strong" in await table.do(
        table.bob, "ritual", 4, kind="summoning", target="4", points=3
    )
    shown = await table.do(table.bob, "ritual", 4, kind="summoning", target="4", points=4)
    assert "appears" in shown
    assert "MP 5 → **1/8**" in shown


async def test_a_grimoire_replaces_the_ritual_and_keeps_its_level_secret(table):
    await table.world.make_npc("Black Book", "bodgers", "Grimoire 7")
    await table.set(table.ann, "Enchantment 9")
    assert "does not know" in await table.refused(table.ann, "ritual", kind="binding")
    shown = await table.do(table.ann, "ritual", 4, kind="binding", grimoire="Black Book")
    assert "= **11**" in shown
    assert "7" not in shown.replace(table.world.gm.mention, "")
    assert "[4]" not in shown


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ((9, 1), "level **7**"),
        ((1, -1), "level **6**"),
        ((0, 1), "no telling"),
        ((0, 9, 4), "level **3**"),
    ],
)
async def test_judging_a_grimoire(table, faces, expected):
    await table.world.make_npc("Black Book", "bodgers", "Grimoire 7")
    shown = await table.do(table.bob, "grimoire", *faces, book="Black Book")
    assert expected in shown
    assert "rolled" not in shown
    assert "it is level 7" in text(await table.world.click(table.gm, "GM's view"))


async def test_two_armourings_that_wait_together_both_count(table):
    """Each POW gives a sword of SIZ 1 two points, on top of its parry of 2."""
    waiting = []
    for _ in range(2):
        await table.do(table.bob, "ritual", 1, kind="armouring", target="Harmast", on="broadsword")
        waiting.append(table.world.last())
    for message in waiting:
        await table.world.click(table.ann, "Apply", message)
    assert "parry 6" in await table.card(table.ann)
