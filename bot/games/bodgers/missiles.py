"""Shooting and throwing."""

from msgspec.structs import replace

from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.games.bodgers import attacks, gear
from bot.games.bodgers.blows import land
from bot.games.bodgers.checks import can_evade, check_parts
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.melee import require_foe, standing_style
from bot.games.bodgers.rolls import joined, require_able, roll, told
from bot.games.bodgers.spells import MOST_POINTS, POINTS
from bot.games.bodgers.values import divided, optional
from bot.rules.procedures.lines import Answer, Line
from bot.rules.procedures.procedure import Report
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Remove
from bot.sheets.sheet import EFFECT


class Shoot(Step, frozen=True, tag="bodgers.shoot"):
    who: int
    target: int
    weapon: str = ""
    metres: int = 0
    modifier: int = 0
    evades: bool | None = None

    def run(self, scene: Scene, answer: Answer) -> Report:
        who, target = scene[self.who], scene[self.target]
        require_foe(scene, who, target, styled=False)
        require_able(who)
        weapon = replace(gear.weapon_for(who, self.weapon, missile=True), kind="missile")
        gear.wielded(who, weapon)
        step = weapon.number("range")
        if self.metres and step <= 0:
            raise Refusal(
                f"{escape(weapon.name)} has no `range`, the metres for each −1. Give it one with "
                f"{who.command('item', name=weapon.name)}, or leave out `metres` and use "
                "`modifier`."
            )
        far = self.metres // step if self.metres else 0
        size = divided(optional(target, "SIZ") or 0, 5)
        parts = attacks.attack_parts(who, weapon, target)
        parts += [(size, "size"), (-far, "range"), (self.modifier, "")]
        spells = [each for each in attacks.spells_on(who, weapon) if each[0].weapon == "missile"]
        count = 1 + sum(
            spell.missiles * min(effect.number(POINTS, 1), MOST_POINTS) for spell, effect in spells
        )

        lines: list[Line] = []
        totals = []
        for _ in range(count):
            shown = roll(scene, who, parts, target=SUCCESS, fumbles_at=-far, reads=[target])
            totals.append(shown.result.total)
            lines += [shown, *attacks.fumble(scene, who, weapon, shown.result.total + far)]
        hits = [total for total in totals if total >= SUCCESS]
        # The shooter may grant a dodge, but not take away one that the target has chosen.
        overruled = self.evades is False and scene.controls(target)
        evades = self.evades or (standing_style(target) == "evade" and not overruled)
        dodge = None
        if hits and evades and can_evade(target):
            shown = roll(
                scene, target, check_parts(target, ["Evade"]), label=f"{target.name} evades"
            )
            dodge = shown.result.total
            lines.append(shown)
            hits = [total for total in hits if total >= dodge]
        if not hits:
            lines.append(told("**A miss.**"))
        blows = [attacks.blow(scene, who, weapon, target.id, total, dodge) for total in hits]
        title = told("**{}** shoots at **{}**", who.name, target.name)
        spent = tuple(Remove(who.id, EFFECT, effect.name) for _, effect in spells)
        return joined(
            Report(title, paid=spent),
            *lines,
            *attacks.gear_notes(who, weapon),
            land(scene, blows, [(who.id, weapon.skill)]),
        )
