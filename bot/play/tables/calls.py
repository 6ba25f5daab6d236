"""`table loot` where a roll is expected: telling it from other text, and rolling it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.markup import shorten_comment
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_LENGTH
from bot.dice.notation.as_typed.plain import shadow, tidy
from bot.dice.rolling.faces import EnteredFaces, read_faces, unshared
from bot.play.context import Context
from bot.play.rolls import directions
from bot.play.tables import finding
from bot.play.tables.finding import Available
from bot.rules.planning.planner import plan
from bot.rules.planning.scope import Scope
from bot.rules.tables import limits
from bot.rules.tables.rolling import TableRoller
from bot.rules.tables.table import Draw
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.store.records import To

_WORD = re.compile(r"(?<![^\W\dx])table[: ] *(?=\S)", re.IGNORECASE)
_NAME_MAY_END = re.compile(r"(?<=\S)(?=[ +*;,#]|$)")
_STAND_IN = "d1"
_AROUND = re.compile(rf"(?:([0-9]{{1,9}}) ?[x×#] ?)?{_STAND_IN} *(?:#(.*))?", re.I | re.S)
_LONGEST_COMMENT = 100


class Call(Frozen, frozen=True):
    """A request to roll on a table."""

    name: str
    times: int = 1
    comment: str = ""
    to: To = "everyone"
    in_chat: bool = False
    """Everyone would read its refusal."""


def may_be_one(text: str) -> bool:
    """A quick test, for every roll."""
    return "table" in text.lower() and len(text) <= MAX_LENGTH


async def among(
    context: Context, texts: Mapping[int, str], scope: Scope, *, asked: bool, in_chat: bool
) -> dict[int, Call | Refusal]:
    """The texts that roll a table, or were meant to. `asked` says that each is surely a roll.

    A sheet's name or a macro that starts with the word `table` wins.
    """
    found: dict[int, Call | Refusal] = {}
    here = None
    for at, typed in texts.items():
        text = tidy(typed)
        word = _WORD.search(text) if may_be_one(text) else None
        if word is None or scope.end_of_name(shadow(text), word.start()):
            continue
        before, rest = text[: word.start()], text[word.end() :]
        if not _AROUND.fullmatch(directions.secrecy(before + _STAND_IN, scope)[0].strip()):
            continue
        if "#" in before.lstrip("0123456789 ")[1:]:
            continue
        here = here or await Available.to(context, scope.character)
        if call := _read(here, before, rest, scope, in_chat):
            found[at] = call
        elif asked and not _is_a_roll(text, scope):
            found[at] = here.no_such(rest.partition("#")[0].strip())
    return found


async def apart(
    context: Context, texts: Sequence[str], scope: Scope
) -> tuple[Sequence[Call], Sequence[str]]:
    """Part a command's texts into its rolls on tables and its other rolls."""
    if not any(map(may_be_one, texts)):
        return (), texts
    found = await among(context, dict(enumerate(texts)), scope, asked=True, in_chat=False)
    calls = []
    for each in found.values():
        if isinstance(each, Refusal):
            raise each
        calls.append(each)
    return calls, [text for at, text in enumerate(texts) if at not in found]


def _read(
    here: Available, before: str, rest: str, scope: Scope, in_chat: bool
) -> Call | Refusal | None:
    """Take the longest table's name that `rest` opens with, and read the words around it."""
    typed = rest.partition("#")[0][: 2 * MAX_NAME]
    for end in reversed([each.start() for each in _NAME_MAY_END.finditer(typed)]):
        if key := finding.key_among(rest[:end], here.known):
            break
    else:
        return None
    name, after = here.known[key].name, rest[end:]
    # With dice in the table's place, the words for secrecy are read as in any roll.
    text, to = directions.secrecy(before + _STAND_IN + after, scope)
    around = _AROUND.fullmatch(text.strip())
    if around is None:
        return Refusal(
            "A table is rolled by itself, so I can't use {words:code40} after {name:code}. Put `#` "
            "before a comment, or `3x` before `table` to repeat it.",
            words=after,
            name=name,
        )
    comment = shorten_comment((around[2] or "").strip(), _LONGEST_COMMENT)
    return Call(name, int(around[1] or 1), comment, to, in_chat)


def _is_a_roll(text: str, scope: Scope) -> bool:
    """Whether it is the start of one of the roller's names, say."""
    with suppress(Refusal):
        return bool(plan(directions.secrecy(text, scope)[0], scope))
    return False


def repeating(draws: Sequence[Draw]) -> list[Call]:
    return [Call(each.name, len(each.drawn), each.comment) for each in draws]


async def roll(
    context: Context, calls: Sequence[Call], roller: Character | None, faces: str | None = None
) -> tuple[Draw, ...]:
    times = sum(call.times for call in calls)
    if times > limits.MAX_COUNT or not all(call.times for call in calls):
        raise Refusal("I roll from 1 to {most} rows of tables at once.", most=limits.MAX_COUNT)
    here = await Available.to(context, roller)
    names = [here.called(call.name).name for call in calls]
    reached = await here.reached_from(names, private=not any(call.in_chat for call in calls))
    entered = EnteredFaces(read_faces(faces)) if faces else None
    heavy = finding.is_heavy(times, reached.values())

    def job() -> tuple[Draw, ...]:
        fair = context.services.faces
        rolling = TableRoller(reached, entered or (unshared(fair) if heavy else fair))
        chosen = ((reached[name_key(call.name)], call) for call in calls)
        return tuple(
            Draw(table.name, tuple(rolling.roll(table) for _ in range(call.times)), call.comment)
            for table, call in chosen
        )

    draws = await workload.off_loop(job, when=heavy)
    if entered:
        entered.finish()
    return draws
