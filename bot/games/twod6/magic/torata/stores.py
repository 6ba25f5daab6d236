"""Energy beyond one caster's own: Kesshō, circles, rituals and Energy Shunt."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import figures, msg, plural
from bot.core.refusal import Refusal
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.pledges import SharedCost
from bot.games.twod6.magic.torata.cast import TorataCast
from bot.games.twod6.magic.torata.vetting import vet_circle
from bot.games.twod6.options import Actor, ActorOrValues, Modifier
from bot.games.twod6.rolls import TAKE_SEVEN, TWO_DICE
from bot.games.twod6.spells import energy
from bot.games.twod6.spells.spellbook import casts_freely
from bot.games.twod6.spells.sunlight import IN_THE_SUN
from bot.games.twod6.spells.tables import GRAMS_AN_EP, KESSHO
from bot.rules.actions import Numeric, Parameter, Pick, Who, Words, action
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Put, Raise, Remove, SetTrack, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, RESTS, TRACK, VALUE, Entry, Gauge

_RITUAL_DC = 7
_RITUAL_EP_A_POINT = 30
_USES = {
    "grams": msg("Set its weight, in grams"),
    "sun": msg("Leave it in the sun, for hours"),
    "touch": msg("Fill it from your own EP, for rounds"),
    "draw": msg("Draw EP from it"),
}
_DRAINED = Who(
    "Who is drained; by default the plants and animals around", need="target", left_out="none"
)
Cost = Annotated[int, Numeric("What the spell costs", 1, 100_000)]


@action("Keep a store of Kesshō: weigh it, charge it or draw on it")
def kessho(
    scene: Scene,
    *,
    do: Annotated[str, Pick("What to do", _USES)],
    amount: Annotated[int, Numeric("Grams, hours, rounds or EP", 0, 10_000_000)],
    character: Actor,
) -> None:
    scene.title("**{who}** · Kesshō", who=character)
    scene.confide(character)
    if do in ("touch", "draw"):
        GAME.require_able(character)
    {"grams": _weigh, "sun": _sun, "touch": _touch, "draw": _draw}[do](scene, character, amount)


def _weigh(scene: Scene, who: Character, grams: int) -> None:
    capacity, held = grams // GRAMS_AN_EP, energy.stone(who)
    if not capacity and not held:
        raise Refusal("It takes {grams} g of Kesshō to hold 1 EP.", grams=GRAMS_AN_EP)
    scene.say("{grams} g holds **{ep}** EP.", grams=grams, ep=capacity)
    scene.charge(Put(who.id, Entry(VALUE, KESSHO, text=str(capacity))))
    if not held:
        scene.charge(Put(who.id, Entry(TRACK, KESSHO, data={RESTS: 0})))
    scene.charge(SetTrack(who.id, KESSHO, min(held.current, capacity) if held else 0))


def _room(gauge: Gauge) -> int:
    return max(0, (gauge.maximum or 0) - gauge.current)


def _sun(scene: Scene, who: Character, hours: int) -> None:
    gained = min(_room(energy.require_stone(who)), hours)
    scene.say("{hours} h of sun adds **{ep}** EP.", hours=hours, ep=gained)
    scene.charge(Shift(who.id, KESSHO, gained))


def _touch(scene: Scene, who: Character, rounds: int) -> None:
    held = energy.require_stone(who)
    gained = min(_room(held), (held.maximum or 0) * rounds, energy.energy(who))
    scene.say("It drains **{ep}** EP by touch.", ep=gained)
    scene.charge(Shift(who.id, "EP", -gained, cost=True), Shift(who.id, KESSHO, gained))


def _draw(scene: Scene, who: Character, wanted: int) -> None:
    drawn = max(0, min(wanted, energy.require_stone(who).current, _room(who.gauge("EP"))))
    limit = energy.shunt_limit(who, required=True)
    line = plural(
        "Draws **{ep}** EP in {count} round, at up to {limit} a round.",
        "Draws **{ep}** EP in {count} rounds, at up to {limit} a round.",
        -(-drawn // limit),
        ep=drawn,
        limit=limit,
    )
    scene.say(line)
    scene.charge(Shift(who.id, KESSHO, -drawn, cost=True), Shift(who.id, "EP", drawn))


@action("Leave your Kesshō in the sun, where it charges as time passes, or put it away")
def sunlight(scene: Scene, *, character: Actor) -> None:
    scene.title("**{who}** · Kesshō", who=character)
    scene.confide(character)
    if character.sheet.entry(EFFECT, IN_THE_SUN):
        scene.say("It is put away, and charges no more.")
        scene.charge(Remove(character.id, EFFECT, IN_THE_SUN))
    else:
        energy.require_stone(character)
        scene.say("It gains 1 EP for each hour of `/rest`, up to 12 a day, until it is put away.")
        scene.charge(Put(character.id, Entry(EFFECT, IN_THE_SUN)))


@action("Share the EP of a massive spell; for a listed one, use cast with source")
def circle(
    scene: Scene,
    *,
    ep: Cost,
    members: Annotated[
        list[Character], Who("The other casters", need="see", required=True, left_out="none")
    ],
    character: Actor,
) -> None:
    Circle(character.id, tuple(each.id for each in members), ep).run(scene, Answer())


class Circle(SharedCost, frozen=True, kw_only=False, tag="2d6.circle"):
    leader: int
    members: tuple[int, ...]
    ep: int

    def run(self, scene: Scene, answer: Answer) -> None:
        leader, members = scene[self.leader], [scene[each] for each in self.members]
        vet_circle([leader, *members])
        scene.title("**{who}** leads a circle", who=leader)
        if self.collect(scene, energy.payment(leader, self.ep, members)):
            scene.say("Together they raise **{ep}** EP.", ep=self.ep)


@action("Release stored energy all at once, and make the Resolve check")
def ritual(
    scene: Scene,
    *,
    ep: Cost,
    take7: Annotated[bool, Parameter("Take 7 instead of rolling")] = False,
    elsewhere: Annotated[bool, Parameter("The energy is not in the Kesshō on the sheet")] = False,
    modifier: Modifier = 0,
    character: ActorOrValues,
    values: Annotated[str, Words("Without a sheet: such as Resolve 3")] = "",
) -> None:
    who, held = character, energy.stone(character)
    energy.require_caster(who)
    energy.shunt_limit(who, required=True)
    GAME.require_able(who)
    scene.title("**{who}** performs a ritual", who=who)
    if not elsewhere and (held or not casts_freely(who)):
        if (stored := held.current if held else 0) < ep:
            raise Refusal(
                "That takes {ep} EP, and {who} holds {has} in Kesshō.", ep=ep, who=who, has=stored
            ).plus(msg("If it comes from another stone, set `elsewhere`."))
        scene.charge(Shift(who.id, KESSHO, -ep, cost=True))
    scene.say(
        "-# {ep} EP, from at least {grams} g of Kesshō",
        ep=ep,
        grams=figures(f"{ep * GRAMS_AN_EP:,}"),
    )
    dice, dc = TAKE_SEVEN if take7 else TWO_DICE, _RITUAL_DC + ep // _RITUAL_EP_A_POINT
    if not scene.show(scene.attempt(who, dice, "Resolve", modifier, vs=dc)).succeeded:
        scene.announce("Drained and **unconscious**, with 1 INT lost for good.")
        mind = "MIN" if who.is_set("MIN") and not who.is_set("INT") else "INT"
        faints = Put(who.id, Entry(EFFECT, "Unconscious"))
        scene.propose(who, SetTrack(who.id, "EP", 0), Raise(who.id, mind, -1), faints)


@action("Energy Shunt: move EP from one creature to another")
def shunt(
    scene: Scene,
    *,
    target: Annotated[list[Character], _DRAINED],
    to: Annotated[Character, Who("Who gains, if not the caster", need="target", left_out="actor")],
    tier: Annotated[int, Numeric("1, 3, 5 or 7", 1, 7)] = 0,
    willing: Annotated[bool, Parameter("The target does not resist")] = False,
    character: Actor,
) -> None:
    step = TorataCast(character.id, "Energy Shunt", tier, tuple(each.id for each in target))
    replace(step, twist="willing" if willing else "", receiver=to.id).run(scene, Answer())
