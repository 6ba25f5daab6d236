"""The working of one side: every die, and the arithmetic between them."""

from functools import lru_cache

from bot.dice.arithmetic import decimal
from bot.dice.results import (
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
from bot.markup import escape

MINUS = "−"
THROW = "\0"
"""Where a throw goes in a layout. No text that has been escaped can hold it."""
_OPERATORS = {"*": " × ", "/": " ÷ "}
_SUFFIXES = ((EXPLODED, "!"), (HIT, "✓"), (DOUBLE_HIT, "✓✓"), (MISS, "✗"))
_JOIN = "\1"


class _Numerals(dict[int, str]):
    def __missing__(self, number: int) -> str:
        return str(number).replace("-", MINUS)


numeral = _Numerals({number: str(number) for number in range(1001)}).__getitem__


def throw_text(throw: Throw) -> str:
    if throw.marks is None:
        return ", ".join(map(numeral, throw.faces))
    shown = [*map(_face_text, throw.faces, throw.marks)]
    for at, value in (throw.counted_as or {}).items():
        shown[at] = _face_text(throw.faces[at], throw.marks[at], value)
    return ", ".join(shown).replace(", " + _JOIN, "").replace("~~~~", "")


@lru_cache(maxsize=4096)
def _face_text(face: int, marks: int, counted_as: int | None = None) -> str:
    text = numeral(face) if counted_as is None else f"{numeral(face)}→{numeral(counted_as)}"
    text += "".join(suffix for mark, suffix in _SUFFIXES if marks & mark)
    sign = "+" if marks & ADDED else MINUS if marks & SUBTRACTED else ""
    text = f"~~{sign}{text}~~" if marks & (DROPPED | REROLLED) else sign + text
    return _JOIN * bool(sign) + text + "↻" * bool(marks & REROLLED)


def layout(node: Node, dropped: tuple[int, ...] = ()) -> str:
    """The working with a THROW for each throw, in the order that they were made."""
    return _Layout(dropped).of(node)


class _Layout:
    def __init__(self, dropped: tuple[int, ...]) -> None:
        self._dropped = dropped
        self._options = 0

    def of(self, node: Node) -> str:
        if type(node) is Dice:
            return f"{self.of(node.counted_by)} → [{THROW}]" if node.counted_by else f"[{THROW}]"
        if type(node) is Number:
            if node.denominator == 1:
                return numeral(node.numerator)
            return decimal(node.value, places=4).replace("-", MINUS)
        match node:
            case Sum():
                text = self.of(node.terms[0])
                for term in node.terms[1:]:
                    part = self.of(term)
                    text += f" {MINUS} {part[1:]}" if part[0] == MINUS else f" + {part}"
                return text
            case OpenDie():
                return f"[{THROW}]"
            case Named():
                return self._named(node)
            case Negate():
                inner = self.of(node.inner)
                return inner[1:] if inner[0] == MINUS else MINUS + inner
            case Product():
                operators = ["", *map(_OPERATORS.__getitem__, node.operators)]
                return "".join(map(str.__add__, operators, map(self.of, node.factors)))
            case Call():
                return f"{node.function}({', '.join(map(self.of, node.arguments))})"
            case Choice():
                options = [self.of(option) for option in node.options]
                return "{" + ", ".join(map(self._option, options)) + "}"
            case Group():
                return f"({self.of(node.inner)})"
        assert isinstance(node, Labelled)
        return f"{self.of(node.inner)} {escape(node.label)}"

    def _named(self, node: Named) -> str:
        inner = self.of(node.inner)
        if node.role == "dice":
            return f"[{inner}]"
        if not isinstance(node.inner, Number | Dice):
            inner = f"({inner})"
        return f"{inner} {escape(node.name)}" + " (unset)" * node.unset

    def _option(self, text: str) -> str:
        self._options += 1
        return f"~~{text}~~" if self._options - 1 in self._dropped else text
