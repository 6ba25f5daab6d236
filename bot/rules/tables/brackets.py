"""What a row holds in `[[…]]`: dice, or another table to roll on."""

import re

from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.tree import Side
from bot.odds.reach import reach_of
from bot.rules.tables.dice import side_of
from bot.rules.tables.limits import MAX_COUNT
from bot.sheets.changing.validation import check_name

_BRACKETS = re.compile(r"\[\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\]")
_CALL = re.compile(r"(?:(\S+?) ?[x×#] ?)?table[: ] *(.+)", re.IGNORECASE)


class Inner(Frozen, frozen=True):
    """A roll on another table."""

    name: str
    times: Side | None = None
    """A number or dice. Without it, the table is rolled once."""

    @property
    def most_times(self) -> int:
        return reach_of(self.times)[1] if self.times else 1


def pieces_of(row: str) -> list[str | Side | Inner]:
    """Split a row into its plain text, its dice and its tables, in order."""
    parts = _BRACKETS.split(row)
    if any("[[" in text for text in parts[::2]):
        raise Refusal("Each `[[` needs its own `]]`, with dice or a table between them.")
    return [_inside(part.strip()) if at % 2 else part for at, part in enumerate(parts)]


def _inside(text: str) -> Side | Inner:
    call = _CALL.fullmatch(text)
    if call is None:
        return side_of(text)
    inner = Inner(tidy_name(call[2]), side_of(call[1]) if call[1] else None)
    check_table_name(inner.name)
    if inner.most_times > MAX_COUNT:
        raise Refusal("A row can roll another table up to {most} times.", most=MAX_COUNT)
    return inner


def check_table_name(name: str) -> None:
    """Refuse a name that could not be stored, or typed inside `[[table …]]`."""
    check_name(name)
    if re.search(r"[\[\];#`|]|<[@:]", make_plain(name) + name):
        raise Refusal(
            "{name:code} cannot be a name: leave out square brackets, backticks, mentions, `;`, "
            "`|` and `#`.",
            name=name,
        )
