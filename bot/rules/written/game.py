"""A game file behind the Game interface."""

from collections.abc import Callable
from functools import cached_property

from bot.core.markup import one_line
from bot.core.message import Text, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import SideSyntax
from bot.dice.tree import Face, Named, Negate, Node, Number, has_dice, outer_terms
from bot.rules.declaration import Declaration, Example, Topic
from bot.rules.game import Game, Lowered
from bot.rules.planning.binding import Binding
from bot.rules.tables.rows import make_table
from bot.rules.tables.table import Table
from bot.rules.written.file.faults import at
from bot.rules.written.file.shape import GameFile
from bot.rules.written.rolls.compiling import compiled
from bot.rules.written.rolls.formulas import RollFormulas, one_word
from bot.rules.written.rolls.lowering import RollLowering
from bot.rules.written.rolls.roll import Roll
from bot.rules.written.sheet import ruleset_of
from bot.sheets.character import Character
from bot.sheets.ruleset import Ruleset

_LEAST_BYTES = 20_000
_BYTES_A_LETTER = 40
_LETTERS_A_SIGN = 8


def weight_of(text: str) -> int:
    """A file's length, in step with the memory that it takes: a formula's terms cost the most."""
    return len(text) + (_LETTERS_A_SIGN - 1) * sum(map(text.count, "+-*/<>("))


class WrittenGame(Game):
    """Its file is only read when it is first needed, so that games cost nothing until played."""

    is_written = True

    def __init__(
        self, key: str, source: Callable[[], tuple[str, GameFile]], *, is_ours: bool
    ) -> None:
        """`is_ours` is true of a file that ships with the bot, whose sentences are translated."""
        self.key = key
        self.is_ours = is_ours
        self._source = source
        self._package = ""

    @cached_property
    def _read(self) -> tuple[str, GameFile]:
        return self._source()

    @property
    def text(self) -> str:
        return self._read[0]

    @property
    def file(self) -> GameFile:
        return self._read[1]

    @cached_property
    def rules(self) -> Ruleset:
        with at("sheet"):
            return ruleset_of(self.file.sheet)

    @cached_property
    def declared(self) -> Declaration:  # type: ignore[override]
        file = self.file
        sample = (file.sample.name, file.sample.values) if file.sample else ("Tamsin", "")
        examples = [Example(each.type, self._words(each.does)) for each in file.examples]
        pages = (Topic(one_line(title), self._words(body)) for title, body in file.pages.items())
        return Declaration(
            self.key,
            one_line(file.title),
            self.rules,
            tuple(examples or self._plain_examples()),
            sample,
            self._words(one_line(file.credit)),
            order=file.order,
            simultaneous=file.simultaneous,
            rest=file.rest,
            topics=tuple(pages),
        )

    def _words(self, text: str) -> Text:
        """Our own sentences are templates. Anyone else's are values, which are escaped."""
        if self.is_ours or not text:
            return text
        return msg("{lines:lines}", lines=text.strip().splitlines())

    @cached_property
    def size(self) -> int:  # type: ignore[override]
        return _LEAST_BYTES + _BYTES_A_LETTER * weight_of(self.text)

    def _plain_examples(self) -> list[Example]:
        examples = []
        for place, (name, roll) in enumerate(list(self.file.rolls.items())[:8]):
            words = [
                self.key,
                *[name.lower()] * bool(place),
                *["d8" if roll.value_is == "die" else "2"] * self.rolls[name.lower()].takes_value,
            ]
            examples.append(Example(" ".join(words), self._words(roll.about or name)))
        return examples

    @cached_property
    def rolls(self) -> dict[str, Roll]:  # type: ignore[override]
        """The first is the default."""
        dice = {name_key(name): self._faces(name) for name in self.file.dice}
        rolls = {}
        for name, roll in self.file.rolls.items():
            with at("rolls", name):
                if one_word(name) in rolls:
                    raise Refusal("{name:code} already means something here. Rename it.", name=name)
                rolls[name.lower()] = compiled(name.lower(), RollFormulas(roll, self.rules, dice))
        return rolls

    @cached_property
    def tables(self) -> dict[str, Table]:  # type: ignore[override]
        tables = {}
        for name, rows in self.file.tables.items():
            with at("tables", name):
                tables[name_key(name)] = make_table(name, rows)
        return tables

    def _faces(self, die: str) -> tuple[Face, ...]:
        """A face is a number, or symbols with spaces between them, or both: `"2 skull"`."""
        signs = {name_key(name): sign for name, sign in self.file.symbols.items()}
        faces = []
        for written in self.file.dice[die]:
            words = str(written).split()
            numbers = [word for word in words if word.lstrip("+-").isdecimal() and word.isascii()]
            symbols = tuple(name_key(word) for word in words if word not in numbers)
            with at("dice", die):
                if (
                    len(numbers) > 1
                    or len(symbols) > 6
                    or not all(symbols)
                    or len("".join(numbers)) > 7
                ):
                    raise Refusal(
                        "{typed:code40} cannot be a face. Give a whole number, up to 6 symbols, "
                        "or both.",
                        typed=str(written),
                    )
            shown = [signs.get(symbol, symbol) for symbol in symbols]
            joiner = "" if all(symbol in signs for symbol in symbols) else "+"
            label = " ".join([*numbers, joiner.join(shown)]).strip() if symbols else ""
            faces.append(
                Face(int(numbers[0]) if numbers else 0, symbols, label or "–" * (not words))
            )
        return tuple(faces)

    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        invocation = syntax.invocation
        node = binding.chain(syntax.chain) if syntax.chain else None
        abilities = binding.rolled_names(syntax.chain) if syntax.names else []
        if node is not None and not invocation and not self._is_own(node, abilities, binding):
            return Lowered(self.side(node, binding))
        roll = self.rolls[invocation.roll] if invocation else next(iter(self.rolls.values()))
        return RollLowering(self, roll, syntax, binding).lowered(node, abilities)

    def _is_own(self, node: Node, abilities: list[tuple[Character, str]], binding: Binding) -> bool:
        """Whether a side with no word of the game's is its default roll all the same."""
        default, first = next(iter(self.rolls.values())), outer_terms(node)[0]
        takes_die = default.file.value_is == "die"
        if not binding.dice:
            is_number = (
                binding.purpose == "check" and not binding.named and not binding.scope.involuntary
            )
            return bool(abilities) or (
                is_number and not takes_die and all(map(_is_number, outer_terms(node)))
            )
        if not (abilities and isinstance(first, Named) and first.name == abilities[0][1]):
            return False
        if has_dice(first):
            return takes_die and sum(each.count for each in binding.dice) == 1
        raise Refusal(
            "{typed:code} could mean two things. Write {check:code} for the game's roll, or put "
            "the dice first for just those dice.",
            typed=spell(node),
            check=f"{self.key} {spell(node)}",
        ).retyped(spell(node), f"{self.key} {spell(node)}")


def _is_number(node: Node) -> bool:
    return isinstance(node.inner if isinstance(node, Negate) else node, Number)
