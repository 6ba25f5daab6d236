"""What each kind of Torata spell does once it has been paid for."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.message import msg, plural, term
from bot.dice.tree import Check
from bot.games.twod6.combat.strike import wound
from bot.games.twod6.game import GAME
from bot.games.twod6.gear import ARMOURS
from bot.games.twod6.magic.torata import pacts
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells.energy import energy
from bot.games.twod6.spells.lingering import DEFENDS_WITH, ward_on
from bot.games.twod6.spells.tables import EP_A_TIER
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

_WEIGHTS = {stops: weight for weight, stops in ARMOURS.items()}
_STOPS_FIREARMS_FROM = 7


def on_targets(casting: Casting, targets: Sequence[Character]) -> None:
    """Cast a spell on each of its targets, who may resist it."""
    scene, use = casting.scene, casting.use
    if not targets and not use.resisted and not use.area:
        targets = [casting.caster]
    unresisted = [each for each in targets if not casting.is_resisted_by(each)]
    must_roll = scene.rule(GAME, "backfire") == "always" and (unresisted or not targets)
    if must_roll and not casting.attempt():
        return
    if not targets and use.does == "shunt":
        _shunt(casting, None)
    for target in targets:
        if target in unresisted:
            _take_effect(casting, target)
        elif (result := casting.attempt(casting.resistance(target))) is None:
            if use.does in ("linger", "harm"):
                _take_effect(replace(casting, turned=True), casting.caster)
        elif result.succeeded:
            _take_effect(casting, target, result.margin or 0)
        else:
            scene.announce("{who} **resists**.", who=target)


def _take_effect(casting: Casting, target: Character, margin: int = 0) -> None:
    """`margin` is that by which the target failed to resist."""
    match casting.use.does:
        case "linger" if casting.use.effect:
            casting.leave(target, casting.effect())
        case "armour":
            stops = casting.amount
            data: dict[str, Property] = {"armour": _WEIGHTS[stops], "_bound_armour": stops}
            if casting.tier >= _STOPS_FIREARMS_FROM:
                data |= {term("stops"): term("firearms"), "_against_firearms": stops}
            casting.leave(target, casting.effect(data))
        case "fear":
            casting.leave(target, casting.effect(rounds=max(1, margin)))
        case "heal":
            casting.affect(target, *GAME.heal(target, casting.amount))
        case "harm" if casting.amount:
            _harm(casting, target)
        case "shunt":
            _shunt(casting, target)
        case "pact":
            pacts.lay(casting, target)


def _harm(casting: Casting, target: Character) -> None:
    scene, amount = casting.scene, casting.amount
    scene.say("{who} takes **{hp}** HP a round.", who=target, hp=amount, about=casting.caster)
    casting.affect(target, *GAME.damage(target, amount))
    if not casting.turned and target.id > 0:
        touched = scene.then.targets if isinstance(scene.then, KeepTouching) else ()
        KeepTouching((*touched, target.id), amount).offer(scene)


class KeepTouching(Step, frozen=True, tag="2d6.touch"):
    """Heat or cold, round after round."""

    targets: tuple[int, ...]
    amount: int
    round: int = 1

    def offer(self, scene: Scene) -> None:
        buttons = Option("again", msg("Another round")), Option("stop", msg("Let go"))
        scene.ask(msg("-# Round {round} of the touch", round=self.round), self, *buttons)

    def run(self, scene: Scene, answer: Answer) -> None:
        if answer.key == "again":
            for target in self.targets:
                scene.propose(scene[target], *GAME.damage(scene[target], self.amount))
            replace(self, round=self.round + 1).offer(scene)
        elif (n := self.round) > 1:
            scene.announce(
                plural("The touch lasted {count} round.", "The touch lasted {count} rounds.", n)
            )


def _shunt(casting: Casting, target: Character | None) -> None:
    """Drain the target, or the life around. A hidden NPC seems to give in full, whatever it has."""
    scene, receiver, drained = casting.scene, casting.receiver, casting.amount
    if target and target.id > 0:
        if not target.sheet.hidden:
            drained = min(drained, energy(target))
        elif energy(target) < drained:
            scene.say("-# {who} had only {ep} EP.", who=target, ep=energy(target), about=target)
        scene.propose(target, Shift(target.id, "EP", -drained))
    gain = Shift(receiver.id, "EP", drained // EP_A_TIER)
    scene.say(
        "**{drained}** EP from {source}, and **{gained}** to {receiver}.",
        drained=drained,
        source=target or msg("the life around"),
        gained=gain.by,
        receiver=receiver,
        about=casting.caster,
    )
    if target is None:
        casting.affect(receiver, gain)
    else:
        scene.propose(receiver, replace(gain, follows=max(0, target.id)))


def ready_deflect(casting: Casting) -> None:
    """Note the tier for later attacks. Nothing is cast yet, so it cannot be dispelled."""
    tier = casting.tier
    data: dict[str, Property] = {term("ready at tier"): str(tier), "_spell_tier": tier}
    casting.leave(casting.caster, Entry(EFFECT, casting.use.effect, data=data))


def ward(casting: Casting, holder: Character) -> None:
    """Ward an object. `holder` is its own sheet, or the sheet that keeps note of it."""
    if result := casting.attempt():
        casting.leave(holder, casting.effect({DEFENDS_WITH: str(result.total)}, result.total))


def hex_object(casting: Casting, target: Character | None, warders: Sequence[Character]) -> None:
    """Attack the target, or the object in the detail, which the target or a warder may protect."""
    scene, caster, thing = casting.scene, casting.caster, casting.detail
    holders = [target] if target else [caster, *warders]
    holder = next((each for each in holders if ward_on(each, thing)), holders[0])
    against = casting.opposition(holder, ward_on(holder, thing) if target or thing else None)
    name = thing if thing and not caster.sheet.hidden else msg("the object")
    if not (result := casting.attempt(against, "" if target and not thing else name)):
        return
    if not result.succeeded:
        scene.announce("It is unharmed.")
    elif target and not thing:
        wound(scene, caster, target, result.margin or 0)
    else:
        scene.announce("It takes **{damage}** damage.", damage=result.margin or 0)


def illusion(casting: Casting, onlookers: Sequence[Character]) -> None:
    scene = casting.scene
    if not (cast := casting.attempt()):
        return
    for who in onlookers:
        resolve = scene.show(scene.roller.roll(Check(casting.resistance(who))), who.name)
        fooled = resolve.total < cast.total
        scene.announce("{who} is **fooled**." if fooled else "{who} **sees through** it.", who=who)
    effect = casting.effect({term("seen through at Resolve"): str(cast.total)})
    casting.leave(casting.caster, effect)
