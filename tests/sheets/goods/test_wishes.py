"""What is typed in `/give`, and what can be given."""

import pytest

from bot.core.refusal import Refusal
from bot.games.shipped import SHIPPED
from bot.play.characters.editing import drafted
from bot.sheets.as_typed.values import supposing
from bot.sheets.goods import holdings, wishes
from bot.sheets.sheet import ITEM, Entry
from tests.shipped import character_of

GEAR = {
    "Torch": 5,
    "Sword": 1,
    "Sword +1": 1,
    "Potion of Healing": 3,
    "Potion of Speed": 1,
    "10 ft pole": 2,
    "Bow and arrows": 1,
    "Rope, silk": 2,
    "Knife": 4,
    "Ruby": 2,
    "Cape": 1,
}


def giver(game="freeform", values="Gold 1500, Silver 9, Pearls 3, Grit 2, Hit = Grit+1, HP 5/5"):
    sheet, _ = drafted(SHIPPED.by_key[game], "Raven", values)
    return supposing(character_of(sheet), (Entry(ITEM, *each) for each in GEAR.items()))


def given(typed, who=None):
    who = who or giver()
    return {lot.name: lot.amount for lot in wishes.lots_from(who, wishes.read(typed, who))}


@pytest.mark.parametrize(
    "typed",
    ["10 Gold", "gold 10", "10gold", "10g", "10 gp", "10 gold pieces", "Gold: 10", "Gold x10",
     "10x Gold", "+10 gold", "ten gold", "  10   GOLD ", "１０ gold", "10 of my gold", "10 gol"],
)  # fmt: skip
def test_ten_gold_however_it_is_typed(typed):
    assert given(typed) == {"Gold": 10}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("torch", {"Torch": 1}),
        ("a torch", {"Torch": 1}),
        ("2 torches", {"Torch": 2}),
        ("all the torches", {"Torch": 5}),
        ("3 knives, 2 rubies", {"Knife": 3, "Ruby": 2}),
        ("half gold", {"Gold": 750}),
        ("1,000 gold, 2s", {"Gold": 1000, "Silver": 2}),
        ("the sword", {"Sword": 1}),
        ("Sword +1", {"Sword +1": 1}),
        ("2 potions of healing", {"Potion of Healing": 2}),
        ("healing", {"Potion of Healing": 1}),
        ("10 ft pole", {"10 ft pole": 1}),
        ("2 10 ft pole", {"10 ft pole": 2}),
        ("Bow and arrows", {"Bow and arrows": 1}),
        ("2 rope, silk", {"Rope, silk": 2}),
        ("5 gold, 2 torches and the sword", {"Gold": 5, "Torch": 2, "Sword": 1}),
        ("2 pearls", {"Pearls": 2}),
        ("all", {"Gold": 1500, "Silver": 9, **GEAR}),
    ],
)
def test_other_things(typed, expected):
    assert given(typed) == expected


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("gold", "how many"),
        ("torches", "how many"),
        ("10", "of what"),
        ("-5 gold", "no amount"),
        ("0 gold", "no amount"),
        ("1.5 gold", "no amount"),
        ("9" * 5000 + " gold", "no amount"),
        ("potion", "could be"),
        ("2 trch", "Did you mean `Torch`"),
        ("10c", "nothing called"),
        ("2 HP", "cannot be given"),
        ("1 Grit", "cannot be given"),
        ("1 Hit", "cannot be given"),
        (",", "Say what"),
    ],
    ids=lambda each: each[:20],
)
def test_what_is_unclear_is_refused_with_its_cause(typed, why):
    with pytest.raises(Refusal, match=why):
        given(typed)


@pytest.mark.parametrize("game", SHIPPED.by_key.values(), ids=SHIPPED.by_key)
def test_every_game_gives_gold_and_none_gives_its_stats_health_or_xp(game):
    who = giver(game.key, game.declared.sample[1] + ', "Gold" 7, XP 9')
    assert given("7 gold", who) == {"Gold": 7}
    names = {pile.name for pile in holdings.piles(who) if pile.kind != ITEM}
    assert names <= {"Gold", "Coin", "Fate Points", "Bennies"}


def test_a_cape_is_no_plural_of_a_cap():
    assert holdings.forms("Capes") & holdings.forms("Cape")
    assert not holdings.forms("Capes") & holdings.forms("Cap")


def test_loot_keeps_the_numbers_and_words_that_are_part_of_a_name():
    nobody = character_of(drafted(SHIPPED.freeform, "Nobody", "")[0])
    typed = "50 ft rope, 10-foot pole, Half plate, Wand +1, Bow and arrows and 2 maps, 5gp"
    lots = wishes.loot_for([], wishes.read(typed, nobody, is_loot=True))
    assert {lot.name: lot.amount for lot in lots} == {
        "50 ft rope": 1,
        "10-foot pole": 1,
        "Half plate": 1,
        "Wand +1": 1,
        "Bow and arrows": 1,
        "Maps": 2,
        "Gold": 5,
    }
