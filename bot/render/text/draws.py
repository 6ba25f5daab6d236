"""What tables and decks gave, as chat shows it."""

from collections.abc import Iterator, Sequence

from bot.core.markup import code, escape, escape_comment, numeral
from bot.render.wording import plain, tr_plural
from bot.rules.tables.table import Draw, Drawn, Thrown

_LONGEST_IN_BOLD = 100
_LONGEST_IN_A_RUN = 25
"""Cards that are all this short share a line."""
_MOST_INNER_SHOWN = 10


def _thrown_text(thrown: Thrown) -> str:
    text = code(thrown.dice)
    if thrown.table:
        text = f"{escape(thrown.table)} {text}"
    if thrown.faces:
        text += f" [{', '.join(map(numeral, thrown.faces))}]"
    return text if thrown.faces == (thrown.total,) else f"{text} = {numeral(thrown.total)}"


def _inner_text(drawn: Drawn) -> str:
    shown = [_thrown_text(each) for each in drawn.inner[:_MOST_INNER_SHOWN]]
    return "-# " + " · ".join(shown + ["…"] * (len(drawn.inner) > len(shown)))


def _lines(draw: Draw, working: bool) -> Iterator[str]:
    texts = [plain(each.text) for each in draw.drawn]
    longest = max(map(len, texts))
    bold = "**" if longest <= _LONGEST_IN_BOLD else ""
    shown = [f"{bold}{escape_comment(text)}{bold}" for text in texts]
    is_deck = draw.cards_left is not None
    if is_deck and longest <= _LONGEST_IN_A_RUN and not any(each.inner for each in draw.drawn):
        yield " · ".join(shown)
    else:
        for drawn, text in zip(draw.drawn, shown, strict=True):
            if drawn.thrown is None:
                yield f"- {text}" if len(shown) > 1 else text
            elif working:
                yield f"{_thrown_text(drawn.thrown)} → {text}"
            else:
                yield f"{numeral(drawn.thrown.total)} → {text}"
            if working and drawn.inner:
                yield _inner_text(drawn)
    if draw.cards_left is not None:
        yield "-# " + tr_plural("{count} card left", "{count} cards left", draw.cards_left)


def draws_text(draws: Sequence[Draw], opening: str, *, working: bool) -> str:
    """Word draws after `opening`. If that is one line, such as a name, the first title joins it."""
    lines = [opening]
    previous = None
    for draw in draws:
        title = " · ".join(filter(None, (escape(draw.name), escape_comment(draw.comment))))
        if previous is None and "\n" not in opening:
            lines[0] += f" · {title}"
        elif title != previous:
            lines.append(f"*{title}*")
        previous = title
        lines += _lines(draw, working)
    return "\n".join(lines)
