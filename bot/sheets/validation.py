"""What must hold of a sheet before it is stored, however it was made."""

import math
import re
from collections.abc import Sequence

from bot.core.markup import code, escape, one_line
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice import limits as roll_limits
from bot.dice.notation.plain import make_plain
from bot.sheets import limits
from bot.sheets.character import Character, Missing
from bot.sheets.ruleset import PropertyType
from bot.sheets.sheet import (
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
    """`rolled` names are typed in rolls, so they must not pass for anything else."""
    if len(name) > limits.MAX_NAME:
        raise Refusal(f"{code(name, 30)} is too long: a name has up to {limits.MAX_NAME} letters.")
    key = name_key(name)
    if not key or name != one_line(name):
        raise Refusal(f"{code(name)} cannot be a name: it needs a letter or digit, on one line.")
    if rolled and (_READS_AS_DICE.fullmatch(name) or key.replace(" ", "").isdigit()):
        raise Refusal(f"{code(name)} would be read as dice or a number. Choose another name.")
    if rolled and '"' in make_plain(name):
        raise Refusal(f"{code(name)} cannot be a name: leave out the quotation marks.")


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
        elif entry.kind in (VALUE, ITEM, SPELL, MACRO):
            entries += 1
        elif entry.kind != TEXT:
            marks += 1
    return entries, marks, text


def _check_extent(character: Character, before: Character | None) -> None:
    """Only growth is refused, so a sheet that is over a limit can still be used and trimmed."""
    most = limits.MAX_ENTRIES, limits.MAX_MARKS, limits.MAX_TEXT
    messages = (
        f"A sheet holds up to {limits.MAX_ENTRIES} values, counters, items, spells and macros.",
        f"A sheet holds up to {limits.MAX_MARKS} effects, wounds, talents and the like.",
        f"A sheet holds up to {limits.MAX_TEXT:,} characters of text.",
    )
    for at, amount in enumerate(_extent(character)):
        if amount > most[at] and (before is None or amount > _extent(before)[at]):
            raise Refusal(messages[at])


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
                raise Refusal(f"{code(f'{entry.name} = {entry.text}')}: {refusal}") from None


def check_kind(character: Character, entry: Entry) -> None:
    if entry.kind not in character.rules.kinds:
        raise Refusal(f"A sheet of this game has no entries of the kind {code(entry.kind)}.")


def check_properties(character: Character, entry: Entry, before: Entry | None) -> None:
    """Hold what is being written to the types that the game declares.

    What an import brought is let be, so that every exported sheet opens whole.
    """
    for key, value in entry.data.items():
        if before and before.data.get(key) == value:
            continue
        wanted = character.rules.property_type(entry.kind, key)
        if wanted is None:
            is_undeclared = key[0] == "_" and key != SECRET and _declares_private(character)
            assert not is_undeclared, f"{entry.kind}.{key} is not declared"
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
    check_name(entry.name, rolled=entry.kind in (VALUE, TRACK, ITEM, MACRO))
    limit = _TEXT_LIMITS.get(entry.kind, limits.MAX_ENTRY_NOTE)
    if len(entry.text) > limit:
        raise Refusal(
            f"The text of {code(entry.name)} is too long: up to {limit:,} characters fit."
        )
    if entry.kind in (VALUE, MACRO) and not entry.text.strip():
        raise Refusal(f"{code(entry.name)} needs a value.")
    if len(entry.data) > limits.MAX_PROPERTIES:
        raise Refusal(f"{code(entry.name)} may have up to {limits.MAX_PROPERTIES} properties.")
    for key, value in (("amount", entry.amount), *entry.data.items()):
        check_name(key)
        if isinstance(value, str):
            if len(value) > limits.MAX_ENTRY_NOTE:
                raise Refusal(f"The {escape(key)} of {code(entry.name)} is too long.")
        elif abs(value) > limits.MAX_AMOUNT or math.isnan(value):
            raise Refusal(f"The {escape(key)} of {code(entry.name)} is too large.")
    if entry.kind == TEXT and entry.name not in (NOTES, PRIVATE_NOTES, PORTRAIT):
        raise Refusal(f"A sheet has notes, private notes and a portrait, not {code(entry.name)}.")
    is_portrait = entry.kind == TEXT and entry.name == PORTRAIT
    if is_portrait and (len(entry.text) > 1000 or not _LINK.fullmatch(entry.text)):
        raise Refusal("A portrait is a link to a picture, starting with `https://`.")
