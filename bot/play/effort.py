"""Telling a heavy roll from an ordinary one, so that it can be worked on off the event loop."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from bot.dice import limits
from bot.dice.memo import size_of
from bot.dice.syntax import Name
from bot.dice.tree import Check
from bot.games.binding import meanings, owner_of
from bot.games.scope import Scope
from bot.refusal import Refusal

_LIGHT_LETTERS = 600
_LIGHT_BYTES = 60_000
_BYTES_A_DIE = 40
_BYTES_A_ROLL = 200


def is_heavy_to_plan(texts: Sequence[str], scope: Scope) -> bool:
    """Whether the texts are long once their macros and formulas are written out."""
    letters = sum(map(len, texts))
    several = len(texts) > 1 or ";" in "".join(texts)
    # One roll of formulas is quick however long they are, since the sheet has them ready.
    unread = list(texts) if scope.has_macros or (several and scope.has_names) else []
    while unread and letters <= _LIGHT_LETTERS:
        text = unread.pop()
        several = several or ";" in text
        with suppress(Refusal):  # Planning will say what is wrong.
            for name in _names_in(text, scope):
                if macro := scope.macro_entry(name):
                    letters += len(macro.text)
                    unread.append(macro.text)
                elif several and (character := owner_of(scope, name)):
                    for proper in meanings(character, name)[:1]:
                        _, computed = character.named(proper)
                        letters += computed.terms if computed.dice else 0
    return letters > _LIGHT_LETTERS


def _names_in(text: str, scope: Scope) -> list[Name]:
    names: list[Name] = []
    for roll in scope.parse(text):
        names += roll.left.names + roll.right.names if roll.right else roll.left.names
    return names


def sizes(checks: Iterable[Check]) -> dict[Check, int]:
    """The bytes that each different check takes, over all its repeats."""
    return {check: size_of(check) * times for check, times in Counter(checks).items()}


def is_heavy(checks: Iterable[Check]) -> bool:
    """Whether rolling or wording them may take more than a few milliseconds."""
    total = 0
    for check in checks:
        dice = check.left.dice + (check.right.dice if check.right else 0)
        total += _BYTES_A_ROLL + size_of(check) + _BYTES_A_DIE * dice
        if total > _LIGHT_BYTES:
            return True
    return False


class Gathering:
    """The checks of one command or message, refused as soon as they pass its limits."""

    def __init__(self) -> None:
        self.checks: list[Check] = []
        self._different: dict[Check, Check] = {}
        self._bytes = 0

    def add(self, checks: Sequence[Check]) -> None:
        if len(self.checks) + len(checks) > limits.MAX_ROLLS:
            raise limits.too_many_rolls()
        for check in checks:
            if check not in self._different:
                self._different[check] = check
                self._bytes += size_of(check)
                if self._bytes > limits.MAX_WRITTEN_BYTES:
                    raise limits.too_long_together()
            self.checks.append(self._different[check])
