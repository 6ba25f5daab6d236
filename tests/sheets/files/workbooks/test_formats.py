import pytest

from tests.sheets.files.support import left_out, read, values
from tests.sheets.files.workbooks.saving import Formatted, both


@both
@pytest.mark.parametrize(
    ("cell", "number"),
    [
        (Formatted(0.45, "0%", "45%"), "45"),
        (Formatted(0.07, "0.00%", "7.00%"), "7"),
        (Formatted(0.445, "0%", "45%"), "45"),
        (Formatted(0.4567, "0.0 %;[Red]-0.0 %", "45.7 %"), "45.7"),
        (Formatted(1, "0%", "100%"), "100"),
        (Formatted(-1.2, "0%", "-120%"), "-120"),
        (Formatted(45, '0"%"', "45%"), "45"),
        (Formatted(0.45, "0.00", "0.45"), "0.45"),
    ],
)
def test_a_cell_is_read_as_it_shows_like_the_same_sheet_as_csv(save, cell, number):
    rows = [[], [None, "Name", "Pace", "Luck"], [None, "Ida", 0.5, cell]]
    book = read(save({"Blank": [], "Party": rows}), "a.xlsx", game="freeform")
    csv = read(f"\n,Name,Pace,Luck\n,Ida,0.5,{cell.shown}", game="freeform")
    assert values(book.sheets[0]) == {"Pace": "0.5", "Luck": number}
    assert (book.sheets, book.warnings) == (csv.sheets, csv.warnings)


@both
def test_each_tab_has_its_own_percentages_and_its_lines_name_it(save):
    tabs = {
        "Ida": [["STR", 1], ["Luck", 0.45], ["Blow", "STRR+2"]],
        "Tom": [["STR", 1], ["Luck", Formatted(0.45, "0%", "45%")], ["Blow", "STRR+2"]],
    }
    imported = read(save(tabs), "a.xlsx", game="2d6")
    assert [values(each)["Luck"] for each in imported.sheets] == ["0.45", "45"]
    assert left_out(imported) == (
        "Tab `Ida`, line 3: `Blow: STRR+2`",
        "Tab `Tom`, line 2: `%` after `Luck 45`",
        "Tab `Tom`, line 3: `Blow: STRR+2`",
    )


@both
def test_a_fraction_may_have_been_meant_as_a_counter(save):
    rows = [["STR", 1], ["Luck", Formatted(0.5, "# ?/?", "1/2")]]
    (warning,) = read(save({"Ida": rows}), "a.xlsx", game="2d6").warnings
    assert "`1 of 2`" in str(warning)
