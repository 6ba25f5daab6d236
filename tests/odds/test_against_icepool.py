"""Rolls too large to enumerate, against icepool's exact fractions."""

import operator
from collections import Counter

import icepool
import pytest
from icepool import Die, d

from bot.odds.forecast import forecast
from tests.shipped import plan_plain

POOL_DIE = d(12).map(lambda face: -1 if face == 1 else (face >= 6) + (face >= 10))
CHAIN = (d(10) - 1).explode(depth=14)
STRESS = (d(10) - 1).map({0: -CHAIN, 9: 9 + CHAIN})


def kept_of_exploding(count, sides, keep, depth, penalty=0):
    """A die is the tuple of its throws; `keep` cuts a sorted tuple down."""
    chains = Counter()
    for length in range(depth):
        for last in range(1, sides):
            faces = [sides] * length + [last]
            values = (faces[0], *(face - penalty for face in faces[1:]))
            chains[values] += sides ** (depth - length)
    total = Die({(): 1})
    for _ in range(count):
        total = icepool.map(lambda a, b: keep(tuple(sorted(a + b))), total, Die(chains), star=False)
    return total.map(sum, star=False)


ROLLS = {
    "60d6": lambda: 60 @ d(6),
    "12d100-5d20+3": lambda: 12 @ d(100) - 5 @ d(20) + 3,
    "50d20kh10": lambda: d(20).highest(50, 10),
    "30d12kl7": lambda: d(12).lowest(30, 7),
    "20d10dl5dh3": lambda: d(10).pool(20)[5:-3].sum(),
    "50d6dl1": lambda: d(6).highest(50, 49),
    "90d4dh2": lambda: d(4).lowest(90, 88),
    "45dFdl1": lambda: (d(3) - 2).highest(45, 44),
    "300d100kh1": lambda: d(100).highest(300),
    "6d6!": lambda: 6 @ d(6).explode(depth=16),
    "3d10!>=9": lambda: 3 @ d(10).explode([9, 10], depth=17),
    "4d8!p": lambda: 4 @ (1 + (d(8) - 1).explode(depth=13)),
    "6d10!!kh3": lambda: d(10).explode(depth=12).highest(6, 3),
    "6d6!kh3": lambda: kept_of_exploding(6, 6, lambda dice: dice[-3:], 16),
    "5d8!pkl2": lambda: kept_of_exploding(5, 8, lambda dice: dice[:2], 14, penalty=1),
    "20d6r<3": lambda: 20 @ d(6).reroll([1, 2], depth="inf"),
    "20d6ro<3": lambda: 20 @ d(6).reroll([1, 2], depth=1),
    "20d8min3": lambda: 20 @ d(8).clip(3, None),
    "100d10 count>=8f1": lambda: 100 @ d(10).map(lambda face: (face >= 8) - (face == 1)),
    "40d12 s6 c10": lambda: 40 @ POOL_DIE,
    "20d12 s6 c10 vs 18d12 s6 c10": lambda: 20 @ POOL_DIE - 18 @ POOL_DIE,
    "stress 8 vs stress 9": lambda: STRESS - STRESS - 1,
    "stress 7 adv": lambda: STRESS.highest(2) + 7,
    "(2d10)d8": lambda: (2 @ d(10)) @ d(8),
    "10d6*3d8/7": lambda: (10 @ d(6)) * (3 @ d(8)) // 7,
    "10d20/d12": lambda: (10 @ d(20)) // d(12),
    "max(10d6,3d20,d100)": lambda: icepool.highest(10 @ d(6), 3 @ d(20), d(100)),
    "{3d6,2d10,d20,4d4,d12}kh3": lambda: icepool.highest(
        3 @ d(6), 2 @ d(10), d(20), 4 @ d(4), d(12), keep=3
    ),
    "d1000+d1000": lambda: Die({total: 1000 - abs(total - 1001) for total in range(2, 2001)}),
    "abs(8d20-8d20)": lambda: abs(icepool.map(operator.sub, 8 @ d(20), 8 @ d(20))),
}


@pytest.mark.parametrize("text", ROLLS)
def test_agrees_with_icepool(text):
    odds, expected = forecast(plan_plain(text)[0]), ROLLS[text]()
    assert odds.exact
    found = dict(zip(odds.totals.values.tolist(), odds.totals.chances.tolist(), strict=True))
    wanted = {total: ways / expected.denominator() for total, ways in expected.items()}
    assert sum(abs(found.get(key, 0) - wanted.get(key, 0)) for key in {*found, *wanted}) < 1e-10
    assert odds.mean == pytest.approx(float(expected.mean()), abs=1e-9)
    assert odds.sd == pytest.approx(float(expected.variance()) ** 0.5, abs=1e-8)
