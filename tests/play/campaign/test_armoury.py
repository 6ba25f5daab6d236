import pytest

from tests.play.characters.test_sheet_files import answer, take
from tests.tapping import Thumb
from tests.world import text

ARMS = (
    "Our weapons\n\nWeapon;Damage;Parry;Range;Mass;Notes\nRapier;2;1;;1,5;Thin\n"
    "Rapier +1;3;1;;;\nLongbow;1d6;;20 m;;\n"
)


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.run(world.admin, "setup game", game="bodgers")
    await world.make(world.ann, "Vasana", "bodgers", "STR 1, DEX 1, SIZ 1, CON 1, Combat 3")
    return world


async def bring(world, content=ARMS, actor=None):
    data = content if isinstance(content, bytes) else content.encode()
    return await world.say(actor or world.gm, "armoury import", file=("arms.csv", data))


async def gear(world):
    return (await take(world, world.ann, format="text"))[1].decode()


async def test_a_saved_item_is_offered_and_brings_its_numbers(table):
    assert "Saved" in await bring(table)
    assert sorted(await table.suggest(table.ann, "item", "name", "ra")) == ["Rapier", "Rapier +1"]
    await table.run(table.ann, "item", name="rapier", properties="parry 4")
    await table.run(table.ann, "item", name="2x Longbow, Rapier +1")
    held = await gear(table)
    assert "Rapier (damage=2, parry=4, mass=1.5): Thin" in held
    assert "Longbow (x2, damage=1d6, range=20)" in held
    assert '"Rapier +1" (damage=3, parry=1)' in held
    await table.make(table.bob, "Tam", "freeform")
    assert await table.suggest(table.bob, "item", "name") == []


async def test_later_changes_to_the_armoury_reach_no_sheet_even_by_undo(table):
    await table.run(table.gm, "armoury save", name="Axe", properties="damage 2, parry 1")
    await table.run(table.ann, "item", name="Axe")
    await table.run(table.gm, "armoury save", name="Axe", properties="damage 9")
    assert "damage 9, parry 1" in await table.say(table.bob, "armoury list")
    await table.run(table.ann, "item", name="Axe", count="+1")
    assert "Axe (x2, damage=2, parry=1)" in await gear(table)
    await table.run(table.ann, "undo")
    undone = await table.run(table.ann, "undo")
    assert "Axe" not in await gear(table)
    await table.click(table.ann, "Redo", undone.response)
    assert "Axe (damage=2, parry=1)" in await gear(table)


async def test_it_answers_the_rules_questions(table):
    await table.run(table.ann, "item", name="Rapier")
    await bring(table)
    said = await table.say(table.ann, "bodgers melee", target="1", weapon="Rapier")
    assert "Rapier has `damage 2`, from the armoury" in said
    assert "⏳" not in said
    assert "Rapier (parry=1, damage=2)" in await gear(table)


async def test_a_hidden_defenders_gear_is_answered_without_a_word(table):
    await table.make_npc("Broo", "bodgers", "Combat 3, HP 7, Damage 2, Parry 1")
    await table.run(table.gm, "item", name="Chainmail", character="Broo")
    await table.run(table.gm, "armoury save", name="Chainmail", properties="armour 4")
    await table.run(table.gm, "armoury save", name="Axe", properties="damage 2, parry 1")
    await table.run(table.ann, "item", name="Axe")
    table.dice.load(8, 3, 8)
    await table.run(table.ann, "bodgers melee", target="Broo", weapon="Axe")
    assert "Chainmail" not in "".join(map(text, table.channel.history(viewer=table.ann)))
    _, held = await take(table, table.gm, character="Broo", format="text")
    assert b"Chainmail (armour=4)" in held


async def test_only_the_gm_changes_it_and_types_are_checked(table):
    assert "GM" in await bring(table, actor=table.ann)
    assert "GM" in await table.say(table.ann, "armoury save", name="Axe")
    said = await table.say(table.gm, "armoury save", name="Axe", properties="parry 1d6")
    assert "`parry` is a number" in said
    assert "Line 7: `parry` is a whole number" in await bring(table, ARMS + "Club;1;some;;;\n")
    assert "empty" in await table.say(table.ann, "armoury list")


async def test_an_export_imports_as_the_same(table):
    await bring(table)
    await table.run(
        table.gm, "armoury save", name="=Mail, old", properties="armour light", game="2d6"
    )
    before = await table.say(table.ann, "armoury list")
    (file,) = answer(await table.run(table.ann, "armoury export")).attachments
    assert "replaces 4" in await bring(table, await file.read())
    assert await table.say(table.ann, "armoury list") == before


async def test_the_panel_offers_them(table):
    await bring(table, "Item,Damage\n" + "".join(f"Blade {n:02},{n}\n" for n in range(30)))
    thumb = await Thumb(table, table.ann).open()
    await thumb.tap("Gear")
    await thumb.tap("Add an item")
    await thumb.pick("From the armoury", "More")
    await thumb.pick("From the armoury", "Blade 29")
    assert '"Blade 29" (damage=29)' in await gear(table)
