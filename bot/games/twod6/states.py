"""The effects that change how a character rolls, known by their names."""

import re

from bot.core.message import Message, msg, term
from bot.core.names import name_key
from bot.rules.gear import is_called
from bot.rules.helplessness import is_allowed
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

SILENCE = "Silence"
BLINDED = "Blinded"
TRIPPED = "Tripped"
DISARMED = "Disarmed"
_UNCONSCIOUS = ("unconscious", "knocked out")
_ASLEEP = ("asleep", "sleep", "sleeping")
_TRIPPED = ("tripped", "prone")
_HELPLESS = {
    term("unconscious"): _UNCONSCIOUS,
    term("paralysed"): ("paralysed", "paralyzed", "paralysis"),
    term("asleep"): _ASLEEP,
}
_SLEEP = re.compile(r"(?:(?:go|put \w+) to |falls? )?(?:a?sleep|slumber)s?")


def _state(effect: Entry) -> str:
    """The key of an effect's name. What follows a colon is only its detail."""
    return name_key(effect.name.partition(":")[0])


def _called(who: Character, *names: str) -> list[Entry]:
    return [effect for effect in who.sheet.all(EFFECT) if _state(effect) in names]


def helplessness(who: Character) -> str:
    """A `term` for the effect that keeps someone from acting, if there is one."""
    present = set(map(_state, who.sheet.all(EFFECT)))
    return next((word for word, names in _HELPLESS.items() if present.intersection(names)), "")


def slept_off(who: Character) -> list[Entry]:
    """The effects with no set end that a full rest puts an end to."""
    found = _called(who, *_UNCONSCIOUS, *_ASLEEP, *_TRIPPED, "disarmed")
    return [effect for effect in found if not effect.amount]


def means_sleep(detail: str) -> bool:
    return _SLEEP.fullmatch(name_key(detail)) is not None


def is_salted(who: Character) -> bool:
    names = map(_state, who.sheet.all(EFFECT))
    return any(is_called(name, ("salt", "salted", "saltwater")) for name in names)


def is_silenced(who: Character) -> bool:
    return bool(_called(who, "silence", "silenced"))


def is_blinded(who: Character) -> bool:
    return bool(_called(who, "blinded", "blind"))


def is_disarmed(who: Character) -> bool:
    return bool(_called(who, "disarmed")) and not is_allowed(who)


def why_unarmed(who: Character) -> Message:
    return msg("{who} is disarmed, so cannot use a weapon until that effect ends.", who=who)


def hindrance(who: Character) -> Message | None:
    """Why someone attacks, defends and moves with the worse of two rolls, if they do."""
    if is_blinded(who):
        return msg("{who} is blinded: the worse of two", who=who)
    return msg("{who} is tripped: the worse of two", who=who) if _called(who, *_TRIPPED) else None
