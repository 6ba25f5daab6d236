"""Items, spells and other listed entries as lines: `Sword x2 (bonus=1, damage=1d8): a gift`."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from bot.core.markup import one_line
from bot.core.refusal import Refusal
from bot.sheets.as_typed.belongings import split_count
from bot.sheets.character import WHOLE
from bot.sheets.files.entries.cells import is_number
from bot.sheets.files.labels import field_of
from bot.sheets.ruleset import Ruleset
from bot.sheets.sheet import EFFECT, ITEM, MACRO, PRIVATE_NOTES, SPELL, STOWED, Entry, Property

BULLET = re.compile(r"^\s*(?:[-*+•–·]|\d{1,3}[.)])\s+")
TICKS = frozenset(("x", "y", "yes", "true", "✓", "✔"))
_STRING = r'"(?:[^"\\]|\\.)*"'
_MARKS = re.compile(rf"(?<![\w'\\]){_STRING}|[(),;:=]| [-–—] ")
_NUMBER = r"(-?[0-9]{1,15})"
_COUNT_NEXT = re.compile(rf" *{_NUMBER} *(?:[,;]|$)")
_AMOUNT = re.compile(rf"(?:[x×]|level |amount )?{_NUMBER}(?: rounds?)?", re.IGNORECASE)
_PROPERTY = re.compile(rf"({_STRING}|[^=:]+?) ?[=:] ?(.+)")
_TRAILING = re.compile(r"(.+) ([-+]?[0-9]{1,15})")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")
_NOTHING = frozenset(("-", "–", "—", "0", "none", "n/a"))
_FLAGS = {**dict.fromkeys(TICKS, 1), **dict.fromkeys(("no", "n", "false"), 0)}
_AMOUNTS = {ITEM: "x{}", SPELL: "level {}", EFFECT: "{} rounds"}


def read_entries(kind: str, line: str, rules: Ruleset) -> Iterator[Entry]:
    """The entries on one line. One that is only a number has no name."""
    line = BULLET.sub("", line.replace("\xa0", " ")).strip()
    if line.lower() in _NOTHING:
        return
    start = 0
    for mark in _outer_marks(line):
        if mark.start() < start:
            continue
        head = line[start : mark.start()].strip()
        start = mark.end()
        if mark[0] in ",;":
            if head:
                yield _entry(kind, head, rules)
        elif kind != MACRO and (count := _COUNT_NEXT.match(line, start)):
            yield replace(_entry(kind, head, rules, counted=True), amount=int(count[1]))
            start = count.end()
        else:
            yield replace(_entry(kind, head, rules), text=unquoted(line[start:].strip()))
            return
    if rest := line[start:].strip():
        yield _entry(kind, rest, rules)


def _outer_marks(text: str, wanted: str = ",;:=-–—") -> Iterator[re.Match[str]]:
    """The punctuation that is outside brackets and quotes."""
    depth = 0
    for mark in _MARKS.finditer(text):
        depth = max(0, depth - (mark[0] == ")"))
        if depth == 0 and mark[0].strip() in wanted:
            yield mark
        depth += mark[0] == "("


def _entry(kind: str, head: str, rules: Ruleset, counted: bool = False) -> Entry:
    """Read one entry. If `counted`, its amount comes later, so a number here is in its name."""
    if WHOLE.fullmatch(head):
        return Entry(kind, "", int(head))
    entry = Entry(kind, head, int(kind == ITEM))
    if head.endswith(")") and (opened := [mark.start() for mark in _outer_marks(head, "(")]):
        name, details = head[: opened[-1]].strip(), head[opened[-1] + 1 : -1]
        entry = _detailed(replace(entry, name=name), details, rules) or entry
    name = entry.name
    counted = counted or entry.amount != (kind == ITEM) or kind in (EFFECT, MACRO)
    if name.startswith('"') or counted:
        return replace(entry, name=unquoted(name))
    name, times = split_count(name)
    if times:
        entry = replace(entry, amount=int(times))
    if trailing := _TRAILING.fullmatch(name):
        if kind == ITEM and not trailing[2].isdigit():
            name, entry = trailing[1], replace(entry, data={"bonus": int(trailing[2])} | entry.data)
        elif not times:
            name, entry = trailing[1], replace(entry, amount=int(trailing[2]))
    return replace(entry, name=one_line(name))


def _detailed(entry: Entry, details: str, rules: Ruleset) -> Entry | None:
    """Add the details in an entry's brackets. None if they are part of the name: `Rope (50 ft)`."""
    cuts = [mark.start() for mark in _outer_marks(details, ",;")]
    amount, data = entry.amount, dict[str, Property]()
    for start, end in zip([-1, *cuts], [*cuts, len(details)], strict=True):
        detail = details[start + 1 : end].strip()
        word, _, rest = detail.partition(" ")
        if count := _AMOUNT.fullmatch(detail):
            amount = int(count[1])
        elif pair := _PROPERTY.fullmatch(detail):
            key = _known_key(pair[1], rules) or unquoted(pair[1])
            data[key] = _property(pair[2], _is_flag(key, rules))
        elif (key := _known_key(word, rules)) and (rest or _is_flag(key, rules)):
            data[key] = _property(rest or "yes", _is_flag(key, rules))
        else:
            return None
    return replace(entry, amount=amount, data=data)


def _known_key(word: str, rules: Ruleset) -> str:
    """The property of the game's items that a word names, if any."""
    key = "armour" if word.lower() == "armor" else word.lower()
    return key if key in rules.item_properties or key == STOWED else ""


def _is_flag(key: str, rules: Ruleset) -> bool:
    return key == STOWED or rules.item_properties.get(key) == "flag"


def _property(text: str, is_flag: bool) -> Property:
    if is_flag and text.lower() in _FLAGS:
        return _FLAGS[text.lower()]
    if WHOLE.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else unquoted(text)


def unquoted(text: str) -> str:
    if not re.fullmatch(_STRING, text):
        return text
    try:
        return json.loads(text, strict=False).encode().decode()  # type: ignore[no-any-return]
    except ValueError:
        raise Refusal(
            "I can't read {text:code}. Inside quotes, double each backslash.", text=text
        ) from None


def write_entry(entry: Entry, rules: Ruleset) -> str:
    """The plainest spelling that reads back the same."""
    for quoted in (0, 1):
        line = _spelled(entry, quoted)
        if line != one_line(line) or is_number(line) or (not quoted and opens_secret(line)):
            continue
        with suppress(Refusal):
            if list(read_entries(entry.kind, line, rules)) == [entry]:
                return line
    return _spelled(entry, 2)


def opens_secret(line: str) -> bool:
    """Whether this line, among notes, would start the private ones."""
    return field_of(re.split("[:=]| [-–—] ", line)[0]) == PRIVATE_NOTES


def _spelled(entry: Entry, quoted: int) -> str:
    """Write an entry. `quoted` is 1 to put the name in quotes, and 2 for all text."""

    def spell(value: Property, from_level: int = 2) -> str:
        return json.dumps(value, ensure_ascii=False) if quoted >= from_level else str(value)

    details = [f"{spell(key)}={spell(value)}" for key, value in entry.data.items()]
    if entry.amount != (entry.kind == ITEM):
        details.insert(0, _AMOUNTS.get(entry.kind, "{}").format(entry.amount))
    line = spell(entry.name, 1) + (f" ({', '.join(details)})" if details else "")
    return f"{line}: {spell(entry.text)}" if entry.text else line
