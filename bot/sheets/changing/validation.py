"""What must hold of a sheet before it is stored, however it was made."""

import math
import re
from collections.abc import Sequence

from bot.core.markup import one_line
from bot.core.message import declared, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice import limits as roll_limits
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets import limits
from bot.sheets.character import Character, Missing
from bot.sheets.ruleset import PropertyType
from bot.sheets.sheet import (
    FIELD,
    ITEM,
    MACRO,
    NOTES,
    PORTRAIT,
    PRIVATE_NOTES,
    SECRET,
    SPELL,
    TEXT,
    TRACK,
    VALUE,
    Entry,
    Property,
)

_READS_AS_DICE = re.compile(r"\d* ?d ?(\d+|f)", re.IGNORECASE)
_DICE = re.compile(r"\b\d*d\d", re.IGNORECASE)
_LINK = re.compile(r"https://[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?(/[^\s<>]*)?", re.IGNORECASE)
_TEXT_LIMITS = {VALUE: limits.MAX_FORMULA, MACRO: roll_limits.MAX_LENGTH, TEXT: limits.MAX_NOTE}


def check_name(name: str, *, rolled: bool = False) -> None:
    """Refuse a name that cannot be stored, or a `rolled` one that a roll would misread."""
    if len(name) > limits.MAX_NAME:
        raise Refusal(
            "{name:code30} is too long: a name has up to {most} letters.",
            name=name,
            most=limits.MAX_NAME,
        )
    key = name_key(name)
    if not key or name != one_line(name):
        raise Refusal(
            "{name:code} cannot be a name: it needs a letter or digit, on one line.", name=name
        )
    if rolled and (_READS_AS_DICE.fullmatch(name) or key.replace(" ", "").isdigit()):
        raise Refusal(
            "{name:code} would be read as dice or a number. Choose another name.", name=name
        )
    if rolled and '"' in make_plain(name):
        raise Refusal("{name:code} cannot be a name: leave out the quotation marks.", name=name)


def _extent(character: Character) -> tuple[int, int, int]:
    """How many entries, marks and characters of text the sheet has, as its limits count them."""
    entries = marks = text = 0
    for entry in character.sheet.entries:
        text += len(entry.text)
        for key, value in entry.data.items():
            text += len(key) + len(str(value))
        if entry.kind == TRACK:
            declared = name_key(entry.name) in character.rules.track_rules
            entries += not (declared or character.is_set(entry.name))
        elif entry.kind in (VALUE, FIELD, ITEM, SPELL, MACRO):
            entries += 1
        elif entry.kind != TEXT:
            marks += 1
    return entries, marks, text


def _check_extent(character: Character, before: Character | None) -> None:
    """Refuse growth past a limit. A sheet that is already over one can still be trimmed."""
    most = limits.MAX_ENTRIES, limits.MAX_MARKS, limits.MAX_TEXT
    messages = (
        term("A sheet holds up to {most} values, counters, items, spells and macros."),
        term("A sheet holds up to {most} effects, wounds, talents and the like."),
        term("A sheet holds up to {most:,} characters of text."),
    )
    for at, amount in enumerate(_extent(character)):
        if amount > most[at] and (before is None or amount > _extent(before)[at]):
            raise Refusal(declared(messages[at], most=most[at]))


def validate(
    character: Character,
    new: Sequence[Entry],
    removed: bool = False,
    before: Character | None = None,
) -> None:
    """Check the sheet, given which entries are new or altered and whether any went."""
    sheet = character.sheet
    check_name(sheet.name)
    if any(entry.kind != TRACK or not (before and before.is_track(entry.name)) for entry in new):
        _check_extent(character, before)
    formulas_touched = removed
    for entry in new:
        _check_entry(character, entry)
        formulas_touched |= entry.kind == VALUE
    if formulas_touched:
        for entry in sheet.all(VALUE):
            try:
                character.named(character.spelling(entry.name))
            except Missing:
                continue
            except Refusal as refusal:
                formula = f"{entry.name} = {entry.text}"
                raise Refusal(
                    "{formula:code}: {why}", formula=formula, why=refusal.message
                ) from None


def check_kind(character: Character, entry: Entry) -> None:
    if not character.rules.allows(entry.kind):
        raise Refusal(
            "A sheet of this game has no entries of the kind {kind:code}.", kind=entry.kind
        )


def check_properties(character: Character, entry: Entry, before: Entry | None) -> None:
    """Refuse new or altered properties that are not of the types that the game declares.

    Unaltered ones pass, so that what an import brought does not block later changes.
    """
    for key, value in entry.data.items():
        if before and before.data.get(key) == value:
            continue
        wanted = character.rules.property_type(entry.kind, key)
        if wanted is None:
            if key[0] == "_" and key != SECRET and _declares_private(character):
                raise Refusal("{key:code} cannot start with `_`. Leave that out.", key=key)
        elif refusal := _misfit(key, value, wanted):
            raise refusal


def _declares_private(character: Character) -> bool:
    return any(key[0] == "_" for keys in character.rules.properties.values() for key in keys)


def _misfit(key: str, value: Property, wanted: PropertyType) -> Refusal | None:
    is_dice = isinstance(value, str) and bool(_DICE.search(value))
    if wanted == "text" or isinstance(value, int) or (wanted == "roll" and isinstance(value, str)):
        return None
    if is_dice:
        return Refusal("{key:code} is a number. Keep dice in a macro: `/macro save`.", key=key)
    if wanted == "flag":
        return Refusal("{key:code} is `yes` or `no`.", key=key)
    if wanted == "number":
        return None if isinstance(value, float) else Refusal("{key:code} is a number.", key=key)
    if isinstance(wanted, str):
        return Refusal("{key:code} is a whole number.", key=key)
    if isinstance(value, str) and not set(name_key(value).split()).isdisjoint(wanted):
        return None
    return Refusal("{key:code} is a whole number, or {words:code or}.", key=key, words=wanted)


def _check_entry(character: Character, entry: Entry) -> None:
    check_kind(character, entry)
    if character.sheet.is_stash and entry.kind not in (ITEM, TRACK):
        raise Refusal("The stash holds only items, and counters without a maximum.")
    check_name(entry.name, rolled=entry.kind in (VALUE, FIELD, TRACK, ITEM, MACRO))
    limit = _TEXT_LIMITS.get(entry.kind, limits.MAX_ENTRY_NOTE)
    if len(entry.text) > limit:
        raise Refusal(
            "The text of {name:code} is too long: up to {limit:,} characters fit.",
            name=entry.name,
            limit=limit,
        )
    if entry.kind in (VALUE, FIELD, MACRO) and not entry.text.strip():
        raise Refusal("{name:code} needs a value.", name=entry.name)
    if entry.kind == FIELD and (entry.amount or entry.data or entry.text != one_line(entry.text)):
        raise Refusal("{name:code} is a text field, so it holds one line of text.", name=entry.name)
    if len(entry.data) > limits.MAX_PROPERTIES:
        raise Refusal(
            "{name:code} may have up to {most} properties.",
            name=entry.name,
            most=limits.MAX_PROPERTIES,
        )
    for key, value in (("amount", entry.amount), *entry.data.items()):
        check_name(key)
        if isinstance(value, str):
            if len(value) > limits.MAX_ENTRY_NOTE:
                raise Refusal("The {key} of {name:code} is too long.", key=key, name=entry.name)
        elif abs(value) > limits.MAX_AMOUNT or math.isnan(value):
            raise Refusal("The {key} of {name:code} is too large.", key=key, name=entry.name)
    if entry.kind == TEXT and entry.name not in (NOTES, PRIVATE_NOTES, PORTRAIT):
        raise Refusal(
            "A sheet has notes, private notes and a portrait, not {name:code}.", name=entry.name
        )
    is_portrait = entry.kind == TEXT and entry.name == PORTRAIT
    if is_portrait and (len(entry.text) > 1000 or not _LINK.fullmatch(entry.text)):
        raise Refusal("A portrait is a link to a picture, starting with `https://`.")
