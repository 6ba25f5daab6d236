import datetime
import io
import zipfile

import pytest

from tests.play.characters.test_sheet_files import bring, names
from tests.play.characters.test_text_fields import stored
from tests.sheets.files.workbooks.saving import both, ods, xlsx
from tests.world import text


def rewritten(data, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(out, "w", 8) as after:
        parts = {name: before.read(name) for name in before.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            after.writestr(name, part.replace(old, new))
    return out.getvalue()


async def upload(world, data):
    return await bring(world, world.ann, data, "party.xlsx", game="2d6")


IDA = {"Sheet1": [["Name", "STR", "AGI"], ["Ida", 1, 2]]}


@both
async def test_a_workbook_reads_as_its_csv_would(world, save):
    rows = [
        ["Our party"],
        [],
        [None, "Name", "STR", "AGI", "Pace", "HP", "Class"],
        [None, "Łukasz", 3.0, None, 1.125, "7/12", "Wizard"],
    ]
    assert "Imported **Łukasz**" in await upload(world, save({"Sheet1": rows, "Sheet2": []}))
    assert await stored(world, "value") == {"STR": "3", "Pace": "1.125", "HP": "12"}
    assert await stored(world, "field") == {"Class": "Wizard"}
    assert "HP **7/12**" in await world.card(world.ann)


@both
async def test_tabs_are_characters_or_their_parts(world, save):
    tabs = {
        "Read me": [["Fill in the yellow cells."]],
        "Ida": [["STR", 1], ["AGI", 2]],
        "Skills": [["Melee", 3], ["Juggling", 1]],
        "Tom": [["STR", 4], ["AGI", 0]],
        "Prices": [["Rope", 5], ["Lamp", 9]],
        "GM notes": [["Name", "Ida"], ["Motive", "revenge"]],
    }
    reply = await upload(world, save(tabs))
    assert all(f"`{tab}`" in reply for tab in ("Read me", "Prices", "GM notes"))
    assert await names(world, world.ann) == ["Ida", "Tom"]
    expected = {"STR": "1", "AGI": "2", "Melee": "3", "Juggling": "1"}
    assert await stored(world, "value", character="Ida") == expected
    assert await stored(world, "field", character="Ida") == {}


@both
async def test_a_party_may_be_spread_over_tabs(world, save):
    tabs = {
        "Stats": [["Name", "STR", "AGI"], ["Ida", 1, 2], ["Tom", 3, 4]],
        "More": [["Name", "Melee", "TOU"], ["Tom", 1, 2], ["Ida", 3, 0]],
    }
    await upload(world, save(tabs))
    expected = {"STR": "3", "AGI": "4", "Melee": "1", "TOU": "2"}
    assert await stored(world, "value", character="Tom") == expected


@both
async def test_a_counter_that_became_a_date_is_refused(world, save):
    rows = [["Name", "STR", "HP"], ["Ida", 1, datetime.date(2026, 7, 12)]]
    reply = await upload(world, save({"Sheet1": rows}))
    assert "Line 2" in reply
    assert "looks like a date" in reply


async def test_a_formula_gives_its_saved_result(world):
    bare = xlsx({"Sheet1": [["Name", "STR", "AGI"], ["Ida", 1, "=B2+1"]]})
    assert "without their results" in await upload(world, bare)
    await world.run(world.ann, "undo")
    failed = rewritten(rewritten(bare, b'r="C2"', b'r="C2" t="e"'), b"</f>", b"</f><v>#REF!</v>")
    assert "#REF!" in await upload(world, rewritten(failed, b"<v />", b""))
    assert "without" not in await upload(world, rewritten(bare, b"<v />", b"<v>2</v>"))
    assert await stored(world, "value") == {"STR": "1", "AGI": "2"}


async def test_merged_headings_and_hidden_tabs(world):
    def alter(book):
        book["A"].merge_cells("D1:E1")
        book["B"].sheet_state = "hidden"

    rows = [[None, None, None, "GM only"], ["Name", "STR", "Luck", "Motive", "Lover"]]
    tabs = {"A": [*rows, ["Ida", 1, 0.45, "revenge", "the duke"]], "B": IDA["Sheet1"]}
    reply = await upload(world, xlsx(tabs, alter))
    assert "tab is hidden" in reply
    assert "the duke" in await world.card(world.ann)
    assert "the duke" not in await world.card(world.bob, "Ida")


ROW, CELL = b"<table:table-row>", b'<table:table-cell office:value-type="string"'
OVERSIZED = {
    "padding": (xlsx, b"<sheetData>", b"<sheetData>" + b" " * 6_000_000, "once unpacked"),
    "far row": (xlsx, b'r="C2"', b'r="C1048576"', "lines"),
    "far corner": (xlsx, b'r="C2"', b'r="XFD40000"', "cells"),
    "repeated rows": (ods, ROW, ROW[:-1] + b' table:number-rows-repeated="999999">', "lines"),
    "repeated cells": (ods, CELL, CELL + b' table:number-columns-repeated="999999"', "cells"),
    "repeated spaces": (ods, b"Ida", b'<text:s text:c="2000000000"/>', "once unpacked"),
    "broken": (xlsx, b"</sheetData>", b"", "as a workbook"),
}


@pytest.mark.parametrize("case", OVERSIZED)
async def test_a_small_file_that_unpacks_too_large_is_refused(world, case):
    save, old, new, cause = OVERSIZED[case]
    data = rewritten(save(IDA), old, new)
    assert len(data) < 20_000
    assert cause in await upload(world, data)


async def test_a_long_text_that_many_cells_share_counts_for_each(world):
    data = io.BytesIO(xlsx(IDA))
    cells = '<c t="s"><v>0</v></c>' * 200
    with zipfile.ZipFile(data, "a") as book:
        book.writestr("xl/strings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
        book.writestr("xl/worksheets/sheet2.xml", f"<worksheet><row>{cells}</row></worksheet>")
    assert "once unpacked" in await upload(world, data.getvalue())


POLISH = "Name,STR,AGI\nŁukasz,1,2".encode("cp1250")


async def test_wrong_accents_are_put_right_before_anything_is_saved(world):
    asked = await bring(world, world.ann, POLISH, "a.csv", game="2d6")
    question = world.last(world.ann)
    assert "`£ukasz`" in asked
    assert "UTF-8" in asked
    assert await names(world, world.ann) == []
    await world.click(world.ann, "They are wrong", question)
    await world.pick(world.ann, "Łukasz", message=world.channel.history(viewer=world.ann)[-2])
    assert await names(world, world.ann) == ["Łukasz"]


async def test_right_accents_are_imported_with_the_options_given(world):
    data = "STR 1\nHomeland: Köln".encode("cp1252")
    assert "`Köln`" in await bring(world, world.ann, data, game="2d6", name="Ida")
    await world.click(world.ann, "They are right")
    assert "Imported **Ida** (2d6)" in text(world.last(world.ann))
    assert await stored(world, "field") == {"Homeland": "Köln"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ida", "ascii"),
        ("Zoë", "utf-8"),
        ("Łukasz", "utf-8"),
        ("Zoë", "utf-16"),
        ("O’Ma", "cp1252"),
    ],
)
async def test_a_file_that_reads_one_way_is_not_asked_about(world, name, encoding):
    data = f"Name: {name}\nSTR 1".encode(encoding)
    assert f"Imported **{name}**" in await bring(world, world.ann, data, game="2d6")
