"""The numbers that weapons and armour carry. The text has no table of them."""

import re

from bot.core.frozen import Frozen
from bot.core.markup import code
from bot.core.refusal import Refusal
from bot.sheets.belongings import at_hand
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, Entry

UNARMED = "Unarmed"
_NUMBER = re.compile(r"\+?[0-9]{1,3}")


class Weapon(Frozen, frozen=True):
    name: str = ""
    dice: int = 0
    damage: int = 0
    ranged: bool = False


def _whole(item: Entry, key: str) -> int:
    value = item.data.get(key, 0)
    if not isinstance(value, int):
        raise Refusal(
            f"The {key} of {code(item.name)} must be a whole number in Empyrean. Set it with "
            "`/item`, naming its owner in `character`."
        )
    return value


def _shoots(item: Entry) -> bool:
    return item.data.get("ranged", 0) != 0


def _weapon(item: Entry) -> Weapon:
    return Weapon(item.name, _whole(item, "bonus"), _whole(item, "damage"), _shoots(item))


def is_weapon(item: Entry) -> bool:
    return "damage" in item.data or _shoots(item)


def weapon_for(character: Character, typed: str | None, ranged: bool | None) -> Weapon:
    """An item, or a number for its damage; with neither, the hardest-hitting one that suits.

    With `ranged` undecided, a melee weapon comes first.
    """
    if typed and _NUMBER.fullmatch(typed.strip()):
        return Weapon(damage=int(typed))
    if typed and typed.strip().title() == UNARMED:
        return Weapon()
    if typed:
        return _weapon(character.pick(ITEM, typed))
    weapons = [_weapon(item) for item in at_hand(character) if is_weapon(item)]
    suited = [each for each in weapons if ranged in (None, each.ranged)]
    return max(suited, key=lambda each: (not each.ranged, each.damage, each.dice), default=Weapon())


def soak_dice(character: Character) -> int:
    return sum(_whole(item, "armour") for item in at_hand(character))
