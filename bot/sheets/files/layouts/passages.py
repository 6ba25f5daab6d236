"""Joining the passages of a page of notes into characters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.message import msg
from bot.sheets.files import limits
from bot.sheets.files.facts import Fact, Record, Report
from bot.sheets.files.labels import WORDS, Labels, key_of, may_be_private
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import PRIVATE_NOTES

Reading: TypeAlias = Literal["name", "probably name", "probably value", "value"]
NUMBERED_NAME = re.compile(r"([^\W\d_][^\d:=,;|()\[]*?)(?: |-)(\d+)")
_SMALL = 9


@dataclass
class Passage:
    """The facts under one heading, which may be a character's name or just a heading."""

    record: Record
    named: bool = False
    keys: set[str] = field(default_factory=set)
    as_value: Fact | None = None
    """What a heading such as `Agent 47` says, if it turns out to be no name."""
    reading: Reading = "name"


def likeliest(line: str, below: str, called: str, labels: Labels, *, is_bold: bool) -> Reading:
    """Whether a `NUMBERED_NAME` is a name or a value, by its word and the very next line."""
    found = NUMBERED_NAME.fullmatch(line)
    assert found is not None
    word, number = key_of(found[1]), int(found[2])
    if key_of(line) == key_of(called):
        return "name"
    if word in WORDS.measures:
        return "value"
    if is_bold or word.rpartition(" ")[2] in WORDS.numbered:
        return "name"
    alike = NUMBERED_NAME.fullmatch(below[:MAX_NAME].strip())
    if not alike or number > max(_SMALL, 2 * int(alike[2])):
        return "probably name"
    # `Guile 3` over `Grit 2` starts a list. Over `STR 2`, it may still head the game's own values.
    return "probably value" if labels.is_value(alike[1]) else "value"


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
        if (value := passage.as_value) and (passage.named or not starts):
            _as_value(passage, value)
        if starts or (last is None and record.facts):
            joined.append(passage)
            limits.check_count(len(joined), limits.MAX_CHARACTERS, "characters")
            continue
        if record.title:
            report.skip(record.line, record.title)
        if last:
            last.record.facts += record.facts
            last.keys |= passage.keys
    for passage in joined:
        if passage.as_value and passage.reading != "name":
            _settle(passage, passage.as_value, report, is_alone=len(joined) == 1)
    return [passage.record for passage in joined]


def _as_value(passage: Passage, value: Fact) -> None:
    passage.record.title, passage.as_value = "", None
    passage.record.facts.insert(0, value)


def _settle(passage: Passage, value: Fact, report: Report, *, is_alone: bool) -> None:
    """Decide on a doubtful heading, and say so. Each of several characters needs it as a name."""
    title = passage.record.title
    if is_alone and passage.reading == "probably value":
        _as_value(passage, value)
        warning = msg(
            "I took {title:code} for a value. If it is the name, write {name:code}.",
            title=title,
            name=f"Name: {title}",
        )
    else:
        warning = msg(
            "I took {title:code} for a name. If it is a value, write {value:code}.",
            title=title,
            value=f"{value.label}: {value.text}",
        )
    report.warn(value.line, warning)
