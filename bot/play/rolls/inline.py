"""Rolls in chat: finding them in a message, and telling them from ordinary brackets."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.names import name_key, near_misses
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_ROLLS
from bot.dice.notation.plain import shadow, tidy
from bot.dice.notation.syntax import Name
from bot.dice.tree import Check, Named, Number, outer_terms
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.play.rolls import directions, effort, rolling
from bot.play.rolls.retyping import with_offers
from bot.play.tables import calls as table_calls
from bot.play.tables.calls import Call
from bot.rules.planning.binding import meanings, owner_of
from bot.rules.planning.names import Names
from bot.rules.planning.planner import plan
from bot.rules.planning.scope import Scope
from bot.sheets.character import Character
from bot.store.rolls import Record, To

_SKIPPED = re.compile(
    r"```.*?```|``.+?``|`[^`]+`|https?://\S+"
    r"|\[(?:[^\[\]]|\[\[?[^\[\]]*\]\]?){0,256}\]\(<?https?://[^\s)]*\)",
    re.DOTALL,
)
# `[[2d6[fire]]]` ends at its last two brackets.
_PIECE = r"[^\[\]]|\[[^\[\]]*\]"
_MOST_NESTED = 8
_INSIDE = rf"(?:{_PIECE}|\[\[" * _MOST_NESTED + rf"(?:{_PIECE})+" + r"\]\])+" * _MOST_NESTED
_BRACKETS = re.compile(rf"(?<!\\)\[\[({_INSIDE})\]\]")
_INNERMOST = re.compile(rf"\[\[((?:{_PIECE})+)\]\]")
_COMMAND = re.compile(r"[/!](?:r|roll|(gr|gmroll)) +(?:expression: *)?(?=\S)", re.IGNORECASE)
_FIRST_NAME = re.compile(r"[^\W\d][\w' ]{4,40}?(?= *(?:$|[-+#])| +vs\b)")
_CODE_SPAN = re.compile(r"`([^`]+)`")
_DICE_ONWARDS = re.compile(
    r"(?<!\w)((stress|calm|unstressed) |\d+ ?[x#] ?|[a-z]{3,5}\(|[({]|\d+ ?[-+*] ?){0,9}"
    r"\d*d(\d|%|f\b)[^\n]*",
    re.IGNORECASE,
)
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
_DICE = re.compile(
    r"(?<![^\W\dx])(?<![a-z]x)d ?(\d|%|f\b|\{)"
    r"|\b\d+[wtкКдД]\d+\b|\btake ?7\b|\baspect ?\d|^(stress|calm|unstressed) *[-+]?\d"
)
_BARE = re.compile(
    r"[\d( ]*(x *\d*|# *\d*)?[dD] ?[\d%fF{]"
    r"|(?i:\d+[wtкд]\d|adv|dis|stress|calm|unstressed|aspect|take ?7)|\{"
)
_EMOTICON = re.compile(r"D8|[xX]?D[%fF]|d[fF]")
_NAME_STARTS = re.compile(r'(?:(?:\d+ *[x#]|stress|calm|unstressed)\b|avg *\(|[-+( "])*')
_NOT_PRIVATE = msg("A reply in chat cannot be private. Use `/roll` with `to:me`.")
_TARGET = re.compile(r"\bvs\.? *(?:\d+|([a-z]+))\b")


class Found(Frozen, frozen=True):
    text: str
    spoiler: bool


def in_brackets(content: str) -> list[Found]:
    """Find the rolls in `[[…]]`, passing over code and links."""
    if "`" in content or "://" in content:
        content = _SKIPPED.sub(lambda skipped: "\0" * len(skipped[0]), content)
    spoilers = [found.span() for found in _SPOILER.finditer(content)] if "||" in content else []
    return [
        Found(_unnested(found[1]), any(a < found.start() < b for a, b in spoilers))
        for found in _BRACKETS.finditer(content)
        if "\0" not in found[1]
    ][: 2 * MAX_ROLLS]


def _unnested(text: str) -> str:
    """Turn rolls inside a roll into round brackets: `[[1d4]]d6` is `(1d4)d6`."""
    changed = text.count("[[")
    while changed:
        text, changed = _INNERMOST.subn(lambda inner: f"({inner[1]})", text)
    return text


def after_command(content: str) -> Found | None:
    """Find the roll in `/roll 2d6` or `!r 2d6` that was sent as plain text."""
    command = _COMMAND.match(content)
    if command is None:
        return None
    found = whole(content[command.end() :])
    return replace(found, text="secret " + found.text) if command[1] else found


def whole(content: str) -> Found:
    """Take all of a message as one roll, as when it is addressed to the bot."""
    content = content.strip()
    spoiler = _SPOILER.fullmatch(content) is not None
    return Found(content[2:-2] if spoiler else content, spoiler)


def in_prose(content: str) -> list[Found]:
    """Find rolls without brackets: in code spans, or from the first dice on, or else all of it."""
    spoiler = "||" in content
    quoted = [Found(text, spoiler) for text in _CODE_SPAN.findall(content) if has_dice(text)]
    text = whole(content).text
    dice = _DICE_ONWARDS.search(text)
    return quoted or [Found(dice[0].rstrip(".?| ") if dice else text, spoiler)]


def may_be_bare(content: str) -> bool:
    """Whether a message is wholly a roll. It runs on every message, so the quick tests go first."""
    text = content.strip("| ")
    return _BARE.match(text) is not None and not _EMOTICON.fullmatch(text) and is_bare_roll(text)


def is_bare_roll(text: str) -> bool:
    """Whether a text is wholly a roll: its dice are typed out, and any comment follows a `#`."""
    if len(text) > 200 or not has_dice(text):
        return False
    try:
        return not any(roll.words for roll in Names().parse(text))
    except Refusal:
        return False


@lru_cache(maxsize=256)
def has_dice(text: str) -> bool:
    return _DICE.search(shadow(tidy(text))) is not None


def is_meant(text: str, scope: Scope) -> bool:
    """Whether brackets hold dice or a name of the player's, and not `[[Some Wiki Page]]`."""
    if has_dice(text):
        return True
    plain = shadow(tidy(text))
    first, _, rest = plain.partition(" ")
    if first in scope.games.written and not scope.end_of_name(plain, 0):
        # `[[Fate]]` and `[[Savage Worlds]]` are wiki links.
        if not rest:
            return False
        if rest.lstrip("+-")[:1].isdigit():
            return True
    opening = _NAME_STARTS.match(plain)
    end = scope.end_of_name(plain, opening.end() if opening else 0)
    difficulties = ["", *map(str.lower, scope.games.target_names)]
    if end or any(name in difficulties for name in _TARGET.findall(plain)):
        return True
    try:
        return any(check.left.sheets or check.left.dice for check in plan(text, scope))
    except Refusal:
        name = _FIRST_NAME.match(plain)
        known = [
            *scope.all_macros(),
            *(scope.character.vocabulary.names if scope.character else ()),
        ]
        return name is not None and bool(near_misses(name_key(name[0]), known))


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


def mended(
    found: Sequence[Found], rolled: Sequence[str], refused: Collection[int]
) -> dict[int, Found]:
    """What an edit may roll: nothing that has been rolled, and no more than was refused."""
    left = Counter(rolled)
    fresh = []
    for at, each in enumerate(found):
        left[each.text] -= 1
        fresh += [at] * (left[each.text] < 0)
    chosen = sorted(fresh, key=lambda at: at not in refused)[: len(refused)]
    return {at: found[at] for at in sorted(chosen)}


async def roller_for(
    context: Context, found: Mapping[int, Found], *, asked: bool = False
) -> tuple[Scope, dict[int, Found], dict[int, Refusal]]:
    """Settle whom a message rolls as. Return their scope, the rolls for it, and any refused.

    A message has one roller, since its rolls share one reply and one record.
    """
    own = await finding.active(context)
    scope = await rolling.scope_for(context, own, [each.text for each in found.values()])
    rolls: dict[int, Found] = {}
    problems: dict[int, Refusal] = {}
    rollers: dict[int, Character] = {}
    for at, each in found.items():
        read = await directions.directed(context, each.text, scope)
        if read.denied:
            if asked or _is_meant_as_typed(read.text, scope):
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
            if at in rollers or _is_meant_as_typed(text, scope):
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


def _is_meant_as_typed(text: str, scope: Scope) -> bool:
    """A quick `is_meant`, for a roll that will be refused in any case."""
    plain = shadow(tidy(directions.secrecy(text, scope)[0]))
    return bool(plain and (has_dice(plain) or scope.end_of_name(plain, 0)))


async def _on_tables(
    context: Context, found: Mapping[int, Found], asked: bool
) -> tuple[dict[int, Call], dict[int, Refusal]]:
    """The rolls on tables among a message's rolls, and the problems of any that were meant so."""
    texts = {at: each.text for at, each in found.items() if table_calls.may_be_one(each.text)}
    if not texts:
        return {}, {}
    scope = await rolling.scope_for(context, await finding.active(context))
    calls, problems = {}, {}
    read = await table_calls.among(context, texts, scope, asked=asked, in_chat=True)
    for at, call in read.items():
        if isinstance(call, Call) and call.to != "me":
            calls[at] = call
        else:
            problems[at] = call if isinstance(call, Refusal) else Refusal(_NOT_PRIVATE)
    return calls, problems


async def roll(
    context: Context, found: Mapping[int, Found], *, asked: bool
) -> tuple[Record | None, dict[int, Refusal]]:
    """Roll what can be rolled, and say what is wrong with the rest. `asked` is surely a roll."""
    try:
        calls, unrolled = await _on_tables(context, found, asked)
        dice = {at: each for at, each in found.items() if at not in calls and at not in unrolled}
        scope, rolls, problems = await roller_for(context, dice, asked=asked)
        problems |= unrolled
        checks, sound, to = await rolling.plan_in_turn(
            lambda: _plan_each(rolls, scope, asked, problems),
            [each.text for each in rolls.values()],
            scope,
        )
        if not (sound or calls):
            return None, problems
        texts, spoiler = [each.text for each in sound], any(each.spoiler for each in sound)
        for at, call in calls.items():
            to, spoiler = directions.strictest([to, call.to]), spoiler or found[at].spoiler
        return await rolling.roll_checks(
            context, checks, texts, scope.character, to, spoiler=spoiler, calls=[*calls.values()]
        ), problems
    except Refusal as refusal:
        return None, dict.fromkeys(found, refusal)


async def roll_anothers(context: Context, found: Sequence[Found]) -> Record:
    """Roll all the rolls in someone's message for the user, or refuse them all."""
    calls, unrolled = await _on_tables(context, dict(enumerate(found)), asked=False)
    dice = {at: each for at, each in enumerate(found) if at not in calls and at not in unrolled}
    scope, rolls, problems = await roller_for(context, dice)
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
