"""Weighing a command's rolls and sheets: what goes off the event loop, is cut, or is too much."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.memo import size_of
from bot.dice.notation.syntax import Name
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.results import Result
from bot.dice.tree import Check
from bot.rules.planning.binding import meanings, owner_of
from bot.rules.planning.scope import Scope
from bot.rules.procedures.lines import Line, Shown
from bot.sheets.character import Character
from bot.sheets.limits import MAX_BYTES_TOGETHER

_LIGHT_LETTERS = 600
_LIGHT_BYTES = 60_000
_BYTES_A_DIE = 40
_BYTES_A_ROLL = 200
_WHOLE_LINES_BYTES = 45_000
_LONG_LINE_BYTES = 2_000
"""With a short line for each of 25 players after the whole ones, a procedure is under 100 kB."""


def is_heavy_to_plan(texts: Sequence[str], scope: Scope) -> bool:
    """Whether the texts are long once their macros and formulas are written out."""
    letters = sum(map(len, texts))
    several = len(texts) > 1 or _may_be_several("".join(texts))
    # One roll of formulas is quick however long they are, since the sheet has them ready.
    unread = list(texts) if scope.has_macros or (several and scope.has_names) else []
    while unread and letters <= _LIGHT_LETTERS:
        text = unread.pop()
        several = several or _may_be_several(text)
        with suppress(Refusal):  # Planning will say what is wrong.
            for name in _names_in(text, scope):
                if macro := scope.macro_entry(name):
                    unread.append(scope.text_of(macro, name))
                    letters += len(unread[-1])
                elif several and (character := owner_of(scope, name)):
                    for proper in meanings(character, name)[:1]:
                        _, computed = character.named(proper)
                        letters += computed.terms if computed.dice else 0
    return letters > _LIGHT_LETTERS


def _may_be_several(text: str) -> bool:
    return ";" in text or "," in text or "and " in text.lower()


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


def in_brief(
    lines: tuple[Line, ...], earlier: tuple[Line, ...], *, faces: bool
) -> tuple[Line, ...]:
    """A procedure's new lines, with the long rolls abridged if all would be too much to store."""
    if size_of((earlier, lines)) <= _WHOLE_LINES_BYTES:
        return lines
    return tuple(
        replace(line, result=_short(line.result, faces))
        if isinstance(line, Shown) and size_of(line) > _LONG_LINE_BYTES
        else line
        for line in lines
    )


def _short(result: Result, faces: bool) -> Result:
    return abridged([result], 100, faces=faces)[0]


class Together:
    """The sheets that one command holds in memory, refused as soon as they pass their limit."""

    def __init__(self, advice: Message | None = None) -> None:
        self._advice = advice or msg("Take fewer characters at a time.")
        self._held: dict[int, Character] = {}
        self._bytes = 0

    def add(self, character: Character) -> Character:
        if character.id not in self._held:
            self._held[character.id] = character
            # A lone sheet always passes, so it is only weighed when a second one comes.
            if len(self._held) == 2:
                self._bytes = sum(each.stored_bytes for each in self._held.values())
            elif len(self._held) > 2:
                self._bytes += character.stored_bytes
        if self._bytes > MAX_BYTES_TOGETHER:
            raise Refusal("Those sheets are too large to work on together.").plus(self._advice)
        return character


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
