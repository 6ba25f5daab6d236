import random

import msgspec
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bot
from bot.dice.notation.spelling import reading
from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.play.characters.editing import drafted
from bot.render.text.rolls import fitted
from bot.rules.planning.planner import plan
from bot.sheets.sheet import MACRO, Entry
from tests.dice.strategies import rolls, soup
from tests.shipped import GAMES, scope_of

SCOPES = [scope_of(), scope_of(GAMES["bodgers"])] + [
    scope_of(
        character=game.character(drafted(game, *game.declared.sample)[0]),
        macros={"sneak": Entry(MACRO, "sneak", text="2d6+1")},
    )
    for game in GAMES.values()
]


class Seeded:
    def __init__(self, seed):
        self._random = random.Random(seed)

    def draw(self, low, high, count):
        return [self._random.randint(low, high) for _ in range(count)]


def rolled(text, scope, seed):
    try:
        return list(map(Roller(Seeded(seed)).roll, plan(text, scope)))
    except bot.Refusal as refusal:
        return refusal


@settings(max_examples=1500)
@given(soup | rolls | st.text(max_size=30), st.sampled_from(SCOPES))
def test_any_text_gives_a_reply_that_fits_or_a_refusal(text, scope):
    results = rolled(text, scope, 1)
    message = str(results) if isinstance(results, bot.Refusal) else fitted(results, "Raven")[0]
    assert 0 < len(message) <= 2000


@settings(max_examples=700)
@given(rolls | soup, st.sampled_from(SCOPES), st.integers(0, 9))
def test_the_reading_parses_back_to_the_same_roll(text, scope, seed):
    results = rolled(text, scope, seed)
    assume(not isinstance(results, bot.Refusal))
    first = results[0]
    (again,) = rolled(reading(first.check), scope, seed)
    assert reading(again.check) == reading(first.check)
    assert (again.left.attempts, again.target, again.outcome) == (
        first.left.attempts,
        first.target,
        first.outcome,
    )


@settings(max_examples=150)
@given(rolls)
def test_a_stored_result_reads_back_whole(text):
    results = rolled(text, scope_of(), 1)
    assume(not isinstance(results, bot.Refusal))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(results), type=list[Result]) == results


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1+" * 500 + "1", "1,000"),
        ("(" * 51 + "1" + ")" * 51, "50 deep"),
        ("aspect " * 140 + "1", "aspect"),
        ("d1000000r<1000000" + "+d1000000r<1000000" * 20, "10,000 dice"),
        ("1" + "/999983" * 100, "too fine"),
        ("9" * 999, "too large"),
    ],
    ids=range(6),
)
def test_past_a_limit_the_refusal_names_it(text, cause):
    with pytest.raises(bot.Refusal, match=cause):
        bot.roll(text)


def test_at_the_limits_it_rolls():
    assert bot.roll("(" * 50 + "1" + ")" * 50)[0].total == 1
    assert bot.roll("1+" * 499 + "1")[0].total == 500
    assert [each.total for each in bot.roll("100x 100d1")] == [100] * 100
