import math
import random

import pytest

from bot.core.refusal import Refusal
from bot.odds import forecast as forecasting
from bot.odds.forecast import forecast
from tests.shipped import plan_plain


class SeededFaces:
    def __init__(self):
        self._random = random.Random(4)

    def draw(self, low, high, count):
        return self._random.choices(range(low, high + 1), k=count)


def odds_of(text):
    return forecast(plan_plain(text)[0], SeededFaces())


@pytest.mark.parametrize("bonus", range(6))
def test_the_2d6_table(bonus):
    rows = "Easy Average Challenging Difficult Professional Exceptional Legendary Impossible"
    chances = [odds_of(f"2d6+{bonus} vs {row}").outcomes["success"] for row in rows.split()]
    assert [round(100 * each, 1) for each in chances] == [
        91.7, 83.3, 58.3, 41.7, 27.8, 16.7, 8.3, 2.8,
    ]  # fmt: skip


def test_a_stress_roll():
    odds = odds_of("stress d10+7")
    assert odds.outcomes == pytest.approx({"success": 0.7, "failure": 0.27, "fumble": 0.03})
    # After a 9, the rest must come to 4-13, 14-23 or 24 and more.
    levels = {"level 20": 0.1 * (0.5 + 0.05), "level 30": 0.1 * (0.04 + 0.006), "level 40": 0.0004}
    assert odds.flags == pytest.approx(levels)


def test_a_pool():
    assert odds_of("4d12 s6 c10").mean == pytest.approx(3)


def test_a_contest_is_told_by_its_margin_and_still_flags_a_fumble():
    odds = odds_of("stress 7 vs stress 9")
    assert odds.mean == pytest.approx(-2)
    assert list(odds.outcomes) == ["win", "tie", "lose"]
    assert odds.flags["fumble"] == pytest.approx(0.03)


def test_the_middle_totals():
    assert odds_of("d20").middle(0.9) == (2, 19)
    assert odds_of("2d6").middle(0.9) == (3, 11)
    assert odds_of("7").middle(0.9) == (7, 7)


@pytest.mark.parametrize(
    ("text", "mean", "variance"),
    [
        ("10000d100", 505_000, 10_000 * 9_999 / 12),
        ("10000d1000000 count>750000", 2_500, 10_000 * 3 / 16),
        ("5000d6!", 5_000 * 4.2, 5_000 * 10.64),
        ("d1000000+100000000000000", 10**14 + 500_000.5, (10**12 - 1) / 12),
        ("1000d6dl1", 3_499, 1_000 * 35 / 12),
    ],
)
def test_the_largest_rolls_keep_their_precision(text, mean, variance):
    odds = odds_of(text)
    assert odds.exact
    assert odds.totals.mass == pytest.approx(1, abs=1e-10)
    assert odds.mean == pytest.approx(mean, rel=1e-12)
    assert odds.sd == pytest.approx(math.sqrt(variance), rel=1e-9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("d6/(d6-1)", "divide by zero"),
        ("d6 vs d6/(10d2-10)", "divide by zero"),
        ("(d4-2)d6", "negative number of dice"),
        ("(d4*5000)d6", "10,000 dice"),
        ("d6*200000000000000", "too large"),
        ("100d1000000/(d2-1)", "divides by zero"),
    ],
)
def test_a_roll_that_can_fail_has_no_odds(text, cause):
    with pytest.raises(Refusal, match=cause):
        odds_of(text)


@pytest.fixture
def thousands_of_rolls(monkeypatch):
    monkeypatch.setattr("bot.odds.estimate.MAX_ROLLS", 2_500)
    monkeypatch.setattr(forecasting, "ESTIMATE_SECONDS", 60)


def test_an_estimate_comes_within_its_stated_error(thousands_of_rolls):
    odds = odds_of("10d1000000 vs 5000005")
    assert not odds.exact
    assert odds.chance_error == pytest.approx(0.0196)
    assert odds.outcomes["success"] == pytest.approx(0.5, abs=odds.chance_error)
    assert odds.mean == pytest.approx(5_000_005, abs=odds.mean_error)
    assert odds.mean_error == pytest.approx(1.96 * math.sqrt(10**13 / 12) / 50, rel=0.05)


def test_an_estimate_rules_out_only_what_is_impossible(thousands_of_rolls):
    assert 0 < odds_of("10d1000000 vs 10000000").outcomes["success"] < 1e-9
    assert odds_of("10d1000000 vs 10000001").outcomes == {"success": 0, "failure": 1}
    contest = odds_of("10d1000000 vs 10d1000000")
    assert contest.outcomes["tie"] > 0
    assert contest.outcomes["win"] == pytest.approx(0.5, abs=contest.chance_error)


def test_an_estimate_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(forecasting, "ESTIMATE_SECONDS", -1)
    assert odds_of("10d1000000").rolls == 1
