"""Items: weapons, armour, and the qualities of special ones."""

import re
from itertools import combinations

from bot.core.frozen import Frozen
from bot.core.markup import code
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.plain import make_plain
from bot.rules.declaration import load
from bot.sheets.belongings import at_hand
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

WORDS = load("bot.games.twod6", "gear.toml", dict[str, frozenset[str]])
ARMOURS = {"light": 1, "medium": 2, "heavy": 3}
MAX_QUALITIES = 6
_QUALITY = re.compile(r"([^\W\d_][^\d,;+:=]{0,29}?)[ +:=]*([1-9][0-9]?)?")
_BETWEEN = re.compile(r"[,;&]|\band\b|(?<=\d) +(?=[^\W\d])", re.IGNORECASE)


class Quality(Frozen, frozen=True):
    name: str
    level: int = 1

    def __str__(self) -> str:
        return self.name if self.level == 1 else f"{self.name} {self.level}"


Qualities = tuple[Quality, ...]


def read_qualities(text: str) -> Qualities:
    found: dict[str, Quality] = {}
    for part in filter(None, map(str.strip, _BETWEEN.split(make_plain(text)))):
        match = _QUALITY.fullmatch(part)
        if match is None or match[1].endswith("-"):
            raise Refusal(
                f"I can't read {code(part)} as a quality. Write them as in `Accurate, Burning 2`."
            )
        quality = Quality(match[1][0].upper() + match[1][1:], int(match[2] or 1))
        if found.setdefault(name_key(quality.name), quality) is not quality:
            raise Refusal(f"{code(quality.name)} is there twice. Give it once, with a level.")
    if len(found) > MAX_QUALITIES:
        raise Refusal(f"An item can have up to {MAX_QUALITIES} qualities.")
    return tuple(found.values())


def listed(qualities: Qualities) -> str:
    return ", ".join(map(str, qualities))


def qualities_of(item: Entry) -> Qualities:
    return read_qualities(str(item.data.get("qualities", "")))


def levels(qualities: Qualities) -> int:
    """Also the WIL or INT that it takes to use them all at once."""
    return sum(quality.level for quality in qualities)


def levels_gained(old: Qualities, new: Qualities) -> int:
    """Lowering one quality does not pay for another."""
    had = {name_key(quality.name): quality.level for quality in old}
    return sum(max(0, quality.level - had.get(name_key(quality.name), 0)) for quality in new)


def slots(qualities: Qualities) -> int:
    """Those that must be bought: the first comes with the item."""
    return max(0, len(qualities) - 1)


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


def _words(text: str) -> list[str]:
    return name_key(text).split()


def _is_named(item: Entry, kind: str) -> bool:
    return not WORDS[kind].isdisjoint(_words(item.name))


def is_firearm(item: Entry) -> bool:
    return item.flag("firearm", _is_named(item, "firearms"))


def is_ranged(item: Entry) -> bool:
    return item.flag("ranged", is_firearm(item) or _is_named(item, "ranged"))


def weapons(character: Character) -> list[Entry]:
    """Those in use, the ones that were given a damage first."""
    found = [
        item
        for item in at_hand(character)
        if "damage" in item.data or is_ranged(item) or _is_named(item, "melee")
    ]
    return sorted(found, key=lambda item: "damage" not in item.data)


def _stops(item: Entry) -> int:
    """By its `armour`, a number or a weight, or by a name such as `Heavy armour`."""
    given = item.data.get("armour", item.name if _is_named(item, "armour") else 0)
    if isinstance(given, str):
        return max((ARMOURS.get(word, 0) for word in _words(given)), default=0)
    return int(given)


def weapon_damage(item: Entry) -> int:
    if isinstance(item.data.get("damage"), str):
        raise Refusal(
            f"The damage of {code(item.name)} must be a whole number, which is added to the "
            "margin. Change it with `/item`, naming its owner in `character`."
        )
    return item.number("damage")


def armour(character: Character, *, firearm: bool = False) -> int:
    """Only the best of what is worn or bound counts; other effects add to it."""
    effects = character.sheet.all(EFFECT)
    if firearm:
        return max((effect.number("_against_firearms") for effect in effects), default=0)
    worn = character.unaffected.whole("Armour")
    layers = [_stops(item) for item in at_hand(character)]
    layers += [effect.number("_bound_armour") for effect in effects]
    return max(0, max([worn, *layers]) + character.whole("Armour") - worn)


def wears_silk(character: Character) -> bool:
    return any(
        item.flag("silk", "silk" in _words(item.name) and _is_named(item, "headwear"))
        for item in at_hand(character)
    )
