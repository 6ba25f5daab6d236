"""The names that a roll may use: sheets and macros."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.core import spoken
from bot.core.message import plural
from bot.core.names import MIN_PREFIX, name_end, name_key, name_spans, starting_with
from bot.core.refusal import Refusal
from bot.dice.arithmetic import FUNCTIONS
from bot.dice.notation import arguments
from bot.dice.notation.as_typed.other_languages import respelled
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.macros import Macro
from bot.dice.notation.parser import checked, parse_cached
from bot.dice.notation.spelling import KEYWORD, spell_name
from bot.dice.notation.syntax import Known, Name, RollSyntax
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

HouseRules = tuple[tuple[str, str], ...]
"""The house rules that differ from their defaults, as `game.rule` and its value."""

_NOTHING: Mapping[str, Any] = MappingProxyType({})
_NOTATION = re.compile(
    rf"{KEYWORD.pattern}|\b\d*d[\d%]|[-/] *\d|\b({'|'.join(FUNCTIONS)}) *\(", re.IGNORECASE
)
_OPERATOR = re.compile(r" *[-/] *(?=(\w+))")
_WORD = re.compile(r"(?<![\w.])\w")
_MEMBER = re.compile(r"\.(\w+)")


class Names(Struct, frozen=True, kw_only=True):
    house: HouseRules = ()
    character: Character | None = None
    macros: Mapping[str, Entry] = _NOTHING
    """The player's and the server's, by key. The character's own come first."""
    others: Mapping[str, Character] = _NOTHING
    """The characters that the text mentions and the roller may see, by key."""
    dictated: bool = False
    """Someone else wrote the text, so the sheet may give its names values but no new meanings.

    The writer's macros and the games' difficulties come before the sheet's own names, and none of
    those can swallow a number, dice, a keyword, a function or a modifier.
    """
    opposed: bool = False
    """It is the challenger's roll in a contest."""
    defending: bool = False
    """The roll answers a contest that someone else has aimed at the roller."""
    involuntary: bool = False
    """It is made whether or not the roller can act, as for a fight's order, and numbers stand."""

    @property
    def expects_skills(self) -> bool:
        """Whether the names are taken for stats and skills, even where the sheet lacks them."""
        return self.dictated or self.opposed

    @property
    def has_names(self) -> bool:
        return bool(self.character or self.macros or self.others)

    @property
    def has_macros(self) -> bool:
        return bool(self.macros or (self.character and self.character.macros))

    def parse(self, text: str) -> tuple[RollSyntax, ...]:
        text = checked(text)
        plain, end_of_name = shadow(text), self.end_of_name
        if spoken.may_be_in(plain):
            (text, plain), end_of_name = self.in_our_words(text, plain), self._end_of_any_name
        return parse_cached(text, name_spans(plain, end_of_name), self.known_in(plain))

    def in_our_words(self, text: str, plain: str) -> tuple[str, str]:
        """A checked text and its shadow, with the grammar's words for another language's."""
        text = respelled(text, self._end_of_target, self._claimed, self.known_in(plain))
        return text, shadow(text)

    def _claimed(self, plain: str, start: int) -> int | None:
        """Where a name ends that comes before a game's word, or another language's.

        In dictated text the roller's own names do not, or a sheet could change what is rolled.
        """
        if start >= len(plain):
            return None
        if not (self.dictated and self.character):
            return self.end_of_name(plain, start)
        writers = replace(self, character=None).end_of_name(plain, start)
        return writers or name_end(plain, start, self.character.rules.names.get)

    def _end_of_target(self, plain: str, start: int) -> int | None:
        return self._claimed(plain, start) or self._end_of_translation(plain, start)

    def _end_of_any_name(self, text: str, start: int) -> int | None:
        end = self.end_of_name(text, start)
        translated = self._end_of_translation(text, start)
        return max(end or 0, translated) if translated else end

    def _end_of_translation(self, plain: str, start: int) -> int | None:
        who = self.character
        return who.vocabulary.end_of_translation(plain, start) if who else None

    def known_in(self, plain: str) -> tuple[Known, ...]:
        """Where a shadow text has the arguments of macros."""
        if not self.has_macros or plain.isalnum():
            return ()
        known: list[Known] = []
        for word in _WORD.finditer(plain):
            is_free = not known or word.start() > known[-1].end
            end = name_end(plain, word.start(), self._macro_name) if is_free else None
            entry = self.macro_entry(Name(plain[word.start() : end])) if end else None
            if end and entry and (most := arguments.wanted(entry.text)):
                spans = arguments.spans_after(plain, end, most, self.end_of_name)
                known += [Known(*span, "ARGUMENT") for span in spans]
        return tuple(known)

    def text_of(self, entry: Entry, name: Name) -> str:
        """A macro's text, with the arguments that it was given."""
        most = arguments.wanted(entry.text)
        if len(name.arguments) < most:
            raise Refusal(
                plural(
                    "{macro:code} needs a value after it, as in {example:code}.",
                    "{macro:code} needs {count} values after it, as in {example:code}.",
                    most,
                    macro=entry,
                    example=" ".join([spell_name(entry.name), *map(str, range(2, most + 2))]),
                )
            )
        return arguments.filled_in(entry.text, name.arguments) if most else entry.text

    def all_macros(self) -> Mapping[str, Entry]:
        own = self.character.macros if self.character else None
        if not own:
            return self.macros
        return {**own, **self.macros} if self.dictated else {**self.macros, **own}

    def _macro(self, key: str) -> Entry | None:
        own = self.character.macros.get(key) if self.character else None
        return self.macros.get(key, own) if self.dictated else own or self.macros.get(key)

    def macro_entry(self, name: Name) -> Entry | None:
        """Find the macro that a name stands for. A sheet's value of that name comes first."""
        if name.character or name.column is not None:
            return None
        key = name_key(name.text)
        vocabulary = self.character.vocabulary if self.character else None
        if self.character and vocabulary and (proper := vocabulary.exact(name.text)):
            is_the_games = name_key(proper) in self.character.rules.names
            return self.macros.get(key) if self.dictated and not is_the_games else None
        entry = self._macro(key)
        if entry or name.words_after or len(key) < MIN_PREFIX:
            return entry
        begun = starting_with(key, self.all_macros())
        if len(begun) == 1 and not (vocabulary and vocabulary.candidates(name.text, True)):
            return self._macro(begun[0])
        return None

    def macro(self, name: Name) -> Macro | None:
        entry = self.macro_entry(name)
        if entry is None:
            return None
        is_sheets = self.character and self.character.macros.get(name_key(entry.name)) is entry
        scope = replace(self, dictated=False) if is_sheets else self
        return entry.name, scope.parse(self.text_of(entry, name))

    def end_of_name(self, text: str, start: int) -> int | None:
        if self.others and (end := self._end_of_reference(text, start)):
            return end
        character = self.character
        if self.dictated:
            return self._end_of_dictated(text, start)
        end = character.vocabulary.end_of_name(text, start) if character else None
        if self.has_macros:
            return max(end or 0, name_end(text, start, self._macro_name) or 0) or None
        return end

    def _end_of_dictated(self, text: str, start: int) -> int | None:
        writers = name_end(text, start, replace(self, character=None)._macro_name)
        if self.character is None or text[start].isdigit():
            return writers
        notation = _NOTATION.search(text, start)
        text = text[: notation.start()] if notation else text
        own = replace(self, dictated=False)
        end = own.end_of_name(text, start) or 0
        # `agi-str` is a subtraction wherever there is a name on each side of the dash.
        for operator in _OPERATOR.finditer(text, start, end):
            if self._is_name(text[start : operator.start()]) and (
                self._is_name(operator[1]) or own.end_of_name(text, operator.end())
            ):
                end = own.end_of_name(text[: operator.start()], start) or 0
                break
        if writers and name_key(text[start:end]) not in self.character.rules.names:
            return writers
        return max(writers or 0, end) or None

    def _is_name(self, typed: str) -> bool:
        on_sheet = self.character and self.character.vocabulary.candidates(typed, True)
        return bool(on_sheet or self.macro_entry(Name(typed)))

    def _macro_name(self, key: str) -> str | None:
        entry = self._macro(key)
        return entry.name if entry else None

    def _end_of_reference(self, text: str, start: int) -> int | None:
        end = name_end(
            text, start, lambda key: self.others[key].name if key in self.others else None
        )
        member = _MEMBER.match(text, end) if end else None
        if member is None:
            return None
        other = self.others[name_key(text[start:end])]
        return other.vocabulary.end_of_name(text, member.start(1)) or member.end()
