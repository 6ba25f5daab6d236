"""The options that BODGERS' actions share. A description given to these is marked with `term`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Literal

from bot.core.message import term
from bot.games.bodgers.weapons import ready_weapons
from bot.rules.actions import Given, Numeric, Sheetless, Typing, Who, Words
from bot.sheets.character import Character
from bot.sheets.sheet import VALUE

NumberIs = str | Callable[[Given], Sequence[str]]
"""The value that a bare number stands for, or how to find several from the other options."""
Suggest = Callable[[Typing], Iterable[str]]


def _by_numbers(number_is: NumberIs, called: str = "") -> Sheetless:
    return Sheetless("", [number_is] if isinstance(number_is, str) else number_is, called)


def actor(number_is: NumberIs) -> Who:
    """Whoever acts: the user's character, another that they run, or typed numbers."""
    return Who("Another character, or numbers", sheetless=_by_numbers(number_is))


def other(
    description: str,
    number_is: NumberIs,
    called: str = "",
    left_out: Literal["own", "actor", "none"] | None = None,
) -> Who:
    """Someone who is acted on, by name or by numbers. With no `left_out` they must be given."""
    how, required = _by_numbers(number_is, called), left_out is None
    return Who(
        description, need="target", required=required, left_out=left_out or "own", sheetless=how
    )


def a_name(description: str, suggest: Suggest, *, several: bool = False) -> Words:
    return Words(description, longest=200, suggest=suggest, several=several)


def ability_names(typing: Typing) -> list[str]:
    who = typing.who
    names = [entry.name for entry in who.sheet.all(VALUE)] + [*who.rules.names.values()]
    return [name for name in dict.fromkeys(names) if who.role(name) in ("stat", "skill")]


def weapon_names(typing: Typing) -> list[str]:
    return [weapon.name for weapon in ready_weapons(typing.who)]


Own = Annotated[Character, Who("If not your own character")]
Modifier = Annotated[int, Numeric("To your roll", -100, 100)]
WeaponName = Annotated[str, a_name(term("If not your best"), weapon_names)]
