"""Shooting and throwing."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import weapons
from bot.games.bodgers.advancement.experience import Use
from bot.games.bodgers.combat import blows, gear_questions, rounds
from bot.games.bodgers.combat.melee import require_foe
from bot.games.bodgers.combat.stances import can_evade, standing_style
from bot.games.bodgers.game import GAME
from bot.games.bodgers.magic.spells import MOST_POINTS, POINTS
from bot.games.bodgers.options import Modifier, a_name, actor, other
from bot.games.bodgers.rolls import roll
from bot.games.bodgers.values import divided, optional
from bot.games.bodgers.weapons import Weapon
from bot.rules.actions import Numeric, Parameter, Typing, action
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT

_EVADE, _TAKE = Option("evade", msg("Evade"), chosen=True), Option("take", msg("Take the hit"))


def _missile_names(typing: Typing) -> list[str]:
    """What can be shot, and then what can be thrown."""
    ready = [each for each in weapons.ready_weapons(typing.who) if each.kind in ("missile", "held")]
    return [each.name for each in sorted(ready, key=lambda each: each.kind != "missile")]


@action("Shoot or throw")
def shoot(
    scene: Scene,
    *,
    target: Annotated[Character, other(term("A character, or just a SIZ"), "SIZ", term("Target"))],
    weapon: Annotated[str, a_name(term("If not your best"), _missile_names)] = "",
    metres: Annotated[int, Numeric("How far", 0, 10_000)] = 0,
    modifier: Modifier = 0,
    evades: Annotated[bool | None, Parameter("The target spends the round dodging")] = None,
    character: Annotated[Character, actor(weapons.COMBAT)],
) -> None:
    who = character
    # Evading would use up the action of someone in a fight, so it is not the shooter's to grant.
    require_foe(scene, who, target, "evade" if evades and target.id in scene.acted else None)
    GAME.require_able(who)
    used = replace(weapons.weapon_for(who, weapon, missile=True), kind="missile")
    is_small = used.is_a("small_thrown") and not used.is_a("launcher")
    rounds.spend(scene, who, rounds.THROW if is_small else rounds.ACT)
    gear_questions.about_weapon(who, used)
    far, size = _range_steps(who, used, metres), divided(optional(target, "SIZ") or 0, 5)
    # The shooter may grant a dodge, but not take away one that the target might choose.
    dodges = _dodges(scene, target, evades if evades or scene.controls(target) else None)
    if dodges is not None:
        _ask_about_cover(target)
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
    blows.note_gear(scene, who, used)
    landing = tuple(blows.blow(scene, who, used, target.id, total, None) for total in hits)
    shots = Shots(target.id, landing, (who.id, used.skill))
    if hits and dodges is None:
        question = msg(
            "{who}, do you evade? It takes your action this round."
            if target.id in scene.acted
            else "{who}, do you evade?",
            who=target,
        )
        return scene.ask(question, shots, _EVADE, _TAKE, of=target, is_defence=True)
    return shots.land(scene, dodges=bool(dodges))


def _range_steps(who: Character, weapon: Weapon, metres: int) -> int:
    if not metres:
        return 0
    gear_questions.about_range(who, weapon)
    step = weapon.number(who, "range")
    if step <= 0:
        raise Refusal(
            "{weapon} has no `range`, the metres for each −1. Give it one with {how}, or leave "
            "out `metres` and use `modifier`.",
            weapon=weapon,
            how=who.command("item", name=weapon.name),
        )
    return metres // step


def _may_dodge(scene: Scene, target: Character) -> bool:
    return can_evade(target) and rounds.spent_on(scene, target) in ("", "evade")


def _dodges(scene: Scene, target: Character, told: bool | None) -> bool | None:
    """Whether the target means to evade, or None if their player is to be asked."""
    if told is not None:
        return told
    if not _may_dodge(scene, target):
        return False
    if "evade" in (standing_style(target), rounds.spent_on(scene, target)):
        return True
    return None if scene.is_anothers(target) else False


def _ask_about_cover(target: Character) -> None:
    gear_questions.about_armour(target)
    if weapons.stance(target, "cover"):
        gear_questions.about_shields(target)


class Shots(Step, frozen=True, tag="bodgers.shots"):
    """Missiles that will hit. They wait while another player says whether they evade."""

    target: int
    hits: tuple[blows.Blow, ...]
    used: Use

    def run(self, scene: Scene, answer: Answer) -> None:
        _ask_about_cover(scene[self.target])
        self.land(scene, dodges=answer.key == _EVADE.key)

    def land(self, scene: Scene, *, dodges: bool) -> None:
        target, hits = scene[self.target], list(self.hits)
        if not hits:
            scene.announce("❌ **A miss.**")
        elif dodges and not _may_dodge(scene, target):
            scene.say(
                "-# {who} has acted this round, so cannot evade."
                if can_evade(target)
                else "-# {who} is in no state to evade.",
                who=target,
                about=target,
            )
        elif dodges:
            rounds.spend(scene, target, "evade")
            dodge = roll(scene, target, "Evade", label=msg("{who} evades", who=target), vs=None)
            hits = [each for each in hits if each.score >= dodge.total]
            hits = [replace(it, criticals=blows.criticals(it.score, dodge.total)) for it in hits]
            if not hits:
                scene.announce("❌ **A miss.**")
        blows.land(scene, hits, [self.used])
