"""A character's card: tracks first, then values in short rows, then lists and notes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import wrap

from bot.core.markup import code, escape, typeset
from bot.core.message import declared, term
from bot.dice.arithmetic import decimal
from bot.dice.notation.spelling import spell
from bot.dice.tree import Number
from bot.render.text.changes import entry_text, gauge_text, paged
from bot.render.wording import tr, word
from bot.sheets.character import WHOLE, Character, Missing
from bot.sheets.listing import shown_values
from bot.sheets.sheet import (
    EFFECT,
    FIELD,
    ITEM,
    MACRO,
    NOTES,
    PRIVATE_NOTES,
    RESTS,
    SPELL,
    TRACK,
    Gauge,
)

_PAGE = 1_400
_SECTION = 1_024
_BAR = 10
_ROW = 400
_NOTE_LINE = 500


def bar(gauge: Gauge) -> str:
    if not gauge.maximum or gauge.maximum < 0:
        return ""
    width = min(gauge.maximum, _BAR)
    # Neither empty while any is left, nor full once any is gone.
    filled = max(gauge.current > 0, min(width, gauge.current * width // gauge.maximum))
    return "▰" * filled + "▱" * (width - filled)


def track_lines(character: Character) -> Iterator[str]:
    for gauge in character.gauges.values():
        note = word(character.game.annotate(character, gauge.name))
        entry = character.sheet.entry(TRACK, gauge.name)
        rests = "↻" if entry and entry.flag(RESTS) else ""
        parts = bar(gauge), escape(gauge.name), f"**{gauge_text(gauge)}**", rests, note
        yield " ".join(filter(None, parts))


def value_text(character: Character, name: str) -> str:
    try:
        named, _ = character.named(name)
    except Missing:
        return "–"
    if not isinstance(named.inner, Number):
        return code(spell(named.inner), 60)
    if named.unset and not named.boost.value:
        return "–"
    boost = named.boost.value
    text = f"**{typeset(decimal(named.inner.value))}**" + "▲" * (boost > 0) + "▼" * (boost < 0)
    if character.rules.counts_as(name):
        score = typeset(decimal(character.score(name)))
        text = f"**{score}**\u00a0({'+' * (named.inner.value >= 0)}{text.replace('**', '')})"
    found = character.rules.rule_for(name)
    overridden = found and character.is_set(name) and not WHOLE.fullmatch(found[0].formula or "0")
    return text + "✎" * bool(overridden)


def _value_lines(character: Character, names: list[str]) -> Iterator[str]:
    row: list[str] = []
    for name in names:
        value = value_text(character, name)
        text = f"{escape(name)}\u00a0{value}"
        note = "" if value == "–" else word(character.game.annotate(character, name))
        if row and (note or sum(map(len, row)) > _ROW):
            yield " · ".join(row)
            row = []
        if note:
            yield f"{text} · {note}"
        else:
            row.append(text)
    if row:
        yield " · ".join(row)


def _sections(character: Character, private_notes: bool) -> Iterator[tuple[str, Iterable[str]]]:
    sheet = character.sheet
    fields = (tr("{name}: **{text}**", name=each, text=each.text) for each in sheet.all(FIELD))
    yield "", track_lines(character)
    yield term("About"), fields
    for title, names in shown_values(character).items():
        yield title, _value_lines(character, names)
    lists = {rule.kind: rule.title for rule in character.rules.lists}
    lists = {
        EFFECT: term("Effects"),
        **lists,
        ITEM: term("Gear"),
        SPELL: term("Spells"),
        MACRO: term("Macros"),
    }
    for kind, title in lists.items():
        yield title, map(entry_text, sheet.all(kind))
    for name in (NOTES, PRIVATE_NOTES) if private_notes else (NOTES,):
        lines = [
            piece
            for line in sheet.text(name).splitlines()
            for piece in wrap(line, _NOTE_LINE) or [""]
        ]
        yield term("Notes" if name == NOTES else "Private notes"), map(escape, lines)


def card_pages(character: Character, *, private_notes: bool) -> list[list[tuple[str, str]]]:
    """Lay a card out as pages of titled sections. The tracks' section has no title."""
    pages: list[list[tuple[str, str]]] = [[]]
    for title, lines in _sections(character, private_notes):
        for body in filter(None, paged(lines, _SECTION)):
            if sum(len(text) for _, text in pages[-1]) + len(body) > _PAGE or len(pages[-1]) > 20:
                pages.append([])
            pages[-1].append((word(declared(title)), body))
    if pages[0]:
        return pages
    return [
        [
            (
                "",
                tr(
                    "Nothing here yet. Add values with {command}.",
                    command=character.command("sheet set"),
                ),
            )
        ]
    ]


def status_line(character: Character, room: int) -> str:
    """The name, tracks and effects, as many as fit."""
    line = tr("**{who}** (hidden)" if character.sheet.hidden else "**{who}**", who=character)
    tracks = (f"{escape(name)}\u00a0{gauge_text(each)}" for name, each in character.gauges.items())
    effects = (entry_text(effect, brief=True) for effect in character.sheet.all(EFFECT))
    for part in chain(tracks, effects):
        if len(line) + len(part) + 5 > room:
            return line + " …"
        line += f" · {part}"
    return line
