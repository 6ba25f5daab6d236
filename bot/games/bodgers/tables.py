"""The game's tables, and the ones that a GM supplies as house rules."""

import re
from fractions import Fraction
from itertools import pairwise

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.rules.declaration import load
from bot.rules.gear import is_called
from bot.rules.tables.rows import read_literally
from bot.sheets.ruleset import Declared

LONGEST_LOCATION = 40
LONGEST_ENTRY = 300
_MULTIPLE = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3})?")
_NUMBERED = re.compile(r"-?([0-9]{1,3})(?: *(?:-|to) *-?([0-9]{1,3}))?(?: *[:.=)] *| +)(\S.*)")


class Birth(Declared, frozen=True):
    """What a sex or a station does to the stats."""

    bonus: dict[str, int]
    divisors: dict[str, int] = {}  # noqa: RUF012 - msgspec copies it
    maxima: dict[str, int] = {}  # noqa: RUF012


class Template(Declared, frozen=True):
    age: int
    points: int
    limit: int = 0
    pow: int = 0
    pow_rolls: int = 0
    station: str = ""
    cult: str = ""


class Tables(Declared, frozen=True):
    stand_in_locations: tuple[str, ...]
    parts: dict[str, frozenset[str]]
    skills: dict[str, frozenset[str]]
    families: dict[str, frozenset[str]]
    words: dict[str, frozenset[str]]
    effects: dict[str, str]
    shield_covers: dict[str, int]
    diseases: dict[str, str]
    divisors: dict[str, int]
    maxima: dict[str, int]
    births: dict[str, Birth]
    templates: dict[str, Template]


TABLES = load("bot.games.bodgers", "tables.toml", Tables)
STATS = tuple(TABLES.divisors)


def part_of(location: str) -> str:
    """What a location is: `head`, `chest`, `abdomen`, `arm`, `leg`, `limb`, or nothing if blank."""
    found = (part for part, words in TABLES.parts.items() if is_called(location, words))
    return next(found, "limb") if location else ""


def entries(text: str) -> list[str]:
    found = [entry for line in text.splitlines() for entry in make_plain(line).split(";")]
    found = [entry.strip() for entry in found if entry.strip()]
    if any(len(entry) > LONGEST_ENTRY for entry in found):
        raise Refusal(
            "An entry has up to {n} characters. Put `;` between entries.", n=LONGEST_ENTRY
        )
    return found


def die_table(text: str) -> tuple[str, ...]:
    """Read a table for a d10: ten entries in order, or each after its number or range."""
    typed = entries(text)
    numbered = [found for entry in typed if (found := _NUMBERED.fullmatch(entry))]
    if typed and len(numbered) == len(typed):
        # A fumble may be numbered by its total, 0 to -9, so signs are dropped.
        rows = [f"{int(row[1])}-{int(row[2] or row[1])}: {row[3]}" for row in numbered]
    elif len(typed) == 10:
        rows = [f"{face}: {entry}" for face, entry in enumerate(typed)]
    else:
        raise Refusal(
            "That has {count} of the 10 entries for 0 to 9. Put `;` between them, or "
            "number them all: `0-2 first; 3 second; …`.",
            count=len(typed),
        )
    table = read_literally("", ["d10-1", *rows]).table
    return tuple(table.row_for(face).text for face in range(10))


def load_steps(text: str) -> list[Fraction]:
    """Read an encumbrance table: the multiples of EA above which EM is 1, 2 and so on."""
    typed = entries(text)
    steps = [Fraction(each) for each in typed if _MULTIPLE.fullmatch(each)]
    if not steps or len(steps) < len(typed) or any(a >= b for a, b in pairwise(steps)):
        raise Refusal(
            "Give the multiples of EA above which EM is 1, 2 and so on, as in `1; 1.5; 2; 3`. Or "
            "give `off`."
        )
    return steps


def locations(supplied: str) -> tuple[str, ...]:
    table = die_table(supplied) if supplied else TABLES.stand_in_locations
    for location in table:
        if len(location) > LONGEST_LOCATION or "," in location or not name_key(location):
            raise Refusal(
                "{name:code} cannot be a location: give a name of up to {n} letters, with no "
                "comma.",
                name=location,
                n=LONGEST_LOCATION,
            )
    return table
