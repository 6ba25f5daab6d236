"""What to ask of someone who is making a character, read from the game's declaration."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from cachetools import cached

from bot.core.frozen import Frozen
from bot.rules.actions import Action, Option, Words
from bot.rules.game import Game
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.character import WHOLE, Character
from bot.sheets.ruleset import ListRule
from bot.sheets.sheet import ITEM, VALUE, Sheet

A_FORM = 5
"""Boxes in one of Discord's forms."""
_NAMES_A_VALUE = re.compile(r"[^\W\d]{2}")
_STAND_IN_HEALTH = "10"


class Asked(Frozen, frozen=True):
    """A number that a new character is asked for."""

    name: str
    suggested: str
    """The game's default if that is a number or a die, or else the sample character's."""
    usual: tuple[int, int] | None


class Questions(Frozen, frozen=True):
    forms: tuple[tuple[Asked, ...], ...]
    """The numbers that every character needs, a form's worth at a time."""
    skills: tuple[Asked, ...]
    """Those that a player picks from."""


def own_creation(game: Game) -> Action | None:
    return next((each for each in game.actions if each.name == "create"), None)


def options_to_ask(action: Action) -> list[Option]:
    """Those of a `create` action that go in its form. Free text with no default is left out."""
    asked = [it for it in action.options if not isinstance(it.kind, Words) or it.default]
    return asked[:A_FORM]


def _blank(game: Game) -> Character:
    return game.character(Sheet(game.title, game.key))


def _needed(game: Game, sample: dict[str, str]) -> Iterator[str]:
    """The stats that follow from nothing else, the sample's other plain values, and health."""
    blank, rules = _blank(game), game.rules
    for rule, group in rules.values.values():
        is_free = not _NAMES_A_VALUE.search(rule.formula)
        if group.role == "stat" and is_free and not blank.is_track(rule.name):
            yield rule.name
    for name in sample:
        role = blank.role(name) if rules.rule_for(name) else rules.new_values
        if role == "value" and not blank.is_track(name) and name != rules.health:
            yield name
    if game.condition(blank) is None:
        yield rules.health


@cached(WeakKeyDictionary(), key=lambda game: game)
def questions(game: Game) -> Questions:
    blank, rules = _blank(game), game.rules
    pairs = read_pairs(game.declared.sample[1], blank.vocabulary.end_of_name)
    sample = {
        blank.vocabulary.same(pair.name) or pair.name: pair.maximum or pair.value
        for pair in pairs
        if not _NAMES_A_VALUE.search(pair.value)
    }

    def asked(name: str) -> Asked:
        rule, default = rules.rule_for(name), blank.formula(name)
        last_resort = _STAND_IN_HEALTH if name == rules.health else ""
        suggested = default if default and not _NAMES_A_VALUE.search(default) else ""
        usual = rule[0].usual if rule else None
        return Asked(name, suggested or sample.get(name, last_resort), usual)

    needed = [*dict.fromkeys(_needed(game, sample))]
    # One row of buttons holds five forms. Health is last, and must be among them.
    needed = needed[:-1][: A_FORM**2 - 1] + needed[-1:]
    others = [rule.name for rule, group in rules.values.values() if group.role != "value"]
    others += [name for name, value in sample.items() if WHOLE.fullmatch(value)]
    skills = [
        name
        for name in dict.fromkeys(others)
        if name not in needed and not blank.is_track(name) and not _is_derived_stat(blank, name)
    ]
    count = -(-len(needed) // A_FORM)
    size = -(-len(needed) // count) if count else 1
    forms = (tuple(map(asked, needed[at : at + size])) for at in range(0, len(needed), size))
    return Questions(tuple(forms), tuple(map(asked, skills)))


def _is_derived_stat(blank: Character, name: str) -> bool:
    return blank.role(name) == "stat" and bool(_NAMES_A_VALUE.search(blank.formula(name)))


def lists_to_ask(game: Game) -> list[ListRule]:
    kinds = game.declared.creation.lists
    return [each for each in game.rules.lists if kinds is None or each.kind in kinds]


def is_unbuilt(who: Character) -> bool:
    """Whether it has none of its game's stats yet, or in a game without stats no value at all."""
    has_stats = any(
        group.role == "stat" and not who.is_track(rule.name)
        for rule, group in who.rules.values.values()
    )
    values = who.sheet.all(VALUE)
    return not any(who.role(each.name) == "stat" or not has_stats for each in values)


def forms_left(game: Game, who: Character) -> list[int]:
    """The places of those that are yet to be filled in. Values with defaults may be left out."""
    lacks_health = game.condition(who) is None
    return [
        at
        for at, form in enumerate(() if own_creation(game) else questions(game).forms)
        if (lacks_health and form[-1].name == game.rules.health)
        or not any(who.is_set(each.name) for each in form)
    ]


def is_ready(game: Game, who: Character) -> bool:
    """Whether it has its numbers, health and some gear."""
    return bool(who.sheet.all(ITEM)) and not (is_unbuilt(who) or forms_left(game, who))
