"""The effects that change how a character rolls, known by their names."""

from bot.core.names import name_key
from bot.rules.gear import is_called
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT

SILENCE = "Silence"


def is_helpless(who: Character) -> bool:
    return any(who.sheet.entry(EFFECT, name) for name in ("Paralysed", "Paralyzed", "Unconscious"))


def is_salted(who: Character) -> bool:
    effects = who.sheet.all(EFFECT)
    return any(is_called(each.name, ("salt", "salted", "saltwater")) for each in effects)


def is_silenced(who: Character) -> bool:
    """Whether it is under Silence, whose name may have a detail after a colon."""
    names = (each.name.partition(":")[0] for each in who.sheet.all(EFFECT))
    return name_key(SILENCE) in map(name_key, names)
