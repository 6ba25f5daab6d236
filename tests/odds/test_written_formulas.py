"""Odds of made-up games, whose formulas are drawn at random, against every throw of the roller."""

import os
import random

import pytest

from bot.games.shipped import SHIPPED
from bot.odds.beside import of_degrees
from bot.odds.forecast import computed, forecast
from bot.odds.outcomes import BARELY
from bot.odds.work import TooHard, Work
from bot.rules.planning.planner import plan_plain
from bot.rules.written.file.reading import read_game
from tests.odds.enumeration import Enumeration
from tests.odds.test_degrees import assert_close

GAMES = 3_000 if os.environ.get("ASTRAGAL_LONG") else 120
FIRST = ["d6", "2d4", "(value)d3", "3d3kh2", "2d4kl1", "2d4 count>=3 f1", "d{-2, 0, 0, 3}", "2dF"]
SECOND = ["d4", "(one > 2)d3", "(edge)d2", "(count(one = 1))d3", "2d{bone}", "d4ro1mi2", "(0)d4"]
TESTS = [">=", ">", "<=", "<", "=", "!="]
LOGIC = ["and", "or"]


def formula(chooser, names, depth):
    def part():
        return formula(chooser, names, depth - 1)

    pool, test = chooser.choice(["one", "other", "dice"]), chooser.choice(TESTS)
    edge, logic = chooser.choice(["1", "2", "edge", "value / 2"]), chooser.choice(LOGIC)
    if depth <= 0 or chooser.random() < 0.15:
        how = chooser.choice(["count", "highest", "lowest"])
        tallies = [pool, pool, f"{how}({pool})", f"{how}({pool} {test} {edge})"]
        return chooser.choice([*tallies, *names, "value", "edge", "0", "2", "1.5", "skull"])
    return chooser.choice(
        [
            lambda: f"({part()} {chooser.choice('++-*')} {part()})",
            lambda: f"({part()} + {part()} - {part()})",
            lambda: f"({part()} / {chooser.choice(['2', '-3', f'(1 + abs({part()}))'])})",
            lambda: f"({part()} {test} {part()})",
            lambda: f"({part()} {logic} {part()})",
            lambda: f"({part()} {logic} {part()} {chooser.choice(LOGIC)} {part()})",
            lambda: f"(not {part()})",
            lambda: f"if({chooser.choice([part(), 'edge', 'value > 1'])}, {part()}, {part()})",
            lambda: f"{chooser.choice(['floor', 'ceil', 'round', 'abs', '-'])}({part()})",
            lambda: f"{chooser.choice(['min', 'max', 'avg'])}({part()}, {part()})",
        ]
    )()


def game(rolls):
    text = f"""
    key = "made"
    title = "Made up"
    dice.bone = ["", "skull", "2 skull skull"]
    [rolls.roll]
    options.edge = {{ range = [0, 2] }}
    {rolls}
    """
    return SHIPPED.with_games(read_game(text, SHIPPED))


def made_up(chooser):
    names = ["first", "second", "total"]
    return game(f"""
    dice.one = "{chooser.choice(FIRST)}"
    dice.other = "{chooser.choice(SECOND)}"
    dice.omen = "d{{bone}}"
    formulas.first = "{formula(chooser, [], 2)}"
    formulas.second = "{formula(chooser, names[:1], 2)}"
    total = "value + {formula(chooser, names[:2], 2)}"
    degrees = [
      {{ failure = "low", when = "{formula(chooser, names, 3)}" }},
      {{ success = "high", when = "{formula(chooser, [*names, "margin"], 2)}" }},
      {{ success = "over", when = "margin > 0" }},
      {{ tie = "rest" }},
    ]
    flags = [{{ flag = "noted", when = "{formula(chooser, names, 2)}", times = "first" }}]
    """)


def assert_as_rolled(check, odds):
    every = Enumeration(check)
    totals = dict(zip(odds.totals.values.tolist(), odds.totals.chances, strict=True))
    assert_close(totals, every.totals)
    assert_close(odds.degrees, every.degrees)
    assert_close(odds.flags, every.flags)


def test_any_formula_has_the_odds_that_the_roller_gives_it():
    for seed in range(GAMES):
        chooser = random.Random(seed)
        text = f"made {chooser.randint(1, 3)} edge {chooser.randint(0, 2)}"
        check = plan_plain(text + chooser.choice(["", " vs 3"]), made_up(chooser))[0]
        assert_as_rolled(check, computed(check, Work(1e9)))


@pytest.mark.parametrize("start", ["max(one, 999999999999999)", "max(one, 999999999999999) / 7"])
def test_a_sum_past_64_bits_is_not_wrapped_round(start):
    doublings = "\n".join(f'formulas.f{n + 1}x = "f{n}x + f{n}x"' for n in range(14))
    games = game(f"""
    dice.one = "d4"
    formulas.f0x = "{start}"
    {doublings}
    degrees = [{{ success = "vast", when = "f14x > 0" }}, {{ failure = "wrapped" }}]
    """)
    check = plan_plain("made", games)[0]
    with pytest.raises(TooHard):
        computed(check, Work(1e9))
    assert forecast(check).degrees["vast"] > 0.999


def test_formulas_that_are_too_much_for_a_reply_are_so_before_and_after_their_odds():
    """Each formula adds to the last, so writing all of them out is the square of the work."""
    pools = "\n".join(f'dice.pool{letter} = "d2"' for letter in "abcdefghijkl")
    sums = (" + ".join(f"count(dice = {4 * n + k})" for k in range(4)) for n in range(24))
    chain = "\n".join(f'formulas.f{n + 1}x = "f{n}x + {each}"' for n, each in enumerate(sums))
    games = game(f"""
    {pools}
    {chain.replace("f0x", "value")}
    degrees = [{{ success = "all", when = "f24x = 12" }}, {{ failure = "not" }}]
    """)
    check = plan_plain("made 0", games)[0]
    assert of_degrees(check) == (None, ())
    assert forecast(check).degrees == {"all": 1, "not": 0}
    assert of_degrees(check) == (None, ())


def test_a_count_of_dice_too_rare_to_follow_is_left_out():
    games = game("""
    dice.sixes = "(value)d6 count=6"
    dice.luck = "d20"
    dice.more = "(sixes)d6"
    degrees = [{ success = "over", when = "more > luck" }, { failure = "under" }]
    total = "more"
    """)
    assert forecast(plan_plain("made 25", games)[0]).mean == pytest.approx(25 / 6 * 3.5)


@pytest.mark.parametrize("dice", [1, 2, 3, 8])
def test_explosions_that_are_too_rare_to_follow_give_no_impossible_degree(dice):
    games = game("""
    dice.pool = "(value)d4!"
    degrees = [
      { failure = "odd", when = "count(pool < 4) != value" },
      { success = "big", when = "count(pool = 4) > 0 and total > 0" },
      { failure = "small" },
    ]
    """)
    degrees = forecast(plan_plain(f"made {dice}", games)[0]).degrees
    assert degrees["odd"] <= BARELY
    assert degrees["small"] == pytest.approx(0.75**dice)
