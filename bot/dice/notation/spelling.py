"""The neutral tree written back as notation that reads as the same roll."""

import re
from typing import assert_never

from bot.dice.arithmetic import decimal
from bot.dice.tree import (
    Call,
    Check,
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

_EXACT_PLACES = 100
_BARE_NAME = re.compile(r"[^\W\d_]+( [^\W\d_]+| \d+)*( \([^\W\d_][\w ]*\))?")
KEYWORD = re.compile(
    r"\b(stress(ed)?|calm|unstressed|aspect|df|vs|versus|dc|(dis)?adv(antage)?|dis|critonly"
    r"|take ?7)\b",
    re.IGNORECASE,
)


def spell(node: Node) -> str:
    """Write a node as notation."""
    if type(node) is Dice:
        if node.counted_by:
            return spell(node.counted_by) + node.suffix
        return node.suffix if node.count == 1 else f"{node.count}{node.suffix}"
    if type(node) is Number:
        return str(node.numerator) if node.denominator == 1 else decimal(node.value, _EXACT_PLACES)
    if type(node) is Sum:
        text = ""
        for term in node.terms:
            part = spell(term)
            text += signed(part) if text else part
        return text
    if type(node) is Named:
        return node.spelling
    if type(node) is Negate:
        return "-" + spell(node.inner)
    if type(node) is Product:
        text = spell(node.factors[0])
        for at, operator in enumerate(node.operators, 1):
            text += operator + spell(node.factors[at])
        return text
    if type(node) is Group:
        return f"({spell(node.inner)})"
    if type(node) is Labelled:
        return f"{spell(node.inner)}[{node.label}]"
    if type(node) is Call:
        return f"{node.function}({', '.join(map(spell, node.arguments))})"
    if type(node) is Choice:
        return f"{{{', '.join(map(spell, node.options))}}}{node.suffix}"
    if type(node) is OpenDie:
        return f"d{node.high - node.low + 1}"
    assert_never(node)


def signed(text: str) -> str:
    return text if text[0] == "-" else "+" + text


def spell_name(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) and not KEYWORD.search(name) else f'"{name}"'


def reading(check: Check) -> str:
    """Write the whole roll as notation, with its target."""
    if check.right is None or check.implied:
        return check.left.reading
    plain = check.contest or (check.comparison == ">=" and not check.right.dice)
    return f"{check.left.reading} vs {'' if plain else check.comparison}{check.right.reading}"
