import random
from collections import Counter

import pytest

from bot.play.rolls.fairness import chi_square_tail, fairness


@pytest.mark.parametrize(
    ("freedom", "critical_values"),
    [
        (1, (3.841, 6.635, 10.828)),
        (2, (5.991, 9.210, 13.816)),
        (5, (11.070, 15.086, 20.515)),
        (9, (16.919, 21.666, 27.877)),
        (10, (18.307, 23.209, 29.588)),
        (19, (30.144, 36.191, 43.820)),
    ],
)
def test_the_tail_matches_the_standard_table(freedom, critical_values):
    tails = [chi_square_tail(value, freedom) for value in critical_values]
    assert tails == pytest.approx([0.05, 0.01, 0.001], rel=1e-3)


def test_the_extremes():
    assert fairness(1, 6, Counter(dict.fromkeys(range(1, 7), 5))).p_value == 1
    assert fairness(1, 6, Counter({6: 1_000_000})).p_value == 0
    assert fairness(1, 6, Counter({6: 29})).p_value is None


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (0, 9), (1, 20), (1, 21), (1, 37), (1, 100)])
def test_each_bar_expects_what_its_faces_give(low, high):
    test = fairness(low, high, Counter(dict.fromkeys(range(low, high + 1), 7)))
    assert all(bar.thrown == bar.expected == 7 * (bar.high - bar.low + 1) for bar in test.bars)
    assert min(bar.expected for bar in test.bars) * test.needed / test.throws >= 5


@pytest.mark.parametrize(("sides", "throws"), [(6, 30), (20, 100), (100, 50)])
def test_fair_dice_are_called_unusual_one_time_in_twenty_at_the_least_sample(sides, throws):
    source = random.Random(1)
    runs = [Counter(source.choices(range(1, sides + 1), k=throws)) for _ in range(2_000)]
    unusual = sum(fairness(1, sides, faces).p_value < 0.05 for faces in runs)
    assert 60 <= unusual <= 140


def test_the_rank_of_an_average():
    # 35 throws of a d6 have a standard error of 0.2887, and 133 / 35 is 0.3 above the mean.
    assert fairness(1, 6, Counter({3: 7, 4: 28})).mean_rank == pytest.approx(0.8507, abs=1e-3)
