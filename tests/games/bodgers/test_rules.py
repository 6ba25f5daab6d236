"""The rules that need no table: expected values are worked out from the text."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.refusal import Refusal
from bot.games.bodgers import tables, weapons
from bot.games.bodgers.advancement.training import weeks_taught
from bot.games.bodgers.combat.blows import criticals
from bot.games.bodgers.game import GAME as BODGERS
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic import spells
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.rules.sheetless import stand_in
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.sheet import ITEM, Entry

DERIVED = ("CHA", "Evade", "Melee", "Missile", "DM", "HP", "MP", "EA", "Move", "Speak (Own)")


def someone(values, **items):
    who = stand_in(BODGERS, "Someone", values)
    entries = [Entry(ITEM, name.replace("_", " "), 1, data=data) for name, data in items.items()]
    return apply(who, [Put(who.id, entry) for entry in entries])[0]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        # Every division ends in a half, which goes up: 18/4, 18/4, 10/4 and 13/2.
        (
            "APP 3, VOI 4, SIZ 6, POW 5, DEX 6, STR 7, INT 5, SEE 4, CON 4",
            (5, 7, 5, 3, 2, 10, 5, 11, Fraction(12, 5), 10),
        ),
        # Quarters go down: 13/4, 5/4 and 5/4; 9/2 − 5 is −0.5, which goes up to 0.
        (
            "APP 1, VOI 2, SIZ 8, POW 2, DEX 2, STR 1, INT 2, SEE 3, CON 9",
            (3, -5, 1, 1, 0, 17, 2, 10, 2, 8),
        ),
        (
            "APP 10, VOI 10, SIZ 1, POW 10, DEX 10, STR 3, INT 10, SEE 9, CON 1",
            (8, 12, 6, 5, -3, 2, 10, 4, Fraction(11, 5), 13),
        ),
    ],
)
def test_derived_values(values, expected):
    assert tuple(map(someone(values).value, DERIVED)) == expected


def test_base_skills():
    bases = {"Climb": 4, "Ride": 1, "Stealth": 1, "Survival": 1, "Swim": 2, "Custom (Own)": 5}
    zeros = ("Battlecraft", "Dance", "Evaluate", "First Aid", "Orate", "Physician", "Teach")
    expected = bases | dict.fromkeys(zeros, 0)
    assert {name: someone("").value(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("hp", "major", "critical"), [(9, 4, 7), (10, 4, 8), (11, 5, 8), (12, 5, 9), (14, 6, 10)]
)
def test_the_smallest_major_and_critical_wounds(hp, major, critical):
    who = someone(f"HP {hp}")
    blows = (major - 1, major, critical - 1, critical)
    assert [wounds.grade_of_blow(who, blow) for blow in blows] == ["", "major", "major", "critical"]


@given(st.lists(st.integers(0, 15), max_size=8), st.integers(0, 60))
def test_healing_gives_back_exactly_what_it_can(blows, healing):
    who = someone("HP 20")
    for blow in blows:
        who, _ = apply(who, BODGERS.damage(who, blow))
    who, _ = apply(who, BODGERS.heal(who, healing))
    assert who.value("HP") == min(20, 20 - sum(blows) + healing)
    assert len(who.sheet.all(wounds.INJURY)) == sum(blow > 7 for blow in blows)


@pytest.mark.parametrize(
    ("blows", "word"),
    [((), "unhurt"), ((4,), "hurt"), ((5,), "badly hurt"), ((9,), "down"), ((4, 4, 4), "down")],
)
def test_condition(blows, word):
    who = someone("HP 12")
    for blow in blows:
        who, _ = apply(who, BODGERS.damage(who, blow))
    assert BODGERS.condition(who).word == word


@pytest.mark.parametrize(
    ("attack", "defence", "count"),
    [(26, 17, 1), (31, 5, 4), (14, None, 0), (15, -3, 1), (21, 17, 0)],
)
def test_criticals(attack, defence, count):
    assert criticals(attack, defence) == count


def test_what_a_teach_roll_is_worth():
    totals = (-20, -10, -9, 0, 1, 9, 10, 19, 20, 30)
    assert [*map(weeks_taught, totals)] == [-3, -2, -1, -1, None, None, 1, 1, 2, 3]


def test_gear_finds_its_skill_and_the_best_weapon_comes_first():
    who = someone(
        "Sword 3, Spear 5, Bow 9, Track 10",
        Sword_oil={},
        Broadsword={"damage": 3},
        Short_spear={"damage": 2},
        Crossbow={"damage": 5},
        Humakts_gift={"damage": 9, "skill": "sword", "stowed": 1},
    )
    assert [(each.name, each.skill) for each in weapons.ready_weapons(who)] == [
        ("Short spear", "Spear"),
        ("Broadsword", "Sword"),
        ("Crossbow", "Crossbow"),
        ("Sword oil", "Sword"),
        ("Bow", "Bow"),
    ]
    assert weapons.weapon_for(who, "sword").name == "Broadsword"
    assert weapons.weapon_for(someone("Track 10"), "").name == "Unarmed"


@pytest.mark.parametrize(
    "typed",
    [
        "a;a;b;b;b;b;b;b;b;c;",
        "0-1 a; 2–8: b; 9. c",
        "9 c\n0 to 1 a\n2-8) b",
        "0 a; -1 a; −2 to −8 b; -9 c",
    ],
)
def test_a_table_as_people_type_it(typed):
    assert "".join(tables.die_table(typed)) == "aabbbbbbbc"


def test_ten_entries_are_taken_as_they_are_written():
    entries = ("d6", "2 teeth lost", "3x damage", "- slip", "[[ouch", "1-3 rounds", *"abcd")
    assert tables.die_table(";".join(entries)) == entries


@pytest.mark.parametrize(
    ("key", "typed", "reason"),
    [
        ("locations", "head, chest, arm", "1 of the 10"),
        ("locations", "1-10 head", "off the table"),
        ("melee_fumbles", "0-5 a; 5-9 b", "overlap at 5"),
        ("spirit_minutes", "ten", "whole number"),
        ("sorcery_ranges", "10 m, 20 m", "`;` between"),
    ],
)
def test_a_bad_house_rule_is_refused(key, typed, reason):
    with pytest.raises(Refusal, match=reason):
        BODGERS.check_rule(key, typed)


def test_every_spell_in_the_text_is_known():
    schools = [spell.school for spell in spells.SPELLS.values() if not spell.use_of]
    counts = {school: schools.count(school) for school in schools}
    assert counts == {"spirit": 41, "sorcery": 32, "divine": 24, "ritual": 6}


def test_spells_change_only_values_that_sheets_have():
    changed = {name for spell in spells.SPELLS.values() for name in (*spell.each, *spell.fixed)}
    assert changed - set(BODGERS.rules.names.values()) == {"subject"}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("detect magic", "Detect Magic"),
        ("Detect gold", "Detect (gold)"),
        ("form set (Water)", "Form/Set (Water)"),
        ("Sight Projection", "Projection (Sight)"),
        ("diminish dexterity", "Diminish (DEX)"),
        ("Shapechange (Human) to (Wolf)", "Shapechange (Human to Wolf)"),
    ],
)
def test_spell_names(typed, name):
    assert spells.spell_called(typed, someone("")).name == name


def test_topics_have_their_own_titles_and_fit_a_message():
    topics = BODGERS.topics()
    assert len({topic.title for topic in topics}) == len(topics)
    assert max(len(str(topic.body)) for topic in topics) < MESSAGE_LIMIT - 500
