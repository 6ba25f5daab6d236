"""Every release's database must open whole. `write_release.py` says what is in them."""

import gzip
import json
import sys
import time
from importlib.metadata import version

import msgspec
import pytest

from bench.playing import person
from bot.chat.runtime.registry import discover
from bot.games.shipped import SHIPPED
from bot.render.text.cards import card_pages
from bot.render.text.changes import revision_text
from bot.render.text.past.records import record_text
from bot.rules.procedures.scene import restore_step
from bot.store import fights, journal, plays, rolls, sheets
from bot.store.engine.database import Database
from tests.hosting.stored import assert_sound, count, query, tables
from tests.hosting.write_release import RELEASES, messages_of
from tests.loopback.process import Process
from tests.shipped import GAMES

each_release = pytest.mark.parametrize(
    "release", sorted(RELEASES.glob("*.db.gz")), ids=lambda path: path.name
)


def unpack(release, path):
    path.write_bytes(gzip.decompress(release.read_bytes()))
    return path


def assert_nothing_lost(stored, loaded):
    """Later releases may add fields, but msgspec would skip a renamed one in silence."""
    if isinstance(loaded, msgspec.Struct):
        config = loaded.__struct_config__
        loaded = {config.tag_field: config.tag, **msgspec.structs.asdict(loaded)}
    if isinstance(stored, dict):
        loaded = {str(key): value for key, value in loaded.items()}
        for key, value in stored.items():
            assert_nothing_lost(value, loaded[str(key)])
    elif isinstance(stored, list):
        for old, new in zip(stored, loaded, strict=True):
            assert_nothing_lost(old, new)
    else:
        assert stored == msgspec.to_builtins(loaded)


def assert_read_whole(data, value, codec=msgspec.json):
    assert_nothing_lost(codec.decode(data), value)


def test_this_release_has_one_with_something_of_every_kind(tmp_path):
    path = unpack(RELEASES / f"{version('astragal')}.db.gz", tmp_path / "database")
    assert all(count(path, table) for table in tables(path))
    assert {game for (game,) in query(path, "SELECT game FROM sheets")} >= {*GAMES, "ember"}
    kinds = query(path, "SELECT json_extract(value, '$.kind') FROM sheets, json_each(entries)")
    wanted = "value track item effect spell macro text talent drive wound check"
    assert {kind for (kind,) in kinds} >= set(wanted.split())


@each_release
async def test_every_row_is_read_whole(release, tmp_path):
    old, path = unpack(release, tmp_path / "old"), unpack(release, tmp_path / "new")
    discover()  # A step is known once its module is imported.
    database = await Database.open(path, SHIPPED)
    try:
        for guild, id, data in query(old, "SELECT guild, id, entries FROM sheets"):
            character = await sheets.get(database.read(guild), id)
            assert_read_whole(data, character.sheet.entries)
            card_pages(character, private_notes=True)
        for guild, id, sheet, data in query(old, "SELECT guild, deed, sheet, data FROM revisions"):
            deed = await journal.get(database.read(guild), id)
            (revision,) = (each for each in deed.revisions if each.sheet == sheet)
            assert_read_whole(data, revision)
            assert revision_text(revision)
        for guild, id, data in query(old, "SELECT guild, id, data FROM rolls"):
            (record,) = await rolls.latest(database.read(guild), "id = :id", 1, id=id)
            assert_read_whole(data, record, msgspec.msgpack)
            assert record_text(record, sys.maxsize)[0]
        for guild, id, data in query(old, "SELECT guild, id, data FROM plays"):
            play = await plays.get(database.read(guild), id)
            assert_read_whole(data, play)
            if play.step:
                assert_read_whole(json.dumps(play.step), restore_step(play.step))
        for guild, channel, data in query(old, "SELECT guild, channel, data FROM fights"):
            assert_read_whole(data, await fights.get(database.read(guild), channel))
    finally:
        await database.close()
    assert all(count(path, table) == count(old, table) for table in tables(old))
    assert_sound(path)


@each_release
async def test_the_game_goes_on(release, fake, tmp_path):
    path = unpack(release, tmp_path / "astragal.sqlite3")
    for table in ("rolls", "plays"):
        query(path, f"UPDATE {table} SET at = ?", int(time.time()))  # Or they would have expired.
    messages = json.loads(messages_of(release).read_text())
    gm, ann = person(fake, 1), person(fake, 1, 1)
    async with Process(fake, tmp_path) as bot:
        assert "**7/12**" in (await ann.slash("sheet show")).text
        (exported,) = (await ann.slash("sheet export")).files.values()
        assert all(each in exported for each in (b"Owes the miller", b"Is the heir", b"a.png"))
        assert "**131**" in (await ann.slash("roll", expression="omen+hunch+jab")).text
        assert "**2**" in (await ann.say("1d1+1")).text
        assert "no character called" in (await ann.slash("sheet show", character="Ogre")).text
        assert "7001" not in (await ann.use(messages["view"], "view")).text.replace(",", "")
        assert "7001" in (await gm.use(messages["view"], "view")).text.replace(",", "")
        assert "**5**" in (await ann.use(messages["answer"], "Roll")).text
        assert "**12/12**" in (await ann.use(messages["undo"], "undo")).text
        assert "Åsa" in (await ann.slash("fight show")).text
    assert "Traceback" not in bot.log


@pytest.mark.parametrize("game", sorted(RELEASES.glob("*.game.toml")), ids=lambda path: path.name)
async def test_its_game_file_and_exported_sheets_import_whole(world, game):
    sheets = game.with_name(game.name.replace("game.toml", "sheets.json")).read_bytes()
    await world.run(world.admin, "game import", file=("ember.toml", game.read_bytes()))
    await world.click(world.admin, "Add it")
    await world.run(world.ann, "sheet import", file=("sheets.json", sheets))
    world.dice.load(3, 4, 3, 4)
    assert "Blaze" in await world.say(world.ann, "roll", expression="wits+lamp", character="Ida")
    assert "**12**" in await world.say(world.ann, "roll", expression="agi+stealth", character="Zoë")
    (file,) = (await world.run(world.ann, "sheet export", all=True)).response.attachments
    assert_nothing_lost(json.loads(sheets), json.loads(await file.read()))
