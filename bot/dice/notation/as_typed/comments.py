"""Telling a comment from words that were meant as part of the roll."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from bot.core.message import Message, Text, declared, msg, sentences
from bot.core.refusal import Refusal, Retyping
from bot.dice.notation.as_typed.plain import shadow

_WHERE = {"opening": "^", "word": r"\b(?=\w)", "anywhere": ""}


def _any_of(mistakes: list[dict[str, str]]) -> re.Pattern[str]:
    ways = [
        f"{where}(?:{patterns})" if where else patterns
        for key, where in _WHERE.items()
        if (patterns := "|".join(each[key] for each in mistakes if key in each))
    ]
    return re.compile("|".join(ways))


@cache
def _mistakes() -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], Message]]]:
    """A pattern for any mistake, and one for each with its advice."""
    text = files("bot.dice.notation").joinpath("mistakes.toml").read_text("utf-8")
    listed = tomllib.loads(text)["mistakes"]
    return _any_of(listed), [(_any_of([each]), declared(each["advice"])) for each in listed]


def advice_on(words: str) -> Message:
    """Say how to mend words that the grammar could not read."""
    advice = _mistake_in(words) or msg("Separate rolls with `;`.")
    return sentences(advice, msg("Put `#` before a comment."))


def _mistake_in(words: str) -> Message | None:
    plain = shadow(words).lstrip(",:.?( ").rstrip(".?!) ") or "!" * words.startswith("!")
    any_mistake, each = _mistakes()
    if not any_mistake.search(plain):
        return None
    return next(advice for pattern, advice in each if pattern.search(plain))


def not_a_comment(words: str, advice: Text) -> Refusal:
    return Refusal(
        "{words:code40} looks like part of the roll. {advice:raw} If it is a comment, put `#` "
        "before it.",
        words=words,
        advice=advice,
    ).retyped(words, Retyping(words, f"# {words}", msg("It is a comment")))


def vet_comment(words: str) -> None:
    """Refuse trailing words that were probably meant as part of the roll."""
    if advice := _mistake_in(words):
        raise not_a_comment(words, advice)
