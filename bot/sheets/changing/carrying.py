"""Carrying a sheet over to another game's rules, or to another version's, with its values kept.

A sheet stores only what differs from its game. So whatever the old rules supplied and the new ones
do not is written onto the sheet, with a mark. A later carry takes marked entries off first, which
brings the game's own formulas back if the game returns.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from bot.core.names import name_key, strict_key
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.parser import checked
from bot.dice.notation.spelling import spell, spell_name
from bot.dice.tree import Number
from bot.sheets.changing.changes import Edit, Revision
from bot.sheets.character import WHOLE, Character
from bot.sheets.limits import MAX_FORMULA
from bot.sheets.sheet import EFFECT, RESTS, SHORT, TRACK, VALUE, Address, Entry, Gauge
from bot.sheets.sheet_game import SheetGame
from bot.sheets.vocabulary import SCORE_OF, stem_of

_KEPT = "_kept"
"""The text that a carry gave a value, which is the user's own once it differs. On a track, that a
carry made it rest."""
_WAS = "_was"
"""The sheet's own formula, where a carry had to put a number for a stat's modifier."""
_NAME_STARTS = re.compile(r'"([^"]+)"|\[[^]]*\]|(?<!\w)[^\W\d]')


def carried(who: Character, game: SheetGame) -> Character:
    """The character under other rules. It never refuses."""
    carry = _Carry(who, game)
    carry.keep_values()
    if not who.rules.values:
        carry.leave_to_the_game()
    carry.keep_counters()
    return carry.character


def revision_of(before: Character, after: Character) -> Revision:
    """What a carry did, for the journal."""
    old, new = before.sheet.index, after.sheet.index
    edits = (Edit(old.get(at), new.get(at)) for at in old | new if old.get(at) != new.get(at))
    pairs = ((before.gauges.get(name), gauge) for name, gauge in after.gauges.items())
    moved = tuple((was, now) for was, now in pairs if was and was != now)
    return Revision(before.id, tuple(edits), moved, carried=True)


def _mentions(who: Character, formula: str) -> Iterator[tuple[int, int, str]]:
    """Where each of a sheet's names stands in a formula that has been `checked`."""
    plain, reached = shadow(formula), 0
    for found in _NAME_STARTS.finditer(formula):
        start = found.start()
        end = found.end() if found[1] else who.vocabulary.end_of_name(plain, start)
        if start >= reached and end and not formula.startswith("(", end):
            if name := who.vocabulary.exact(found[1] or formula[start:end]):
                yield start, end, name
            reached = end


def _reads_a_modifier(who: Character, formula: str) -> bool:
    """Whether it names a stat that counts as something other than its number."""
    with suppress(Refusal):
        return any(who.rules.counts_as(name) for *_, name in _mentions(who, checked(formula)))
    return False


def _unmarked(entry: Entry, blank: Character) -> Entry | None:
    """An entry without what an earlier carry did to it, for a sheet like `blank`."""
    if _KEPT not in entry.data or entry.kind not in (VALUE, TRACK):
        return entry
    own = {key: value for key, value in entry.data.items() if key not in (_KEPT, _WAS)}
    if entry.kind == TRACK:
        return replace(entry, data={k: v for k, v in own.items() if (k, v) != (RESTS, 1)})
    if entry.text != entry.data[_KEPT]:
        return replace(entry, data=own)
    if _WAS not in entry.data:
        return None
    was = str(entry.data[_WAS])
    return replace(entry, text=was, data=own) if _reads_a_modifier(blank, was) else entry


def _worth(who: Character, name: str) -> str | None:
    """What a value or a counter's maximum comes to without effects, or None if it fails."""
    with suppress(Refusal):
        node = who.unaffected.worked_out(name)
        return decimal(node.value, places=15) if isinstance(node, Number) else spell(node)
    return None


class _Carry:
    def __init__(self, old: Character, game: SheetGame) -> None:
        self._old, self._game, self._rules = old, game, game.rules
        self._entries: dict[Address, Entry] = {}
        self._built: Character | None = None
        self._blank = Character(replace(old.sheet, entries=()), game)
        self._spelled = self._spellings()
        for entry in filter(None, (_unmarked(it, self._blank) for it in old.sheet.entries)):
            if entry.kind in (VALUE, TRACK):
                entry = replace(entry, name=self._name(entry.name))
            elif entry.kind == EFFECT:
                data = entry.data.items()
                entry = replace(entry, data={self._affected(key): by for key, by in data})
            self._put(entry)

    @property
    def character(self) -> Character:
        if self._built is None:
            sheet = replace(self._old.sheet, entries=tuple(self._entries.values()))
            self._built = Character(sheet, self._game)
        return self._built

    def _put(self, entry: Entry) -> None:
        self._entries[entry.address], self._built = entry, None

    def _drop(self, kind: str, name: str) -> None:
        del self._entries[kind, strict_key(name)]
        self._built = None

    def _spellings(self) -> dict[str, str]:
        """Each name as the new rules spell it. Of two that they would merge, one is renamed."""
        own = [entry.name for entry in self._old.sheet.entries if entry.kind in (VALUE, TRACK)]
        names = dict.fromkeys([*own, *self._old.rules.names.values()])
        spelled: dict[str, str] = {}
        taken = set(map(strict_key, names))
        for name in names:
            proper = self._rules.names.get(name_key(name), name)
            if strict_key(proper) != strict_key(name):
                while strict_key(proper) in taken:
                    proper = f"{proper} old" if proper.startswith(f"{name} old") else f"{name} old"
                taken.add(strict_key(proper))
            spelled[name] = proper
        return spelled

    def _name(self, name: str) -> str:
        return self._spelled.get(name, name)

    def _affected(self, key: str) -> str:
        return key if key.startswith("_") else self._name(self._old.spelling(key))

    def _keep(self, name: str, text: str) -> None:
        """Write a formula onto the sheet, with a mark if a later carry may take it back."""
        entry = self._entries.get((VALUE, strict_key(name))) or Entry(VALUE, name)
        data = dict(entry.data)
        if _reads_a_modifier(self._old, entry.text) and not _reads_a_modifier(self._blank, text):
            data.setdefault(_WAS, entry.text)
        if _WAS in data or _KEPT in data or not entry.text:
            data[_KEPT] = text
        self._put(replace(entry, text=text, data=data))

    def _rewritten(self, formula: str) -> str:
        """The same formula as the new rules need it written."""
        text = original = checked(formula)
        for start, end, name in reversed([*_mentions(self._old, text)]):
            stem = name if self._old.is_set(name) else stem_of(name)
            prefix, new = name.removesuffix(stem), self._name(stem)
            counted, counts = self._old.rules.counts_as(name), self._rules.counts_as(new)
            if counted and not counts:
                worth = spell(self._old.unaffected.named(name)[0].inner)
                text = text[:start] + (f"({worth})" if worth[0] == "-" else worth) + text[end:]
                continue
            if prefix in ("", SCORE_OF):
                prefix = SCORE_OF if counts and not counted else ""
            if not self._means(text[start:end].strip('"'), prefix + new):
                text = text[:start] + spell_name(prefix + new) + text[end:]
        return formula if text == original else text

    def _means(self, typed: str, name: str) -> bool:
        return (
            strict_key(typed) == strict_key(name) or self.character.vocabulary.same(typed) == name
        )

    def _is_wanted(self, name: str) -> bool:
        """Whether a value that the old rules supplied must be written onto the sheet."""
        old, new = self._old, self._name(name)
        found = old.rules.rule_for(name)
        if _worth(old, name) is None:
            return False
        if not self.character.formula(new):
            # A skill that was never set, and that the new version has dropped, is not on the card.
            return not (self._rules.values and found and found[1].shown == "when set")
        is_stat = found is not None and found[1].role == "stat" and not old.is_track(name)
        return is_stat and not old.is_set(name) and bool(WHOLE.fullmatch(old.formula(name)))

    def _formulas_to_keep(self, valued: list[str]) -> dict[str, str]:
        """By their old names: the sheet's own, the wanted ones, and any that those read."""
        old, new = self._old, self.character
        own = {name for name in valued if new.is_set(self._name(name))}
        read = [old.spelling(key) for effect in old.sheet.all(EFFECT) for key in effect.data]
        names = [name for name in valued if name in own or self._is_wanted(name)]
        names += filter(self._is_lost, read)
        texts: dict[str, str] = {}
        for name in names:  # It grows meanwhile.
            if name not in texts:
                formula = new.formula(self._name(name)) if name in own else old.formula(name)
                texts[name] = formula = formula or "0"
                with suppress(Refusal):
                    # One that has been taken back is written for the new rules already.
                    is_restored = formula != (old.formula(name) or "0")
                    texts[name] = formula if is_restored else self._rewritten(formula)
                    mentions = _mentions(old, checked(formula))
                    names += filter(self._is_lost, (stem_of(it) for *_, it in mentions))
        return texts

    def _is_lost(self, name: str) -> bool:
        return bool(self._old.rules.rule_for(name)) and not self._rules.rule_for(self._name(name))

    def keep_values(self) -> None:
        old = self._old
        names = [*(e.name for e in old.sheet.all(VALUE)), *old.rules.names.values()]
        worths = {name: _worth(old, name) for name in dict.fromkeys(names) if old.formula(name)}
        texts, untouched = self._formulas_to_keep([*worths]), self.character
        for name, text in texts.items():
            if text != untouched.formula(new := self._name(name)):
                self._keep(new, text if len(text) <= MAX_FORMULA else worths.get(name) or text)
        for name in old.gauges:
            self._keep_track(name)
        # Whatever still fails, such as a formula that now depends on itself, keeps its result.
        for name, worth in worths.items():
            new = self._name(name)
            if worth and self.character.formula(new) and not _worth(self.character, new):
                self._keep(new, worth)

    def _keep_track(self, name: str) -> None:
        """Have a counter that the new rules lack stay one, and rest as it did."""
        old, new = self._old, self._name(name)
        entry, rule = self._entries.get((TRACK, strict_key(new))), old.rules.track_rule(name)
        is_unused = name == old.rules.health and not (entry or old.formula(name) or rule.rises)
        if name_key(new) in self._rules.track_rules or is_unused:
            return
        entry = entry or Entry(TRACK, new)
        if old.rests(name) and rule.start is None and RESTS not in entry.data:
            entry = replace(entry, data={**entry.data, RESTS: 1, _KEPT: 1})
        self._put(entry)

    def leave_to_the_game(self) -> None:
        """Take off a freeform sheet each value that its new game works out to the same."""
        for entry in self.character.sheet.all(VALUE):
            found = self._rules.values.get(name_key(entry.name))
            if found and found[0].formula and found[1].role != "stat" and "stat" not in entry.data:
                own, entries = _worth(self.character, entry.name), dict(self._entries)
                self._drop(VALUE, entry.name)
                if own is None or _worth(self.character, entry.name) != own:
                    self._entries, self._built = entries, None

    def keep_counters(self) -> None:
        """Leave each counter where it stood. One whose maximum has changed moves with it."""
        old, targets = self._old, {}
        for entry in old.sheet.all(VALUE):
            new, worth = self._name(entry.name), _worth(old, entry.name) or ""
            rule = self._rules.track_rules.get(name_key(new))
            if rule and not old.is_track(entry.name) and WHOLE.fullmatch(worth):
                # A plain number has become a counter. It is the maximum too, unless that starts
                # somewhere else.
                targets[new] = Gauge(new, int(worth), None)
                if rule.start is not None and self.character.is_set(new):
                    self._drop(VALUE, new)
        targets |= {self._name(name): gauge for name, gauge in old.gauges.items()}
        for _ in targets:  # One's maximum may read another.
            moved = [self._move(name, was) for name, was in targets.items()]
            if not any(moved):
                break

    def _move(self, name: str, was: Gauge) -> bool:
        now = self.character.gauges.get(name)
        if now is None:
            return False
        entry = self._entries.get((TRACK, strict_key(name))) or Entry(TRACK, name)
        stored, to, data = self._old.sheet.entry(TRACK, was.name), was.current, entry.data
        starts = self._old.rules.track_rule(was.name).start, self._rules.track_rule(name).start
        if was.maximum is None and not stored and self._old.is_track(was.name) and not to:
            return False
        if was.maximum not in (None, now.maximum) and now.maximum and starts == (None, None):
            unheld = to + now.maximum - (was.maximum or 0) - (stored.number(SHORT) if stored else 0)
            to = max(unheld, min(now.floor, was.current))
            data = {key: value for key, value in data.items() if key != SHORT}
            data |= {SHORT: to - unheld} if to > unheld else {}
        if to != now.current:
            self._put(replace(entry, amount=entry.amount + to - now.current, data=data))
        return to != now.current
