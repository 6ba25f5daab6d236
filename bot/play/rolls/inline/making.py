"""Making the rolls in a message, and saying what is wrong with those that cannot be made."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.syntax import Name
from bot.dice.tree import Check, Named, Number, outer_terms
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.procedures.runner import Played
from bot.play.rolls import directions, effort, rolling
from bot.play.rolls.inline import asks, prefixes
from bot.play.rolls.inline.rollers import is_meant_as_typed, roller_for
from bot.play.rolls.inline.spotting import Found, is_meant
from bot.play.rolls.retyping import with_offers
from bot.play.tables import calls as table_calls
from bot.play.tables.calls import Call
from bot.rules.planning.binding import meanings, owner_of
from bot.rules.planning.scope import Scope
from bot.sheets.character import Character
from bot.store.rolls import Record, To

_NOT_PRIVATE = msg("A reply in chat cannot be private. Use `/roll` with `to:me`.")


class Made(Frozen, frozen=True):
    record: Record | None = None
    problems: dict[int, Refusal] = {}  # noqa: RUF012 - msgspec copies it
    answers: tuple[Played, ...] = ()
    """The asks that rolls have answered. Those rolls are not in the record."""


async def _on_tables(
    context: Context, found: Mapping[int, Found], own: Character | None, asked: bool
) -> tuple[dict[int, Call], dict[int, Refusal]]:
    """The rolls on tables among a message's rolls, and the problems of any that were meant so."""
    texts = {at: each.text for at, each in found.items() if table_calls.may_be_one(each.text)}
    if not texts:
        return {}, {}
    scope = await rolling.scope_for(context, own)
    calls, problems = {}, {}
    read = await table_calls.among(context, texts, scope, asked=asked, in_chat=True)
    for at, call in read.items():
        if isinstance(call, Call) and call.to != "me":
            calls[at] = call
        else:
            problems[at] = call if isinstance(call, Refusal) else Refusal(_NOT_PRIVATE)
    return calls, problems


async def roll(context: Context, found: Mapping[int, Found], content: str, *, asked: bool) -> Made:
    """Roll what can be rolled in a message. `asked` says that it is surely a roll."""
    try:
        own = await prefixes.speaker(context, content)
    except Refusal as refusal:
        scope = await rolling.scope_for(context, await finding.active(context))
        meant = (at for at, each in found.items() if is_meant_as_typed(each.text, scope))
        return Made(problems=dict.fromkeys(meant, refusal))
    answers: dict[int, Played] = {}
    try:
        own = own or await finding.active(context)
        calls, unrolled = await _on_tables(context, found, own, asked)
        dice = {at: each for at, each in found.items() if at not in calls and at not in unrolled}
        scope, rolls, problems = await roller_for(context, dice, own, asked=asked)
        problems |= unrolled
        if all(call.to == "everyone" for call in calls.values()):
            answers = await asks.answer(context, rolls, scope, problems, is_all=len(found) == 1)
            rolls = {at: rolls[at] for at in rolls if at not in answers and at not in problems}
        checks, sound, to = await rolling.plan_in_turn(
            lambda: _plan_each(rolls, scope, asked, problems),
            [each.text for each in rolls.values()],
            scope,
        )
        if not (sound or calls):
            return Made(None, problems, tuple(answers.values()))
        texts, spoiler = [each.text for each in sound], any(each.spoiler for each in sound)
        for at, call in calls.items():
            to, spoiler = directions.strictest([to, call.to]), spoiler or found[at].spoiler
        record = await rolling.roll_checks(
            context, checks, texts, scope.character, to, spoiler=spoiler, calls=[*calls.values()]
        )
        return Made(record, problems, tuple(answers.values()))
    except Refusal as refusal:
        problems = {at: refusal for at in found if at not in answers}
        return Made(None, problems, tuple(answers.values()))


async def roll_anothers(context: Context, found: Sequence[Found]) -> Record:
    """Roll all the rolls in someone's message for the user, or refuse them all."""
    own = await finding.active(context)
    calls, unrolled = await _on_tables(context, dict(enumerate(found)), own, asked=False)
    dice = {at: each for at, each in enumerate(found) if at not in calls and at not in unrolled}
    scope, rolls, problems = await roller_for(context, dice, own)
    if problems := problems | unrolled:
        raise problems[min(problems)]
    meant = await rolling.plan_in_turn(
        lambda: [
            each
            for each in rolls.values()
            if is_meant(directions.secrecy(each.text, scope)[0], scope)
        ],
        [each.text for each in rolls.values()],
        scope,
    )
    meant += [found[at] for at in calls]
    if not meant:
        raise Refusal("I see no roll in that message. I look for dice, such as `2d6+3`.")
    texts, spoiler = [each.text for each in meant], any(each.spoiler for each in meant)
    return await rolling.roll(context, texts, scope.character, spoiler=spoiler)


def _plan_each(
    found: Mapping[int, Found], scope: Scope, asked: bool, problems: dict[int, Refusal]
) -> tuple[list[Check], list[Found], To]:
    """The checks, the rolls that they came from, and who may see them. Add the rest's problems."""
    gathering = effort.Gathering()
    sound: list[Found] = []
    audience: To = "everyone"
    plans: dict[str, tuple[Check, ...] | Refusal] = {}
    for at, each in found.items():
        text, to = directions.secrecy(each.text, scope)
        if text not in plans:
            plans[text] = _plan_or_refusal(text, scope) if asked or is_meant(text, scope) else ()
        checks = plans[text]
        if isinstance(checks, Refusal):
            problems[at] = with_offers(checks, text, scope, to)
        elif checks and to == "me":
            problems[at] = Refusal(_NOT_PRIVATE)
        elif checks:
            gathering.add(checks)
            if to != "everyone":
                each, audience = replace(each, text=text), directions.strictest([audience, to])
            sound.append(each)
    return gathering.checks, sound, audience


def _plan_or_refusal(text: str, scope: Scope) -> tuple[Check, ...] | Refusal:
    try:
        checks = rolling.planned(text, scope)
        if type(outer_terms(checks[0].left.node)[0]) is Named:
            _refuse_change(text, scope)
        return checks
    except Refusal as refusal:
        # Its traceback would keep the whole of a long roll in memory.
        return _in_public(refusal.with_traceback(None), scope)


def _refuse_change(text: str, scope: Scope) -> None:
    """Refuse `[[hp -3]]`, which looks as if it changed the counter and would not."""
    roll = scope.parse(text)[0]
    if roll.right or len(roll.left.chain) != 2:
        return
    name, change = roll.left.chain[0].atom, roll.left.chain[1]
    is_change = change.operator == "-" or (change.operator == "+" and type(change.atom) is Number)
    if is_change and isinstance(name, Name) and (owner := owner_of(scope, name)):
        for counter in meanings(owner, name)[:1]:
            if owner.is_track(counter) and owner.role(counter) == "value":
                raise Refusal(
                    "{typed:code40} could mean two things. To change {counter:code}, use `/track`. "
                    "For the sum alone, put the name in round brackets.",
                    typed=text,
                    counter=counter,
                )


def _in_public(refusal: Refusal, scope: Scope) -> Refusal:
    """Replace a refusal that might quote a hidden sheet, since everyone reads it in chat."""
    if any(each and each.sheet.hidden for each in (scope.character, *scope.others.values())):
        return Refusal("I can't roll that. Try it with `/roll`, which can explain in private.")
    return refusal
