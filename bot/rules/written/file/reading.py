"""Reading a game file, which is untrusted. A mistake is refused with its line and a fix."""

import re
import tomllib
from typing import Any

import msgspec

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.rules.catalogue import Catalogue
from bot.rules.written.file.faults import Fault, line_of
from bot.rules.written.file.misfits import misfit
from bot.rules.written.file.shape import MAX_BYTES, GameFile
from bot.rules.written.file.trying import try_out
from bot.rules.written.game import WrittenGame

_WHERE = re.compile(r"\(at line ([0-9]+), column [0-9]+\)")
_TOO_DEEP = re.compile(
    r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){12}""",
    re.MULTILINE,
)
_ADVICE = [
    (re.compile(pattern), advice)
    for pattern, advice in (
        ("[“”‘’„]", msg('Use straight quotation marks: `"`.')),
        ("^Cannot", msg("That key or heading is given twice.")),
        (
            "^Expected '='",
            msg('Write `key = "text"`, with quotation marks around a key of several words.'),
        ),
        (
            "^Unclosed",
            msg(
                "A comma or a closing bracket is missing here or on the line above. What is in "
                "braces stays on one line."
            ),
        ),
        ("", msg('Text and formulas go in quotation marks, as in `roll = "2d6+value"`.')),
    )
]
_SHAPE = msgspec.inspect.type_info(GameFile)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("A game file may have up to {most:,} bytes.", most=MAX_BYTES)


def text_of(data: bytes) -> str:
    """TOML is always UTF-8. Some editors put a byte-order mark in front."""
    check_size(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeError:
        raise Refusal("I can't read that as text. Save it as plain text, in UTF-8.") from None


def read_game(text: str, others: Catalogue) -> WrittenGame:
    """Check all of a file, against the games that it will be played beside."""
    try:
        return checked_game(text, others)
    except Fault as fault:
        line = line_of(text, fault.path)
        raise Refusal("Line {line}: {why}", line=line, why=fault.message) from None


def checked_game(text: str, others: Catalogue) -> WrittenGame:
    """As `read_game`, but a mistake is a `Fault`, with its keys in place of its line."""
    game = _unchecked(text)
    try_out(game, others)
    return game


def load_game(text: str) -> WrittenGame:
    """Make ready a file that `read_game` once passed, so that playing it is never slow."""
    game = _unchecked(text)
    _ = game.declared, game.rolls, game.tables, game.rules.names
    return game


def _unchecked(text: str) -> WrittenGame:
    check_size(len(text.encode(errors="replace")))
    file = _converted(_toml(text))
    return WrittenGame(file.key.lower(), lambda: (text, file), is_ours=False)


def _toml(text: str) -> dict[str, Any]:
    # The reader takes time by the square of a key's parts, and recurses into lists.
    if deep := _TOO_DEEP.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise Refusal("Line {line}: that nests more deeply than a game file can.", line=line)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refusal("That nests more deeply than a game file can.") from None
    except ValueError as error:
        where = _WHERE.search(str(error))
        line = int(where[1]) if where else text.rstrip().count("\n") + 1
        typed = text.split("\n")[line - 1].strip()
        advice = next(advice for pattern, advice in _ADVICE if pattern.search(f"{error}\n{typed}"))
        raise Refusal(
            "Line {line}: I can't read {typed:code60}. {advice}",
            line=line,
            typed=typed,
            advice=advice,
        ) from None


def _converted(data: dict[str, Any]) -> GameFile:
    try:
        return msgspec.convert(data, GameFile)
    except msgspec.ValidationError:
        raise misfit(data, _SHAPE, ()) or Fault(msg("That is not a game file."), ()) from None
