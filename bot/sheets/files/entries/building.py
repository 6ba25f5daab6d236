"""From one character's facts to a sheet that has passed every check."""

import math
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.changing.validation import validate
from bot.sheets.character import Character
from bot.sheets.files import limits
from bot.sheets.files.entries.cells import is_number
from bot.sheets.files.entries.lists import opens_secret, read_entries
from bot.sheets.files.entries.stats import put_values
from bot.sheets.files.entries.texts import is_marked, read_field
from bot.sheets.files.facts import Fact, Report, at_place, blaming
from bot.sheets.files.labels import Labels, field_of, split_label
from bot.sheets.limits import MAX_ENTRIES, MAX_MARKS
from bot.sheets.sheet import EFFECT, ITEM, NOTES, PORTRAIT, PRIVATE_NOTES, TEXT, Address, Entry


def build(blank: Character, facts: Iterable[Fact], report: Report) -> Character:
    labels = Labels([blank.rules])
    listed = _Lists(blank, report)
    texts: dict[str, list[Fact]] = {}
    values = []
    for fact in facts:
        field, kind = field_of(fact.label), labels.list_of(fact.label)
        if field in (NOTES, PRIVATE_NOTES, PORTRAIT):
            texts.setdefault(field, []).append(fact)
        elif kind and (kind in listed.tallies or not is_number(fact.text)):
            with blaming(fact.place):
                listed.read(kind, fact)
        elif not field:
            values += _several(fact) if labels.is_heading(fact.label) else [fact]
            limits.check_count(len(values), 2 * MAX_ENTRIES, "sheet values")
    private = sorted(texts.get(PRIVATE_NOTES, ()), key=lambda fact: -fact.line)
    secrets_from = {fact.tab: fact.line for fact in private}
    values = list(_without_fields(blank, labels, values, secrets_from, listed, report))
    for name, parts in texts.items():
        entry = Entry(TEXT, name, text="\n".join(part.text for part in parts).strip())
        if name == PORTRAIT and not entry.text.startswith("https://"):
            report.skip(parts[0].place, entry.text, msg("A portrait is an `https://` link."))
        elif entry.text:
            with blaming(parts[0].place):
                listed.add(entry)
    for fact in texts.get(NOTES, ()):
        if any(opens_secret(line.lstrip("#*_- ")) for line in fact.text.split("\n")):
            warning = msg(
                "These notes are public, though part of them is headed as private. "
                "Move that part with `/sheet edit`."
            )
            report.warnings.append(at_place(fact.place, warning))

    # Wounds count towards a track's number in the file, and effects do not.
    entries = listed.entries.values()
    character, _ = apply(blank, [Put(0, entry) for entry in entries if entry.kind != EFFECT])
    effects = [entry for entry in entries if entry.kind == EFFECT]
    return put_values(character, values, effects, report)


def _without_fields(
    blank: Character,
    labels: Labels,
    facts: list[Fact],
    secrets_from: Mapping[str, int],
    listed: "_Lists",
    report: Report,
) -> Iterator[Fact]:
    """Add the text fields to `listed`, and yield the other facts.

    Fields are public, so one below the line where its tab's private notes start is left out.
    """
    others = {name_key(split_label(fact.label)[0]) for fact in facts if is_number(fact.text)}
    for fact in facts:
        with blaming(fact.place):
            entry = read_field(blank, labels, fact, others)
            if entry is None:
                yield fact
            elif fact.line > secrets_from.get(fact.tab, math.inf) and not is_marked(fact.text):
                why = msg("It comes after private notes. Move it above them if anyone may read it.")
                report.skip(fact.place, f"{fact.label}: {fact.text}", why)
            elif listed.entries.get(entry.address, entry) != entry:
                report.skip(fact.place, f"{fact.label}: {fact.text}")
            else:
                listed.add(entry)


def _several(fact: Fact) -> list[Fact]:
    """Split a cell under a heading such as `Skills` into the values that it lists."""
    try:
        pairs = read_pairs(fact.text)
    except Refusal:
        return [fact]
    if not pairs or not all(pair.value for pair in pairs):
        return [fact]
    return [replace(Fact.of(fact.line, pair), tab=fact.tab) for pair in pairs]


class _Lists:
    """Gathers a character's listed entries and notes, merging those that come twice."""

    def __init__(self, blank: Character, report: Report) -> None:
        self._blank = blank
        self._report = report
        self._listed = 0
        self.entries: dict[Address, Entry] = {}
        self.tallies = {rule.less for rule in blank.rules.tracks}
        """The kinds, such as wounds, whose entries may be bare numbers."""

    def read(self, kind: str, fact: Fact) -> None:
        for line in fact.text.split("\n"):
            if len(line) > limits.MAX_ENTRY_LINE:
                raise Refusal(
                    "A line may have up to {most:,} characters.", most=limits.MAX_ENTRY_LINE
                )
            for entry in read_entries(kind, line, self._blank.rules):
                if not entry.name and kind in self.tallies:
                    count = sum(other == kind for other, _ in self.entries)
                    self.add(replace(entry, name=f"{kind.title()} {count + 1}"))
                elif entry.name:
                    self.add(entry)
                else:
                    self._report.skip(fact.place, line)

    def add(self, entry: Entry) -> None:
        self._listed += 1
        limits.check_count(self._listed, MAX_ENTRIES + MAX_MARKS, "sheet entries")
        if earlier := self.entries.get(entry.address):
            if (earlier.text, earlier.data) != (entry.text, entry.data) or (
                entry.kind != ITEM and earlier.amount != entry.amount
            ):
                raise Refusal(
                    "{name:code} is listed twice, differently. Rename one.", name=entry.name
                )
            entry = replace(earlier, amount=earlier.amount + entry.amount * (entry.kind == ITEM))
        validate(self._blank, [entry])
        self.entries[entry.address] = entry
