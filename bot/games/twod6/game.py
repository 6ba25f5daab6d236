"""2d6 behind the Game interface."""

import re
from collections.abc import Sequence
from fractions import Fraction

from bot.core.markup import code, escape
from bot.core.message import Message
from bot.core.names import MIN_PREFIX
from bot.core.refusal import Refusal
from bot.dice.notation.syntax import DiceTerm, Name, SideSyntax
from bot.dice.tree import Dice, Named, Node, Number, Side, add, outer_terms, terms_of, walk
from bot.games.twod6.difficulties import (
    TABLE,
    bonus_of,
    column_for,
    held_to_table,
    row_called,
    rows_like,
)
from bot.games.twod6.spellbook import over_limit
from bot.games.twod6.topics import table_topics
from bot.rules.declaration import Topic
from bot.rules.game import Game, Lowered, NamedTarget
from bot.rules.planning.binding import Binding
from bot.rules.planning.names import HouseRules
from bot.sheets.character import Character

TAKE_SEVEN = Named("take 7", Number(7), "take7", "dice")
# Where a difficulty may stand in trailing words: first, last, or after a word such as `vs`.
_MISPLACED = re.compile(r"^\W*(\w+)|\b(?:vs|versus|against|dc)\W+(\w+)|(\w+)\W*$", re.IGNORECASE)


class TwoD6(Game):
    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        binding.keywords["take7"] = TAKE_SEVEN
        node = binding.chain(syntax.chain)
        abilities = binding.abilities(syntax.chain) if syntax.names else []
        for character, name in abilities:
            _require_training(character, name)
        takes_seven = "take7" in syntax.marks
        if takes_seven and any(map(_is_two_sixes, terms_of(node))):
            raise Refusal("`take7` stands in for the dice, so leave out the `2d6`.")
        if abilities and not binding.dice:
            first = TAKE_SEVEN if takes_seven else binding.dice_term(DiceTerm(2, "6"))
            rest = [term for term in outer_terms(node) if term is not TAKE_SEVEN]
            node = add(first, *self._governing(abilities, node, binding), *rest)
        return Lowered(self.side(node, binding))

    def _governing(
        self, abilities: list[tuple[Character, str]], node: Node, binding: Binding
    ) -> list[Node]:
        if any(isinstance(part, Named) and part.role == "stat" for part in walk(node)):
            return []
        character, skill = abilities[0]
        if stat := character.governing_stat(skill):
            return [binding.value_of(character, character.proper(stat))]
        binding.notes.append(f"{skill} has no governing stat, so none was added")
        return []

    def knows_target(self, name: Name) -> bool:
        like = rows_like(name.text)
        return bool(like) and (len(name.text) >= MIN_PREFIX or not name.words_after)

    def target_names(self) -> list[str]:
        return list(TABLE)

    def named_target(self, name: Name, left: Side, binding: Binding) -> NamedTarget:
        row = row_called(name.text)
        if not _is_check(left):
            raise Refusal(f"`{row}` is a difficulty for a 2d6 roll. Give other dice a number.")
        if name.column is None:
            return self.shared_target(row, [left], binding.scope.house)
        column = held_to_table(name.column)
        return _target(row, column, f"{row}@{column}")

    def shared_target(self, name: str, sides: Sequence[Side], house: HouseRules) -> NamedTarget:
        average = Fraction(sum(bonus_of(side.node) for side in sides), len(sides))
        return _target(name, column_for(average, self.rule(house, "difficulty")), name)

    def mistaken_comment(self, words: str, left: Side) -> str | None:
        if not _is_check(left):
            return None
        places = [word for found in _MISPLACED.findall(words) for word in found]
        like = [row for word in places if len(word) >= MIN_PREFIX for row in rows_like(word)]
        # `east` is a slip away from Easy, so a slip only counts in a word that stands alone.
        like = [
            row for row in like if " " not in words or row[:MIN_PREFIX].lower() in words.lower()
        ]
        return f"Put {code('vs ' + like[0])} straight after the roll." if like else None

    def warnings(self, character: Character) -> list[Message]:
        return [Message(warning)] if (warning := over_limit(character)) else []

    def topics(self) -> list[Topic]:
        return super().topics() + table_topics()


def _target(row: str, column: int, reading: str) -> NamedTarget:
    return NamedTarget(TABLE[row][column], reading, f"{row} at +{column}")


def _is_check(side: Side) -> bool:
    for term in terms_of(side.node):
        if term is TAKE_SEVEN or (type(term) is Dice and _is_two_sixes(term)):
            return True
    return False


def _is_two_sixes(term: Node) -> bool:
    if not isinstance(term, Dice) or (term.low, term.high) != (1, 6) or term.scores:
        return False
    count = term.count
    for keep in term.keeps:
        count = keep.leaves(count)
    return count == 2


def _require_training(character: Character, name: str) -> None:
    found = character.rules.rule_for(name)
    if found and found[0].trained_only and not character.is_set(name):
        raise Refusal(
            f"{escape(character.name)} is not trained in {code(name)}, which cannot be rolled "
            f"untrained. Add it with {character.command('sheet set', values=f'{name} 1')}."
        )


GAME = TwoD6.from_package("bot.games.twod6")
