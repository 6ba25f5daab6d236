import json

import discord
import pytest

from bot.sheets.files.limits import MAX_BYTES
from bot.sheets.limits import MAX_SHEETS_A_PLAYER
from tests.world import text

RAVEN = "Name: Raven\nGame: 2d6\nAGI 2, TOU 1\nNotes: tall\nPrivate notes: the duke's heir"
PARTY = "Name,Game,STR\nAda,2d6,1\nBen,2d6,2"


def answer(result):
    """The one message that answers a command, which must be private."""
    shown = [result.response, *result.followups]
    (message,) = [each for each in shown if each and text(each)]
    assert message.ephemeral
    return message


async def bring(world, actor, content, filename="sheet.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return text(answer(await world.run(actor, "sheet import", file=(filename, data), **options)))


async def take(world, actor, **options):
    (file,) = answer(await world.run(actor, "sheet export", **options)).attachments
    return file.filename, await file.read()


async def names(world, actor):
    result = await world.run(actor, "sheet export", all=True)
    files = answer(result).attachments
    return [c["name"] for file in files for c in json.loads(await file.read())["characters"]]


async def test_an_imported_character_rolls_at_once_and_after_a_restart(world):
    assert "Imported **Raven** (2d6)" in await bring(world, world.ann, RAVEN)
    await world.restart()
    world.dice.load(3, 4)
    assert "**9**" in await world.say(world.ann, "roll", expression="2d6+AGI")


@pytest.mark.parametrize(("form", "suffix"), [("json", "json"), ("csv", "csv"), ("text", "txt")])
async def test_a_character_crosses_servers_only_as_a_file(world, form, suffix):
    await bring(world, world.ann, RAVEN)
    filename, data = await take(world, world.ann, format=form)
    assert filename == f"Raven.{suffix}"
    guild = world.env.create_guild()
    channel, ann = guild.create_text_channel("away"), guild.add_member(world.users["ann"])
    await world.env.settle()
    assert "no character" in await world.say(
        ann, "sheet export", channel=channel, character="Raven"
    )
    assert "no characters" in await world.say(ann, "sheet export", channel=channel, all=True)
    await bring(world, ann, data, filename, channel=channel)
    assert await take(world, ann, channel=channel, format=form) == (filename, data)


async def test_files_work_in_direct_messages(world):
    ann = world.users["ann"]
    assert "Imported" in text(await ann.slash("sheet import", file=("a.txt", RAVEN.encode())))
    assert "Here is **Raven**" in text(await ann.slash("sheet export"))
    assert await names(world, world.ann) == []


@pytest.mark.parametrize("form", ["json", "csv", "text"])
async def test_private_notes_go_only_to_the_owner_and_the_gm(world, form):
    await world.name_gm()
    await bring(world, world.ann, RAVEN)
    for name, allowed in (("ann", True), ("gm", True), ("bob", False), ("admin", False)):
        _, data = await take(world, getattr(world, name), character="Raven", format=form)
        assert (b"tall" in data, b"heir" in data) == (True, allowed)


async def test_a_hidden_npc_stays_hidden_through_export_and_import(world):
    await world.name_gm()
    await world.make_npc("Ogre", "2d6", "BOD 4")
    assert "no character called" in await world.say(world.bob, "sheet export", character="Ogre")
    assert await world.suggest(world.bob, "sheet export", "character") == []
    filename, data = await take(world, world.gm, character="Ogre", format="csv")
    assert "hidden" in await bring(world, world.gm, data, filename, name="Troll")
    assert "no character called" in await world.card(world.bob, "Troll")


async def test_all_is_ones_own_and_imports_again_despite_namesakes(world):
    await world.make(world.ann, "Raven", "2d6")
    await world.make(world.gm, "Ogre", "freeform")
    await world.make_npc("Ogre", "2d6", "BOD 4")
    await world.make_npc("Ogre", "2d6", "BOD 5", channel=world.other_channel)
    await world.make_npc("Rat", "2d6", "BOD 0")
    await world.run(world.gm, "npc remove", character="Rat")
    filename, data = await take(world, world.gm, all=True)
    assert "now called `Ogre (2)`" in await bring(world, world.bob, data, filename)
    assert await names(world, world.bob) == ["Ogre", "Ogre", "Ogre (2)"]


async def test_a_name_in_use_holds_up_the_whole_file(world):
    await world.make(world.ann, "ben", "2d6", "STR 5")
    before = await take(world, world.ann, all=True)
    assert "Nothing was imported" in await bring(world, world.ann, PARTY, "party.csv")
    assert await take(world, world.ann, all=True) == before
    assert "Imported" in await bring(world, world.bob, PARTY, "party.csv")


async def test_one_fault_or_one_too_many_refuses_the_whole_file(world):
    assert "Line 4" in await bring(world, world.ann, PARTY + "\nCy,2d6,lots", "party.csv")
    crowd = PARTY + "".join(f"\nExtra {n},2d6,1" for n in range(MAX_SHEETS_A_PLAYER - 1))
    assert "can keep 100" in await bring(world, world.ann, crowd, "party.csv")
    assert await names(world, world.ann) == []


async def test_undo_takes_back_a_party(world):
    await bring(world, world.ann, PARTY, "party.csv")
    assert await names(world, world.ann) == ["Ada", "Ben"]
    await world.click(world.ann, "Undo", world.channel.history(viewer=world.ann)[-2])
    assert await names(world, world.ann) == []


async def test_the_game_is_asked_for_unless_the_channel_has_one(world):
    assert "which game" in await bring(world, world.ann, "STR 3")
    await world.run(world.admin, "setup game", game="bodgers")
    assert "**Old Tom** (BODGERS)" in await bring(world, world.ann, "STR 3", "Old_Tom.txt")


async def test_a_long_list_of_what_was_left_out_is_attached_whole(world):
    prose = "".join(f"\nOn day {day} it rained on @everyone again." for day in range(200))
    result = await world.run(
        world.ann, "sheet import", file=("a.txt", f"STR 1{prose}".encode()), game="2d6"
    )
    assert "Line 2: `On day 0" in text(result)
    assert b"Line 201: `On day 199" in await answer(result).attachments[0].read()


async def test_a_file_too_large_is_not_downloaded(world, monkeypatch):
    async def read(self):
        raise ConnectionResetError

    monkeypatch.setattr(discord.Attachment, "read", read)
    assert "5 MB" in await bring(world, world.ann, b"a" * (MAX_BYTES + 1))
    assert "Attach it again" in await bring(world, world.ann, RAVEN)
