"""The numbers that weapons carry. The text has no table of them."""

import re

from bot.core.frozen import Frozen
from bot.rules import gear
from bot.rules.actions import Typing
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

UNARMED = "Unarmed"
_NUMBER = re.compile(r"\+?[0-9]{1,3}")


class Weapon(Frozen, frozen=True):
    name: str = ""
    dice: int = 0
    damage: int = 0
    ranged: bool = False


def _weapon(who: Character, item: Entry) -> Weapon:
    numbers = gear.whole(who, item, "bonus"), gear.whole(who, item, "damage")
    return Weapon(item.name, *numbers, item.flag("ranged"))


def _in_hand(who: Character) -> list[Entry]:
    return [item for item in gear.in_use(who) if "damage" in item.data or item.flag("ranged")]


def weapon_names(typing: Typing) -> list[str]:
    return [*(item.name for item in _in_hand(typing.who)), UNARMED]


def weapon_for(who: Character, typed: str, ranged: bool | None) -> Weapon:
    """An item, or a number for its damage; with neither, the hardest-hitting one that suits.

    With `ranged` undecided, a melee weapon comes first.
    """
    if _NUMBER.fullmatch(typed):
        return Weapon(damage=int(typed))
    if typed:
        return Weapon() if typed.title() == UNARMED else _weapon(who, gear.ready(who, typed))
    weapons = [_weapon(who, item) for item in _in_hand(who)]
    suited = [each for each in weapons if ranged in (None, each.ranged)]
    return max(suited, key=lambda each: (not each.ranged, each.damage, each.dice), default=Weapon())
