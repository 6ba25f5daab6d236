"""One value as a spreadsheet holds it."""

import re
from decimal import Decimal
from typing import Final

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.character import WHOLE
from bot.sheets.limits import MAX_FORMULA

AUTO: Final = "auto"
"""Shown for the reader's sake: the game works it out."""
FIXED: Final = "fixed"
"""Kept to the letter, even where it equals what the game would work out."""
COUNTER: Final = "counter"
"""A track with no maximum."""
RESTING: Final = ("no rest", "rests")
"""A track that a rest leaves alone, and one that it refills. This mark follows those above."""
ABSENT: Final = frozenset(("", "-", "--", "n/a", "na", "none"))

_MARK = re.compile(
    rf"(?= ?\()(?: ?\(({AUTO}|{FIXED}|{COUNTER})\))?(?: ?\(({'|'.join(RESTING)})\))?"
    r"(?: ?\(([0-9]{1,15}) short\))?$",
    re.IGNORECASE,
)
_OF = re.compile(r"([-+]?\d+) (?:out )?of (.+)", re.IGNORECASE)
_SLASH = re.compile(r"([-+]?\d+) ?/ ?(\d+)")
_NUMBER = re.compile(r"[-+]?(?:\d+|\d{1,3}(?: \d{3})+|(?=[.,]))(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DATE = re.compile(r"\d+([-/.])\d+\1\d+.*|\d+-(?:\d+|[^\W\d]{3})")
_REMARK = re.compile(r"([-+−]?\d+(?:[.,/]\d+)?)(\s?%|\s?\([^()]+\)|\s(?![dD][fF]$)[^\W\d]+\.?)")
_BRACKETED = re.compile(r"\([\d.,]+\)")

# A spreadsheet that expects another separator may start a cell in the middle of ours.
_STARTS_FORMULA = r"(?=['\" ]*[-=+@])"
_UNGUARDED = re.compile(rf"(^|[,;\t\r\n]){_STARTS_FORMULA}")
_GUARDED = re.compile(rf"(^|[,;\t\r\n])'{_STARTS_FORMULA}")


class Cell(Frozen, frozen=True):
    value: str
    maximum: str = ""
    mark: str = ""
    rests: int | None = None
    short: int = 0
    """A track's `SHORT`, which is the last mark: `(2 short)`."""


def read_cell(text: str) -> Cell:
    if len(text) > 2 * MAX_FORMULA:
        raise Refusal("A value has up to {most} characters.", most=MAX_FORMULA)
    text = " ".join(make_plain(text).split())
    mark, rests, short = "", None, 0
    if marked := _MARK.search(text):
        text, mark = text[: marked.start()], (marked[1] or "").lower()
        rests = RESTING.index(marked[2].lower()) if marked[2] else None
        short = int(marked[3] or 0)
    if track := _OF.fullmatch(text) or (mark != FIXED and _SLASH.fullmatch(text)):
        return Cell(track[1].removeprefix("+"), track[2], mark, rests, short)
    value = text if mark == FIXED else _plain_value(text.lstrip("=' "))
    return Cell(value, "", mark, rests, short)


def has_mark(text: str) -> bool:
    return bool(_MARK.search(text))


def split_remark(text: str) -> tuple[str, str]:
    """A number, and the unit or aside after it: `25 ft`, `16 (+3)`. Other text has no remark."""
    remarked = len(text) <= MAX_FORMULA and not _MARK.search(text) and _REMARK.fullmatch(text)
    return (remarked[1], remarked[2].strip()) if remarked else (text, "")


def _plain_value(text: str) -> str:
    if _GROUPED.fullmatch(text):
        whole, fraction = re.sub("[.,]", "", text), text.replace(",", ".") + "0"
        raise Refusal(
            "That could be read two ways. Write {whole:code} or {fraction:code}.",
            whole=whole,
            fraction=fraction,
        )
    if _DATE.fullmatch(text):
        raise Refusal("That looks like a date or a range. Write a track as `7 of 11`.")
    if _BRACKETED.fullmatch(text):
        raise Refusal("Brackets may mean a negative number. Write it with or without a minus sign.")
    if _NUMBER.fullmatch(text):
        number = f"{Decimal(text.replace(',', '.').replace(' ', '')):f}"
        return number.rstrip("0").rstrip(".") if "." in number else number
    return text


def is_number(text: str) -> bool:
    """A number or a track, however it is spelled."""
    if not text or len(text) > MAX_FORMULA:
        return False
    text = _MARK.sub("", make_plain(text))
    if track := _OF.fullmatch(text):
        return track[2].isdigit()
    return bool(text and (_NUMBER.fullmatch(text) or _SLASH.fullmatch(text)))


def guard(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    return text if WHOLE.fullmatch(text) else _UNGUARDED.sub(r"\1'", text)


def unguard(text: str) -> str:
    return _GUARDED.sub(r"\1", text) if "'" in text else text
