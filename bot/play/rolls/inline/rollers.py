"""Whom the rolls in a message are made as."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import shadow, tidy
from bot.play.characters import rights
from bot.play.context import Context
from bot.play.rolls import directions, rolling
from bot.play.rolls.inline.spotting import Found, has_dice
from bot.rules.planning.scope import Scope
from bot.sheets.character import Character


async def roller_for(
    context: Context, found: Mapping[int, Found], own: Character | None, *, asked: bool = False
) -> tuple[Scope, dict[int, Found], dict[int, Refusal]]:
    """Settle whom a message rolls as. Return their scope, the rolls for it, and any refused.

    A message has one roller, since its rolls share one reply and one record. It is `own`
    unless a roll names another.
    """
    scope = await rolling.scope_for(context, own, [each.text for each in found.values()])
    rolls: dict[int, Found] = {}
    problems: dict[int, Refusal] = {}
    rollers: dict[int, Character] = {}
    for at, each in found.items():
        read = await directions.directed(context, each.text, scope)
        if read.denied:
            if asked or is_meant_as_typed(read.text, scope):
                problems[at] = Refusal(
                    "{name:code40} is not the full name of a character that you control. If it is "
                    "a comment, put `#` before it.",
                    name=read.denied,
                )
            continue
        rolls[at] = each if read.roller is None else replace(each, text=read.text)
        if read.roller:
            rollers[at] = read.roller
    roller = next(iter(rollers.values()), None)
    if roller is None and scope.others:
        roller = await _common_subject(context, rolls.values(), scope)
    if roller is None:
        return scope, rolls, problems
    for at in [*rolls] if rollers else ():
        wanted = rollers.get(at, own)
        if wanted is None or wanted.id != roller.id:
            text = rolls.pop(at).text
            if at in rollers or is_meant_as_typed(text, scope):
                problems[at] = Refusal(
                    "A message rolls as one character. Send {roll:code40} in another.",
                    roll=found[at].text,
                )
    texts = [each.text for each in rolls.values()]
    return await rolling.scope_for(context, roller, texts), rolls, problems


async def _common_subject(
    context: Context, rolls: Collection[Found], scope: Scope
) -> Character | None:
    """The character that every roll is of, as in `[[Guard.notice]]`, if the user controls them."""
    texts = [*dict.fromkeys(each.text for each in rolls)]
    subjects = await rolling.plan_in_turn(
        lambda: [directions.subject_of(text, scope) for text in texts], texts, scope
    )
    first = subjects[0] if subjects else None
    if first and all(each is first for each in subjects):
        return first if await rights.controls(context, first.sheet) else None
    return None


def is_meant_as_typed(text: str, scope: Scope) -> bool:
    """A quick `is_meant`, for a roll that will be refused in any case."""
    plain = shadow(tidy(directions.secrecy(text, scope)[0]))
    return bool(plain and (has_dice(plain) or scope.end_of_name(plain, 0)))
