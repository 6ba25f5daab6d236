"""Tables and decks themselves: their rows, their lists, and the cards that are out."""

from collections.abc import Iterable, Iterator

from bot.core.markup import code, escape_comment, shorten_comment
from bot.core.message import Message, Text, plural
from bot.play.tables.decks import DeckView
from bot.render.wording import plain, tr, tr_plural
from bot.rules.tables.table import Row, Table, span_text
from bot.store.tables import Heading

_ROWS_PREVIEWED = 6
_LONGEST_PREVIEW = 60


def _size(table: Table) -> Message:
    return plural(
        "{count:,} row on {dice:code}", "{count:,} rows on {dice:code}", len(table.rows),
        dice=table.dice,
    )  # fmt: skip


def _row_text(row: Row, room: int = 1_000) -> str:
    return f"{code(span_text(row.totals))} {escape_comment(shorten_comment(row.text, room))}"


def saved_lines(table: Table, *, replaced: bool) -> Iterator[str]:
    """Say how the rows were read, with the first few and the last."""
    yield tr(
        "Replaced **{name}**: {size}." if replaced else "Saved **{name}**: {size}.",
        name=table.name,
        size=_size(table),
    )
    rows = [_row_text(row, _LONGEST_PREVIEW) for row in table.rows[: _ROWS_PREVIEWED + 1]]
    if len(rows) > _ROWS_PREVIEWED:
        rows[_ROWS_PREVIEWED - 2 :] = ["…", _row_text(table.rows[-1], _LONGEST_PREVIEW)]
    yield from rows
    yield tr("Roll it with `/table roll` or {inline:code}.", inline=f"[[table {table.name}]]")


def table_heading(table: Table) -> str:
    return tr("**{name}** · {size}", name=table.name, size=_size(table))


def row_lines(table: Table) -> Iterator[str]:
    return map(_row_text, table.rows)


def listed_lines(found: Iterable[Heading | Table]) -> Iterator[str]:
    for each in found:
        if isinstance(each, Table):
            yield tr("- **{name}** · from the game", name=each.name)
        else:
            yield tr("- **{name}** · by {maker:user}", name=each.name, maker=each.owner)


def deck_heading(deck: DeckView) -> str:
    return tr_plural(
        "**{name}** · {left} of {count} card left",
        "**{name}** · {left} of {count} cards left",
        deck.size,
        name=deck.name,
        left=deck.left,
    )


def _cards(cards: Iterable[Text]) -> Iterator[str]:
    return (f"- {escape_comment(shorten_comment(plain(card), 200))}" for card in cards)


def deck_lines(deck: DeckView) -> Iterator[str]:
    if deck.in_secret:
        yield tr("**Drawn in secret**")
        yield from _cards(deck.in_secret)
    if deck.face_up:
        yield tr("**Drawn face up**")
        yield from _cards(deck.face_up)
    if deck.unseen:
        yield tr_plural(
            "-# {count} card is out that you cannot see here.",
            "-# {count} cards are out that you cannot see here.",
            deck.unseen,
        )
