"""Decks of cards. Each card is picked as it is drawn, so there is no order to peek at."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from bot.core.frozen import Frozen
from bot.core.message import Message, Text, declared, msg
from bot.core.refusal import Refusal
from bot.dice.rolling.faces import Faces
from bot.rules.declaration import load
from bot.rules.tables import limits
from bot.rules.tables.table import Table

Pack: TypeAlias = Literal["standard", "jokers", "tarot"]

_NAMES = load("bot.rules.tables", "cards.toml", dict[str, list[str]])


class Deck(Frozen, frozen=True):
    """Stored as it is. Which cards are out is kept apart, by their places in `cards`."""

    name: str
    cards: tuple[Text, ...]
    """A message for a playing card, or a table's row."""
    calls: tuple[str, ...] = ()
    most_throws: int = 0
    """Both as for a `Table`."""


def _suited(ranks: list[str], suits: list[str]) -> list[Message]:
    return [
        msg("{rank} of {suit}", rank=declared(rank), suit=declared(suit))
        for suit in suits
        for rank in ranks
    ]


def pack_of(name: str, pack: Pack) -> Deck:
    pips = [*_NAMES["ace"], *map(str, range(2, 11))]
    if pack == "tarot":
        minor = _suited(pips + _NAMES["tarot_courts"], _NAMES["tarot_suits"])
        return Deck(name, (*map(declared, _NAMES["trumps"]), *minor))
    jokers = map(declared, _NAMES["jokers"] if pack == "jokers" else ())
    return Deck(name, (*_suited(pips + _NAMES["courts"], _NAMES["suits"]), *jokers))


def deck_from(name: str, table: Table) -> Deck:
    """A card for each row, or for a weighted row as many as its weight."""
    copies = [row.width if table.style == "weighted" else 1 for row in table.rows]
    pairs = list(zip(table.rows, copies, strict=True))
    if sum(copies) > limits.MAX_ROWS or sum(len(r.text) * n for r, n in pairs) > limits.MAX_TEXT:
        raise Refusal(
            "A deck may have up to {cards:,} cards and {letters:,} characters, and a row's weight "
            "is its number of cards.",
            cards=limits.MAX_ROWS,
            letters=limits.MAX_TEXT,
        )
    cards = tuple(row.text for row, times in pairs for _ in range(times))
    return Deck(name, cards, table.calls, table.most_throws)


def pick(deck: Deck, out: Collection[int], count: int, faces: Faces) -> list[int]:
    """The places of that many cards that are not out. The caller has seen that enough are left."""
    left = [at for at in range(len(deck.cards)) if at not in out]
    return [left.pop(faces.draw(1, len(left), 1)[0] - 1) for _ in range(count)]
