"""A character's state counts the same by every route to a check."""

import re

import pytest

from bot.games.twod6.game import GAME
from bot.rules.checks import Trial
from bot.rules.sheetless import stand_in
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.sheet import EFFECT, Entry
from tests.world import text


async def by_command(game, skill):
    return await game.say(game.ann, "2d6 check", skill=skill, dc="9")


async def by_roll(game, skill):
    return await game.say(game.ann, "roll", expression=f"{skill} vs 9")


async def inline(game, skill):
    await game.ann.send(game.channel, f"[[{skill} vs 9]]")
    return game.public()


async def by_card(game, skill):
    await game.card(game.ann)
    await game.pick(game.ann, skill)
    return game.public()


async def by_macro_on_the_card(game, skill):
    await game.run(
        game.ann, "macro save", name="Try it", expression=f"{skill} vs 9", scope="character"
    )
    return await by_card(game, "Try it")


async def by_ask(game, skill):
    await game.run(game.gm, "ask", roll=skill, target="9", players="Raven")
    await game.click(game.ann, "Roll")
    return game.public()


async def as_challenger(game, skill):
    await game.run(game.ann, "contest", roll=skill, opponent="Brand", against="d1+8")
    await game.click(game.bob, "Roll")
    return game.public()


async def as_opponent(game, skill):
    await game.run(game.bob, "contest", roll="d1+8", opponent="Raven", against=skill)
    await game.click(game.ann, "Roll")
    return game.public()


async def silence(game, **options):
    await game.teach(game.ann, silence=3)
    await game.do(game.ann, "cast", spell="Silence", **options)


async def silence_with_a_detail(game):
    await silence(game, detail="my boots")


async def blessed_melee(game):
    await game.run(game.ann, "effect", name="Blessed", modifiers="Melee +2")


async def salt(game):
    await game.run(game.ann, "effect", name="Salt")


def effect(name):
    async def state(game):
        await game.run(game.ann, "effect", name=name)

    state.__name__ = name
    return state


async def better_plain_melee(game):
    await game.run(game.ann, "sheet set", values="Melee 5")


async def lutenist(game):
    await game.run(game.ann, "sheet set", values="DEX 4, Perform (Lute) 1")


async def lutenist_who_sings_better(game):
    await game.run(game.ann, "sheet set", values="DEX 4, Perform (Lute) 1, Perform 3")


async def warded_salt_barrel(game):
    await game.teach(game.ann, ward=1)
    await game.do(game.ann, "cast", 3, 3, spell="Ward", detail="salt barrel")


async def down(game):
    await game.run(game.ann, "damage", amount="11")


def total(said):
    """Raven's total. Her opponent's is always 9."""
    (found,) = [int(each) for each in re.findall(r"= \*\*(\d+)\*\*", said) if each != "9"]
    return found


def load(game, route, first, again=()):
    """Raven's first throw and any second chance, with an opponent's d1 in its place."""
    around = {as_challenger: (*first, 1), as_opponent: (1, *first)}
    game.dice.load(*around.get(route, first), *again)


@pytest.fixture
async def game(game):
    await game.run(game.ann, "sheet set", values="Stealth [AGI] 1, Melee (Sword) 3")
    return game


ROUTES = [by_command, by_roll, inline, by_macro_on_the_card, by_ask, as_challenger, as_opponent]
# AGI is 2, WIL 3 and Spellcasting 2.
STATES = [
    (silence, "Stealth", (1, 2), (6, 6), 15),
    (silence_with_a_detail, "Stealth", (1, 2), (6, 6), 15),
    (blessed_melee, "Melee (Sword)", (3, 4), (), 14),
    (salt, "Spellcasting", (6, 6, 1, 2), (), 8),
    (warded_salt_barrel, "Spellcasting", (6, 6), (), 17),
    (effect("Blinded"), "Melee (Sword)", (6, 6, 1, 2), (), 8),
    (effect("Blinded"), "Notice", (6, 6, 1, 2), (), 6),
    (effect("Tripped"), "Athletics", (6, 6, 1, 2), (), 5),
    (effect("Tripped"), "Notice", (6, 6), (), 15),
    (effect("Disarmed"), "Melee", (3, 4), (), 10),
    (better_plain_melee, "Melee (Sword)", (3, 4), (), 14),
    (lutenist, "Perform (Lute)", (3, 4), (), 12),
    (lutenist_who_sings_better, "Perform (Lute)", (3, 4), (), 14),
    (down, "Resolve", (4, 4), (), 10),
]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(("state", "skill", "first", "again", "expected"), STATES)
async def test_each_state_by_each_route(game, route, state, skill, first, again, expected):
    await state(game)
    load(game, route, first, again)
    assert total(await route(game, skill)) == expected


@pytest.mark.parametrize(("state", "skill", "first", "again", "expected"), STATES[2:])
async def test_the_cards_own_line_with_no_target(game, state, skill, first, again, expected):
    await state(game)
    game.dice.load(*first)
    assert total(await by_card(game, skill)) == expected


@pytest.mark.parametrize(
    ("state", "roll", "chance"),
    [
        # 6 or more is 26 in 36: Silence gives two tries at it, and salt needs it twice.
        (silence, "Stealth vs 9", "92.3%"),
        (silence_with_a_detail, "Stealth vs 9", "92.3%"),
        (salt, "Spellcasting vs 11", "52.2%"),
        (effect("Blinded"), "Melee (Sword) vs 11", "52.2%"),
        (effect("Tripped"), "Athletics vs 8", "52.2%"),
        # 4 or more is 33 in 36.
        (better_plain_melee, "Melee (Sword) vs 11", "91.7%"),
        (blessed_melee, "Melee (Sword) vs 11", "91.7%"),
    ],
)
async def test_the_odds(game, state, roll, chance):
    await state(game)
    assert chance in await game.say(game.ann, "odds", expression=roll)


BARS = [
    (down, "Notice", "Raven is down"),
    (effect("Unconscious"), "Notice", "Raven is unconscious"),
    (effect("Paralyzed"), "Stealth", "Raven is paralysed"),
    (effect("Asleep"), "Notice", "Raven is asleep"),
    (effect("Disarmed"), "Melee (Sword)", "Raven is disarmed"),
]


@pytest.mark.parametrize(("state", "skill", "why"), BARS)
async def test_what_cannot_be_rolled_is_refused_by_each_route(game, state, skill, why):
    await state(game)
    game.dice.load()
    for command, options in {
        "2d6 check": {"skill": skill},
        "roll": {"expression": skill},
        "contest": {"roll": skill, "opponent": "Brand", "against": "d6"},
    }.items():
        assert why in await game.say(game.ann, command, **options)
    assert why in await inline(game, skill)
    await game.card(game.ann)
    assert why in text(await game.pick(game.ann, skill))
    await game.run(game.gm, "ask", roll=skill, players="Raven")
    assert why in text(await game.click(game.ann, "Roll"))


@pytest.mark.parametrize(("state", "_", "why"), BARS[:4])
async def test_the_helpless_take_no_action_and_defend_with_bare_dice(game, state, _, why):
    await game.teach(game.ann, healing=1, shunt=1, deflect=1, teleport=1)
    await game.do(game.ann, "kessho", do="grams", amount=90)
    await game.run(game.ann, "item", name="Potion of Healing 3")
    await state(game)
    for command, options in [
        ("attack", {"target": "Brand"}),
        ("cast", {"spell": "Healing"}),
        ("cast", {"spell": "Teleport"}),
        ("shunt", {}),
        ("ritual", {"ep": 30, "elsewhere": True}),
        ("circle", {"ep": 2, "members": "Brand"}),
        ("kessho", {"do": "touch", "amount": 1}),
        ("craft", {"what": "potion", "spell": "Healing"}),
        ("use", {"item": "Potion"}),
        ("check", {"bonus": 3, "character": "Raven"}),
    ]:
        assert why in await game.refused(game.ann, command, **options)
    await game.do(game.ann, "instant")
    assert why in text(await game.click(game.ann, "Cast"))
    for weapon in ("Unarmed", "Sling"):
        said = await game.do(game.bob, "attack", 3, 3, 3, 3, target="Raven", weapon=weapon)
        assert "vs Raven `2d6` [3, 3] = **6**" in said
    load(game, as_opponent, (3, 3))
    assert total(await as_opponent(game, "Melee")) == 6


async def test_a_gm_lets_the_downed_attack(game):
    await down(game)
    await game.refused(game.ann, "attack", target="Brand")
    await game.click(game.ann, "Allow it")
    await game.click(game.gm, "Allow it", game.last())
    assert "= **10**" in await game.do(game.ann, "attack", 3, 4, 3, 3, target="Brand")


async def test_a_speciality_that_is_asked_for_falls_back_on_the_plain_skill(game):
    for route in (by_command, by_ask, as_challenger, as_opponent):
        load(game, route, (3, 4))
        assert total(await route(game, "Melee (Axe)")) == 10


async def test_the_games_other_commands(game):
    await blessed_melee(game)
    said = await game.do(game.ann, "attack", 3, 4, 3, 3, target="Brand", weapon="Sword")
    assert "2 effects = **14**" in said
    await salt(game)
    await game.do(game.ann, "instant")
    assert total(await game.press(game.ann, "Cast", 6, 6, 1, 2)) == 8


async def test_what_a_state_leaves_alone(game):
    for state in (silence, blessed_melee, salt):
        await state(game)
    for roll, faces, expected in [
        ("stealth vs 9", (4, 4), 11),
        ("notice vs 9", (1, 2), 6),
        ("take7+stealth vs 12", (), 10),
        ("d20+stealth vs 9", (2,), 3),
        ("Melee (Sword)+melee", (3, 4), 15),
        ("spellcasting adv", (3, 4), 12),
    ]:
        game.dice.load(*faces)
        said = await game.say(game.ann, "roll", expression=roll)
        assert total(said) == expected
        assert "↻" not in said


def test_a_subject_that_is_built_on_its_skill_is_helped_once():
    who = stand_in(GAME, "Test", "Melee 1, Melee (Axe) 2, Melee (Sword) = Melee+1")
    who, _ = apply(who, [Put(who.id, Entry(EFFECT, "Blessed", data={"Melee": 2}))])
    for name, helped in {"Melee (Axe)": 4, "Melee (Sword)": 4}.items():
        terms = GAME.influence(Trial(who, (name,), frozenset([name]))).terms
        assert who.value(name) + sum(amount for amount, _ in terms) == helped


@pytest.mark.parametrize(
    ("route", "roll", "expected"),
    [
        *((route, "agi+climb", 12) for route in ROUTES[1:]),
        *((route, "climb", 10) for route in (by_ask, as_challenger, as_opponent)),
    ],
)
async def test_an_untrained_skill_counts_0(game, route, roll, expected):
    load(game, route, (4, 6))
    assert total(await route(game, roll)) == expected


async def test_silence_helps_untrained_sneaking(game):
    await silence(game)
    assert (
        total(await game.do(game.ann, "check", 1, 2, 6, 6, skill="Sneak", stat="AGI", dc="9")) == 14
    )
    game.dice.load(1, 2, 6, 6)
    assert total(await by_roll(game, "agi+sneak")) == 14


async def test_the_untrained_count_in_the_partys_average(game):
    # Raven has +3 and Brand +0, so the column is +1.
    said = await game.say(game.gm, "ask", roll="stealth", target="Challenging")
    assert "Challenging at +1, DC 8" in said


async def test_slips_and_lone_words_are_refused(game):
    for actor, command, options, why in [
        (game.ann, "roll", {"expression": "climb"}, "`AGI+climb`"),
        (game.ann, "roll", {"expression": "agi+stelth"}, "Did you mean `Stealth`"),
        (game.ann, "roll", {"expression": "d20+agi+climb"}, "I don't know"),
        (game.ann, "roll", {"expression": "agi-climb"}, "I don't know"),
        (game.ann, "roll", {"expression": "agi+easy"}, "I don't know"),
        (game.bob, "roll", {"expression": "wil+spellcasting"}, "not trained"),
        (game.gm, "ask", {"roll": "notcie"}, "Did you mean `Notice`"),
        (game.gm, "ask", {"roll": "stelth"}, "Did you mean `Stealth`"),
        (game.bob, "contest", {"roll": "stelth", "opponent": "Raven"}, "Did you mean `Stealth`"),
        (game.bob, "contest", {"roll": "notcie", "opponent": "Raven"}, "Did you mean `Notice`"),
    ]:
        result = await game.run(actor, command, **options)
        assert result.ephemeral
        assert why in text(result)
