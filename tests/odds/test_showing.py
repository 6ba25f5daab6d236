"""The words and the picture."""

import io

import numpy as np
import pytest
from matplotlib.image import imread

from bot.odds.forecast import forecast
from bot.render.images.bars import bars_for
from bot.render.images.chart import chart
from bot.render.text.odds import alt_text, odds_text
from bot.render.text.rolls import MESSAGE_LIMIT
from tests.shipped import plan_plain

BLUE, GREY = (0x55, 0xAC, 0xEE), (0x7C, 0x80, 0x8A)


def odds_of(text):
    return [forecast(check) for check in plan_plain(text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("d20+5 vs d20+2", "**Win 61.8%** · Tie 4.2% · Lose 34%\nMean margin 3 "),
        ("stress d10+7", "Level 20: 5.5% · Level 30: 0.5% · Level 40: 0.04%"),
        ("4d6 vs 24", "**Success 0.077%** · Failure >99.9%"),
        ("100d6 vs 600", "**Success <0.001%** · Failure >99.9%"),
        ("d400 vs 82", "**Success 79.8%** · Failure 20.2%"),
        ("d66 vs 41", "**Success 50%** · Failure 50%\nMean 38.5 "),
        ("d20 vs 21", "**Success 0%** · Failure 100%"),
        ("d20 vs 1", "**Success 100%**\n"),
        ("d20 vs 10.5", "`d20` vs 11\n"),
        ("take7+2 vs 9", "Always 9"),
        ("4dF", "**Mean 0** · SD 1.63 · usually −3 to 3"),
        ("2d6 vs 8; 2d6 vs 7", "🟧 `2d6` succeeds more often, by 16.7 points."),
        ("2d6; d12", "🟦 `2d6` averages 0.5 more."),
        ("2d6; d13", "They have the same mean."),
        ("d6 # *wild* @everyone", "\\*wild\\* @\u200beveryone"),
        ("10d1000000 vs 5", "rolls: chances ±"),
    ],
)
def test_wording(text, words):
    assert words in odds_text(odds_of(text)).replace("\u00a0", " ")


def test_the_longest_rolls_fit_a_message_and_alt_text():
    long = "+".join(["d2[" + "*" * 20 + "]"] * 8)
    both = [*odds_of(f"{long} vs {long} # {'*' * 99}"), *odds_of(f"stress d10+{long} vs {long}")]
    assert len(odds_text(both, "*" * 80, ["*" * 500])) <= MESSAGE_LIMIT
    assert alt_text(both).count("Bar chart") == 2
    assert len(alt_text(both)) <= 1_024


@pytest.mark.parametrize("text", ["d20 vs 16", "d1000 vs 751", "d20*50 vs <=250"])
def test_a_quarter_of_the_bars_are_marked_as_succeeding(text):
    pixels = np.rint(imread(io.BytesIO(chart(odds_of(text))))[300, :, :3] * 255)
    blue, grey = ((pixels == colour).all(axis=1).sum() for colour in (BLUE, GREY))
    assert blue / (blue + grey) == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(
    "text", ["7", "d6!", "100d100", "d6*1000", "d1000000", "d4; d1000", "d6+100000000000000"]
)
def test_bars_hold_nearly_everything(text):
    forecasts = odds_of(text)
    bars = bars_for(forecasts)
    assert bars.count <= 100
    for odds in forecasts:
        assert 0.998 <= bars.heights(odds.totals.values, odds.totals.chances).sum() < 1 + 1e-9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text", ["d6[火]", "d6[$_$] vs 3", "7", "20d6 vs 70; d100", "d4; d6 vs d8"]
)
def test_odd_rolls_are_drawn_without_complaint(text):
    assert chart(odds_of(text)).startswith(b"\x89PNG")


def test_degrees_that_succeed_come_first_and_each_is_rounded_by_itself():
    assert "Regular 25%\n- Fumble 1%\n- Failure 49%" in odds_text(odds_of("coc 50"))
    assert "Critical success 8.3%" in odds_text(odds_of("daggerheart +2 vs 12"))


def test_totals_that_have_no_degree_are_drawn_too():
    row = imread(io.BytesIO(chart(odds_of("dnd attack +5"))))[400, :, :3]
    assert (row != row[0]).any(axis=1).mean() > 0.6


def test_a_contest_of_degrees_has_no_margin():
    both = odds_of("coc 60 vs coc 45")
    assert "Mean" not in odds_text(both) + alt_text(both)
