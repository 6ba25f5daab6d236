"""What a file changes on a character that exists. It never removes, and what is spent stays so."""

from msgspec.structs import replace

from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Put, Remove, SetTrack
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, FIELD, TRACK, VALUE, Entry

_REPLACES = {VALUE: FIELD, FIELD: VALUE}


def changes_from(who: Character, file: Character) -> list[Change]:
    """Add the file's entries, less effects, wounds and what is left of the sheet's counters."""
    passing = {EFFECT, *(rule.less for rule in who.rules.tracks)}
    changes: list[Change] = []
    for entry in file.sheet.entries:
        if entry.kind in passing or _is_a_count(who, file, entry):
            continue
        if (other := _REPLACES.get(entry.kind)) and who.sheet.entry(other, entry.name):
            changes.append(Remove(who.id, other, entry.name))
        old = who.sheet.index.get(entry.address, entry)
        new = replace(
            old, amount=entry.amount, text=entry.text or old.text, data=old.data | entry.data
        )
        if new != who.sheet.index.get(entry.address):
            changes.append(Put(who.id, new))
    return changes + _holding(who, apply(who, changes)[0])


def _is_a_count(who: Character, file: Character, entry: Entry) -> bool:
    """Whether it says how much is left of one of the sheet's counters."""
    if not who.is_track(entry.name):
        return False
    is_bare = not (who.formula(entry.name) or file.is_track(entry.name))
    return entry.kind in (TRACK, FIELD) or (entry.kind == VALUE and is_bare)


def _holding(before: Character, after: Character) -> list[Change]:
    """Keep each counter's number under a new maximum. A full one stays full, and wounds as deep."""
    held: list[Change] = []
    for name, was in before.gauges.items():
        now = after.gauges.get(name)
        follows = was.current == was.maximum or before.rules.track_rule(name).less
        if now and now.current != was.current and not follows:
            held.append(SetTrack(before.id, name, min(was.current, now.maximum or was.current)))
    return held


def counters_kept(after: Character, file: Character) -> list[str]:
    """The counters that the file gives another number than the updated sheet has."""
    stated = (file.sheet.entry(kind, name) for name in after.gauges for kind in (TRACK, VALUE))
    names = dict.fromkeys(after.spelling(entry.name) for entry in stated if entry)
    return [
        name
        for name in names
        if name not in file.gauges or file.gauges[name].current != after.gauges[name].current
    ]
