"""A macro's arguments: `2d6+$1`, used as `move 2` or `move cool`."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.spelling import KEYWORD

_PLACE = re.compile(r"\$([1-9])")
_REMARK = re.compile(r"(?<![0-9])#| outcomes:")
_TERM = re.compile(r'\([^()]*\)|"[^"]+"|[\w.!%]+')
_LEAD = re.compile(r"(?: *, *| +|(?=[-+(]))(?=[-+]?[^-+*/;#,<>= ])[-+]?")
_ANY_PLACE = re.compile(r"\$([0-9]+)")
_ONE_TERM = re.compile(r"[^-+*/]+|\([^()]*\)")


def _roll_end(text: str) -> int:
    remark = _REMARK.search(text)
    return remark.start() if remark else len(text)


@lru_cache(maxsize=1024)
def wanted(text: str) -> int:
    """How many arguments a macro takes. A `$` after `#` is only part of a comment."""
    return max(map(int, _PLACE.findall(text, 0, _roll_end(text))), default=0)


def check_places(text: str) -> None:
    """Refuse `$0`, `$10`, or a `$2` with no `$1`."""
    places = set(_ANY_PLACE.findall(text, 0, _roll_end(text)))
    if places != set("123456789"[: len(places)]):
        raise Refusal(
            "Number a macro's values `$1`, `$2` and so on up to `$9`, with none left out."
        )


def spans_after(
    plain: str, at: int, most: int, end_of_name: Callable[[str, int], int | None]
) -> list[tuple[int, int]]:
    """Where the arguments are that follow a macro's name. Spaces or commas part them."""
    spans: list[tuple[int, int]] = []
    while len(spans) < most and (lead := _LEAD.match(plain, at)):
        start, end = lead.end() - (plain[lead.end() - 1] in "+-"), lead.end()
        if KEYWORD.match(plain, start) and not end_of_name(plain, start):
            break
        while term := _TERM.match(plain, end):
            at = max(term.end(), end_of_name(plain, end) or 0)
            end = at + 1
            if plain[at : at + 1] not in ("+", "-", "*", "/"):
                break
        if at <= start:
            break
        spans.append((start, at))
    return spans


def filled_in(text: str, arguments: Sequence[str]) -> str:
    """The macro with each `$n` replaced, in brackets wherever it would otherwise fall apart."""
    end = _roll_end(text)

    def argument(place: re.Match[str]) -> str:
        typed = arguments[int(place[1]) - 1]
        typed = typed[1:] if shadow(typed[0]) == "+" else typed
        plain = shadow(typed)
        before, after = text[: place.start()].rstrip()[-1:], text[place.end() :].lstrip()[:1]
        is_count = text[place.end() : place.end() + 1] in ("d", "D")
        is_bound = before in ("-", "*", "/") or after in ("*", "/")
        needs_brackets = is_count or (is_bound and not _ONE_TERM.fullmatch(plain))
        return f"({typed})" if needs_brackets and not plain.isdigit() else typed

    return _PLACE.sub(argument, text[:end]) + text[end:]
