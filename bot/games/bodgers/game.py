"""BODGERS behind the Game interface."""

import re

from msgspec.structs import replace

from bot.dice.spelling import spell
from bot.dice.syntax import DiceTerm, SideSyntax
from bot.dice.tree import UNBOUNDED, Band, Dice, Mishap, OpenDie, Side, add, outer_terms, walk
from bot.games.binding import Binding
from bot.games.game import Game, Lowered
from bot.markup import code
from bot.refusal import Refusal
from bot.sheets.changes import Adjust, Append, Change, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

WOUND = "wound"
SUCCESS = 10
FUMBLE = Mishap(0, "fumble")
LEVELS = (Band((20, 29), "level 20"), Band((30, 39), "level 30"), Band((40, UNBOUNDED), "level 40"))
_D10 = Dice(1, 0, 9, "d10")
_STYLE = re.compile(r"(under |with )?(stress(ed)?|calm|unstressed)\b", re.IGNORECASE)


class Bodgers(Game):
    rounding = "half up"

    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        terms = [*outer_terms(binding.chain(syntax.chain))] if syntax.chain else []
        style = syntax.style
        if not style and (binding.dice or not syntax.names or not binding.abilities(syntax.chain)):
            return Lowered(self.side(add(*terms), binding))
        style = style or "calm"
        if not binding.dice:
            _refuse_namesake(style, syntax, binding)
            terms.insert(0, binding.dice_term(DiceTerm(1, "10")))
        elif _D10 not in terms:
            raise Refusal(f"`{style}` rolls one plain d10, as in `{style} d10+7` or `{style} 7`.")
        if style == "stress":
            terms[terms.index(_D10)] = OpenDie(0, 9)
        side = self.side(add(*terms), binding)
        reading = f"{style} {spell(side.node)}"
        return Lowered(replace(side, reading=reading, mishap=FUMBLE, levels=LEVELS), SUCCESS)

    def mistaken_comment(self, words: str, left: Side) -> str | None:
        style = _STYLE.match(words)
        if style is None or any(isinstance(part, OpenDie) for part in walk(left.node)):
            return None
        dice = [part for part in walk(left.node) if isinstance(part, Dice)]
        if dice and dice[0].suffix != "d10":
            return None
        return f"Put it first: {code(style[2] + ' ' + left.reading.removeprefix('calm '))}."

    def damage(self, character: Character, amount: int) -> list[Change]:
        return [Append(character.id, Entry(WOUND, "Wound", amount))] if amount else []

    def heal(self, character: Character, amount: int) -> list[Change]:
        """The worst wound first, then the next."""
        changes: list[Change] = []
        for wound in sorted(character.sheet.all(WOUND), key=lambda wound: -wound.amount):
            if healed := min(amount, wound.amount):
                changes.append(Adjust(character.id, WOUND, wound.name, -healed))
                amount -= healed
        return [*changes, Shift(character.id, self.rules.health, amount)] if amount else changes


def _refuse_namesake(style: str, syntax: SideSyntax, binding: Binding) -> None:
    character = binding.scope.character
    name = character.vocabulary.exact(style) if character and syntax.style else None
    if name and not syntax.names:
        raise Refusal(
            f"`{style}` could be the die or the value on your sheet. Write `{style} d10` for the "
            f'die, or `"{style}"` for the value.'
        )
