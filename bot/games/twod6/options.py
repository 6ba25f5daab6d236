"""The options that 2d6's actions share."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from bot.core.message import msg
from bot.rules.actions import Numeric, Sheetless, Who, Words
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

TWICE = {"better": msg("Roll twice, keep the better"), "worse": msg("Roll twice, keep the worse")}


def by_values(option: str = "values") -> Sheetless:
    """Someone given by their values. A number on its own is each of the four NPC stats."""
    return Sheetless(option, ["BOD", "MOV", "MIN", "SOC"])


def actor(sheetless: Sheetless | None = None, left_out: Literal["own", "anyone"] = "own") -> Who:
    return Who("Who acts, if not your own character", sheetless=sheetless, left_out=left_out)


def naming(description: str, suggest: Callable[[Character], Iterable[str]]) -> Words:
    """An option that holds one name, with suggestions from the sheet. Mark its text with `term`."""
    return Words(description, longest=60, suggest=lambda typing: suggest(typing.who))


def item_names(who: Character) -> list[str]:
    return [item.name for item in who.sheet.all(ITEM)]


def abilities(who: Character, roles: tuple[str, ...] = ("stat", "skill")) -> list[str]:
    """The names to suggest: skills before stats, and those on the sheet first."""
    found = [name for name in who.vocabulary.every_name if who.role(name) in roles]
    return sorted(found, key=lambda name: (who.role(name) == "stat", not who.is_set(name)))


Actor = Annotated[Character, actor()]
ActorOrValues = Annotated[Character, actor(by_values())]
Modifier = Annotated[int, Numeric("A bonus or penalty for the situation", -99, 99)]
