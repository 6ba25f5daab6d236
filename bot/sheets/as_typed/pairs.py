"""Reading a line of names and values as people type it: `STR 3, agi=2; First Aid: 4 sword6`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain, shadow
from bot.sheets import limits

MAX_LINE = 20_000
_BREAK = re.compile(r'"[^"\n]*"|[][(){},;|\n]')
_DECIMAL_COMMA = re.compile(r"\d,\d+(?= *($|[,;|\n])| +[^\W\d]{2})")
_QUOTED = re.compile(r'"([^"]+)"')
# Words, the first of which may start with digits (`2H Sword`), then a subject in brackets.
_NAME = re.compile(
    r"(?:\d+(?![dD]\d))?[^\W\d_]"
    r"(?:[^\d:=+(\[\"-]|-(?=[^\W\d]))*?"
    r"(?: *\([^\W\d][^()+*/]*\))?"
    r"(?= *(?:$|[:=+(\[]|-(?![^\W\d])|\.?\d|(?<= )[dD](?:\d|%)))(?! *\([^\W\d][^()+*/]*\))"
)
# Digits end a name where a value follows them: `Slots1 4/4`, `Slots 1: 4`.
_NUMBERED = re.compile(r"\d+(?= +\d+(?:d\d|\b)| *[:=])| +\d+(?= *(?:=|: ))")
_STAT = re.compile(r" *\[([^\[\]]+)\]")
_SEPARATOR = re.compile(r" *([:=]?) *")
_NUMBER = re.compile(
    r"([-+]?(?:\d+(?:\.\d+)?|\.\d+))(?:(?: */ *| +of +)(\d+))?"
    r"\.?(?:$| +(?:and +|& +)?(?=\"|\d*[^\W\d_])(?!\d*d ?\d|of ))",
    re.IGNORECASE,
)
_OPENING = re.compile(r"(?:[-*•] +|and +(?=[^\W\d]))?")
_LOOSE_SIGN = re.compile(r" +- +(\d+)")


class Pair(Frozen, frozen=True):
    name: str
    value: str
    """A number or a formula; empty after a name that stands alone."""
    maximum: str = ""
    """The 12 of `7/12`."""
    stat: str = ""
    """The AGI of `Perform (Dance) [AGI] 2`."""
    quoted: bool = False
    signed: bool = False
    """The number was typed with a sign, so it may be meant as a change."""
    separator: str = ""
    """The `:` or `=` before the value, if there was one."""

    @property
    def meaning(self) -> tuple[str, str, str]:
        """What it gives its name, however that was spelled."""
        return self.value, self.maximum, self.stat


def read_pairs(
    line: str, known_end: Callable[[str, int], int | None] = lambda text, start: None
) -> list[Pair]:
    """Read a line of values. `known_end` finds names already in use, which may hold digits."""
    if len(line) > MAX_LINE:
        raise Refusal("That is too long: values may take up to {most:,} characters.", most=MAX_LINE)
    found = (pair for piece in _pieces(line) for pair in _pairs_in(piece, known_end))
    pairs = list(islice(found, limits.MAX_ENTRIES + 1))
    if len(pairs) > limits.MAX_ENTRIES:
        raise Refusal(
            "That is more than the {most} values that a sheet holds.", most=limits.MAX_ENTRIES
        )
    return pairs


def _pieces(line: str) -> Iterator[str]:
    line = "\n".join(map(make_plain, line.splitlines()))
    depth = start = 0
    for mark in _BREAK.finditer(line):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] in ")]}":
            depth = max(0, depth - 1)
        elif mark[0] == "\n" or (depth == 0 and len(mark[0]) == 1):
            if mark.start() and (number := _DECIMAL_COMMA.match(line, mark.start() - 1)):
                typed = line[start : number.end()].strip()
                raise Refusal(
                    "{typed:code} could be one number or two. Write decimals with a point, and "
                    "thousands with nothing.",
                    typed=typed,
                )
            yield _bare(line[start : mark.start()])
            depth, start = 0, mark.end()
    yield _bare(line[start:])


def _bare(piece: str) -> str:
    """Strip the bullet or the `and` of a list from one of its items."""
    return _OPENING.sub("", piece.strip(), count=1)


def _pairs_in(piece: str, known_end: Callable[[str, int], int | None]) -> Iterator[Pair]:
    shadowed = shadow(piece)
    at = 0
    while at < len(piece):
        quoted = _QUOTED.match(piece, at)
        typed = quoted or _NAME.match(piece, at, at + 4 * limits.MAX_NAME)
        end = typed.end() if typed else at
        if typed and not quoted and (numbered := _NUMBERED.match(piece, end)):
            end = numbered.end()
        known = None if quoted else known_end(shadowed, at)
        # `Sword 2` sets Sword to 2, unless more follows and a `Sword 2` is already known.
        if known and known > end and re.match(r" *[:=]| +[-+]?\d", piece[known:]):
            end = known
        if end == at:
            raise Refusal(
                "I can't read {typed:code30}. Put each name before its value: `STR 3, First Aid "
                "4`.",
                typed=piece[at:],
            )
        name = " ".join((quoted[1] if quoted else piece[at:end]).split())
        if loose := _LOOSE_SIGN.match(piece, end):
            raise Refusal(
                "That dash may or may not be a minus sign. Write {plus:code} or {minus:code}.",
                plus=f"{name} {loose[1]}",
                minus=f"{name} -{loose[1]}",
            )
        stat = _STAT.match(piece, end)
        separator = _SEPARATOR.match(piece, stat.end() if stat else end)
        assert separator is not None
        number = _NUMBER.match(piece, separator.end())
        value, maximum = number.groups("") if number else (piece[separator.end() :], "")
        stat_name = stat[1].strip() if stat else ""
        signed = bool(number) and value[0] in "+-"
        value = value.removeprefix("+")
        yield Pair(name, value, maximum, stat_name, bool(quoted), signed, separator[1])
        at = number.end() if number else len(piece)
