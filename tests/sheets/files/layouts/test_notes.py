import pytest

from bot.core.refusal import Refusal
from bot.sheets.sheet import Entry
from tests.sheets.files.support import SAMPLES, left_out, one, party, read, values


@pytest.mark.parametrize(
    "text",
    [
        "Name: Raven\nSTR: 1\nAGI: -2\nDEX: 0\nSwim: 3",
        "Raven\nSTR 1, AGI -2, DEX 0\nSkills: Swim 3",
        "Raven\nA wandering elf\n\nstr=1 agi=-2 dex=0 swim=3",
        "# Raven\n\n## Stats\n- **STR**: 1\n- **AGI:** -2\n- DEX 0\n\n## Hobbies\n1. Swim 3",
        "Raven\n=====\nSTR - 1\nAGI – -2\nDEX ..... 0\nSwim - 3",
        "Raven\nSTR AGI DEX\n  1  -2   0\nSwim 3",
        "```\nRaven: STR 1, AGI -2, DEX 0, Swim 3\n```",
        "STR 1\nAGI -2\nDEX 0\nSwim 3\nName: Raven",
        "Raven\nSTR 1, AGI -2, DEX 0, Swim 3\nBorn in 1204\nShe is 25 years old.",
        "Name: Raven\nGear: rope\nSTR 1, AGI -2\nNotes: shy\nDEX 0\nSwim 3",
        "# Raven\nAn elf\nof the woods\nand hills\n| Stat | Value |\n|--|--|\n| STR | 1 |\n"
        "AGI -2, DEX 0\n-\t\nSwim 3",
        "Name:\tRaven\nSTR:\t1\nAGI:\t-2\nDEX:\t0\nSwim:\t3",
    ],
)
def test_notes_as_people_write_them(text):
    expected = {"Raven": {"STR": "1", "AGI": "-2", "DEX": "0", "Swim": "3"}}
    assert party(read(text, "notes.txt", game="2d6")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ann\nSTR 1\nName: Bob\nSTR 2",
        "Our party\n\nAnn\nSTR 1\n\nBob\nSTR 2",
        "# Party\n## Ann\n### Stats\nSTR 1\n## Bob\n### Stats\nSTR 2",
        "Ann: STR 1\nBob: STR 2",
        "Ann\nSTR 1\nNotes: shy\n\nBob\nSTR 2\nNotes: loud",
    ],
)
def test_a_party(text):
    assert party(read(text, "notes.md", game="2d6")) == {"Ann": {"STR": "1"}, "Bob": {"STR": "2"}}


def test_a_whole_page_of_notes():
    imported = read((SAMPLES / "notes.txt").read_bytes(), "notes.txt")
    (sheet,) = imported.sheets
    assert (sheet.name, sheet.game, len(values(sheet))) == ("Harmast Ó Néill", "bodgers", 15)
    assert [entry for entry in sheet.entries if entry.kind in ("item", "spell", "wound")] == [
        Entry("item", "Broadsword", 1, data={"damage": "1d8+1", "parry": 3}),
        Entry("item", "Arrows", 20),
        Entry("item", "Rope (50 ft)", 1, "frayed, but it holds"),
        Entry("spell", "Bladesharp", 2),
        Entry("spell", "Heal", 1),
        Entry("wound", "Wound 1", 3),
        Entry("wound", "Wound 2", 2),
    ]
    assert sheet.text("notes") == "Left home at 16.\n\nOwes the smith 3 cows."
    assert sheet.text("private notes") == "Afraid of horses."
    assert left_out(imported) == ()
    assert imported.sheets[0].entry("field", "Player").text == "Sam"


def test_nothing_under_private_notes_turns_public():
    text = "STR 1\nSecrets:\nA spy.\n\n# The plot\nPoison 3\nAGI 4"
    sheet = one(text, "a.txt", game="2d6").sheet
    assert values(sheet) == {"STR": "1"}
    assert sheet.text("private notes") == "A spy.\n\n# The plot\nPoison 3\nAGI 4"


@pytest.mark.parametrize("margin", ["", "  ", "- ", "  * "])
@pytest.mark.parametrize("under", ["", "  "])
def test_a_secret_is_private_however_it_is_set_in(margin, under):
    lines = ["STR 1", "Gear: rope", "AGI 3", "Notes: tall", f"{under}Secret: a spy"]
    sheet = one("\n".join(margin + line for line in lines), "a.txt", game="2d6").sheet
    assert values(sheet) == {"STR": "1", "AGI": "3"}
    assert (sheet.text("notes"), sheet.text("private notes")) == ("tall", "a spy")
    assert [item.name for item in sheet.all("item")] == ["rope"]


def test_units_and_descriptions_are_left_out_and_listed():
    imported = read("STR 3 (+1)\nPace: 25 ft\nFate: 4dF\nArmour: leather", "a.txt", game="2d6")
    assert party(imported) == {"a": {"STR": "3", "Pace": "25", "Fate": "4dF"}}
    assert left_out(imported) == (
        "Line 1: `(+1)` after `STR 3`",
        "Line 2: `ft` after `Pace 25`",
        "Line 4: `Armour: leather`",
    )


def test_formulas_and_a_list_that_this_game_lacks():
    imported = read(
        "Might 3\nAttack = Might\nDodge: Might-1, Run 2\nBlade: 1d8+Might\nWounds: 2",
        "a.txt",
        game="freeform",
    )
    assert party(imported) == {
        "a": {
            "Might": "3",
            "Attack": "Might",
            "Blade": "1d8+Might",
            "Wounds": "2",
            "Dodge": "Might-1",
            "Run": "2",
        }
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("STR 1\nAGI: high", "Line 2.*AGI = high"),
        ("STR 1\nAGI 2,5", "Line 2.*one number or two"),
        ("STR 1\n\nSTR 2", "Line 3.*line 1"),
        ("STR AGI DEX\n1 2", "Line 2.*3 numbers"),
        ("STR 1\nGear: Sword +1, Sword +2", "Line 2.*twice"),
        ("Ann\nSTR 1\nSecret: spy\n\nBob\nSTR 2", "Line 5.*another character"),
        ("Dear diary, nothing happened.", "no character"),
    ],
)
def test_a_fault_names_its_line(text, message):
    with pytest.raises(Refusal, match=message):
        read(text, "a.txt", game="2d6")


@pytest.mark.parametrize(
    "label",
    [
        "DM notes",
        "GM Only",
        "For the GM only",
        "Notes (private)",
        "Secret backstory",
        "Hidden",
        "DM",
        "Secret curse",
    ],
)
def test_any_label_that_hints_at_a_secret_keeps_it_out_of_the_public_notes(label):
    sheet = one(f"Name: Raven\nSTR 1\nNotes: tall.\n{label}: werewolf", "a.txt", game="2d6").sheet
    assert sheet.text("notes") == "tall."
    assert sheet.text("private notes").endswith("werewolf")


def test_a_value_that_only_sounds_secret_stays_a_value():
    sheet = one("Name: Harmast\nDM: 2\nHidden Blade: 3", "a.txt", game="bodgers").sheet
    assert values(sheet) == {"DM": "2", "Hidden Blade": "3"}


@pytest.mark.parametrize(
    ("text", "name", "first", "doubt"),
    [
        ("Luck 3\nSTR 2", "Unit 9", "Luck", ""),
        ("Gold 250\n\nSTR 2", "Unit 9", "Gold", ""),
        ("- Guile 3\n- Nerve 2", "Unit 9", "Guile", ""),
        ("Agent 47\nSTR 2", "Agent 47", "STR", ""),
        ("Agent 47\nHP 50", "Agent 47", "HP", "maximum of `HP`"),
        ("Agent 7\nHacking 3", "Agent 7", "Hacking", ""),
        ("**Vex 3**\nSTR 2", "Vex 3", "STR", ""),
        (
            "Guile 3\nSTR 2",
            "Unit 9",
            "Guile",
            "for a value. If it is the name, write `Name: Guile 3`",
        ),
        ("Vex 47\nSTR 2", "Vex 47", "STR", "for a name. If it is a value, write `Vex: 47`"),
        ("Vex 3\n\nSTR 2", "Vex 3", "STR", "for a name"),
        ("Vex 3\nSTR 2, AGI 1", "Vex 3", "STR", "for a name"),
    ],
)
def test_a_numbered_first_line_is_a_name_or_a_value_and_a_guess_is_owned(text, name, first, doubt):
    imported = read(text, "Unit_9.txt", game="2d6")
    (sheet,) = imported.sheets
    assert (sheet.name, next(iter(values(sheet)))) == (name, first)
    assert [doubt in str(each) for each in imported.warnings] == [True] * bool(doubt)


def test_a_numbered_line_is_a_name_if_the_file_has_it_or_each_character_has_one():
    imported = read("Vex 3\nSTR 2", "vex_3.txt", game="2d6")
    assert (party(imported), imported.warnings) == ({"Vex 3": {"STR": "2"}}, ())
    both = read("Vex 1\nSTR 2\n\nVex 2\nSTR 3", "a.txt", game="2d6")
    assert party(both) == {"Vex 1": {"STR": "2"}, "Vex 2": {"STR": "3"}}
