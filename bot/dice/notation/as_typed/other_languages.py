"""Respelling `gegen 15` and `con ventaja` as the grammar's own words, before it reads a roll."""

import re
from collections.abc import Callable
from functools import cache

from bot.core import spoken
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.comments import not_a_comment
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.syntax import Known

EndOfName = Callable[[str, int], int | None]

_REMARK = re.compile(r"(?<![0-9])#| outcomes:|$")
_VERBATIM = re.compile(r'\[[^\[\]]*\]|"[^"]*"|(?<=d)\{[^{}]*\}')
_WORD = re.compile(r"(?<!\w)\w")
_AWAITS_TERM = re.compile(r"(?:^|[-+*/;{<>=.]|\bvs|(?<!\w)[0-9]+ *[x#])[ (]*$")
_ENDS_A_TERM = re.compile(r"(?:[0-9]\S*|[])}%!,(]|\bdf) *$")
_DICE = re.compile(r" +[0-9]*[dw][0-9%]")
_SURE_TARGET = re.compile(r"[0-9]*d[0-9%f]|[0-9]*w[0-9]|[<>=]|\(? *-?[0-9]+ *[-+*/)]|\w+\.[^\W\d]")
_NUMBER = re.compile(r"(?:dc *:? *)?-?[0-9]+(?:\.[0-9]+)?(?!\w)")
_PLURAL = re.compile(r" \w+s\b")
_COLUMN = re.compile(r"(\w+)(?: *@ *\+?[0-9]+)?")


def _words(*ours: str) -> str:
    return spoken.pattern("notation", *ours)


@cache
def _notation() -> re.Pattern[str]:
    lead = rf"(?:(?P<lead>{_words('with', 'without')}) +)?"
    return re.compile(
        rf"(?<![^\W\d])(?:(?P<vs>{_words('vs')}) +(?:{_words('dc')}[ :]*(?=[0-9]))?"
        rf"|(?<=[ ,])(?P<dc>{_words('dc')})[ :]*(?=[0-9])"
        rf"|{lead}(?P<twice>{_words('adv', 'dis')})(?![\w'-]))"
    )


@cache
def _closes() -> re.Pattern[str]:
    """What may follow a target, short of a comment."""
    twice = (
        rf"(?:(?:with|{_words('with')}) +)?(?:(?:dis)?adv(?:antage)?|dis|{_words('adv', 'dis')})"
    )
    return re.compile(rf" *(?:$|[-+*/;#]|, *[0-9]*[dw][0-9]|\(?{twice}(?!\w))")


def respelled(
    text: str, end_of_target: EndOfName, end_of_name: EndOfName, known: tuple[Known, ...]
) -> str:
    """A checked roll with our words for those of other languages. Prose stays as it is.

    A name comes first, and so does whatever is `known`, such as a game's option.
    """
    plain = shadow(text)
    if not _notation().search(plain):
        return text
    remark = _REMARK.search(plain)
    plain = _VERBATIM.sub(lambda kept: "]" * len(kept[0]), plain[: remark.start() if remark else 0])
    names = [
        range(word.start(), end_of_name(plain, word.start()) or 0) for word in _WORD.finditer(plain)
    ]
    for found in reversed([*_notation().finditer(plain)]):
        at = found.start(found.lastgroup or 0)
        if any(at in name for name in names) or any(it.start <= at < it.end for it in known):
            continue
        if found["twice"]:
            start, ours = _twice(text, found, names)
        else:
            start, ours = found.start(), "vs " * _opens_target(text, found, end_of_target)
        if ours:
            gap = " " * plain[start - 1 : start].isalnum()
            text = text[:start] + gap + ours + text[found.end() :]
    return text


def _twice(text: str, found: re.Match[str], names: list[range]) -> tuple[int, str]:
    """Where the words for `adv` or `dis` start, and ours. In `d20+con ventaja`, `con` is a stat."""
    plain, ours = found.string, spoken.meaning("notation", found["twice"])
    before = plain[: found.start()]
    if found["lead"] and spoken.meaning("notation", found["lead"]) == "without":
        return 0, ""
    if _AWAITS_TERM.search(before):
        if _DICE.match(plain, found.end()):
            return found.start(), ours
        return found.start("twice"), ours if found["lead"] else ""
    is_a_name = found["lead"] and any(found.start() in name for name in names)
    follows_name = any(len(before.rstrip()) - 1 in name for name in names)
    if is_a_name and not (follows_name or _ENDS_A_TERM.search(before)):
        typed, readings = text[found.start() : found.end()], [ours, f"{found['lead']} {ours}"]
        refusal = Refusal("{typed:code} could be {names:code or}.", typed=typed, names=readings)
        raise refusal.retyped(typed, *readings)
    return found.start(), ours


def _opens_target(text: str, found: re.Match[str], end_of_name: EndOfName) -> bool:
    """`gegen 15` and `gegen Schwer` do, and `gegen den Troll` does not."""
    plain, at = found.string, found.end()
    if _AWAITS_TERM.search(plain, 0, found.start()):
        return False
    if found["vs"] and _SURE_TARGET.match(plain, at):
        return True
    word = _COLUMN.match(plain, at)
    target = _NUMBER.match(plain, at) or (word if word and _is_difficulty(word[1]) else None)
    end = target.end() if target else end_of_name(plain, at)
    if end and _closes().match(plain, end):
        return True
    if target is None or _PLURAL.match(plain, target.end()):
        return False
    advice = msg("Put the target before any words, as in `d20+5 vs 15 to hit`.")
    words = text[found.start() : len(plain)].strip()
    raise not_a_comment(words, advice).retyped(words, "vs " + text[at : len(plain)].strip())


def _is_difficulty(word: str) -> bool:
    known = spoken.meanings("difficulties")
    return name_key(word) in known or (word.title(),) in known.values()
