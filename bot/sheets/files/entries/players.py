"""Whose a character is, by a file's `Player`. It is a text field until a member is found for it."""

import json
import re

from msgspec.structs import replace

from bot.sheets.files.entries.cells import ABSENT, has_mark, is_number
from bot.sheets.files.entries.texts import MARK, is_marked
from bot.sheets.files.facts import Fact
from bot.sheets.files.labels import key_of
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import FIELD, Entry, Sheet

_LABELS = ("player", "played by", "player name")
_ID = re.compile(r"\d{15,20}|\d[.,]\d+[eE]\+?1[5-9]")
"""Whole, or as a spreadsheet has rounded it."""
_DICE = re.compile(r"\d*d\d+(?:[-+].*)?")


def as_text(fact: Fact) -> Fact:
    """Have a player read as text, though it is a mention, an id or a name such as `ann_42`."""
    text = " ".join(fact.text.split())
    if key_of(fact.label) not in _LABELS or is_marked(text) or text.lower() in ABSENT:
        return fact
    is_value = fact.equation or has_mark(text) or is_number(text) or _DICE.fullmatch(text)
    if len(text) > MAX_NAME or (is_value and not _ID.fullmatch(text)):
        return fact
    return replace(fact, text=json.dumps(text) + MARK)


def player_of(sheet: Sheet) -> Entry | None:
    named = (entry for entry in sheet.all(FIELD) if key_of(entry.name) in _LABELS)
    return None if sheet.npc else next(named, None)
