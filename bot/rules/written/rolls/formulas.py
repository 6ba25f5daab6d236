"""The pools, names and formulas of a game file's roll, and what each formula may read."""

import re
from collections.abc import Mapping

from bot.core.names import name_end, name_key, name_spans
from bot.core.refusal import Refusal
from bot.dice.notation.arguments import filled_in, wanted
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.parser import checked, parse
from bot.dice.notation.spelling import KEYWORD
from bot.dice.schemes.parsing import negated
from bot.dice.schemes.scheme import MARGIN, TARGET, TOTAL, VALUE, Apply, Fact, Formula
from bot.dice.tree import Comparison, Face
from bot.rules.written.file.faults import at
from bot.rules.written.file.shape import RollFile
from bot.rules.written.rolls.pools import Pool, Sum, read_pool
from bot.rules.written.rolls.resolving import EVERY_POOL, Reads, Resolver
from bot.rules.written.rolls.roll import ADV, SIDES, TARGETED
from bot.sheets.ruleset import Ruleset

_BUILT_IN = (VALUE, TOTAL, TARGET, MARGIN, ADV, TARGETED, SIDES)
_RESERVED = {*_BUILT_IN, EVERY_POOL, "and", "or", "not", "if", "count", "highest", "lowest"}
_ONE_WORD = re.compile(r"[^\W\d_]{2,20}")


def one_word(name: str) -> str:
    """Check the name of a roll or an option, and return it as it is typed."""
    if not _ONE_WORD.fullmatch(name) or KEYWORD.search(name):
        raise Refusal(
            "{name:code} is typed in rolls, so it must be one word of 2 to 20 letters, and none "
            "that the notation uses.",
            name=name,
        )
    return name.lower()


def take(name: str, taken: set[str]) -> None:
    key = name_key(name)
    if not key or key in _RESERVED or key in taken:
        raise Refusal("{name:code} already means something here. Rename it.", name=name)
    taken.add(key)


class RollFormulas:
    """`named` has the roll's own formulas by key, with its total and margin."""

    def __init__(
        self, file: RollFile, rules: Ruleset, dice: Mapping[str, tuple[Face, ...]]
    ) -> None:
        self.file, self.rules, self._dice = file, rules, dice
        self.comparison: Comparison = "<=" if file.low_is_good else ">="
        self.pools: dict[str, Pool] = {}
        with at("roll"):
            total, target = self._read_notation() if file.roll else (None, None)
        self.pools |= self.read_pools("dice", file.dice)
        self.resolver = self._resolver()
        with at("roll"):
            total, self.target = (each and self.resolver.resolved(each) for each in (total, target))
        if file.total is not None or total is None:
            everything = EVERY_POOL if self.pools else VALUE
            total = self.read(everything if file.total is None else file.total, "total")
        if file.target is not None:
            self.target = self.read(file.target, "target")
        high, low = (TARGET, TOTAL) if self.comparison[0] == "<" else (TOTAL, TARGET)
        self.named: dict[str, Formula] = {MARGIN: Apply("+", (Fact(high), negated(Fact(low))))}
        for name, written in file.formulas.items():
            self.named[name_key(name)] = self.read(written, "formulas", name)
        self.named[TOTAL] = total
        with at("target"):
            self.has_own_target = VALUE in Reads(self.named).of(self.target or 0)
        if self.has_own_target and self.target:
            self.named[TARGET], self.target = self.target, None
        self.reads = Reads(self.named)
        for name in (*file.formulas, TOTAL):
            with at(*(["total"] if name == TOTAL else ["formulas", name])):
                self.reads.of(Fact(name_key(name)))

    def _read_notation(self) -> tuple[Formula, Formula | None]:
        """The total and any target of `roll = "d20+value vs 10"`, whose dice become pools."""
        if wanted(self.file.roll) > 1:
            raise Refusal("A roll has one value, `$1`. For more, give it `options` in a game file.")
        if re.search(r"[a-z!]\$1", shadow(self.file.roll)):
            raise Refusal(
                "Here `$1` is a term or a count of dice. For a die's sides or a modifier, write a "
                'pool in a game file: `dice.die = "d(value)"`.'
            )
        text = checked(filled_in(self.file.roll, [VALUE]))
        known = {**self.rules.names, **{name_key(name): name for name in self.file.formulas}}
        spans = name_spans(shadow(text), lambda plain, start: name_end(plain, start, known.get))
        roll, *more = parse(text, spans)
        left = roll.left
        if more or roll.repeat != 1 or roll.words or roll.outcomes or left.options or left.marks:
            raise Refusal("`roll` is one roll with no comment, such as `2d6+value vs 8`.")
        notation = Sum()
        total = notation.formula(left.chain)
        self.pools = dict(notation.pools)
        target = notation.formula(roll.right.chain) if roll.right else None
        if len(notation.pools) > len(self.pools):
            raise Refusal("The target in `roll` is a number. Give dice to beat as a pool.")
        self.comparison = roll.comparison or self.comparison
        return total, target

    def read_pools(self, key: str, written: Mapping[str, str]) -> dict[str, Pool]:
        pools = {}
        for name, text in written.items():
            with at(key, name):
                if key != "dice" and name not in self.pools:
                    raise Refusal(
                        "{name:code} is not one of this roll's pools: {pools:code}.",
                        name=name,
                        pools=list(self.pools),
                    )
                pools[name] = read_pool(text, self._dice)
        return pools

    def _resolver(self) -> Resolver:
        file, facts, pools = self.file, set[str](), set[str]()
        for key, names in (("options", file.options), ("follow_ups", file.follow_ups)):
            for name in names:
                with at(key, name):
                    take(one_word(name), facts)
        for name in file.formulas.keys() - {MARGIN}:
            with at("formulas", name):
                take(name, facts)
        for name in self.pools:
            with at("dice", name):
                take(name, pools)
        symbols = {symbol for die in self._dice.values() for face in die for symbol in face.symbols}
        built_in = [each for each in _BUILT_IN if each != SIDES or file.value_is == "die"]
        return Resolver([*built_in, *facts], self.pools, symbols, self.rules.names)

    def read(self, written: int | str, *path: str | int, sheet_first: bool = False) -> Formula:
        with at(*path):
            return self.resolver.formula(written, sheet_first=sheet_first)

    def needs_target(self, *formulas: Formula) -> bool:
        return not self.has_own_target and TARGET in self.reads.of(*formulas)

    def without_target(self, formula: Formula, *path: str | int) -> Formula:
        with at(*path):
            if self.needs_target(formula):
                raise Refusal("Only a degree or a follow-up can read `target` or `margin`.")
        return formula

    def beforehand(self, formula: Formula, *path: str | int, pools: int = 0) -> Formula:
        """Refuse a formula that reads the total, or more than the first so many pools."""
        read = self.reads.of(formula)
        with at(*path):
            if TOTAL in read or any(isinstance(each, int) and each >= pools for each in read):
                raise Refusal(
                    "That is needed before those dice are thrown, so it cannot read them."
                )
        return self.without_target(formula, *path)
