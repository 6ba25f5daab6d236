"""Finding the characters in plain text or Markdown."""

import re
from dataclasses import dataclass

from bot.core.message import plural
from bot.core.names import strict_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.as_typed.pairs import MAX_LINE, Pair, read_pairs
from bot.sheets.files import limits
from bot.sheets.files.entries.cells import is_number, split_remark, unguard
from bot.sheets.files.entries.lists import BULLET
from bot.sheets.files.entries.texts import MARK
from bot.sheets.files.facts import Fact, Record, Report, blaming
from bot.sheets.files.labels import (
    GAME,
    NAME,
    WORDS,
    Labels,
    field_of,
    hints_at_secret,
    is_prose,
    key_of,
)
from bot.sheets.files.layouts.passages import (
    NUMBERED_NAME,
    Passage,
    join,
    likeliest,
    private_from_heading,
)
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import NOTES, PRIVATE_NOTES

_RULE = re.compile(r"```\w*|[-=_*~|: ]{3,}")
_EMPHASIS = re.compile(r"\*\*|__|^#+ ")
_LABELLED = re.compile(r"([^:=]{1,60}?) ?(?:[:=：\t]| [-–—] |$)\s*(.*)")
# In notes, a dash with space on both sides or a row of dots only leads to the number.
_LEADER = re.compile(r"(?<=[^\W\d]|\))(?: - | ?\.{2,} ?)(?=[-+]?\d)")
_MARKED_TEXT = re.compile(rf'("[^"]+"|[^:"]+): (.+{re.escape(MARK)})')
_MAX_TITLE_WORDS = 6
_HASHES = re.compile(r" {0,3}(#+)")
_UNDERLINE = re.compile(r"(={3,})|-{3,}")


@dataclass
class _PrivateHeading:
    """A heading of private notes, while the lines under it are being read."""

    level: int
    """Its own in Markdown, or else that of the heading it stands under, or 0."""
    is_markdown: bool
    is_set_in: bool = False
    """Its text is indented or quoted, which shows where that ends."""


def read_notes(text: str, labels: Labels, report: Report, called: str = "") -> list[Record]:
    """`called` is what the file, its tab or its importer calls the character."""
    reader = _Reader(labels, report, called)
    lines = unguard(text).split("\n")
    for number, line in enumerate(lines, 1):
        with blaming(number):
            reader.read(number, line, [*lines[number : number + 2], ""])
    records = join(reader.passages, report)
    for record in records:
        record.facts = list(private_from_heading(record.facts, reader.private_headings, report))
    return records


class _Reader:
    def __init__(self, labels: Labels, report: Report, called: str) -> None:
        self._labels = labels
        self._called = called
        self._report = report
        self.passages = [Passage(Record(1))]
        self._named = self._has_begun = False
        self._number = self._facts = 0
        self._section = ""
        """The label of the list or notes that the following lines belong to."""
        self._section_is_empty = False
        self._section_depth = 0
        self._gap = 0
        """How many blank lines came just before this one."""
        self._next_line = ""
        self._names_above: list[str] = []
        self.private_headings: set[int] = set()
        """Their lines."""
        self._under: _PrivateHeading | None = None
        self._level = 0
        """Of the last Markdown heading."""
        self._name_level = 0
        """Of the last title before the file's first fact."""

    def read(self, number: int, raw: str, below: list[str]) -> None:
        is_listed = raw.startswith(" ") and self._labels.list_of(self._section)
        if len(raw) > (longest := limits.MAX_ENTRY_LINE if is_listed else MAX_LINE):
            raise Refusal("A line may have up to {longest:,} characters.", longest=longest)
        self._number = number
        if self._under and self._section_is_empty and raw.strip():
            self._under.is_set_in = raw[0] == ">" or _depth(raw) > self._section_depth
        if raw.startswith(">") and self._in_notes:
            self._continue_section(raw[1:].removeprefix(" "))
        elif not raw.strip() or _RULE.fullmatch(raw.strip()):
            self._gap += 1
            return
        else:
            self._next_line = below[0]
            self._read_filled(raw, next(filter(None, below), ""), _heading_level(raw, below[0]))
        self._gap, self._has_begun = 0, True

    @property
    def _in_notes(self) -> bool:
        return field_of(self._section) in (NOTES, PRIVATE_NOTES)

    def _read_filled(self, raw: str, following: str, level: int) -> None:
        line = _plain(raw)
        labelled = _LABELLED.fullmatch(line)
        label, rest = labelled.groups() if labelled else ("", "")
        if self._under and self._stays_private(self._under, raw, label, following, level):
            if self._labels.knows(label) and field_of(label) != PRIVATE_NOTES:
                self._report.kept_private(self._number, label)
            self._continue_section(raw.strip())
            return
        self._under, self._level = None, level or self._level
        if not self._section and (marked := _MARKED_TEXT.fullmatch(raw)):
            self._add(marked[1], marked[2])
            return
        if self._heads_private(raw, label or line, rest, following, level):
            self._read_labelled(PRIVATE_NOTES, "", raw)
            self._add(PRIVATE_NOTES, "", repeats=False)
            self.private_headings.add(self._number)
            if not field_of(label):
                self._report.kept_private(self._number, line)
            self._under = _PrivateHeading(self._level, bool(level))
            return
        if self._in_notes and hints_at_secret(label) and not (field_of(label) or is_number(rest)):
            label, rest = PRIVATE_NOTES, line
        # What is set in under a label belongs to it, but a secret is a secret anywhere.
        inset = self._section and _depth(raw) > self._section_depth
        if inset and field_of(label) != PRIVATE_NOTES:
            self._continue_section(raw.strip())
        elif not self._read_labelled(label, rest, raw):
            if self._section and not self._ends_section(raw, line, following):
                self._continue_section(raw.strip())
                return
            self._section = ""
            if not (self._read_columns(line) or self._read_numbered_name(raw, following)):
                self._read_other(line, label, rest, heading=raw[0] == "#")

    def _heads_private(self, raw: str, label: str, rest: str, following: str, level: int) -> bool:
        """Whether the line is a heading of private notes, with no text of its own."""
        if rest or not hints_at_secret(label):
            return False
        if field_of(label) == PRIVATE_NOTES:
            return True
        if self._labels.is_private(label):
            return not self._labels.list_of(self._section) or _depth(raw) <= self._section_depth
        # `# Hidden Dragon` is a name where it opens the file, or heads stats as other names do.
        is_first = not (self.passages[-1].record.title or self._facts)
        as_names_are = level <= self._name_level or not self._facts
        is_name = is_first or (self._opens_stats(following) and as_names_are)
        is_label = not _depth(raw) and raw.rstrip().endswith((":", "**"))
        return bool(level or is_label) and not is_name

    def _stays_private(
        self, under: _PrivateHeading, raw: str, label: str, following: str, level: int
    ) -> bool:
        """Whether a line still comes under a private heading, whatever its own label."""
        line = _plain(raw)
        if 0 < level <= under.level:
            # A heading that means nothing to us may as well be more of the secret.
            is_known = self._labels.knows(label) or self._labels.is_heading(label)
            if is_known or self._opens_stats(following) or level < under.level:
                self._section = ""
            return bool(self._section)
        if not under.is_markdown and not level and _depth(raw) <= self._section_depth:
            meaning = field_of(label) or self._labels.list_of(label)
            if meaning == NAME or (under.is_set_in and meaning):
                return False
        return not self._ends_section(raw, line, following)

    def _ends_section(self, raw: str, line: str, following: str) -> bool:
        new_character = bool(self._gap) and _is_title(line) and self._is_stats(_plain(following))
        if field_of(self._section) != PRIVATE_NOTES:
            list_ended = self._gap and not (self._in_notes or self._section_is_empty)
            return bool(list_ended or new_character or raw[0] == "#" or self._is_stats(line))
        # Only a label ends private notes, since what follows them is public.
        if new_character:
            raise Refusal(
                "Is {line:code} another character, or more of the private notes? Put `Name:` "
                "before a name, or `>` before each line of notes.",
                line=line,
            )
        return False

    def _read_labelled(self, label: str, rest: str, raw: str) -> bool:
        meaning = field_of(label)
        if meaning in (NOTES, PRIVATE_NOTES) or self._labels.list_of(label):
            self._section, self._section_is_empty, self._gap = label, True, 0
            self._section_depth = _depth(raw)
            if rest:
                self._continue_section(rest)
                # `Wounds: 2` is complete, and in some games just a value.
                self._section = "" if is_number(rest) else label
        elif meaning and rest:
            self._section = ""
            # A link or a name keeps the marks that would be emphasis elsewhere.
            rest = raw.partition(":")[2].strip() if raw.startswith(f"{label}:") else rest
            if meaning == NAME:
                self._start_named()
            self._add(label, rest, repeats=meaning == GAME)
        elif self._labels.is_heading(label) and not is_number(rest):
            self._section = ""
            if rest:
                self._read_values(rest)
        else:
            return False
        return True

    def _start_named(self) -> None:
        if self._named:
            self.passages.append(Passage(Record(self._number)))
        self._named = self.passages[-1].named = True

    def _continue_section(self, text: str) -> None:
        gap = "\n" * self._gap if self._in_notes and not self._section_is_empty else ""
        self._add(self._section, gap + text, repeats=False)
        self._section_is_empty = False

    def _read_columns(self, line: str) -> bool:
        """Read a line of stats' names, or their numbers on the next. False for any other line."""
        above, self._names_above = self._names_above, []
        words = [word.strip() for word in line.strip("|").split("|" if "|" in line else None)]
        if above and len(words) == len(above) and all(map(is_number, words)):
            for name, word in zip(above, words, strict=True):
                self._add(name, word)
            return True
        if above:
            raise Refusal(
                plural(
                    "I expected {count} number, one for each name on the line above.",
                    "I expected {count} numbers, one for each name on the line above.",
                    len(above),
                )
            )
        if len(words) > 2 and all(word.isalpha() and self._labels.is_value(word) for word in words):
            self._names_above = words
        heads_a_table = "|" in line and key_of(words[0]) in WORDS.corners and len(words) > 1
        return bool(self._names_above) or (heads_a_table and not any(map(is_number, words)))

    def _read_numbered_name(self, raw: str, following: str) -> bool:
        """Read a line such as `Agent 47` where a name may stand. False for any other line."""
        line = _plain(raw)
        found = len(line) <= MAX_NAME and NUMBERED_NAME.fullmatch(line)
        if not found or _depth(raw) or raw[0] == "#" or self._labels.is_value(found[1]):
            return False
        opens_another = (
            self._gap and self.passages[-1].record.facts and self._opens_stats(following)
        )
        if (self._has_begun and not opens_another) or is_prose(found[1]):
            return False
        pairs = _pairs(line)
        if len(pairs) != 1:
            return False
        is_bold = line != BULLET.sub("", raw).strip()
        reading = likeliest(line, self._next_line, self._called, self._labels, is_bold=is_bold)
        if reading == "value":
            return False
        value = Fact.of(self._number, pairs[0])
        self.passages.append(Passage(Record(self._number, line), as_value=value, reading=reading))
        return True

    def _read_other(self, line: str, label: str, rest: str, heading: bool) -> None:
        known = self._labels.is_value(label)
        if not known and self._follows_a_name(rest) and line[len(label) :].lstrip()[0] != "=":
            self._title(label, fresh=True)
            self._read_values(rest)
        elif not known and ((heading and len(line) <= MAX_NAME) or (_is_title(line) and not rest)):
            self._title(line.rstrip(":"), fresh=heading or bool(self._gap))
        elif ":" in line and (split_remark(rest)[1] or (rest and not re.search(r"[\d:=]", rest))):
            self._add(label, rest)
        else:
            self._read_values(line)

    def _follows_a_name(self, rest: str) -> bool:
        """Whether these are values after a name, as in `Ann: STR 1`, and not a formula: `STR+1`."""
        pairs = _pairs(rest)
        if not pairs or not all(is_number(pair.value) for pair in pairs):
            return False
        if pairs[0].name.endswith(("*", "/")):
            return False
        sign = rest[len(pairs[0].name) :]
        if len(pairs) > 1:
            return not sign.startswith(("+", "-"))
        return self._labels.is_value(pairs[0].name) and not sign.lstrip().startswith(("+", "-"))

    def _title(self, title: str, fresh: bool) -> None:
        last = self.passages[-1].record
        self._name_level = self._name_level if self._facts else self._level
        if last.title and not last.facts and not fresh:
            self._report.skip(self._number, title)
        else:
            self.passages.append(Passage(Record(self._number, title)))

    def _read_values(self, line: str) -> None:
        if line.startswith("|"):
            line = line.replace("|", " ")
        if "=" not in line and ":" not in line:
            line = _LEADER.sub(": ", " ".join(make_plain(line).split()))
        try:
            pairs = read_pairs(line)
        except Refusal:
            if any(self._labels.is_value(word) for word in re.findall(r"\b(\w+)[:= ]+-?\d", line)):
                raise
            pairs = []
        # Where some words have no value the line is a sentence, and only a game's names count.
        sentence = not pairs or not all(pair.value for pair in pairs)
        if sentence:
            self._report.skip(self._number, line)
        for pair in pairs:
            if not sentence or (is_number(pair.value) and self._labels.is_value(pair.name)):
                fact = Fact.of(self._number, pair)
                self._add(fact.label, fact.text, equation="=" in line)

    def _opens_stats(self, raw: str) -> bool:
        return self._is_stats(_plain(raw)) or self._labels.is_heading(_plain(raw))

    def _is_stats(self, line: str) -> bool:
        pairs = _pairs(line)
        numeric = bool(pairs) and all(is_number(pair.value) for pair in pairs)
        return numeric and self._labels.is_value(pairs[0].name)

    def _add(self, label: str, text: str, equation: bool = False, repeats: bool = True) -> None:
        """Add a fact. If a label with `repeats` comes again, another character has begun."""
        self._facts += 1
        limits.check_count(self._facts, limits.MAX_FACTS, "values")
        passage = self.passages[-1]
        passage.record.facts.append(Fact(self._number, label, text, equation))
        if repeats and key_of(label):
            passage.keys.add(strict_key(label))


def _heading_level(raw: str, below: str) -> int:
    """From 1 for a Markdown heading, and 0 for any other line."""
    if hashes := _HASHES.match(raw):
        return len(hashes[1])
    underline = _UNDERLINE.fullmatch(below.strip())
    return (1 if underline[1] else 2) if underline and ":" not in raw and not _depth(raw) else 0


def _plain(raw: str) -> str:
    return raw if raw.startswith('"') else _EMPHASIS.sub("", BULLET.sub("", raw).strip()).strip()


def _depth(raw: str) -> int:
    return len(raw) - len(raw.lstrip()) + bool(BULLET.match(raw))


def _is_title(line: str) -> bool:
    short = 0 < len(line) <= MAX_NAME and len(line.split()) <= _MAX_TITLE_WORDS
    return short and not any(map(str.isdigit, line)) and not line.endswith(".")


def _pairs(text: str) -> list[Pair]:
    try:
        return read_pairs(text)
    except Refusal:
        return []
