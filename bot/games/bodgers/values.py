"""Reading numbers from a sheet, and names from what was typed."""

import math
import re
from collections.abc import Callable, Iterable
from fractions import Fraction

from bot.core.message import Value, declared, msg, term
from bot.core.names import begins_a_word, name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.dice.tree import Dice, Exact, OpenDie
from bot.games.bodgers.tables import STATS, load_steps
from bot.rules.checks import Term
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import EFFECT, ITEM, STOWED, Entry

SUCCESS = 10
D10 = Dice(1, 0, 9, "d10")
STRESS_DIE = OpenDie(0, 9)
DROPPED = "_dropped"
"""Marks an item that is stowed because it was knocked out of its owner's hand."""
OFF = "off"
_MOST_NAMES = 12
_BETWEEN_NAMES = re.compile(r"[,;](?![^(]*\))")


def divided(value: Exact, by: int) -> int:
    return half_up(Fraction(value, by))


def number(who: Character, name: str) -> int:
    """A value that must be there. Someone with no sheet is told to type it."""
    try:
        return half_up(who.value(name))
    except Refusal:
        if who.id < 0 and not who.is_set(name):
            lack = msg("That needs a number for {name:code} on {who}.", name=name, who=who)
            how = msg("Type it beside the others, with its name: {pair:code}.", pair=f"{name} 5")
            raise Missing(lack).plus(how) from None
        raise


def optional(who: Character, name: str) -> int | None:
    """A value that a quick NPC may go without."""
    try:
        return number(who, name) if who.vocabulary.exact(name) else None
    except Missing:
        return None


def bonuses(
    who: Character, name: str, applies: Callable[[Entry], bool] = lambda effect: True
) -> list[Term]:
    """The parts of a value such as To Hit: the sheet's own, then each effect's."""
    terms = [(number(who.unaffected, name), name)]
    for effect in filter(applies, who.sheet.all(EFFECT)):
        keys = [key for key in effect.data if who.vocabulary.exact(key) == name]
        terms += [(effect.number(key), effect.name) for key in keys]
    return [each for each in terms if each[0]]


def is_dropped(item: Entry) -> bool:
    return item.flag(DROPPED) and item.flag(STOWED)


def carried(who: Character) -> Fraction:
    """The kilograms of every item that has a `mass`."""
    items = [item for item in who.sheet.all(ITEM) if not is_dropped(item)]
    masses = [(item.data.get("mass", 0), item.amount) for item in items]
    known = (Fraction(str(mass)) * count for mass, count in masses if not isinstance(mass, str))
    return sum(known, Fraction())


def encumbrance(who: Character, table: str) -> Term:
    """EM, and its label. It is the sheet's own, or what the house's table makes of the load."""
    own, kg = number(who, "EM"), carried(who)
    allowance = optional(who, "EA") if kg > 0 else None
    if allowance is None or who.is_set("EM") or name_key(table) == OFF:
        return max(0, own), "EM"
    times = kg / max(1, allowance)
    if table:
        return max(0, own + sum(times > step for step in load_steps(table))), "EM"
    return max(0, own + math.ceil(times) - 1), term("stand-in EM") if times > 1 else "EM"


def typed_names(line: str) -> tuple[str, ...]:
    """Split a list at its commas. A comma in brackets is part of its name."""
    names = tuple(filter(name_key, map(str.strip, _BETWEEN_NAMES.split(line))))
    if not 0 < len(names) <= _MOST_NAMES:
        raise Refusal("Give 1 to {most} names, with commas between them.", most=_MOST_NAMES)
    return names


def one_of(typed: str, names: Iterable[str], unknown: str, **values: Value) -> str:
    """The name that was typed in full, or the only one with a word that begins so.

    `unknown` is the refusal's template, marked with `term`. It is given `typed` and the `values`.
    """
    known = {name_key(name): name for name in names}
    key = name_key(typed)
    keys = [key] if key in known else [each for each in known if key and begins_a_word(key, each)]
    found = [known[each] for each in keys]
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal("{typed:code} could be {names:code or}.", typed=typed, names=found[:6])
    hint = suggestion(known[each] for each in near_misses(key, known))
    if not hint and 0 < len(known) <= 12:
        hint = msg("Choose {names:code or}.", names=known.values())
    raise Refusal(declared(unknown, typed=typed, **values)).plus(hint)


def stat_called(who: Character, typed: str) -> str:
    return one_of(who.vocabulary.exact(typed) or typed, STATS, term("{typed:code} is not a stat."))
