import json

import pytest
from matplotlib.image import imread

from bot.cli import main


def as_json(capsys, *arguments):
    assert main(["odds", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_json(capsys):
    odds = as_json(capsys, "2d6+3", "vs", "Challenging")
    assert odds["exact"] is True
    assert odds["mean"] == pytest.approx(10)
    assert odds["sd"] == pytest.approx((35 / 6) ** 0.5)
    assert odds["outcomes"] == pytest.approx({"success": 21 / 36, "failure": 15 / 36})
    assert odds["totals"] == pytest.approx({str(n): (6 - abs(n - 10)) / 36 for n in range(5, 16)})


def test_a_contest_lists_margins(capsys):
    odds = as_json(capsys, "d2 vs d2")
    assert odds["totals"] == {"-1": 0.25, "0": 0.5, "1": 0.25}
    assert odds["outcomes"] == {"win": 0.25, "tie": 0.5, "lose": 0.25}


def test_the_game_changes_the_dice(capsys):
    assert as_json(capsys, "--game", "bodgers", "d10")["mean"] == pytest.approx(4.5)


def test_a_comparison(capsys):
    assert as_json(capsys, "d6", "--compare", "d8")["compare"]["mean"] == pytest.approx(4.5)


def test_an_estimate_says_so(capsys):
    odds = as_json(capsys, "10d1000000")
    assert odds["exact"] is False
    assert odds["mean"] == pytest.approx(5_000_005, abs=4 * odds["error"]["mean"])


def test_text_and_chart(capsys, tmp_path):
    assert main(["odds", "stress d10+7", "--chart", str(tmp_path / "odds.png")]) == 0
    assert "**Success 70%** · Failure 27% · Fumble 3%" in capsys.readouterr().out
    assert imread(tmp_path / "odds.png").shape[:2] == (600, 880)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2d6+"], "+"),
        (["d4; d6; d8"], "3 different rolls"),
        (["d6/(d6-1)"], "divide by zero"),
        (["d6", "--chart", "sheet.json"], "PNG"),
        (["d6", "--chart", "nowhere/odds.png"], "cannot write"),
    ],
)
def test_refusals(capsys, monkeypatch, tmp_path, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["odds", *arguments]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
    assert not list(tmp_path.iterdir())


def test_degrees(capsys):
    odds = as_json(capsys, "pbta +1")
    assert odds["degrees"] == pytest.approx(
        {"strong hit": 10 / 36, "weak hit": 16 / 36, "miss": 10 / 36}
    )
    assert odds["outcomes"] == pytest.approx({"success": 26 / 36, "failure": 10 / 36})
    assert as_json(capsys, "2d6")["degrees"] == {}
