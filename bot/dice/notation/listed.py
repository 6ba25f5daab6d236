"""Dice whose faces are listed: `d{0, 0, 1, 2}`, `d{skull, shield, blank}`, `d{1..66}`."""

import re

from bot.core.markup import one_line
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.tree import Dice, Face, Span

MAX_FACES = 200
MAX_WORD = 30
_WHOLE = re.compile(r"[-+]?[0-9]+")
_RUN = re.compile(r"(-?[0-9]+) *(?:\.\.\.?|…|-|to) *(-?[0-9]+)")
_THOUSANDS = re.compile(r"[0-9],[0-9]{3}\b")
_ARITHMETIC = re.compile(r"[-+*/.,()\d ]*\d[-+*/.,()\d ]*|\d*d\d+")


def listed_die(typed: str) -> Dice:
    """One die from its braces. A single run of numbers is an ordinary die from first to last."""
    if ", " in typed and _THOUSANDS.search(typed):
        raise Refusal("Commas part a die's faces, so write a thousand as `1000`.")
    parts = [one_line(part) for part in re.split("[,，]", typed[1:-1].rstrip(", "))]
    if "" in parts:
        raise Refusal("A face is missing. For one with nothing on it, write `0` or `blank`.")
    if {"+", "-"} <= set(map(make_plain, parts)):
        raise Refusal("For Fate dice write `4dF`, or give the faces as `-1, 0, 1`.")
    spellings = {part.casefold(): part for part in reversed(parts)}
    parts = [spellings[part.casefold()] for part in parts]
    if len(parts) == 1 and (run := _run(parts[0])):
        return Dice(1, *run, f"d{{{run[0]}..{run[1]}}}")
    faces: list[Face] = []
    for part in parts:
        run = _run(part)
        faces += map(Face, range(run[0], run[1] + 1)[: MAX_FACES + 1]) if run else [_face(part)]
        if len(faces) > MAX_FACES:
            raise Refusal("A die may list up to {most} faces.", most=MAX_FACES)
    if len(faces) < 2:
        raise Refusal("List a die's faces with commas between them, as in `d{0, 1, 1, 2}`.")
    return Dice(1, 1, len(faces), f"d{{{','.join(parts)}}}", listed=tuple(faces))


def value_span(dice: Dice) -> Span:
    """The least and the most that a face is worth."""
    values = [face.value for face in dice.listed]
    return (min(values), max(values)) if values else (dice.low, dice.high)


def _number(text: str) -> int:
    if len(text) > 8 or abs(int(text)) > limits.MAX_SIDES // 2:
        raise Refusal("A listed face may be up to {most:,}.", most=limits.MAX_SIDES // 2)
    return int(text)


def _run(part: str) -> Span | None:
    found = _RUN.fullmatch(make_plain(part))
    if found is None:
        return None
    low, high = sorted(map(_number, found.groups()))
    return low, high


def _face(part: str) -> Face:
    plain = make_plain(part)
    if _WHOLE.fullmatch(plain):
        return Face(_number(plain))
    if _ARITHMETIC.fullmatch(plain) or len(part) > MAX_WORD:
        raise Refusal(
            "{typed:code40} cannot be a face. Each is a whole number, or a word of up to {most} "
            "letters such as `blank`.",
            typed=part,
            most=MAX_WORD,
        )
    return Face(0, (part,), part)
