"""Which of a sheet's entries can be given, and how many of each it holds.

A *lot* is some of one of them, as an `Entry`. A number's lot has the kind `TRACK`, whether the
sheet keeps it as a counter or as a value.
"""

import math
import re
from functools import lru_cache
from importlib.resources import files

import msgspec

from bot.core.frozen import Frozen
from bot.core.names import name_key, strict_key
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, MACRO, STOWED, TRACK, VALUE, Entry

_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]{1,15})?")
_PLURALS = (
    (re.compile(r"(?<=[^s\s]{2})s(?= of |$)"), ""),
    (re.compile(r"(?:(?<=[sxzo])|(?<=[cs]h))es(?= of |$)"), ""),
    (re.compile(r"ies(?= of |$)"), "y"),
    (re.compile(r"ves(?= of |$)"), "f"),
    (re.compile(r"ves(?= of |$)"), "fe"),
)


class Words(Frozen, frozen=True):
    wealth: frozenset[str]
    personal: frozenset[str]
    figures: frozenset[str]
    coins: dict[str, tuple[str, ...]]
    counts: dict[str, int]


WORDS = msgspec.toml.decode(
    files("bot.sheets.goods").joinpath("words.toml").read_bytes(), type=Words
)


@lru_cache(maxsize=4096)
def forms(name: str) -> frozenset[str]:
    """A name's key and its likely singulars. `Torch` and `torches` have one in common."""
    key = strict_key(name)
    return frozenset([key, *(ending.sub(instead, key, 1) for ending, instead in _PLURALS)])


def is_wealth(name: str) -> bool:
    return name_key(name) in WORDS.wealth


def may_be_counted(who: Character, name: str) -> bool:
    """Whether a number of this name could be goods on this sheet, as against a stat or XP."""
    key = name_key(name)
    is_personal = key in WORDS.personal or key in WORDS.figures or key == name_key(who.rules.health)
    return who.sheet.is_stash or not (is_personal or who.rules.track_rule(name).rises)


def number_of(who: Character, name: str) -> int | None:
    """What a counter without a maximum or a plain value holds. None for any other name."""
    if who.is_track(name):
        return None if who.formula(name) else who.gauge(name).current
    entry = who.sheet.entry(VALUE, name)
    return math.floor(float(entry.text)) if entry and _NUMBER.fullmatch(entry.text) else None


def count_of(who: Character, lot: Entry) -> int:
    """How many the sheet has under a lot's name."""
    if lot.kind != ITEM:
        return number_of(who, lot.name) or 0
    entry = who.sheet.entry(ITEM, lot.name)
    return entry.amount if entry else 0


def as_lot(item: Entry) -> Entry:
    """Without what is true only in its owner's hands, such as being stowed."""
    data = {key: value for key, value in item.data.items() if key != STOWED and key[0] != "_"}
    return Entry(ITEM, item.name, item.amount, item.text, data)


def is_alike(one: Entry, other: Entry) -> bool:
    """Whether two lots differ in no note or property."""
    return (one.text, one.data) == (other.text, other.data)


def piles(who: Character) -> list[Entry]:
    """A lot for all of each thing that can be given, numbers first. A number may be 0 or less."""
    values = [each.name for each in who.sheet.all(VALUE) if not who.is_track(each.name)]
    unknown = {name for name in values if not is_wealth(name)}
    stats = _stats_among(who, unknown) if unknown else set()
    numbers = [
        Entry(TRACK, name, amount)
        for name in (*who.track_names(), *values)
        if name not in stats and may_be_counted(who, name)
        if (amount := number_of(who, name)) is not None
    ]
    return numbers + [as_lot(item) for item in who.sheet.all(ITEM)]


def _stats_among(who: Character, values: set[str]) -> set[str]:
    """Those that the game takes for its own or for skills, or that a formula or macro reads."""
    texts = (each.text for each in who.sheet.entries if each.kind in (VALUE, MACRO))
    read = f" {' '.join(name_key(text) for text in texts if not _NUMBER.fullmatch(text))} "
    return {
        name
        for name in values
        if who.rules.rule_for(name) or who.role(name) != "value" or f" {name_key(name)} " in read
    }


def goods(who: Character) -> list[Entry]:
    """The piles that have anything in them."""
    return [pile for pile in piles(who) if pile.amount > 0]


def possessions(who: Character) -> list[Entry]:
    """The goods that `all` means. Another value may be a stat, and a game's counter its points."""
    return [
        pile
        for pile in goods(who)
        if pile.kind == ITEM
        or is_wealth(pile.name)
        or not (who.is_set(pile.name) or name_key(pile.name) in who.rules.track_rules)
    ]


def in_menus(who: Character) -> list[Entry]:
    """All goods, with the possessions first."""
    return list({each.address: each for each in (*possessions(who), *goods(who))}.values())
