"""Putting people's own text into Markdown so that it stays text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

# Control and direction characters could break a line or reverse what follows it.
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_SPECIAL = re.compile(r"[\\*_~|`\[\]<>#]|^[-+]|:(?=/)|\.(?=[^\W\d])|(?<=\d)\.(?= )")
MENTION = re.compile(r"(<(?:@[!&]?|#|a?:\w{2,32}:)[0-9]{15,20}>)", re.ASCII)
"""Discord's markup for a user, role, channel or custom emoji."""
K = TypeVar("K")
MINUS = "−"
_ZERO_WIDTH = "\u200b"


def one_line(text: str) -> str:
    return (text if text.isprintable() else _INVISIBLE.sub(" ", text)).strip()


def tidy_name(text: str) -> str:
    return " ".join(one_line(text).split())


def escape(text: str) -> str:
    """One line that Discord shows as typed: no formatting, link, mention or timestamp."""
    if text.replace(" ", "").isalnum():
        return text.strip()
    return _escaped(one_line(text))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda special: "\\" + special[0], text).replace("@", "@" + _ZERO_WIDTH)


def escape_comment(text: str) -> str:
    """Like `escape`, but mentions and custom emoji stay. Replies are sent with pings turned off."""
    if "<" not in text:
        return escape(text)
    parts = MENTION.split(one_line(text))
    parts[::2] = map(_escaped, parts[::2])
    return "".join(parts)


def typeset(number: object) -> str:
    """With a true minus sign."""
    return str(number).replace("-", MINUS)


class _Numerals(dict[float, str]):
    def __missing__(self, number: float) -> str:
        return typeset(number)


numeral = _Numerals({number: str(number) for number in range(1001)}).__getitem__


@lru_cache(maxsize=1024)
def percent(chance: float) -> str:
    """Never 0% or 100% for something that is merely near them."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def adding_up(chances: Mapping[K, float], steps: int) -> dict[K, float]:
    """Round chances to so many steps, keeping their sum. Those very near 0 or 1 stay.

    Each is rounded down, and what is left over goes to those that lost most.
    """
    exact = {name: round(chance * steps, 6) for name, chance in chances.items()}
    spare = round(sum(exact.values())) - sum(map(int, exact.values()))
    raised = sorted(exact, key=lambda name: -round(exact[name] % 1, 6))[:spare]
    return {
        name: (int(share) + (name in raised)) / steps if 1 <= share <= steps - 1 else chances[name]
        for name, share in exact.items()
    }


def with_sign(number: int) -> str:
    return typeset(f"{number:+}")


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def shorten_name(name: str, limit: int) -> str:
    """Like `shorten`, but keeping the number that tells one of a group from another."""
    stem, _, number = name.rpartition(" ")
    if stem and number.isdecimal() and len(number) + 2 < limit:
        return f"{shorten(stem, limit - len(number) - 1)} {number}"
    return shorten(name, limit)


def shorten_comment(text: str, limit: int) -> str:
    """Like `shorten`, but never through a mention or custom emoji."""
    if len(text) > limit:
        for mention in MENTION.finditer(text):
            if mention.start() < limit - 1 < mention.end():
                return text[: mention.start()] + "…"
    return shorten(text, limit)


def code(text: str, limit: int = 80) -> str:
    """A code span, which nothing inside can close."""
    return "`" + (shorten(one_line(text), limit).replace("`", "'") or " ") + "`"
