"""Items: what each is taken for, armour, shields, and the qualities of special ones."""

import re
from itertools import combinations

from bot.core.frozen import Frozen
from bot.core.message import Text, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.rules.declaration import load
from bot.rules.gear import in_use, is_called, needed, numbers, whole
from bot.sheets.character import Character
from bot.sheets.ruleset import Declared
from bot.sheets.sheet import EFFECT, Entry


class WeaponKind(Declared, frozen=True):
    called: frozenset[str]
    skills: frozenset[str] = frozenset()
    ranged: bool = False
    firearm: bool = False
    natural: bool = False
    """It is part of the body, so it cannot be dropped."""


class GearWords(Declared, frozen=True):
    headwear: frozenset[str]
    armour: frozenset[str]
    bare_armour: frozenset[str]
    shields: frozenset[str]
    amplifiers: frozenset[str]
    supplies: dict[str, frozenset[str]]
    weapons: tuple[WeaponKind, ...]


WORDS = load("bot.games.twod6", "gear.toml", GearWords)
ARMOURS = {"light": 1, "medium": 2, "heavy": 3}
_ARMOUR_CHOICES: dict[int | str, Text] = {
    "light": msg("Light: it stops 1"),
    "medium": msg("Medium: it stops 2"),
    "heavy": msg("Heavy: it stops 3"),
    0: msg("It is not armour"),
}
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


def main_noun(name: str) -> str:
    """`potion` for both `Healing potion` and `Potion of Healing 3`."""
    words = name_key(name.partition("(")[0]).partition(" of ")[0].split()
    return next((word for word in reversed(words) if not word.isdigit()), "")


def supply_kind(name: str) -> str:
    """`potion`, `candle`, `ammunition` or `item`, for what is plainly no weapon or armour."""
    noun = main_noun(name)
    return next((kind for kind, words in WORDS.supplies.items() if is_called(noun, words)), "")


def _is_a(item: Entry, words: frozenset[str]) -> bool:
    return is_called(item.name, words) and not supply_kind(item.name)


def kinds_of(item: Entry) -> list[WeaponKind]:
    return [kind for kind in WORDS.weapons if _is_a(item, kind.called)]


def is_firearm(item: Entry) -> bool:
    return item.flag("firearm", any(kind.firearm for kind in kinds_of(item)))


def is_ranged(item: Entry) -> bool:
    by_skill = is_called(str(item.data.get("skill", "")), ["ranged"])
    by_name = any(kind.ranged for kind in kinds_of(item))
    return item.flag("ranged", by_skill or by_name or is_firearm(item))


def is_natural(item: Entry) -> bool:
    return any(kind.natural for kind in kinds_of(item))


def is_unarmed_skill(subject: str) -> bool:
    return any(is_called(subject, k.skills | k.called) for k in WORDS.weapons if k.natural)


def is_weapon(item: Entry) -> bool:
    return "damage" in item.data or bool(kinds_of(item)) or is_ranged(item)


def weapons(who: Character) -> list[Entry]:
    """The weapons in use: melee before ranged, and then those that have a damage first."""
    found = filter(is_weapon, in_use(who))
    return sorted(found, key=lambda item: (is_ranged(item), "damage" not in item.data))


def _is_armour(item: Entry) -> bool:
    return _is_a(item, WORDS.armour) or name_key(item.name) in WORDS.bare_armour


def _weight(text: str) -> int:
    return max(stops * is_called(text, [word]) for word, stops in ARMOURS.items())


def _stops(who: Character, item: Entry) -> int:
    """What an item stops: by its `armour`, a number or a weight, or by a name like Heavy armour."""
    if "armour" not in item.data:
        return _weight(item.name) if _is_armour(item) else 0
    return _weight(str(item.data["armour"])) or whole(who, item, "armour")


def armour(who: Character, *, firearm: bool = False) -> int:
    """The damage that is stopped: the best of what is worn or bound, plus any other effects."""
    effects = who.sheet.all(EFFECT)
    if firearm:
        return max((effect.number("_against_firearms") for effect in effects), default=0)
    worn = who.unaffected.whole("Armour")
    layers = [_stops(who, item) for item in in_use(who)]
    layers += [effect.number("_bound_armour") for effect in effects]
    return max(0, max([worn, *layers]) + who.whole("Armour") - worn)


def _shields(who: Character) -> list[Entry]:
    return [item for item in in_use(who) if _is_a(item, WORDS.shields)]


def best_shield(who: Character) -> Entry | None:
    return max(_shields(who), key=lambda item: whole(who, item, "bonus"), default=None)


def ask_about_protection(who: Character) -> None:
    """Ask for the number of any armour or shield that has none. Call it before rolling."""
    for item in in_use(who):
        if _is_armour(item) and not _weight(item.name) and not who.is_set("Armour"):
            question = msg("What kind of armour is {who}'s {item}?", who=who, item=item)
            needed(who, item, "armour", question, _ARMOUR_CHOICES)
        _stops(who, item)
    for item in _shields(who):
        if "armour" not in item.data:
            question = msg("What does {who}'s {item} add to defence rolls?", who=who, item=item)
            needed(who, item, "bonus", question, numbers(0, 3))


def casting_quality(qualities: Qualities) -> int:
    return sum(each.level for each in qualities if name_key(each.name) in WORDS.amplifiers)


def casting_bonus(who: Character, item: Entry) -> int:
    """What an item adds to Spellcasting: its `casting`, or a Casting quality that can be used."""
    qualities = qualities_of(item)
    if casting_quality(qualities):
        choices = usable(qualities, who.whole(wielding_stat(item)))
        return max(whole(who, item, "casting"), *map(casting_quality, choices))
    return whole(who, item, "casting")


def ask_about_amplifiers(who: Character) -> None:
    """Ask for the number of any wand or the like that has none. Call it before rolling."""
    for item in in_use(who):
        is_wand = is_called(item.name, ["wand"]) and not is_called(item.name, ["of"])
        if (is_wand or _is_a(item, WORDS.amplifiers)) and not qualities_of(item):
            question = msg("What does {who}'s {item} add to casting?", who=who, item=item)
            needed(who, item, "casting", question, numbers(0, 5))


def wears_silk(who: Character) -> bool:
    hats = [item for item in in_use(who) if is_called(item.name, WORDS.headwear)]
    return any(it.flag("silk", it in hats and is_called(it.name, ["silk"])) for it in in_use(who))
