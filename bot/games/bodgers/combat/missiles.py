"""Shooting and throwing."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import weapons
from bot.games.bodgers.combat import blows
from bot.games.bodgers.combat.melee import require_foe
from bot.games.bodgers.combat.stances import standing_style
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic.spells import MOST_POINTS, POINTS
from bot.games.bodgers.options import Modifier, WeaponName, actor, other
from bot.games.bodgers.rolls import roll
from bot.games.bodgers.values import divided, optional
from bot.rules.actions import Numeric, Parameter, action
from bot.rules.procedures.scene import Scene
from bot.sheets.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT


@action("Shoot or throw")
def shoot(
    scene: Scene,
    *,
    target: Annotated[Character, other(term("A character, or just a SIZ"), "SIZ", term("Target"))],
    weapon: WeaponName = "",
    metres: Annotated[int, Numeric("How far", 0, 10_000)] = 0,
    modifier: Modifier = 0,
    evades: Annotated[bool | None, Parameter("The target spends the round dodging")] = None,
    character: Annotated[Character, actor(weapons.COMBAT)],
) -> None:
    who = character
    require_foe(scene, who, target)
    used = replace(weapons.weapon_for(who, weapon, missile=True), kind="missile")
    step = used.number(who, "range")
    if metres and step <= 0:
        raise Refusal(
            "{weapon} has no `range`, the metres for each −1. Give it one with {how}, or leave "
            "out `metres` and use `modifier`.",
            weapon=used,
            how=who.command("item", name=used.name),
        )
    far, size = metres // step if metres else 0, divided(optional(target, "SIZ") or 0, 5)
    parts = blows.attack_parts(who, used, target)
    parts += [(size, term("size")), (-far, term("range")), modifier]
    scene.title("**{who}** shoots at **{foe}**", who=who, foe=target)
    count, hits = 1, []
    for spell, effect in used.spells(who):
        if spell.weapon == "missile":
            count += spell.missiles * min(effect.number(POINTS, 1), MOST_POINTS)
            scene.charge(Remove(who.id, EFFECT, effect.name))
    for _ in range(count):
        shot = roll(
            scene, who, *parts, label=who.name, weapon=used, fumbles_at=-far, reads=[target]
        )
        blows.fumble(scene, who, used, shot.total + far)
        hits += [shot.total] * shot.succeeded
    # The shooter may grant a dodge, but not take away one that the target has chosen.
    overruled = evades is False and scene.controls(target)
    dodges, dodge = evades or (standing_style(target) == "evade" and not overruled), None
    if hits and dodges and wounds.can_evade(target):
        dodge = roll(scene, target, "Evade", label=msg("{who} evades", who=target), vs=None).total
        hits = [total for total in hits if total >= dodge]
    if not hits:
        scene.announce("**A miss.**")
    blows.note_gear(scene, who, used)
    landed = [blows.blow(scene, who, used, target.id, total, dodge) for total in hits]
    blows.land(scene, landed, [(who.id, used.skill)])
