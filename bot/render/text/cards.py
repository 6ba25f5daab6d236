"""A character's card: tracks first, then values in short rows, then lists and notes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import wrap

from bot.core.markup import code, escape, shorten, typeset
from bot.core.message import key_text, msg, term
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.dice.notation.spelling import spell
from bot.dice.tree import Number
from bot.render.text.changes import entry_text, gauge_text, paged
from bot.render.wording import tr, tr_term, with_marks, word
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
_HEADING = 60
_COUNTERS = term("Counters")
_BAR = 10
_ROW = 400
_UNBROKEN_NAME = 20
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
    except Refusal:  # A game's formula may divide by 0 on one sheet. Rolling it says why.
        return "⚠"
    if not isinstance(named.inner, Number):
        return code(spell(named.inner), 60)
    if named.unset and not named.boost.value:
        return "–"
    boost = named.boost.value
    text = (
        f"**{with_marks(typeset(decimal(named.inner.value)))}**"
        + "▲" * (boost > 0)
        + "▼" * (boost < 0)
    )
    if character.rules.counts_as(name):
        score = with_marks(typeset(decimal(character.score(name))))
        text = f"**{score}**\u00a0({'+' * (named.inner.value >= 0)}{text.replace('**', '')})"
    found = character.rules.rule_for(name)
    overridden = found and character.is_set(name) and not WHOLE.fullmatch(found[0].formula or "0")
    return text + "✎" * bool(overridden)


def _value_lines(character: Character, names: list[str]) -> Iterator[str]:
    row: list[str] = []
    for name in names:
        value = value_text(character, name)
        label = escape(name)
        label = label.replace(" ", "\u00a0") if len(name) <= _UNBROKEN_NAME else label
        text = f"{label}\u00a0{value}"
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
    lists = {
        EFFECT: term("Effects"),
        **character.lists,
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


def card_pages(character: Character, *, private_notes: bool) -> list[list[str]]:
    """Lay a card out as pages of blocks: one of tracks, and one of all the titled sections."""
    pages: list[list[str]] = [[]]
    follows_titled = False
    for title, lines in _sections(character, private_notes):
        for at, body in enumerate(filter(None, paged(lines, _SECTION))):
            heading = escape(shorten(tr_term(title or _COUNTERS), _HEADING))
            section = f"-# {heading}\n{body}" if title or at else body
            if sum(map(len, pages[-1])) + len(section) > _PAGE:
                pages.append([section])
            elif follows_titled:
                pages[-1][-1] += f"\n{section}"
            else:
                pages[-1].append(section)
            follows_titled = bool(title)
    if pages[0]:
        return pages
    if character.sheet.is_stash:
        return [[tr("The stash is empty. Put something in with `/give to:stash`.")]]
    command = character.command("sheet set")
    return [[tr("Nothing here yet. Add values with {command}.", command=command)]]


def card_blocks(character: Character, page: list[str], number: int, pages: int) -> tuple[str, ...]:
    """One page of a card, under the character's name and what kind of sheet it is."""
    sheet = character.sheet
    facts = [msg("shared by the party") if sheet.is_stash else key_text(character.game.title)]
    if sheet.hidden or sheet.npc:
        facts.append(msg("hidden NPC" if sheet.hidden else "NPC"))
    if pages > 1:
        facts.append(msg("page {page} of {pages}", page=number, pages=pages))
    return f"## {escape(sheet.name)}\n-# {' · '.join(map(word, facts))}", *page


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
