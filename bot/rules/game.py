"""The interface behind which every game stands. Its defaults are the rules of a freeform game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import Name, SideSyntax
from bot.dice.tree import Dice, Node, Rounding, Side, terms_of
from bot.core.frozen import Frozen
from bot.rules.declaration import Declaration, Topic, load
from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.sheets.changes import Change, SetTrack, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet

if TYPE_CHECKING:
    from bot.rules.planning.binding import Binding
    from bot.rules.planning.scope import Scope


class Lowered(Frozen, frozen=True):
    side: Side
    usual_target: int | None = None
    """What the side must reach when no target is typed."""


class NamedTarget(Frozen, frozen=True):
    value: int
    reading: str
    difficulty: str


class Game:
    rounding: Rounding = "down"

    def __init__(self, package: str) -> None:
        self.declared = load(package, "game.toml", Declaration)
        self.key = self.declared.key
        self.title = self.declared.title
        self.rules = self.declared.sheet
        self.house_rules = {rule.key: rule for rule in self.declared.house_rules}

    def character(self, sheet: Sheet) -> Character:
        return Character(sheet, self.rules)

    # Rolls

    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        """One side of a check."""
        return Lowered(self.side(binding.chain(syntax.chain), binding))

    def side(self, node: Node, binding: Binding) -> Side:
        dice = 0
        counts = False
        for term in binding.dice:
            dice += term.count
            counts = counts or bool(term.scores)
        if counts:
            counts = all(term.scores for term in binding.dice) and any(
                isinstance(term, Dice) for term in terms_of(node)
            )
        return Side(node, spell(node), dice, self.rounding, counts=counts)

    def knows_target(self, name: Name) -> bool:
        """Whether a name after `vs` is, or is meant for, one of this game's difficulties."""
        return False

    def target_names(self) -> list[str]:
        return []

    def named_target(self, name: Name, left: Side, binding: Binding) -> NamedTarget:
        raise NotImplementedError

    def shared_target(self, name: str, sides: Sequence[Side], scope: Scope) -> NamedTarget:
        """One target for several rollers; `name` is one of `target_names`."""
        raise NotImplementedError

    def mistaken_comment(self, words: str, left: Side) -> str | None:
        """Advice, if trailing words look like this game's notation in the wrong place."""
        return None

    # Sheets

    def annotate(self, character: Character, name: str) -> str:
        """A few words to show beside a value or track on the card."""
        return ""

    def warnings(self, character: Character) -> list[str]:
        """Where a player's character breaks the rules of creation, as Markdown."""
        return []

    def damage(self, character: Character, amount: int) -> list[Change]:
        return [Shift(character.id, self._health(character), -amount)]

    def heal(self, character: Character, amount: int) -> list[Change]:
        return [Shift(character.id, self._health(character), amount)]

    def rest(self, character: Character, *, heal: bool) -> list[Change]:
        """Refill what a rest refills; with `heal`, health as well."""
        health = character.vocabulary.exact(self.rules.health)
        changes: list[Change] = []
        for name, gauge in character.gauges.items():
            if gauge.maximum is None or gauge.current >= gauge.maximum:
                continue
            if name == health and (heal or character.rests(name)):
                changes += self.heal(character, gauge.maximum - gauge.current)
            elif character.rests(name):
                changes.append(SetTrack(character.id, name))
        return changes

    def condition(self, character: Character) -> str:
        """One word for how hurt someone is, which gives no number away."""
        gauge = character.health
        if gauge is None:
            return ""
        if gauge.current <= 0:
            return "down"
        if gauge.maximum is None or gauge.current >= gauge.maximum:
            return "unhurt"
        return "hurt" if 2 * gauge.current > gauge.maximum else "badly hurt"

    def _health(self, character: Character) -> str:
        name = self.rules.health
        if not character.is_track(name) and not character.formula(name):
            raise Refusal(
                f"{escape(character.name)} has no {name}. Add it with "
                f"{character.command('sheet set', values=f'{name} 10/10')}, or move another "
                "counter with `/track`."
            )
        return name

    # Rules

    def topics(self) -> list[Topic]:
        return list(self.declared.topics)

    def check_rule(self, key: str, text: str) -> None:
        """Refuse a value that a house rule without choices cannot take."""
