"""Items in use, and the numbers on them."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import TypeAlias

from bot.core.markup import typeset
from bot.core.message import Message, Text
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.sheets.character import Character
from bot.sheets.sheet import BROKEN, ITEM, STOWED, Entry, Property

Choices: TypeAlias = Mapping[int | str, Text]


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


class Unanswered(Refusal):
    """An item lacks a property that the rules need. Its owner is asked, and the step goes on."""

    def __init__(
        self, question: Message, who: Character, item: Entry, key: str, choices: Choices
    ) -> None:
        example = f"{key} {next(iter(choices))}"
        how = who.command("item", name=item.name, properties=example)
        super().__init__("{question} Say so, as in {how}.", question=question, how=how)
        self.question, self.who, self.item = question, who, item
        self.key, self.choices = key, choices


def needed(who: Character, item: Entry, key: str, question: Message, choices: Choices) -> Property:
    """A property that an item must have, even if it is 0. If it has none, this asks, just once.

    Call it from a step before anything is shown. `choices` are up to 25 values, with their labels.
    """
    if key not in item.data:
        raise Unanswered(question, who, item, key, choices)
    return item.data[key]


def numbers(least: int, most: int) -> Choices:
    return {number: typeset(number) for number in range(least, most + 1)}
