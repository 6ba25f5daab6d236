"""The range of totals that opens an outcome or a table's row: `7-9`, `10+`, `<=6`."""

import re

from bot.dice.notation.as_typed.comparisons import COMPARISONS, span_of
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.tree import UNBOUNDED, Span

_WHOLE = r"-?[0-9]{1,15}"
_RANGE = re.compile(
    rf"(?:(?P<comparison>[<>]=?|=[<>]?) *(?P<edge>{_WHOLE})"
    rf"|(?P<low>{_WHOLE})"
    rf"(?: *(?:-|\.\.|to) *(?P<high>{_WHOLE})"
    r"|(?P<upwards> ?\+| or (?:more|higher|over|above))"
    r"|(?P<downwards>-| or (?:less|lower|under|below)))?)"
    r"(?: *[:=.)] *(?![0-9])| +|$)",
    re.IGNORECASE,
)


def leading_range(text: str) -> tuple[Span, int] | None:
    """The range that a tidy text opens with, lowest first, and where the rest begins."""
    found = _RANGE.match(make_plain(text))
    if found is None:
        return None
    if found["comparison"]:
        return span_of(COMPARISONS[found["comparison"]], int(found["edge"])), found.end()
    low = int(found["low"])
    high = UNBOUNDED if found["upwards"] else int(found["high"] or low)
    low = -UNBOUNDED if found["downwards"] else low
    return (min(low, high), max(low, high)), found.end()
