"""What chat adds to a roll's text: a sign for its verdict, and pictures for its dice.

Outside `for_chat` and `signed` a roll is plain text, as the command line and exports need.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from bot.core.frozen import Frozen
from bot.dice.rolling.results import Result

if TYPE_CHECKING:  # `bot.roll` should not load the database's modules.
    from bot.play.context import Context, Pictures

T = TypeVar("T")
S = TypeVar("S")
MOST_PICTURES = 20
"""In one message. With more dice than this, all of them are text."""


class Look(Frozen, frozen=True):
    signs: bool
    pictures: Pictures
    equals: str = "=\u00a0"
    """Before a total. In chat it keeps the total from being alone on the next line."""


_NO_PICTURES: Pictures = {}
_PLAIN, _SIGNED = Look(False, _NO_PICTURES, "= "), Look(True, _NO_PICTURES)
_look = ContextVar("look", default=_PLAIN)
look = _look.get


def _worded(chosen: Look, word: Callable[[], T]) -> T:
    token = _look.set(chosen)
    try:
        return word()
    finally:
        _look.reset(token)


def signed(word: Callable[[], T]) -> T:
    """Word rolls with the signs of their verdicts."""
    return _worded(_SIGNED, word)


def for_chat(
    context: Context, results: Iterable[Result], word: Callable[[], tuple[T, S]]
) -> tuple[T, S]:
    """Word these rolls with signs, and with pictures unless those would cost any of the text.

    `word` gives what is shown, and something true if it had to shed detail to fit.
    The results must be veiled already, or the choice would tell how many dice are hidden.
    """
    pictures = context.services.pictures
    if pictures and context.here.get("dice") != "text" and _are_few(results):
        pictured = _worded(Look(True, pictures), word)
        if not pictured[1]:
            return pictured
    return signed(word)


def _are_few(results: Iterable[Result]) -> bool:
    count = 0
    for result in results:
        for side in (result.left, result.right):
            for throw in side.throws() if side else ():
                count += len(throw.faces)
        if count > MOST_PICTURES:
            return False
    return True
