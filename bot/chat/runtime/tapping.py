"""Guards for buttons that may be used again and again: rights, and a thumb that taps twice."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVarTuple

from bot.chat.runtime.answering import acknowledge
from bot.chat.runtime.client import Interaction, context_of
from bot.play.characters import finding
from bot.play.context import Context
from bot.sheets.character import Character

A = TypeVarTuple("A")
_under_way: set[tuple[int, str]] = set()


async def acting(interaction: Interaction, sheet: int) -> tuple[Context, Character]:
    """Every tap checks afresh that the user controls the character."""
    context = await context_of(interaction)
    return context, await finding.load(context, sheet, "change")


def one_at_a_time(
    handle: Callable[[Any, *A], Awaitable[None]],
) -> Callable[[Any, *A], Awaitable[None]]:
    """Ignore a user's tap while their last on the same button is still being answered."""

    @wraps(handle)
    async def guarded(interaction: Any, /, *arguments: *A) -> None:
        tap = interaction.user.id, interaction.data["custom_id"]
        if tap in _under_way:
            await acknowledge(interaction)
            return
        _under_way.add(tap)
        try:
            await handle(interaction, *arguments)
        finally:
            _under_way.remove(tap)

    return guarded
