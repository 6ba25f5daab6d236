"""One choice in a form, such as a target or a modifier."""

from collections.abc import Iterable

from bot.core.frozen import Frozen
from bot.core.markup import with_sign
from bot.core.message import Text, msg
from bot.rules.procedures.lines import Option

YES, NO = "yes", "no"
SWITCH = (Option(YES, msg("Yes")), Option(NO, msg("No")))
_MOST_NUMBERS = 20


class Field(Frozen, frozen=True):
    key: str
    about: Text
    options: tuple[Option, ...]
    required: bool = False
    most: int = 1
    """How many of its options may be picked together."""
    longest: int = 0
    """How much may be typed in place of picking. With 0, nothing."""
    is_kept: bool = False
    """It stays picked after use. A modifier does not, or it would count again unseen."""
    names_characters: bool = False


def numbers(least: int, most: int) -> tuple[Option, ...]:
    """The likeliest numbers of a range: those around 0, or else its lowest."""
    if least >= 0:
        return named(map(str, range(least, min(most, least + _MOST_NUMBERS) + 1)))
    sizes = [*range(1, 7), 8, 10, 20, 30, 40]
    signed = [each for size in sizes for each in (size, -size) if least <= each <= most]
    return tuple(Option(str(each), with_sign(each)) for each in signed)


def named(names: Iterable[str]) -> tuple[Option, ...]:
    """Discord takes values of up to 100 characters."""
    return tuple(Option(name, name) for name in dict.fromkeys(names) if 0 < len(name) <= 100)
