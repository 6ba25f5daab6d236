"""Rolling a side again when it is behind, and adjusting, abridging and veiling such a roll."""

from itertools import product

import pytest
from msgspec.structs import replace

from bot.cli.roll import _as_json
from bot.core.refusal import Refusal
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.adjusting import adjusted
from bot.dice.rolling.faces import EnteredFaces
from bot.dice.rolling.roller import Roller
from bot.play.audience import veiled
from bot.render.text.roll_line import result_text
from bot.store.records import MOST_BYTES, Record, decode, encode
from tests.shipped import plan_plain


def lucky(text, whose="left"):
    (check,) = plan_plain(text)
    sides = {name: getattr(check, name) for name in whose.split()}
    return replace(
        check, **{name: replace(side, second_chance="Luck") for name, side in sides.items() if side}
    )


def rolled(check, *faces):
    entered = EnteredFaces(faces)
    result = Roller(entered).roll(check)
    entered.finish()
    return result


def adjust(result, thrown, modifier, *faces):
    entered = EnteredFaces(faces)
    both = adjusted(result, thrown, modifier, entered)
    entered.finish()
    return both


@pytest.mark.parametrize(
    ("faces", "totals"),
    [
        ((2, 5, 3), (3, 5)),
        ((5, 5, 3), (3, 5)),
        ((5, 2, 1), (5, 1)),
        ((2, 5, 6, 1), (6, 1)),
        ((5, 2, 6, 1), (1, 6)),
    ],
)
def test_each_side_rolls_again_once_when_it_is_behind(faces, totals):
    result = rolled(lucky("d6 vs d6", "left right"), *faces)
    assert (result.total, result.target) == totals
    assert _as_json(result)["faces"] == list(faces)


def test_both_rolls_are_shown():
    assert result_text(rolled(lucky("d6 vs 4 adv"), 1, 2, 5, 3)) == (
        "`d6 adv` ~~[1] = 1~~ · ~~[2] = 2~~ · ↻ Luck · ~~[3] = 3~~ · [5] = **5** vs 4 · "
        "**Success** by 1 · 94%"
    )


@pytest.mark.parametrize("shorten", [False, True])
def test_a_needless_second_chance_is_set_aside_and_comes_back_the_same(shorten):
    result = rolled(lucky("d20 vs 10"), 9, 2)
    result = abridged([result])[0] if shorten else result
    result, thrown = adjust(result, result, +1)
    assert (result.total, result.outcome, result.left.replaced) == (10, "success", None)
    result, thrown = adjust(result, thrown, -3)
    assert (result.left.replaced.total, result.total, result.outcome) == (7, 0, "failure")


def test_what_was_set_aside_may_have_been_stored_abridged():
    result = rolled(lucky("d6+d8+d6 vs 10"), 3, 3, 3, 1, 8, 2)
    result, thrown = adjust(result, result, +1)
    result, _ = adjust(result, abridged([thrown])[0], -1)
    assert result_text(result) == "`d6+d8+d6+1-1` ↻ Luck · = **11** vs 10 · **Success** by 1"


def test_a_second_chance_that_is_now_needed_is_taken():
    result = rolled(lucky("d20 vs 10"), 10)
    assert adjust(result, result, -1, 15)[0].total == 14
    (brief,) = abridged([result])
    with pytest.raises(Refusal, match="too long for me to keep"):
        adjust(brief, brief, -1)


def test_a_pool_keeps_the_dice_of_both_its_rolls():
    result = rolled(lucky("1d12 s6 c12"), 2, 3)
    result, thrown = adjust(result, result, +1, 7)
    assert (result.total, result.left.replaced) == (1, None)
    result, thrown = adjust(result, thrown, -1)
    assert _as_json(result)["faces"] == [2, 3]
    assert _as_json(adjust(result, thrown, +1)[0])["faces"] == [2, 7]


@pytest.mark.parametrize("whose", ["left", "right", "left right"])
@pytest.mark.parametrize("modifier", [-1, 2])
def test_adjusting_gives_what_the_modifier_would_have_given(whose, modifier):
    class BySide:
        """The left side throws a d3 and the right a d4."""

        def __init__(self, faces):
            self._faces = {3: iter(faces[:2]), 4: iter(faces[2:])}

        def draw(self, low, high, count):
            return [next(self._faces[high])]

    for faces in product((1, 2, 3), (1, 2, 3), (1, 2, 3, 4), (1, 2, 3, 4)):
        source = BySide(faces)
        result = Roller(source).roll(lucky("d3 vs d4", whose))
        expected = Roller(BySide(faces)).roll(lucky(f"d3{modifier:+} vs d4", whose))
        assert adjusted(result, result, modifier, source)[0] == expected


def test_a_replaced_roll_is_abridged_with_the_rest():
    result = Roller().roll(lucky("2000d1000000r1 vs <0"))
    data = encode(Record(1, 1, 1, 1, 0, "Raven", (result,) * 20))
    assert len(data) <= MOST_BYTES
    assert decode(data).results[0].left.replaced.total == result.left.replaced.total


@pytest.mark.parametrize("hidden", ["left", "right"])
@pytest.mark.parametrize("other_has_one", [False, True])
def test_a_hidden_side_with_one_looks_like_a_side_without(hidden, other_has_one):
    def sights(whose):
        check = lucky("d3 vs d3", whose)
        check = replace(check, **{hidden: replace(getattr(check, hidden), sheets=(7,))})
        every = (Roller(EnteredFaces(faces)).roll(check) for faces in product((1, 2, 3), repeat=4))
        return {repr(veiled(result, frozenset([7]))) for result in every}

    other = {"left": "right", "right": "left"}[hidden] * other_has_one
    assert sights(f"{hidden} {other}") == sights(other)
