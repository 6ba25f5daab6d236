import pytest

from bot.core.refusal import Refusal
from bot.sheets.sheet import Entry
from tests.sheets.files.support import left_out, read
from tests.sheets.files.workbooks.saving import both, xlsx

IDA = [["STR", 1], ["AGI", 2]]
PARTY = [["Name", "STR", "AGI"], ["Ida", 1, 2], ["Tom", 3, 4]]


def opened(tabs, save=xlsx):
    return read(save(tabs), "a.xlsx", game="2d6")


def gear(imported):
    return {s.name: {item.name: item.amount for item in s.all("item")} for s in imported.sheets}


@both
@pytest.mark.parametrize(
    "rows",
    [
        [["Rope"], ["Torch x3"]],
        [["Gear"], [], ["Rope, Torch x3"]],
        [["Rope"], ["Torch", 3]],
        [["Equipment"], [None, "Item", "Qty"], [None, "Rope", 1], [None, "Torch", 3]],
        [["#", "Name"], [None, "Rope"], [3, "Torch"]],
        [["Item", "Ida"], ["Rope", "x"], ["Torch", 3], ["Lamp", 0]],
    ],
)
def test_a_list_joins_the_only_character(save, rows):
    imported = opened({"Gear": rows, "Ida": IDA}, save)
    assert gear(imported) == {"Ida": {"Rope": 1, "Torch": 3}}
    assert imported.left_out == imported.warnings == ()


def test_columns_are_amounts_properties_and_text():
    items = [
        ["Item", "Qty", "Damage", "Stowed", "Notes"],
        ["Sword, old", 1, 2, True, "her mother's; sharp"],
        ["Sword (spare)", 2, "1d8", False],
        ["Total", 3],
    ]
    spells = [["Spell", "Level", "Effect"], ["Heat", 3, "It burns"]]
    imported = opened({"Ida": IDA, "Inventory": items, "Spells": spells})
    assert [each for each in imported.sheets[0].entries if each.kind in ("item", "spell")] == [
        Entry("item", "Sword, old", 1, "her mother's; sharp", {"damage": 2, "stowed": 1}),
        Entry("item", "Sword (spare)", 2, data={"damage": "1d8", "stowed": 0}),
        Entry("spell", "Heat", 3, "It burns"),
    ]
    assert left_out(imported) == ("Tab `Inventory`, line 4: `Total, 3`",)


@pytest.mark.parametrize(
    "tabs",
    [
        {"Gear": [["Item", "Owner"], ["Rope", "Ida"], ["Axe", "tom"], ["Lamp", "Ida"]]},
        {"Gear": [["Name", "Gear"], ["Ida", "Rope, Lamp"], ["Tom", "Axe"]]},
        {"Gear": [["Character", "Item"], ["Ida", "Rope"], [None, "Lamp"], ["Tom", "Axe"]]},
        {"Gear": [["Ida", "Rope"], ["Ida", "Lamp"], ["Tom", "Axe"]]},
        {"Gear": [["Ida", "Tom"], ["Rope", "Axe"], ["Lamp"]]},
        {"Gear": [["Item", "Ida", "Tom"], ["Rope", 1], ["Lamp", "x"], ["Axe", None, 1]]},
        {"Gear": [[None, "Ida", "Tom"], ["Rope", 1], ["Lamp", "x"], ["Axe", None, 1]]},
        {"Gear": [["Ida"], ["Rope"], ["Lamp"], [], ["Tom"], ["Axe"]]},
        {"Ida's gear": [["Rope"], ["Lamp"]], "Gear (Tom)": [["Axe"]]},
    ],
)
def test_a_partys_list_says_whose_each_entry_is(tabs):
    imported = opened({"Party": PARTY, **tabs})
    assert gear(imported) == {"Ida": {"Rope": 1, "Lamp": 1}, "Tom": {"Axe": 1}}
    assert imported.left_out == imported.warnings == ()


def test_a_list_that_names_nobody_goes_to_the_character_before_it_or_is_left_out():
    imported = opened({"Ida": IDA, "Gear": [["Rope"]], "Tom": IDA})
    assert gear(imported) == {"Ida": {"Rope": 1}, "Tom": {}}
    assert "`Gear` names no character" in str(imported.warnings[0])

    imported = opened({"Party": PARTY, "Gear": [["Rope"]]})
    assert gear(imported) == {"Ida": {}, "Tom": {}}
    assert "`Gear` I can't tell whose" in left_out(imported)[0]


def test_an_entry_of_nobody_in_the_workbook_is_left_out():
    rows = [["Item", "Owner"], ["Rope", "Ida"], ["Lamp"], ["Axe", "Una"]]
    imported = opened({"Party": PARTY, "Gear": rows})
    assert gear(imported) == {"Ida": {"Rope": 1}, "Tom": {}}
    assert "I can't tell whose" in left_out(imported)[0]
    assert left_out(imported)[1] == "Tab `Gear`, line 4: `Axe` No tab has a character called `Una`."


def test_nothing_under_a_private_heading_becomes_an_entry():
    rows = [["Item", "GM notes"], ["Ring", "cursed"], ["Hidden Blade"], ["Secret gear"], ["Poison"]]
    imported = opened({"Ida": IDA, "Gear": rows, "Secret items": [["Map"]]})
    assert imported.sheets[0].all("item") == [
        Entry("item", "Ring", 1),
        Entry("item", "Hidden Blade", 1),
    ]
    assert len(imported.left_out) == 4


def test_a_character_whose_name_has_a_lists_word_is_no_list():
    assert gear(opened({"Ida": IDA, "Gear Smith": IDA})) == {"Ida": {}, "Gear Smith": {}}
    skills = [["Name", "Ida"], ["Melee", 2]]
    (sheet,) = opened({"Ida": [["Name", "Ida"], *IDA], "Weapon skills": skills}).sheets
    assert sheet.entry("value", "Melee").text == "2"


@pytest.mark.parametrize(
    ("tab", "rows", "message"),
    [
        ("Gear", [["Axe +1"], ["Axe +2"]], "Tab `Gear`, line 2.*twice"),
        ("Skills", [["Melee", 1], ["TOU", "high"]], "Tab `Skills`, line 2.*TOU = high"),
        ("Skills", [["Melee", 1], ["Strength", 3]], "Tab `Skills`, line 2.*in the tab `Ida`"),
    ],
)
def test_a_fault_names_its_tab(tab, rows, message):
    with pytest.raises(Refusal, match=message):
        opened({"Ida": IDA, tab: rows})


def test_private_notes_hold_back_the_text_below_them_in_their_own_tab_alone():
    skills = [["Melee", 1], ["Swim", 1], ["Climb", 1], ["Class", "Wizard"]]
    ida = [*IDA, ["GM notes", "a spy"], ["Lover", "the duke"]]
    (sheet,) = opened({"Ida": ida, "Skills": skills}).sheets
    assert [field.name for field in sheet.all("field")] == ["Class"]
