"""Finding the rolls in a message, and telling them from ordinary brackets."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.names import name_key, near_misses
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_ROLLS
from bot.dice.notation.as_typed.plain import shadow, tidy
from bot.rules.planning.names import Names
from bot.rules.planning.planner import plan
from bot.rules.planning.scope import Scope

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
