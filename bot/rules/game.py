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
from bot.dice.tree import Dice, Node, Rounding, Side, terms_of
from bot.rules.actions import Action
from bot.rules.checks import Influence, Trial
from bot.rules.declaration import Declaration, HouseRule, Topic, load
from bot.rules.helplessness import bar, is_allowed
from bot.rules.planning.binding import Binding
from bot.rules.planning.names import HouseRules
from bot.rules.tables.table import Table
from bot.sheets.belongings import rounds_in
from bot.sheets.changes import Change, SetTrack, Shift
from bot.sheets.character import Character, Condition, Resting
from bot.sheets.sheet import Sheet

UNHURT = Condition(term("unhurt"), is_unhurt=True)
HURT = Condition(term("hurt"))
BADLY_HURT = Condition(term("badly hurt"))
DOWN = Condition(term("down"), is_down=True)
REST = "rest"
_REST_REASON = term("How long a full rest takes, such as `6 hours`. A shorter one refills nothing.")


class Lowered(Struct, frozen=True):
    side: Side
    usual_target: int | None = None
    """What the side must reach when no target is typed."""
    abilities: Sequence[tuple[Character, str]] = ()
    """Whose stats and skills make this one of the game's own checks, if it is one."""


class NamedTarget(Frozen, frozen=True):
    value: int
    reading: str
    difficulty: Text


class Game:
    rounding: Rounding = "down"
    tables: Mapping[str, Table] = MappingProxyType({})
    """Its random tables, by `name_key`. A server's own table of the same name comes first."""

    def __init__(self, declared: Declaration, package: str = "") -> None:
        """`package` holds the modules that declare its actions, if it has any."""
        self.declared = declared
        self._package = package
        self.key = self.declared.key
        self.title = self.declared.title
        self.rules = self.declared.sheet
        rest = HouseRule(REST, _REST_REASON, "ruling", self.declared.rest, in_every_game=True)
        self.house_rules = {rule.key: rule for rule in (*self.declared.house_rules, rest)}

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

    def side(self, node: Node, binding: Binding) -> Side:
        dice = 0
        counts = False
        for each in binding.dice:
            dice += each.count
            counts = counts or bool(each.scores)
        if counts:
            counts = all(each.scores for each in binding.dice) and any(
                isinstance(each, Dice) for each in terms_of(node)
            )
        return Side(node, spell(node), dice, self.rounding, counts=counts)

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

    def damage(self, character: Character, amount: int) -> list[Change]:
        return [Shift(character.id, self._health(character), -amount)]

    def heal(self, character: Character, amount: int) -> list[Change]:
        return [Shift(character.id, self._health(character), amount)]

    def full_rest(self, house: HouseRules) -> int:
        """In rounds."""
        return rounds_in(self.rule(house, REST))

    def rest(self, character: Character, resting: Resting) -> list[Change]:
        """What passing time does, once effects have run out. A full rest refills counters."""
        health = character.vocabulary.exact(self.rules.health)
        changes: list[Change] = []
        for name, gauge in character.gauges.items():
            if gauge.maximum is None or gauge.current >= gauge.maximum:
                continue
            refills = resting.is_full and character.rests(name)
            if name == health and (resting.heal or refills):
                changes += self.heal(character, gauge.maximum - gauge.current)
            elif refills:
                changes.append(SetTrack(character.id, name))
        return changes

    def after_rest(self, character: Character, resting: Resting) -> list[Message]:
        """Reminders of what has fallen due in that time, such as a roll against a disease."""
        return []

    def condition(self, character: Character) -> Condition | None:
        gauge = character.health
        if gauge is None:
            return None
        if gauge.current <= 0:
            return DOWN
        if gauge.maximum is None or gauge.current >= gauge.maximum:
            return UNHURT
        return HURT if 2 * gauge.current > gauge.maximum else BADLY_HURT

    def _health(self, character: Character) -> str:
        name = self.rules.health
        if not character.is_track(name) and not character.formula(name):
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
