import pytest

from tests.sheets.files.support import one


@pytest.mark.parametrize(
    ("line", "entries"),
    [
        ("Torch x3, 2x Flask; Dart (4)", [("Torch", 3, {}), ("Flask", 2, {}), ("Dart", 4, {})]),
        ("Arrows: 20, 10-foot pole", [("Arrows", 20, {}), ("10-foot pole", 1, {})]),
        ("Dagger, dagger", [("Dagger", 2, {})]),
        ("Sword +1 (Damage: 1d8)", [("Sword", 1, {"bonus": 1, "damage": "1d8"})]),
        ("none", []),
    ],
)
def test_gear(line, entries):
    sheet = one(f"STR 1\nGear: {line}", "a.txt", game="2d6").sheet
    assert [(item.name, item.amount, item.data) for item in sheet.all("item")] == entries


@pytest.mark.parametrize(
    ("details", "data"),
    [
        ("damage 1, ranged", {"damage": 1, "ranged": 1}),
        ("Ranged: no, stowed=yes", {"ranged": 0, "stowed": 1}),
        ("Armor 2", {"armour": 2}),
    ],
)
def test_a_games_own_properties_are_read_as_they_are_typed(details, data):
    sheet = one(f"Force 1\nGear: Thing ({details})", "a.txt", game="empyrean").sheet
    assert sheet.entry("item", "Thing").data == data
