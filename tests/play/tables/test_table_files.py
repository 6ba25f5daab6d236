"""Tables from files as people save them, and from the form."""

import datetime
import json

import pytest

from tests.play.characters.test_workbooks_and_accents import ods, xlsx
from tests.play.tables.support import add, file_of
from tests.world import text

RANGED = "d6\n1-3: Rats\n4: Café, shut\n5-6: [[2d6]] gold\n"
CELLS = [("d6", "Result"), ("1-3", "Rats"), (4, "Café, shut"), ("5 to 6", "[[2d6]] gold")]
CSV = 'd6,Result\r\n1-3,Rats\r\n4,"Café, shut"\r\n5-6,[[2d6]] gold\r\n'
FILES = {
    "lines.txt": "Loot (d6)\n\n1-3 Rats\n4 Café, shut\n5–6 [[2d6]] gold",
    "one line.txt": "1-3 Rats; 4 Café, shut; 5-6 [[2d6]] gold\n",
    "excel.csv": CSV.encode("utf-8-sig"),
    "unicode.txt": "Roll\tWhat\n1-3\tRats\n4\tCafé, shut\n5-6\t[[2d6]] gold".encode("utf-16"),
    "german.csv": "Mein Schatz;;\n;;\n;W6;Was\n;1-3;Rats\n;4;Café, shut\n;5-6;[[2d6]] gold\n;;",
    "hinted.csv": "sep=;\n1-3;Rats\n4,0;Café, shut\n5-6;[[2d6]] gold",
    "bounds.csv": 'Text,Min,Max\nRats,1,3\n"Café, shut",4,\n[[2d6]] gold,5,6',
    "blocks.csv": 'd6,What,d6,What\n1-3,Rats,5-6,[[2d6]] gold\n4,"Café, shut",,',
    "across.csv": '1-3,4,5-6\nRats,"Café, shut",[[2d6]] gold',
    "notes.md": "```\n# Loot\n| d6 | What |\n|---|---|\n| 1-3 | Rats |\n| 4 | Café, shut |\n"
    "| 5-6 | [[2d6]] gold |\n```",
    "book.xlsx": xlsx({"Read me": [["Hello"]], "Loot": CELLS}),
    "book.ods": ods({"GM secrets": CELLS}),
}


async def bring(world, filename, content):
    data = content.encode() if isinstance(content, str) else content
    return await world.say(world.gm, "table add", name="loot", file=(filename, data))


async def stored(world):
    return (await file_of(await world.run(world.gm, "table show", name="loot"))).decode()


async def test_one_table_however_it_was_saved(world):
    for filename, content in FILES.items():
        assert "3 rows on `d6`" in await bring(world, filename, content), filename
        assert await stored(world) == RANGED, filename


async def test_weights_and_lists(world):
    for content, rows in {
        'Item,Weight\nRope,3\n"Wine, red",1\nTotal,4': "3x Rope\n1x Wine, red\n",
        "Chance;Item\n0,75;Rope\n0,25;Wine": "3x Rope\n1x Wine\n",
        "d2,Item,Weight\n1,Rope,10\n2,Wine,2": "d2\n1: Rope · 10\n2: Wine · 2\n",
        'My people\n\nName\nAda\n"Bo, the Bold"\nCy, too': "Ada\nBo, the Bold\nCy, too\n",
        "Ada,Bo,Cy": "Ada\nBo\nCy\n",
    }.items():
        await bring(world, "list.csv", content)
        assert await stored(world) == rows
    said = await bring(world, "list.csv", "Name\nAda\nBo")
    assert "I left out `Name` as a heading" in said


@pytest.mark.parametrize(
    ("filename", "content", "why"),
    [
        ("a.csv", "d6,What\n3-Jan,Rats\n6-Apr,Bats", "Line 2: `3-Jan` is a date"),
        ("a.xlsx", xlsx({"A": [[datetime.date(2026, 1, 3), "Rats"], [4, "Bats"]]}), "is a date"),
        ("a.csv", "d20,What\n1-3,Rats\n4-6,Bats", "`d20` has no row for 7-20"),
        ("a.csv", "Item,Weight\nRope,n/a\nWine,2", "Line 2 needs a text and a plain weight"),
        ("a.xlsx", xlsx({"Gems": CELLS, "Rats": CELLS}), "`Gems` or `Rats`"),
        ("a.json", "[1, 2]", "plain text, CSV"),
        ("a.txt", "a\n" * 500_001, "up to 1 MB"),
    ],
    ids=range(7),
)
async def test_a_file_that_cannot_be_read_surely_is_refused(world, filename, content, why):
    assert why in await bring(world, filename, content)
    assert "No tables yet" in await world.say(world.gm, "table list")


async def test_accents_in_a_code_page_are_asked_about(world):
    assert "`Café`" in await bring(world, "excel.csv", CSV.encode("cp1252"))
    await world.click(world.gm, "They are right")
    assert await stored(world) == RANGED


async def test_the_form_holds_the_table_and_gives_refused_rows_back(world):
    await add(world, "loot", "1-3 Rats; 4-6 Bats")
    opened = await world.run(world.gm, "table add", name="loot")
    assert r"d6\n1-3: Rats\n4-6: Bats" in json.dumps(opened.modal)
    refused = await world.gm.submit_modal(opened, {"rows": "1-3 Rats\n5-6 Bats"})
    assert "no row for 4" in text(refused)
    assert await file_of(refused) == b"1-3 Rats\n5-6 Bats"

    opened = await world.run(world.gm, "table add", name="loot")
    await world.gm.submit_modal(opened, {"rows": RANGED})
    assert await stored(world) == RANGED
    assert not (await world.run(world.ann, "table add", name="loot")).modal
