"""What each kind of Torata spell does once it has been paid for."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.games.twod6.attack import Part, wound
from bot.games.twod6.casting import Casting
from bot.games.twod6.energy import energy
from bot.games.twod6.gear import ARMOURS
from bot.games.twod6.lingering import DEFENDS_WITH, standing, ward_on
from bot.games.twod6.magic import EP_A_TIER, Does
from bot.games.twod6.pacts import HELD_EP, held_spells
from bot.games.twod6.working import GAME, Working
from bot.rules.procedures.lines import Answer, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Append, Put, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

_WEIGHTS = {stops: weight for weight, stops in ARMOURS.items()}
_STOPS_FIREARMS_FROM = 7


def _linger(casting: Casting, target: Character, margin: int) -> None:
    if casting.use.effect:
        casting.affect(target, Put(target.id, casting.effect()))


def _armour(casting: Casting, target: Character, margin: int) -> None:
    stops = casting.amount
    data: dict[str, Property] = {"armour": _WEIGHTS[stops], "_bound_armour": stops}
    if casting.tier >= _STOPS_FIREARMS_FROM:
        data |= {"stops": "firearms", "_against_firearms": stops}
    casting.affect(target, Put(target.id, casting.effect(data)))


def _fear(casting: Casting, target: Character, margin: int) -> None:
    casting.affect(target, Put(target.id, casting.effect(rounds=max(1, margin))))


def _heal(casting: Casting, target: Character, margin: int) -> None:
    casting.affect(target, *GAME.heal(target, casting.amount))


def _harm(casting: Casting, target: Character, margin: int) -> None:
    working = casting.working
    if not casting.amount:
        return
    working.say("{} takes **{}** HP a round.", target.name, casting.amount, about=[casting.caster])
    casting.affect(target, *GAME.damage(target, casting.amount))
    if not casting.turned and target.id > 0:
        touched = working.then.targets if isinstance(working.then, KeepTouching) else ()
        KeepTouching((*touched, target.id), casting.amount).offer(working)


class KeepTouching(Step, frozen=True, tag="2d6.touch"):
    """Heat or cold, round after round."""

    targets: tuple[int, ...]
    amount: int
    round: int = 1

    def offer(self, working: Working) -> None:
        question = say("-# Round {} of the touch", self.round, about=[])
        buttons = (Option("again", "Another round"), Option("stop", "Let go"))
        working.ask(Prompt(question, buttons), self)

    def run(self, scene: Scene, answer: Answer) -> Report:
        working = Working(scene)
        if answer.key == "again":
            for target in self.targets:
                working.proposed += GAME.damage(scene[target], self.amount)
            replace(self, round=self.round + 1).offer(working)
        elif self.round > 1:
            working.say("The touch lasted {} rounds.", self.round, about=[])
        return working.report()


def shunt(casting: Casting, target: Character | None, margin: int = 0) -> None:
    """With no target, it feeds on the life all around."""
    working, receiver = casting.working, casting.receiver or casting.caster
    drained = casting.amount
    if target and target.id > 0:
        if not target.sheet.hidden:
            drained = min(drained, energy(target))
        elif energy(target) < drained:
            working.say("-# {} had only {} EP.", target.name, energy(target), about=[target])
        working.proposed.append(Shift(target.id, "EP", -drained))
    gained = drained // EP_A_TIER
    source = target.name if target else "the life around"
    template = "**{}** EP from {}, and **{}** to {}."
    working.say(template, drained, source, gained, receiver.name, about=[casting.caster])
    gain = Shift(receiver.id, "EP", gained)
    if target is None:
        casting.affect(receiver, gain)
    else:
        working.proposed.append(replace(gain, follows=max(0, target.id)))


def _pact(casting: Casting, target: Character, margin: int) -> None:
    caster, kind = casting.caster, casting.use.effect
    held = held_spells(caster, casting.detail, casting.amount)
    effect = replace(casting.effect({HELD_EP: held.ep}), name=f"{kind} no.", text=held.text)
    if caster.sheet.hidden and not target.sheet.hidden:
        # Its spells are the caster's secret, so the caster's sheet keeps them.
        note = Entry(EFFECT, f"Laid {kind.lower()} no.", text=f"{target.name}: {held.text}")
        casting.affect(caster, Append(caster.id, note))
        effect = replace(effect, text="")
    casting.affect(target, Append(target.id, effect))


ON_A_TARGET: dict[Does, Callable[[Casting, Character, int], None]] = {
    "linger": _linger,
    "armour": _armour,
    "fear": _fear,
    "heal": _heal,
    "harm": _harm,
    "shunt": shunt,
    "pact": _pact,
}
"""Each is given the margin by which the target failed to resist."""


def ready_deflect(casting: Casting) -> None:
    """Nothing is cast yet, so there is nothing to dispel."""
    data: dict[str, Property] = {"ready at tier": str(casting.tier), "_spell_tier": casting.tier}
    casting.affect(
        casting.caster, Put(casting.caster.id, Entry(EFFECT, casting.use.effect, data=data))
    )


def ward(casting: Casting, holder: Character) -> None:
    """`holder` is the object's own sheet, or the sheet that keeps note of it."""
    if result := casting.roll_alone():
        effect = casting.effect({DEFENDS_WITH: str(result.total)}, result.total)
        casting.affect(holder, Put(holder.id, effect))


def hex_object(casting: Casting, target: Character | None) -> None:
    """With a detail, the target only owns the object."""
    working = casting.working
    holders = [target] if target else [casting.caster, *casting.warders]
    holder = next((each for each in holders if ward_on(each, casting.detail)), holders[0])
    found = ward_on(holder, casting.detail) if target or casting.detail else None
    against = casting.opposition(standing(found) if found else "2d6")
    thing = "" if casting.caster.sheet.hidden else casting.detail
    is_the_object = target and not casting.detail
    result = casting.contest(against, holder, "" if is_the_object else thing or "the object")
    if result is None:
        return
    if not result.succeeded:
        working.say("It is unharmed.", about=[])
    elif target and not casting.detail:
        wound(working, casting.caster, target, [Part("margin", result.margin or 0)])
    else:
        working.say("It takes **{}** damage.", result.margin or 0, about=[])


def illusion(casting: Casting, onlookers: Sequence[Character]) -> None:
    working, caster = casting.working, casting.caster
    cast = casting.roll_alone()
    if cast is None:
        return
    for onlooker in onlookers:
        resolve = working.scene.roll(casting.resistance(onlooker), onlooker)
        working.show(resolve, onlooker.name)
        verdict = "is **fooled**." if resolve.total < cast.total else "**sees through** it."
        working.say("{} " + verdict, onlooker.name, about=[])
    effect = casting.effect({"seen through at Resolve": str(cast.total)})
    casting.affect(caster, Put(caster.id, effect))
