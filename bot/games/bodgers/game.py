"""BODGERS behind the Game interface."""

import re

from msgspec.structs import replace

from bot.core.message import Message, Text, declared, msg, term
from bot.core.refusal import Refusal
from bot.dice.notation.syntax import DiceTerm, SideSyntax
from bot.dice.tree import (
    UNBOUNDED,
    Band,
    Dice,
    Mishap,
    Named,
    OpenDie,
    Side,
    add,
    outer_terms,
    walk,
)
from bot.games.bodgers import tables, topics
from bot.games.bodgers.health import wounds
from bot.games.bodgers.influence import influence
from bot.games.bodgers.magic import spells
from bot.games.bodgers.values import SUCCESS
from bot.games.bodgers.weapons import COMBAT
from bot.rules.checks import Influence, Trial
from bot.rules.declaration import Topic
from bot.rules.game import BADLY_HURT, DOWN, Game, Lowered
from bot.rules.planning.binding import Binding
from bot.sheets.changes import Change, Shift
from bot.sheets.character import Character, Condition

FUMBLE = Mishap(0, "fumble")
LEVELS = (
    Band((20, 29), term("level 20")),
    Band((30, 39), term("level 30")),
    Band((40, UNBOUNDED), term("level 40")),
)
D10 = Dice(1, 0, 9, "d10")
STRESS_DIE = OpenDie(0, 9)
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
            raise Refusal("`{it}` rolls one plain d10, as in `{it} d10+7` or `{it} 7`.", it=style)
        if style == "stress":
            terms[terms.index(D10)] = STRESS_DIE
        side = self.side(add(*terms), binding)
        side = replace(side, reading=f"{style} {side.reading}", mishap=FUMBLE, levels=LEVELS)
        return Lowered(side, SUCCESS, binding.abilities(syntax.chain) or _within(side, binding))

    def influence(self, trial: Trial) -> Influence:
        return influence(trial)

    def incapacity(self, who: Character) -> str:
        state = wounds.state(who)
        return state.word if state and state.is_down else ""

    def mistaken_comment(self, words: str, left: Side) -> Message | None:
        style = _STYLE.match(words)
        if style is None or any(isinstance(part, OpenDie) for part in walk(left.node)):
            return None
        dice = [part for part in walk(left.node) if isinstance(part, Dice)]
        if dice and dice[0].suffix != "d10":
            return None
        roll = f"{style[2]} {left.reading.removeprefix('calm ')}"
        return msg("Put it first: {roll:code}.", roll=roll)

    def annotate(self, character: Character, name: str) -> Text:
        levels = wounds.levels(character) if name == "HP" else None
        if levels is None:
            return ""
        if state := wounds.state(character):
            return msg("· **{state}**", state=declared(state.word))
        return msg("· major {low}+, critical {high}+", low=levels[0] + 1, high=levels[1] + 1)

    def warnings(self, character: Character) -> list[Message]:
        held, room = spells.memory(character)
        if room is None or held <= max(0, room):
            return []
        return [
            msg("That is {held} points of spells, and INT {n} holds only {n}.", held=held, n=room)
        ]

    def damage(self, character: Character, amount: int) -> list[Change]:
        return wounds.inflict(character, amount)

    def heal(self, character: Character, amount: int) -> list[Change]:
        """Heal the worst wound first, then the next. A grave one still needs its treatment."""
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
        super().check_rule(key, text)
        if key == "locations":
            tables.locations(text)
        elif key.endswith("_fumbles"):
            tables.die_table(text)
        elif key == "sorcery_ranges":
            if len(tables.entries(text)) < 2:
                raise Refusal("Give the range for 0 points, then 1 and so on, with `;` between.")
        elif not re.fullmatch("[1-9][0-9]{0,3}", text):
            raise Refusal("{key:code} is a whole number from 1 to 9999.", key=key)


def _within(side: Side, binding: Binding) -> list[tuple[Character, str]]:
    """The abilities of a check that has none in the open: those in brackets, or a quick NPC's."""
    names = [part.name for part in walk(side.node) if isinstance(part, Named)]
    return [
        (who, name)
        for who in [*binding.read_from.values()][: binding.purpose != "amount"]
        for name in names
        if who.role(name) in ("stat", "skill") or (name == COMBAT and who.is_set(name))
    ]


def _refuse_namesake(style: str, syntax: SideSyntax, binding: Binding) -> None:
    """Refuse a bare `stress` or `calm` on a sheet that has a value of that name."""
    character = binding.scope.character
    name = character.vocabulary.exact(style) if character and syntax.style else None
    if name and not syntax.names:
        raise Refusal(
            "`{style}` could be the die or the value on your sheet. Write `{style} d10` for the "
            'die, or `"{style}"` for the value.',
            style=style,
        )


GAME = Bodgers.from_package("bot.games.bodgers")
