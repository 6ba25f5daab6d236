"""Both edges of every degree, with fixed dice, as `astragal roll --json` reports them.

A game's cases are listed under their outcome and then their degree, either of which may be `none`.
"""

import json
import tomllib
from pathlib import Path

import pytest

from bot.cli import main
from bot.games.shipped import SHIPPED
from bot.library import roll

CASES = {
    file.stem: tomllib.loads(file.read_text("utf-8"))
    for file in sorted(Path(__file__).with_name("cases").iterdir())
}
# By face from 1: successes less failures, and advantages less threats.
GENESYS_DICE = {
    "ability": ("0 1 1 2 0 0 1 0", "0 0 0 0 1 1 1 2"),
    "proficiency": ("0 1 1 2 2 0 1 1 1 0 0 1", "0 0 0 0 0 1 1 1 1 2 2 0"),
    "boost": ("0 0 1 1 0 0", "0 0 0 1 2 1"),
    "difficulty": ("0 -1 -2 0 0 0 0 -1", "0 0 0 -1 -1 -1 -2 -1"),
    "challenge": ("0 -1 -1 -2 -2 0 0 -1 -1 0 0 -1", "0 0 0 0 0 -1 -1 -1 -1 -2 -2 0"),
    "setback": ("0 0 -1 -1 0 0", "0 0 0 0 -1 -1"),
}


@pytest.mark.parametrize(
    ("outcome", "degree", "case"),
    [
        pytest.param(outcome, degree, case, id=f"{case['roll']} {case['faces']}")
        for game in CASES.values()
        for outcome, degrees in game.items()
        for degree, cases in degrees.items()
        for case in cases
    ],
)
def test_case(outcome, degree, case, capsys):
    faces = ",".join(map(str, case["faces"]))
    assert main(["roll", "--json", f"--faces={faces}", case["roll"]]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert (result["outcome"] or "none", result["degree"] or "none") == (outcome, degree)
    assert {key: (case | result)[key] for key in case} == case


@pytest.mark.parametrize("key", SHIPPED.written)
def test_every_degree_has_a_case(key):
    declared = {
        (degree.verdict, degree.name)
        for each in SHIPPED[key].rolls.values()
        for degree in each.variants[""].scheme.degrees
    }
    assert declared
    assert declared <= {(outcome, name) for outcome, names in CASES[key].items() for name in names}


@pytest.mark.parametrize("die", GENESYS_DICE)
def test_every_face_of_a_genesys_die(die):
    columns = (map(int, column.split()) for column in GENESYS_DICE[die])
    for face, (successes, advantages) in enumerate(zip(*columns, strict=True), 1):
        (result,) = roll(f"genesys {die} 1", faces=[face])
        sign = ("advantage" in result.degree) - ("threat" in result.degree)
        left_over = sign * dict(result.left.counts).get(result.degree, 1)
        assert (result.total, left_over) == (successes, advantages), face
