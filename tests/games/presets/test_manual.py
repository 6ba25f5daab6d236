"""The manual's examples roll, and what it says of each game is so."""

import re
from pathlib import Path

import pytest

from bot.dice.notation.spelling import reading
from bot.games.shipped import SHIPPED
from bot.library import roll
from bot.rules.planning.planner import plan_one
from bot.rules.sheetless import stand_in
from bot.rules.written.file.reading import read_game
from bot.sheets.sheet import MACRO, Entry
from tests.shipped import scope_of

DOCS = Path(__file__).parents[3] / "docs"
CODE = re.compile(r"`([^`]+)`")


def rows(page, heading):
    section = (DOCS / page).read_text("utf-8").partition(f"# {heading}\n")[2].partition("\n#")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")][2:]
    assert lines
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


@pytest.mark.parametrize("key", SHIPPED.written)
def test_a_games_row(key):
    game = SHIPPED[key]
    listed = {title: rest for title, *rest in rows("presets.md", "Eighteen more games")}
    typed, from_sheet, health, buttons = listed[game.title]
    for each in CODE.findall(typed):
        assert roll(each)[0].check.left.reading.startswith(key)
    scope = scope_of(character=stand_in(game, *game.declared.sample))
    for each in CODE.findall(from_sheet):
        assert plan_one(each, scope).left.reading.startswith(key)
    assert health == game.rules.health + " ↑" * game.rules.track_rule(game.rules.health).rises
    declared = {it.label for each in game.file.rolls.values() for it in each.follow_ups.values()}
    assert set(re.findall(r"\*\*(.+?)\*\*", buttons)) == declared


@pytest.mark.parametrize("key", SHIPPED.written)
def test_a_shipped_file_passes_the_checks_of_an_import(key):
    assert read_game(SHIPPED[key].text, SHIPPED).key == key


def test_listed_faces():
    for typed, _ in rows("rolling.md", "Listed faces"):
        for each in CODE.findall(typed):
            assert roll(each)[0].check.left.reading == each.replace(" ", "")


def test_a_macros_values():
    character = stand_in(SHIPPED.freeform, "Raven", "Cool 2")
    for row in rows("rolling.md", "A macro's values"):
        name, saved, typed, rolled = (cell.strip("`") for cell in row)
        scope = scope_of(character=character, macros={name: Entry(MACRO, name, text=saved)})
        assert reading(plan_one(typed, scope)) == rolled
