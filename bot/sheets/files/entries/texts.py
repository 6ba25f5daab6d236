"""A file's text fields: `Class: Wizard`, or `Born: "3/4" (text)` where it could be misread."""

import json
import re

from bot.core.markup import one_line
from bot.core.names import name_key
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.as_typed.fields import PLAIN_WORDS, capitalised, holds_a_number, is_name, is_words
from bot.sheets.character import Character
from bot.sheets.files.entries.cells import ABSENT, has_mark
from bot.sheets.files.entries.lists import unquoted
from bot.sheets.files.facts import Fact
from bot.sheets.files.labels import Labels, hints_at_secret, is_prose, split_label
from bot.sheets.limits import MAX_ENTRY_NOTE, MAX_NAME
from bot.sheets.sheet import FIELD, Entry

MARK = " (text)"
_NUMBERED = re.compile(r"[^\W\d_]{2}[\w ,.'’]*")
_FAILED_NUMBER = re.compile(r"#.*|Err:\d+|NaN|nan|inf|Infinity")
_DICE = re.compile(r"\b\d*d\d", re.IGNORECASE)


def is_marked(text: str) -> bool:
    return text.lower().endswith(MARK)


def read_field(blank: Character, labels: Labels, fact: Fact, others: set[str]) -> Entry | None:
    """The text field that a fact states, or None. `others` are the keys of the file's values."""
    name, stat, quoted = split_label(fact.label)
    if is_marked(fact.text):
        return Entry(FIELD, name, text=unquoted(fact.text[: -len(MARK)].strip()))
    text = " ".join(one_line(fact.text).split())
    if fact.equation or stat or quoted or len(text) > MAX_ENTRY_NOTE or not _may_name(name):
        return None
    plain = make_plain(text)
    if plain.lower() in ABSENT or _FAILED_NUMBER.fullmatch(plain) or has_mark(plain):
        return None
    if holds_a_number(blank, name) or labels.is_heading(name) or hints_at_secret(name):
        return None
    if plain.isupper() and is_name(blank, plain, others):
        return None
    if is_words(blank, plain, others) or _is_numbered_text(blank, plain, others):
        return Entry(FIELD, capitalised(name), text=text)
    return None


def _may_name(name: str) -> bool:
    fits = any(map(str.isalpha, name)) and len(name) <= MAX_NAME
    return fits and '"' not in name and not is_prose(name) and not _DICE.match(name)


def _is_numbered_text(blank: Character, text: str, others: set[str]) -> bool:
    """Whether it is words with a number among them, as `Legion 9` is, and names no value."""
    if not _NUMBERED.fullmatch(text) or _DICE.search(text):
        return False
    names = [text, *re.split(r"[\d,]+", text)]
    return not any(name_key(name) in others or blank.vocabulary.exact(name) for name in names)


def write_field(blank: Character, labels: Labels, label: str, entry: Entry) -> str:
    """A field's text, quoted and marked unless it reads back as it is."""
    is_plain = PLAIN_WORDS.fullmatch(entry.text) and "-" not in entry.text
    if is_plain and read_field(blank, labels, Fact(0, label, entry.text), set()) == entry:
        return entry.text
    return json.dumps(entry.text, ensure_ascii=False) + MARK
