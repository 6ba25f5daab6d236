"""Stores of MP refill on a rest, whenever and however they were made."""

import json

from bot.games.shipped import SHIPPED
from bot.rules import replay
from bot.sheets.changing.applying import apply
from bot.sheets.sheet_game import Resting
from bot.store import journal, sheets
from bot.store.engine.database import Database
from tests.hosting.stored import query
from tests.hosting.test_releases import unpack
from tests.hosting.write_release import RELEASES


async def test_an_enchanted_store_refills(table):
    await table.set(table.bob, "Enchantment 10")
    await table.do(table.bob, "ritual", 8, kind="mp matrix", grimoire="10")
    await table.world.run(table.bob, "rest")
    assert "MP Store 1 **5/5**" in await table.card(table.bob)


async def test_a_converted_store_refills(table):
    values = "STR 10 CON 10 SIZ 10 INT 10 POW 10 DEX 10 APP 10, MP crystal 8"
    await table.do(table.ann, "convert", *[4] * 10, name="Rurik", values=values)
    assert "**1/4**" in await table.world.say(table.ann, "track", name="MP crystal", change="-3")
    await table.world.run(table.ann, "rest")
    assert "MP crystal **4/4**" in await table.card(table.ann)


async def test_the_first_releases_stores_refill_and_can_still_be_undone(tmp_path):
    path = unpack(RELEASES / "0.1.0.db.gz", tmp_path / "database")
    ((guild, id),) = query(path, "SELECT guild, id FROM sheets WHERE name = 'Broo'")
    ((deed,),) = query(path, "SELECT max(deed) FROM revisions WHERE sheet = ?", id)
    names = "MP Store 1", "Magic point Crystal", "Arrows"
    spent = [{"kind": "track", "name": name, "amount": -3} for name in names]
    maxima = [{"kind": "value", "name": name, "text": "5"} for name in names]
    edits = [{"before": {**spent[0], "amount": -1}, "after": spent[0]}]
    edits.append({"before": None, "after": spent[1]})
    query(path, "UPDATE sheets SET entries = ? WHERE id = ?", json.dumps(maxima + spent), id)
    revision = json.dumps({"sheet": id, "edits": edits})
    query(path, "UPDATE revisions SET data = ? WHERE deed = ?", revision, deed)

    database = await Database.open(path, SHIPPED)
    try:
        who = await sheets.get(database.read(guild), id)
        events = await journal.events(database.read(guild), id, deed)
    finally:
        await database.close()
    rested, _ = apply(who, who.game.rest(who, Resting(4_800, is_full=True)))
    assert [rested.value(name) for name in names] == [5, 5, 2]
    undone, _ = replay.switched(who, events, [deed])
    assert undone.value("MP Store 1") == 4
    assert undone.rests("MP Store 1")
