"""What a GM is told about a mistake in a game file."""

import re
from pathlib import Path

import msgspec
import pytest

from bot.core.refusal import Refusal
from bot.games.shipped import PRESETS, SHIPPED
from bot.rules.written.file import shape
from bot.rules.written.file.reading import read_game, text_of

MANUAL = (Path(__file__).parents[3] / "docs" / "games.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
GOOD = """\
# A comment that mentions target = 3 and [rolls.test]
key = "lantern"
title = "Lantern"
order = "lantern Wits"
sample = { name = "Ida", values = "Might 1" }
examples = [{ type = "lantern 2", does = "a test" }]

[sheet]
stats = ["Might", "Wits"]
formulas.Guard = "7+Wits"
counters.HP = "8+Might"
counters.Oil = { max = 3, refills = "rest" }

[rolls.test]
roll = "2d6+value"
target = 8
degrees = [
  { success = "triumph", when = "margin >= 4" },
  { success = "success", when = "margin >= 0" },
  { failure = "setback" },
]
follow_ups.burn = { label = "Burn", reroll = ["die"], cost = { Oil = 1 } }

[rolls.pool]
dice.own = "(value)d6"
formulas.hits = "count(own >= 5)"
total = "hits"
target = 1

[[rolls.pool.flags]]
flag = "calm"
when = "hits = 0"

[[rolls.pool.flags]]
flag = "panic"
when = "count(own = 1)"

[tables]
Omens = ["1-3 A crow", "4-6 A star"]
"""
# What is typed wrongly, what in its place, and part of the advice.
MISTAKES = [
    ('title = "Lantern"', "title = Lantern", "go in quotation marks"),
    ('title = "Lantern"', "title = “Lantern”", "straight quotation marks"),
    ('title = "Lantern"', 'title: "Lantern"', 'Write `key = "text"`'),
    ('title = "Lantern"', 'title = "Lantern', "quotation marks"),
    ('title = "Lantern"', "title = 2026-01-01", "`title` takes text"),
    ('title = "Lantern"', 'title = " "', "needs a letter"),
    ('title = "Lantern"', f'title = "{"x" * 61}"', "up to 60 characters"),
    ('key = "lantern"', 'key = "d20"', "do not read as dice"),
    ('key = "lantern"', 'key = "my game"', "2 to 20 letters"),
    ('key = "lantern"', 'key = "bodgers"', "built in"),
    ("lantern Wits", "lantern Wist", "Wits"),
    ("Might 1", "Mihgt 1", "Might"),
    ("lantern 2", "lantern 2 vs", "vs"),
    ("stats =", "stast =", "Did you mean `stats`"),
    ('["Might", "Wits"]', '"Might, Wits"', "a list in square brackets"),
    ('["Might", "Wits"]', '["Might", "Wits", "might"]', "on the sheet twice"),
    ('["Might", "Wits"]', '["Might", "Wits", "d6"]', "read as dice"),
    ("7+Wits", "7+Guard", "cannot depend on itself"),
    ("8+Might", "8+Mihgt", "Might"),
    ("8+Might", "2d6", "must be a number"),
    ('refills = "rest"', 'refills = "dawn"', "length of time"),
    ('refills = "rest"', 'counts = "sideways"', "`down` or `up`"),
    ("2d6+value", "2d6+valeu", "Did you mean `value`"),
    ("2d6+value", "20000d6+value", "10,000 dice"),
    ("target = 8", "target = 8.5", "a whole number"),
    ("target = 8", 'roll = "d6"', "given twice"),
    ("target = 8", 'target = "die"', "before those dice are thrown"),
    ("margin >= 0", "margn >= 0", "Did you mean `margin`"),
    ("margin >= 0", "margin >=", "stops short"),
    ("margin >= 0", "__import__('os')", "I can't read"),
    (', when = "margin >= 0"', "", "needs a `when`"),
    ('{ failure = "setback" }', '{ name = "setback" }', "`name` means nothing"),
    ("Oil = 1", "Wits = 1", "not one of the sheet's `counters`"),
    ('label = "Burn", ', "", "`label` is missing"),
    ("[rolls.pool]", '[rolls."big pool"]', "one word"),
    ("(value)d6", "(value)d6+2", "Put any sum in `total`"),
    ("(value)d6", "(value)d{omen}", "no die called `omen`"),
    ("count(own >= 5)", "count(6)", "Name a pool"),
    ("count(own >= 5)", "hits + 1", "cannot depend on itself"),
    ('total = "hits"', 'total = "margin"', "depend on itself"),
    ("target = 1", "targte = 1", "Did you mean `target`"),
    ("count(own = 1)", "count(owm = 1)", "Name a pool"),
    ("4-6 A star", "5-6 A star", "no row for 4"),
    ("A star", "[[table Omens]]", "Omens"),
]
LONG_FORMULAS = "".join(f"formulas.F{n} = '{'1+' * 240}1'\n" for n in range(11))


def refusal_of(text):
    with pytest.raises(Refusal) as refused:
        read_game(text, SHIPPED)
    return str(refused.value)


@pytest.mark.parametrize(("right", "wrong", "advice"), MISTAKES, ids=range(len(MISTAKES)))
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["unix", "windows"])
def test_a_mistake_gets_its_line_and_a_fix(right, wrong, advice, newline):
    at = GOOD.index(right, GOOD.index("\n"))
    text = GOOD[:at] + wrong + GOOD[at + len(right) :]
    said = refusal_of(text.replace("\n", newline))
    assert said.startswith(f"Line {GOOD.count(chr(10), 0, at) + 1}: "), said
    assert advice in said


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (GOOD + "#" * 100_000, "up to 100,000 bytes"),
        ("a" + ".a" * 40_000 + " = 1", "nests more deeply"),
        ("a = { a" + ".a" * 40_000 + " = 1 }", "nests more deeply"),
        ("a = " + "[" * 40_000, "nests more deeply"),
        ("a = " + "{a=" * 30_000, "nests more deeply"),
        ("a = " + "9" * 90_000, "Line 1"),
        (GOOD.replace("margin >= 4", "not " * 60 + "1"), "50 deep"),
        (GOOD + "".join(f"T{n} = ['a']\n" for n in range(30)), "up to 30 entries"),
        (GOOD.replace("[sheet]\n", "[sheet]\n" + LONG_FORMULAS), "5,000 letters"),
        ("", "`key` is missing"),
    ],
    ids=range(10),
)
def test_limits(text, why):
    assert why in refusal_of(text)


def test_a_file_that_is_not_utf_8():
    with pytest.raises(Refusal, match="UTF-8"):
        text_of('title = "Mörk"'.encode("cp1252"))


@pytest.mark.parametrize(
    "text", [GOOD, *EXAMPLES, *(game.text for game in PRESETS)], ids=lambda text: len(text)
)
def test_the_manuals_examples_and_the_shipped_files_pass(text):
    assert f'key = "{read_game(text, SHIPPED).key}"' in text


def test_the_manual_begins_with_fifteen_lines_and_has_every_key():
    assert len(EXAMPLES[0].splitlines()) == 15
    shapes = [it for it in vars(shape).values() if isinstance(it, type(msgspec.Struct))]
    keys = {key for each in shapes for key in each.__struct_fields__}
    reference = MANUAL.partition("## Reference")[2]
    assert not [key for key in keys if not re.search(rf"`{key}`|\b{key} = ", reference)]
