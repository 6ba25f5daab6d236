"""Items in use, and the numbers on them."""

from collections.abc import Collection
from fractions import Fraction

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.sheets.character import Character
from bot.sheets.sheet import BROKEN, ITEM, STOWED, Entry


def is_in_use(who: Character, item: Entry) -> bool:
    can_break = BROKEN in who.rules.item_properties
    return not (item.flag(STOWED) or (can_break and item.flag(BROKEN)))


def in_use(who: Character) -> list[Entry]:
    return [item for item in who.sheet.all(ITEM) if is_in_use(who, item)]


def ready(who: Character, typed: str) -> Entry:
    """The item that a name or its start means. One that is stowed or broken is refused."""
    item = who.pick(ITEM, typed)
    if not is_in_use(who, item):
        how = who.command("item", name=item.name)
        raise Refusal("{item} is stowed or broken. Change that with {how}.", item=item, how=how)
    return item


def whole(who: Character, item: Entry, key: str) -> int:
    """A property as a whole number, or 0. An imported item may hold anything there."""
    value = item.data.get(key, 0)
    if isinstance(value, str):
        raise Refusal(
            "The {key:code} of {item:code} must be a whole number. Set it with {how}.",
            key=key,
            item=item,
            how=who.command("item", name=item.name, properties=f"{key} 1"),
        )
    return half_up(Fraction(value))


def total(who: Character, key: str) -> int:
    """A property added up over everything in use, as for armour."""
    return sum(whole(who, item, key) for item in in_use(who))


def is_called(name: str, words: Collection[str]) -> bool:
    """Whether a name has one of these words or phrases in it, in the singular or the plural."""
    key = f" {name_key(name)} "
    return any(f" {word} " in key or f" {word}s " in key for word in words)
