"""Past rolls: a page for chat, and a file for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bot.core.markup import escape, shorten
from bot.dice.rolling.results import Result, Rolled
from bot.play.rolls.history import Page
from bot.render.text.changes import plural
from bot.render.text.records import marks_of, record_within
from bot.render.text.rolls import MESSAGE_LIMIT, small_print
from bot.sheets.files.cells import guard
from bot.store.rolls import Record
from bot.store.upkeep.expiry import KEEP_DAYS

_COLUMNS = (
    "time (UTC)", "who", "comment", "roll", "faces", "total",
    "against", "their faces", "target", "margin", "outcome", "notes",
)  # fmt: skip
_FRAME = 200
_STAMP = 40
_LONGEST = 450


def secrets_of(page: Page) -> list[Record]:
    """In the order that they are shown and numbered."""
    return [record for record in reversed(page.records) if record.secret]


def page_text(page: Page, whose: str) -> str:
    """Oldest first, like the channel. `whose` is Markdown."""
    head = f"📜 **Rolls here**{whose}"
    foot = f"-# Rolls are kept for {KEEP_DAYS} days."
    if not page.records:
        more = page.older or page.newer
        return f"{head}\n{'None in this stretch.' if more else 'None that you can see.'}\n{foot}"
    # The shortest go first, so that what they leave is shared among the long ones.
    room = MESSAGE_LIMIT - _FRAME - _STAMP * len(page.records)
    texts: dict[int, str] = {}
    for record in sorted(page.records, key=lambda record: len(_record_text(record, _LONGEST))):
        texts[record.id] = _record_text(
            record, min(_LONGEST, room // (len(page.records) - len(texts)))
        )
        room -= len(texts[record.id])
    numbers = {record.id: f" · 🔒 {at}" for at, record in enumerate(secrets_of(page), 1)}
    entries = [
        f"-# <t:{record.at}:R>{numbers.get(record.id, '')}\n{texts[record.id]}"
        for record in reversed(page.records)
    ]
    return "\n".join([head, *entries, foot])


def _record_text(record: Record, room: int) -> str:
    if text := record_within(record, room):
        return text
    rest = f" · {plural(len(record.results), 'roll')}: see **Export**."
    if marks := marks_of(record, brief=True):
        rest += "\n" + small_print(marks)
    # The name gives way to the marks. Escaping may double it.
    letters = max(1, min(32, (room - len(rest) - 4) // 2))
    return f"**{escape(shorten(record.who, letters))}**{rest}"


def _faces(rolled: Rolled | None) -> str:
    attempts = rolled.attempts if rolled else ()
    throws = (" ".join(map(str, throw.faces)) for each in attempts for throw in each.throws)
    return " | ".join(throws)


def _row(record: Record, result: Result) -> Iterator[object]:
    check = result.check
    notes = [*result.flags, *marks_of(record)]
    # A veiled target is stored as a 0 that was never rolled or read.
    right = check.right if check.right and (check.right.reading or check.contest) else None
    yield datetime.fromtimestamp(record.at, UTC).strftime("%Y-%m-%d %H:%M:%S")
    yield from (record.who, check.comment, check.left.reading, _faces(result.left), result.total)
    yield check.difficulty or (right.reading if right else None)
    yield from (_faces(result.right), result.target if right else None)
    yield from (result.margin, result.outcome, "; ".join(notes))


def csv_file(records: Sequence[Record]) -> bytes:
    """A row a roll, oldest first. The byte order mark tells Excel that it is UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    for record in reversed(records):
        for result in record.results:
            cells = _row(record, result)
            writer.writerow("" if cell is None else guard(str(cell)) for cell in cells)
    return file.getvalue().encode("utf-8-sig")
