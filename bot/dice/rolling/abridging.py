"""Leaving out a working that is too long to show or keep. Totals, verdicts and flags stay."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bot.core.markup import shorten_comment
from bot.core.message import with_texts
from bot.dice.rolling.results import Attempt, Result, Rolled, Throw
from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import Check, Number, Side, Span

_LETTERS_A_NOTE = 50
_MOST_WORDS = 12


def abridged(
    results: Sequence[Result], letters: int = 200, *, faces: bool = True
) -> tuple[Result, ...]:
    """Drop each result's working, and cut its texts to `letters` bytes.

    With `faces`, the faces of each kind of die are kept.
    """
    checks: dict[int, Check] = {}
    for result in results:
        if id(result.check) not in checks:
            checks[id(result.check)] = _check(result.check, letters)
    return tuple(
        replace(
            result,
            check=checks[id(result.check)],
            left=_rolled(result.left, faces),
            right=result.right and _rolled(result.right, faces),
        )
        for result in results
    )


def _cut(text: str, letters: int) -> str:
    return shorten_comment(text, letters if text.isascii() else letters // 4)


def _check(check: Check, letters: int) -> Check:
    return replace(
        check,
        left=_side(check.left, letters),
        right=check.right and replace(_side(check.right, letters), levels=()),
        comment=with_texts(check.comment, partial(_cut, letters=letters)),
    )


def _side(side: Side, letters: int) -> Side:
    """Drop a side's working. A pool keeps its dice, so that it can still gain or lose some."""
    if type(side.node) is Number and not (side.abridged or side.scheme):
        return replace(side, reading=_cut(side.reading, letters))
    return replace(
        side,
        node=side.node if side.pool else Number(0),
        reading=_cut(side.reading, letters),
        omens=(),
        notes=tuple(
            with_texts(note, partial(_cut, letters=letters))
            for note in side.notes[: letters // _LETTERS_A_NOTE]
        ),
        abridged=True,
        scheme=side.scheme and Scheme(contest=1 if side.is_scored else None, is_discreet=False),
        pools=(),
        given=(),
        second_chance=_cut(side.second_chance, letters),
    )


def _rolled(rolled: Rolled, faces: bool) -> Rolled:
    attempts = (Attempt(each.total, _by_die(each) if faces else []) for each in rolled.attempts)
    replaced = rolled.replaced and _rolled(rolled.replaced, faces)
    return replace(
        rolled, attempts=tuple(attempts), replaced=replaced, counts=rolled.counts[:_MOST_WORDS]
    )


def _by_die(attempt: Attempt) -> list[Throw]:
    faces: dict[Span, list[int]] = {}
    for throw in attempt.throws:
        faces.setdefault((throw.low, throw.high), []).extend(throw.faces)
    return [Throw(*die, thrown) for die, thrown in faces.items()]
