"""Past rolls: a page for chat, and a file for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bot.core.markup import escape, shorten_name
from bot.core.message import ENGLISH, Message, msg
from bot.dice.rolling.results import Result, Rolled
from bot.play.rolls.history import Page
from bot.render.text.looks import signed
from bot.render.text.past.records import marks_of, record_within
from bot.render.text.rolls import MESSAGE_LIMIT, small_print
from bot.render.wording import plain, speaking, tr, tr_plural
from bot.rules.tables.table import Draw, Drawn
from bot.sheets.files.entries.cells import guard
from bot.store.rolls import Record
from bot.store.upkeep.expiry import KEEP_DAYS

_COLUMNS = (
    "time (UTC)", "who", "comment", "roll", "faces", "total",
    "against", "their faces", "target", "margin", "outcome", "notes", "opponent",
)  # fmt: skip
_FRAME = 200
_STAMP = 40
_LONGEST = 450


def secrets_of(page: Page, here: int) -> list[Record]:
    """The secret rolls that can be revealed in this channel, as they are shown and numbered."""
    return [each for each in reversed(page.records) if each.secret and each.channel == here]


def _heading(user: int, character: str) -> str:
    if user and character:
        return tr("📜 **Rolls here** by {user:user} for {who}", user=user, who=character)
    if user:
        return tr("📜 **Rolls here** by {user:user}", user=user)
    return (
        tr("📜 **Rolls here** for {who}", who=character) if character else tr("📜 **Rolls here**")
    )


def page_text(page: Page, here: int, user: int = 0, character: str = "") -> str:
    """Word a page, oldest first like the channel. It may be of one user's or character's rolls."""
    head = _heading(user, character)
    foot = "-# " + tr_plural(
        "Rolls are kept for {count} day.", "Rolls are kept for {count} days.", KEEP_DAYS
    )
    if not page.records:
        none = tr("None in this stretch." if page.older or page.newer else "None that you can see.")
        return f"{head}\n{none}\n{foot}"
    # The shortest go first, so that what they leave is shared among the long ones.
    room = MESSAGE_LIMIT - max(_FRAME, len(head + foot) + 1) - _STAMP * len(page.records)
    places = {each.id: f" · <#{each.channel}>" for each in page.records if each.channel != here}
    room -= sum(map(len, places.values()))
    texts: dict[int, str] = {}
    for record in sorted(page.records, key=lambda record: len(_record_text(record, _LONGEST))):
        texts[record.id] = _record_text(
            record, min(_LONGEST, room // (len(page.records) - len(texts)))
        )
        room -= len(texts[record.id])
    numbers = {record.id: f" · 🔒 {at}" for at, record in enumerate(secrets_of(page, here), 1)}
    numbers |= places
    entries = [
        f"-# <t:{record.at}:R>{numbers.get(record.id, '')}\n{texts[record.id]}"
        for record in reversed(page.records)
    ]
    return "\n".join([head, *entries, foot])


def _record_text(record: Record, room: int) -> str:
    if text := signed(lambda: record_within(record, room)):
        return text
    rest = " · " + tr_plural(
        "{count} roll: see **Export**.", "{count} rolls: see **Export**.", record.count
    )
    if marks := marks_of(record, brief=True):
        rest += "\n" + small_print(marks)
    # The name gives way to the marks. Escaping may double it.
    letters = max(1, min(32, (room - len(rest) - 4) // 2))
    return f"**{escape(shorten_name(plain(record.who), letters))}**{rest}"


def _faces(rolled: Rolled | None) -> str:
    throws = rolled.throws() if rolled else ()
    return " | ".join(" ".join(map(str, throw.faces)) for throw in throws if throw.faces)


def _second_chances(result: Result) -> Iterator[Message]:
    check, left, right = result.check, result.left, result.right
    if left.replaced:
        name, total = check.left.second_chance, str(left.replaced.total)
        yield msg("{name}: rolled again after {total}", name=name, total=total)
    if check.right and right and right.replaced:
        name, total = check.right.second_chance, str(right.replaced.total)
        yield msg("{name}: they rolled again after {total}", name=name, total=total)


def _who_and_why(record: Record, at: int) -> tuple[str, str, str]:
    """A result's roller, comment and opponent. A procedure's title goes in the comment."""
    title, comment = plain(record.who), plain(record.results[at].check.comment)
    if not record.throwers:
        return title, comment, ""
    who, opponent, *_ = (*(plain(each.name) for each in record.throwers[at]), "")
    who = who or title
    return who, " · ".join(each for each in (title, comment) if each not in ("", who)), opponent


def _row(record: Record, at: int) -> Iterator[object]:
    result = record.results[at]
    check = result.check
    who, comment, opponent = _who_and_why(record, at)
    counts = dict(result.left.counts)
    names = dict.fromkeys(filter(None, [result.degree, *result.flags, *counts]))
    notes = [
        *(f"{name} x{counts[name]}" if name in counts else name for name in names),
        *map(plain, (*_second_chances(result), *marks_of(record))),
    ]
    # A veiled target is stored as a 0 that was never rolled or read.
    right = check.right if check.right and (check.right.reading or check.contest) else None
    yield from (_time(record), who, comment)
    yield from (check.left.reading, _faces(result.left), result.total)
    yield plain(check.difficulty) or (right.reading if right else None)
    yield from (_faces(result.right), result.target if right else None)
    yield from (result.margin, result.outcome, "; ".join(notes), opponent)


def _drawn_row(record: Record, draw: Draw, drawn: Drawn) -> Iterator[object]:
    """A table's or deck's name goes in the comment, and the row or card in the outcome."""
    yield from (
        _time(record),
        plain(record.who),
        " · ".join(filter(None, (draw.name, draw.comment))),
    )
    thrown = drawn.thrown
    yield from (
        (thrown.dice, " ".join(map(str, thrown.faces)), thrown.total) if thrown else [None] * 3
    )
    yield from [None] * 4
    yield from (plain(drawn.text), "; ".join(map(plain, marks_of(record))), None)


def _time(record: Record) -> str:
    return datetime.fromtimestamp(record.at, UTC).strftime("%Y-%m-%d %H:%M:%S")


def csv_file(records: Sequence[Record]) -> bytes:
    """Write a row for each roll, oldest first, in English whoever asks.

    The byte order mark tells Excel that it is UTF-8.
    """
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    with speaking(ENGLISH):
        for record in reversed(records):
            rows = [_row(record, at) for at in range(len(record.results))]
            rows += [_drawn_row(record, draw, each) for draw in record.draws for each in draw.drawn]
            for cells in rows:
                writer.writerow("" if cell is None else guard(str(cell)) for cell in cells)
    return file.getvalue().encode("utf-8-sig")
