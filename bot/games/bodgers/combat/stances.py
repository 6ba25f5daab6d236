"""Ways of fighting, and keeping to one until further notice."""

from typing import Annotated, Literal, TypeAlias

from bot.core.message import msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import weapons
from bot.games.bodgers.combat import gear_questions
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import harm, wounds
from bot.games.bodgers.options import Own, a_name, weapon_names
from bot.games.bodgers.tables import TABLES, part_of
from bot.rules import gear
from bot.rules.actions import Parameter, Pick, action
from bot.rules.gear import is_called
from bot.rules.helplessness import is_allowed
from bot.rules.procedures.lines import Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

Style: TypeAlias = Literal["fight", "defensive", "parry", "double", "evade"]
STYLES = {
    "fight": msg("Fight"),
    "defensive": msg("Totally defensive"),
    "parry": msg("Parry only"),
    "double": msg("Double attack"),
    "evade": msg("Evade"),
}
_SIZES: gear.Choices = {1: msg("Small"), 2: msg("Medium"), 3: msg("Large")}
_STORED_AS: dict[Style, str] = {
    "fight": term("fight"),
    "defensive": term("totally defensive"),
    "parry": term("parry only"),
    "double": term("double attack"),
    "evade": term("evade"),
}


def standing_style(who: Character) -> Style | None:
    kept = weapons.stance(who, "style")
    return next((style for style, key in _STORED_AS.items() if key == kept), None)


def can_evade(who: Character) -> bool:
    lame = wounds.out_of_use(who, wounds.limbs_for("Evade"))
    return is_allowed(who) or not (GAME.is_helpless(who) or lame)


@action("Keep to one way of fighting; with no options, drop it")
def stance(
    scene: Scene,
    *,
    style: Annotated[Style | None, Pick("Used without asking you", STYLES)] = None,
    weapon: Annotated[str, a_name(term("The one in your hand"), weapon_names)] = "",
    cover: Annotated[bool, Parameter("Hold your shield over some locations")] = False,
    character: Own,
) -> None:
    Stance(character.id, style, weapon, cover).run(scene, Answer())


class Stance(Step, frozen=True, tag="bodgers.stance"):
    """Taking a stance. It waits while the locations that a shield covers are picked."""

    who: int
    style: Style | None = None
    weapon: str = ""
    cover: bool = False

    def run(self, scene: Scene, answer: Answer) -> None:
        who = scene[self.who]
        data: dict[str, Property] = {"style": _STORED_AS[self.style]} if self.style else {}
        if self.weapon:
            data["weapon"] = weapons.weapon_for(who, self.weapon).name
        if self.cover:
            data["cover"] = ", ".join(self._covered(scene, who, answer))
        scene.title("**{who}** takes a stance" if data else "**{who}** keeps no stance", who=who)
        scene.confide(who)
        if not data:
            scene.charge(Remove(who.id, EFFECT, weapons.STANCE))
        elif not scene.prompt:
            scene.charge(Put(who.id, Entry(EFFECT, weapons.STANCE, data=data)))

    def _covered(self, scene: Scene, who: Character, answer: Answer) -> list[str]:
        """The locations under the shield. If they are still to be picked, it asks for them."""
        shield = weapons.shield(who)
        if shield is None:
            how = who.command("item", name="Shield")
            raise Refusal("{who} has no shield in use. Add one with {how}.", who=who, how=how)
        gear_questions.about_shields(who)
        if (weapon := weapons.weapon_for(who, self.weapon)).is_two_handed:
            raise Refusal(
                "{weapon} takes both hands, so {who} cannot hold a shield too. Name another "
                "`weapon`, such as `Unarmed`.",
                weapon=weapon,
                who=who,
            )
        table = list(dict.fromkeys(harm.locations(scene)[::-1]))
        if is_called(shield.name, ["hoplite"]):
            return list(filter(_under_hoplite_shield, table))
        most = _covers(who, shield)
        arm = [at for at in table if wounds.limb_at(at) == wounds.SHIELD_ARM]
        if not 0 < len(answer.values) <= most:
            options = tuple(Option(at, at) for at in table if at not in arm)
            menu = Menu("cover", msg("Cover up to {most}", most=most), options, most=most)
            scene.ask(msg("What does the shield cover, beside its arm?"), self, menu)
        return [*arm, *answer.values]


def _covers(who: Character, shield: weapons.Weapon) -> int:
    """How many locations a shield covers beside the shield arm."""
    sizes = [n for size, n in TABLES.shield_covers.items() if is_called(shield.name, [size])]
    if sizes and not shield.number(who, "covers"):
        return sizes[0]
    assert shield.item
    question = msg("How big is {who}'s {shield}?", who=who, shield=shield)
    gear.needed(who, shield.item, "covers", question, _SIZES)
    return max(1, shield.number(who, "covers"))


def _under_hoplite_shield(at: str) -> bool:
    upper_leg = part_of(at) == "leg" and not is_called(at, ("lower", "shin", "foot", "knee"))
    return upper_leg or part_of(at) in ("chest", "abdomen")
