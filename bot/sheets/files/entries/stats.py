"""A file's values and tracks, put on a sheet by the rules that typed ones follow."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg, sentences
from bot.core.names import name_key, strict_key, suggestion
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.as_typed.pairs import Pair
from bot.sheets.as_typed.values import assign_pairs, supposing, translation_note, value_name
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Put, SetTrack
from bot.sheets.changing.validation import check_name, validate
from bot.sheets.character import WHOLE, Character, Missing
from bot.sheets.files.entries.cells import (
    ABSENT,
    AUTO,
    COUNTER,
    FIXED,
    is_number,
    read_cell,
    split_remark,
)
from bot.sheets.files.facts import Fact, Report, at_place, blaming
from bot.sheets.files.labels import is_prose, split_label
from bot.sheets.sheet import RESTS, SHORT, TRACK, VALUE, Entry

END = re.compile(r"(max|maximum|current|cur) (.+)|(.+) (max|maximum|current|left|now)")
_NO_FORMULA = msg("Write a number or a formula.")


class _Stated(Frozen, frozen=True):
    fact: Fact
    name: str
    formula: str = ""
    """The value, or a track's maximum."""
    current: str = ""
    stat: str = ""
    mark: str = ""
    end: str = ""
    """`max` or `current`, where the label says which end of a track this is."""
    rests: int | None = None
    short: int = 0


def put_values(
    character: Character, facts: Iterable[Fact], effects: Iterable[Entry], report: Report
) -> Character:
    """Put the values on a sheet, and then the effects, which a file's numbers leave out."""
    return _Values(character, report).put(facts, effects)


def game_formula(character: Character, name: str) -> str:
    """The game's formula for a value that follows from others, whatever the sheet says."""
    found = character.rules.rule_for(name)
    if found is None:
        return ""
    rule = found[0]
    formula = (
        rule.instead[1] if rule.instead and character.is_set(rule.instead[0]) else rule.formula
    )
    return formula if any(map(str.isalpha, formula)) else ""


def worked_out(character: Character, name: str) -> str:
    """A value, or a track's maximum, as a file shows it. Empty if it cannot be worked out."""
    try:
        if character.is_track(name):
            return str(character.gauge(name).maximum)
        return decimal(character.value(name))
    except Refusal:
        return ""


class _Values:
    def __init__(self, blank: Character, report: Report) -> None:
        self._blank = blank
        self._report = report
        self._stated: dict[str, _Stated] = {}
        self._named: set[str | None] = set()
        """The game's values that the file names in English."""
        self._typed: list[Pair] = []

    def put(self, facts: Iterable[Fact], effects: Iterable[Entry]) -> Character:
        facts = list(facts)
        labels = {strict_key(split_label(fact.label)[0]) for fact in facts}
        self._named = {self._blank.vocabulary.same(label) for label in labels}
        for fact in facts:
            if stated := self._read(fact, labels.__contains__):
                self._merge(stated)
        self._drop_unreadable()
        self._drop_derived()
        stated_values = self._stated.values()
        pairs = [Pair(s.name, s.formula, stat=s.stat, quoted=True) for s in stated_values]
        # A track with no declared maximum takes one only as `current/maximum`.
        limits = [pair for pair in pairs if pair.value and self._blank.is_track(pair.name)]
        assignment = assign_pairs(self._blank, [p for p in pairs if p.value and p not in limits])
        changes: list[Change] = [*assignment.changes]
        changes += [Put(0, Entry(VALUE, pair.name, text=pair.value)) for pair in limits]
        changes += [Put(0, entry) for entry in self._new_tracks()]
        changes += [
            Put(0, Entry(TRACK, stated.name, data={RESTS: stated.rests}))
            for stated in stated_values
            if stated.current and stated.rests is not None
        ]
        moves = [SetTrack(0, s.name, int(s.current)) for s in stated_values if s.current]
        with blaming(self._blank.name):
            character, _ = apply(self._blank, changes)
            # Again while any is off, since one track's maximum may follow another track.
            while off := [move for move in moves if character.gauge(move.track).current != move.to]:
                character = apply(character, off)[0]
            character, _ = apply(character, [Put(0, effect) for effect in effects])
            # Last, since moving a track or its maximum settles what it is short.
            character, _ = apply(character, self._shortfalls(character))
        for warning in (*translation_note(self._blank, self._typed), *assignment.warnings):
            self._warn(warning)
        return character

    def _shortfalls(self, character: Character) -> Iterator[Put]:
        for stated in self._stated.values():
            if stated.short and stated.current:
                track = character.sheet.entry(TRACK, stated.name) or Entry(TRACK, stated.name)
                yield Put(0, replace(track, data={**track.data, SHORT: stated.short}))

    def _read(self, fact: Fact, has_label: Callable[[str], bool]) -> _Stated | None:
        if make_plain(fact.text).lower() in ABSENT:
            return None
        typed, stat, quoted = split_label(fact.label)
        typed, end = (typed, "") if quoted else self._split_end(typed, has_label)
        translated = [] if quoted else self._blank.vocabulary.translated(typed)
        is_own = quoted or not self._named.isdisjoint(translated)
        declared = self._blank.vocabulary.exact(typed)
        text, remark = split_remark(fact.text)
        try:
            cell = read_cell(text)
            meant = declared or quoted or cell.mark
            wordy = not fact.equation and re.fullmatch(r"[^\d+*/(]*", cell.value)
            if not meant and (wordy or (is_prose(typed) and not translated) or not name_key(typed)):
                self._reject(fact, None, vital=False)
                return None
            check_name(typed, rolled=True)
            self._typed.append(Pair(typed, cell.value, quoted=is_own))
            name = self._name(self._typed[-1])
            if stat and self._blank.role(self._blank.proper(stat)) != "stat":
                raise Refusal("{stat:code} is not a stat.", stat=stat)
        except Refusal as refusal:
            self._reject(fact, refusal.message, vital=bool(declared))
            return None
        if remark:
            after = msg("{remark:code50} after {value:code}", remark=remark, value=f"{name} {text}")
            self._report.left_out.append((fact.place, after))
        stated = _Stated(fact, name, "", "", stat, cell.mark, end, cell.rests, cell.short)
        counts = self._blank.is_track(name) and not self._blank.formula(name) and end != "max"
        if cell.rests is not None and not (cell.maximum or cell.mark or end or counts):
            cell = replace(cell, maximum=cell.value)
        if cell.maximum or cell.mark == COUNTER or end == "current" or counts:
            if not WHOLE.fullmatch(cell.value):
                self._reject(fact, msg("A counter takes a whole number."), vital=bool(declared))
                return None
            return replace(stated, current=cell.value, formula=cell.maximum)
        return replace(stated, formula=cell.value)

    def _name(self, pair: Pair) -> str:
        try:
            return value_name(self._blank, pair)
        except Refusal:
            if self._blank.vocabulary.translated(pair.name):
                raise
            like = suggestion(self._blank.vocabulary.like(pair.name))
            raise Refusal(
                sentences(like, msg("If it is something new, put its name in quotes."))
            ) from None

    def _split_end(self, typed: str, has_label: Callable[[str], bool]) -> tuple[str, str]:
        """Split a label such as `Max HP` or `HP (current)` into a track and which end it is."""
        parts = END.fullmatch(strict_key(typed))
        if parts is None:
            return typed, ""
        key, word = parts[2] or parts[3], parts[1] or parts[4]
        forms = (key, f"max {key}", f"{key} max", f"current {key}", f"{key} current")
        vocabulary = self._blank.vocabulary
        if not (
            vocabulary.exact(key) or vocabulary.translated(key) or sum(map(has_label, forms)) > 1
        ):
            return typed, ""
        name = re.sub(rf"(?i)^{word}[\W_]*|[\W_]*{word}\W*$", "", typed, count=1)
        return name, "max" if word.startswith("max") else "current"

    def _merge(self, new: _Stated) -> None:
        key = strict_key(new.name)
        old = self._stated.setdefault(key, new)
        if (old.formula, old.current) == (new.formula, new.current):
            return
        # Beside `Max HP` or `Current HP`, a plain `HP` is the other end.
        low, high = sorted((old, new), key=lambda s: (s.end == "max") - (s.end == "current"))
        current = low.current or low.formula
        whole = (low.current and low.formula) or high.current or not WHOLE.fullmatch(current)
        if low.end == high.end or whole:
            twice = msg(
                "{name:code} is {text:code} here, and {earlier:code} on line {line}. Keep one, or "
                "give each character a `Name`."
                if old.fact.tab == new.fact.tab
                else "{name:code} is {text:code} here, and {earlier:code} in the tab {tab:code}. "
                "Keep one, or give each character a `Name`.",
                name=new,
                text=new.fact.text,
                earlier=old.fact.text,
                line=old.fact.line,
                tab=old.fact.tab,
            )
            raise Refusal(at_place(new.fact.place, twice))
        short = low.short or high.short
        rests = low.rests if high.rests is None else high.rests
        self._stated[key] = replace(high, current=current, end="max", rests=rests, short=short)

    def _new_tracks(self) -> list[Entry]:
        tracks = [stated.name for stated in self._stated.values() if stated.current]
        return [Entry(TRACK, name) for name in tracks if not self._blank.is_track(name)]

    def _supposed(self, without: Iterable[_Stated] = ()) -> Character:
        gone = {stated.name for stated in without}
        kept = [s for s in self._stated.values() if s.formula and s.name not in gone]
        entries = [Entry(VALUE, stated.name, text=stated.formula) for stated in kept]
        return supposing(self._blank, entries + self._new_tracks())

    def _drop_unreadable(self) -> None:
        character = self._supposed()
        with blaming(character.name):
            validate(character, [])
        for key, stated in list(self._stated.items()):
            try:
                character.named(stated.name)
            except Missing:
                continue
            except Refusal as refusal:
                if not stated.formula or is_number(stated.formula):
                    continue
                found = self._blank.rules.rule_for(stated.name)
                # `Armour: leather` describes; it is no failed attempt at a number.
                worded = not any(map(str.isdigit, stated.formula))
                describes = (
                    found and found[1].shown == "when set" and found[1].role != "stat" and worded
                )
                vital = bool(stated.mark or (found and not describes))
                why = refusal.message if "+" in stated.formula else _NO_FORMULA
                self._reject(stated.fact, why if vital else None, vital)
                del self._stated[key]

    def _drop_derived(self) -> None:
        """Drop numbers that the other values already give, so that they go on following those."""
        everything = self._supposed()
        for key, stated in list(self._stated.items()):
            derived = game_formula(everything, stated.name)
            if not (derived and stated.mark != FIXED and is_number(stated.formula)):
                continue
            autos = [other for other in self._stated.values() if other.mark == AUTO]
            given = worked_out(self._supposed(without=[stated, *autos]), stated.name)
            if stated.mark == AUTO or given == stated.formula:
                current = stated.current
                if current and WHOLE.fullmatch(given) and WHOLE.fullmatch(stated.formula):
                    current = str(int(current) + int(given) - int(stated.formula))
                self._stated[key] = replace(stated, formula="", current=current)
            if given and given != stated.formula:
                self._warn(_disagreement(stated, given, everything.is_track(stated.name)))

    def _reject(self, fact: Fact, why: Message | None, vital: bool) -> None:
        """Leave a fact out, or refuse the file if it is `vital`, as the game's own values are."""
        if vital:
            value = f"{fact.label} = {fact.text}"
            raise Refusal(at_place(fact.place, msg("{value:code}.", value=value))).plus(why)
        self._report.skip(fact.place, f"{fact.label}: {fact.text}", why)

    def _warn(self, warning: Message) -> None:
        self._report.warnings.append(msg("{who}: {warning}", who=self._blank, warning=warning))


def _disagreement(stated: _Stated, given: str, is_track: bool) -> Message:
    """The warning that a file's number is not what its other values give."""
    differs = msg(
        "the file has {stated:raw} for the maximum of {name:code} and the stats give {given:raw}."
        if is_track
        else "the file has {stated:raw} for {name:code} and the stats give {given:raw}.",
        stated=stated.formula,
        name=stated,
        given=given,
    )
    if stated.mark == AUTO:
        return sentences(differs, msg("I kept {number:raw}.", number=given))
    return sentences(differs, msg("I kept {number:raw} as an override.", number=stated.formula))
