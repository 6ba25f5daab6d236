"""Reading numbers from a sheet, and what its effects add to them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeAlias

from bot.core.markup import code, either, escape
from bot.core.names import begins_a_word, did_you_mean, name_key, near_misses
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.dice.tree import Exact
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import EFFECT, Entry

Term: TypeAlias = tuple[int, str]
"""A number in a sum, and what it is for."""


def divided(value: Exact, by: int) -> int:
    return half_up(Fraction(value, by))


def number(who: Character, name: str) -> int:
    """A value that must be there. Refusing says nothing of a hidden sheet's formulas."""
    try:
        return half_up(who.value(name))
    except Refusal:
        if who.id < 0 and not who.is_set(name):
            raise Missing(
                f"That needs a number for {code(name)} on {escape(who.name)}. Type it beside the "
                f"others, with its name: {code(f'{name} 5')}."
            ) from None
        raise


def optional(who: Character, name: str) -> int | None:
    """A value that a brief NPC may go without."""
    try:
        return number(who, name) if who.vocabulary.exact(name) else None
    except Missing:
        return None


def bonuses(
    who: Character, name: str, applies: Callable[[Entry], bool] = lambda effect: True
) -> list[Term]:
    """A tally such as To Hit: the sheet's own part, then each effect's."""
    terms = [(number(who.unaffected, name), name)]
    for effect in filter(applies, who.sheet.all(EFFECT)):
        keys = [key for key in effect.data if who.vocabulary.exact(key) == name]
        terms += [(effect.number(key), effect.name) for key in keys]
    return [term for term in terms if term[0]]


def encumbrance(who: Character) -> int:
    return max(0, number(who, "EM"))


def whole_property(item: Entry, key: str) -> int:
    value = item.data.get(key, 0)
    if isinstance(value, str):
        raise Refusal(
            f"The {code(key)} of {code(item.name)} is no number. Mend it with `/item`, naming its "
            "owner in `character`."
        )
    return half_up(Fraction(value))


def one_of(typed: str, names: Iterable[str], what: str) -> str:
    """The name that was typed in full, or the only one that has those words' beginnings."""
    known = {name_key(name): name for name in names}
    key = name_key(typed)
    found = [key] if key in known else [each for each in known if key and begins_a_word(key, each)]
    if len(found) == 1:
        return known[found[0]]
    if found:
        raise Refusal(f"{code(typed)} could be {either([code(known[k]) for k in found[:6]])}.")
    hint = did_you_mean(known[each] for each in near_misses(key, known))
    if not hint and 0 < len(known) <= 12:
        hint = f" Choose {either([code(name) for name in known.values()])}."
    raise Refusal(f"{code(typed)} is not {what}.{hint}")
