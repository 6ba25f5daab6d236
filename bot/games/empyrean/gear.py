"""Weapons and armour. The text has no table of them, so their numbers are the owner's to give."""

import re

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.rules import gear
from bot.rules.actions import Typing
from bot.rules.declaration import load
from bot.sheets.character import Character
from bot.sheets.ruleset import Declared
from bot.sheets.sheet import ITEM, Entry

UNARMED = "Unarmed"
_NUMBER = re.compile(r"\+?[0-9]{1,3}")
_FRACTION = re.compile(r"\+?[0-9]*[.,][0-9]+")
_USUAL_NUMBERS = gear.numbers(0, 5)
_REACHES: gear.Choices = {0: msg("It is for melee"), 1: msg("It shoots, or is thrown")}
# What follows these is about the item, and does not say what it is: `Bow with 20 arrows`.
_ASIDE = re.compile(r"\(| (?:with|and|of|&|\+) ", re.IGNORECASE)


class _Kinds(Declared, frozen=True):
    ranged: frozenset[str]
    melee: frozenset[str]
    armour: frozenset[str]
    accessories: frozenset[str]


_KINDS = load("bot.games.empyrean", "gear.toml", _Kinds)


class Weapon(Frozen, frozen=True):
    name: str = ""
    dice: int = 0
    damage: int = 0
    ranged: bool = False


def _is_named_as(item: Entry, words: frozenset[str]) -> bool:
    head = _ASIDE.split(item.name)[0]
    return gear.is_called(item.name, words) and not gear.is_called(head, _KINDS.accessories)


def _is_weapon(item: Entry) -> bool:
    if "damage" in item.data or item.flag("ranged"):
        return True
    return "armour" not in item.data and _is_named_as(item, _KINDS.melee | _KINDS.ranged)


def _is_ranged(who: Character, item: Entry, otherwise: bool | None = None) -> bool:
    """As the item or its name says. Failing that it is `otherwise`, or the owner is asked."""
    if "ranged" in item.data:
        return item.flag("ranged")
    if _is_named_as(item, _KINDS.melee | _KINDS.ranged):
        return _is_named_as(item, _KINDS.ranged)
    if otherwise is not None:
        return otherwise
    question = msg("How does {who} attack with **{item}**?", who=who, item=item)
    return bool(gear.needed(who, item, "ranged", question, _REACHES))


def _weapon(who: Character, item: Entry, ranged: bool) -> Weapon:
    question = msg("How much damage does {who}'s **{item}** add?", who=who, item=item)
    gear.needed(who, item, "damage", question, _USUAL_NUMBERS)
    return Weapon(
        item.name, gear.whole(who, item, "bonus"), gear.whole(who, item, "damage"), ranged
    )


def _bare(who: Character) -> Weapon:
    """No item. A quick NPC may have a `Damage` value in place of one."""
    has_damage = who.is_set("Damage") and not who.is_track("Damage")
    return Weapon(damage=who.whole("Damage") if has_damage else 0)


def weapon_names(typing: Typing) -> list[str]:
    return [*(item.name for item in gear.in_use(typing.who) if _is_weapon(item)), UNARMED]


def weapon_for(who: Character, typed: str, ranged: bool | None) -> Weapon:
    """An item, or a number for its damage; with neither, the hardest-hitting one that suits.

    With `ranged` undecided, a melee weapon comes first. One that is named may be thrown.
    """
    if _NUMBER.fullmatch(typed):
        return Weapon(damage=int(typed))
    if _FRACTION.fullmatch(typed) and not who.sheet.entry(ITEM, typed):
        raise Refusal("{key:code} is a whole number.", key="damage")
    if typed.title() == UNARMED:
        return _bare(who)
    if typed:
        item = gear.ready(who, typed)
        shoots = _is_ranged(who, item, ranged)
        if shoots and ranged is False:
            raise Refusal(
                "{item} is a ranged weapon. Use the style Ranged, or name another `weapon`.",
                item=item,
            )
        return _weapon(who, item, shoots)
    held = [(item, _is_ranged(who, item)) for item in gear.in_use(who) if _is_weapon(item)]
    wanted = all(shoots for _, shoots in held) if ranged is None else ranged
    suited = [_weapon(who, item, shoots) for item, shoots in held if shoots == wanted]
    return max(suited, key=lambda each: (each.damage, each.dice)) if suited else _bare(who)


def soak_dice(who: Character) -> int:
    """What armour adds to a soak. Its owner is asked about any piece that has no number."""
    for item in gear.in_use(who):
        if _is_named_as(item, _KINDS.armour) and not _is_weapon(item):
            question = msg("How many soak dice does {who}'s **{item}** add?", who=who, item=item)
            gear.needed(who, item, "armour", question, _USUAL_NUMBERS)
    own = next((who.whole(name) for name in ("Armour", "Armor") if who.is_set(name)), 0)
    return gear.total(who, "armour") + own
