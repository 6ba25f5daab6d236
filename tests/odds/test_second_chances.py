"""The odds of checks whose sides may be rolled again."""

import io

import numpy as np
import pytest
from matplotlib.image import imread

from bot.odds.chance import chance_of
from bot.odds.forecast import forecast
from bot.render.images.chart import chart
from bot.render.text.odds import odds_text
from tests.dice.test_second_chances import lucky
from tests.odds.enumeration import Enumeration
from tests.odds.test_against_roller import assert_agrees
from tests.odds.test_showing import BLUE, GREY

WHOSE = ["left", "right", "left right"]


@pytest.mark.parametrize("whose", WHOSE)
@pytest.mark.parametrize(
    "text",
    [
        *(
            f"d4+1 vs {sign}{target}"
            for sign in (">=", ">", "<=", "<", "=")
            for target in ("3", "d6")
        ),
        "d4",
        "d4 vs 1",
        "d4 vs 9",
        "d4+1 vs d6",
        "d2 vs d2+5",
        "d2+5 vs d2",
        "3 vs d4",
        "d3 adv vs d3 dis",
        "d3*100 vs d4*70",
        "d4/2 vs d3/2",
        "calm d10-3 vs 4",
        "calm d10+15 vs d3+18",
        "calm d10-3 vs >=d3-2",
        "2d4 s3 c4",
        "1d4 s3 c4 vs 1d4 s2",
    ],
)
def test_they_are_those_of_every_throw_of_the_roller(text, whose):
    check = lucky(text, whose)
    assert_agrees(check)
    assert check.right is None or chance_of(check) is not None


@pytest.mark.parametrize(
    ("text", "whose", "expected"),
    [
        ("d20 vs 16", "left", 1 - 0.75**2),
        ("stress d10+7", "left", 1 - 0.3**2),
        ("d2 vs d2", "left", 1 / 2 * 3 / 4),
        ("d2 vs d2", "right", 1 / 4 * 1 / 2),
    ],
)
def test_worked_examples(text, whose, expected):
    assert chance_of(lucky(text, whose)) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["7d6 vs 8", "8d6 vs 9", "d6! vs 200", "d6!+500 vs d6!"])
def test_failing_twice_is_rare_and_not_impossible(text):
    assert 0 < chance_of(lucky(text)) < 1
    assert all(0 < each < 1 for each in forecast(lucky(text)).outcomes.values())


@pytest.mark.parametrize("whose", WHOSE)
@pytest.mark.parametrize("text", ["d4 vs 4", "d4 vs >=d6", "d4 vs d6", "calm d10-3 vs 4"])
def test_an_estimate_allows_for_them(text, whose, monkeypatch):
    monkeypatch.setattr("bot.odds.forecast.BUDGET", 0)
    monkeypatch.setattr("bot.odds.forecast.ESTIMATE_SECONDS", 600)
    monkeypatch.setattr("bot.odds.estimate.MAX_ROLLS", 5_000)
    check = lucky(text, whose)
    odds, expected = forecast(check), Enumeration(check)
    assert odds.rolls == 5_000
    for outcome, chance in odds.outcomes.items():
        assert chance == pytest.approx(expected.outcomes[outcome], abs=3 * odds.chance_error)
        assert odds.by_total()[outcome].sum() == pytest.approx(chance)


def test_the_chart_and_the_words_show_them():
    odds = forecast(lucky("d4 vs 3"))
    assert "**Success 75%** · Failure 25%\nMean 3 " in odds_text([odds])
    assert odds_text([odds]).endswith("-# counts a second chance from Luck")
    pixels = np.rint(imread(io.BytesIO(chart([odds])))[140:495, :, :3] * 255)
    blue, grey = ((pixels == colour).all(axis=2).sum() for colour in (BLUE, GREY))
    assert blue / (blue + grey) == pytest.approx(0.75, abs=0.02)
