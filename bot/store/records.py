"""A logged roll, and its stored form of under 100 kB."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import msgspec
from msgspec.structs import asdict, replace

from bot.core.frozen import Frozen
from bot.core.message import Text
from bot.dice.memo import size_of
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.results import Result
from bot.dice.tree import Check, Number, Side
from bot.rules.procedures.lines import Thrower
from bot.rules.tables.table import Draw
from bot.store.settings import Gm

To: TypeAlias = Literal["everyone", "me", "gm", "blind"]

MOST_BYTES = 99_000
_LONG_RESULT_BYTES = 2_000
_AS_BEFORE = Check(Side(Number(0), ""))


class Adjustment(Frozen, frozen=True):
    """One use of ±. It is blank for a viewer who may not see the roll's sheet."""

    modifier: int = 0
    roll: int = 0
    """Which of several rolls, counting from 1, or 0 for all."""
    user: int = 0
    name: str = ""
    """Empty, with a `user` of 0, once they have had their data deleted."""


class Record(Frozen, frozen=True):
    """What one command or message rolled. Fields may be added, never renamed or removed."""

    id: int
    guild: int
    channel: int
    user: int
    at: int
    who: Text
    """The name that it was shown under, or the title of what it was rolled for."""
    results: tuple[Result, ...]
    texts: tuple[str, ...] = ()
    """As typed. Empty for the rolls of a procedure."""
    sheet: int = 0
    to: To = "everyone"
    gms: tuple[Gm, ...] = ()
    """For a secret, the GMs at the time."""
    revealed: bool = False
    entered: bool = False
    """The faces were entered by hand."""
    spoiler: bool = False
    adjustments: tuple[str, ...] = ()
    """The adjustments that the first release stored, as text: `+1 by Ann`."""
    thrown: tuple[Result, ...] = ()
    """Once ± has set dice aside: each result with all its dice, so that none is thrown twice."""
    adjusted: tuple[Adjustment, ...] = ()
    other_secrets: int | None = None
    """Once revealed, how many other secret rolls its user had made there in the hour around it."""
    repeats: tuple[int, ...] = ()
    """Only in the stored form: the results whose check is that of the one before."""
    also_read: tuple[int, ...] = ()
    """Only in the stored form, where listing them for each side would not fit: the sheets read."""
    throwers: tuple[tuple[Thrower, ...], ...] = ()
    """For a procedure or a fight: whom each result was thrown for, and its opponent if any."""
    targets: tuple[Result, ...] = ()
    """Where `results` lack a hidden target: each one's target and margin, for the GM."""
    followed: tuple[int, ...] = ()
    """The results whose place a follow-up has taken."""
    draws: tuple[Draw, ...] = ()
    """What it rolled on tables or drew from a deck, besides its `results`."""

    def is_for(self, user: int) -> bool:
        """Whether any of it was thrown for this user."""
        if not self.throwers:
            return user == self.user
        return any(each.user == user for sides in self.throwers for each in sides)

    @property
    def count(self) -> int:
        """How many rolls, rows and cards it holds."""
        return len(self.results) + sum(len(each.drawn) for each in self.draws)

    @property
    def is_of_cards(self) -> bool:
        return bool(self.draws) and self.draws[0].cards_left is not None

    @property
    def secret(self) -> bool:
        return self.to != "everyone" and not self.revealed

    @property
    def times_adjusted(self) -> int:
        return len(self.adjustments) + len(self.adjusted)


class _Unread(Record, frozen=True):
    """A record whose results are still packed."""

    results: tuple[msgspec.Raw, ...]  # type: ignore[assignment]
    thrown: tuple[msgspec.Raw, ...] = ()  # type: ignore[assignment]


class _Typed(Frozen, frozen=True):
    texts: tuple[str, ...] = ()


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Record).decode
_decode_unread = msgspec.msgpack.Decoder(_Unread).decode
_decode_result = msgspec.msgpack.Decoder(Result).decode
_decode_typed = msgspec.msgpack.Decoder(_Typed).decode


def encode(record: Record) -> bytes:
    """The fullest form of the record that fits in MOST_BYTES."""
    for form in _forms(record):
        data = _encode(_without_repeats(form) if len(form.results) > 1 else form)
        if len(data) <= MOST_BYTES:
            break
    return data


def _forms(record: Record) -> Iterator[Record]:
    """The record, and then ever shorter forms of it."""
    yield record
    record = replace(record, targets=abridged(record.targets, faces=False))
    record = replace(record, draws=tuple(each.without_inner_dice() for each in record.draws))
    yield replace(record, results=_long_abridged(record.results), thrown=abridged(record.thrown))
    yield replace(record, results=abridged(record.results, 40), thrown=abridged(record.thrown, 40))
    record = replace(record, results=abridged(record.results, 40, faces=False), thrown=())
    yield record
    read = {id for each in record.results for side in each.check.sides for id in side.sheets[1:]}
    yield replace(record, results=_reading(record.results, ()), also_read=tuple(read))


def _reading(results: Sequence[Result], others: tuple[int, ...]) -> tuple[Result, ...]:
    """Make each side that read any sheets list its first and `others`, which veils no less."""

    def changed(side: Side) -> Side:
        return replace(side, sheets=(side.sheets[0], *others)) if side.sheets else side

    checks = (each.check for each in results)
    new = (replace(c, left=changed(c.left), right=c.right and changed(c.right)) for c in checks)
    return tuple(replace(each, check=check) for each, check in zip(results, new, strict=True))


def _long_abridged(results: Sequence[Result]) -> tuple[Result, ...]:
    pairs = zip(results, abridged(results), strict=True)
    return tuple(brief if size_of(each) > _LONG_RESULT_BYTES else each for each, brief in pairs)


def _without_repeats(record: Record) -> Record:
    results = list(record.results)
    repeats = [at for at in range(1, len(results)) if results[at].check == results[at - 1].check]
    for at in repeats:
        results[at] = replace(results[at], check=_AS_BEFORE)
    return replace(record, results=tuple(results), repeats=tuple(repeats))


def decode(data: bytes) -> Record:
    record = _decode(data) if len(data) <= MOST_BYTES else _decode_oversized(data)
    if record.also_read:
        record = replace(record, results=_reading(record.results, record.also_read), also_read=())
    if not record.repeats:
        return record
    results = list(record.results)
    for at in record.repeats:
        results[at] = replace(results[at], check=results[at - 1].check)
    return replace(record, results=tuple(results), repeats=())


def _decode_oversized(data: bytes) -> Record:
    """Abridge the results one at a time, since the first release stored rows of any size."""
    fields = asdict(_decode_unread(data))
    for name in ("results", "thrown"):
        fields[name] = tuple(_long_abridged([_decode_result(raw)])[0] for raw in fields[name])
    return Record(**fields)


def texts_in(data: bytes) -> tuple[str, ...]:
    """What was typed, without unpacking the results."""
    return _decode_typed(data).texts


def secret_marks() -> list[bytes]:
    """The bytes of which a stored secret has one, by which SQL can tell it from a public roll."""
    return [_encode("to") + _encode(to) for to in ("me", "gm", "blind")]
