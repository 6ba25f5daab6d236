"""What the labels in a file mean."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Final

import msgspec

from bot.core import spoken
from bot.core.names import name_key
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.limits import MAX_NAME
from bot.sheets.ruleset import Declared, Ruleset, split_subject
from bot.sheets.sheet import NOTES, PRIVATE_NOTES
from bot.sheets.sheet_game import SheetGame

NAME: Final = "name"
GAME: Final = "game"
NPC: Final = "npc"
A_LIST: Final = "(list)"
"""After a label, it marks a list that no game need know."""
_NO_LISTS = Ruleset().kinds
_MAX_WORDS = 4
_LABEL = re.compile(r'(?:"(?P<quoted>[^"]+)"|(?P<bare>.*?)) ?(?:\[(?P<stat>[^][]+)\])? ?[:=]?')


class Words(Declared, frozen=True):
    headings: frozenset[str]
    corners: frozenset[str]
    scores: tuple[str, ...]
    sums: frozenset[str]
    prose: frozenset[str]
    measures: frozenset[str]
    numbered: frozenset[str]
    secret: frozenset[str]
    with_secret: frozenset[str]
    fields: dict[str, tuple[str, ...]]
    lists: dict[str, tuple[str, ...]]
    columns: dict[str, frozenset[str]]
    code_pages: dict[str, str]


WORDS = msgspec.toml.decode(
    files("bot.sheets.files").joinpath("labels.toml").read_bytes(), type=Words
)
_FOREIGN = spoken.meanings("private_notes")
_SECRET = WORDS.secret | {word for word, meant in _FOREIGN.items() if "secret" in meant}
_SECRET_LABELS = WORDS.secret | WORDS.with_secret | _FOREIGN.keys()
_FIELDS = {word: field for field, words in WORDS.fields.items() for word in words}


def key_of(label: str) -> str:
    """A label's key. One in quotes has none: it is a value's name, whatever it looks like."""
    return "" if len(label) > 2 * MAX_NAME or label.startswith('"') else name_key(label)


def field_of(label: str) -> str:
    key = key_of(label)
    # Alone, GM is who runs the game and DM is a damage modifier.
    if len(key) > 3 and hints_at_secret(label) and set(key.split()) <= _SECRET_LABELS:
        return PRIVATE_NOTES
    return _FIELDS.get(key) or spoken.meaning("fields", key)


def hints_at_secret(label: str) -> bool:
    return not _SECRET.isdisjoint(key_of(label).split())


def may_be_private(label: str) -> bool:
    """Whether it heads notes without saying that they are public."""
    return field_of(label) == NOTES and key_of(label) != "public notes"


def split_label(label: str) -> tuple[str, str, bool]:
    """The name, its governing stat, and whether the name was in quotes."""
    parts = _LABEL.fullmatch(" ".join(make_plain(label[: 4 * MAX_NAME]).split()))
    assert parts is not None
    return parts["quoted"] or parts["bare"], parts["stat"] or "", bool(parts["quoted"])


def is_prose(name: str) -> bool:
    words = name_key(split_subject(name)[0]).split()
    return len(words) > _MAX_WORDS or (len(words) > 1 and words[-1] in WORDS.prose)


def list_titles(rules: Ruleset) -> dict[str, str]:
    """The title of each kind of entry that is written as a list."""
    shared = {kind: words[0].title() for kind, words in WORDS.lists.items()}
    return shared | {rule.kind: rule.title for rule in rules.lists}


def _names_of(rules: Ruleset) -> dict[str, str]:
    return {key: names[0] for key, names in rules.translations.items()} | rules.names


class Labels:
    """The labels that any of these games knows."""

    def __init__(self, games: Iterable[Ruleset]) -> None:
        self._values: set[str] = set()
        self._stats: set[str] = set()
        self._headings = set(WORDS.headings)
        self._lists = {word: kind for kind, words in WORDS.lists.items() for word in words}
        for rules in games:
            names = _names_of(rules)
            self._values |= names.keys()
            stats = {rule.name for rule, group in rules.values.values() if group.role == "stat"}
            self._stats |= {key for key, name in names.items() if name in stats}
            self._headings |= {name_key(group.title) for group in rules.groups}
            for rule in rules.lists:
                self._lists |= dict.fromkeys((name_key(rule.title), rule.kind), rule.kind)

    def is_value(self, label: str) -> bool:
        return key_of(split_subject(label.partition("[")[0])[0]) in self._values

    def is_stat(self, label: str) -> bool:
        return key_of(label) in self._stats

    def is_heading(self, label: str) -> bool:
        return key_of(label) in self._headings

    def list_of(self, label: str) -> str:
        if (title := label.rstrip(": ")).endswith(A_LIST):
            kind = key_of(title.removesuffix(A_LIST))
            return "" if kind in _NO_LISTS else kind
        key = key_of(label)
        return "" if key in self._values else self._lists.get(key, "")

    def is_private(self, heading: str) -> bool:
        """`GM notes` and `Secret gear` are private headings, and `Hidden Blade` is not."""
        topic = " ".join(word for word in key_of(heading).split() if word not in _SECRET)
        of_a_part = hints_at_secret(heading) and (self.is_heading(topic) or self.list_of(topic))
        return bool(of_a_part) or field_of(heading) == PRIVATE_NOTES

    def knows(self, label: str) -> bool:
        return bool(label and (field_of(label) or self.is_value(label) or self.list_of(label)))


def evident_games(labels: Iterable[str], games: Mapping[str, SheetGame]) -> list[str]:
    """The games that have three quarters of a full set of their stats among these labels."""
    keys = set(map(key_of, labels))
    found = []
    for game, each in games.items():
        rules = each.rules
        given = {name for key, name in _names_of(rules).items() if key in keys}
        sets: dict[str, set[str]] = {}
        for rule, group in rules.values.values():
            if group.role == "stat" and not rule.formula:
                sets.setdefault(group.shown, set()).add(rule.name)
        if any(len(stats & given) >= max(3, len(stats) * 3 / 4) for stats in sets.values()):
            found.append(game)
    return found
