import json

import pytest

from tests.play.characters.test_sheet_files import answer
from tests.tapping import Thumb
from tests.world import text

MONSTERS = (
    "Name,Game,Might,HP,Bite,Gold\nGoblin,freeform,1,2d8+6,1d6+Might,3d6 (rolled)\n"
    "Ogre,freeform,4,30 of 30,2d6,5\n"
)


@pytest.fixture
async def table(world):
    await world.name_gm()
    return world


async def bring(world, content, name="monsters.csv", actor=None, **options):
    file = name, content if isinstance(content, bytes) else content.encode()
    return await world.say(actor or world.gm, "npc bestiary import", file=file, **options)


async def test_copies_are_unhurt_and_each_rolls_its_own_health(table):
    table.dice.load(1, 1, 2, 2)
    await table.make_npc("Goblin", "freeform", "Might 1, HP 2d8+6, Bite = 1d6+Might", count=2)
    await table.run(table.gm, "damage", amount="3", character="Goblin 1")
    await table.run(table.gm, "effect", name="Dazed", character="Goblin 1")
    assert "Saved **Goblin**" in await table.say(table.gm, "npc save", character="Goblin 1")
    await table.restart()
    table.dice.load(3, 4, 8, 8)
    said = await table.say(table.gm, "npc add", name="goblin", count=2, values="Might 3")
    assert "`HP 2d8+6` rolled 13, 22" in said
    card = await table.card(table.gm, "Goblin 3")
    assert "13/13" in card
    assert "Dazed" not in card
    assert "22/22" in await table.card(table.gm, "Goblin 4")
    assert "no character" in await table.card(table.ann, "Goblin 4")
    table.dice.load(6)
    assert "**9**" in await table.say(table.gm, "roll", expression="Bite", character="Goblin 4")
    table.dice.load()
    assert "9/9" in await table.say(table.gm, "npc add", name="Goblin", values="HP 9")


async def test_stats_are_rolled_unless_the_games_stats_are_dice(table):
    await table.make_npc("Broo", "bodgers", "Combat 3, HP 7, STR = 1d4, Damage = 1d6")
    await table.run(table.gm, "damage", amount="3", character="Broo")
    await table.make_npc("Thug", "savage", "Agility = d8, Fighting = d6")
    for name in ("Broo", "Thug"):
        await table.run(table.gm, "npc save", character=name)
    table.dice.load(3)
    said = await table.say(table.gm, "npc add", name="Broo")
    assert all(each in said for each in ("`STR 1d4` rolled 3", "7/7", "Broo 1"))
    table.dice.load()
    assert "rolled" not in await table.say(table.gm, "npc add", name="Thug")


async def test_a_hidden_monster_changes_nothing_that_a_player_is_told(table):
    async def probe():
        ann = table.ann
        return [
            await table.suggest(ann, "npc add", "name"),
            await table.suggest(ann, "npc bestiary show", "name", "go"),
            await table.say(ann, "npc bestiary list"),
            await table.say(ann, "npc bestiary export"),
            *[
                await table.say(ann, command, name=name)
                for command in ("npc add", "npc bestiary show", "npc bestiary remove")
                for name in ("Goblin", "Gobln", "#1")
            ],
        ]

    before = await probe()
    assert "Saved" in await bring(table, MONSTERS)
    assert await probe() == before
    assert "replaces" not in await bring(
        table, "Name,Might\nOgre,9", actor=table.ann, game="freeform"
    )
    assert "30/30" in await table.say(table.gm, "npc bestiary show", name="Ogre")
    assert "Goblin" not in await table.say(table.bob, "undo", change="#2")


async def test_a_revealed_monster_is_for_all_but_its_private_notes(table):
    sheet = b"Name: Mule\nGame: freeform\nNPC: yes\nMight 2\nSecrets: a prince"
    await table.run(table.gm, "sheet import", file=("mule.txt", sheet))
    await table.run(table.gm, "npc reveal", character="Mule")
    await table.run(table.gm, "npc save", character="Mule")
    assert "prince" in await table.say(table.gm, "npc bestiary show", name="Mule")
    for command in ("npc bestiary show", "npc add"):
        said = await table.say(table.ann, command, name="Mule")
        assert "Might" in said
        assert "prince" not in said
    assert "Only whoever" in await table.say(table.ann, "npc bestiary remove", name="Mule")


@pytest.mark.parametrize("form", ["csv", "text", "json"])
async def test_dice_survive_a_file(table, form):
    await bring(table, MONSTERS)
    (file,) = answer(await table.run(table.gm, "npc bestiary export", format=form)).attachments
    assert "Saved" in await bring(table, await file.read(), file.filename, table.bob)
    table.dice.load(1, 2, 3, 4, 5)
    said = await table.say(table.bob, "npc add", name="Goblin")
    assert "`Gold 3d6` rolled 6" in said
    assert "15/15" in said
    table.dice.load(4)
    assert "**5**" in await table.say(table.bob, "roll", expression="Bite", character="Goblin")


async def test_a_printed_monsters_hit_dice_are_rolled(table):
    await bring(table, "Name,STR,DEX,HP\nOrc,16,12,15 (2d8 + 6)", game="dnd")
    table.dice.load(1, 2)
    assert "9/9" in await table.say(table.gm, "npc add", name="Orc")


async def test_replacing_and_removing_are_undone(table):
    await bring(table, MONSTERS)
    assert "replaces 1" in await bring(table, "Name,HP\nOgre,5 of 5", game="freeform")
    await table.run(table.gm, "npc bestiary remove", name="Ogre")
    assert await table.suggest(table.gm, "npc add", "name") == ["Goblin"]
    for health in ("5/5", "30/30"):
        await table.run(table.gm, "undo")
        assert health in await table.say(table.gm, "npc bestiary show", name="Ogre")
    await table.run(table.gm, "undo")
    assert await table.suggest(table.gm, "npc add", "name") == []
    await table.click(table.gm, "Redo")
    assert await table.suggest(table.gm, "npc add", "name") == ["Goblin", "Ogre"]


async def test_bad_dice_refuse_the_whole_file(table):
    assert "`Ogre`: `HP = 2d8+Wits`" in await bring(table, MONSTERS.replace("30 of 30", "2d8+Wits"))
    assert await table.suggest(table.gm, "npc add", "name") == []


async def test_the_panel_offers_them(table):
    await bring(table, MONSTERS)
    thumb = await Thumb(table, table.gm).open()
    await thumb.tap("Add an NPC")
    await thumb.send(await thumb.pick("From the bestiary", "Ogre"), count="2")
    assert "Ogre 2" in thumb.text
    await thumb.pick("🎭 Play as", "Ogre 2")
    await thumb.tap("Gear")
    assert "Saved **Ogre**" in text(await thumb.tap("Save to bestiary"))


async def test_they_are_exported_and_deleted_with_their_owners_data(table):
    await bring(table, MONSTERS, actor=table.ann)
    await table.run(table.gm, "npc bestiary remove", name="Ogre")
    (file,) = answer(await table.run(table.ann, "privacy export")).attachments
    assert "2d8+6" in json.dumps(json.loads(await file.read()))
    asked = await table.run(table.ann, "privacy delete")
    await Thumb(table, table.ann).tap("Delete", answer(asked))
    assert "nothing in the bestiary" in text(await table.run(table.gm, "npc bestiary list"))
    assert await table.suggest(table.gm, "undo", "change") == []
