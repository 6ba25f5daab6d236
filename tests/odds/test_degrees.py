"""The odds of every degree: against icepool, and against every throw of the real roller."""

from functools import cache, partial

import pytest

from bot.games.shipped import PRESETS, SHIPPED
from bot.odds.chance import chance_of, chances_beside
from bot.odds.forecast import forecast
from bot.rules.planning import planner
from bot.rules.written.file.reading import read_game
from tests.odds import rulebooks as rules
from tests.odds.enumeration import Enumeration

TWICE = {"": 0, "adv": 1, "dis": -1}
THIRTY = {"ability": 6, "proficiency": 6, "boost": 3, "difficulty": 6, "challenge": 6, "setback": 3}


def shipped_rolls():
    """Each is a roll, its rule, and the rule's arguments."""
    for word, adv in TWICE.items():
        for bonus, target in ((5, 15), (-2, 30), (12, 5), (0, 11), (7, 27)):
            yield f"dnd {bonus:+} vs {target} {word}", rules.dnd, bonus, target, adv
            yield f"pf2 {bonus:+} vs {target} {word}", rules.pf2, bonus, target, adv
            yield f"daggerheart {bonus:+} vs {target} {word}", rules.daggerheart, bonus, target, adv
            for crit in (20, 18):
                text = f"dnd attack {bonus:+} crit {crit} vs {target} {word}"
                yield text, rules.dnd_attack, bonus, target, crit, adv
        for bonus in (-3, 0, 2, 8):
            yield f"pbta {bonus:+} {word}", rules.pbta, bonus, adv
        for skill in (0, 3, 10, 29, 30, 50, 70, 71, 95, 99, 130):
            yield f"rq {skill} {word}", rules.rq, skill, adv
        yield f"coc 61 {word}", rules.coc, 61, adv
    for skill in (1, 9, 49, 50, 53, 99, 120):
        for bonus, penalty in ((0, 0), (1, 0), (2, 0), (0, 1), (1, 3), (10, 0)):
            yield f"coc {skill} bonus {bonus} penalty {penalty}", rules.coc, skill, bonus - penalty
    for skill in range(3, 20):
        yield f"gurps {skill}", rules.gurps, skill
    for bonus in (-1, 0, 2, 5, 11):
        yield f"fate {bonus:+} vs 3", rules.fate, bonus, 3
        yield f"cpr {bonus:+} vs 9", rules.cpr, bonus, 9
        yield f"ironsworn {bonus:+}", rules.ironsworn, bonus
        yield f"ironsworn progress {bonus}", rules.ironsworn, bonus, True
    for sides in (4, 6, 8, 12):
        yield f"savage d{sides}", rules.savage, sides
        yield f"savage d{sides}+3 vs 11", rules.savage, sides, 3, 11
        yield f"savage d{sides}-2 extra", rules.savage, sides, -2, 4, True
    yield "blades 0", rules.blades, 0
    yield "cod 0", rules.cod, 0
    for dice in (1, 2, 7, 30):
        yield f"blades {dice}", rules.blades, dice
        for hunger, target in ((0, 1), (2, dice // 2 + 1), (5, dice)):
            yield f"v5 {dice} hunger {hunger} vs {target}", rules.v5, dice, hunger, target
        for edge in (3, 6, 10):
            yield f"wod {dice} difficulty {edge}", rules.wod, dice, edge
        yield f"wod {dice} vs 3", rules.wod, dice, 6, 3
        for again in (8, 9, 10, 11):
            yield f"cod {dice} again {again}", rules.cod, dice, again
        yield f"sr {dice}", rules.sr, dice
        yield f"sr {dice} limit 4 vs 3", rules.sr, dice, 4, 3
        yield f"sr {dice} limit 2 vs 3", rules.sr, dice, 2, 3
        yield f"yze {dice} skill 2 gear 1 vs 2", rules.yze, dice, 2, 1, 2
    yield "yze 10 skill 10 gear 10", rules.yze, 30
    for counts in (*({kind: 2} for kind in THIRTY), dict.fromkeys(THIRTY, 1), THIRTY):
        words = " ".join(f"{kind} {count}" for kind, count in counts.items())
        yield f"genesys {words}", partial(rules.genesys, **counts)


SHIPPED_ROLLS = {text.strip(): partial(*rule) for text, *rule in shipped_rolls()}

HOMEBREW = """
key = "brew"
title = "Homebrew"

[dice]
bone = ["", "skull", "2 skull skull", "1 shield", 3, "-1 shield skull"]

[rolls.effect]
dice.pool = "(value)d6kh2"
degrees = [
  { success = "twins", when = "highest(pool) = lowest(pool)" },
  { success = "fair", when = "total >= 8" },
  { failure = "poor" },
]

[rolls.bones]
dice.pool = "(value)d{bone}"
formulas.net = "skull - shield"
degrees = [
  { success = "slain", when = "net >= 2 and total > 1", times = "net" },
  { tie = "parried", when = "net = 0" },
  { failure = "missed" },
]
flags = [{ flag = "blocked", times = "shield" }]

[rolls.cascade]
dice.first = "(value)d4 count>=3"
dice.second = "(first)d4 count=4"
dice.third = "(second > 0)d3"
total = "first + 2 * second - third"
degrees = [{ success = "flood", when = "margin > 0" }, { failure = "drip" }]

[rolls.thirds]
roll = "(d6 + d4 * 2) / 3 + value"
degrees = [
  { success = "even", when = "round(die / 4) = ceil(total / 3) or avg(die, 2) = 4" },
  { success = "odd", when = "abs(total - 4) / 2 < 0.75" },
  { failure = "neither" },
]

[rolls.share]
dice.loot = "2d4"
dice.heads = "d3"
total = "loot / heads + value"
degrees = [{ success = "rich", when = "loot / heads > 2.5" }, { failure = "poor" }]

[rolls.under]
dice.pool = "2d6ro1mi3"
dice.luck = "d4"
total = "pool - lowest(dice) + value"
low_is_good = true
degrees = [
  { success = "charmed", when = "highest(pool < 5) = luck" },
  { success = "safe", when = "margin >= 0" },
  { failure = "caught" },
]

[rolls.burst]
dice.pool = "(value)d6!"
total = "count(pool >= 5)"
degrees = [
  { failure = "jam", when = "count(pool = 1) > total" },
  { success = "hit", when = "highest(pool) >= 5" },
  { failure = "wide" },
]

[rolls.trio]
dice.pool = "(value)d10kh3"
degrees = [
  { success = "crown", when = "count(pool = 10) >= 2" },
  { success = "solid", when = "lowest(pool) >= 8" },
  { failure = "weak" },
]

[rolls.middle]
dice.pool = "(value)d{-2, 0, 1, 1, 5}dl1dh1"
degrees = [
  { success = "level", when = "highest(pool) - lowest(pool) < 2" },
  { failure = "uneven", when = "count(pool < 1)" },
  { tie = "high" },
]

[rolls.sets]
dice.pool = "(value)d6"
formulas.low = "max(count(pool = 1), count(pool = 2), count(pool = 3))"
total = "max(low, count(pool = 4), count(pool = 5), count(pool = 6))"
degrees = [{ success = "set", when = "margin >= 0" }, { failure = "none" }]
"""


@cache
def games():
    return SHIPPED.with_games(read_game(HOMEBREW, SHIPPED))


def check_of(text):
    return planner.plan_plain(text, games())[0]


def assert_close(ours, theirs, within=1e-9):
    for name in {*ours, *theirs}:
        assert abs(ours.get(name, 0) - theirs.get(name, 0)) < within, name


def chances_of(die):
    return {name: float(die.probability(name)) for name in die}


@pytest.mark.parametrize("game", [game.key for game in PRESETS])
def test_a_shipped_game_has_the_odds_of_its_rules(game):
    rolls = {text: rule for text, rule in SHIPPED_ROLLS.items() if text.split()[0] == game}
    assert rolls
    for text, rule in rolls.items():
        check, expected = check_of(text), chances_of(rule())
        odds = forecast(check)
        found = odds.degrees or odds.outcomes
        assert odds.exact, text
        assert {name for name in found if found[name] > 1e-200} <= set(expected), text
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9), text


@pytest.mark.parametrize(
    "text",
    [
        *("dnd attack +5", "dnd attack +d4+2 vs 15", "dnd +3 vs 12 dis", "dnd damage d6+3 crit"),
        *("dnd +2 vs dnd +4", "dnd +2 vs d8+5", "pf2 +7-d4 vs 18", "pf2 +7", "coc 45 bonus 1"),
        *("rq 70", "gurps 12", "pbta +1 adv", "pbta +d4", "blades 3", "blades 2 adv"),
        *("blades resist 3", "blades resist 0", "blades 2 vs blades 1", "fate +2", "fate 1 vs 2"),
        *("v5 3 hunger 1", "v5 3 hunger 2 vs 2", "v5 rouse", "v5 2 vs v5 1", "wod 3", "cod 0"),
        *("sr 4 limit 2 vs 2", "sr 2 dis", "sr 2 vs sr 2", "yze 2 skill 1 gear 1", "cpr +4 vs 9"),
        *("cpr +4 vs 9 adv", "cpr 1 vs cpr 2", "ironsworn +2", "daggerheart +2"),
        *("daggerheart +2 vs 12 dis", "genesys proficiency 1 challenge 1 boost 1"),
        *("genesys 2 ranks 1 difficulty 1", "genesys proficiency 1 adv"),
        "2d6+1 outcomes: 10+ Hit; 7-9 Weak hit; else Miss",
        "2d6 adv outcomes: 12 Wow; 10-11 Good; 2 Botch",
        "d20/3 outcomes: <=1 Low; 2-4 Middle; else High",
        "d66 outcomes: 11-26 Rats; 31-46 Bats; else Cats",
        "3d{0,0,1,1,2,3} outcomes: 0 Miss; 1-3 Graze; 4+ Wound",
        *("2d{0,0,1,1,2,3} vs 3", "3d{1,1,5,-2}kh2", "d{1..6}+d{2, 4, skull}"),
        *("brew 1", "brew 4", "brew 2 dis", "brew bones 3", "brew bones 2 adv"),
        *("brew cascade 3 vs 2", "brew thirds 1", "brew thirds +d3", "brew share 1"),
        *("brew under 0 vs 6", "brew trio 3", "brew middle 4", "brew middle 2", "brew sets 4 vs 2"),
    ],
)
def test_odds_are_those_of_every_throw_of_the_roller(text):
    check = check_of(text)
    odds, every = forecast(check), Enumeration(check)
    assert odds.exact
    assert_close(
        dict(zip(odds.totals.values.tolist(), odds.totals.chances, strict=True)), every.totals
    )
    if not check.contest:
        assert_close(odds.degrees, every.degrees)
        assert_close(odds.flags, {k: v for k, v in every.flags.items() if "natural" not in k})
    if check.right or odds.outcomes:
        assert_close(odds.outcomes, every.outcomes)


@pytest.mark.parametrize("text", ["savage d4+1", "cod 1", "brew burst 2"])
def test_exploding_pools_are_those_of_the_roller(text):
    check = check_of(text)
    every = Enumeration(check, smallest=1e-13)
    assert every.unseen < 1e-10
    assert_close(forecast(check).degrees, every.degrees)


@pytest.mark.parametrize(("one", "other"), [(60, 45), (45, 45)])
def test_a_contest_of_degrees_goes_to_the_better_degree_and_then_the_higher_skill(one, other):
    order = ["fumble", "failure", "regular", "hard", "extreme", "critical"]
    lead = rules.coc(one).map(order.index) - rules.coc(other).map(order.index)
    above, level = float(lead.probability(">", 0)), float(lead.probability(0))
    expected = {"win": above + level * (one > other), "tie": level * (one == other)}
    expected["lose"] = 1 - above - level
    assert_close(forecast(check_of(f"coc {one} vs coc {other}")).outcomes, expected)


@pytest.mark.parametrize(
    "text",
    [
        *("v5 30 hunger 5", "v5 30 hunger 5 vs v5 30 hunger 5", "v5 30 hunger 5 vs 15 adv"),
        *("cod 30 again 8 vs cod 30 again 8", "sr 30 vs sr 30", "sr 30 dis", "blades resist 30"),
        *("genesys proficiency 15 challenge 15", "genesys proficiency 15 challenge 15 adv"),
        *("brew 30", "brew bones 30", "brew cascade 30 vs 9", "brew burst 30", "brew trio 30"),
        "brew middle 30",
    ],
)
def test_thirty_dice_are_exact(text):
    odds = forecast(check_of(text))
    assert odds.exact
    assert abs(odds.totals.mass - 1) < 1e-9


def test_the_best_three_of_thirty_dice():
    def at_least(count, chance):
        return float((30 @ rules.Die({0: 10 - chance, 1: chance})).probability(">=", count))

    crown = at_least(2, 1)
    pool = rules.tallies(30, rules.d(10), lambda face: face == 10, lambda face: face >= 8)
    solid = float(pool.map(lambda tens, highs: tens < 2 and highs >= 3).probability(True))
    expected = {"crown": crown, "solid": solid, "weak": 1 - crown - solid}
    assert_close(forecast(check_of("brew trio 30")).degrees, expected)


def test_the_chance_beside_a_roll_is_that_of_its_odds():
    everyday = [text for text in SHIPPED_ROLLS if check_of(text).left.dice <= 15]
    for text in everyday:
        check = check_of(text)
        odds = forecast(check)
        assert chance_of(check) == pytest.approx(odds.outcomes["success"], abs=1e-9), text
        assert_close(dict(chances_beside(check).degrees), odds.degrees)


def test_what_is_too_much_to_follow_is_estimated_and_says_so():
    odds = forecast(check_of("brew sets 60 vs 14"))
    assert not odds.exact
    assert sum(odds.degrees.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "text", ["yze 300", "blades 99", "savage d4 vs 500", "200d6 outcomes: 200 Miss; else Hit"]
)
def test_what_is_too_rare_to_measure_is_not_called_impossible(text):
    odds = forecast(check_of(text))
    assert 0 < odds.outcomes["success"] < 1
    assert 0 < odds.outcomes["failure"] < 1
    assert max(odds.degrees.values()) < 1


def test_what_cannot_happen_is_called_impossible():
    assert forecast(check_of("pbta +8")).outcomes == {"success": 1, "failure": 0}
    assert forecast(check_of("sr 6 limit 2 vs 3")).outcomes == {"success": 0, "failure": 1}
