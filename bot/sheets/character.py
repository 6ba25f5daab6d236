"""A sheet read through its game's rules: values, tracks and effects as they stand now."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, declared, msg, term
from bot.core.names import (
    may_mean,
    name_key,
    near_misses,
    strict_key,
    suggestion,
)
from bot.core.refusal import Refusal
from bot.dice.memo import size_of
from bot.dice.notation.lowering import Lowering
from bot.dice.notation.spelling import spell_name
from bot.dice.notation.syntax import Name
from bot.dice.rolling.roller import constant
from bot.dice.schemes.facts import facts_of, reader
from bot.dice.tree import Dice, Exact, Named, Node, Number, Role, add
from bot.sheets.formulas import parse_formula
from bot.sheets.ruleset import SCORE
from bot.sheets.sheet import EFFECT, ITEM, MACRO, RESTS, SPELL, TRACK, VALUE, Entry, Gauge, Sheet
from bot.sheets.sheet_game import SheetGame
from bot.sheets.vocabulary import Vocabulary, stem_of

WHOLE = re.compile(r"[-+]?[0-9]{1,15}")
_LIGHT = 600
_NO_SUCH = {
    ITEM: term("{who} has no item called {typed:code}."),
    EFFECT: term("{who} has no effect called {typed:code}."),
    SPELL: term("{who} has no spell called {typed:code}."),
}
_NO_SUCH_ENTRY = term("{who} has no {kind} called {typed:code}.")
"""For a game's own lists, whose kinds are typed as they are in `/sheet entry`."""


class Missing(Refusal):
    """A value that the game knows and this sheet has not been given."""


class Computed(Frozen, frozen=True):
    node: Node
    dice: tuple[Dice, ...] = ()
    terms: int = 1
    depth: int = 0


class Character:
    """A sheet with its game. It is immutable, so each value is worked out only once."""

    def __init__(self, sheet: Sheet, game: SheetGame) -> None:
        self.sheet = sheet
        self.game = game
        self.rules = game.rules
        self.id = sheet.id
        self.name = sheet.name
        self._computed: dict[str, Computed] = {}
        self._named: dict[str, tuple[Named, Computed]] = {}
        self.reads_tracks = False
        """A formula that has been worked out uses what is left of a track."""
        self._most_terms = 0
        """Of the formulas with dice that have been worked out, written out in full."""

    def changed_to(self, sheet: Sheet, *, same_names: bool, same_values: bool) -> Character:
        """The character after a change, keeping the work that the change has not outdated."""
        changed = Character(sheet, self.game)
        changed._most_terms = self._most_terms
        if same_names:
            changed.vocabulary = self.vocabulary
        if same_values:
            computed = self._computed.copy()
            if not self.reads_tracks:
                changed._computed = computed
        return changed

    @cached_property
    def _formula_letters(self) -> int:
        values = self.sheet.all(VALUE)
        return sum(len(entry.text) for entry in values if not WHOLE.fullmatch(entry.text))

    @property
    def is_heavy(self) -> bool:
        """Whether working it out, or rolling from it, may take more than a few milliseconds."""
        return self._formula_letters + 3 * len(self.sheet.entries) + self._most_terms > _LIGHT

    @cached_property
    def stored_bytes(self) -> int:
        return size_of(self.sheet.entries)

    def work_out(self) -> None:
        """Work out every formula and track now, so that later reads of them are quick."""
        for entry in self.sheet.all(VALUE) if self._formula_letters else ():
            with suppress(Refusal):  # Whoever reads that value is told.
                self.named(self.spelling(entry.name))
        self.gauges  # noqa: B018 - reading it caches it

    @property
    def size(self) -> int:
        """Roughly the bytes that it takes, once worked out."""
        texts = sum(
            len(e.text) + sum(len(str(v)) + 30 for v in e.data.values()) for e in self.sheet.entries
        )
        dice = sum(len(computed.dice) for computed in self._computed.copy().values())
        return (
            6_000 + 900 * len(self.sheet.entries) + 8 * (texts + dice) + 100 * self._formula_letters
        )

    @cached_property
    def gauges(self) -> dict[str, Gauge]:
        """Every track whose maximum can be worked out."""
        found = {}
        for name in self.track_names():
            with suppress(Refusal):
                found[name] = self.gauge(name)
        return found

    @property
    def health(self) -> Gauge | None:
        return self.gauges.get(self.vocabulary.exact(self.rules.health) or "")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.sheet, self.rules)

    @cached_property
    def macros(self) -> dict[str, Entry]:
        return {name_key(entry.name): entry for entry in self.sheet.all(MACRO)}

    @cached_property
    def lists(self) -> dict[str, str]:
        """The title of each of the game's lists, and of any that the sheet has brought with it."""
        kinds = (entry.kind for entry in self.sheet.entries if entry.kind not in self.rules.kinds)
        brought = {kind: kind.capitalize() for kind in kinds}
        return {rule.kind: rule.title for rule in self.rules.lists} | brought

    @property
    def listed_kinds(self) -> tuple[str, ...]:
        return (SPELL, *self.lists)

    def proper(self, typed: str, *, prefixes: bool = True) -> str:
        """The one name that was meant, or a refusal that offers the likely ones."""
        found = self.vocabulary.meant(typed, prefixes)
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal("{typed:code} could be {names:code or}.", typed=typed, names=found[:6])
        hint = suggestion(self.vocabulary.like(typed)) or msg(
            "Add it with {command}.", command=self.command("sheet set")
        )
        raise Refusal("{who} has nothing called {typed:code}.", who=self.name, typed=typed).plus(
            hint
        )

    def spelling(self, name: str) -> str:
        """How this sheet spells a name, which may be new to it."""
        return self.vocabulary.same(name) or name

    def pick(self, kind: str, typed: str) -> Entry:
        """An item, spell or the like, by its name or the start of it."""
        if entry := self.sheet.entry(kind, typed):
            return entry
        key = name_key(typed)
        keys = [(name_key(entry.name), entry) for entry in self.sheet.all(kind)]
        possible = [(known, entry) for known, entry in keys if may_mean(typed, entry.name)]
        found = [entry for known, entry in possible if known == key] or [
            entry for known, entry in possible if known.startswith(key or " ")
        ]
        if len(found) == 1:
            return found[0]
        near = near_misses(key, dict(keys))
        hint = suggestion(each.name for each in found or [e for k, e in keys if k in near])
        missing = _NO_SUCH.get(kind, _NO_SUCH_ENTRY)
        raise Refusal(declared(missing, who=self, kind=kind, typed=typed)).plus(hint)

    def command(self, name: str, /, **options: str) -> Message:
        """A command that names this character, to give as advice."""
        typed = "".join(f" {option}:{value}" for option, value in options.items())
        whose = f" character:{self.name}" if self.id > 0 else ""
        return msg("{typed:code300}", typed=f"/{name}{typed}{whose}")

    def is_set(self, name: str) -> bool:
        return self.sheet.entry(VALUE, name) is not None

    def formula(self, name: str) -> str:
        """The sheet's own number or formula, else the game's, else nothing."""
        if entry := self.sheet.entry(VALUE, name):
            return entry.text
        rule = found[0] if (found := self.rules.rule_for(name)) else None
        if rule and rule.instead and self.is_set(rule.instead[0]):
            return rule.instead[1]
        return rule.formula if rule else ""

    def role(self, name: str) -> Role:
        if found := self.rules.rule_for(name):
            return found[1].role
        if self.is_track(name) or not (self.is_set(name) or self.sheet.entry(ITEM, name)):
            return "value"
        if not self.is_set(name):
            return "item"
        is_plain = name_key(name) in self.rules.not_skills and not self.governing_stat(name)
        return "value" if is_plain else self.rules.new_values

    def governing_stat(self, skill: str) -> str:
        entry, found = self.sheet.entry(VALUE, skill), self.rules.rule_for(skill)
        own = str(entry.data.get("stat", "") if entry else "")
        return own or (found[0].stat_for(skill) if found else "")

    def value(self, name: str) -> Exact:
        """What a name is worth in a roll: with effects, and for a track what is left of it."""
        named, computed = self.named(self.vocabulary.exact(name) or self.proper(name))
        if computed.dice:
            raise Refusal(
                "{name:code} holds dice, and a plain number is needed here.", name=named.name
            )
        return constant(named.inner)

    def worked_out(self, name: str) -> Node:
        """What a name's formula comes to: a stat's score, or a counter's maximum."""
        return self._compute(name, (), 0).node

    def score(self, name: str) -> Exact:
        """A value as it is written on the sheet, where it counts as something else in a roll."""
        return constant(self.worked_out(name))

    def whole(self, name: str) -> int:
        return math.floor(self.value(name))

    def boost(self, name: str) -> Exact:
        """What the effects add to a value."""
        return self._boosts.get(strict_key(name), 0)

    @cached_property
    def _boosts(self) -> dict[str, Exact]:
        boosts: dict[str, Exact] = {}
        for effect in self.sheet.all(EFFECT):
            for name, amount in effect.data.items():
                if not isinstance(amount, str) and not name.startswith("_"):
                    key = strict_key(self.spelling(name))
                    exact = amount if isinstance(amount, int) else Fraction(str(amount))
                    boosts[key] = boosts.get(key, 0) + exact
        for rule, _ in self.rules.values.values() if boosts else ():
            if rule.affected_by and rule.instead and self.formula(rule.name) == rule.instead[1]:
                shares = rule.affected_by.items()
                carried = sum(int(share * boosts.get(strict_key(of), 0)) for of, share in shares)
                boosts[strict_key(rule.name)] = boosts.get(strict_key(rule.name), 0) + carried
        return boosts

    @cached_property
    def unaffected(self) -> Character:
        """The same character with no effects."""
        if not self._boosts:
            return self
        entries = tuple(entry for entry in self.sheet.entries if entry.kind != EFFECT)
        return Character(replace(self.sheet, entries=entries), self.game)

    def is_track(self, name: str) -> bool:
        return name_key(name) in self.rules.track_rules or bool(self.sheet.entry(TRACK, name))

    def track_names(self) -> list[str]:
        own = [entry.name for entry in self.sheet.all(TRACK)]
        return list(dict.fromkeys([*(rule.name for rule in self.rules.tracks), *own]))

    def rests(self, track: str) -> bool:
        """Whether a rest refills it: as the sheet says, or else as its game does."""
        entry, rule = self.sheet.entry(TRACK, track), self.rules.track_rules.get(name_key(track))
        by_the_game = rule is not None and rule.rests
        return entry.flag(RESTS, by_the_game) if entry else by_the_game

    def lacking(self, gauge: Gauge) -> int:
        """How far a rest would move a counter: to where it starts, or else to its maximum."""
        rule = self.rules.track_rule(gauge.name)
        full = gauge.maximum if rule.start is None else rule.start
        return 0 if full is None else max(0, (full - gauge.current) * (-1 if rule.rises else 1))

    def gauge(self, name: str, trail: tuple[str, ...] = (), level: int = 0) -> Gauge:
        name = self.spelling(name)
        rule = self.rules.track_rule(name)
        maximum = None
        if self.formula(name):
            computed = self._compute(name, trail, level)
            if computed.dice:
                raise Refusal("The maximum of {name:code} must be a number, not dice.", name=name)
            maximum = math.floor(constant(computed.node))
        entry = self.sheet.entry(TRACK, name)
        current = ((maximum or 0) if rule.start is None else rule.start) + (
            entry.amount if entry else 0
        )
        if rule.less:
            current -= sum(entry.amount for entry in self.sheet.all(rule.less))
        return Gauge(name, current, maximum, rule.floor)

    def named(
        self, name: str, trail: tuple[str, ...] = (), level: int = 0
    ) -> tuple[Named, Computed]:
        """A proper name as a node of the neutral tree."""
        if known := self._named.get(name):
            return known
        item = self.sheet.entry(ITEM, name)
        unset = False
        if self.is_track(name):
            computed = Computed(Number(self.gauge(name, trail, level).current))
        elif self.formula(name) or self.rules.rule_for(name):
            computed, unset = self._compute(name, trail, level), not self.formula(name)
            if (counts_as := self.rules.counts_as(name)) and not (unset or computed.dice):
                score = [(SCORE, math.floor(constant(computed.node)))]
                computed = Computed(Number.of(reader(counts_as)(facts_of({}, score)) + 0))
        elif item:
            computed, unset = Computed(Number(item.number("bonus"))), "bonus" not in item.data
        else:
            computed = self._compute(stem_of(name), trail, level)
        boost: Exact = 0
        if self._boosts and not computed.dice:
            boost = constant(computed.node) - constant(self.unaffected.named(name)[0].inner)
        role = "value" if computed.dice else self.role(name)
        node = Named(name, computed.node, spell_name(name), role, Number.of(boost), unset)
        self._named[name] = node, computed
        return node, computed

    def _compute(self, name: str, trail: tuple[str, ...], level: int) -> Computed:
        """Work out a value with its effects. `trail` is the formulas that are waiting for it."""
        if computed := self._computed.get(name):
            return computed
        if name in trail:
            loop = [*trail[trail.index(name) :], name]
            raise Refusal("A formula cannot depend on itself: {loop:code arrows}.", loop=loop)
        formula = self.formula(name)
        if not formula and not self.rules.unset_is_zero:
            raise Missing(
                "{who} has no {name:code} yet, which {formula:code} needs. Give it one with "
                "{command}."
                if trail
                else "{who} has no {name:code} yet. Give it one with {command}.",
                who=self,
                name=name,
                formula=trail[:1],
                command=self.command("sheet set", values=f"{name} 3"),
            )
        if WHOLE.fullmatch(formula or "0"):
            computed = Computed(Number(int(formula or 0)))
        else:
            lowering = SheetLowering(self, self.rules.tens_from_zero, (*trail, name), level)
            node = lowering.chain(parse_formula(name, formula, self.vocabulary))
            computed = Computed(node, tuple(lowering.dice), lowering.terms, lowering.depth - level)
            self._most_terms = max(self._most_terms, lowering.terms if lowering.dice else 0)
        boost = 0 if self.rules.steady_stats and self.role(name) == "stat" else self.boost(name)
        if not computed.dice:
            computed = Computed(Number.of(constant(computed.node) + boost))
        elif boost:
            computed = replace(computed, node=add(computed.node, Number.of(boost)))
        self._computed[name] = computed
        return computed


class SheetLowering(Lowering):
    """Reads names from one character."""

    def __init__(
        self,
        character: Character | None,
        tens_from_zero: bool,
        trail: tuple[str, ...] = (),
        level: int = 0,
    ) -> None:
        super().__init__(tens_from_zero, level)
        self._character = character
        self._trail = trail

    def name(self, name: Name) -> Node:
        if name.character or name.column is not None or self._character is None:
            raise Refusal("A formula can only use names from its own sheet.")
        proper = self._character.proper(name.text)
        if self._character.is_track(proper):
            self._character.reads_tracks = True
        return self.read(self._character, proper)

    def read(self, character: Character, proper: str) -> Named:
        named, computed = character.named(proper, self._trail, self.level)
        if computed.dice:
            self.reach(self.level + computed.depth, computed.terms)
            self.dice += computed.dice
        return named
