"""BODGERS behind the Game interface."""

import re

from msgspec.structs import replace

from bot.core.markup import code
from bot.core.message import Message, Text
from bot.core.refusal import Refusal
from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import DiceTerm, SideSyntax
from bot.dice.tree import (
    UNBOUNDED,
    Band,
    Dice,
    Mishap,
    Named,
    Negate,
    Node,
    OpenDie,
    Side,
    add,
    outer_terms,
    walk,
)
from bot.games.bodgers import gear, spells, tables, topics, wounds
from bot.games.bodgers.values import encumbrance
from bot.rules.declaration import Topic
from bot.rules.game import BADLY_HURT, DOWN, Game, Lowered
from bot.rules.planning.binding import Binding
from bot.sheets.changes import Change, Shift
from bot.sheets.character import Character, Condition

SUCCESS = 10
FUMBLE = Mishap(0, "fumble")
LEVELS = (Band((20, 29), "level 20"), Band((30, 39), "level 30"), Band((40, UNBOUNDED), "level 40"))
D10 = Dice(1, 0, 9, "d10")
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
        elif D10 not in terms:
            raise Refusal(f"`{style}` rolls one plain d10, as in `{style} d10+7` or `{style} 7`.")
        if style == "stress":
            terms[terms.index(D10)] = OpenDie(0, 9)
        side = self.side(add(*terms, *self._burden(terms, syntax, binding)), binding)
        reading = f"{style} {spell(side.node)}"
        return Lowered(replace(side, reading=reading, mishap=FUMBLE, levels=LEVELS), SUCCESS)

    def _burden(self, terms: list[Node], syntax: SideSyntax, binding: Binding) -> list[Node]:
        """EM comes off a physical roll, unless the roll already names it."""
        for who, name in binding.abilities(syntax.chain) if syntax.names else ():
            if who.rules is self.rules and encumbrance(who) and gear.is_physical(who, name):
                named = {part.name for part in walk(add(*terms)) if isinstance(part, Named)}
                return [] if "EM" in named else [Negate(binding.value_of(who, "EM"))]
        return []

    def mistaken_comment(self, words: str, left: Side) -> str | None:
        style = _STYLE.match(words)
        if style is None or any(isinstance(part, OpenDie) for part in walk(left.node)):
            return None
        dice = [part for part in walk(left.node) if isinstance(part, Dice)]
        if dice and dice[0].suffix != "d10":
            return None
        return f"Put it first: {code(style[2] + ' ' + left.reading.removeprefix('calm '))}."

    def annotate(self, character: Character, name: str) -> Text:
        levels = wounds.levels(character) if name == "HP" else None
        if levels is None:
            return ""
        state = wounds.state(character)
        return Message(
            f"· **{state}**" if state else f"· major {levels[0] + 1}+, critical {levels[1] + 1}+"
        )

    def warnings(self, character: Character) -> list[Message]:
        held, room = spells.memory(character)
        if room is None or held <= max(0, room):
            return []
        return [Message(f"That is {held} points of spells, and INT {room} holds only {room}.")]

    def damage(self, character: Character, amount: int) -> list[Change]:
        return wounds.inflict(character, amount)

    def heal(self, character: Character, amount: int) -> list[Change]:
        """The worst wound first, then the next. A grave one still needs its treatment."""
        changes: list[Change] = []
        for wound in wounds.worst_first(character):
            changes += wounds.heal(character, wound, amount)
            amount -= min(amount, wound.amount)
        return [*changes, Shift(character.id, self.rules.health, amount)] if amount else changes

    def condition(self, character: Character) -> Condition | None:
        if wounds.helpless(character):
            return DOWN
        return BADLY_HURT if wounds.disabling(character) else super().condition(character)

    def topics(self) -> list[Topic]:
        return [*super().topics(), *topics.generated()]

    def check_rule(self, key: str, text: str) -> None:
        if key == "locations":
            tables.locations(text)
        elif key.endswith("_fumbles"):
            tables.die_table(text)
        elif key == "sorcery_ranges":
            if len(tables.entries(text)) < 2:
                raise Refusal("Give the range for 0 points, then 1 and so on, with `;` between.")
        elif not re.fullmatch("[1-9][0-9]{0,3}", text):
            raise Refusal(f"{code(key)} is a whole number from 1 to 9999.")


def _refuse_namesake(style: str, syntax: SideSyntax, binding: Binding) -> None:
    character = binding.scope.character
    name = character.vocabulary.exact(style) if character and syntax.style else None
    if name and not syntax.names:
        raise Refusal(
            f"`{style}` could be the die or the value on your sheet. Write `{style} d10` for the "
            f'die, or `"{style}"` for the value.'
        )


GAME = Bodgers.from_package("bot.games.bodgers")
