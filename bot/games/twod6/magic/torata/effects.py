"""What each kind of Torata spell does once it has been paid for."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.message import msg, term
from bot.dice.tree import Check, Side
from bot.games.twod6.combat.defence import note_backfire
from bot.games.twod6.combat.strike import wound
from bot.games.twod6.game import GAME
from bot.games.twod6.gear import ARMOURS
from bot.games.twod6.magic.torata import pacts
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells.energy import energy
from bot.games.twod6.spells.lingering import DEFENDS_WITH, WILL, ward_on
from bot.games.twod6.spells.tables import EP_A_TIER
from bot.sheets.changing.changes import Put, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

_WEIGHTS = {stops: weight for weight, stops in ARMOURS.items()}
_STOPS_FIREARMS_FROM = 7


def on_targets(casting: Casting, targets: Sequence[Character]) -> None:
    """Cast a spell on each of its targets, who may resist it."""
    use = casting.use
    if not targets and not use.resisted and not use.area:
        targets = [casting.caster]
    if not gets_under_way(casting, targets):
        return
    if not targets and use.does == "shunt":
        _shunt(casting, None, casting.scene[casting.terms.receiver])
    for target in targets:
        on_target(casting, target)


def gets_under_way(casting: Casting, targets: Sequence[Character]) -> bool:
    """Roll for a backfire, where the house does so for a spell that someone does not resist."""
    is_unrolled = not targets or not all(map(casting.is_resisted_by, targets))
    must_roll = casting.scene.rule(GAME, "backfire") == "always" and not casting.is_stored
    if must_roll and is_unrolled and not casting.attempt():
        turn_on_caster(casting, next(iter(targets), None))
        return False
    return True


def on_target(casting: Casting, target: Character, deflects: Side | None = None) -> bool:
    """Cast it on one target, who may meet it with a Deflect, and say whether it took effect."""
    if not casting.is_resisted_by(target):
        _take_effect(casting, target)
        return True
    result = casting.attempt(deflects or casting.resistance(target))
    if result is None:
        turn_on_caster(casting, target)
        return False
    if deflects:
        note_backfire(casting.scene, target, result)
    if result.succeeded:
        _take_effect(casting, target, result.margin or 0)
    else:
        casting.scene.announce("{who} **resists**.", who=target)
    return result.succeeded


def turn_on_caster(casting: Casting, target: Character | None) -> None:
    """Offer against its caster what a backfired spell would have done to an unwilling target."""
    turned, caster = replace(casting, turned=True), casting.caster
    if casting.use.does == "shunt":
        _shunt(turned, caster, None if target is caster else target)
    elif casting.use.resisted:
        _take_effect(turned, caster)


def _take_effect(casting: Casting, target: Character, margin: int = 0) -> None:
    """`margin` is that by which the target failed to resist, or 0 if they did not try."""
    scene, amount = casting.scene, casting.amount
    match casting.use.does:
        case "linger" if casting.use.effect:
            casting.leave(target, casting.effect())
        case "armour":
            data: dict[str, Property] = {"armour": _WEIGHTS[amount], "_bound_armour": amount}
            if casting.tier >= _STOPS_FIREARMS_FROM:
                data |= {term("stops"): term("firearms"), "_against_firearms": amount}
            casting.leave(target, casting.effect(data))
        case "fear":
            casting.leave(target, casting.effect(rounds=margin or casting.tier))
        case "heal":
            casting.affect(target, *GAME.heal(target, amount))
        case "harm" if amount:
            is_once = casting.turned or (casting.is_stored and not casting.terms.rounds)
            scene.say(
                "{who} takes **{hp}** HP." if is_once else "{who} takes **{hp}** HP a round.",
                who=target,
                hp=amount,
                about=casting.caster,
            )
            casting.affect(target, *GAME.damage(target, amount))
        case "shunt":
            _shunt(casting, target, scene.cast.get(casting.terms.receiver))
        case "pact":
            pacts.lay(casting, target)


def _shunt(casting: Casting, source: Character | None, receiver: Character | None) -> None:
    """Drain someone, or the life around. A hidden NPC seems to give in full, whatever it has."""
    scene, drained = casting.scene, casting.amount
    if receiver is None:
        if source:
            casting.affect(source, Shift(source.id, "EP", -drained))
        return
    if source and source.id > 0:
        if not source.sheet.hidden:
            drained = min(drained, energy(source))
        elif energy(source) < drained:
            scene.say("-# {who} had only {ep} EP.", who=source, ep=energy(source), about=source)
        scene.propose(source, Shift(source.id, "EP", -drained))
    gain = Shift(receiver.id, "EP", drained // EP_A_TIER)
    scene.say(
        "**{drained}** EP from {source}, and **{gained}** to {receiver}.",
        drained=drained,
        source=source or msg("the life around"),
        gained=gain.by,
        receiver=receiver,
        about=casting.caster,
    )
    if source is None:
        casting.affect(receiver, gain)
    else:
        scene.propose(receiver, replace(gain, follows=max(0, source.id)))


def ready_deflect(casting: Casting, target: Character) -> None:
    """Note the tier for later attacks. Nothing is cast yet, so it cannot be dispelled.

    A stored one is paid for: a candle's while it burns, and any other for one attack.
    """
    tier, will = casting.tier, casting.terms.will
    data: dict[str, Property] = {term("ready at tier"): str(tier), "_spell_tier": tier}
    data |= {} if will is None else {WILL: will}
    effect = Entry(EFFECT, casting.use.effect, casting.terms.rounds, data=data)
    casting.affect(target, Put(target.id, effect))


def ward(casting: Casting, holder: Character) -> None:
    """Ward an object. `holder` is its own sheet, or the sheet that keeps note of it."""
    if result := casting.attempt():
        casting.leave(holder, casting.effect({DEFENDS_WITH: str(result.total)}, result.total))


def hex_object(casting: Casting, target: Character | None, warders: Sequence[Character]) -> None:
    """Attack the target, or the object in the detail, which the target or a warder may protect."""
    scene, caster, thing = casting.scene, casting.caster, casting.terms.detail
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
