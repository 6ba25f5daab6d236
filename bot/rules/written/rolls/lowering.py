"""A typed roll of a written game, such as `coc 53 bonus 1`, as a side of the neutral tree."""

import math

from msgspec.structs import replace

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.notation.spelling import signed, spell
from bot.dice.notation.syntax import SideSyntax
from bot.dice.pools import has_lone_d20, with_dice_times
from bot.dice.rolling.roller import constant
from bot.dice.schemes.facts import Facts, facts_of, whole
from bot.dice.schemes.scheme import VALUE, Scheme, Shown
from bot.dice.steps import steps_of
from bot.dice.tree import (
    Dice,
    Node,
    Number,
    Side,
    add,
    has_dice,
    names_a_stat,
    outer_terms,
    terms_of,
    walk,
)
from bot.rules.game import Game, Lowered
from bot.rules.planning.binding import Binding
from bot.rules.planning.skills import is_skill_term, skill_behind
from bot.rules.written.rolls.pools import dice_of
from bot.rules.written.rolls.resolving import FROM_SHEET
from bot.rules.written.rolls.roll import ADV, SIDES, TARGETED, Roll
from bot.rules.written.rolls.values import as_meant, flattened
from bot.sheets.character import Character

_TWICE = {"": 0, ADV: 1, "dis": -1}


class RollLowering:
    """Lowers one side. `node` is its main value, if one was typed."""

    def __init__(self, game: Game, roll: Roll, syntax: SideSyntax, binding: Binding) -> None:
        self._game, self._roll, self._syntax, self._binding = game, roll, syntax, binding
        is_default = roll is next(iter(game.rolls.values()))
        self._command = game.key if is_default else f"{game.key} {roll.name}"
        self._facts: Facts = facts_of(roll.formulas, [(name, 0) for name in roll.given])

    def lowered(self, typed: Node | None, abilities: list[tuple[Character, str]]) -> Lowered:
        roll, facts, twice = self._roll, self._facts, self._twice()
        variant = roll.variants.get(twice, roll.variants[""])
        scheme = variant.scheme
        facts[ADV], facts[TARGETED] = _TWICE[twice], int(self._binding.has_target)
        if typed is not None and type(typed) is not Number and roll.file.value_is != "die":
            typed = as_meant(
                typed, roll.variants[""], self._command, self._example(), self._syntax.is_signed
            )
        node, skill = self._value(typed)
        if not has_dice(node):
            facts[VALUE] = whole(constant(node))
        elif not scheme.value_last:
            raise Refusal("{roll:code} takes a number, not dice.", roll=self._command)
        self._read_sheet(abilities)
        options = self._options(skill)
        if (times := whole(roll.dice_times(facts))) != 1:
            node = with_dice_times(node, max(0, times))
        pools = tuple(
            [dice_of(pool, [whole(hole(facts)) for hole in holes]) for pool, holes in variant.pools]
        )
        counts = [max(0, math.floor(count(facts))) for count in variant.fixed_counts]
        thrown = [
            replace(dice, count=count) for dice, count in zip(pools, counts, strict=True) if count
        ]
        thrown += [each for each in walk(node) if isinstance(each, Dice)]
        dice = sum(each.count for each in thrown)
        if dice > limits.MAX_DICE:
            raise limits.too_many_dice()
        reading = self._command
        if typed is not None:
            is_bonus = (
                Shown("+") in scheme.working
                and bool(pools)
                and isinstance(terms_of(typed)[0], Number | Dice)
                and roll.file.value_is != "die"
            )
            reading += " " + (signed(spell(typed)) if is_bonus else spell(typed))
        if not thrown:
            raise Refusal("{roll:code} leaves no dice to throw.", roll=reading + options)
        if named := self._binding.named:
            scheme = self._without_barred_follow_ups(scheme, named)
        is_twice = twice not in roll.variants
        side = Side(
            node,
            f"{reading}{options} {twice}".rstrip(),
            dice,
            twice=("highest" if (twice == ADV) != scheme.low_is_good else "lowest")
            if is_twice
            else None,
            counts=roll.file.counts_successes,
            scheme=scheme,
            pools=pools,
            given=tuple([(name, int(facts[name])) for name in roll.given]),
            value_ends=len(reading),
            has_lone_d20=has_lone_d20(thrown) and _is_one(pools),
        )
        target = roll.usual_target and whole(roll.usual_target(facts))
        return Lowered(side, target, abilities, roll)

    def _without_barred_follow_ups(self, scheme: Scheme, named: set[str]) -> Scheme:
        barred = [key for key, names in self._roll.not_for.items() if names & named]
        allowed = tuple(each for each in scheme.follow_ups if each.key not in barred)
        return replace(scheme, follow_ups=allowed) if barred else scheme

    def _example(self) -> str:
        """The first of the file's examples that is of this roll, or else a plain one."""
        others = [[name] for name in self._game.rolls if name != self._roll.name]
        typed = (each.type for each in self._game.declared.examples)
        own = (
            t for t in typed if t.startswith(self._command + " ") and t.split()[1:2] not in others
        )
        return next(own, f"{self._command} {'d8' if self._roll.file.value_is == 'die' else 3}")

    def _twice(self) -> str:
        options = self._syntax.options
        if "critonly" in options or len(options) > 1:
            raise Refusal("Give `adv` or `dis` once. If they cancel out, leave out both.")
        return options[0] if options else ""

    def _value(self, typed: Node | None) -> tuple[Node, int]:
        """The main value with any governing stat, and the skill if that goes in an option."""
        file = self._roll.file
        if typed is None:
            if self._roll.needs_value or file.value_is == "die":
                raise Refusal(
                    "{roll:code} needs a value, as in {example:code}.",
                    roll=self._command,
                    example=self._example(),
                )
            return Number(file.value or 0), 0
        if not self._roll.takes_value:
            raise Refusal("{roll:code} takes no value. Type it alone.", roll=self._command)
        if file.value_is == "die":
            return self._without_die(typed), 0
        terms = outer_terms(typed)
        skills = [each for each in terms if is_skill_term(each)]
        if not skills:
            return typed, 0
        stat = [] if names_a_stat(typed) else self._governing(skills[0])
        if not file.skill_goes_in:
            return add(*stat, typed), 0
        skills = [each for each in skills if not has_dice(each)]
        rest = stat + [each for each in terms if each not in skills]
        return add(*rest or [Number(0)]), whole(sum(map(constant, skills)))

    def _governing(self, term: Node) -> list[Node]:
        """The stat that the skills in a term bring, if they bring one."""
        if not (source := skill_behind(term, self._binding)):
            return []
        who, skill = source
        stat = who.governing_stat(skill)
        return [self._binding.value_of(who, who.proper(stat))] if stat else []

    def _without_die(self, node: Node) -> Node:
        """Take the one die out of `d8+1`, and tell the formulas its sides."""
        terms = flattened(node)
        dice = [each for each in terms if has_dice(each)]
        die = dice[0] if len(dice) == 1 else None
        if (
            not isinstance(die, Dice)
            or die.count != 1
            or die.low != 1
            or die.listed
            or _is_changed(die)
        ):
            raise Refusal(
                "{roll:code} takes one die and any modifier, as in {example:code}. On a sheet, "
                "write the die too: `Fighting = d8`.",
                roll=self._command,
                example=f"{self._command} d8+1",
            )
        self._facts[SIDES] = die.high
        return add(*[each for each in terms if each is not die] or [Number(0)])

    def _read_sheet(self, abilities: list[tuple[Character, str]]) -> None:
        """Give the formulas the sheet's values that they name. With no sheet, each is 0."""
        who = abilities[0][0] if abilities else self._binding.scope.character
        is_ours = (
            who is not None
            and who.game.key == self._game.key
            and self._binding.is_own_roll(abilities)
        )
        for name in self._roll.from_sheet:
            self._facts[FROM_SHEET + name] = who.whole(name) if who and is_ours else 0
        if who and is_ours and self._roll.from_sheet:
            self._binding.read_from[who.id] = who

    def _options(self, skill: int) -> str:
        """Settle every option. Returns those to write in the reading."""
        typed: dict[str, Node] = {}
        for setting in self._syntax.settings:
            if setting.option in typed or setting.option not in self._roll.options:
                raise Refusal(
                    "{option:code} is given twice, or is no option of {roll:code}.",
                    option=setting.option,
                    roll=self._command,
                )
            typed[setting.option] = (
                self._binding.chain(setting.chain) if setting.chain else Number(1)
            )
        written = ""
        for name, option in self._roll.options.items():
            node = typed.get(name)
            if node is not None and has_dice(node):
                raise Refusal("{roll:code} takes a number, not dice.", roll=name)
            number = whole(option.default(self._facts) if node is None else constant(node))
            least, most = option.range or (number, number)
            if node is not None and not least <= number <= most:
                raise Refusal(
                    "{option:code} takes one number from {least} to {most}.",
                    option=name,
                    least=least,
                    most=most,
                )
            number = min(max(number, least), most)
            if option.is_switch:
                written += f" {name}" * number
            elif node is not None or (option.usual is None and number):
                written += f" {name} {number if node is None else spell(node)}"
            is_for_skill = name == name_key(self._roll.file.skill_goes_in or "")
            self._facts[name] = number + skill * is_for_skill
        return written


def _is_one(pools: tuple[Dice, ...]) -> bool:
    """Whether no second d20 can come from a pool whose count is not known yet."""
    return sum(each.high == 20 for each in pools) < 2


def _is_changed(die: Dice) -> bool:
    """Whether it has a modifier that would be lost. `d8!` only says what the game does anyway."""
    return bool(steps_of(replace(die, explode=None)))
