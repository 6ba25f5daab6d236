"""Declaring an attack: its weapon, its skill, and the qualities that the attacker can use."""

from typing import Annotated, Any

from msgspec.structs import replace

from bot.core.message import msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.tree import Named, Side, walk
from bot.games.twod6 import gear, states
from bot.games.twod6.combat import weapons
from bot.games.twod6.combat.strike import Part, Strike
from bot.games.twod6.combat.weapons import FAMILIES, UNARMED
from bot.games.twod6.game import GAME
from bot.games.twod6.options import TWICE, ActorOrValues, Modifier, by_values, naming
from bot.games.twod6.rolls import better_skill, item_part, subjects, two_dice, with_stat, worth
from bot.games.twod6.spells.wares import is_ware
from bot.rules.actions import Numeric, Pick, Who, Words, action
from bot.rules.gear import in_use, ready
from bot.rules.planning.planner import made_by, plan_amount
from bot.rules.procedures.lines import Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Adjust
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import ITEM, Entry

_MANOEUVRES = {"disarm": msg("Disarm"), "trip": msg("Trip"), "shove": msg("Shove")}


def weapon_names(who: Character) -> list[str]:
    """Weapons, bare hands, and then whatever else might be swung."""
    others = (item for item in in_use(who) if not gear.supply_kind(item.name))
    return list(dict.fromkeys(item.name for item in (*gear.weapons(who), UNARMED, *others)))


def _skills(who: Character) -> list[str]:
    own = (name for family in FAMILIES for name in subjects(who, family))
    return list(dict.fromkeys([*own, *FAMILIES]))


@action("Attack in melee or at range, and work out the damage")
def attack(
    scene: Scene,
    *,
    target: Annotated[
        Character,
        Who("Who is attacked", need="target", required=True, sheetless=by_values("target_values")),
    ],
    weapon: Annotated[
        str, naming(term("By default the first on the sheet, melee before ranged"), weapon_names)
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
    ammunition: str = ""
    """An item that is used up."""
    on_hit: dict[str, Any] | None = None

    def run(self, scene: Scene, answer: Answer) -> None:
        who, foe = scene[self.attacker], scene[self.defender]
        if who.id == foe.id:
            raise Refusal("{who} is the attacker. Name someone else as target.", who=who)
        GAME.require_able(who)
        skill = self._skill(who)
        weapon = self._weapon(who, skill)
        # First, since a hidden foe's gear may stop the attack and lose the attacker's own answers.
        gear.ask_about_protection(foe)
        title = msg("**{who}** attacks **{foe}**", who=who, foe=foe)
        scene.title(title)
        if weapon is not UNARMED:
            scene.subtitle("{title} · {weapon}", title=title, weapon=weapon, about=who)
        used = self._qualities(scene, who, weapon, answer)
        if used is None:
            return
        if self.ammunition:
            scene.charge(Adjust(who.id, ITEM, ready(who, self.ammunition).name, -1))
        counted = used if scene.rule(GAME, "qualities") == "counted" else ()
        self._strike(scene, weapon, skill, counted).begin(scene)

    def _skill(self, who: Character) -> str:
        families = {"": ""} | {name_key(family): family for family in FAMILIES}
        if name_key(self.skill) in families:
            return families[name_key(self.skill)]
        skill = who.proper(self.skill)
        if who.role(skill) != "skill":
            raise Refusal("{it:code} is not a skill. Attack with `Melee` or `Ranged`.", it=skill)
        return skill

    def _weapon(self, who: Character, skill: str) -> Entry:
        if not self.weapon:
            return weapons.usual_weapon(who, skill)
        weapon = weapons.named_weapon(who, self.weapon)
        if gear.supply_kind(weapon.name) and is_ware(weapon):
            raise Refusal("{item} is not a weapon. Use it with `/2d6 use`.", item=weapon)
        weapons.require_cover(who, skill, weapon)
        return weapon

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

    def _strike(self, scene: Scene, weapon: Entry, skill: str, qualities: gear.Qualities) -> Strike:
        who, family = scene[self.attacker], split_subject(skill)[0]
        family = family if family in FAMILIES else weapons.family_of(weapon)
        if skill in ("", family):
            skill = weapons.skill_for(who, family, weapon)
            _explain_skill(scene, who, skill, weapon)
        stat, skill = with_stat(who, skill if who.is_set(skill) else better_skill(who, skill))
        level = {name_key(quality.name): quality.level for quality in qualities}
        helps = item_part(who, weapon), (level.get("accurate", 0), "Accurate"), self.modifier
        names = stat or who.governing_stat(family), skill
        aim = two_dice(scene, who, *names, *helps, manner=self.manner, using=weapon.name)
        flat, rolled = weapons.damage_of(who, weapon)
        dice = tuple(_damage_roll(scene, who, weapon, text) for text in rolled)
        named = {part.name for side in dice for part in walk(side.node) if isinstance(part, Named)}
        ranged = family == "Ranged"
        parts = (
            Part("STR", 0 if ranged or "STR" in named else who.whole("STR")),
            Part(term("weapon"), flat),
            Part("Brutal", level.get("brutal", 0)),
            Part(term("extra"), self.damage),
        )
        strike = Strike(who.id, self.defender, aim, ranged, ranged and gear.is_firearm(weapon))
        return replace(strike, parts=parts, manoeuvre=self.manoeuvre, dice=dice, on_hit=self.on_hit)


def _explain_skill(scene: Scene, who: Character, skill: str, weapon: Entry) -> None:
    """Say why the attack is weaker than the sheet might suggest."""
    family = split_subject(skill)[0]
    best = next(iter(subjects(who, family)), skill)
    if weapon is UNARMED and states.is_disarmed(who):
        scene.say("-# {who} is disarmed, and fights unarmed.", who=who, about=who)
    elif skill == family and worth(who, best) > worth(who, family):
        scene.say(
            "-# {skill} does not count without its weapon."
            if weapon is UNARMED
            else "-# {skill} does not cover {item}.",
            skill=best,
            item=weapon,
            about=who,
        )


def _damage_roll(scene: Scene, who: Character, weapon: Entry, text: str) -> Side:
    try:
        return made_by(plan_amount(text, scene.scope(who)), who.id).left
    except Refusal:
        raise Refusal(
            "The damage of {item} is {text:code}, which I can't roll. Set it with {how}.",
            item=weapon,
            text=text,
            how=who.command("item", name=weapon.name, properties="damage 1"),
        ) from None
