"""The working of one side: every die, and the arithmetic between them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import assert_never

from bot.core.markup import MINUS, escape, numeral, typeset
from bot.dice.arithmetic import decimal
from bot.dice.rolling.results import (
    ADDED,
    DOUBLE_HIT,
    DROPPED,
    EXPLODED,
    HIT,
    MISS,
    REROLLED,
    SUBTRACTED,
    Throw,
)
from bot.dice.schemes.scheme import Addend, Shown
from bot.dice.tree import (
    Call,
    Choice,
    Dice,
    Group,
    Labelled,
    Named,
    Negate,
    Node,
    Number,
    OpenDie,
    Product,
    Sum,
)
from bot.render.text.looks import look
from bot.render.wording import tr, tr_term

THROW = "\0"
"""Where a throw goes in a layout. No text that has been escaped can hold it."""
STRUCK = "\2"
"""Follows a THROW that is inside a strike-through, and so must bring none of its own."""
_NEVER = repeat(False)
_OPERATORS = {"*": " × ", "/": " ÷ "}
_SUFFIXES = ((EXPLODED, "!"), (HIT, "✓"), (DOUBLE_HIT, "✓✓"), (MISS, "✗"))
_JOIN = "\1"


def throw_text(throw: Throw, struck: bool = False) -> str:
    """One term's dice. `struck` is for inside a strike-through, where none of them counts."""
    pictures = look().pictures
    if pictures and (drawn := pictures.get((throw.low, throw.high))) and _can_be_drawn(throw):
        return _pictured(throw, drawn[struck], drawn[True])
    if throw.marks is None:
        if len(throw.faces) == 1:
            return f"[{numeral(throw.faces[0])}]"
        return f"[{', '.join(map(numeral, throw.faces))}]"
    faces: Sequence[int | str] = throw.faces
    if throw.listed:
        listed = [throw.listed[place - 1] for place in throw.faces]
        faces = [escape(face.label) if face.label else face.value for face in listed]
    shown = [*map(_face_text, faces, throw.marks)]
    for at, value in throw.counted_as.items() if throw.counted_as else ():
        shown[at] = _face_text(faces[at], throw.marks[at], value)
    text = ", ".join(shown).replace(", " + _JOIN, "")
    return f"[{text.replace('~~' if struck else '~~~~', '')}]"


def _can_be_drawn(throw: Throw) -> bool:
    return bool(throw.faces) and not throw.listed


def _pictured(throw: Throw, kept: Mapping[int, str], dropped: Mapping[int, str]) -> str:
    """A picture shows by itself that it was dropped. Its other marks are those of the text."""
    if throw.marks is None:
        return " ".join(map(kept.__getitem__, throw.faces))
    shown, counted_as = [], throw.counted_as or {}
    for at, (face, marks) in enumerate(zip(throw.faces, throw.marks, strict=True)):
        picture = (dropped if marks & (DROPPED | REROLLED) else kept)[face]
        shown.append(_face_text(picture, marks, counted_as.get(at)))
    return " ".join(shown).replace(" " + _JOIN, "").replace("~~", "")


@lru_cache(maxsize=4096)
def _face_text(face: int | str, marks: int, counted_as: int | None = None) -> str:
    text = face if isinstance(face, str) else numeral(face)
    text += "" if counted_as is None else f"→{numeral(counted_as)}"
    text += "".join(suffix for mark, suffix in _SUFFIXES if marks & mark)
    sign = "+" if marks & ADDED else MINUS if marks & SUBTRACTED else ""
    text = f"~~{sign}{text}~~" if marks & (DROPPED | REROLLED) else sign + text
    return _JOIN * bool(sign) + text + "↻" * bool(marks & REROLLED)


def layout(node: Node, dropped: Iterator[bool] = _NEVER) -> str:
    """The working with a THROW for each throw, in the order that they were made.

    `dropped` says of each option in braces, in the order that they finish, whether it was.
    """
    if type(node) is Dice:
        return f"{layout(node.counted_by, dropped)} → {THROW}" if node.counted_by else THROW
    if type(node) is Number:
        if node.denominator == 1:
            return numeral(node.numerator)
        return typeset(decimal(node.value, places=4))
    if type(node) is Sum:
        text = layout(node.terms[0], dropped)
        for term in node.terms[1:]:
            part = layout(term, dropped)
            text += f" {MINUS} {part[1:]}" if part[0] == MINUS else f" + {part}"
        return text
    if type(node) is Named:
        return _named(node, layout(node.inner, dropped))
    if type(node) is Negate:
        inner = layout(node.inner, dropped)
        return inner[1:] if inner[0] == MINUS else MINUS + inner
    if type(node) is Product:
        text = layout(node.factors[0], dropped)
        for at, operator in enumerate(node.operators, 1):
            text += _OPERATORS[operator] + layout(node.factors[at], dropped)
        return text
    if type(node) is Group:
        return f"({layout(node.inner, dropped)})"
    if type(node) is Labelled:
        return f"{layout(node.inner, dropped)} {escape(tr_term(node.label))}"
    if type(node) is Call:
        return f"{node.function}({', '.join([layout(each, dropped) for each in node.arguments])})"
    if type(node) is Choice:
        options = [layout(option, dropped) for option in node.options]
        return "{" + ", ".join([_struck(each) if next(dropped) else each for each in options]) + "}"
    if type(node) is OpenDie:
        return THROW
    assert_never(node)


def _struck(option: str) -> str:
    """Strike an option through once, since Discord cannot nest strike-throughs."""
    plain = option.replace("~~", "").replace(STRUCK, "")
    return f"~~{plain.replace(THROW, THROW + STRUCK)}~~"


def _named(node: Named, inner: str) -> str:
    if node.role == "dice":
        return f"[{inner}]" if type(node.inner) is Number else f"({inner})"
    if not isinstance(node.inner, Number | Dice):
        inner = f"({inner})"
    name = tr("{name} (unset)", name=node.name) if node.unset else escape(node.name)
    return f"{inner} {name}"


_JOINERS = {"+": " + ", "-": f" {MINUS} ", ",": " "}


def addends_text(addends: Sequence[Addend], given: Mapping[str, int]) -> str:
    """What a game's roll adds by itself, unless that is 0."""
    text = ""
    for each in addends:
        if amount := each.times * given.get(each.fact, 1):
            text += f" {'+' if amount > 0 else MINUS} {abs(amount)}"
            text += each.label and f" {escape(each.label)}"
    return text


def pools_text(
    parts: Sequence[Shown], throws: Sequence[Throw], value: str = "", struck: bool = False
) -> str:
    """Set out a scheme's pools, and its value if that is added. Empty pools are left out."""
    text = ""
    for part in parts:
        joiner = _JOINERS[part.joiner]
        if part.pool is None:
            is_negative = value[:1] == MINUS and part.joiner == "+"
            text += f" {MINUS} {value[1:]}" if is_negative else value and joiner + value
        elif throws[part.pool].faces:
            thrown = throw_text(throws[part.pool], struck)
            # Pictures have no brackets, but side by side a label must show which dice it covers.
            if part.label and text and part.joiner == "," and thrown[0] != "[":
                thrown = f"[{thrown}]"
            text += (joiner if text or part.joiner == "-" else " ") + thrown
            text += part.label and f" {escape(tr_term(part.label))}"
    return text
