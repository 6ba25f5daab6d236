import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.refusal import Refusal
from bot.sheets.files import limits
from tests.sheets.files.support import SEEDED, left_out, one, read, values

ASPECTS = "Force,Adeptness,Fortitude,Insight,Spirit\n1,2,3,4,5"


def saved(*entries, **fields):
    character = {"name": "Raven", "game": "2d6", "entries": entries} | fields
    return json.dumps({"format": "astragal-sheets", "version": 1, "characters": [character]})


def test_derived_columns_that_agree_with_the_stats_go_on_following_them():
    imported = read("STR,AGI,TOU,Athletics,HP,Notice\n1,2,3,3,13,5", game="2d6")
    assert values(imported.sheets[0]) == {"STR": "1", "AGI": "2", "TOU": "3", "Notice": "5"}
    (warning,) = imported.warnings
    assert "5 for `Notice` and the stats give 0" in str(warning)


def test_a_derived_value_follows_an_overridden_one():
    text = "APP,4\nVOI,4\nSIZ,4\nPOW,4\nDEX,7\nCHA,6\nSpeak (Own),11\nMove,2.2"
    assert values(one(text, game="bodgers").sheet).keys() == {
        "APP",
        "VOI",
        "SIZ",
        "POW",
        "DEX",
        "CHA",
    }


@pytest.mark.parametrize("game", ["2d6", "freeform"])
@pytest.mark.parametrize(
    "columns",
    ["HP\n1,7/11", "HP,Max HP\n1,7,11", "HP (max),HP (current)\n1,11,7", "HP,Current HP\n1,11,7"],
)
def test_a_track_in_one_column_or_two(game, columns):
    character = one(f"TOU,{columns}", game=game)
    gauge = character.gauge("HP")
    assert (gauge.current, gauge.maximum) == (7, 11)
    assert character.is_set("HP") == (game == "freeform")


def test_numbers_as_other_countries_write_them():
    sheet = one("Pace;2,5\nGold;1\u00a0200\nDebt;-1,5E+2", game="freeform").sheet
    assert values(sheet) == {"Pace": "2.5", "Gold": "1200", "Debt": "-150"}


@pytest.mark.parametrize(
    ("text", "hints", "game"),
    [
        ("System,BODGERS 1.6\nSTR,3", {"channel_game": "2d6"}, "bodgers"),
        ("System,Some other game\nSTR,3", {"game": "freeform"}, "freeform"),
        (ASPECTS, {}, "empyrean"),
        (ASPECTS, {"channel_game": "2d6"}, "empyrean"),
        (ASPECTS, {"game": "freeform"}, "freeform"),
        ("STR,3\nDEX,2", {"channel_game": "bodgers"}, "bodgers"),
    ],
)
def test_which_game(text, hints, game):
    assert one(text, **hints).sheet.game == game


def test_the_name_option_renames_one_character():
    assert one(saved(), "a.json", name="Crow").name == "Crow"
    assert one("Name,Raven\nSTR,1", game="2d6", name="Crow").name == "Crow"


def test_json_lists_unknown_keys_and_takes_no_owner():
    imported = read(saved({"kind": "value", "name": "Strength", "text": "2"}, owner=5), "a.json")
    assert (imported.sheets[0].owner, values(imported.sheets[0])) == (0, {"STR": "2"})
    assert left_out(imported) == ("`owner`",)


REFUSED = [
    ("STR,DEX,CON,INT,WIS,CHA\n9,9,9,9,9,9", {}, "which game"),
    ("Game,Chess\nSTR,1", {"channel_game": "2d6"}, "Line 1: `Chess` is not a game"),
    (saved(), {"game": "bodgers"}, "says `2d6`, not `bodgers`"),
    ("Name,STR,AGI\nA,1,1\nB,2,2", {"game": "2d6", "name": "C"}, "2 characters"),
    ('{"format": "astragal-sheets", "version": 2, "sheets": 1}', {}, "newer Astragal"),
    ('{"name": "Raven", "STR": 3}', {}, "not written by"),
    ('{"format":\n"astragal-sheets",\n}', {}, "Line 3.*damaged"),
    ('{"a":' + "[" * 100_000, {}, "damaged"),
    (saved({"kind": "item"}), {}, r"name.*entries\[0\]"),
    (saved({"kind": "about", "name": "owner", "data": {"owner": 5}}), {}, "kind `about`"),
    (saved({"kind": "wound", "name": "Wound 1"}), {}, "`Raven`.*kind `wound`"),
    (saved({"kind": "value", "name": "STR", "text": "STR+1"}), {}, "depend on itself"),
    (saved({"kind": "text", "name": "portrait", "text": "file:///a"}), {}, "https"),
    (saved(*[{"kind": "item", "name": "Rope", "amount": n} for n in (1, 2)]), {}, "twice"),
    (saved(*[{"kind": "item", "name": f"Gem {n}"} for n in range(501)]), {}, "500"),
    ("\n".join(f'"""Gem {n}""",1' for n in range(501)), {"game": "freeform"}, "500"),
    ("Name,STR\n" + "A,1\n" * 601, {"game": "2d6"}, "600 characters"),
    ("STR 1\nNotes: " + "a" * 4001, {"game": "2d6"}, "Line 2.*too long"),
    ("a\n" * (limits.MAX_LINES + 1), {}, "lines"),
    ("STR,1\n" + "," * limits.MAX_CELLS, {}, "cells"),
    (b"a" * (limits.MAX_BYTES + 1), {}, "5 MB"),
    (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00" + bytes(range(256)), {}, "CSV UTF-8"),
    (b"", {}, "no character"),
]


@pytest.mark.parametrize(("content", "hints", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_refusals(content, hints, message):
    with pytest.raises(Refusal, match=message):
        read(content, **hints)


WORDS = ["Name", "Game", "2d6", "STR", "HP", "Max HP", "Gear", "Notes", "Wounds", "Total", "NPC"]
WORDS += [
    "Value",
    "Skills",
    "Ann",
    "7/9",
    " of ",
    "(auto)",
    "(counter)",
    "\n\n",
    "1e99",
    ",1",
    ",,",
]
JUNK = st.lists(st.sampled_from([*WORDS, *'\n\n\n,,,;\t|"#>:= 12-()[]٣\0']), max_size=25)


@SEEDED
@given(
    JUNK.map("".join) | st.binary(),
    st.sampled_from(["a.csv", "a.txt", "a.json"]),
    st.sampled_from(["2d6", "bodgers", "freeform"]),
)
def test_any_file_gives_characters_or_a_refusal(content, filename, game):
    with suppress(Refusal):
        assert read(content, filename, channel_game=game).sheets


def test_the_manuals_examples_are_understood_whole():
    manual = (Path(__file__).parents[3] / "docs" / "files.md").read_text(encoding="utf-8")
    examples = re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL)
    assert len(examples) == 4
    for suffix, example in examples:
        imported = read(example, f"example.{suffix}", game="2d6")
        assert imported.left_out == imported.warnings == ()
        assert (imported.sheets[0].name, values(imported.sheets[0])["AGI"]) == ("Raven", "2")
