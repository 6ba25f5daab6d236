"""Reading numbers from a sheet, and names from what was typed."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction

from bot.core.message import Value, declared, msg, term
from bot.core.names import begins_a_word, name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.dice.tree import Exact
from bot.games.bodgers.tables import STATS
from bot.rules.checks import Term
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import EFFECT, Entry

SUCCESS = 10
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


def encumbrance(who: Character) -> int:
    return max(0, number(who, "EM"))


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
