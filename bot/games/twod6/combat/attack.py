"""Declaring an attack: its weapon, its skill, and the qualities that the attacker can use."""

from typing import Annotated

from bot.core.message import msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6 import gear
from bot.games.twod6.combat.strike import Part, Strike
from bot.games.twod6.game import GAME
from bot.games.twod6.options import TWICE, ActorOrValues, Modifier, by_values, item_names, naming
from bot.games.twod6.rolls import item_part, skill_parts, subjects, two_dice
from bot.rules.actions import Numeric, Pick, Who, Words, action
from bot.rules.gear import ready, whole
from bot.rules.procedures.lines import Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import ITEM, Entry

_UNARMED = "Unarmed"
_FAMILIES = ("Melee", "Ranged")
_MANOEUVRES = {"disarm": msg("Disarm"), "trip": msg("Trip"), "shove": msg("Shove")}


def _weapons(who: Character) -> list[str]:
    return [*(item.name for item in gear.weapons(who)), *item_names(who), _UNARMED]


def _skills(who: Character) -> list[str]:
    return [*_FAMILIES, *(name for family in _FAMILIES for name in subjects(who, family))]


@action("Attack in melee or at range, and work out the damage")
def attack(
    scene: Scene,
    *,
    target: Annotated[
        Character,
        Who("Who is attacked", need="target", required=True, sheetless=by_values("target_values")),
    ],
    weapon: Annotated[
        str, naming(term("By default the first on the sheet, melee before ranged"), _weapons)
    ] = "",
    skill: Annotated[
        str, naming(term("Melee or Ranged; by default the weapon decides"), _skills)
    ] = "",
    modifier: Modifier = 0,
    manoeuvre: Annotated[str, Pick("Trade 3 damage for it", _MANOEUVRES)] = "",
    dice: Annotated[str, Pick("Roll twice", TWICE)] = "",
    damage: Annotated[int, Numeric("Extra damage on a hit", -99, 99)] = 0,
    character: ActorOrValues,
    values: Annotated[
        str, Words("Without a sheet: your numbers, such as AGI 2, STR 1, Melee 1")
    ] = "",
    target_values: Annotated[
        str, Words("For a target without a sheet: such as MOV 1, Armour 2")
    ] = "",
) -> None:
    if character.id == target.id:
        raise Refusal("{who} is the attacker. Name someone else as target.", who=character)
    step = Attack(character.id, target.id, weapon, skill, modifier, damage, manoeuvre, dice)
    step.run(scene, Answer())


class Attack(Step, frozen=True, tag="2d6.attack"):
    """An attack as it was typed. It waits if the attacker must choose among qualities."""

    attacker: int
    defender: int
    weapon: str = ""
    skill: str = ""
    modifier: int = 0
    damage: int = 0
    manoeuvre: str = ""
    manner: str = ""

    def run(self, scene: Scene, answer: Answer) -> None:
        who, foe = scene[self.attacker], scene[self.defender]
        skill = self._skill(who)
        weapon = self._weapon(who, skill)
        title = msg("**{who}** attacks **{foe}**", who=who, foe=foe)
        scene.title(title)
        if weapon:
            scene.subtitle("{title} · {weapon}", title=title, weapon=weapon, about=who)
        used = self._qualities(scene, who, weapon, answer) if weapon else ()
        if used is not None:
            counted = used if scene.rule(GAME, "qualities") == "counted" else ()
            self._strike(scene, weapon, skill, counted).begin(scene)

    def _skill(self, who: Character) -> str:
        families = {"": ""} | {name_key(family): family for family in _FAMILIES}
        if name_key(self.skill) in families:
            return families[name_key(self.skill)]
        skill = who.proper(self.skill)
        if who.role(skill) != "skill":
            raise Refusal("{it:code} is not a skill. Attack with `Melee` or `Ranged`.", it=skill)
        return skill

    def _weapon(self, who: Character, skill: str) -> Entry | None:
        if name_key(self.weapon) == name_key(_UNARMED):
            return None
        if self.weapon:
            # Someone with no gear on record may name any weapon.
            return ready(who, self.weapon) if who.sheet.all(ITEM) else Entry(ITEM, self.weapon)
        family, subject = split_subject(skill)
        found = gear.weapons(who)
        if family in _FAMILIES:
            found = [item for item in found if gear.is_ranged(item) == (family == "Ranged")]
        subject = name_key(subject or skill).removesuffix("s")
        found.sort(key=lambda item: (subject not in name_key(item.name), gear.is_ranged(item)))
        return next(iter(found), None)

    def _qualities(
        self, scene: Scene, who: Character, weapon: Entry, answer: Answer
    ) -> gear.Qualities | None:
        """The weapon's qualities that are used, or None once the attacker has been asked which."""
        if not (qualities := gear.qualities_of(weapon)):
            return ()
        stat = gear.wielding_stat(weapon)
        choices, has = gear.usable(qualities, who.whole(stat)), f"{stat} {who.whole(stat)}"
        picked = [each for at, each in enumerate(choices) if (str(at),) == answer.values]
        if len(choices) > 1 and not picked:
            options = tuple(Option(str(at), gear.listed(each)) for at, each in enumerate(choices))
            why = scene.line("{stat} is not enough for every quality at once.", stat=has, about=who)
            scene.ask(why, self, Menu("use", msg("Use which?"), options))
            scene.confide(who)
            return None
        used = (picked or choices)[0]
        scene.say(
            "-# Using {qualities}" if used else "-# {stat} is too low to use {qualities}",
            stat=has,
            qualities=gear.listed(used or qualities),
            about=who,
        )
        return used

    def _strike(
        self, scene: Scene, weapon: Entry | None, skill: str, qualities: gear.Qualities
    ) -> Strike:
        who, family = scene[self.attacker], split_subject(skill)[0]
        if family not in _FAMILIES:
            family = "Ranged" if weapon and gear.is_ranged(weapon) else "Melee"
        ranged, using = family == "Ranged", weapon.name if weapon else _UNARMED
        if skill in ("", family):
            names = skill_parts(who, family, using)
        else:
            names = who.governing_stat(skill) or who.governing_stat(family), skill
        level = {name_key(quality.name): quality.level for quality in qualities}
        helps = item_part(who, weapon), (level.get("accurate", 0), "Accurate"), self.modifier
        aim = two_dice(scene, who, *names, *helps, manner=self.manner, using=using)
        own = who.whole(gear.DAMAGE) if who.is_set(gear.DAMAGE) else int(who.boost(gear.DAMAGE))
        parts = (
            Part("STR", 0 if ranged else who.whole("STR")),
            Part(term("weapon"), (whole(who, weapon, "damage") if weapon else 0) + own),
            Part("Brutal", level.get("brutal", 0)),
            Part(term("extra"), self.damage),
        )
        firearm = ranged and weapon is not None and gear.is_firearm(weapon)
        return Strike(who.id, self.defender, aim, ranged, firearm, parts, self.manoeuvre)
