"""What a game declares about its sheets, in its `game.toml`."""

from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct

from bot.core import spoken
from bot.core.names import first_words, name_key
from bot.dice.schemes.scheme import Formula
from bot.dice.tree import Role
from bot.sheets.changing.changes import ABOUT
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import EFFECT, FIELD, ITEM, MACRO, SPELL, TEXT, TRACK, VALUE

SCORE = "score"
PropertyType: TypeAlias = Literal["whole", "number", "roll", "flag", "text"] | tuple[str, ...]
"""A `roll` is a whole number or dice. A list is a whole number or one of those words."""


class Declared(Struct, frozen=True, forbid_unknown_fields=True):
    """Game data: a misspelt key fails when the file is loaded."""


class ValueRule(Declared, frozen=True):
    name: str
    aliases: tuple[str, ...] = ()
    formula: str = ""
    """The base or derived value, until the sheet says otherwise."""
    instead: tuple[str, str] | None = None
    """On a sheet that has the first, the second is the formula."""
    stat: str = ""
    """A skill's governing stat."""
    subjects: bool = False
    trained_only: bool = False
    usual: tuple[int, int] | None = None
    """Outside this range a player's value draws a warning."""
    affected_by: dict[str, float] = {}
    """While `instead` is its formula: how much of the effects on these values still reaches it."""
    subject_stats: dict[str, frozenset[str]] = {}
    """Other stats, each with the words of the subjects that it governs."""

    def stat_for(self, name: str) -> str:
        """The stat that governs this skill, or this subject of it."""
        subject = name_key(split_subject(name)[1]).split() if self.subject_stats else []
        words = {*subject, *(word.removesuffix("s") for word in subject)}
        return next((stat for stat, own in self.subject_stats.items() if own & words), self.stat)


class GroupRule(Declared, frozen=True):
    title: str
    role: Role
    values: tuple[ValueRule, ...]
    shown: Literal["always", "when set"] = "always"
    counts_as: Formula | None = None
    """What each value is worth in a roll or a formula, from its `SCORE`."""


class TrackRule(Declared, frozen=True):
    """Its maximum is the value of the same name, if the game declares one."""

    name: str
    aliases: tuple[str, ...] = ()
    floor: int = 0
    rests: bool = False
    less: str = ""
    """A kind of entry whose amounts come off it."""
    start: int | None = None
    """Where it begins and a rest puts it back, if not at its maximum."""
    rises: bool = False
    """More of it is worse, so damage adds to it."""
    after: int = 0
    """The rounds of rest that refill it, if not the game's full rest."""
    granted: int = 0
    """What `/sheet new` puts in it, unless told otherwise. Unlike `start`, imports get none."""


class ListRule(Declared, frozen=True):
    kind: str
    title: str


class Ruleset(Declared, frozen=True, dict=True, eq=False):
    groups: tuple[GroupRule, ...] = ()
    tracks: tuple[TrackRule, ...] = ()
    lists: tuple[ListRule, ...] = ()
    """Kinds of entry beyond those that every sheet has."""
    properties: dict[str, dict[str, PropertyType]] = {}
    """By kind of entry. One whose name starts with `_` is the game's own and must be here."""
    familiar: tuple[str, ...] = ()
    """Real skills that only look like a slip for a declared name."""
    health: str = "HP"
    unset_is_zero: bool = False
    tens_from_zero: bool = False
    new_values: Role = "skill"
    fields: tuple[str, ...] = ()
    """The text fields that a character usually has."""
    steady_stats: bool = False
    """Effects leave a stat's number alone, and the game counts them in its rolls instead."""
    not_skills: frozenset[str] = frozenset()
    """The keys of names that are plain numbers all the same, such as money."""
    takes_any_list: bool = False
    """A sheet may bring the lists of another game, or of an earlier version, with it."""

    @cached_property
    def values(self) -> dict[str, tuple[ValueRule, GroupRule]]:
        return {
            name_key(rule.name): (rule, group) for group in self.groups for rule in group.values
        }

    @cached_property
    def item_properties(self) -> dict[str, PropertyType]:
        return {"bonus": "whole", **self.properties.get(ITEM, {})}

    def property_type(self, kind: str, key: str) -> PropertyType | None:
        return (self.item_properties if kind == ITEM else self.properties.get(kind, {})).get(key)

    @cached_property
    def track_rules(self) -> dict[str, TrackRule]:
        return {name_key(rule.name): rule for rule in self.tracks}

    @cached_property
    def names(self) -> dict[str, str]:
        """The declared name for the key of each name and alias."""
        rules: list[ValueRule | TrackRule] = [*self.tracks, *(r for r, _ in self.values.values())]
        return {name_key(name): rule.name for rule in rules for name in (*rule.aliases, rule.name)}

    @cached_property
    def translations(self) -> dict[str, list[str]]:
        """The declared names that the key of a name in another language may mean."""
        found = {
            key: [*dict.fromkeys(filter(None, (self.names.get(name_key(it)) for it in meant)))]
            for key, meant in spoken.meanings("names").items()
        }
        return {key: names for key, names in found.items() if names and key not in self.names}

    @cached_property
    def translations_start(self) -> frozenset[str]:
        return first_words(self.translations)

    @cached_property
    def scored(self) -> dict[str, str]:
        """As `names`, for the values that count as something other than their number."""
        return {key: name for key, name in self.names.items() if self.counts_as(name)}

    @cached_property
    def kinds(self) -> frozenset[str]:
        shared = (VALUE, TRACK, ITEM, EFFECT, SPELL, MACRO, TEXT, FIELD)
        return frozenset((*shared, *(rule.kind for rule in self.lists)))

    def allows(self, kind: str) -> bool:
        if kind in self.kinds:
            return True
        is_name = 0 < len(kind) <= MAX_NAME and kind == name_key(kind) and kind != ABOUT
        return self.takes_any_list and is_name

    def counts_as(self, name: str) -> Formula | None:
        found = self.values.get(name_key(name))
        return found[1].counts_as if found else None

    def track_rule(self, name: str) -> TrackRule:
        """The game's rule for a counter, or that of one which a sheet has added."""
        return self.track_rules.get(name_key(name)) or TrackRule(name)

    def rule_for(self, name: str) -> tuple[ValueRule, GroupRule] | None:
        """A value's own rule, or the rule of the skill that it is a subject of."""
        if found := self.values.get(name_key(name)):
            return found
        skill, subject = split_subject(name)
        found = self.values.get(name_key(skill)) if subject else None
        return found if found and found[0].subjects else None


def split_subject(name: str) -> tuple[str, str]:
    """`Lore (Chaos)` is `Lore` and `Chaos`."""
    skill, _, subject = name.partition("(")
    return skill.strip(), subject.strip(" )")
