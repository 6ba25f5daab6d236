"""Telling a comment from words that were meant as part of the roll."""

import re
import tomllib
from importlib.resources import files

from bot.dice.plain import shadow
from bot.markup import code
from bot.refusal import Refusal

_MISTAKES = [
    (re.compile(row["pattern"]), str(row["advice"]))
    for row in tomllib.loads(files("bot.dice").joinpath("mistakes.toml").read_text("utf-8"))[
        "mistakes"
    ]
]


def advice_on(words: str) -> str:
    comment = "Put `#` before a comment."
    advice = _mistake_in(words)
    return f"{advice} {comment}" if advice else f"Separate rolls with `;`. {comment}"


def _mistake_in(words: str) -> str | None:
    plain = shadow(words).lstrip(",:.?( ").rstrip(".?!) ") or "!" * words.startswith("!")
    for pattern, advice in _MISTAKES:
        if pattern.search(plain):
            return advice
    return None


def not_a_comment(words: str, advice: str) -> Refusal:
    return Refusal(
        f"{code(words, 40)} looks like part of the roll. {advice} If it is a comment, put `#` "
        "before it."
    )


def vet_comment(words: str) -> None:
    if advice := _mistake_in(words):
        raise not_a_comment(words, advice)
