"""A mistake in a game file, and the line that it is on."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from bot.core.message import Message
from bot.core.refusal import Refusal

Path: TypeAlias = tuple[str | int, ...]
"""The keys and places that lead to a value of the file."""

_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)


class Fault(Refusal):
    def __init__(self, message: Message, path: Path) -> None:
        super().__init__(message)
        self.path = path


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    """Put these keys in front of the path of any refusal inside."""
    try:
        yield
    except Refusal as refusal:
        inner = refusal.path if isinstance(refusal, Fault) else ()
        raise Fault(refusal.message, (*path, *inner)) from None


def line_of(text: str, path: Path) -> int:
    """Find each key after the one before it, since TOML's readers keep no positions."""
    text = _COMMENT.sub("", text)
    place = 0
    for step in path:
        if isinstance(step, int):
            place = _nth_table(text, place, step)
            continue
        key = re.escape(step)
        pattern = re.compile(
            rf"""(?:^|[\[{{,.])[ \t]*["']?({key})["']?[ \t]*[=.\]]""", re.MULTILINE
        )
        if found := pattern.search(text, place):
            place = found.end(1)
    return text.count("\n", 0, place) + 1


def _nth_table(text: str, place: int, index: int) -> int:
    """Where a list's table begins, whether the list is in braces or under repeated headings."""
    line = text[text.rfind("\n", 0, place) + 1 : place]
    if line.lstrip().startswith("[["):
        starts = [
            place,
            *(found.end() for found in re.compile(re.escape(line)).finditer(text, place)),
        ]
    elif re.compile(r"""["' =]*\[\s*\{""").match(text, place):
        starts = [found.start() for found in re.compile(r"\{").finditer(text, place)]
    else:
        return place
    return starts[min(index, len(starts) - 1)]
