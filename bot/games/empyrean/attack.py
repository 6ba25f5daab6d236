"""An attack: the contest, the soak, and the health levels that it costs."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.dice.tree import Side
from bot.rules.procedures.contest import CANCEL
from bot.games.empyrean.effort import MODIFIERS, Effort, dice_words, unjudged
from bot.games.empyrean.gear import Weapon, soak_dice
from bot.games.empyrean.trials import cancelled, require_answerer, waiting_for
from bot.rules.planning.planner import opposed
from bot.rules.procedures.procedure import (
    Answer,
    Line,
    Option,
    Report,
    Say,
    Scene,
    Shown,
    Step,
    say,
)
from bot.games.shipped import game_of
from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.sheets.applying import apply
from bot.sheets.character import Character, Missing

Style: TypeAlias = Literal["Force", "Finesse", "Resolve", "Ranged"]
DODGE = "Dodge"
ASPECT_OF = {
    "Force": "Force",
    "Finesse": "Adeptness",
    "Resolve": "Fortitude",
    "Ranged": "Adeptness",
    DODGE: "Adeptness",
}
_SUBSTITUTES = ("Finesse", "Resolve")
_SUBSTITUTE_LEVEL = 4
_RANGED_MIGHT = 1


def _may_use(character: Character, style: str) -> bool:
    try:
        return style not in _SUBSTITUTES or character.value(ASPECT_OF[style]) >= _SUBSTITUTE_LEVEL
    except Missing:
        return False


def _require_given(character: Character, aspect: str) -> None:
    if character.id < 0 and not character.formula(aspect):
        raise Refusal(
            f"That needs the {aspect} of {escape(character.name)}. Add `{aspect} 3` to their "
            "values, or a number alone for every other Aspect."
        )


def _pool_text(scene: Scene, effort: Effort, style: str, weapon_dice: int = 0) -> str:
    character, aspect = scene[effort.sheet], ASPECT_OF[style]
    _require_given(character, aspect)
    if not _may_use(character, style):
        raise Refusal(
            f"{style} takes {aspect} {_SUBSTITUTE_LEVEL} or 5, which {escape(character.name)} "
            "lacks. Use Force."
        )
    return replace(effort, aspect=aspect).text(scene, -(style in _SUBSTITUTES), weapon_dice)


class Attack(Step, frozen=True, tag="empyrean.attack"):
    attacker: Effort
    defender: Effort
    style: Style
    weapon: Weapon
    pool: Side | None = None
    might: int = _RANGED_MIGHT
    """The attacker's pool and Might, as they stood when the attack was declared."""

    def run(self, scene: Scene, answer: Answer) -> Report:
        if not answer.key:
            return self._begin(scene)
        if answer.key == CANCEL.key:
            return cancelled(scene, self.attacker)
        require_answerer(scene, self.defender.sheet)
        if answer.key == MODIFIERS:
            return replace(self, defender=self.defender.modified(answer))._waiting(scene)
        return self._struck(scene, answer.key)

    def _begin(self, scene: Scene) -> Report:
        attacker, defender = scene[self.attacker.sheet], scene[self.defender.sheet]
        text = _pool_text(scene, self.attacker, self.style, self.weapon.dice)
        begun = replace(self, pool=scene.plan(text, attacker).left)
        if self.style != "Ranged":
            _require_given(attacker, "Force")
            begun = replace(begun, might=attacker.whole("Might"))
        verb = "🏹 **{}** shoots at" if self.style == "Ranged" else "⚔️ **{}** attacks"
        title = say(verb + " **{}**", attacker.name, defender.name, about=[])
        # Nobody is there to answer for a target without a sheet.
        waits = defender.id > 0
        report = begun._waiting(scene) if waits else begun._struck(scene, self._defences(scene)[0])
        lines = (*self._means(attacker), *self.attacker.lines(scene), *report.lines)
        return replace(report, title=title, lines=lines, paid=self.attacker.costs(scene))

    def _means(self, attacker: Character) -> list[Say]:
        weapon = self.weapon
        parts = [f"{self.style}, {dice_words(-1)}"] if self.style in _SUBSTITUTES else []
        if weapon.name:
            parts.append(weapon.name + f", {dice_words(weapon.dice)}" * bool(weapon.dice))
        return [say("-# {}", " · ".join(parts), about=[attacker])] if parts else []

    def _defences(self, scene: Scene) -> list[str]:
        """A hidden NPC is offered every one, since the buttons would tell its levels."""
        if self.style == "Ranged":
            return [DODGE]
        defender = scene[self.defender.sheet]
        styles = ["Force", *_SUBSTITUTES]
        if scene.rule(game_of(defender), "defence") == "dodge":
            styles.append(DODGE)
        return [style for style in styles if defender.sheet.hidden or _may_use(defender, style)]

    def _waiting(self, scene: Scene) -> Report:
        defender, defences = scene[self.defender.sheet], self._defences(scene)
        buttons = [Option(style, style, chosen=True) for style in defences]
        question = "⏳ {}, dodge!" if self.style == "Ranged" else "⏳ {}, defend with…"
        return waiting_for(
            scene, self.defender, say(question, defender.name, about=[]), buttons, self
        )

    def _struck(self, scene: Scene, defence: str) -> Report:
        assert self.pool
        defender = scene[self.defender.sheet]
        theirs = scene.plan(_pool_text(scene, self.defender, defence), defender).left
        _require_given(defender, "Fortitude")
        armour = soak_dice(defender)
        soaking = scene.plan("Fortitude" + f"{armour:+}" * bool(armour), defender)
        result = scene.roller.roll(opposed(self.pool, theirs))
        lines: list[Line] = [*self.defender.lines(scene), Shown("Attack", result)]
        paid, margin = self.defender.costs(scene), result.margin or 0
        if margin <= 0:
            miss = "**Miss.**" if margin else "**Stalemate:** no hit."
            return Report(lines=(*lines, say(miss, about=[])), paid=paid)

        soak = unjudged(scene.roller.roll(soaking))
        damage, working = self._damage(scene, margin, max(0, soak.total))
        changes = tuple(game_of(defender).damage(defender, damage)) if damage else ()
        lines += [Shown(f"{defender.name} soaks", soak), _harm(defender, damage), working]
        return Report(lines=tuple(lines), paid=paid, proposed=changes)

    def _damage(self, scene: Scene, margin: int, soak: int) -> tuple[int, Say]:
        attacker = scene[self.attacker.sheet]
        might, weapon = self.might, self.weapon.damage
        force = f"{might} at range" if self.style == "Ranged" else f"Might {might}"
        force += f" {'+' if weapon > 0 else '−'} weapon {abs(weapon)}" * bool(weapon)
        if scene.rule(game_of(attacker), "damage") == "lethal":
            damage, working = margin - soak + might + weapon, "-# margin {} − soak {} + " + force
        else:
            damage = min(margin - soak, might + weapon)
            working = "-# margin {} − soak {}, at most " + force
        return max(0, damage), say(working, margin, soak, about=[attacker])


def _harm(defender: Character, damage: int) -> Say:
    if not damage:
        return say("**Hit**, but no harm done.", about=[])
    levels = f"💥 **{damage}** health level{'s' * (damage != 1)}"
    game = game_of(defender)
    after = game.condition(apply(defender, game.damage(defender, damage))[0])
    plain = say(levels, about=[])
    return say(levels + ", leaving {} {}", defender.name, after, about=[defender], otherwise=plain)
