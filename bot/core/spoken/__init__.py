"""The words that players type in other languages, from one file a language in this folder.

All of them are understood whatever language is set, with or without accents.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import msgspec

from bot.core.names import name_key

Table = dict[str, tuple[str, ...]]
"""For each of our own words, a language's words for it."""
_WORDS = re.compile("[a-z][a-z]+(?<!vs)").findall
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    decimal: str
    thousands: str
    words: dict[str, Table]
    """By topic."""
    also_english: tuple[str, ...] = ()
    """Names that count only where no comment follows, so that `[[for the king]]` is no roll."""


@cache
def languages() -> dict[str, Language]:
    found = sorted(files(__name__).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): msgspec.convert(
            tomllib.loads(file.read_text("utf-8")), Language
        )
        for file in found
        if file.name.endswith(".toml")
    }


def _spellings(topic: str, ours: Iterable[str] = ()) -> list[tuple[str, str]]:
    return [
        (spelling, meaning)
        for language in languages().values()
        for meaning, words in language.words.get(topic, {}).items()
        if not ours or meaning in ours
        for word in words
        for spelling in (word, word.translate(_UMLAUTS))
    ]


@cache
def meanings(topic: str) -> dict[str, tuple[str, ...]]:
    """Our words for the key of each foreign one. There are several where languages disagree."""
    found: dict[str, dict[str, None]] = {}
    for spelling, meaning in _spellings(topic):
        found.setdefault(name_key(spelling), {})[meaning] = None
    return {key: tuple(each) for key, each in found.items()}


def meaning(topic: str, typed: str) -> str:
    """Our word for a foreign one, or nothing unless there is exactly one."""
    found = meanings(topic).get(name_key(typed), ())
    return found[0] if len(found) == 1 else ""


@cache
def also_english() -> frozenset[str]:
    return frozenset(name_key(word) for each in languages().values() for word in each.also_english)


@cache
def _telltales() -> frozenset[str]:
    """The longest word, without accents, of each phrase that a roll may hold."""
    topics = ("notation", "secrecy", "secrecy_beside", "names")
    phrases = (spelling.replace("'", " ") for it in topics for spelling, _ in _spellings(it))
    return frozenset(max(name_key(each).split(), key=len) for each in phrases)


def may_be_in(plain: str) -> bool:
    """A quick test of a roll in lower case, which spares one in English any further work."""
    words = _WORDS(plain)
    return not plain.isascii() or (bool(words) and not _telltales().isdisjoint(words))


def _letter(letter: str) -> str:
    if letter.isascii():
        return "['’]" if letter == "'" else re.escape(letter)
    bare = unicodedata.normalize("NFD", letter)[0]
    return f"[{letter}{letter.upper()[0]}{bare}][\u0300-\u036f]?"


def pattern(topic: str, *ours: str) -> str:
    """Matches the foreign words for these of ours, or for all, where A to Z are in lower case."""
    words = {spelling.lower() for spelling, _ in _spellings(topic, ours)}
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(''.join(map(_letter, word)) for word in longest_first)})"


@cache
def _any_word(topic: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d]){pattern(topic)}(?!\w)")


def in_english(topic: str, text: str) -> str:
    """A text in lower case, with each foreign word of the topic replaced by ours."""
    return _any_word(topic).sub(lambda word: meaning(topic, word[0]) or word[0], text)
