"""What a change did to a sheet, in a few words."""

import re
from collections.abc import Iterable
from itertools import chain

from bot.core.markup import code, escape, numeral, shorten, typeset
from bot.core.names import strict_key
from bot.play.characters.undoing import Undoable
from bot.sheets.belongings import ROUNDS_IN
from bot.sheets.changes import ABOUT, Edit, Revision
from bot.sheets.character import WHOLE
from bot.sheets.sheet import (
    EFFECT,
    ITEM,
    MACRO,
    RESTS,
    STOWED,
    TEXT,
    TRACK,
    VALUE,
    Entry,
    Gauge,
    Property,
)
from bot.store.journal import NOBODY, Deed, SettingEdit


def plural(count: int, word: str) -> str:
    return f"{count:,} {word}{'s' * (count != 1)}"


def duration_text(rounds: int) -> str:
    unit, length = next(
        (unit, length)
        for unit, length in ROUNDS_IN.items()
        if rounds >= 2 * length or rounds == length != 10 or length == 1
    )
    return "about " * bool(rounds % length) + plural(round(rounds / length), unit)


def gauge_text(gauge: Gauge) -> str:
    return numeral(gauge.current) + ("" if gauge.maximum is None else f"/{numeral(gauge.maximum)}")


def _property_text(kind: str, key: str, value: Property) -> str:
    if key == STOWED and value != 0:
        return key
    if isinstance(value, str):
        return escape(f"{key} {value}".strip())
    number = f"{value:+}" if kind == EFFECT or key == "bonus" else str(value)
    return f"{escape(key)} {typeset(number)}"


def entry_text(entry: Entry, *, brief: bool = False) -> str:
    """An item, effect, spell or the like. Properties that start with `_` are a game's own."""
    entry = entry.public
    text = escape(entry.name)
    details = [
        _property_text(entry.kind, *item) for item in entry.data.items() if item[0][0] != "_"
    ]
    if entry.kind == EFFECT:
        details += [duration_text(entry.amount)] if entry.amount else []
    elif entry.kind == ITEM:
        text += f" ×{entry.amount}" * (entry.amount != 1)
    elif entry.amount:
        text += (": " if entry.name[-1].isdigit() else " ") + numeral(entry.amount)
    if details:
        text += f" ({', '.join(details)})"
    if entry.kind == MACRO:
        return f"{text} {code(entry.text, 60 if brief else 200)}"
    return f"{text} – {escape(entry.text)}" if entry.text and not brief else text


def _formula_text(entry: Entry) -> str:
    return numeral(int(entry.text)) if WHOLE.fullmatch(entry.text) else code(entry.text, 40)


def _about_text(before: Property, after: Property, field: str) -> str:
    match field:
        case "name":
            return f"renamed from {escape(str(before))}"
        case "owner":
            return "given away" if after == NOBODY else f"given to <@{after}>"
        case "hidden":
            return "hidden" if after else "revealed"
    return "deleted" if after else "restored"


def _edit_text(edit: Edit) -> str:
    before, after, entry = edit.before, edit.after, edit.entry
    name = escape(entry.name)
    if entry.kind == ABOUT and before:
        return _about_text(before.data[entry.name], entry.data[entry.name], entry.name)
    if after is None:
        return f"{name} {'ends' if entry.kind == EFFECT else 'removed'}"
    if entry.kind == TEXT:
        return f"{name} changed"
    if entry.kind == VALUE:
        was = f"{_formula_text(before)} → " if before and before.text != after.text else ""
        stat = f" with {escape(str(after.data['stat']))}" if "stat" in after.data else ""
        return f"{name} {was}**{_formula_text(after)}**{stat}"
    if (
        before
        and before.data == after.data
        and before.amount != after.amount
        and entry.kind != EFFECT
    ):
        return f"{name}{':' * entry.name[-1].isdigit()} {before.amount} → **{after.amount}**"
    return "+ " * (before is None) + entry_text(after, brief=True)


def _rest_text(edit: Edit) -> str:
    was, after = edit.before.data.get(RESTS) if edit.before else None, edit.after
    if after is None or after.kind != TRACK or after.data.get(RESTS) == was:
        return ""
    name = escape(after.name)
    return f"a rest refills {name}" if after.flag(RESTS) else f"a rest leaves {name} as it is"


def _move_text(move: tuple[Gauge, Gauge]) -> str:
    before, after = move
    was = numeral(before.current) if before.maximum == after.maximum else gauge_text(before)
    new = before == Gauge(before.name, 0, None) and after.maximum is not None
    return f"{escape(after.name)} {'' if new else was + ' → '}**{gauge_text(after)}**"


def revision_text(revision: Revision, room: int = 900) -> str:
    """As many of its changes as fit, and a count of the rest, which are never worded."""
    if revision.created:
        return "created"
    moved = {strict_key(after.name) for _, after in revision.gauges}
    # A counter and its maximum are two entries, whose removal reads as one.
    edits = {
        at if edit.after else (edit.entry.name, edit.entry.kind == EFFECT): edit
        for at, edit in enumerate(revision.edits)
        if edit.entry.kind != TRACK or edit.after is None
        if not (edit.entry.kind in (TRACK, VALUE) and strict_key(edit.entry.name) in moved)
    }
    rests = [*filter(None, map(_rest_text, revision.edits))]
    count = len(edits) + len(revision.gauges) + len(rests)
    parts: list[str] = []
    for part in chain(map(_edit_text, edits.values()), map(_move_text, revision.gauges), rests):
        room -= len(part) + 3
        if room < 15:
            parts.append(f"{count - len(parts)} more" if parts else plural(count, "change"))
            break
        parts.append(part)
    return " · ".join(parts) or "no change"


def deed_text(deed: Deed, room: int) -> str:
    """A line of one sheet's log."""
    who = "" if deed.user == NOBODY else f"<@{deed.user}> "
    title = escape(shorten(deed.title, 40))
    if deed.undoes:
        title = f"Redo: {title}" if deed.redoes else f"Undo: {title}"
    elif deed.undone:
        title = f"{title} (undone)"
    head = f"`#{deed.id}` <t:{deed.at}:R> {who}{title}"
    return f"{head}: {revision_text(deed.revisions[0], room - len(head) - 2)}"


def setting_text(edit: SettingEdit) -> str:
    where = "this server" if edit.place == 0 else f"<#{edit.place}>"
    if edit.of in ("gm", "role"):
        who = f"<@&{edit.key}>" if edit.of == "role" else f"<@{edit.key}>"
        return f"{who} is a GM of {where}" if edit.after else f"{who} is not a GM of {where}"
    if edit.of == "macro":
        name = code(edit.key)
        return f"{name} is {code(edit.after, 200)}" if edit.after else f"{name} is deleted"
    return f"{code(edit.key)} is {code(edit.after or 'default', 200)} in {where}"


def _plain(markdown: str) -> str:
    """For a suggestion, where Discord shows neither formatting nor mentions."""
    for mention, words in (("<@&", "a role"), ("<@", "someone"), ("<#", "one channel")):
        markdown = re.sub(rf"(?<!\\){mention}\d+>", words, markdown)
    return re.sub(r"\\(.)|\*\*|`", r"\1", markdown)


def undoable_label(undoable: Undoable, room: int) -> str:
    deed, seen = undoable.deed, undoable.sheets
    parts = [setting_text(deed.setting)] if deed.setting else []
    parts += [
        f"{escape(seen[each.sheet].name)} {revision_text(each, room)}"
        for each in deed.revisions
        if each.sheet in seen
    ]
    number = f" (#{deed.id})"
    label = f"{shorten(deed.title, 40)}: {_plain('; '.join(parts))}"
    return shorten(label, room - len(number)) + number


def paged(lines: Iterable[str], room: int) -> list[str]:
    """Whole lines, as many to a page as fit."""
    pages = [""]
    for line in lines:
        if pages[-1] and len(pages[-1]) + len(line) >= room:
            pages.append("")
        pages[-1] += shorten(line, room - 1) + "\n"
    return [page.strip("\n") for page in pages]
