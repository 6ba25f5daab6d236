"""A whole evening, and the size of the command that plays it."""

from tests.world import labels, text


async def test_an_evening_from_rolling_a_character_to_learning_from_it(table):
    world, gm, ann = table.world, table.gm, table.ann
    # Two fives and 1, halved, are 6; a male commoner has CON 7, SIZ 7 and STR 8.
    made = await table.do(
        ann, "create", *[5] * 24, name="Orlan", sex="man", station="commoner", age=22
    )
    assert "HP **14** · MP **6** · Melee **5**" in made
    assert "**240** improvement points" in made
    await table.do(ann, "improve", skills="Sword 5, First Aid 4", spells="Bladesharp 2, Heal 2")
    await table.item(ann, "Broadsword", "damage 3, parry 2, minimum 12")
    await table.item(ann, "Leather", "armour 1")
    await world.make_npc("Trollkin", "bodgers", "Combat 3, HP 7, Damage 2, Parry 1", count=3)
    assert "MP 6 → **4/6**" in await table.do(ann, "cast", spell="Bladesharp")

    # One command and one click.
    first = await table.do(ann, "melee", 5, 2, 4, target="Trollkin 1")
    assert "avg(5 Melee, 5 Sword) + 2 Bladesharp = **12**" in first
    assert "[4] + 3 Broadsword + 3 DM + 2 Bladesharp = **12**" in first
    assert "Trollkin 1: dead" in await table.apply()

    # One command and two clicks, with a critical.
    assert "**1 critical**" in await table.do(ann, "melee", 8, 1, target="Trollkin 2")
    await table.pick(ann, ["Extra damage die"], 1, 6)
    assert "Trollkin 2: dead" in await table.apply()

    # The third attacks, and the player chooses how to meet it.
    await table.do(gm, "melee", character="Trollkin 3", target="Orlan")
    await world.restart()
    hit = await table.click(ann, "Fight", 8, 1, 6)
    assert "Orlan: 8 − 1 armour = **7** damage" in hit
    assert "**Major wound** (over 5)" in hit
    assert "left lower leg" in hit
    assert "HP 14 → **7/14**" in await table.apply(ann)
    await table.do(ann, "melee", 6, 1, 3, target="Trollkin 3")
    assert "Trollkin 3: dead" in await table.apply()
    await table.click(gm, "Award Sword")

    assert "HP 7 → **9/14**" in await table.do(ann, "cast", spell="Heal")
    await table.do(ann, "treat", 7)
    await table.apply(ann)
    await world.run(ann, "heal", amount="4")
    card = await table.card(ann)
    assert "HP **14/14**" in card
    assert "Needs" not in card

    assert "**1 week gained** · 1 of 6 weeks towards 6" in await table.do(ann, "increase", 3)
    assert "Sword weeks 1" in await table.card(ann)
    assert labels(world.last()) == ["Undo", "Again"]
    assert "no experience checks" in text(await world.run(ann, "bodgers increase"))


def characters_in(part):
    own = sum(len(str(part.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(characters_in, part.get("options", []) + part.get("choices", [])))


async def test_the_group_is_within_discords_limits(world):
    group = world.bot.tree.get_command("bodgers")
    assert len(group.commands) <= 25
    assert characters_in(group.to_dict(world.bot.tree)) <= 8000
