"""Text fields such as `Class: Wizard`, and how they are told from formulas."""

import re
from collections.abc import Container

from bot.core.message import Message, msg
from bot.core.names import name_key, near_misses, strict_key
from bot.core.refusal import Refusal
from bot.sheets.as_typed.pairs import Pair
from bot.sheets.character import Character
from bot.sheets.files.labels import NAME, field_of, hints_at_secret
from bot.sheets.sheet import FIELD, NOTES, PORTRAIT, PRIVATE_NOTES, Entry

PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*")
"""Text that needs no quotes, typed or in a file."""
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
"""Inside quotes, a quotation mark is written twice."""
_ARITHMETIC = re.compile(r"[\d+*^=<>:]|\w\(|^[-(]|^d[f%]$", re.IGNORECASE)


def is_words(character: Character, text: str, others: Container[str] = ()) -> bool:
    """Whether text has no sign of being arithmetic. `others` are keys of names about to be set."""
    if _ARITHMETIC.search(text) or not any(map(str.isalpha, text)):
        return False
    terms = re.split("[-/]", text)
    return len(terms) == 1 or not any(is_name(character, term, others) for term in terms)


def is_name(character: Character, text: str, others: Container[str]) -> bool:
    """Whether it is a name on the sheet, or a slip in an abbreviation such as `STRR`."""
    if name_key(text) in others or character.vocabulary.candidates(text, prefixes=False):
        return True
    return text.isupper() and len(text.strip()) > 2 and bool(_like(character, text))


def _like(character: Character, text: str) -> list[str]:
    names = character.vocabulary.names
    return [names[key] for key in near_misses(name_key(text), names)]


def holds_a_number(character: Character, name: str) -> bool:
    """Whether the name is that of a value or a counter, the game's or the sheet's own."""
    proper = character.vocabulary.same(name)
    return proper is not None and character.role(proper) != "item"


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.islower() else name


def typed_field(character: Character, pair: Pair, others: Container[str]) -> Entry | None:
    """The text field that a pair sets, or None if it is a number or a formula."""
    if pair.separator != ":" or pair.stat or pair.maximum:
        return None
    quoted, old = _QUOTED.fullmatch(pair.value), character.sheet.entry(FIELD, pair.name)
    if holds_a_number(character, pair.name) and not old:
        return None
    if not quoted and not is_words(character, pair.value, others):
        return None
    if not (quoted or old) and is_name(character, pair.value, others):
        return None
    is_notes = field_of(pair.name) == PRIVATE_NOTES or strict_key(pair.name) == NOTES
    if (is_notes or hints_at_secret(pair.name)) and not (pair.quoted or old):
        raise Refusal(
            "Notes and private notes are written in `/sheet edit`. For a text field that anyone "
            "can read, put its name in quotes: {quoted:code}.",
            quoted=f'"{pair.name}": {pair.value}',
        )
    if strict_key(pair.name) in (NAME, PORTRAIT) and not (pair.quoted or old):
        raise Refusal("A character's name and portrait are changed in `/sheet edit`.")
    text = " ".join((quoted[1].replace('""', '"') if quoted else pair.value).split())
    return Entry(FIELD, old.name if old else capitalised(pair.name), text=text)


def slip_warning(character: Character, pair: Pair) -> list[Message]:
    """Say that a new field is text, if its word is close to a name that a formula could use."""
    like = _like(character, pair.value)
    if not like or pair.value.startswith('"') or character.sheet.entry(FIELD, pair.name):
        return []
    return [
        msg(
            "{name:code} is text. If you meant a formula, write {formula:code}.",
            name=pair,
            formula=f"{pair.name} = {like[0]}",
        )
    ]
