"""Rolls with fixed dice, as `astragal roll --json` reports them."""

import json
import tomllib
from pathlib import Path

import pytest

from bot.cli import main

CASES = [
    case
    for name in (
        "rolls.toml",
        "notation.toml",
        "habits.toml",
        "languages.toml",
        "listed.toml",
        "outcomes.toml",
        "games.toml",
    )
    for group in tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")).values()
    for case in group
]
CHECKED = (
    "total",
    "target",
    "margin",
    "outcome",
    "flags",
    "comment",
    "reading",
    "degree",
    "counts",
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["roll"])
def test_case(case, capsys):
    options = [f"--game={case['game']}"] if "game" in case else []
    if "faces" in case:
        options.append("--faces=" + ",".join(map(str, case["faces"])))
    status = main(["roll", "--json", *options, "--", case["roll"]])
    out, err = capsys.readouterr()

    if "refused" in case:
        assert (status, out) == (2, "")
        assert case["refused"] in err
        assert case.get("cause", "") in err
        return
    assert status == 0, err
    results = json.loads(out)
    assert [result["total"] for result in results] == case.get("totals", [results[0]["total"]])
    assert {key: results[0][key] for key in CHECKED if key in case} == {
        key: case[key] for key in CHECKED if key in case
    }
