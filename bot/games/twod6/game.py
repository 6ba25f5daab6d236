"""2d6 behind the Game interface."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from bot.core import spoken
from bot.core.message import Message, declared, msg, term
from bot.core.names import MIN_PREFIX, name_key
from bot.core.refusal import Refusal, Retyping
from bot.dice.notation.spelling import spell
from bot.dice.notation.syntax import Name, SideSyntax
from bot.dice.tree import Dice, Named, Node, Side, add, names_a_stat, outer_terms, terms_of
from bot.games.twod6 import difficulties, gear, rolls, states
from bot.games.twod6.difficulties import SEVEN, TABLE, rows_like
from bot.games.twod6.spells import sunlight
from bot.games.twod6.spells.spellbook import over_limit
from bot.games.twod6.topics import table_topics
from bot.rules.checks import Influence, Trial
from bot.rules.declaration import Topic
from bot.rules.game import DOWN, Game, Lowered, NamedTarget
from bot.rules.planning.binding import Binding, UnknownName, is_new_name, meanings, owner_of
from bot.rules.planning.names import HouseRules
from bot.rules.planning.skills import skill_behind
from bot.sheets.changing.changes import Change, Remove
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT
from bot.sheets.sheet_game import Resting

_QUIET_SKILLS = ("stealth", "sneak")
_FIGHTING = {"Melee", "Ranged"}
# Where a difficulty may stand in trailing words: first, last, or after a word such as `vs`.
_MISPLACED = re.compile(r"^\W*(\w+)|\b(?:vs|versus|against|dc)\W+(\w+)|(\w+)\W*$", re.IGNORECASE)


class TwoD6(Game):
    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        binding.keywords["take7"] = SEVEN
        syntax, specialities = self._with_better_skills(syntax, binding)
        node = self._read(syntax, binding)
        abilities = binding.abilities(syntax.chain) if syntax.names else []
        for who, name in abilities:
            found = who.rules.rule_for(name)
            if found and found[0].trained_only and not who.is_set(name):
                raise rolls.not_trained(who, name)
        takes_seven = "take7" in syntax.marks
        if takes_seven and any(map(_is_two_sixes, terms_of(node))):
            raise Refusal("`take7` stands in for the dice, so leave out the `2d6`.")
        if abilities and not binding.dice:
            first = SEVEN if takes_seven else binding.dice_term(rolls.TWO_DICE)
            rest = [each for each in outer_terms(node) if each is not SEVEN]
            who, skill = abilities[0]
            stat = _governing(who, specialities.get(skill, skill), node, binding)
            node = add(first, *stat, *rest)
        if abilities:
            added = [each.name for each in terms_of(node) if isinstance(each, Named)]
            abilities = [each for each in abilities if each[1] in added and _is_check(node)]
        return Lowered(self.side(node, binding), abilities=abilities)

    def _with_better_skills(
        self, syntax: SideSyntax, binding: Binding
    ) -> tuple[SideSyntax, dict[str, str]]:
        """Put the plain skill in place of a worse speciality, and say which each has replaced.

        In a roll of one's own, a speciality that is not on the sheet may be a remark, and stays.
        """
        scope, chain, replaced = binding.scope, list(syntax.chain), {}
        for at, link in enumerate(chain if syntax.names and binding.purpose != "amount" else ()):
            name = link.atom
            who = owner_of(scope, name) if isinstance(name, Name) else None
            if not (isinstance(name, Name) and who and who.game is self):
                continue
            found = meanings(who, name)
            if len(found) == 1 and (who.is_set(found[0]) or scope.expects_skills):
                better = rolls.better_skill(who, found[0])
                if better != found[0]:
                    chain[at] = replace(link, atom=replace(name, text=better))
                    replaced[better] = found[0]
        return (replace(syntax, chain=tuple(chain)) if replaced else syntax), replaced

    def _read(self, syntax: SideSyntax, binding: Binding) -> Node:
        """Read a side. A new name counts 0 where an ask, a contest or a stat makes it a skill."""
        scope, who = binding.scope, binding.scope.character
        added = (link.atom for link in syntax.chain if link.operator == "+")
        names = [it for it in added if isinstance(it, Name) and it.text.title() not in TABLE]
        new = [name for name in names if is_new_name(scope, name)]
        if not (new and who and who.game is self and binding.purpose == "check"):
            return binding.chain(syntax.chain)
        unknown = UnknownName.of(scope, new[0])
        roles = [who.role(proper) for name in names for proper in meanings(who, name)]
        if not (scope.expects_skills or "stat" in roles or new[0].quoted):
            example = f"AGI+{new[0].text}"
            untrained = Retyping(new[0].text, f'"{new[0].text}"', msg("Roll it untrained"))
            hint = msg("To roll it untrained, add its stat: {to:code}.", to=example)
            raise unknown.plus(hint).retyped(new[0].text, untrained)
        binding.untrained.update(new)
        node = binding.chain(syntax.chain)
        if binding.dice and not _is_check(node):
            raise unknown
        return node

    def influence(self, trial: Trial) -> Influence:
        who, skills = trial.who, {split_subject(name)[0] for name in trial.abilities}
        # Resolve only resists, which takes no action.
        barred = None if skills == {"Resolve"} else self.why_unable(who)
        if not who.sheet.all(EFFECT):
            return Influence(barred=barred)
        terms = tuple(
            (rolls.inherited_boost(who, name), term("effects"))
            for name in trial.abilities
            if split_subject(name)[0] not in trial.named
        )
        is_quiet = any(name_key(name).startswith(_QUIET_SKILLS) for name in trial.abilities)
        handicap = _handicap(trial, skills)
        return Influence(
            terms,
            second_chance=states.SILENCE if is_quiet and states.is_silenced(who) else "",
            notes=(handicap,) if handicap else (),
            worse_of_two=handicap is not None,
            barred=barred or _lacks_weapon(trial),
        )

    def incapacity(self, who: Character) -> str:
        return states.helplessness(who) or (DOWN.word if self.condition(who) is DOWN else "")

    def defenceless(self, who: Character, side: Side) -> Side | None:
        dice = next(filter(_is_two_sixes, terms_of(side.node)), None)
        if not isinstance(dice, Dice):
            return None
        return Side(dice, spell(dice), dice.count, notes=(self.bare_dice_note(who),))

    def bare_dice_note(self, who: Character) -> Message:
        return msg("{who} is {state}: bare dice", who=who, state=declared(self.incapacity(who)))

    def rest(self, character: Character, resting: Resting) -> list[Change]:
        ended = states.slept_off(character) if resting.is_full else []
        return [
            *sunlight.gathered(character, resting.rounds),
            *super().rest(character, resting),
            *(Remove(character.id, EFFECT, effect.name) for effect in ended),
        ]

    def after_rest(self, character: Character, resting: Resting) -> list[Message]:
        notes = sunlight.reminders(character, resting.rounds)
        if self.condition(character) is DOWN:
            still = msg("{who} is still down: a rest heals only with `heal`.", who=character)
            notes.append(still)
        return notes

    def knows_target(self, name: Name) -> bool:
        return bool(rows_like(name.text)) and (len(name.text) >= MIN_PREFIX or not name.words_after)

    def target_names(self) -> list[str]:
        return list(TABLE)

    def named_target(self, name: Name, left: Side, binding: Binding) -> NamedTarget:
        row = difficulties.row_called(name.text)
        if not _is_check(left.node):
            raise Refusal(
                "{row:code} is a difficulty for a 2d6 roll. Give other dice a number.", row=row
            )
        if name.column is None:
            return self.shared_target(row, [left], binding.scope.house)
        column = difficulties.held_to_table(name.column)
        return _target(row, column, f"{row}@{column}")

    def shared_target(self, name: str, sides: Sequence[Side], house: HouseRules) -> NamedTarget:
        average = Fraction(sum(difficulties.bonus_of(side.node) for side in sides), len(sides))
        return _target(name, difficulties.column_for(average, self.rule(house, "difficulty")), name)

    def mistaken_comment(self, words: str, left: Side) -> Message | None:
        if not _is_check(left.node):
            return None
        places = [word for found in _MISPLACED.findall(words) for word in found]
        # In other languages these are everyday words, as in `2d6 schwer verletzt`.
        places = [word for word in places if not spoken.meaning("difficulties", word)]
        for row in (row for word in places if len(word) >= MIN_PREFIX for row in rows_like(word)):
            # `east` is a slip away from Easy, so a slip only counts in a word that stands alone.
            if " " not in words or row[:MIN_PREFIX].lower() in words.lower():
                return msg("Put {target:code} straight after the roll.", target=f"vs {row}")
        return None

    def warnings(self, character: Character) -> list[Message]:
        return [warning] if (warning := over_limit(character)) else []

    def topics(self) -> list[Topic]:
        return super().topics() + table_topics()


def _handicap(trial: Trial, skills: set[str]) -> Message | None:
    """Why this roll is the worse of two, if it is. Only attacks and defences are `using` things."""
    who = trial.who
    if trial.using or skills & {*_FIGHTING, "Athletics"}:
        return states.hindrance(who)
    if "Notice" in skills and states.is_blinded(who):
        return states.hindrance(who)
    is_salted = rolls.SPELLCASTING in skills and states.is_salted(who)
    return msg("doused in salt: the worse of two") if is_salted else None


def _lacks_weapon(trial: Trial) -> Message | None:
    """Bar the disarmed from rolling a weapon or its speciality. An attack sees to that itself."""
    who = trial.who
    if trial.using or not states.is_disarmed(who):
        return None
    parts = map(split_subject, trial.abilities)
    by_skill = any(s in _FIGHTING and of and not gear.is_unarmed_skill(of) for s, of in parts)
    by_item = any(it.name in trial.named and not gear.is_natural(it) for it in gear.weapons(who))
    return states.why_unarmed(who) if by_skill or by_item else None


def _governing(who: Character, skill: str, node: Node, binding: Binding) -> list[Node]:
    """The skill's own stat, unless the roll names one."""
    if names_a_stat(node):
        return []
    for each in outer_terms(node):
        skill_behind(each, binding)  # Refuses `max(Melee, Notice)`, which has no one stat.
    if stat := who.governing_stat(skill):
        return [binding.value_of(who, who.proper(stat))]
    binding.notes.append(rolls.without_stat(skill))
    return []


def _target(row: str, column: int, reading: str) -> NamedTarget:
    difficulty = msg("{row} at +{column}", row=row, column=column)
    return NamedTarget(TABLE[row][column], reading, difficulty)


def _is_check(node: Node) -> bool:
    return any(each is SEVEN or _is_two_sixes(each) for each in terms_of(node))


def _is_two_sixes(node: Node) -> bool:
    if not isinstance(node, Dice) or (node.low, node.high) != (1, 6) or node.scores:
        return False
    count = node.count
    for keep in node.keeps:
        count = keep.leaves(count)
    return count == 2


GAME = TwoD6.from_package("bot.games.twod6")
