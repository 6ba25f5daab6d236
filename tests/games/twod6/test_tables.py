"""Every cell of every table, against the rules as printed."""

import pytest

from bot.games.twod6.difficulties import TABLE, chance_to_reach
from bot.games.twod6.magic.design import Design, saved_design
from bot.games.twod6.spells.tables import INSTANT, SAMPLE, TORATA, USES, magnitude, spell_limit
from tests.shipped import GAMES

# The printed chance, the ways in 36 to make it, and the DCs from +0 to +5.
DIFFICULTIES = {
    "Easy": (90, 33, (4, 5, 6, 7, 8, 9)),
    "Average": (80, 30, (5, 6, 7, 8, 9, 10)),
    "Challenging": (60, 21, (7, 8, 9, 10, 11, 12)),
    "Difficult": (40, 15, (8, 9, 10, 11, 12, 13)),
    "Professional": (30, 10, (9, 10, 11, 12, 13, 14)),
    "Exceptional": (15, 6, (10, 11, 12, 13, 14, 15)),
    "Legendary": (8, 3, (11, 12, 13, 14, 15, 16)),
    "Impossible": (3, 1, (12, 13, 14, 15, 16, 17)),
}
HOUR, DAY = 600, 14_400


def test_difficulties():
    assert list(TABLE) == list(DIFFICULTIES)
    for name, (printed, ways, dcs) in DIFFICULTIES.items():
        assert TABLE[name] == dcs
        for bonus, dc in enumerate(dcs):
            assert (
                chance_to_reach(dc - bonus) == ways / 36 == pytest.approx(printed / 100, abs=0.04)
            )


def test_spells_known():
    assert [spell_limit(stat) for stat in range(5)] == [1, 2, 4, 8, 16]
    assert (spell_limit(-2), spell_limit(5)) == (1, 32)


def test_a_level_3_spell_is_four_times_as_strong():
    assert [magnitude(level) for level in (1, 2, 3, 4)] == [1, 2, 4, 8]


def test_sample_casting_times():
    assert SAMPLE.dc == 13
    assert {pace.time: pace.bonus for pace in SAMPLE.paces} == {
        "a quick action": -5,
        "half a round": -3,
        "one round": 0,
        "two rounds": 1,
        "a minute": 3,
        "an hour": 5,
        "all day": 7,
        "a week": 9,
    }


def column(table, rows, read, **fixed):
    designs = [Design(**{table: row}, **fixed) for row in range(1, rows + 1)]
    assert [design.dc - designs[0].dc for design in designs] == list(range(rows))
    return [read(design) for design in designs]


def test_instant_casting_times():
    assert Design(1, 1, 1, 1, 1).dc == 5
    times = ["30 minutes", "10 minutes", "10 rounds", "1 round", "half a round"]
    assert column("time", 5, lambda design: INSTANT.times[design.time - 1]) == times


def test_instant_ranges():
    assert column("range", 7, lambda design: str(design.range_text(3))) == [
        "Touch",
        "Close, 1.75 m",
        "Medium, 13 m",
        "Long, 130 m",
        "Extreme, 1,300 m",
        "Very extreme, 13,000 m",
        "Anywhere on the planet",
    ]


@pytest.mark.parametrize(("level", "units"), [(3, 3), (10, 10), (12, 10), (0, 1)])
def test_instant_durations(level, units):
    expected = [0, units, 10 * units, HOUR * units, DAY * units]
    assert column("duration", 5, lambda design: design.rounds(level)) == expected


def test_instant_areas():
    assert column("area", 7, lambda d: d.area_text()["count"]) == [1, 2, 5, 10, 25, 50, 100]
    radii = column("area", 7, lambda d: d.area_text()["metres"], covers="place")
    assert radii == [1, 5, 10, 25, 50, 100, 500]
    spans = ["1 minute", "30 minutes", "1 hour", "1 day", "1 week", "1 month", "1 year"]
    assert column("area", 7, lambda d: d.area_text()["time"].template, covers="time") == spans


def test_instant_effects():
    assert column("effect", 7, lambda design: design.amount) == [1, 2, 3, 4, 5, 6, 7]
    assert column("effect", 7, lambda d: d.amount, does="healing") == [1, 2, 4, 8, 16, 32, 64]
    others = [
        "Irritating",
        "Troublesome",
        "Hindering",
        "Impeding",
        "Painful",
        "Stunning",
        "Narcotic",
    ]
    assert column("effect", 7, lambda d: d.strength.other, does="other") == others
    assert column("effect", 7, lambda d: d.painful, does="other").index(True) == 4
    assert not any(column("effect", 7, lambda d: d.painful, does="other", affects="armour"))
    assert column("effect", 7, lambda d: d.effect_text()["n"], affects="armour") == [*range(1, 8)]


def test_a_design_survives_the_sheet():
    design = Design(2, 5, 3, 4, 6, "place", "other", "EP", "Cryomancy", off_school=True)
    assert design.dc == 25
    assert saved_design(design.entry("Blizzard")) == design


def test_torata_tiers():
    every = (1, 3, 5, 7)
    assert {spell.name: spell.tiers for spell in TORATA} == {
        "Binding": every,
        "Call/Calm Storm": (3, 5),
        "Create Light": (1, 3, 5),
        "Deflect": every,
        "Detect Life": (3,),
        "Dispel Magic": every,
        "Dream Sending": (5,),
        "Enchantment": every,
        "Energy Shunt": every,
        "Healing": every,
        "Heat/Cool": (1, 3, 5),
        "Hex/Ward": every,
        "Illusion": every,
        "Pact/Curse": every,
        "Root": (5,),
        "Silence/Amplify": (3, 5),
    }


@pytest.mark.parametrize(
    ("name", "amounts"),
    [
        ("Binding (armour)", [1, 2, 3, 3]),
        ("Energy Shunt", [3, 9, 15, 21]),
        ("Healing", [1, 3, 5, 7]),
        ("Heat", [0, 3, 9]),
        ("Cool", [0, 3, 9]),
        ("Pact", [3, 9, 15, 21]),
        ("Curse", [3, 9, 15, 21]),
    ],
)
def test_torata_amounts(name, amounts):
    spell, use = USES[name]
    assert [spell.amount(use, tier) for tier in spell.tiers] == amounts


def test_torata_durations_at_tier_5():
    assert {name: use.lasts(5) for name, (_, use) in USES.items() if use.lasts(5)} == {
        "Binding (armour)": 5 * HOUR,
        "Binding (paralyse)": 5 * HOUR,
        "Binding (object)": 5 * HOUR,
        "Detect Life": HOUR,
        "Dispel Magic": 2,
        "Enchantment": HOUR,
        "Enchantment (sleep)": HOUR,
        "Ward": 5 * DAY,
        "Illusion": 5 * HOUR,
        "Illusion (moving)": HOUR,
        "Silence": 100,
        "Amplify": 100,
        "Amplify (deafen)": 10,
    }


def test_which_torata_spells_are_resisted():
    assert {name for name, (_, use) in USES.items() if use.resisted} == {
        "Binding (paralyse)",
        "Enchantment",
        "Enchantment (fear)",
        "Enchantment (sleep)",
        "Energy Shunt",
        "Heat",
        "Cool",
        "Curse",
    }


def test_a_use_has_one_value_or_one_for_each_tier():
    for spell, use in USES.values():
        assert {len(use.says), len(use.amounts)} <= {1, len(spell.tiers_of(use))}


def test_topics_fit_a_message_and_give_the_figures():
    topics = {topic.title: str(topic.body) for topic in GAMES["2d6"].topics()}
    assert max(map(len, topics.values())) < 1_800
    assert "1 (3 EP) · 3 (9 EP) · 5 (15 EP) · 7 (21 EP)" in topics["Healing (Torata)"]
    assert "lasts 1 day a tier" in topics["Hex/Ward (Torata)"]
    assert "kiln. 9 HP a round" in topics["Heat/Cool (Torata)"]
    assert "`+6` Very extreme 10,000 m + 1,000 a level" in topics["Instant magic"]
