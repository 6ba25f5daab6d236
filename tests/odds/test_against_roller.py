"""The computed odds are those of the real roller, tried on every throw."""

import math

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.core.refusal import Refusal
from bot.dice.tree import Dice, walk
from bot.odds.chance import chance_of
from bot.odds.forecast import forecast
from bot.odds.reach import reach_of
from tests.odds.enumeration import Enumeration
from tests.shipped import plan_plain


def joined(*parts):
    strategies = [st.sampled_from(part) if isinstance(part, list) else part for part in parts]
    return st.tuples(*strategies).map("".join)


KEEPS = ["", "", "kh1", "kl1", "kh2", "kl2", "dl1", "dh1"]
CLAMPS = ["", "", "", "min2", "max2"]
COUNTS = ["", "", "", " count>=2", " count>=3f1", " count=2"]
modified = joined(
    ["", "2", "3", "4", "(d3)", "(d3-1)"],
    ["d2", "d3", "d4", "dF"],
    ["", "", "", "ro1", "ro<3"],
    CLAMPS,
    [*KEEPS, "dl1dh1", "kh3kl2"],
    COUNTS,
)
exploding = joined(
    ["", "2"],
    ["d3", "d4", "dF"],
    ["!", "!!", "!p", "!1", "!!1", "!p2", "r1", "r2", "!0"],
    CLAMPS,
    KEEPS,
    COUNTS,
)
expressions = st.recursive(
    st.sampled_from(["d2", "d3", "d4", "2d3", "dF", "d6", "1", "3", "0.5", "1.5", "1000", "0"]),
    lambda inner: st.one_of(
        joined(["("], inner, ["+", "-", "*", "/"], inner, [")"]),
        joined(["floor(", "ceil(", "round(", "abs(", "(-"], inner, [")"]),
        joined(["min(", "max(", "avg("], inner, [","], inner, [")"]),
        joined(["{"], inner, [","], inner, [",d3}"], [*KEEPS, "dl1dh1"]),
    ),
    max_leaves=4,
)
TARGETS = ["", " vs 3", " vs >2", " vs <=2", " vs <4", " vs =2", " vs 2.5", " vs d3", " vs >=d4"]
ENDINGS = [*TARGETS, " adv", " vs 3 dis", " vs <=3 adv", " vs 40", " vs -9", "+2 vs d2-1"]


def planned(text):
    try:
        return plan_plain(text)[0]
    except Refusal:
        return assume(False)


def ways(check):
    dice = [node for node in walk(check.left.node) if isinstance(node, Dice)]
    throws = [(each.high - each.low + 1) ** (each.count or 3) for each in dice]
    return math.prod(throws) ** (2 if check.left.twice else 1)


def assert_agrees(check, smallest=0.0):
    try:
        expected = Enumeration(check, smallest)
    except Refusal:
        with pytest.raises(Refusal):
            forecast(check)
        assert chance_of(check) is None
        return
    odds = forecast(check)
    assert odds.exact
    totals = dict(zip(odds.totals.values.tolist(), odds.totals.chances.tolist(), strict=True))
    assert sum(totals.values()) == pytest.approx(1, abs=1e-11)
    pairs = (totals, expected.totals), (odds.outcomes, expected.outcomes)
    for found, wanted in pairs:
        for key in {*found, *wanted}:
            assert -1e-11 <= found.get(key, 0) - wanted[key] <= expected.unseen + 1e-11, key
    for flag, chance in odds.flags.items():
        assert chance == pytest.approx(expected.flags[flag], abs=expected.unseen + 1e-11)
    for outcome, chance in odds.outcomes.items():
        if outcome in expected.outcomes or not expected.unseen:
            assert (chance > 0) == (outcome in expected.outcomes)
        if len(expected.outcomes) > 1:
            assert chance < 1
    if not check.contest:
        least, most = reach_of(check.left)
        assert least <= min(expected.totals)
        assert most >= max(expected.totals)
    if (quick := chance_of(check)) is not None:
        good = odds.outcomes["win" if check.contest else "success"]
        assert quick == pytest.approx(good, abs=1e-12)
        assert (quick in (0, 1)) == (good in (0, 1))


@settings(max_examples=150)
@given(joined(modified, ENDINGS))
def test_modifiers(text):
    check = planned(text)
    assume(ways(check) < 300)
    assert_agrees(check)


@settings(max_examples=80)
@given(joined(exploding, TARGETS[:6]))
def test_endless_dice(text):
    assert_agrees(planned(text), smallest=1e-11)


@settings(max_examples=200)
@given(joined(expressions, ENDINGS))
def test_arithmetic(text):
    check = planned(text)
    assume(ways(check) < 700)
    assert_agrees(check)


@pytest.mark.parametrize(
    "text",
    [
        "stress d10+7",
        "stress d10+18 vs 25",
        "stress d10+3 vs -4",
        "stress d10+7 vs >=d4",
        "stress d10+7 vs <=9",
        "stress d10+2 vs d4",
        "calm d10+12 dis",
        "calm (1+2)/2",
        "3d6 s4 c6",
        "3d6 s4 c5 critonly vs 2",
        "2d6 s4 vs 2d4 s3",
        "2d6! s4 c6",
        "d4ro4!p",
        "(d3)d2kh2",
        "d100/d100",
        "(d60/d60)*7 vs 9",
        "d50/d50+d3/7",
        "max(d50/d50, d2)",
        "d6*100000000000000+d6",
        "d6/1000000000000/1000000000000+d4",
        "{d4*100000,d4,d4}kh2",
        "{d20,d12/2,d10-3}kh2",
        "{d8,d8+2,d6,d6*2}dl1dh1",
    ],
)
def test_chosen_rolls(text):
    assert_agrees(plan_plain(text)[0], smallest=1e-11)


@pytest.mark.parametrize("text", ["d4!>=3", "d4!p>=3", "d4!!>=3", "d4r1!", "2d3!>=2dl1"])
def test_several_exploding_faces(text):
    assert_agrees(plan_plain(text)[0], smallest=2e-4)
