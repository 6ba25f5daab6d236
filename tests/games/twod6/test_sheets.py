"""Derived values, gear and shares, against figures worked out from the rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.games.twod6 import gear
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.spellcasting import amplifier_bonus
from bot.games.twod6.spells.energy import shares
from bot.rules.planning.planner import plan_one
from bot.rules.sheetless import stand_in
from bot.sheets.sheet import EFFECT, ITEM, Entry
from tests.shipped import scope_of


def sheet(values, *entries):
    made = stand_in(GAME, "Test", values).sheet
    return GAME.character(replace(made, entries=made.entries + entries))


def item(name, **data):
    return Entry(ITEM, name, 1, data=data)


def values(character, names):
    return [character.whole(name) for name in names.split()]


def test_derived_values():
    hero = sheet("STR 1, AGI 2, DEX 9, TOU 3, INT 4, WIL 5, CHA 6, EMP 7")
    assert values(hero, "Athletics Notice Resolve Speech HP EP") == [3, 11, 5, 10, 13, 25]


@pytest.mark.parametrize(("will", "resolve"), [(0, 2), (1, 2), (2, 3), (3, 3), (-1, 1)])
def test_resolve_rounds_down(will, resolve):
    assert sheet(f"TOU 2, WIL {will}").whole("Resolve") == resolve


def test_a_four_stat_npc():
    wolf = sheet("BOD 4, MOV 3, MIN 2, SOC -1")
    assert values(wolf, "HP EP") == [14, 24]
    assert values(wolf, "STR TOU Resolve") == [4, 4, 4]
    assert values(wolf, "AGI DEX Athletics") == [3, 3, 3]
    assert values(wolf, "INT WIL Notice") == [2, 2, 2]
    assert values(wolf, "CHA EMP Speech") == [-1, -1, -1]


def test_several_rollers_share_the_column_of_their_average_bonus():
    sides = [plan_one(roll, scope_of(GAME)).left for roll in ("2d6+1", "2d6+4", "2d6+3")]
    assert GAME.shared_target("Challenging", sides, ()).value == 9
    fixed = (("2d6.difficulty", "5"),)
    assert GAME.shared_target("Challenging", sides, fixed).value == 12


@pytest.mark.parametrize(
    ("qualities", "stat", "choices"),
    [
        ("Accurate, Brutal", 2, ["Accurate, Brutal"]),
        ("Accurate, Brutal", 1, ["Accurate", "Brutal"]),
        ("Accurate, Brutal", 0, [""]),
        ("Burning 2", 2, ["Burning 2"]),
        ("Burning 2", 1, [""]),
        ("Burning 2, Accurate, Brutal", 2, ["Accurate, Brutal", "Burning 2"]),
        ("Accurate", -1, [""]),
    ],
)
def test_usable_qualities(qualities, stat, choices):
    assert list(map(gear.listed, gear.usable(gear.read_qualities(qualities), stat))) == choices


@pytest.mark.parametrize(
    "typed",
    [
        "burning 2, accurate",
        "Burning2; Accurate 1",
        "Burning +2 and Accurate",
        "burning 2 accurate,",
    ],
)
def test_qualities_as_people_type_them(typed):
    assert gear.listed(gear.read_qualities(typed)) == "Burning 2, Accurate"


@pytest.mark.parametrize("typed", ["2", "Burning 0", "Burning -1", "Keen, keen", "a,b,c,d,e,f,g"])
def test_unreadable_qualities(typed):
    with pytest.raises(Refusal):
        gear.read_qualities(typed)


@pytest.mark.parametrize(
    ("entries", "stops"),
    [
        ([], 1),
        ([item("Mail", armour=2), item("Plate", armour=3, stowed=1)], 2),
        ([item("Mail", armour="medium")], 2),
        ([item("Heavy armor")], 3),
        ([item("Heavy rope")], 1),
        ([item("Mail", armour=2), Entry(EFFECT, "Blessed", data={"Armour": 2})], 4),
    ],
)
def test_only_the_best_armour_counts(entries, stops):
    wearer = sheet("Armour 1", *entries)
    assert (gear.armour(wearer), gear.armour(wearer, firearm=True)) == (stops, 0)


def test_silk_must_be_on_the_head():
    found = [
        item("Silk hood"),
        item("Helmet", silk=1),
        item("Silk rope"),
        item("Silk hat", stowed=1),
    ]
    assert [gear.wears_silk(sheet("", each)) for each in found] == [True, True, False, False]


@pytest.mark.parametrize(
    ("rule", "bonus"), [("wil", 3), ("int", 2), ("wil-bonus", 2), ("int-bonus", 1), ("any", 4)]
)
def test_the_limits_on_amplifiers(rule, bonus):
    items = item("Ring", casting=1), item("Wand", casting=2), item("Feather", casting=1)
    assert amplifier_bonus(sheet("WIL 2, INT 1", *items), rule) == bonus


@given(st.lists(st.integers(0, 40), min_size=1, max_size=6), st.data())
def test_a_circle_shares_as_evenly_as_it_can(purses, data):
    cost = data.draw(st.integers(0, sum(purses)))
    paid = shares(cost, purses)
    assert sum(paid) == cost
    for share, purse in zip(paid, purses, strict=True):
        assert share == purse or max(paid) - 1 <= share < purse
