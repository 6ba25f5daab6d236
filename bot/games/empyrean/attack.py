"""An attack: the contest, the soak, and the health levels that it costs."""

from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from bot.core.message import declared, msg, plural, term
from bot.core.refusal import Refusal
from bot.dice.tree import Check, Side
from bot.games.empyrean.effort import MODIFIERS, Effort, is_waited_for, require_aspect, require_two
from bot.games.empyrean.game import GAME, RESISTS
from bot.games.empyrean.gear import Weapon, soak_dice, weapon_for, weapon_names
from bot.games.empyrean.options import Dice, Inspire, actor, by_level
from bot.games.empyrean.pools import dice_words
from bot.rules.actions import Parameter, Who, Words, action
from bot.rules.procedures.lines import CANCEL, Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.applying import apply
from bot.sheets.character import Character, Missing

Style: TypeAlias = Literal["Force", "Finesse", "Resolve", "Ranged"]
DODGE = term("Dodge")
ASPECT_OF = {
    term("Force"): "Force",
    term("Finesse"): "Adeptness",
    term("Resolve"): "Fortitude",
    term("Ranged"): "Adeptness",
    DODGE: "Adeptness",
}
_SUBSTITUTES = ("Finesse", "Resolve")
_SUBSTITUTE_LEVEL = 4
_RANGED_MIGHT = 1


@action("Attack: the defence, the soak and the damage are worked out")
def attack(
    scene: Scene,
    *,
    target: Annotated[
        Character,
        Who(
            "A character or NPC; with their_values, any name",
            need="target",
            required=True,
            sheetless=by_level("their_values"),
        ),
    ],
    style: Annotated[
        Style | None,
        Parameter(
            "Force unless your weapon is ranged. Finesse and Resolve need level 4 and lose a die"
        ),
    ] = None,
    weapon: Annotated[
        str,
        Words(
            "One of your items, or its damage as a number. Left out: your best",
            suggest=weapon_names,
        ),
    ] = "",
    dice: Dice = 0,
    inspire: Inspire = False,
    character: Annotated[Character, actor("values")],
    values: Annotated[
        str, Words("Without a sheet: one level for everything, or Force 4, Adeptness 2")
    ] = "",
    their_values: Annotated[
        str, Words("For a target without a sheet: one level, or Force 3, Fortitude 4")
    ] = "",
) -> None:
    require_two(character, target)
    GAME.require_able(character)
    used = weapon_for(character, weapon, style == "Ranged" if style else None)
    style = style or ("Ranged" if used.ranged else "Force")
    effort, might = Effort(character.id, ASPECT_OF[style], dice, inspire), _RANGED_MIGHT
    if style == "Ranged":
        scene.title("🏹 **{who}** shoots at **{foe}**", who=character, foe=target)
    else:
        scene.title("⚔️ **{who}** attacks **{foe}**", who=character, foe=target)
    means = [msg("{what}, {dice}", what=declared(style), dice=dice_words(-1))] * (
        style in _SUBSTITUTES
    )
    if used.name:
        helps = msg("{what}, {dice}", what=used, dice=dice_words(used.dice))
        means.append(helps if used.dice else msg("{what}", what=used))
    elif style == "Ranged" and character.id > 0 and not (weapon or used.damage):
        means.append(msg("no ranged weapon in hand"))
    if means:
        scene.say("-# {means:dots}", means=means, about=character)
    pool = _pool(scene, effort, style, used.dice).left
    if style != "Ranged":
        require_aspect(character, "Force")
        might = character.whole("Might")
    step = Attack(effort, Effort(target.id, ASPECT_OF[style]), style, used, pool, might)
    if is_waited_for(target, GAME.is_helpless(target)):
        step.wait(scene)
    else:
        step.strike(scene, step.defences(scene)[0])


def _may_use(who: Character, style: str) -> bool:
    try:
        return style not in _SUBSTITUTES or who.value(ASPECT_OF[style]) >= _SUBSTITUTE_LEVEL
    except Missing:
        return False


def _pool(scene: Scene, effort: Effort, style: str, weapon_dice: int = 0) -> Check:
    who, aspect = scene[effort.sheet], ASPECT_OF[style]
    require_aspect(who, aspect)
    if not _may_use(who, style):
        raise Refusal(
            "{style} takes {aspect} 4 or 5, which {who} lacks. Use Force.",
            style=declared(style),
            aspect=aspect,
            who=who,
        )
    return replace(effort, aspect=aspect).check(scene, -(style in _SUBSTITUTES), weapon_dice)


class Attack(Step, frozen=True, tag="empyrean.attack"):
    attacker: Effort
    defender: Effort
    style: Style
    weapon: Weapon
    pool: Side
    might: int = _RANGED_MIGHT
    """The attacker's pool and Might, as they stood when the attack was declared."""

    def run(self, scene: Scene, answer: Answer) -> None:
        if answer.key == CANCEL.key:
            return self.attacker.cancel(scene)
        step = replace(self, defender=self.defender.answered(scene, answer))
        return step.wait(scene) if answer.key == MODIFIERS else step.strike(scene, answer.key)

    def defences(self, scene: Scene) -> list[str]:
        """A hidden NPC is offered every one, since the buttons would tell its levels."""
        if self.style == "Ranged":
            return [DODGE]
        who = scene[self.defender.sheet]
        styles = ["Force", *_SUBSTITUTES] + [DODGE] * (scene.rule(GAME, "defence") == "dodge")
        return [style for style in styles if who.sheet.hidden or _may_use(who, style)]

    def wait(self, scene: Scene) -> None:
        who, is_shot = scene[self.defender.sheet], self.style == "Ranged"
        question = msg("⏳ {who}, dodge!" if is_shot else "⏳ {who}, defend with…", who=who)
        buttons = (Option(style, declared(style), chosen=True) for style in self.defences(scene))
        self.defender.ask(scene, question, self, *buttons)

    def strike(self, scene: Scene, defence: str) -> None:
        foe = scene[self.defender.sheet]
        theirs: Check | Side = GAME.no_dice(foe, ASPECT_OF[defence])
        if not GAME.is_helpless(foe):
            theirs = _pool(scene, self.defender, defence)
        require_aspect(foe, RESISTS)
        soaking = scene.check(foe, RESISTS, soak_dice(foe), involuntary=True)
        margin = scene.show(scene.versus(self.pool, theirs), msg("Attack")).margin or 0
        if margin <= 0:
            scene.announce("**Miss.**" if margin else "**Stalemate:** no hit.")
            return
        soak = scene.roller.roll(soaking)
        scene.show_alone(soak, msg("{who} soaks", who=foe))
        self._harm(scene, foe, margin, max(0, soak.total))

    def _harm(self, scene: Scene, foe: Character, margin: int, soak: int) -> None:
        most, is_lethal = self.might + self.weapon.damage, scene.rule(GAME, "damage") == "lethal"
        damage = max(0, margin - soak + most if is_lethal else min(margin - soak, most))
        if damage:
            _propose_damage(scene, foe, damage)
        else:
            scene.announce("**Hit**, but no harm done.")
        force = msg(
            "{might} at range" if self.style == "Ranged" else "Might {might}", might=self.might
        )
        if bonus := self.weapon.damage:
            force = msg(
                "{force} + weapon {by}" if bonus > 0 else "{force} − weapon {by}",
                force=force,
                by=abs(bonus),
            )
        scene.say(
            "-# margin {margin} − soak {soak} + {force}"
            if is_lethal
            else "-# margin {margin} − soak {soak}, at most {force}",
            margin=margin,
            soak=soak,
            force=force,
            about=scene[self.attacker.sheet],
        )


def _propose_damage(scene: Scene, foe: Character, damage: int) -> None:
    levels = plural("💥 **{count}** health level", "💥 **{count}** health levels", damage)
    if (before := GAME.condition(foe)) and before.is_down:
        scene.propose(foe)
        told = msg(
            "{levels}. {who} is out already, so the GM says what comes of it.",
            levels=levels,
            who=foe,
        )
    else:
        scene.propose(foe, *GAME.damage(foe, damage))
        after = GAME.condition(apply(foe, GAME.damage(foe, damage))[0])
        left = declared(after.word if after else "")
        told = msg("{levels}, leaving {who} {left}", levels=levels, who=foe, left=left)
    scene.say(told, about=foe, otherwise=levels)
