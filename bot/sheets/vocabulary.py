"""The names that one sheet answers to."""

import re
from collections.abc import Iterable
from functools import cached_property

from bot.core import spoken
from bot.core.names import (
    MIN_PREFIX,
    first_words,
    name_end,
    name_key,
    near_misses,
    starting_with,
    strict_key,
)
from bot.sheets.ruleset import Ruleset, split_subject
from bot.sheets.sheet import ITEM, TRACK, VALUE, Sheet

MAXIMUM = "max "
SCORE_OF = "score "
"""Before a stat that counts as something else, it means the number on the sheet."""
_SUBJECT = re.compile(r" *\( *[^\W\d][^()+*/]*\)")


def stem_of(name: str) -> str:
    """`HP` for `max HP`, and `STR` for `score STR`."""
    return name.removeprefix(MAXIMUM).removeprefix(SCORE_OF)


class Vocabulary:
    """Finds a sheet's values, tracks and items from names as people type them."""

    def __init__(self, sheet: Sheet, rules: Ruleset) -> None:
        self._rules = rules
        self._own = {key: each.name for (kind, key), each in sheet.index.items() if kind in _NAMED}
        self._alike: dict[str, list[str]] = {}
        for name in self._own.values():
            self._alike.setdefault(name_key(name), []).append(name)
        self._values = dict.fromkeys(entry.name for entry in sheet.all(VALUE))
        self.names = {key: names[0] for key, names in self._alike.items()} | rules.names
        """A proper name for each loose key."""
        for key, name in [*self._own.items(), *rules.names.items()]:
            is_track = name_key(name) in rules.track_rules or sheet.entry(TRACK, name)
            if is_track and (rules.rule_for(name) or sheet.entry(VALUE, name)):
                self._own.setdefault(MAXIMUM + key, MAXIMUM + name)
                self.names.setdefault(name_key(MAXIMUM + key), MAXIMUM + name)
        for key, name in rules.scored.items():
            self._own.setdefault(SCORE_OF + key, SCORE_OF + name)
            self.names.setdefault(SCORE_OF + key, SCORE_OF + name)

    @property
    def every_name(self) -> list[str]:
        return list(dict.fromkeys([*self.names.values(), *self._own.values()]))

    def same(self, typed: str) -> str | None:
        """The proper spelling of this very name. A skill's subject need not be on the sheet."""
        key = strict_key(typed)
        if name := self._rules.names.get(key) or self._own.get(key):
            return name
        if name := self._rules.names.get(name_key(typed)):
            return name
        skill, subject = split_subject(typed)
        proper = self._rules.names.get(name_key(skill)) if subject else None
        if proper and self._rules.rule_for(f"{proper} ({subject})"):
            return self._own.get(strict_key(f"{proper} ({subject})"), f"{proper} ({subject})")
        return None

    def exact(self, typed: str) -> str | None:
        """As `same`, or else the one name that differs from it only in accents and symbols."""
        key = name_key(typed)
        same, alike = self.same(typed), self._alike.get(key, ())
        if same and (key in self._rules.names or strict_key(same) in self._own or not alike):
            return same
        return self.names.get(key) if len(alike) < 2 else None

    def candidates(self, typed: str, prefixes: bool) -> list[str]:
        """What a name in a roll may mean: one thing, or several for the player to choose from."""
        key = name_key(typed)
        name = self.exact(typed)
        if name is None and key in self._alike:
            return self._alike[key]
        if name is None:
            found = [name for name in self._values if name_key(split_subject(name)[1]) == key]
            if found or not prefixes or len(key) < MIN_PREFIX:
                return found
            found = self._proper(starting_with(key, self.names))
            if len({split_subject(name)[0] for name in found}) != 1:
                return found
            name = found[0] if len(found) == 1 else split_subject(found[0])[0]
        if name in self._values:
            return [name]
        # `melee` is `Melee (Sword)` on a sheet that has no plain Melee.
        return self._subjects.get(name) or [name]

    def translated(self, typed: str) -> list[str]:
        """What the game calls this, if it is a name in another language and none of the sheet's."""
        key = name_key(typed)
        if key in self.names:
            return []
        if found := self._rules.translations.get(key):
            return found
        if key.startswith(MAXIMUM):
            forms = [MAXIMUM + it for it in self._rules.translations.get(stem_of(key), ())]
        else:
            skill, subject = split_subject(typed)
            skills = self._rules.translations.get(name_key(skill), ())
            forms = [f"{it} ({subject})" for it in skills]
        return [*filter(None, map(self.same, forms))]

    def meant(self, typed: str, prefixes: bool) -> list[str]:
        """As `candidates`, or failing those, what it means in another language."""
        found = self.candidates(typed, prefixes)
        if found or (not prefixes and name_key(typed) in spoken.also_english()):
            return found
        return [each for name in self.translated(typed) for each in self.candidates(name, False)]

    def end_of_translation(self, text: str, start: int) -> int | None:
        """As `end_of_name`, for a name in another language."""
        known, starts = self._rules.translations, self._rules.translations_start
        end = name_end(text, start, lambda key: key if key in known else None, starts)
        subject = _SUBJECT.match(text, end) if end is not None else None
        return subject.end() if subject and self.translated(text[start : subject.end()]) else end

    @cached_property
    def _subjects(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for value in self._values:
            if "(" in value:
                found.setdefault(split_subject(value)[0], []).append(value)
        return found

    def like(self, typed: str) -> list[str]:
        key = name_key(typed)
        return self._proper(near_misses(key, self.names) or starting_with(key or " ", self.names))

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return first_words(self.names)

    def end_of_name(self, text: str, start: int) -> int | None:
        end = name_end(text, start, self.names.get, self._first_words)
        subject = _SUBJECT.match(text, end) if end is not None else None
        return subject.end() if subject and self.exact(text[start : subject.end()]) else end

    def _proper(self, keys: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.names[key] for key in keys))


_NAMED = (VALUE, TRACK, ITEM)
