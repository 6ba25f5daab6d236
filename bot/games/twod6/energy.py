"""Energy: paying for spells, Kesshō, circles and rituals."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.games.twod6.magic import EP_A_TIER, GRAMS_AN_EP, KESSHO, USES
from bot.games.twod6.spellbook import castable_tiers, casts_freely, not_learned
from bot.games.twod6.working import Working, heading, term
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Put, Raise, SetTrack, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, VALUE, Entry, Gauge

StoneUse: TypeAlias = Literal["grams", "sun", "touch", "draw"]
RITUAL_DC = 7
RITUAL_EP_A_POINT = 30


def energy(character: Character) -> int:
    return max(0, character.gauge("EP").current)


def stone(character: Character) -> Gauge | None:
    return character.gauge(KESSHO) if character.is_track(KESSHO) else None


def shunt_limit(character: Character) -> int:
    """What can be drawn from Kesshō in a round."""
    return EP_A_TIER * max(castable_tiers(character, USES["Energy Shunt"][0]), default=0)


def drawable(character: Character) -> int:
    held = stone(character)
    return max(0, min(held.current, shunt_limit(character))) if held else 0


def can_pay(character: Character, cost: int) -> bool:
    return energy(character) + drawable(character) >= cost


def shares(cost: int, purses: Sequence[int]) -> list[int]:
    """As even as the purses allow. What does not divide falls on the fullest."""
    paid = [0] * len(purses)
    poorest_first = sorted(range(len(purses)), key=lambda at: (purses[at], -at))
    for done, at in enumerate(poorest_first):
        paid[at] = min(purses[at], (cost - sum(paid)) // (len(purses) - done))
    return paid


def pay(
    working: Working,
    caster: Character,
    cost: int,
    circle: Sequence[Character] = (),
    *,
    stone_first: bool = False,
) -> None:
    """From the caster and any circle, with the caster's Kesshō making up the rest."""
    if stone_first:
        _require_stone(caster)
        _require_shunt(caster)
    if caster.id < 0 and not circle:
        return
    members = [caster, *(each for each in circle if each.id != caster.id)]
    purses = [energy(each) for each in members]
    drawn = min(drawable(caster), cost if stone_first else max(0, cost - sum(purses)))
    if sum(purses) + drawn < cost:
        who = "The circle" if circle else escape(caster.name)
        more = f" and can draw {drawn} from {KESSHO}" * bool(drawn)
        raise Refusal(f"That takes {cost} EP. {who} has {sum(purses)}{more}.")
    if drawn:
        working.charge(caster, Shift(caster.id, KESSHO, -drawn, cost=True))
    for member, share in zip(members, shares(cost - drawn, purses), strict=True):
        if share:
            working.charge(member, Shift(member.id, "EP", -share, cost=True))


def _require_stone(character: Character) -> Gauge:
    if held := stone(character):
        return held
    raise Refusal(f"{escape(character.name)} has no {KESSHO}. Give its weight with `/2d6 kessho`.")


def _require_shunt(character: Character) -> None:
    if not shunt_limit(character):
        raise not_learned(character, f"Energy Shunt, which draws on {KESSHO}")


class Stone(Step, frozen=True, tag="2d6.kessho"):
    character: int
    use: StoneUse
    amount: int

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.character]
        working = Working(scene, heading("**{}** · {}", character.name, KESSHO))
        if self.use == "grams":
            self._weigh(working, character)
        elif self.use == "draw":
            self._draw(working, character, _require_stone(character))
        else:
            self._charge(working, character, _require_stone(character))
        return working.report(private=character.sheet.hidden)

    def _weigh(self, working: Working, character: Character) -> None:
        capacity, held = self.amount // GRAMS_AN_EP, stone(character)
        if not capacity and not held:
            raise Refusal(f"It takes {GRAMS_AN_EP} g of {KESSHO} to hold 1 EP.")
        working.say("{} g holds **{}** EP.", self.amount, capacity, about=[character])
        working.paid += [
            Put(character.id, Entry(VALUE, KESSHO, text=str(capacity))),
            SetTrack(character.id, KESSHO, min(held.current, capacity) if held else 0),
        ]

    def _charge(self, working: Working, character: Character, held: Gauge) -> None:
        capacity = held.maximum or 0
        room = max(0, capacity - held.current)
        if self.use == "sun":
            gained = min(room, self.amount)
            working.say("{} h of sun adds **{}** EP.", self.amount, gained, about=[character])
        else:
            gained = min(room, capacity * self.amount, energy(character))
            working.say("It drains **{}** EP by touch.", gained, about=[character])
            working.paid.append(Shift(character.id, "EP", -gained, cost=True))
        working.paid.append(Shift(character.id, KESSHO, gained))

    def _draw(self, working: Working, character: Character, held: Gauge) -> None:
        _require_shunt(character)
        own = character.gauge("EP")
        drawn = max(0, min(self.amount, held.current, (own.maximum or 0) - own.current))
        limit = shunt_limit(character)
        rounds = -(-drawn // limit)
        working.say(
            "Draws **{}** EP in {} round" + "s" * (rounds != 1) + ", at up to {} a round.",
            drawn,
            rounds,
            limit,
            about=[character],
        )
        working.paid += [
            Shift(character.id, KESSHO, -drawn, cost=True),
            Shift(character.id, "EP", drawn),
        ]


class Circle(Step, frozen=True, tag="2d6.circle"):
    """A massive spell of the GM's own, fuelled by several casters."""

    leader: int
    members: tuple[int, ...]
    ep: int

    def run(self, scene: Scene, answer: Answer) -> Report:
        leader, members = scene[self.leader], [scene[each] for each in self.members]
        working = Working(scene, heading("**{}** leads a circle", leader.name))
        pay(working, leader, self.ep, members)
        working.say("Together they raise **{}** EP.", self.ep, about=[leader, *members])
        return working.report()


class Ritual(Step, frozen=True, tag="2d6.ritual"):
    caster: int
    ep: int
    take_seven: bool = False
    elsewhere: bool = False
    """The energy is in a stone that is not on the sheet."""
    modifier: int = 0

    def run(self, scene: Scene, answer: Answer) -> Report:
        caster = scene[self.caster]
        working = Working(scene, heading("**{}** performs a ritual", caster.name))
        held = stone(caster)
        if not self.elsewhere and (held or not casts_freely(caster)):
            if (stored := held.current if held else 0) < self.ep:
                raise Refusal(
                    f"That takes {self.ep} EP, and {escape(caster.name)} holds {stored} in "
                    f"{KESSHO}. If it comes from another stone, set `elsewhere`."
                )
            working.paid.append(Shift(caster.id, KESSHO, -self.ep, cost=True))
        dc = RITUAL_DC + self.ep // RITUAL_EP_A_POINT
        grams = f"{self.ep * GRAMS_AN_EP:,}"
        working.say("-# {} EP, from at least {} g of {}", self.ep, grams, KESSHO, about=[caster])
        dice = "take7" if self.take_seven else "2d6"
        result = working.show(scene.roll(f"{dice}+Resolve{term(self.modifier)} vs {dc}", caster))
        if not result.succeeded:
            working.say("Drained and **unconscious**, with 1 INT lost for good.", about=[])
            mind = "MIN" if caster.is_set("MIN") and not caster.is_set("INT") else "INT"
            working.proposed += [
                SetTrack(caster.id, "EP", 0),
                Raise(caster.id, mind, -1),
                Put(caster.id, Entry(EFFECT, "Unconscious")),
            ]
        return working.report()
