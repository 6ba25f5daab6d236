"""Joining the passages of a page of notes into characters."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.core.message import msg
from bot.sheets.files import limits
from bot.sheets.files.facts import Fact, Record, Report
from bot.sheets.files.labels import may_be_private
from bot.sheets.sheet import PRIVATE_NOTES


@dataclass
class Passage:
    """The facts under one heading, which may be a character's name or just a heading."""

    record: Record
    named: bool = False
    keys: set[str] = field(default_factory=set)
    as_value: Fact | None = None
    """What a heading such as `Agent 47` says, if it turns out to be no name."""


def private_from_heading(facts: list[Fact], headings: set[int], report: Report) -> Iterator[Fact]:
    """After a private heading, all of a character's further notes are private too."""
    after, last = False, ""
    for fact in facts:
        if fact.line in headings:
            after = True
        elif after and may_be_private(fact.label):
            if fact.label != last:
                report.kept_private(fact.line, fact.label)
                yield Fact(fact.line, PRIVATE_NOTES, f"{fact.label}:")
            yield replace(fact, label=PRIVATE_NOTES)
        else:
            yield fact
        last = fact.label


def join(passages: list[Passage], report: Report) -> list[Record]:
    """Join passages into characters. A new one starts where a passage repeats a value."""
    joined: list[Passage] = []
    for passage in passages:
        record, last = passage.record, joined[-1] if joined else None
        starts = record.facts and (last is None or passage.named or passage.keys & last.keys)
        if (value := passage.as_value) and starts and not passage.named:
            warning = msg(
                "Line {line}: I took {title:code} for a name. If it is a value, write "
                "{value:code}.",
                line=record.line,
                title=record.title,
                value=f"{value.label}: {value.text}",
            )
            report.warnings.append(warning)
        elif value:
            record.title, record.facts = "", [value, *record.facts]
        if starts or (last is None and record.facts):
            joined.append(passage)
            limits.check_count(len(joined), limits.MAX_CHARACTERS, "characters")
            continue
        if record.title:
            report.skip(record.line, record.title)
        if last:
            last.record.facts += record.facts
            last.keys |= passage.keys
    return [passage.record for passage in joined]
