"""Every walker of the tree heeds every kind of node, and every field of `Dice`.

A new kind or field fails here until it has a sample, and then until each walker handles the sample.
"""

import re
from importlib.resources import files
from itertools import cycle
from typing import get_args

import pytest
from msgspec.structs import astuple, replace

from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import ModifierKind
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.roller import Roller
from bot.dice.steps import steps_of
from bot.dice.tree import Check, Dice, Named, Node, Number, OpenDie, Side, children
from bot.odds.reach import reach_of
from bot.render.text.roll_line import side_text
from tests.odds.enumeration import Enumeration
from tests.odds.test_against_roller import assert_agrees
from tests.shipped import plan_plain


def node_of(text):
    return plan_plain(text)[0].left.node


PLAIN = node_of("2d4")
FACES = (1, 4, 3, 2)
# What differs from `2d4` in that field alone, its least and most, and its working with FACES.
FIELDS = {
    "count": ("3d4", (3, 12), "[1, 4, 3] = **8**"),
    "high": ("2d5", (2, 10), "[1, 4] = **5**"),
    "reroll": ("2d4r1", (4, 8), "[~~1~~↻, 4, 3] = **7**"),
    "explode": ("2d4!", (2, 2**62), "[1, 4!, 3] = **8**"),
    "clamp": ("2d4min2", (4, 8), "[1→2, 4] = **6**"),
    "keeps": ("2d4kh1", (1, 4), "[~~1~~, 4] = **4**"),
    "scores": ("2d4 count>=3", (0, 2), "[1, 4✓] = **1**"),
    "listed": ("2d{5,6,7,9}", (10, 18), "[5, 9] = **14**"),
    "counted_by": ("(d3)d4", (1, 12), "([1]) → [4] = **4**"),
}
NOT_MODIFIERS = {"count", "low", "high", "suffix", "counted_by"}
# Each kind at the top of a tree: its notation, and its working with FACES.
KINDS = [
    (node_of("3"), "3", "= **3**"),
    (Named("Bite", PLAIN, "Bite"), "Bite", "[1, 4] Bite = **5**"),
    (PLAIN, "2d4", "[1, 4] = **5**"),
    (OpenDie(1, 4), "d4", "[1!−4!−3] = **−6**"),
    (node_of("-d4"), "-d4", "−[1] = **−1**"),
    (node_of("d4+d4"), "d4+d4", "[1] + [4] = **5**"),
    (node_of("d4*d4"), "d4*d4", "[1] × [4] = **4**"),
    (node_of("max(d4, d4)"), "max(d4, d4)", "max([1], [4]) = **4**"),
    (node_of("{d4, d4}kl1"), "{d4, d4}kl1", "{[1], ~~[4]~~} = **1**"),
    (node_of("(d4)"), "(d4)", "([1]) = **1**"),
    (node_of("d4[fire]"), "d4[fire]", "[1] fire = **1**"),
]


class Fixed:
    def __init__(self):
        self._faces = cycle(FACES)

    def draw(self, low, high, count):
        return [next(self._faces) for _ in range(count)]


def assert_walked(node, working):
    """The roller and the breakdown give the working, and the odds and abridging follow them."""
    check = Check(Side(node, "x"))
    result = Roller(Fixed()).roll(check)
    assert side_text(check.left, result.left) == f"`x` {working}"
    assert_agrees(check, smallest=1e-7)
    (brief,) = abridged([result])
    assert brief.total == result.total
    assert type(brief.check.left.node) is Number
    faces = [sorted(f for throw in each.throws() for f in throw.faces) for each in (brief, result)]
    assert faces[0] == faces[1]


def test_every_field_and_kind_has_a_sample():
    # No notation changes `low` alone, and `suffix` is how the rest are written.
    assert {*FIELDS, "low", "suffix"} == set(Dice.__struct_fields__)
    assert {type(node) for node, _, _ in KINDS} == set(get_args(Node))
    assert set(Number.__base__.__subclasses__()) == set(get_args(Node))


def test_every_modifier_of_the_grammar_has_a_kind():
    grammar = files("astragal_grammar").joinpath("roll.lark").read_text("utf-8")
    rule = next(line for line in grammar.splitlines() if line.endswith("-> modified"))
    assert set(re.findall(r"[A-Z]+", rule)) - {"DICE"} == set(get_args(ModifierKind))


@pytest.mark.parametrize("field", FIELDS)
def test_a_field_of_dice_is_heeded(field):
    text, reach, working = FIELDS[field]
    dice = replace(PLAIN, **{field: getattr(node_of(text), field)})
    assert spell(node_of(text)) == text
    assert bool(steps_of(dice)) == (field not in NOT_MODIFIERS)
    assert (
        Enumeration(Check(Side(dice, "")), 1e-4).totals
        != Enumeration(Check(Side(PLAIN, ""))).totals
    )
    assert reach_of(Side(dice, "")) == reach
    assert_walked(dice, working)
    pool = Roller(Fixed()).roll(Check(Side(dice, "", pool=True)))
    assert abridged([pool])[0].check.left.node == dice


@pytest.mark.parametrize(("node", "notation", "working"), KINDS, ids=[each[1] for each in KINDS])
def test_a_kind_of_node_is_heeded(node, notation, working):
    values = [
        each for field in astuple(node) for each in (field if type(field) is tuple else [field])
    ]
    below = [each for each in values if isinstance(each, Node) and each != Number(0)]
    assert list(children(node)) == below
    assert spell(node) == notation
    assert_walked(node, working)
