"""Damaged game files are refused, or play without an error. ASTRAGAL_LONG tries many more."""

import random
import re
import tomllib
from contextlib import suppress

import pytest
import tomli_w

from bot.core.refusal import Refusal
from bot.dice.rolling.roller import Roller
from bot.dice.schemes.following import costs_of, followed, on_offer
from bot.dice.tree import Number
from bot.games.shipped import PRESETS, SHIPPED
from bot.odds.forecast import forecast
from bot.render.text.admin.games import game_lines
from bot.render.text.cards import card_pages
from bot.render.text.odds import odds_text
from bot.render.text.rolls import rolls_text
from bot.rules.planning.planner import plan
from bot.rules.planning.scope import Scope
from bot.rules.sheetless import stand_in
from bot.rules.written.file.drafting import draft_game
from bot.rules.written.file.reading import read_game
from bot.sheets.changing.carrying import carried
from bot.sheets.listing import rollable
from tests.hosting.length import LONG

_TOKEN = re.compile(r"\w+|\W")
ODD = [
    *("", " ", "0", "-1", "1/0", "0.5", "999999", "d0", "d6", "d%", "dF", "(", ")", "{0}", "$1"),
    *("value", "total", "margin", "target", "dice", "die", "sides", "adv", "score", "not", "HP"),
    *(
        "max HP",
        "count(dice)",
        "if(1,2)",
        "min()",
        "!",
        "r1",
        "kh1",
        ">=",
        "é",
        "²",
        "٣",
        "\0",
        "\n",
    ),
    *('"', "[[table a]]", "vs", ";", "#", "*999999*999999*999999", "ß", "İ", "a.b", "🎲", "_"),
]
OTHER_TYPES = [0, -1, 10**6, 2**63, 0.5, True, False, [], {}, [[]], [""], [5, 1], {"": ""}]


class SeededFaces:
    def __init__(self, chance):
        self._chance = chance

    def draw(self, low, high, count):
        return [self._chance.randint(low, high) for _ in range(count)]


def places(data):
    """Each list or table in a file's data, with each of its keys."""
    for key in range(len(data)) if isinstance(data, list) else data:
        yield data, key
        if isinstance(data[key], list | dict):
            yield from places(data[key])


def garbled(text, source, chance):
    tokens = _TOKEN.findall(text) or [""]
    at = chance.randrange(len(tokens))
    new = chance.choice(chance.choice([ODD, re.findall(r"\w+", source)]))
    tokens[at] = chance.choice([new, new, tokens[at] + new, new + tokens[at]])
    return "".join(tokens)


def mutated(text, chance):
    if chance.random() < 0.15:
        return garbled(text, text, chance)
    data, other = tomllib.loads(text), tomllib.loads(chance.choice(PRESETS).text)
    for _ in range(chance.choice([1, 1, 2, 3])):
        part = chance.choice([data, data.get("rolls"), data.get("rolls")])
        holder, key = chance.choice([*places(part if isinstance(part, dict) and part else data)])
        how = chance.randrange(8)
        if how == 0:
            del holder[key]
        elif how == 1:
            holder[key] = tomllib.loads(tomli_w.dumps({"it": chance.choice(OTHER_TYPES)}))["it"]
        elif how == 2 and isinstance(holder, dict):
            holder[garbled(key, text, chance)] = holder.pop(key)
        elif how == 3 and isinstance(holder, dict):
            theirs, name = chance.choice([*places(other["rolls"])])
            holder[str(name)] = theirs[name]
        elif isinstance(holder[key], str | int):
            holder[key] = garbled(str(holder[key]), text, chance)
    return tomli_w.dumps(data)


def numbers_of(who):
    """Each counter as it stands, and each value that comes to a number."""
    found = {name: (gauge.current, gauge.maximum) for name, gauge in who.gauges.items()}
    for name in filter(who.formula, who.vocabulary.every_name):
        with suppress(Refusal):
            if isinstance(node := who.worked_out(name), Number):
                found.setdefault(name, node.value)
    return {name: number for name, number in found.items() if number != (0, None)}


def assert_nothing_is_lost(who, game):
    there = carried(who, game)
    assert card_pages(there, private_notes=False)
    for after in (there, carried(there, who.game)):
        assert numbers_of(after).items() >= numbers_of(who).items()


@pytest.mark.parametrize("game", PRESETS, ids=lambda game: game.key)
def test_each_sample_is_whole_as_freeform_and_back(game):
    assert_nothing_is_lost(stand_in(game, *game.declared.sample), SHIPPED.freeform)


@pytest.mark.parametrize("game", [*SHIPPED], ids=SHIPPED.by_key)
def test_a_new_game_can_be_like_any_sample(game):
    sample = stand_in(game, *game.declared.sample)
    made = draft_game("Mine", "d20+$1", "", sample, SHIPPED)
    assert set(sample.gauges) <= set(made.rules.names.values())


def play(game, original, chance):
    sample, faces = stand_in(game, *game.declared.sample), SeededFaces(chance)
    assert list(game_lines(game))
    assert card_pages(sample, private_notes=False)
    assert_nothing_is_lost(sample, SHIPPED.freeform)
    before = stand_in(original, *original.declared.sample)
    assert card_pages(carried(before, game), private_notes=False)
    scope = Scope(games=SHIPPED.with_games(game), game=game, character=sample)
    texts = [each.type for each in game.declared.examples] + [it for it, _ in rollable(sample)[:2]]
    for name in game.rolls:
        roll = f"{game.key} {name} {chance.choice(['', '0', '-2', '3', '50', 'd8', '2d6'])}"
        texts += [roll + end for end in ("", " vs 3", " adv", f" vs {roll}")]
    for text in texts:
        with suppress(Refusal):
            check = plan(text, scope)[0]
            result = Roller(faces).roll(check)
            assert rolls_text([result])
            for follow_up in on_offer(result):
                costs_of(follow_up, result)
                assert rolls_text(followed(result, follow_up, faces))
            assert chance.random() > 0.1 or odds_text([forecast(check)])


@pytest.mark.parametrize("original", PRESETS, ids=lambda game: game.key)
def test_a_damaged_file_is_refused_or_plays(original):
    for seed in range(600 if LONG else 12):
        chance = random.Random(f"{original.key} {seed}")
        text = mutated(original.text, chance)
        try:
            game = None
            with suppress(Refusal):
                game = read_game(text, SHIPPED)
            if game:
                play(game, original, chance)
        except Exception as error:
            error.add_note(f"Seed {seed}:\n{text}")
            raise
