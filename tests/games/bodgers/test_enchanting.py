"""What an enchantment takes, and what it gives."""

import pytest


@pytest.fixture
async def table(table):
    """Jarang has POW 8, and follows a perfect grimoire."""
    await table.set(table.bob, "Enchantment 10, Summoning 10")
    return table


def ritual(table, *faces, **options):
    return table.do(table.bob, "ritual", *faces, grimoire="10", **options)


@pytest.mark.parametrize(
    ("faces", "points", "size"),
    [((8,), 2, 10), ((9, 3), 1, 14), ((9, 3), 2, 28), ((9, 9, 2), 1, 33)],
)
async def test_an_mp_matrix_is_multiplied_like_any_ritual(table, faces, points, size):
    assert f"stores **{size} MP**" in await ritual(table, *faces, kind="mp matrix", points=points)


@pytest.mark.parametrize(
    ("spell", "points", "needs"),
    [("Sunspear", 1, 3), ("Fireblade", 1, 2), ("Fireblade", 3, 2), ("Haste", 2, 1)],
)
async def test_a_matrix_takes_the_whole_spell(table, spell, points, needs):
    await table.learn(table.bob, spell)
    options = {"kind": "spell matrix", "on": spell}
    assert f"needs {needs} POW" in await ritual(table, points=points, **options)
    assert f"POW 8 → **{8 - needs}**" in await ritual(table, 1, points=needs, **options)


async def test_a_matrix_that_is_too_small_or_stowed_casts_nothing(table):
    await table.item(table.bob, "Ring", "spell Sunspear, points 1")
    options = {"spell": "Sunspear", "target": "Harmast"}
    assert "needs 3 points, and Ring holds only 1" in await table.refused(
        table.bob, "cast", **options
    )
    await table.item(table.bob, "Ring", "points 3, stowed")
    assert "does not know" in await table.refused(table.bob, "cast", **options)


async def test_a_matrix_is_not_copied_from_a_matrix(table):
    await table.item(table.bob, "Ring", "spell Heal, points 2")
    assert "does not know" in await ritual(table, kind="spell matrix", on="Heal")


async def test_only_a_ritual_restores_an_enchantment(table):
    await table.item(table.bob, "Ring", "spell Heal, points 6, broken")
    await table.learn(table.bob, "Repair")
    await table.do(table.bob, "cast", spell="Repair")
    assert "broken" in await table.card(table.bob)
    assert "by themselves" in await ritual(table, kind="restore", on="Ring", conditions=True)
    assert "POW 8 → **7**" in await ritual(table, 1, kind="restore", on="Ring")
    assert "not broken" in await ritual(table, kind="restore", on="Ring")


async def test_a_binding_takes_a_pow_for_each_stat(table):
    options = {"kind": "binding", "target": "INT 4, POW 6", "on": "Ghost"}
    assert "needs 2 POW" in await ritual(table, **options)
    assert "holds Ghost, stats 2" in await ritual(table, 1, points=2, **options)
    await table.world.make_npc("Shade", "bodgers", "STR 3, SIZ 4, POW 6")
    shown = await ritual(table, 1, kind="binding", target="Shade")
    assert "3" not in shown.replace(table.world.gm.mention, "")


async def test_a_summoning_draws_on_a_store(table):
    await table.world.run(table.bob, "track", name="Crystal", change="+12")
    shown = await ritual(table, 1, kind="summoning", target="11", points=11, store="Crystal")
    assert "appears" in shown
    assert "Crystal 12 → **1**" in shown


@pytest.mark.parametrize(
    ("item", "answer", "expected"),
    [("Axe", "3", "parry 5"), ("Jerkin", "1", "armour 3"), ("Amulet", "0", "armour 0, hardness 2")],
)
async def test_armouring_asks_for_the_number_that_it_raises(table, item, answer, expected):
    await table.world.run(table.bob, "item", name=item)
    await ritual(table, kind="armouring", on=item)
    await table.pick(table.bob, [answer], 1)
    assert f"{item} ({expected})" in await table.card(table.bob)
