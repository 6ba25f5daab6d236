"""Adding a forgotten modifier to a roll that has been made. Its dice stay."""

import re

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.arithmetic import bounded
from bot.dice.pools import with_more_dice
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.faces import Faces
from bot.dice.rolling.replaying import replayed
from bot.dice.rolling.results import Result, Rolled
from bot.dice.rolling.roller import Roller, judge, settle, with_second_chances
from bot.dice.tree import Dice, Negate, Number, Side, add

_OPTIONS = re.compile(r"(.*?)((?: critonly)?(?: adv| dis)?)")


def with_modifier(side: Side, modifier: int) -> Side:
    """Add the modifier to a side, and to its notation ahead of any `critonly`, `adv` or `dis`."""
    parts = _OPTIONS.fullmatch(side.reading)
    assert parts is not None
    reading = f"{parts[1]}{' ' * side.pool}{modifier:+}{parts[2]}"
    if side.scheme and (side.abridged or not side.scheme.is_adjustable):
        raise Refusal("That roll cannot be adjusted. Make it again with the modifier.")
    if end := side.value_ends:
        reading = f"{side.reading[:end]}{modifier:+}{side.reading[end:]}"
        side = replace(side, value_ends=end + len(f"{modifier:+}"))
    if side.pool and isinstance(side.node, Dice):
        pool = with_more_dice(side.node, modifier)
        return replace(side, node=pool, reading=reading, dice=pool.count)
    if side.abridged:
        return replace(side, reading=reading)
    term = Number(modifier) if modifier > 0 else Negate(Number(-modifier))
    return replace(side, node=add(side.node, term), reading=reading)


def _shifted(side: Side, rolled: Rolled, modifier: int) -> Rolled:
    """Add to the totals of a side that has no working. The flags of its faces stay."""
    attempts = (
        replace(each, total=int(bounded(each.total + modifier))) for each in rolled.attempts
    )
    shifted = settle(side, tuple(attempts))
    of_the_total = settle(side, rolled.attempts).flags
    of_the_faces = [flag for flag in rolled.flags if flag not in of_the_total]
    return replace(shifted, flags=(*of_the_faces, *shifted.flags))


def _remade(side: Side, rolled: Rolled, fresh: Faces) -> Rolled:
    """Roll a changed side with the faces that it had."""
    if side.abridged and not all(each.throws for each in rolled.attempts):
        raise Refusal("That roll had too many dice for me to keep, so it cannot be adjusted.")
    attempts = [replayed(side, each, fresh) for each in rolled.attempts]
    return settle(side, tuple(attempts))


class _Rolls:
    """The first roll of one side and its second chance, each thrown no more than once."""

    def __init__(self, side: Side, made: list[Rolled], fresh: Faces) -> None:
        self._side, self._made, self._fresh = side, made, fresh

    def first(self) -> Rolled:
        return self._made[0]

    def second(self) -> Rolled:
        if len(self._made) == 1:
            if not self._side.can_be_rolled:
                raise Refusal(
                    "That calls for a second chance, but the roll was too long for me to keep."
                )
            self._made.append(Roller(self._fresh).roll_side(self._side))
        return self._made[1]

    def all(self) -> Rolled:
        """Every roll made so far, the first as the `replaced` of the second."""
        first, *second = self._made
        return replace(second[0], replaced=first) if second else first


class _PoolRolls(_Rolls):
    """The rolls of a pool whose size has changed. Each is remembered with its most dice."""

    def first(self) -> Rolled:
        return self._resized(0)

    def second(self) -> Rolled:
        super().second()
        return self._resized(1)

    def _resized(self, at: int) -> Rolled:
        resized = _remade(self._side, self._made[at], self._fresh)
        self._made[at] = max(resized, self._made[at], key=_faces_in)
        return resized


def _faces_in(rolled: Rolled) -> int:
    return sum(len(throw.faces) for throw in rolled.throws())


def _apart(shown: Rolled, thrown: Rolled) -> list[Rolled]:
    """A side's rolls one by one: those shown, and then a second chance that was set aside."""
    rolls = shown.rolls + thrown.rolls[len(shown.rolls) :]
    return [replace(each, replaced=None) for each in rolls]


def _left_rolls(side: Side, shown: Rolled, thrown: Rolled, modifier: int, fresh: Faces) -> _Rolls:
    if side.pool or side.pools:
        return _PoolRolls(side, _apart(thrown, thrown), fresh)
    changed = [
        _shifted(side, each, modifier) if side.abridged else _remade(side, each, fresh)
        for each in _apart(shown, thrown)
    ]
    return _Rolls(side, changed, fresh)


def adjusted(result: Result, thrown: Result, modifier: int, fresh: Faces) -> tuple[Result, Result]:
    """Judge a roll as if it had had the modifier all along. Return the new `result` and `thrown`.

    `thrown` is the same roll with every die that it has ever had, so that none is thrown twice. A
    pool gains or loses its last dice. A second chance that is no longer needed is set aside, and
    one that is now needed is taken.
    """
    if thrown.check.abridged and thrown.second_chances > result.second_chances:
        # What was set aside has been stored without its working, so it cannot be shown with one.
        (result,) = abridged([result])
    check = replace(result.check, left=with_modifier(result.check.left, modifier))
    left = _left_rolls(check.left, result.left, thrown.left, modifier, fresh)
    if not (check.right and result.right and thrown.right):
        return judge(check, left.first(), None), Result(check, left.all())
    right = _Rolls(check.right, _apart(result.right, thrown.right), fresh)
    judged = judge(check, left.first(), right.first())
    judged = with_second_chances(judged, left.second, right.second)
    return judged, replace(judged, left=left.all(), right=right.all())
