import pytest

import bot
from bot.odds.chance import chance_of
from bot.odds.forecast import forecast
from tests.shipped import plan_plain


def chance(text):
    return chance_of(plan_plain(text)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d20+7 vs 15", 0.65),
        ("d20-(2-9) vs 15 # the same dice", 0.65),
        ("7-d20 vs -5", 0.6),
        ("d20+0.5 vs 15.5", 0.25),
        ("d20+5 vs 16 adv", 0.75),
        ("2d20kl1 vs 11", 0.25),
        ("d100<=45", 0.45),
        ("2d6+3 vs Challenging", 21 / 36),
        ("4d6kh3 vs 18", 21 / 1296),
        ("d20+1 vs d20", 210 / 400),
        ("{d8!!,d6!!}kh1 vs 4", 1 - 3 / 8 * 3 / 6),
        ("stress d10+7", 0.7),
        ("stress d10+7 vs -5", 0.97),
        ("1d12 s6 c10", 7 / 12),
    ],
)
def test_everyday_checks_have_a_chance(text, expected):
    assert chance(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "stress d10+100",
        "stress d10+1000",
        "stress d10-1000",
        "d6! vs 200",
        "d6! vs <200",
        "d6!p vs 2000",
        "100d6 vs 600",
        "100d6 vs 101",
        "d6!+500 vs d6!",
        "30d12 s2 c12 vs 60",
    ],
)
def test_what_is_merely_unlikely_is_not_impossible(text):
    assert 0 < chance(text) < 1
    assert all(0 < each < 1 for each in forecast(plan_plain(text)[0]).outcomes.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d20+14 vs 15", 1),
        ("d20 vs 21", 0),
        ("100d6 vs 100", 1),
        ("100d6 vs 601", 0),
        ("40d6r1 vs 80", 1),
        ("d6!+3 vs 4", 1),
        ("d6!p vs 1", 1),
        ("min(d6!, 10) vs 11", 0),
        ("d6*2 vs =7", 0),
        ("d6!+6 vs d6", 1),
        ("take7+2 vs 9", 1),
        ("calm d10+10", 1),
        ("30d12 s2 c12 vs 61", 0),
    ],
)
def test_what_is_certain_says_so(text, expected):
    assert chance(text) == expected


@pytest.mark.parametrize(
    "text", ["d20", "1000d1000 vs 5", "d20 vs d1000000", "50d20kh10 vs 150", "d6/(d6-1) vs 2"]
)
def test_no_chance_where_it_is_costly_or_has_no_meaning(text):
    assert chance(text) is None


def test_replies_show_it():
    assert str(bot.roll("2d6+3 vs Challenging", faces=[3, 4])).endswith("· 58%")
    assert str(bot.roll("d100<=99", faces=[3])).endswith("· 99%")
    assert str(bot.roll("d100 vs 100", faces=[3])).endswith("· 1%")
    assert str(bot.roll("d6! vs 200", faces=[3])).endswith("· <1%")
