"""Whom each side of a roll was thrown for, where one click may throw for several people."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from bot.core.message import Text
from bot.dice.tree import Side
from bot.play.context import Transaction
from bot.rules.procedures.entrants import player_of
from bot.rules.procedures.lines import Line, Shown, Thrower
from bot.rules.procedures.scene import Scene
from bot.store import rolls


def _sheet_of(side: Side) -> int:
    return next(iter(side.sheets), 0)


def naming_sides(line: Line, names: Mapping[int, str]) -> Line:
    """Give a roll the names of its opponent and, in a contest, its roller."""
    if not isinstance(line, Shown) or not (right := line.result.check.right):
        return line
    check = line.result.check
    if not (check.contest or right.dice):
        return line
    by = names.get(_sheet_of(check.left), line.by) if check.contest else ""
    return replace(line, by=by, against=line.against or names.get(_sheet_of(right), ""))


def throwers_of(line: Shown, scene: Scene, names: Mapping[int, str]) -> tuple[Thrower, ...]:
    """A character's throw is its player's. Any other is the clicker's, if theirs to make."""

    def thrower(side: Side, shown_as: Text) -> Thrower:
        character = scene.cast.get(_sheet_of(side))
        if character is None or character.id < 0:
            return Thrower(scene.user, character.name if character else "")
        name = character.name if character.id in names or shown_as == character.name else ""
        return Thrower(player_of(character, scene.user if scene.controls(character) else 0), name)

    check = line.result.check
    first = thrower(check.left, line.label)
    return (
        (first, thrower(check.right, line.against)) if check.right and check.contest else (first,)
    )


async def leave_traces(context: Transaction, throwers: Iterable[tuple[Thrower, ...]]) -> None:
    """Let `/privacy delete` find those whom a record names, besides whoever clicked."""
    for user in {each.user for sides in throwers for each in sides} - {0, context.caller.user}:
        await rolls.leave_trace(context.writer, user)
