"""Rolls in chat: finding them in a message, and telling them from ordinary brackets."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_ROLLS
from bot.dice.notation.plain import shadow, tidy
from bot.dice.tree import Check
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import effort, rolling
from bot.rules.planning.names import Names
from bot.rules.planning.planner import plan
from bot.rules.planning.scope import Scope
from bot.store.rolls import Record

_SKIPPED = re.compile(
    r"```.*?```|``.+?``|`[^`]+`|https?://\S+"
    r"|\[(?:[^\[\]]|\[\[?[^\[\]]*\]\]?){0,256}\]\(<?https?://[^\s)]*\)",
    re.DOTALL,
)
# `[[2d6[fire]]]` ends at its last two brackets.
_BRACKETS = re.compile(r"(?<!\\)\[\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\]")
_CODE_SPAN = re.compile(r"`([^`]+)`")
_DICE_ONWARDS = re.compile(
    r"(?<!\w)((stress|calm|unstressed) |\d+ ?[x#] ?|[a-z]{3,5}\(|[({]|\d+ ?[-+*] ?){0,9}"
    r"\d*d(\d|%|f\b)[^\n]*",
    re.IGNORECASE,
)
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
_DICE = re.compile(
    r"(?<![^\W\dx])(?<![a-z]x)d ?(\d|%|f\b)"
    r"|\btake ?7\b|\baspect ?\d|^(stress|calm|unstressed) *[-+]?\d"
)
_BARE = re.compile(
    r"[\d( ]*(x *\d*|# *\d*)?[dD] ?[\d%fF]|(?i:stress|calm|unstressed|aspect|take ?7)|\{"
)
_EMOTICON = re.compile(r"D8|[xX]?D[%fF]|d[fF]")
_NAME_STARTS = re.compile(r'(?:(?:\d+ *[x#]|stress|calm|unstressed)\b|avg *\(|[-+( "])*')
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
        Found(found[1], bool(spoilers) and any(a < found.start() < b for a, b in spoilers))
        for found in _BRACKETS.finditer(content)
        if "\0" not in found[1]
    ][: 2 * MAX_ROLLS]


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
    opening = _NAME_STARTS.match(plain)
    end = scope.end_of_name(plain, opening.end() if opening else 0)
    difficulties = ["", *map(str.lower, scope.games.target_names)]
    if end or any(name in difficulties for name in _TARGET.findall(plain)):
        return True
    try:
        return any(check.left.sheets or check.left.dice for check in plan(text, scope))
    except Refusal:
        return False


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


async def roll(
    context: Context, found: Mapping[int, Found], *, asked: bool
) -> tuple[Record | None, dict[int, Refusal]]:
    """Roll what can be rolled, and say what is wrong with the rest. `asked` is surely a roll."""
    try:
        character = await finding.active(context)
        typed = [each.text for each in found.values()]
        scope = await rolling.scope_for(context, character, typed)
        checks, sound, problems = await rolling.plan_in_turn(
            lambda: _plan_each(found, scope, asked), typed, scope
        )
        if not sound:
            return None, problems
        texts, spoiler = [each.text for each in sound], any(each.spoiler for each in sound)
        return await rolling.roll_checks(
            context, checks, texts, character, spoiler=spoiler
        ), problems
    except Refusal as refusal:
        return None, dict.fromkeys(found, refusal)


def _plan_each(
    found: Mapping[int, Found], scope: Scope, asked: bool
) -> tuple[list[Check], list[Found], dict[int, Refusal]]:
    """The checks, the rolls that they came from, and what is wrong with the other rolls."""
    gathering = effort.Gathering()
    sound: list[Found] = []
    problems: dict[int, Refusal] = {}
    plans: dict[str, tuple[Check, ...] | Refusal] = {}
    for at, each in found.items():
        if each.text not in plans:
            meant = asked or is_meant(each.text, scope)
            plans[each.text] = _plan_or_refusal(each.text, scope) if meant else ()
        checks = plans[each.text]
        if isinstance(checks, Refusal):
            problems[at] = checks
        elif checks:
            gathering.add(checks)
            sound.append(each)
    return gathering.checks, sound, problems


def _plan_or_refusal(text: str, scope: Scope) -> tuple[Check, ...] | Refusal:
    try:
        return rolling.planned(text, scope)
    except Refusal as refusal:
        # Its traceback would keep the whole of a long roll in memory.
        return _in_public(refusal.with_traceback(None), scope)
