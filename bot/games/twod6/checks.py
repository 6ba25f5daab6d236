"""A check, and the table of difficulties as one roller reads it."""

import re
from typing import Literal, TypeAlias

from bot.core.markup import code
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.plain import make_plain
from bot.dice.notation.spelling import spell_name
from bot.games.twod6.difficulties import (
    TABLE,
    bonus_of,
    chance_to_reach,
    column_for,
    row_called,
    table_text,
)
from bot.games.twod6.lingering import under
from bot.games.twod6.working import GAME, Working, asked_twice, heading, item_term, named, term
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

Manner: TypeAlias = Literal["", "take 7", "better", "worse"]
_DC = re.compile(r"(?:vs\.? *)?(?:dc *)?(?:([-+]?[0-9]{1,4})|([^@]+?)(?: *@ *\+?([0-9]))?)", re.I)
_QUIET_SKILLS = ("stealth", "sneak")


class SkillCheck(Step, frozen=True, tag="2d6.check"):
    character: int
    skill: str = ""
    stat: str = ""
    item: str = ""
    dc: str = ""
    modifier: int = 0
    manner: Manner = ""
    bonus: int | None = None
    """Stat + skill + item as one number; `skill` is then only a label."""

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.character]
        if self.bonus is None:
            skill, terms = self._from_sheet(character)
        elif self.stat or self.item:
            raise Refusal("`bonus` is stat, skill and item together, so leave out the others.")
        else:
            skill, terms = self.skill, term(self.bonus)
        roll = ("take7" if self.manner == "take 7" else "2d6") + terms
        text = roll + term(self.modifier)
        text += asked_twice(self.manner)
        if self.dc.strip():
            text += f" vs {self._target(scene, character, roll)}"

        plain = heading("**{}** makes a check", character.name)
        title = say("**{}** · {}", character.name, skill, about=[character], otherwise=plain)
        working = Working(scene, title if skill else plain)
        result = scene.roll(text, character)
        quiet = name_key(skill).startswith(_QUIET_SKILLS) and under(character, "Silence")
        if quiet and result.outcome == "failure" and self.manner != "take 7":
            # A second line would tell of a hidden sheet's effect.
            if not character.sheet.hidden:
                working.show(result)
            working.say("Silence allows one reroll.", about=[character])
            result = scene.roll(text, character)
        working.show(result)
        for note in result.check.left.notes:
            working.say("-# {}", str(note), about=[character])
        if self.bonus is None and not self.stat and _lacks_stat(character, skill):
            working.say("-# {} has no governing stat, so none was added", skill, about=[character])
        return working.report()

    def _from_sheet(self, character: Character) -> tuple[str, str]:
        if not self.skill.strip() and not self.stat.strip():
            raise Refusal("Name a `skill` or a stat to roll, or give your whole `bonus`.")
        untrained = bool(self.stat.strip()) and _is_unknown(character, self.skill)
        skill = _ability(character, self.skill) if self.skill.strip() and not untrained else ""
        stat = _ability(character, self.stat) if self.stat.strip() else ""
        if stat and skill and character.role(skill) == "stat":
            raise Refusal(f"{code(skill)} is a stat already, so leave out `stat`.")
        if stat and character.role(stat) != "stat":
            raise Refusal(f"{code(stat)} is not a stat. Give it as `skill`.")
        stat = stat or character.governing_stat(skill)
        item = character.pick(ITEM, self.item) if self.item.strip() else None
        if item and not item.number("bonus"):
            how = character.command("item", name=item.name, properties="bonus 1")
            raise Refusal(f"{code(item.name)} gives no bonus. Give it one with {how}.")
        label = f"{self.skill}, untrained" if untrained and self.skill else skill or stat
        return label, named(stat, skill) + item_term(character, item)

    def _target(self, scene: Scene, character: Character, roll: str) -> str:
        found = _DC.fullmatch(make_plain(self.dc).strip())
        if found is None:
            raise Refusal(f"{code(self.dc)} is not a DC. Give a number, or a name such as `Easy`.")
        if found[1]:
            return str(int(found[1]))
        row = row_called(found[2])
        if found[3]:
            return f"{row}@{found[3]}"
        node = scene.plan(roll, character).left.node
        bonus = bonus_of(node) if self.bonus is None else self.bonus
        if "[item]" in roll:
            bonus += character.pick(ITEM, self.item).number("bonus")
        return f"{row}@{column_for(bonus, scene.rule(GAME, 'difficulty'))}"


def _lacks_stat(character: Character, skill: str) -> bool:
    return character.role(skill) == "skill" and not character.governing_stat(skill)


def _is_unknown(character: Character, typed: str) -> bool:
    return not (character.vocabulary.like(typed) or character.vocabulary.candidates(typed, True))


def _ability(character: Character, typed: str) -> str:
    try:
        name = character.proper(typed.strip())
    except Refusal as refusal:
        if not _is_unknown(character, typed):
            raise
        raise Refusal(f"{refusal} To try it untrained, give its `stat`.") from None
    if character.role(name) not in ("stat", "skill"):
        raise Refusal(f"{code(spell_name(name))} is not a stat or skill.")
    return name


class Difficulties(Step, frozen=True, tag="2d6.difficulties"):
    bonus: int | None = None

    def run(self, scene: Scene, answer: Answer) -> Report:
        rule = scene.rule(GAME, "difficulty")
        if self.bonus is None:
            working = Working(scene, heading("**Difficulties**, by stat + skill + item"))
            working.say(table_text(), about=[])
            if rule != "bonus":
                working.say("-# This table always reads the +{} column.", rule, about=[])
            return working.report()
        column = column_for(self.bonus, rule)
        working = Working(scene, heading(f"**Difficulties** for `2d6{self.bonus:+}`, at +{column}"))
        for name, row in TABLE.items():
            chance = f"{chance_to_reach(row[column] - self.bonus):.0%}"
            working.say("{} · DC **{}** · {}", name, row[column], chance, about=[])
        return working.report()
