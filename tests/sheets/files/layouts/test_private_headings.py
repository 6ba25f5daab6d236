import msgspec
import pytest

from tests.sheets.files.support import left_out, one, party, read, values

RAVEN = "# Raven\nSTR 1\n## Notes\ntall\n"
DOWN = "Name,Raven\nSTR,1\nNotes,tall\n"
UNDER = [
    "### Background\nspy",
    "### Gear\n- spy glass",
    "### Skills\nSpycraft 3\n#### Notes\nspy",
    "Background: spy",
    "**Description**\n\nspy",
    "Gear: spy glass",
    "Name: spy",
    "Portrait: https://example.com/spy.png",
    "plot\n## Background\nspy",
    "plot\n## Plans\n### Gear\nspy glass",
]
HEADINGS = ["## GM notes", "## 🔒 Secret plans", "## Notes for the GM (keep out)", "GM notes\n---"]
FILES = [
    *((f"{RAVEN}{heading}\n{under}", "a.md") for heading in HEADINGS for under in UNDER),
    ("Raven\nSTR 1\nNotes: tall\nGM notes:\nBackground: spy\nGear: spy glass", "a.txt"),
    ("Raven\nSTR 1\nNotes: tall\n**GM only**\n\n## Background\nspy", "a.txt"),
    ("Raven\nSTR 1\nNotes: tall\nGM notes:\n- plot\nBackground:\n- spy", "a.txt"),
    ("Raven\nSTR 1\nNotes: tall\nSecret gear:\n- spy glass", "a.txt"),
    (f"{DOWN}GM notes,\nBackground,spy\nGear,spy glass\nSpycraft,3", "a.csv"),
    (f"{DOWN}\nGM notes\n\nGear\nspy glass\n\nBackground,spy", "a.csv"),
    (f"{DOWN}GM notes\nBackground,spy".replace(",", "\t"), "a.tsv"),
    (f"{DOWN}## GM notes\nBackground,spy\nSpycraft,3".replace(",", " | "), "a.md"),
    ("Name,Raven,Remarks\nSTR,1,ok\nNotes,tall,ok\nGM notes,,ok\nBackground,spy,ok", "a.csv"),
    (f"{DOWN}**GM notes**,-\nBackground,spy".replace(",", " | "), "a.md"),
    (",Name,Raven\n,STR,1\n,Notes,tall\nGM only,Background,spy\n,Gear,spy glass", "a.csv"),
    (",,,GM only,\nName,STR,Notes,Background,Gear\nRaven,1,tall,spy,spy glass", "a.csv"),
]


@pytest.mark.parametrize(("text", "filename"), FILES)
def test_what_comes_under_a_private_heading_is_private(text, filename):
    sheet = one(text, filename, game="2d6").sheet
    assert (sheet.name, values(sheet), sheet.text("notes")) == ("Raven", {"STR": "1"}, "tall")
    assert "spy" in sheet.text("private notes")
    public = [entry for entry in sheet.entries if entry.name != "private notes"]
    assert b"spy" not in msgspec.json.encode(public).lower()


@pytest.mark.parametrize(
    ("text", "filename"),
    [
        (
            "# Raven\n## GM notes\nspy\n## Gear\nrope\n## Stats\nSTR 1\n## Public notes\ntall",
            "a.md",
        ),
        ("Raven\nSTR 1\nGM notes:\n  spy\nGear: rope\nPublic notes: tall", "a.txt"),
        ("Raven\nSTR 1\nSecret: spy\nGear: rope\nNotes: tall", "a.txt"),
        ("Name,Raven\nGM notes,\nspy\n\nGear,rope\nSTR,1\nPublic notes,tall", "a.csv"),
        ("Name,Secrets,Notes,STR,Gear\nRaven,spy,tall,1,rope", "a.csv"),
    ],
)
def test_where_the_private_part_plainly_ends_the_rest_is_read_as_usual(text, filename):
    sheet = one(text, filename, game="2d6").sheet
    assert (sheet.text("private notes"), sheet.text("notes")) == ("spy", "tall")
    assert (values(sheet), [item.name for item in sheet.all("item")]) == ({"STR": "1"}, ["rope"])


def test_the_next_character_has_public_notes_again():
    text = "# Ann\nSTR 1\n## GM notes\nspy\n# Hidden Dragon\n## Stats\nSTR 2\n## Notes\ntall"
    ann, dragon = read(text, "a.md", game="2d6").sheets
    assert (ann.text("private notes"), dragon.name) == ("spy", "Hidden Dragon")
    assert dragon.text("notes") == "tall"


def test_a_heading_that_only_sounds_secret_may_be_a_name():
    text = "# Party\n## Hidden Dragon\nSTR 1\n## Secret Sam\n### Stats\nSTR 2"
    assert list(party(read(text, "a.md", game="2d6"))) == ["Hidden Dragon", "Secret Sam"]


def test_rows_of_characters_under_a_private_heading_are_left_out():
    imported = read("Name,STR,AGI\nAnn,1,1\nGM only\nSpy,5,5", game="2d6")
    assert list(party(imported)) == ["Ann"]
    assert "private heading" in left_out(imported)[-1]


def test_the_reply_says_what_was_kept_private_and_what_was_not():
    (kept,) = read(f"{RAVEN}## GM notes\n### Gear\nrope", "a.md", game="2d6").warnings
    assert str(kept).startswith("Line 6: `Gear` comes under a private heading")
    (public,) = read('Name,Raven\nSTR,1\nNotes,"tall\nSecret: spy"', game="2d6").warnings
    assert "These notes are public" in str(public)
