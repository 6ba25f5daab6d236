"""BODGERS behind the Game interface."""

import re
from functools import partial

from msgspec.structs import replace

from bot.core.message import Message, Text, declared, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.syntax import Chain, DiceTerm, Function, Link, Name, Parens, SideSyntax
from bot.dice.rolling.roller import Roller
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
    terms_of,
    walk,
)
from bot.games.bodgers import tables, topics
from bot.games.bodgers.health import aftermath, death, diseases, wounds
from bot.games.bodgers.influence import influence
from bot.games.bodgers.magic import spells
from bot.games.bodgers.values import D10, OFF, STRESS_DIE, SUCCESS
from bot.games.bodgers.weapons import COMBAT, skill_meant
from bot.rules.checks import Influence, Trial
from bot.rules.declaration import Topic
from bot.rules.game import BADLY_HURT, DOWN, REST, Assessment, Game, Lowered
from bot.rules.planning.binding import Binding
from bot.rules.planning.names import HouseRules
from bot.sheets.changing.changes import Change, Facts, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT
from bot.sheets.sheet_game import Condition, Resting

FUMBLE = Mishap(0, "fumble")
LEVELS = (
    Band((20, 29), term("level 20")),
    Band((30, 39), term("level 30")),
    Band((40, UNBOUNDED), term("level 40")),
)
_STYLE = re.compile(r"(under |with )?(stress(ed)?|calm|unstressed)\b", re.IGNORECASE)


class Bodgers(Game):
    rounding = "half up"

    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        who = binding.scope.character
        if who and who.game is self and syntax.names and binding.purpose != "amount":
            is_alone = bool(syntax.style) and len(syntax.names) == 1
            syntax = replace(syntax, chain=_with_skills(who, syntax.chain, binding, is_alone))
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
        return influence(trial, partial(self.rule, trial.house), self.why_unable(trial.who))

    def incapacity(self, who: Character) -> str:
        state = wounds.state(who)
        return state.word if state and state.is_down else ""

    def defenceless(self, who: Character, side: Side) -> Side | None:
        die = next((each for each in terms_of(side.node) if each in (D10, STRESS_DIE)), None)
        note = msg("{who} is {state}: a bare die", who=who, state=declared(self.incapacity(who)))
        return die and Side(die, "stress" if die == STRESS_DIE else "calm", 1, notes=(note,))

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

    def assess(
        self, character: Character, amount: int, house: HouseRules, roller: Roller, *, exact: bool
    ) -> Assessment:
        if amount <= 0:
            return Assessment(amount)
        table, on_death = self.rule(house, "locations"), self.rule(house, death.RULE)
        return aftermath.assess(roller, character, amount, table, on_death, exact=exact)

    def damage(self, character: Character, amount: int, facts: Facts | None = None) -> list[Change]:
        if facts:
            return aftermath.assessed(character, amount, facts)
        return wounds.inflict(character, amount)

    def heal(self, character: Character, amount: int) -> list[Change]:
        death.require_living(character)
        return wounds.heal_worst(character, amount)

    def rest(self, character: Character, resting: Resting) -> list[Change]:
        if death.is_dead(character):
            return []
        changes = super().rest(character, resting) + diseases.pass_time(character, resting.rounds)
        slept = wounds.effects_called(character, "unconscious") if resting.is_full else []
        # One with a length of its own runs that out.
        return changes + [Remove(character.id, EFFECT, it.name) for it in slept if not it.amount]

    def after_rest(self, character: Character, resting: Resting) -> list[Message]:
        state, notes = wounds.state(character), [*diseases.reminders(character)]
        if state is wounds.DEAD:
            return [death.past_healing(character)]
        if resting.is_full and state and (state is DOWN or wounds.disabling(character)):
            still = msg(
                "{who} is still {state}. The text gives no rate of natural healing, so the GM "
                "gives HP back with `/heal`.",
                who=character,
                state=declared(state.word),
            )
            notes.append(still)
        return notes

    def condition(self, character: Character) -> Condition | None:
        if self.incapacity(character):
            return wounds.DEAD if death.is_dead(character) else DOWN
        return BADLY_HURT if wounds.disabling(character) else super().condition(character)

    def topics(self) -> list[Topic]:
        return [*super().topics(), *topics.generated()]

    def check_rule(self, key: str, text: str) -> None:
        super().check_rule(key, text)
        if key == "locations":
            tables.locations(text)
        elif key.endswith("_fumbles"):
            tables.die_table(text)
        elif key == "encumbrance":
            if name_key(text) != OFF:
                tables.load_steps(text)
        elif key == "handicap":
            if not re.fullmatch("[0-9]", text):
                raise Refusal("{key:code} is a whole number from 0 to 9.", key=key)
        elif key == "sorcery_ranges":
            if len(tables.entries(text)) < 2:
                raise Refusal("Give the range for 0 points, then 1 and so on, with `;` between.")
        elif key != REST and not re.fullmatch("[1-9][0-9]{0,3}", text):
            raise Refusal("{key:code} is a whole number from 1 to 9999.", key=key)


def _with_skills(who: Character, chain: Chain, binding: Binding, as_skills: bool) -> Chain:
    """Read a weapon's name as its skill where it is averaged, or rolled alone. No skill is 0."""

    def read(link: Link) -> Link:
        atom = link.atom
        if isinstance(atom, Function) and atom.name == "avg":
            parts = (_with_skills(who, each, binding, len(each) == 1) for each in atom.arguments)
            return replace(link, atom=replace(atom, arguments=tuple(parts)))
        if isinstance(atom, Parens):  # An average written out, as in `(melee+axe)/2`.
            names = [name_key(each.atom.text) for each in atom.chain if isinstance(each.atom, Name)]
            is_pair = len(names) == 2 and not {"melee", "missile"}.isdisjoint(names)
            return replace(link, atom=Parens(_with_skills(who, atom.chain, binding, is_pair)))
        if not (as_skills and isinstance(atom, Name)) or atom.character or atom.column is not None:
            return link
        skill = None if who.is_set(atom.text) else skill_meant(who, atom.text)
        if skill and not who.formula(skill):
            binding.untrained.add(Name(skill))
        return replace(link, atom=Name(skill)) if skill else link

    return tuple(map(read, chain))


def _within(side: Side, binding: Binding) -> list[tuple[Character, str]]:
    """The abilities of a check that has none in the open: those in brackets, or a quick NPC's."""
    names = dict.fromkeys(part.name for part in walk(side.node) if isinstance(part, Named))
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
