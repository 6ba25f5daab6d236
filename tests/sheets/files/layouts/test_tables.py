import pytest

from bot.core.refusal import Refusal
from bot.sheets.sheet import Entry
from tests.sheets.files.support import left_out, one, party, read, values, vouched_for

EXPECTED = {
    "Éowyn": {"STR": "1", "AGI": "-2", "Swim": "3"},
    "Björn": {"STR": "4", "AGI": "0"},
}
ACROSS = "Name,STR,AGI,Swim\nÉowyn,1,-2,3\nBjörn,4,0,\n"
DOWN = "Name,Éowyn,Björn\nSTR,1,4\nAGI,-2,0\nSwim,3,\n"
HABITS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " , "),
    "windows": lambda text: text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "title": lambda text: "Our party, winter\n\n" + text,
    "padded title": lambda text: "Our party,,,\n" + text,
    "export details": lambda text: "Exported,2026-01-05\nVersion,3\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "empty first column": lambda text: "," + text.replace("\n", "\n,"),
    "empty corner": lambda text: text.replace("Name", ""),
    "other case": lambda text: text.replace("Name", "CHARACTER").replace("STR", "strength:"),
    "other numbers": lambda text: text.replace("-2", "−2").replace("1", "+1").replace("3", "3.00"),
    "dash for nothing": lambda text: text.replace(",\n", ",-\n"),
    "separate accents": lambda text: text.replace("É", "E\u0301"),
    "group headings": lambda text: "Details,Values,\n" + text,
    "remarks": lambda text: text.replace("\n", ",checked\n").replace("checked", "Remarks", 1),
    "control characters": lambda text: text.replace("STR", "\x1b[32mSTR\x1b[0m\0"),
    "markdown": lambda text: "|" + text.replace(",", " | ").replace("\n", "|\n|---|---|\n|"),
}


@pytest.mark.parametrize("filename", ["party.CSV", "party.txt"])
@pytest.mark.parametrize("layout", [ACROSS, DOWN], ids=["across", "down"])
@pytest.mark.parametrize("habit", HABITS)
def test_tables_as_people_save_them(habit, layout, filename):
    assert party(read(HABITS[habit](layout), filename, game="2d6")) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["Zoë", "Þóra", "Niño", "Renée d’Arc", "Cœur", "Åsa", "Straße"])
def test_excels_encodings(name, encoding):
    assert vouched_for(f"Name\tSTR\r\n{name}\t1\r\n".encode(encoding), game="2d6").name == name


@pytest.mark.parametrize(
    ("name", "encoding", "language"),
    [("Иван", "cp1251", "ru"), ("Łukasz", "cp1250", "pl"), ("山田太郎", "cp932", "ja")],
)
def test_the_code_page_follows_the_persons_language(name, encoding, language):
    for saved_as in (encoding, "utf-8"):
        data = f"Name;STR\r\n{name};1\r\n".encode(saved_as)
        assert vouched_for(data, game="2d6", language=language).name == name


@pytest.mark.parametrize(
    "text",
    [
        "Grit,2\nWits,3",
        "Grit,Wits\n2,3",
        "Stat,Value\nGrit,2\nWits,3",
        "Name,Value\nGrit,2\nWits,3",
        "Skill,Base,Bonus,Total\nGrit,1,1,2\nWits,3,0,3",
        "Stat,Old Tom\nGrit,2\nWits,3",
        "Name,Old Tom\nGrit,2\nWits,3",
        "Name,Grit,Wits\nOld Tom,2,3",
        "Name,Grit,Wits\nOld Tom,2,3\nTotal,2,3",
        "Old Tom,\n,\nGrit,2\nWits,3",
        "Grit,2,how tough\nWits,3,how quick",
        "Grit 2\nWits 3",
        'Name,Skills\nOld Tom,"Grit 2, Wits 3"',
    ],
)
def test_one_character_with_names_of_its_own(text):
    assert party(read(text, "Old_Tom.csv", game="freeform")) == {
        "Old Tom": {"Grit": "2", "Wits": "3"}
    }


@pytest.mark.parametrize("text", ["Name,Grit,Wits\nA,1,2\nB,3,4", "Stat,A,B\nGrit,1,3\nWits,2,4"])
def test_the_corner_cell_says_which_way_an_unknown_party_runs(text):
    expected = {"A": {"Grit": "1", "Wits": "2"}, "B": {"Grit": "3", "Wits": "4"}}
    assert party(read(text, game="freeform")) == expected


def test_a_spreadsheet_laid_out_like_a_paper_sheet():
    character = one(
        "Name,Raven,,,\n,,,,\nStats,,,Skills,\nSTR,1,,Melee,2\nAGI,2,,Swim,1\n,,,,\n"
        "Gear,,,,\nRope,,,,\nTorch,3,,,\n",
        game="2d6",
    )
    assert character.name == "Raven"
    assert values(character.sheet) == {"STR": "1", "AGI": "2", "Melee": "2", "Swim": "1"}
    assert character.sheet.all("item") == [Entry("item", "Rope", 1), Entry("item", "Torch", 3)]


@pytest.mark.parametrize(
    "text",
    ["Name,STR,AGI\nA,1,2\n\nName,BOD,MOV\nB,3,4", "Name,A\nSTR,1\nAGI,2\nName,B\nBOD,3\nMOV,4"],
)
def test_one_table_under_another(text):
    expected = {"A": {"STR": "1", "AGI": "2"}, "B": {"BOD": "3", "MOV": "4"}}
    assert party(read(text, game="2d6")) == expected


def test_a_column_of_npcs_names_makes_them_hidden():
    sheets = read("NPC,BOD,MOV,MIN\nRat,-2,2,0\nOgre,4,0,-1").sheets
    assert [(s.name, s.npc, s.hidden) for s in sheets] == [("Rat", 1, 1), ("Ogre", 1, 1)]


def test_what_is_not_understood_is_listed():
    imported = read(
        "Name,STR,Agilty,Class,Joined,\nRaven,1,2,Will,2026-01-05,stray\nsee you Friday", game="2d6"
    )
    assert party(imported) == {"Raven": {"STR": "1"}}
    listed = "\n".join(left_out(imported))
    for part in ("Line 2: `Agilty: 2` Did you mean `AGI`?", "Joined", "stray"):
        assert part in listed
    assert left_out(imported)[-1] == "Line 3: `see you Friday`"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,STR\nA,1\nB,strong", "Line 3.*STR = strong"),
        ("Name,STR,AGI\nA,1,2\nB,#REF!,2", "Line 3.*#REF"),
        ("Name,A\nSTR,1\nHP,11-Jul", "Line 3.*date"),
        ("Name,A\nSTR,1\nHP,07/11/2026", "Line 3.*date"),
        ("Name,A\nSTR,(1)\nAGI,1", "Line 2.*negative"),
        ("Name;A\nSTR;1\nXP;1.200", "Line 3.*`1200` or `1.2000`"),
        ("Name,A\nSTR,1\nStrength,2", "Line 3.*line 2"),
        ("Name,STR,AGI\nA,1,5,2", "Line 2 has more cells"),
        ("Name,A\nSTR,1,5\nAGI,2", "Line 2.*no name"),
        ('Name,STR,Notes\nA,1,"open\nB,2,x', "Line 2.*quotation mark"),
        ("Name,STR,AGI\nA,1,1\n,2,2", "Line 3.*no name"),
        ("Name,STR,AGI\nA,1,1\na,2,2", "two characters called"),
        (",Grit,Wits\nA,1,2\nB,3,4", "rows or the columns"),
        (",STR,AGI,DEX\nA,1,2,3\n,BOD,MOV\nB,3,4", "Line 3 starts another table"),
        ("Name,STR,AGI", "no character"),
    ],
)
def test_a_fault_names_its_line(text, message):
    with pytest.raises(Refusal, match=message):
        read(text, game="2d6")


def test_bold_cells_of_a_markdown_table_lose_their_marks():
    text = "| **Name** | STR | AGI |\n|--|--|--|\n| **Ann** | **1** | 2 |"
    assert party(read(text, "a.md", game="2d6")) == {"Ann": {"STR": "1", "AGI": "2"}}
