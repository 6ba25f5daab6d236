"""Mutation fuzzing of what reads typed text and files, and a count of real dice."""

import random
import re
import time
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

import bot
from bot.dice.notation.spelling import reading
from bot.play.characters.editing import drafted
from bot.play.rolls.inline import spotting
from bot.render.text.cards import card_blocks, card_pages
from bot.render.text.rolls import fitted, notes_of
from bot.rules.planning.planner import plan_amount
from bot.rules.tables.files import read_text
from bot.rules.tables.rows import make_table, written
from bot.sheets.files.armoury import read_items
from bot.sheets.files.exporting import write_file
from bot.sheets.files.importing import Hints, read_file
from bot.sheets.files.labels import Labels
from bot.sheets.goods import holdings, moving, wishes
from bot.sheets.listing import rollable
from tests.dice.strategies import PIECES
from tests.dice.test_cases import CASES
from tests.dice.test_properties import SCOPES, rolled
from tests.hosting.length import LONG
from tests.rules.test_names import SCOPES as NAMED_SCOPES
from tests.sheets.goods.test_wishes import giver
from tests.shipped import GAMES, character_of

SECONDS = 600
RULES = GAMES
ODD = [
    *" \n\t\0\"'`\\_@|:=/,;.-²٣İß\u0301🎲",
    "00",
    "999999",
    "1e9",
    "null",
    "7/12",
    "(Chaos)",
    "[AGI]",
]


def fuzz(samples, attempt, tries):
    """`attempt` may refuse. What it takes joins the samples, and any other error fails the test."""
    dice, samples = random.Random(2027), list(samples)
    longest, end = max(map(len, samples)), time.monotonic() + SECONDS
    for made in count(1):
        text = dice.choice(samples)
        for _ in range(dice.randint(1, 3)):
            start = dice.randint(0, len(text))
            stop = start + dice.choice([0, 0, 1, 2, 5, 20])
            other = dice.choice(samples)
            borrowed = other[dice.randrange(len(other) or 1) :][:40]
            repeated = text[start:stop] * dice.choice([0, 2, 30, 200])
            middle = dice.choice([dice.choice(PIECES), dice.choice(ODD), borrowed, repeated])
            text = text[:start] + middle + text[stop:]
        try:
            attempt(text, dice)
            if len(text) <= longest and len(samples) < 20_000:
                samples.append(text)
        except bot.Refusal as refusal:
            assert 0 < len(str(refusal)) <= 2_000, text  # noqa: PT017
        except Exception as error:
            error.add_note(f"The input was {text!r}")
            raise
        if time.monotonic() > end if LONG else made == tries:
            print(made, "inputs")
            return


def tens_from_zero(result):
    return notes_of(result.check).count("d10 reads 0–9")


def test_rolls():
    def attempt(text, dice):
        scope = dice.choice([*SCOPES, *NAMED_SCOPES.values()])
        for found in (*spotting.in_brackets(f"[[{text}]]"), *spotting.in_prose(text)):
            spotting.is_meant(found.text, scope)
        results = rolled(text, scope, 1)
        if isinstance(results, bot.Refusal):
            raise results
        first = results[0]
        assert len(fitted(results, "Raven")[0]) <= 2_000
        if len(reading(first.check)) < 900:
            # A reading is of the dice and the target. Outcomes stay as they were typed.
            outcomes = re.search(r"\soutcomes:.*", text, re.IGNORECASE | re.DOTALL)
            outcomes = outcomes[0] if outcomes and first.check.left.scheme else ""
            (again,) = rolled(reading(first.check) + outcomes, scope, 1)
            # `(lore)d10` reads as `2d10`: with the name gone, only its note says the die has a 0.
            if tens_from_zero(again) == tens_from_zero(first) or not re.search(
                r"\)d", text.lower()
            ):
                assert (again.total, again.target, again.outcome) == (
                    first.total,
                    first.target,
                    first.outcome,
                )
        plan_amount(text, scope)

    named = ["str vs Goblin 2.bod", "hit+2", "stress avg(melee, sword)", "2*blade", "lore(chaos)"]
    fuzz([case["roll"] for case in CASES] + named, attempt, 3_000)


def show(sheet):
    """Whatever is taken must be fit to be shown."""
    character = character_of(sheet)
    pages = card_pages(character, private_notes=True)
    assert all(sum(map(len, card_blocks(character, page, 1, 2))) <= 4_000 for page in pages)
    assert all(len(name) <= 100 for name, _ in rollable(character))


def test_values():
    def attempt(text, dice):
        show(drafted(dice.choice(list(GAMES.values())), "Raven", text)[0])

    samples = [game.declared.sample[1] for game in GAMES.values()]
    fuzz(
        [*samples, 'STR 3, agi=2; First Aid: 4 sword6, "2H Axe" = d8+STR/2, Luck 2/4'],
        attempt,
        1_500,
    )


def test_imports():
    def attempt(text, dice):
        data = text.encode(dice.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
        hints = Hints(channel_game=dice.choice(["", *GAMES]))
        for sheet in read_file(data, dice.choice(["a.csv", "a.txt"]), RULES, hints).sheets:
            show(sheet)

    party = [character_of(drafted(game, *game.declared.sample)[0]) for game in GAMES.values()]
    labels = Labels(each.rules for each in RULES.values())
    samples = [
        write_file(characters, form, labels).decode("utf-8-sig")
        for form in ("json", "csv", "text")
        for characters in (party, party[:1], party[2:3])
    ]
    folder = Path(__file__).parents[1] / "sheets" / "files" / "samples"
    fuzz(samples + [file.read_text("utf-8") for file in sorted(folder.iterdir())], attempt, 400)


def test_tables():
    def attempt(text, dice):
        table = read_text("Loot", text, is_csv=dice.random() < 0.3).table
        again = make_table("Loot", written(table))
        assert (again.dice, again.rows) == (table.dice, table.rows)

    samples = [
        "Rats; 2 goblins; [[2d6]] bats; [[table weather]]",
        "2d6\n2-6 Nothing\n7-9 [[d4+1]] gold\n10+ A ruby",
        "d100,Result\n01-50,Rain\n51-99,Sun\n00,Snow",
        "3x Copper\n2x Silver\nGold",
    ]
    fuzz(samples, attempt, 1_000)


def test_gifts():
    raven = giver()

    def attempt(text, dice):
        wished = [each for each in wishes.read(text, raven) if not each.dice]
        lots = moving.summed(wishes.lots_from(raven, wished))
        for lot in moving.taken(lots):
            moving.change_for(raven, lot)
        assert all(0 < lot.amount <= holdings.count_of(raven, lot) for lot in lots)

    samples = ["2 torches, Sword +1 and half Gold", "all", "Silver 4; 10 ft pole", "1,200 gold"]
    fuzz(samples, attempt, 1_000)


def test_armouries():
    def attempt(text, dice):
        game, name = dice.choice(list(GAMES.values())), dice.choice(["a.csv", "a.txt"])
        for sheet in read_items(text.encode(), name, lambda _: game, Hints()).sheets:
            show(sheet)

    samples = [
        "Item,Damage,Parry,Mass,Notes\nRapier,2,1,1.5,Thin\nLongbow,1d6,,,",
        "Spear (damage 2, parry 1)\nJerkin (armour 1): Smells of goat",
    ]
    fuzz(samples, attempt, 400)


@pytest.mark.parametrize("sides", [2, 6, 10, 12, 20, 100, 129, 1_000])
def test_the_operating_systems_dice_show_no_bias(sides):
    """Fair dice would fail this less than once in a hundred million runs."""
    rolls = 1_000 if LONG else 20
    faces = Counter()
    for _ in range(rolls):
        faces.update(next(bot.roll(f"10000d{sides}")[0].throws()).faces)
    assert set(faces) == set(range(1, sides + 1))
    expected, freedom = rolls * 10_000 / sides, sides - 1
    chi_square = sum((seen - expected) ** 2 / expected for seen in faces.values())
    # Laurent and Massart's bound on the tail, at a chance of e^-19.
    assert chi_square < freedom + 2 * (19 * freedom) ** 0.5 + 2 * 19
    print(f"d{sides}: chi-square {chi_square:.1f} on {freedom} degrees of freedom")
