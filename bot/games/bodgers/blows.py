"""Landing blows: critical effects, damage, parry and armour."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.tree import Call, Node, Number
from bot.games.bodgers import gear, harm
from bot.games.bodgers.advancement import Use, offer_checks
from bot.games.bodgers.attacks import Blow
from bot.games.bodgers.rolls import STRESS_DIE, counted, joined, proposing, roll, told
from bot.games.bodgers.values import divided, number
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt, Say
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import STOWED

# An effect that can be taken again has a line for each time, and a menu holds 25 lines.
_REPEATS = {"die": 6, "armour": 2, "parry": 5}
_LABELS = {
    "die": ("Extra damage die", "Keep the highest"),
    "armour": ("Ignore half the armour", "Twice ignores it all"),
    "parry": ("Ignore 3 parry", ""),
    "disarm": ("Disarm", "No wound. Needs damage over STR + DEX + the weapon's parry"),
    "break": ("Break the weapon", "Needs damage over 5 × its parry"),
}


def land(scene: Scene, blows: Sequence[Blow], used: Sequence[Use]) -> Report:
    """Each in turn, until one has critical effects to be picked."""
    report = Report()
    for at, blow in enumerate(blows):
        report = joined(report, _headline(scene, blow))
        if blow.criticals:
            waiting = Criticals(tuple(blows[at:]), tuple(used))
            return joined(report, Report(prompt=_prompt(scene, blow), then=waiting))
        report = joined(report, _strike(scene, blow, ()))
    return joined(report, offer_checks(scene, used))


def _headline(scene: Scene, blow: Blow) -> Say:
    text = "**{} hits**, " + ("parried" if blow.parried else "unparried")
    if blow.criticals:
        text += f", with **{counted(blow.criticals, 'critical')}**"
    return told(text, scene[blow.by].name)


def _prompt(scene: Scene, blow: Blow) -> Prompt:
    target = scene[blow.on]
    shielded = blow.parried or (not target.sheet.hidden and gear.stance(target, "cover"))
    options = [
        Option(f"{key} {time}", label + f" ({time})" * (time > 1), description)
        for key, (label, description) in _LABELS.items()
        if key != "parry" or shielded
        for time in range(1, min(blow.criticals, _REPEATS.get(key, 1)) + 1)
    ]
    table = harm.locations(scene)
    options += [
        Option(f"at {table.index(at)}", f"Hit the {at}") for at in dict.fromkeys(table[::-1])
    ]
    effects = counted(blow.criticals, "critical effect")
    menu = Menu("effects", f"Pick {effects}", tuple(options), most=blow.criticals)
    question = told("{}, pick {}.", scene[blow.by].name, effects)
    return Prompt(question, (Option("none", "No effects"),), (menu,), owners_of=(blow.by,))


class Criticals(Step, frozen=True, tag="bodgers.criticals"):
    blows: tuple[Blow, ...]
    used: tuple[Use, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> Report:
        blow, *rest = self.blows
        if len(answer.values) > blow.criticals:
            raise Refusal(f"Pick up to {blow.criticals}.")
        return joined(_strike(scene, blow, answer.values), land(scene, rest, self.used))


def _strike(scene: Scene, blow: Blow, picked: Sequence[str]) -> Report:
    attacker, target = scene[blow.by], scene[blow.on]
    effects = Counter(each.split()[0] for each in picked)
    if effects["at"] > 1:
        raise Refusal("A blow lands in one place. Pick one location.")
    if effects["disarm"] and effects["break"]:
        raise Refusal("Pick disarming or breaking the weapon, not both.")
    dice: list[Node] = [STRESS_DIE] * (1 + effects["die"])
    dice += [Number(blow.least_die)] if blow.least_die else []
    die = Call("max", tuple(dice)) if len(dice) > 1 else STRESS_DIE
    shown = roll(scene, attacker, blow.damage, label="Damage", die=die, fumbles_at=None)
    damage = shown.result.total
    names = [
        _LABELS[key][0].lower() + f" ×{n}" * (n > 1) for key, n in effects.items() if key != "at"
    ]
    report = joined(*[told("Picked: {}", ", ".join(names))] * bool(names), shown)

    weapon = _guard(target, blow)
    if effects["disarm"] or effects["break"]:
        report = joined(report, _at_weapon(target, weapon, damage, bool(effects["disarm"])))
        if effects["disarm"]:
            return report
    at, place = harm.location_line(scene, blow.score)
    for each in picked:
        if each.startswith("at "):
            at = harm.locations(scene)[int(each[3:])]
            place = told("Aimed at the **{}**", at)
    parry = max(gear.parry(target, weapon) * blow.parried, gear.cover(target, at))
    armour = gear.armour(target)
    stopped = [
        (max(0, parry - 3 * effects["parry"]), "parry" if blow.parried else "shield"),
        (armour - divided(armour * min(2, effects["armour"]), 2), "armour"),
    ]
    return joined(report, place, harm.hurt(scene, target, damage, stopped, at))


def _guard(target: Character, blow: Blow) -> gear.Weapon:
    """The weapon may have been lost while the blow waited."""
    ready = {weapon.name: weapon for weapon in gear.weapons(target)}
    return ready.get(blow.guard) or gear.weapon_for(target, "")


def _at_weapon(target: Character, weapon: gear.Weapon, damage: int, disarm: bool) -> Report:
    parry = gear.weapon_parry(target, weapon)
    over = number(target, "STR") + number(target, "DEX") + parry if disarm else 5 * parry
    done = damage > over and weapon.kind != "natural"
    if disarm:
        verdict = "**{} is disarmed**" if done else "**{} is not disarmed**"
    else:
        verdict = "**{}'s weapon breaks**" if done else "**{}'s weapon holds**"
    plain = told(verdict, target.name)
    why = ": there is none" if weapon.kind == "natural" else f": it takes over {over}"
    line = say(verdict + why, target.name, about=[target], otherwise=plain)
    if not (done and weapon.item):
        return Report(lines=(line,))
    marked = replace(weapon.item, data={**weapon.item.data, STOWED if disarm else "broken": 1})
    return proposing(target, [Put(target.id, marked)], line)
