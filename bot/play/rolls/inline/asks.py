"""Taking a roll in a message as the answer to an open `/ask` for that very roll."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.procedures import runner, stored
from bot.play.procedures.runner import Played
from bot.play.rolls import directions, rolling
from bot.play.rolls.inline.spotting import Found, is_meant
from bot.rules.planning.planner import plan_one
from bot.rules.planning.scope import Scope
from bot.rules.procedures.ask import ABSENT, Ask
from bot.rules.procedures.entrants import Entrant
from bot.rules.procedures.lines import ROLL, Answer
from bot.rules.procedures.waits import ask_in
from bot.sheets.character import Character
from bot.store.plays import Play
from bot.store.post import waits

MOST_ASKS = 5
"""The newest open ones of a channel are looked at."""
_WORKER_BIT = 17


def _uncommented(check: Check) -> Check:
    return replace(check, comment="")


def _first_of(rolls: Mapping[int, Found], scope: Scope, ask: Ask, dictated: Scope) -> int | None:
    """The place of the first roll that is the one asked for, however it is spelled."""
    asked = [*map(_uncommented, ask.readings(dictated))]
    for at, each in rolls.items() if asked else ():
        with suppress(Refusal):
            if is_meant(each.text, scope) and _uncommented(plan_one(each.text, scope)) in asked:
                return at
    return None


async def _answer_as(
    context: Context, play: Play, ask: Ask, roller: Character | None
) -> Answer | None:
    """What the user would tap to roll for this character alone, if the ask has a place for it."""
    user = context.caller.user
    expected = [each for each in ask.waiting if each.user == user or context.is_gm]
    is_known = user in {play.starter, *(each.user for each in ask.waiting + ask.done)}
    if ask.open and not (is_known or context.is_gm):
        expected.append(Entrant(user, ""))
    for each in expected:
        played = None if each.sheet else await finding.active(context, each.user)
        sheet = each.sheet or (played.id if played else 0)
        if sheet == (roller.id if roller else 0) and (roller or each.user == user):
            return Answer(ROLL.key if each.user == user else ABSENT, (each.key,))
    return None


def _numbered(context: Context, number: int) -> Context:
    """A roll is logged under its request's id, so each further one of a message needs its own.

    It differs only in the number of the Discord worker that made the id, and so keeps its time.
    """
    caller = replace(context.caller, request=context.caller.request ^ number << _WORKER_BIT)
    return Context(context.services, caller, context.reader, context.settings, context.games)


async def answer(
    context: Context,
    rolls: Mapping[int, Found],
    scope: Scope,
    problems: dict[int, Refusal],
    *,
    is_all: bool,
) -> dict[int, Played]:
    """Answer this channel's asks, newest first, with a roll each. Add the problems of any refused.

    An answer is public, so no secret, spoiler or hidden NPC gives one. `is_all` says that the
    message has no other roll.
    """
    posted = await waits.in_channel(context.reader, context.caller.channel) if rolls else []
    ids = [each.play for each in posted if each.is_ask][:MOST_ASKS]
    roller = scope.character
    if not ids or (roller and roller.sheet.hidden):
        return {}
    texts = [each.text for each in rolls.values()]
    if await rolling.plan_in_turn(partial(_any_secret, texts, scope), texts, scope):
        return {}
    left = {at: each for at, each in rolls.items() if not each.spoiler}
    answers: dict[int, Played] = {}
    for number, id in enumerate(ids, 1):
        play = await stored.find(context, id) if left else None
        ask = ask_in(play.step) if play else None
        if not (play and ask and (given := await _answer_as(context, play, ask, roller))):
            continue
        dictated = await rolling.dictated_scope(context, roller, play.macros)
        at = await rolling.plan_in_turn(
            partial(_first_of, left, scope, ask, dictated), [*texts, *ask.dictates], scope
        )
        if at is not None:
            del left[at]
            try:
                logged = context if is_all else _numbered(context, number)
                answers[at] = await runner.answer(logged, id, play.turn, given, is_typed=True)
            except Refusal as refusal:
                problems[at] = refusal
    return answers


def _any_secret(texts: list[str], scope: Scope) -> bool:
    return any(directions.secrecy(text, scope)[1] != "everyone" for text in texts)
