"""What a change did to a sheet, in a few words."""

import re
from collections.abc import Callable, Iterable
from itertools import chain

from bot.core import message
from bot.core.markup import numeral, shorten
from bot.core.message import Message, Text, declared, msg
from bot.core.names import strict_key
from bot.play.characters.undoing import Undoable
from bot.render.text.campaign.clocks import clock_change
from bot.render.wording import plain, tr_term, word
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.changing.changes import ABOUT, Edit, Revision
from bot.sheets.character import WHOLE
from bot.sheets.sheet import (
    EFFECT,
    FIELD,
    ITEM,
    MACRO,
    NOTES,
    PORTRAIT,
    PRIVATE_NOTES,
    RESTS,
    SPELL,
    STOWED,
    TEXT,
    TRACK,
    VALUE,
    Entry,
    Gauge,
    Property,
)
from bot.store.campaign.clocks import unpacked
from bot.store.journal import NOBODY, VERSIONED, Deed, SettingEdit

_IN_UNITS: dict[str, Callable[[int], Message]] = {
    "week": lambda count: message.plural("{count:,} week", "{count:,} weeks", count),
    "day": lambda count: message.plural("{count:,} day", "{count:,} days", count),
    "hour": lambda count: message.plural("{count:,} hour", "{count:,} hours", count),
    "minute": lambda count: message.plural("{count:,} minute", "{count:,} minutes", count),
    "round": lambda count: message.plural("{count:,} round", "{count:,} rounds", count),
}
_USERS_KINDS = (ABOUT, EFFECT, FIELD, ITEM, MACRO, SPELL, TEXT, TRACK, VALUE)
"""Any other kind is one of a game's own lists, whose words the game may have marked as terms."""
_NUMBERED = re.compile(r"(.+)( [0-9]+)")
_TEXT_EDITS = {
    NOTES: (msg("notes changed"), msg("notes removed")),
    PRIVATE_NOTES: (msg("private notes changed"), msg("private notes removed")),
    PORTRAIT: (msg("portrait changed"), msg("portrait removed")),
}


def _duration(rounds: int) -> Message:
    unit, length = next(
        (unit, length)
        for unit, length in ROUNDS_IN.items()
        if rounds >= 2 * length or rounds == length != 10 or length == 1
    )
    time = _IN_UNITS[unit](round(rounds / length))
    return msg("about {time}", time=time) if rounds % length else time


def duration_text(rounds: int) -> str:
    return word(_duration(rounds))


def gauge_text(gauge: Gauge) -> str:
    return numeral(gauge.current) + ("" if gauge.maximum is None else f"/{numeral(gauge.maximum)}")


def _property(kind: str, key: str, value: Property) -> Text:
    if key == STOWED and value != 0:
        return msg("stowed")
    if kind not in _USERS_KINDS and key.isalpha():
        shown = tr_term(value) if isinstance(value, str) else value
        return tr_term(key) if value == "" else declared(key + " {value}", value=shown)
    if isinstance(value, str):
        return f"{key} {value}".strip()
    is_added = kind == EFFECT or key == "bonus"
    return msg("{key} {value:+}" if is_added else "{key} {value}", key=key, value=value)


def _name(entry: Entry) -> str:
    """An entry's name, in the reader's language if the game gave it, as it gives `Wound 2`."""
    numbered = entry.kind not in _USERS_KINDS and _NUMBERED.fullmatch(entry.name)
    return tr_term(numbered[1]) + numbered[2] if numbered else entry.name


def _entry(entry: Entry, *, brief: bool) -> Text:
    entry = entry.public
    text: Text = _name(entry)
    details = [_property(entry.kind, *item) for item in entry.data.items() if item[0][0] != "_"]
    if entry.kind == EFFECT:
        details += [_duration(entry.amount)] if entry.amount else []
    elif entry.kind == ITEM:
        text = text if entry.amount == 1 else msg("{name} ×{count}", name=text, count=entry.amount)
    elif entry.amount:
        text = msg("{name} {amount}", name=_before_a_number(_name(entry)), amount=entry.amount)
    if details:
        text = msg("{entry} ({details})", entry=text, details=details)
    if entry.kind == MACRO:
        return msg(
            "{entry} {roll:code200}",
            entry=text,
            roll=shorten(entry.text, 60) if brief else entry.text,
        )
    return (
        msg("{entry} – {note}", entry=text, note=entry.text) if entry.text and not brief else text
    )


def _before_a_number(name: str) -> str:
    """Add a colon to a name such as `Wound 2`, so that two numbers do not run together."""
    return f"{name}:" if name[-1].isdigit() else name


def entry_text(entry: Entry, *, brief: bool = False) -> str:
    """An item, effect, spell or the like, without the game's own `_` properties."""
    return word(_entry(entry, brief=brief))


def _formula(entry: Entry) -> int | Message:
    is_whole = WHOLE.fullmatch(entry.text)
    return int(entry.text) if is_whole else msg("{formula:code40}", formula=entry.text)


def _relabelling(field: str, before: Property, after: Property, mentions: bool) -> Message:
    match field:
        case "name":
            return msg("renamed from {name}", name=before)
        case "owner" if after == NOBODY:
            return msg("given away")
        case "owner":
            return msg("given to {user:user}" if mentions else "given to someone", user=after)
        case "game":
            return msg("moved to {game:code}", game=after)
        case "hidden":
            return msg("hidden" if after else "revealed")
    return msg("deleted" if after else "restored")


def _value_edit(before: Entry | None, after: Entry) -> Message:
    if before and before.text != after.text:
        text = msg(
            "{name} {was} → **{now}**", name=after, was=_formula(before), now=_formula(after)
        )
    else:
        text = msg("{name} **{now}**", name=after, now=_formula(after))
    if "stat" in after.data:
        return msg("{skill} with {stat}", skill=text, stat=after.data["stat"])
    return text


def _edit(edit: Edit, mentions: bool) -> Text:
    before, after, entry = edit.before, edit.after, edit.entry
    name = _name(entry)
    if entry.kind == ABOUT and before:
        return _relabelling(name, before.data[name], entry.data[name], mentions)
    if entry.kind == TEXT:
        changed, removed = _TEXT_EDITS[name]
        return changed if after else removed
    if after is None:
        return msg("{name} ends" if entry.kind == EFFECT else "{name} removed", name=name)
    if entry.kind == VALUE:
        return _value_edit(before, after)
    if entry.kind == FIELD:
        return msg("{name}: **{text}**", name=name, text=shorten(after.text, 80))
    if before is None:
        return msg("+ {entry}", entry=_entry(after, brief=True))
    if before.data == after.data and before.amount != after.amount and entry.kind != EFFECT:
        return msg(
            "{name} {was} → **{now}**",
            name=_before_a_number(name),
            was=before.amount,
            now=after.amount,
        )
    return _entry(after, brief=True)


def _resting(edit: Edit) -> Message | None:
    was, after = edit.before.data.get(RESTS) if edit.before else None, edit.after
    if after is None or after.kind != TRACK or after.data.get(RESTS) == was:
        return None
    return msg(
        "a rest refills {name}" if after.flag(RESTS) else "a rest leaves {name} as it is",
        name=after,
    )


def _move(move: tuple[Gauge, Gauge]) -> Message:
    before, after = move
    name, now = after.name, gauge_text(after)
    if before == Gauge(before.name, 0, None) and after.maximum is not None:
        return msg("{name} **{now:raw}**", name=name, now=now)
    was = numeral(before.current) if before.maximum == after.maximum else gauge_text(before)
    return msg("{name} {was:raw} → **{now:raw}**", name=name, was=was, now=now)


def revision_text(revision: Revision, room: int = 900, *, as_label: bool = False) -> str:
    """Word as many of a revision's changes as fit, and count the rest.

    It is Markdown, or `as_label` plain text without mentions.
    """
    worded = plain if as_label else word
    if revision.created:
        return worded(msg("created"))
    moved = {strict_key(after.name) for _, after in revision.gauges}
    # A counter and its maximum are two entries, whose removal reads as one.
    edits = {
        at if edit.after else (edit.entry.name, edit.entry.kind == EFFECT): edit
        for at, edit in enumerate(revision.edits)
        if edit.entry.kind != TRACK or edit.after is None
        if not (edit.entry.kind in (TRACK, VALUE) and strict_key(edit.entry.name) in moved)
    }
    rests = [*filter(None, map(_resting, revision.edits))]
    count = len(edits) + len(revision.gauges) + len(rests)
    described = (_edit(edit, mentions=not as_label) for edit in edits.values())
    parts: list[str] = []
    for part in map(worded, chain(described, map(_move, revision.gauges), rests)):
        room -= len(part) + 3
        if room < 15:
            more = message.plural("{count} more", "{count} more", count - len(parts))
            every = message.plural("{count:,} change", "{count:,} changes", count)
            parts.append(worded(more if parts else every))
            break
        parts.append(part)
    return " · ".join(parts) or worded(msg("no change"))


def deed_text(deed: Deed, room: int) -> str:
    """A line of one sheet's log."""
    who = "" if deed.user == NOBODY else f"<@{deed.user}> "
    title = msg("{title:plain40}", title=deed.title)
    if deed.undoes:
        title = msg("Redo: {title}" if deed.redoes else "Undo: {title}", title=title)
    elif deed.undone:
        title = msg("{title} (undone)", title=title)
    head = f"`#{deed.id}` <t:{deed.at}:R> {who}{word(title)}"
    return f"{head}: {revision_text(deed.revisions[0], room - len(head) - 2)}"


def _setting(edit: SettingEdit, mentions: bool) -> Message:
    if edit.of in VERSIONED:
        if edit.before and edit.after:
            return msg("{name:code} is replaced", name=edit.key)
        return msg(
            "{name:code} is added" if edit.after else "{name:code} is removed", name=edit.key
        )
    if edit.of == "macro":
        if edit.after:
            return msg("{name:code} is {roll:code200}", name=edit.key, roll=edit.after)
        return msg("{name:code} is deleted", name=edit.key)
    if edit.of == "clock":
        return clock_change(
            *(unpacked(data) if data else None for data in (edit.before, edit.after))
        )
    if edit.of == "mute":
        return msg("your pings are muted" if edit.after else "your pings are not muted")
    if edit.of == "prefix":
        return msg(
            "the prefix {text:code} is set" if edit.after else "{text:code} is no prefix",
            text=edit.key,
        )
    if edit.of == "party":
        return msg("who is in the party is changed")
    place = msg("{id:channel}" if mentions else "one channel", id=edit.place)
    if edit.place <= 0:
        place = msg("a campaign" if edit.place else "this server")
    if edit.of == "setting":
        return msg(
            "{key:code} is {value:code200} in {place}",
            key=edit.key,
            value=edit.after or "default",
            place=place,
        )
    if edit.of == "role":
        who = msg("{id:role}" if mentions else "a role", id=edit.key)
    else:
        who = msg("{id:user}" if mentions else "someone", id=edit.key)
    return msg(
        "{who} is a GM of {place}" if edit.after else "{who} is not a GM of {place}",
        who=who,
        place=place,
    )


def setting_text(edit: SettingEdit) -> str:
    """What an undo or a redo has made of it."""
    if edit.of in VERSIONED and edit.after:
        return word(msg("{name:code} is back as it was", name=edit.key))
    return word(_setting(edit, mentions=True))


def undoable_label(undoable: Undoable, room: int) -> str:
    """A deed as a suggestion, where Discord shows neither formatting nor mentions."""
    deed, seen = undoable.deed, undoable.sheets
    parts = [plain(_setting(deed.setting, mentions=False))] if deed.setting else []
    parts += [
        f"{seen[each.sheet].name} {revision_text(each, room, as_label=True)}"
        for each in deed.revisions
        if each.sheet in seen
    ]
    number = f" (#{deed.id})"
    label = f"{shorten(plain(deed.title), 40)}: {'; '.join(parts)}"
    return shorten(label, room - len(number)) + number


def paged(lines: Iterable[str], room: int) -> list[str]:
    """Split lines into pages, as many whole lines to each as fit."""
    pages = [""]
    for line in lines:
        if pages[-1] and len(pages[-1]) + len(line) >= room:
            pages.append("")
        pages[-1] += shorten(line, room - 1) + "\n"
    return [page.strip("\n") for page in pages]
