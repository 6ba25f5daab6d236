"""How names are compared, and where one ends in a roll."""

import re
import unicodedata
from collections.abc import Callable, Collection, Container, Iterable
from functools import lru_cache

from bot.core.message import Message, msg

MIN_PREFIX = 4
_MAX_WORDS = 12
# `\w` leaves out the combining marks that many scripts spell with.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u1fff\u3099\u309a])"
_KEY_PART = re.compile(rf"{_LETTER}+|\d+")
_WORD = re.compile(rf"(?:{_LETTER}|\d|'(?={_LETTER}))+")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+|['’]")
_SIGN = re.compile(r"[-+%*$<=>^|~]")
# A dash is a sign where it starts a number or ends the name, and otherwise joins words.
_STRICT_PART = re.compile(rf"{_LETTER}+|\d+|(?<![^\W_])-(?=\d)|-$|[^\s-]")
_IGNORED = re.compile("['’\ufe0e\ufe0f]")
# Romanised Japanese is spelt with or without the macron, as in Kesshō.
_ALIKE = str.maketrans("ō−–", "o--")
_JOINER = re.compile(r"[ _]+|-| *[(/&:.,] *|\) *")
_ALONE = re.compile(r"(?:[a-z]+|[0-9]+|[0-9]*d[0-9]+) *(?:[+*;#<>=]|$)")
"""A word that cannot begin an awkward name, since the grammar reads it and nothing joins on."""

Spans = tuple[tuple[int, int], ...]


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """What two spellings of one name share: `First_Aid`, `first aid` and `FIRST-AID` are one."""
    folded = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(_KEY_PART.findall(folded))


@lru_cache(maxsize=8192)
def strict_key(name: str) -> str:
    """Like `name_key`, but accents, signs and symbols count: `Sword +1` is not `Sword -1`.

    Entries are stored under this key. The looser one is only for finding them.
    """
    if name.isascii() and not _SIGN.search(name):
        return name_key(name)
    folded = _IGNORED.sub("", unicodedata.normalize("NFKC", name).casefold()).translate(_ALIKE)
    parts = _STRICT_PART.findall(folded)
    return " ".join(p for p in parts if len(p) > 1 or p in "-%*" or _is_written(p))


def _is_written(character: str) -> bool:
    """A letter, mark, number or symbol, as against punctuation."""
    return unicodedata.category(character)[0] in "LMNS" and character != "`"


def may_mean(typed: str, name: str) -> bool:
    """Whether a loose match is safe to act on: it may leave out accents and symbols, but add none.

    `potion` may mean `🔥 Potion`, and `❄️ Potion` may not.
    """
    return _marks(typed) <= _marks(name)


def _marks(name: str) -> set[str]:
    parts = unicodedata.normalize("NFD", strict_key(name))
    return {part for part in parts if unicodedata.category(part)[0] not in "LNZ"}


def first_words(keys: Iterable[str]) -> frozenset[str]:
    return frozenset([key.partition(" ")[0] for key in keys])


def name_end(
    text: str,
    start: int,
    stored_as: Callable[[str], str | None],
    starts: Container[str] | None = None,
) -> int | None:
    """Where the longest known name that begins at `start` of a shadow text ends.

    `starts` is the `first_words` of the known names, where they are at hand.
    """
    best = None
    at = start
    needed: set[str] = set()
    for _ in range(_MAX_WORDS):
        word = _WORD.match(text, at)
        if word is None:
            break
        end = word.end()
        key = name_key(text[start:end])
        if starts is not None and key.partition(" ")[0] not in starts:
            break
        stored = stored_as(key)
        # `max(hp)` and `melee-sword` are arithmetic, unless the name itself is written so.
        if stored is not None and needed <= set(stored):
            unclosed = text.count("(", start, end) > text.count(")", start, end)
            best = end + (unclosed and text.startswith(")", end))
        joiner = _JOINER.match(text, end)
        if joiner is None:
            break
        if joiner[0] != "-" or best == end:
            needed.update(joiner[0].strip(" _"))
        at = joiner.end()
    return best


def name_spans(text: str, end_of: Callable[[str, int], int | None]) -> Spans:
    """The known names in a shadow text that the grammar could not delimit by itself."""
    spans = []
    reached = 0
    for word in _WORD.finditer(text):
        start = word.start()
        if start < reached or text[start - 1 : start] == "_" or _ALONE.match(text, start):
            continue
        end = end_of(text, start)
        if end is not None and not text.startswith("_", end):
            reached = end
            if not (text[start:end].isascii() and text[start:end].isalpha()):
                spans.append((start, end))
    return tuple(spans)


def starting_with(key: str, keys: Iterable[str]) -> list[str]:
    return [known for known in keys if known.startswith(key)]


def begins_a_word(key: str, name: str) -> bool:
    """`gob` begins a word of `Old Goblin`."""
    return f" {key}" in f" {name_key(name)}"


def near_misses(key: str, keys: Collection[str]) -> list[str]:
    """The keys that are a slip of the finger away, nearest first."""
    # Imported here, since `astragal roll` seldom needs it.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(key) <= 6 else 2
    found = process.extract(key, list(keys), scorer=OSA.distance, score_cutoff=slips, limit=3)
    return [match for match, distance, _ in found if distance == found[0][1] < len(key)]


def suggestion(names: Iterable[str]) -> Message | None:
    """A hint for a refusal, if there are any likely names."""
    likely = list(dict.fromkeys(names))[:4]
    return msg("Did you mean {names:code or}?", names=likely) if likely else None
