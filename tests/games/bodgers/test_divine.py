"""Divine magic is spent when it is cast, and comes back on holy days."""

import pytest

from tests.world import text


async def ordain(table, standing):
    await table.world.run(table.bob, "sheet entry", kind="background", name=standing)


async def test_points_are_spent_a_few_at_a_time(table):
    await table.learn(table.bob, "Shield", points=3)
    assert "(spent 2)" in await table.do(table.bob, "cast", spell="Shield", points=2)
    assert "only 1 of `Shield` left" in await table.refused(
        table.bob, "cast", spell="Shield", points=2
    )
    assert "Armour +2" in await table.do(table.bob, "cast", spell="Shield")
    assert "has spent `Shield`" in await table.refused(table.bob, "cast", spell="Shield")
    await table.world.run(table.bob, "rest")
    assert "has spent `Shield`" in await table.refused(table.bob, "cast", spell="Shield")


async def test_a_spell_had_twice_has_two_uses_and_a_resisted_one_counts(table):
    await table.learn(table.bob, "Sunspear")
    await table.learn(table.bob, "Sunspear")
    options = {"spell": "Sunspear", "target": "20"}
    assert "is lost" in await table.do(table.bob, "cast", 1, disturbed=True, **options)
    for _ in range(2):
        assert "resists" in await table.do(table.bob, "cast", 1, 1, **options)
    assert "has spent" in await table.refused(table.bob, "cast", **options)
    assert "multiple" in await table.refused(table.bob, "learn", spell="Sunspear", points=4)


async def test_heal_body_is_not_spent_on_the_unhurt(table):
    await table.learn(table.bob, "Heal Body")
    assert "no wound" in await table.refused(table.bob, "cast", spell="Heal Body")


async def test_undoing_a_casting_gives_its_points_back(table):
    await table.learn(table.bob, "Crush")
    await table.do(table.bob, "cast", spell="Crush")
    await table.click(table.bob, "Undo")
    assert "Damage +2" in await table.do(table.bob, "cast", spell="Crush")


@pytest.mark.parametrize(
    ("standing", "day", "returns"),
    [
        ("Initiate", "seasonal", False),
        ("Initiate", "high", True),
        ("Priestess of Ernalda", "seasonal", True),
        ("Priest", "high", True),
    ],
)
@pytest.mark.parametrize("in_matrix", [False, True])
async def test_holy_days(table, standing, day, returns, in_matrix):
    await ordain(table, standing)
    await table.learn(table.bob, "Crush")
    if in_matrix:
        await table.set(table.bob, "Enchantment 9")
        await table.do(table.bob, "ritual", 1, kind="spell matrix", on="Crush", grimoire="9")
        await table.do(table.bob, "learn", forget="Crush")
    await table.do(table.bob, "cast", spell="Crush")
    shown = await table.do(table.bob, "spell recharge", day=day)
    assert ("regains **Crush**" if returns else "needs a high holy day") in shown
    assert ("has spent" in await table.do(table.bob, "cast", spell="Crush")) != returns


async def test_a_matrix_keeps_its_makers_day_whoever_holds_it(table):
    await table.item(table.ann, "Torc", "spell Shield, points 1, recharge seasonal")
    await table.learn(table.ann, "Shield")
    assert "Shield 1 (spent 1)" in await table.do(table.ann, "cast", spell="Shield")
    assert "Torc" in await table.do(table.ann, "cast", spell="Shield")
    await table.do(table.gm, "spell recharge", day="seasonal", character="Harmast, Jarang")
    assert "Torc" in await table.do(table.ann, "cast", spell="Shield")


async def test_a_one_use_spell_and_its_matrix_never_come_back(table):
    await table.set(table.bob, "Enchantment 9")
    await table.learn(table.bob, "Crush", one_use=True)
    await table.do(table.bob, "ritual", 1, kind="spell matrix", on="Crush", grimoire="9")
    assert "Crush removed" in await table.do(table.bob, "cast", spell="Crush")
    await table.do(table.bob, "cast", spell="Crush")
    assert "no spent divine magic" in await table.refused(table.bob, "spell recharge", day="high")
    assert "cannot be recharged" in await table.refused(table.bob, "cast", spell="Crush")
    assert "not divine" in await table.refused(table.bob, "learn", spell="Heal", one_use=True)


async def test_a_hidden_priests_worship_is_not_posted(table):
    await table.world.make_npc("Priest", "bodgers", "Combat 5")
    await table.learn(table.gm, "Shield", character="Priest")
    await table.learn(table.ann, "Crush")
    await table.do(table.ann, "cast", spell="Crush")
    for names in "Priest", "Priest, Harmast":
        await table.do(table.gm, "cast", spell="Shield", character="Priest")
        assert "spent" not in text(table.world.last(table.ann))
        await table.do(table.gm, "spell recharge", day="high", character=names)
        assert "Shield" not in text(table.world.last(table.ann))
    assert "Priest" not in text(table.world.last(table.ann))
