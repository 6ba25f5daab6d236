"""Items: weapons, armour, and the qualities of special ones."""

import re
from itertools import combinations

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.plain import make_plain
from bot.rules.declaration import load
from bot.rules.gear import in_use, is_called, whole
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

WORDS = load("bot.games.twod6", "gear.toml", dict[str, frozenset[str]])
ARMOURS = {"light": 1, "medium": 2, "heavy": 3}
DAMAGE = "Damage"
"""A value or effect of this name adds to the damage of every attack."""
MAX_QUALITIES = 6
_QUALITY = re.compile(r"([^\W\d_][^\d,;+:=]{0,29}?)[ +:=]*([1-9][0-9]?)?")
_BETWEEN = re.compile(r"[,;&]|\band\b|(?<=\d) +(?=[^\W\d])", re.IGNORECASE)


class Quality(Frozen, frozen=True):
    name: str
    level: int = 1


Qualities = tuple[Quality, ...]


def read_qualities(text: str) -> Qualities:
    found: dict[str, Quality] = {}
    for part in filter(None, map(str.strip, _BETWEEN.split(make_plain(text)))):
        match = _QUALITY.fullmatch(part)
        if match is None or match[1].endswith("-"):
            advice = msg("Write them as in `Accurate, Burning 2`.")
            raise Refusal("I can't read {part:code} as a quality.", part=part).plus(advice)
        quality = Quality(match[1][0].upper() + match[1][1:], int(match[2] or 1))
        if found.setdefault(name_key(quality.name), quality) is not quality:
            raise Refusal("{name:code} is there twice. Give it once, with a level.", name=quality)
    if len(found) > MAX_QUALITIES:
        raise Refusal("An item can have up to {most} qualities.", most=MAX_QUALITIES)
    return tuple(found.values())


def listed(qualities: Qualities) -> str:
    return ", ".join(q.name if q.level == 1 else f"{q.name} {q.level}" for q in qualities)


def qualities_of(item: Entry) -> Qualities:
    return read_qualities(str(item.data.get("qualities", "")))


def levels(qualities: Qualities) -> int:
    """Their levels added up, which is the WIL or INT that it takes to use them all at once."""
    return sum(quality.level for quality in qualities)


def usable(qualities: Qualities, stat: int) -> list[Qualities]:
    """Each choice that a wielder has, leaving out those that are part of a better one."""
    choices: list[Qualities] = []
    for size in range(len(qualities), -1, -1):
        for choice in combinations(qualities, size):
            fits = levels(choice) <= max(stat, 0)
            if fits and not any(set(choice) <= set(larger) for larger in choices):
                choices.append(choice)
    return choices


def wielding_stat(item: Entry) -> str:
    return "INT" if item.flag("technical", is_firearm(item)) else "WIL"


def is_firearm(item: Entry) -> bool:
    return item.flag("firearm", is_called(item.name, WORDS["firearms"]))


def is_ranged(item: Entry) -> bool:
    return item.flag("ranged", is_firearm(item) or is_called(item.name, WORDS["ranged"]))


def _is_weapon(item: Entry) -> bool:
    return "damage" in item.data or is_ranged(item) or is_called(item.name, WORDS["melee"])


def weapons(who: Character) -> list[Entry]:
    """The weapons in use, the ones that were given a damage first."""
    found = filter(_is_weapon, in_use(who))
    return sorted(found, key=lambda item: "damage" not in item.data)


def _stops(who: Character, item: Entry) -> int:
    """What an item stops: by its `armour`, a number or a weight, or by a name like Heavy armour."""
    given = item.data.get("armour", item.name if is_called(item.name, WORDS["armour"]) else 0)
    if isinstance(given, str):
        return max(stops * is_called(given, [word]) for word, stops in ARMOURS.items())
    return whole(who, item, "armour")


def armour(who: Character, *, firearm: bool = False) -> int:
    """The damage that is stopped: the best of what is worn or bound, plus any other effects."""
    effects = who.sheet.all(EFFECT)
    if firearm:
        return max((effect.number("_against_firearms") for effect in effects), default=0)
    worn = who.unaffected.whole("Armour")
    layers = [_stops(who, item) for item in in_use(who)]
    layers += [effect.number("_bound_armour") for effect in effects]
    return max(0, max([worn, *layers]) + who.whole("Armour") - worn)


def wears_silk(who: Character) -> bool:
    hats = [item for item in in_use(who) if is_called(item.name, WORDS["headwear"])]
    return any(it.flag("silk", it in hats and is_called(it.name, ["silk"])) for it in in_use(who))
