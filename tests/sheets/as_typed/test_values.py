from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.as_typed.pairs import MAX_LINE, read_pairs
from bot.sheets.as_typed.values import as_typed, assign
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.limits import MAX_ENTRIES
from bot.sheets.sheet import VALUE, Entry, Sheet
from tests.shipped import GAMES

SEEDED = settings(max_examples=300)


def typed(game, *lines):
    character = GAMES[game].character(Sheet("Raven", game))
    for line in lines:
        character, _ = apply(character, assign(character, line).changes)
    return character


def values(character):
    return {entry.name: entry.text for entry in character.sheet.all(VALUE)}


def track(character, name):
    gauge = character.gauge(name)
    return gauge.current, gauge.maximum


@pytest.mark.parametrize(
    "line",
    [
        "STR 3, AGI -1, Sleight of Hand 2",
        "str=3; agi=-1; sleight_of_hand=2",
        "Strength: +3 | Agility: −1 | Sleight-of-Hand: 2",
        "str3 agi-1 sleight of hand2",
        "STR 3,AGI -1,Sleight of Hand 2,",
        "STR 3\r\nAGI -1\r\n\r\nSleight of Hand 2",
        "- STR 3\n- AGI -1\n• Sleight of Hand 2",
        "STR 3. AGI -1. Sleight of Hand 2.",
        "STR 3, AGI -1 and Sleight of Hand 2",
        "STR 3, AGI -1, and Sleight of Hand 2",
        "`ＳＴＲ\u00a0３，AGI\t–1，Sleight of Hand 2`",
        "STR 3, AGI -1, Sleight of Hand 2, strength 3",
    ],
)
def test_every_spelling_gives_the_same_values(line):
    assert values(typed("2d6", line)) == {"STR": "3", "AGI": "-1", "Sleight of Hand": "2"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2H Sword 4 bow 2", {"2H Sword": "4", "Bow": "2"}),
        ('"Spear 2" 5', {"Spear 2": "5"}),
        ("Lore (Chaos) 3 lore (elves): 1", {"Lore (Chaos)": "3", "Lore (elves)": "1"}),
        ("STR 7, Best = max(STR, 2)+1d6", {"STR": "7", "Best": "max(STR, 2)+1d6"}),
        ("Bite 2d6, Claw d8+1", {"Bite": "2d6", "Claw": "d8+1"}),
        ("Burn = 1d8[fire, holy]", {"Burn": "1d8[fire, holy]"}),
        ("Pace 2.5, Épée 3, 剣 2", {"Pace": "2.5", "Épée": "3", "剣": "2"}),
    ],
)
def test_names_and_formulas(line, expected):
    assert values(typed("bodgers", line)) == expected


def test_a_known_name_may_end_in_a_number():
    assert values(typed("freeform", '"Slot 1" 2', "slot 1 4")) == {"Slot 1": "4"}


def test_a_governing_stat_survives_a_new_value():
    character = typed("2d6", "Lockpicking [dex] 1", "lockpicking 2")
    assert character.governing_stat("Lockpicking") == "DEX"


@pytest.mark.parametrize("hp", ["7/12", "7 / 12", "7 of 12"])
def test_a_maximum_that_the_stats_give_goes_on_following_them(hp):
    character = typed("2d6", f"HP {hp} TOU 2")
    assert track(character, "HP") == (7, 12)
    assert values(character) == {"TOU": "2"}


def test_a_formula_over_a_new_track_does_not_pin_another_maximum():
    character = typed("2d6", "TOU 2, HP 12/12, Luck 2/3, Gamble = Luck+1")
    assert not character.is_set("HP")
    assert character.value("Gamble") == 3


def test_another_maximum_overrides_and_a_counter_has_none():
    character = typed("2d6", "HP 7/20, XP 5")
    assert (track(character, "HP"), track(character, "XP")) == ((7, 20), (5, None))


def test_a_full_or_empty_new_track_is_a_track():
    character = typed("freeform", "Mana 4/4, Stress 0/9")
    assert character.track_names() == ["Mana", "Stress"]
    assert (track(character, "Mana"), track(character, "Stress")) == ((4, 4), (0, 9))


@pytest.mark.parametrize(
    ("game", "earlier", "line", "warned"),
    [
        ("2d6", "", "STR 30, str 30", ["usually -5 to 10"]),
        ("2d6", "", "HP 7", ["sets the maximum"]),
        ("freeform", "HP 9/9", "HP 7", ["sets the maximum"]),
        ("2d6", "", "max HP 14, XP 3", []),
    ],
)
def test_warnings(game, earlier, line, warned):
    warnings = assign(typed(game, earlier), line).warnings
    assert len(warnings) == len(warned)
    assert all(part in str(warning) for part, warning in zip(warned, warnings, strict=True))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Agilty 2", "Did you mean `AGI`"),
        ("STR", "needs a value"),
        ("3 STR", "name before its value"),
        ("STR 1, strength 2", "given twice"),
        ("STR 2,5", "one number or two"),
        ("Gold 1,200", "one number or two"),
        ("STR - 3", "`STR 3` or `STR -3`"),
        ("XP 1.5", "whole number"),
        ("Swim [Melee] 2", "not a stat"),
        ("Left = Right+1, Right = Left", "depend on itself"),
        ("Blow = 2d6 vs 7", "/macro save"),
        ('"d6" 3', "read as dice"),
        ("x" * (MAX_LINE + 1), "too long"),
        ("Ab 1 " * (MAX_ENTRIES + 1), "more than the 500"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_cause(line, cause):
    with pytest.raises(Refusal, match=cause):
        typed("2d6", line)


def test_quotes_add_what_looks_like_a_slip():
    assert values(typed("2d6", '"Agilty" 2')) == {"Agilty": "2"}


@pytest.mark.parametrize("unit", ["a", "a ", "a (", "(", '"', "1,", "a-", " ", "a1 ", "[", "9"])
def test_the_longest_lines_of_junk_are_refused(unit):
    with pytest.raises(Refusal):
        typed("2d6", "x" + unit * ((MAX_LINE - 2) // len(unit)) + "!")


WORDS = ["STR", "hp", "XP", "Melee", "Lore", "max", "of", "and", "d6", "Mana", "12"]
FRAGMENTS = st.sampled_from([*WORDS, *'d03٣²éß剣 ,;:=+-*/.()[]{}"\n'])


@SEEDED
@given(st.sampled_from(list(GAMES)), st.text() | st.lists(FRAGMENTS, max_size=14).map("".join))
def test_any_text_gives_changes_or_a_refusal(game, line):
    with suppress(Refusal):
        character = typed(game, "STR 1, Mana 2/3")
        assert bool(assign(character, line).changes) == bool(read_pairs(line))
        typed(game, "STR 1, Mana 2/3", line)


@SEEDED
@given(
    st.lists(FRAGMENTS, min_size=1, max_size=4).map("".join) | st.text(min_size=1, max_size=6),
    st.sampled_from(["3", "-2", "1.5", "1/2", "2d6+STR", "max(1, STR)", "STR", "d8[a, b]", "2 d6"]),
    st.sampled_from([{}, {"stat": "AGI"}]),
)
def test_as_typed_reads_back(name, text, data):
    entry, blank = (
        Entry(VALUE, " ".join(make_plain(name).split()), text=text, data=data),
        typed("2d6"),
    )
    assume(blank.vocabulary.exact(entry.name) is None and '"' not in make_plain(name))
    try:
        character, _ = apply(blank, [Put(0, entry)])
    except Refusal:
        assume(False)
    (change,) = assign(character, as_typed(entry)).changes
    assert change.entry == Entry(VALUE, entry.name, 0, text.replace("1/2", "(1/2)"), data)
