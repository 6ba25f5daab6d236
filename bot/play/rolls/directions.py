"""Words beside a roll that say who makes it and who sees it: `melee as Wolf`, `notice blind`."""

import re
from collections.abc import Sequence
from contextlib import suppress

from bot.core import spoken
from bot.core.frozen import Frozen
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.limits import MAX_LENGTH
from bot.dice.notation.as_typed.plain import shadow, tidy
from bot.dice.notation.syntax import Name
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.rules.planning.binding import meanings
from bot.rules.planning.names import Names
from bot.sheets.character import Character
from bot.store import sheets
from bot.store.rolls import To

_STRICTNESS: tuple[To, ...] = ("everyone", "gm", "blind", "me")
_SECRECY = (
    r"(?:(?:in |to: ?)?(?:secret(?:ly)?|blind(?:ly)?|privately)(?: roll)?|gm only"
    rf"|(?:to|for)[: ] ?(?:the )?[gd]m(?: only)?|to: ?me|{spoken.pattern('secrecy')})"
)
_BESIDE = spoken.pattern("secrecy_beside")
# These are common at the end of a comment, so they count only straight after the roll.
_WEAK_SECRECY = rf"(?:[gd]m|hidden|whisper|private|to me|{_BESIDE})"
_NOTATION = rf"vs|versus|dc|adv|dis|{spoken.pattern('notation')}\b"
_ENDS = rf"(?= *(?:$|[#;,])| +(?:{_NOTATION}|as|character:))"
_SAYS_SECRET = re.compile(
    rf"^ *({_SECRECY}|{_BESIDE})[:,]? +(?![-+*/ ]|vs\b)"
    rf"|(?<![ ,])[ ,]+\(?(?:({_SECRECY})|({_WEAK_SECRECY}))\)?[.!]?{_ENDS}"
    r"|(?<! ) +(to (?:the )?[gd]m|secretly|in secret)(?= )"
)
_MAY_SAY_SECRET = re.compile(r"secret|blind|private|[gd]m|hidden|whisper|to:? ?me")
_NOUN_FOLLOWS = re.compile(r"\b(?:the|an?|my|his|her|their|its|vs)$|[-+*/]$")
_AS = re.compile(
    rf"[ ,]\(?(?:as |character:) *([^#;]+?)\)?"
    rf"(?= *(?:$|[#;])|[ ,]+\(?(?:{_NOTATION}|{_SECRECY}|{_WEAK_SECRECY})\b)"
)
_BEFORE_COLON = re.compile(rf"(?:{_SECRECY}[:,]? +)?(([^#;:]+): *)(?=\S)")
_MOST_SAID = 8
"""How many such words in one roll are looked into, since each may cost a parse."""
_WORD = re.compile(r"(?<!\w)\w")


class Directed(Frozen, frozen=True):
    text: str
    """The roll without the words that name its roller."""
    roller: Character | None = None
    denied: str = ""
    """The name that it gave, if the user controls nobody who is called that."""


def strictest(audiences: Sequence[To]) -> To:
    return max(audiences, key=_STRICTNESS.index, default="everyone")


def _in_a_name(plain: str, at: int, scope: Names) -> bool:
    """Whether a place in the text is part of one of the roller's names, like `Blind Fighting`."""
    starts = [word.start() for word in _WORD.finditer(plain, 0, at + 1)][-8:]
    return any((scope.end_of_name(plain, start) or 0) > at for start in starts)


def _has_no_comment(text: str, scope: Names) -> bool:
    try:
        return not scope.parse(text)[-1].words
    except Refusal:
        return False


def secrecy(text: str, scope: Names) -> tuple[str, To]:
    """Take the words that ask for secrecy out of a roll. Return the rest, and who may see it."""
    lower = text.lower()
    if len(text) > MAX_LENGTH or not (_MAY_SAY_SECRET.search(lower) or spoken.may_be_in(lower)):
        return text, "everyone"
    text = tidy(text)
    plain = shadow(text)
    asked: list[To] = []
    for said in reversed([*_SAYS_SECRET.finditer(plain)][:_MOST_SAID]):
        before, group = plain[: said.start()], said.lastindex or 0
        in_remark = "#" in before.lstrip("0123456789 ")[1:]
        if in_remark or _NOUN_FOLLOWS.search(before) or _in_a_name(plain, said.start(group), scope):
            continue
        if group > 2 and not _has_no_comment(text[: said.start()], scope):
            continue
        foreign = (spoken.meaning(topic, said[group]) for topic in ("secrecy", "secrecy_beside"))
        words = next(filter(None, foreign), said[group])
        is_private = "private" in words or words.endswith("me")
        asked.append("blind" if "blind" in words else "me" if is_private else "gm")
        text = text[: said.start()] + text[said.end() :]
    return text, strictest(asked)


async def _called(context: Context, name: str) -> tuple[Character | None, bool]:
    """The character with just this name that the user controls, and whether they see any."""
    named = await sheets.called(context.reader, [name_key(name)])
    seen = [sheet for sheet in named if not sheet.deleted and context.may_see(sheet)]
    own = [sheet for sheet in seen if await rights.controls(context, sheet)]
    own = await finding.likeliest(context, own, "change") if own else own
    return await finding.load(context, own[0].id) if len(own) == 1 else None, bool(seen)


async def directed(context: Context, text: str, scope: Names) -> Directed:
    """Read `Wolf: melee` or `melee as Wolf`. Words such as `as usual` stay a comment."""
    if len(text) > MAX_LENGTH or not (":" in text or "as " in text.lower()):
        return Directed(text)
    typed = tidy(text)
    plain = shadow(typed)
    label = _BEFORE_COLON.match(plain)
    if label and (scope.end_of_name(plain, label.start(2)) or 0) < label.end(2):
        name = typed[slice(*label.span(2))]
        roller, exists = await _called(context, name)
        if exists:
            rest = typed[: label.start(1)] + typed[label.end(1) :]
            return Directed(rest, roller, "" if roller else name)
    said = _AS.search(plain)
    if said and "#" not in plain[: said.start()].lstrip("0123456789 ")[1:]:
        name, before = typed[slice(*said.span(1))], typed[: said.start()]
        if not _in_a_name(plain, said.start() + 1, scope):
            roller, exists = await _called(context, name)
            is_a_name = exists or name[0].isupper()
            if roller or (is_a_name and _has_no_comment(secrecy(before, scope)[0], scope)):
                return Directed(before + typed[said.end() :], roller, "" if roller else name)
    return Directed(text)


def subject_of(text: str, scope: Names) -> Character | None:
    """The other character whose roll `Guard.notice` is, if it uses no name of the user's own."""
    with suppress(Refusal):
        roll, *more = scope.parse(secrecy(text, scope)[0])
        first = roll.left.chain[0].atom if roll.left.chain else None
        if more or not isinstance(first, Name):
            return None
        whose = {name_key(name.character) for name in roll.left.names}
        targets = [name for name in roll.right.names if not name.character] if roll.right else []
        if len(whose) == 1 and not any(meanings(scope.character, name) for name in targets):
            return scope.others.get(whose.pop())
    return None
