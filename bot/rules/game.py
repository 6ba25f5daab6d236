"""The interface behind which every game stands. Its defaults are the rules of a freeform game."""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib import import_module
from types import MappingProxyType
from typing import Self

from msgspec import Struct

from bot.core.frozen import Frozen
from bot.core.message import Message, Text, declared, msg, term
from bot.core.refusal import Refusal
from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import Name, SideSyntax
from bot.dice.pools import has_lone_d20, symbols_on
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Dice, Node, Rounding, Side, terms_of
from bot.rules.actions import Action
from bot.rules.checks import Exertion, Influence, Trial
from bot.rules.declaration import Declaration, HouseRule, Topic, load
from bot.rules.helplessness import bar, is_allowed
from bot.rules.planning.binding import Binding
from bot.rules.planning.names import HouseRules
from bot.rules.tables.table import Table
from bot.rules.written.rolls.roll import Roll
from bot.sheets.as_typed.belongings import rounds_in
from bot.sheets.changing.changes import Change, Facts, SetTrack, Shift
from bot.sheets.character import Character
from bot.sheets.ruleset import Ruleset
from bot.sheets.sheet import TRACK, Sheet
from bot.sheets.sheet_game import Condition, Resting

UNHURT = Condition(term("unhurt"), is_unhurt=True)
HURT = Condition(term("hurt"))
BADLY_HURT = Condition(term("badly hurt"))
DOWN = Condition(term("down"), is_down=True)
REST = "rest"
_REST_REASON = term("How long a full rest takes. A shorter one refills nothing.")


class Lowered(Struct, frozen=True):
    side: Side
    usual_target: int | None = None
    """What the side must reach when no target is typed."""
    abilities: Sequence[tuple[Character, str]] = ()
    """Whose stats and skills make this one of the game's own checks, if it is one."""
    roll: Roll | None = None
    """Which of a written game's rolls it is. That has seen to `adv` and `dis` itself."""


class NamedTarget(Frozen, frozen=True):
    value: int
    reading: str
    difficulty: Text


class Assessment(Frozen, frozen=True):
    """Typed damage, once its game has thrown any dice for it."""

    amount: int
    facts: Facts | None = None
    notes: tuple[Message, ...] = ()


class Game:
    rounding: Rounding = "down"
    tables: Mapping[str, Table] = MappingProxyType({})
    """Its random tables, by `name_key`. A server's own table of the same name comes first."""

    is_written = False
    """It comes from a file alone."""
    is_ours = True
    """It ships with the bot, so its sentences are ours: they hold Markdown, and are translated."""
    size = 0
    """Roughly the bytes that it takes, if it is not ours."""
    rolls: Mapping[str, Roll] = MappingProxyType({})

    def __init__(self, declared: Declaration, package: str = "") -> None:
        """`package` holds the modules that declare its actions, if it has any."""
        self.declared = declared
        self._package = package
        self.key = self.declared.key

    @cached_property
    def title(self) -> str:
        return self.declared.title

    @cached_property
    def rules(self) -> Ruleset:
        return self.declared.sheet

    @cached_property
    def house_rules(self) -> dict[str, HouseRule]:
        rest = HouseRule(REST, _REST_REASON, "ruling", self.declared.rest, in_every_game=True)
        return {rule.key: rule for rule in (*self.declared.house_rules, rest)}

    def character(self, sheet: Sheet) -> Character:
        return Character(sheet, self)

    @classmethod
    def from_package(cls, package: str) -> Self:
        return cls(load(package, "game.toml", Declaration), package)

    @cached_property
    def actions(self) -> list[Action]:
        """Every one in the game's package, which is only imported whole when they are needed."""
        path = import_module(self._package).__path__ if self._package else []
        modules = (each.name for each in pkgutil.walk_packages(path, f"{self._package}."))
        values = (value for name in modules for value in vars(import_module(name)).values())
        return list({each.name: each for each in values if isinstance(each, Action)}.values())

    def action(self, name: str) -> Action:
        found = next((each for each in self.actions if each.name == name), None)
        if found is None:
            raise Refusal("That was begun by a command that I no longer have. Start it again.")
        return found

    def usual_rolls(self) -> list[str]:
        rolled = (rule.name for rule, group in self.rules.values.values() if group.role != "value")
        return list(self.declared.usual or rolled)

    def rule(self, house: HouseRules, key: str) -> str:
        """A house rule as it is played here."""
        return dict(house).get(f"{self.key}.{key}", self.house_rules[key].default)

    # Rolls

    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        """One side of a check."""
        return Lowered(self.side(binding.chain(syntax.chain), binding))

    def influence(self, trial: Trial) -> Influence:
        """What wounds, load, spells and the like do to a check."""
        return Influence(barred=self.why_unable(trial.who))

    def exertion(self, who: Character) -> Exertion | None:
        return None

    def incapacity(self, who: Character) -> str:
        """A `term` for what keeps someone from acting, such as `unconscious`, if anything does."""
        return ""

    def why_unable(self, who: Character) -> Message | None:
        state = self.incapacity(who)
        if not state:
            return None
        return msg("{who} is {state}, so cannot do that.", who=who, state=declared(state))

    def require_able(self, who: Character) -> None:
        """For an action that may roll no check of its own."""
        bar(who, self.why_unable(who))

    def is_helpless(self, who: Character) -> bool:
        """Whether someone defends with bare dice or not at all."""
        return bool(self.incapacity(who)) and not is_allowed(who)

    def defenceless(self, who: Character, side: Side) -> Side | None:
        """What someone helpless has in place of `side` when rolled against. None refuses it."""
        return None

    def side(self, node: Node, binding: Binding) -> Side:
        dice = 0
        counts = is_listed = has_d20 = False
        for each in binding.dice:
            dice += each.count
            counts = counts or bool(each.scores)
            is_listed = is_listed or bool(each.listed)
            has_d20 = has_d20 or each.high == 20
        if counts:
            counts = all(each.scores for each in binding.dice) and any(
                isinstance(each, Dice) for each in terms_of(node)
            )
        if not (is_listed or has_d20):
            return Side(node, spell(node), dice, self.rounding, counts=counts)
        return Side(
            node,
            spell(node),
            dice,
            self.rounding,
            counts=counts,
            has_lone_d20=has_lone_d20(binding.dice),
            symbols=symbols_on(node, binding.dice) if is_listed else "",
        )

    def knows_target(self, name: Name) -> bool:
        """Whether a name after `vs` is, or is meant for, one of this game's difficulties."""
        return False

    def target_names(self) -> list[str]:
        return []

    def named_target(self, name: Name, left: Side, binding: Binding) -> NamedTarget:
        raise NotImplementedError

    def shared_target(self, name: str, sides: Sequence[Side], house: HouseRules) -> NamedTarget:
        """One target for several rollers; `name` is one of `target_names`."""
        raise NotImplementedError

    def mistaken_comment(self, words: str, left: Side) -> Message | None:
        """Advice, if trailing words look like this game's notation in the wrong place."""
        return None

    # Sheets

    def annotate(self, character: Character, name: str) -> Text:
        """A few words to show beside a value or track on the card."""
        return ""

    def warnings(self, character: Character) -> list[Message]:
        """Where a player's character breaks the rules of creation."""
        return []

    def assess(
        self, character: Character, amount: int, house: HouseRules, roller: Roller, *, exact: bool
    ) -> Assessment:
        """Settle what `damage` cannot, since an undo replays it. An `exact` amount must stand."""
        return Assessment(amount)

    def damage(self, character: Character, amount: int, facts: Facts | None = None) -> list[Change]:
        return self._shift_health(character, -amount)

    def heal(self, character: Character, amount: int) -> list[Change]:
        return self._shift_health(character, amount)

    def _shift_health(self, character: Character, better_by: int) -> list[Change]:
        name = self._health(character)
        by = -better_by if self.rules.track_rule(name).rises else better_by
        return [Shift(character.id, name, by)]

    def full_rest(self, house: HouseRules) -> int:
        """In rounds."""
        return rounds_in(self.rule(house, REST))

    def rest(self, character: Character, resting: Resting) -> list[Change]:
        """What passing time does, once effects have run out. A full rest refills counters."""
        health = character.vocabulary.exact(self.rules.health)
        changes: list[Change] = []
        for name, gauge in character.gauges.items():
            rule = self.rules.track_rule(name)
            lacking = character.lacking(gauge)
            is_long = resting.rounds >= rule.after if rule.after else resting.is_full
            refills = is_long and character.rests(name)
            if lacking and name == health and (resting.heal or refills):
                changes += self.heal(character, lacking)
            elif lacking and refills:
                changes.append(SetTrack(character.id, name, rule.start))
        return changes

    def after_rest(self, character: Character, resting: Resting) -> list[Message]:
        """Reminders of what has fallen due in that time, such as a roll against a disease."""
        return []

    def condition(self, character: Character) -> Condition | None:
        gauge = character.health
        if gauge is None or not self._has_health(character):
            return None
        left = gauge.current
        if self.rules.track_rule(gauge.name).rises:
            if gauge.maximum is None:
                return HURT if left > 0 else UNHURT
            left = gauge.maximum - left
        if left <= 0:
            return DOWN
        if gauge.maximum is None or left >= gauge.maximum:
            return UNHURT
        return HURT if 2 * left > gauge.maximum else BADLY_HURT

    def _has_health(self, character: Character) -> bool:
        """A game may name the counter and leave its size to each sheet."""
        name = self.rules.health
        is_counted = character.sheet.entry(TRACK, name) or self.rules.track_rule(name).rises
        return bool(is_counted or character.formula(name))

    def _health(self, character: Character) -> str:
        name = self.rules.health
        if not self._has_health(character):
            raise Refusal(
                "{who} has no {name}. Add it with {how}, or move another counter with `/track`.",
                who=character,
                name=name,
                how=character.command("sheet set", values=f"{name} 10/10"),
            )
        return name

    # Rules

    def topics(self) -> list[Topic]:
        return list(self.declared.topics)

    def check_rule(self, key: str, text: str) -> None:
        """Refuse a value that a house rule without choices cannot take."""
        if key == REST:
            rounds_in(text)
