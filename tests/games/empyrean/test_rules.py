"""Every number of the core text."""

import pytest

from bot.dice.rolling.faces import EnteredFaces
from bot.dice.rolling.roller import Roller
from bot.games.empyrean.game import ASPECTS
from bot.games.empyrean.game import GAME as EMPYREAN
from bot.rules.planning.planner import plan_one
from bot.rules.sheetless import stand_in
from bot.sheets.changing.applying import apply
from tests.shipped import scope_of


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize(
    ("level", "dice", "success", "critical"),
    [(1, 2, 8, 12), (2, 2, 7, 12), (3, 3, 7, 12), (4, 3, 6, 11), (5, 4, 6, 10)],
)
def test_each_face_of_each_level(aspect, level, dice, success, critical):
    check = plan_one(aspect, scope_of(character=stand_in(EMPYREAN, "A", f"{aspect} {level}")))
    assert check.left.dice == dice
    scores = [
        Roller(EnteredFaces([face] + [2] * (dice - 1))).roll(check).total for face in range(1, 13)
    ]
    assert scores == [-1] + [0] * (success - 2) + [1] * (critical - success) + [2] * (13 - critical)


@pytest.mark.parametrize(
    ("value", "aspect", "by_level"),
    [
        ("Might", "Force", [1, 1, 1, 2, 3]),
        ("Health", "Fortitude", [3, 3, 3, 4, 5]),
        ("Movement", "Adeptness", [3, 3, 3, 4, 5]),
        ("Willpower", "Spirit", [3, 3, 3, 4, 5]),
    ],
)
def test_each_derived_value(value, aspect, by_level):
    sheets = [stand_in(EMPYREAN, "A", f"Level 1, {aspect} {level}") for level in range(1, 6)]
    assert [each.value(value) for each in sheets] == by_level


@pytest.mark.parametrize(("fortitude", "bruised"), [(1, 1), (3, 1), (4, 2), (5, 3)])
def test_damage_goes_down_the_health_levels(fortitude, bruised):
    whole = stand_in(EMPYREAN, "A", f"Fortitude {fortitude}")
    expected = ["unhurt", *["bruised"] * bruised, "wounded", "crippled", "out", "out"]
    hurt = [apply(whole, EMPYREAN.damage(whole, levels))[0] for levels in range(len(expected))]
    assert [EMPYREAN.condition(each).word for each in hurt] == expected
