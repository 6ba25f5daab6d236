"""Asking for odds in a channel: whose names are in scope, and who may see them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.core import workload
from bot.core.frozen import Frozen
from bot.dice.tree import Check
from bot.odds.forecast import Forecast, forecast, one_or_two
from bot.play import audience
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.sheets.character import Character

T = TypeVar("T")


class Question(Frozen, frozen=True):
    checks: tuple[Check, ...]
    who: str
    """The character that it is asked as, if it draws on their sheet."""
    private: bool
    """It draws on a hidden sheet, whose values its odds would give away."""


async def ask(context: Context, texts: Sequence[str], character: Character | None) -> Question:
    scope = await rolling.scope_for(context, character, texts)
    checks = await rolling.plan_in_turn(
        lambda: one_or_two(check for text in texts for check in rolling.planned(text, scope)),
        texts,
        scope,
    )
    read = {sheet for check in checks for side in check.sides for sheet in side.sheets}
    who = character.name if character and character.id in read else ""
    return Question(checks, who, bool(await audience.hidden_among(context, read, public=True)))


async def answer(
    question: Question, show: Callable[[list[Forecast]], T], admitted: workload.OnAdmission = None
) -> T:
    """The odds as `show` presents them. Both are worked out off the event loop."""
    return await workload.off_loop(
        lambda: show(list(map(forecast, question.checks))), admitted=admitted
    )
