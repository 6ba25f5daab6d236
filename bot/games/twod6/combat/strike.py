"""An attack meeting its defence, and the damage that gets through."""

from collections.abc import Sequence

from bot.core.frozen import Frozen
from bot.core.message import Message, declared, msg, term
from bot.dice.tree import Side
from bot.games.twod6 import gear
from bot.games.twod6.combat.defence import deflect, deflect_options, readied_tier, usual_defence
from bot.games.twod6.game import GAME
from bot.games.twod6.rolls import SNAKE_EYES
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

_MANOEUVRE_COST = 3
_MANOEUVRES = {
    term("disarm"): (term("{who} is **disarmed**."), term("A disarm takes 3 damage to spare.")),
    term("trip"): (term("{who} is **tripped**."), term("A trip takes 3 damage to spare.")),
    term("shove"): (term("{who} is **shoved**."), term("A shove takes 3 damage to spare.")),
}


class Part(Frozen, frozen=True):
    """Something that adds to damage. Its name is a `term`."""

    name: str
    amount: int


class Strike(Step, frozen=True, tag="2d6.strike"):
    """An attack whose roll is planned, waiting at most for the defender's choice."""

    attacker: int
    defender: int
    aim: Side
    ranged: bool = False
    firearm: bool = False
    parts: tuple[Part, ...] = ()
    manoeuvre: str = ""
    blinds: int = 0
    """Rounds for each point of the margin, in place of damage."""
    roll: str = ""
    """Not read: version 0.1.0 stored `aim` as text too."""

    def begin(self, scene: Scene) -> None:
        defender = scene[self.defender]
        tier = readied_tier(defender)
        if not tier and (options := deflect_options(defender)):
            usual = Option("usual", msg("Dodge" if self.ranged else "Parry"), chosen=True)
            question = msg("{who}, how do you defend?", who=defender)
            scene.ask(question, self, usual, *options, of=defender)
        else:
            self._resolve(scene, tier)

    def run(self, scene: Scene, answer: Answer) -> None:
        self._resolve(scene, 0 if answer.key == "usual" else int(answer.key.split()[1]))

    def _resolve(self, scene: Scene, deflect_tier: int) -> None:
        defender = scene[self.defender]
        if deflect_tier:
            defence = deflect(scene, defender, deflect_tier)
        else:
            defence = usual_defence(scene, defender, ranged=self.ranged)
        result = scene.show(scene.versus(self.aim, defence))
        if deflect_tier and result.right and SNAKE_EYES in result.right.flags:
            scene.say("The Deflect **backfires**, in a way for the GM to say.", about=defender)
        margin = result.margin or 0
        if not result.succeeded:
            scene.announce("**Miss**" if margin else "**Miss**: a tie goes to the defender")
        elif self.blinds:
            scene.announce("**Hit**: blinded")
            blinded = Entry(EFFECT, "Blinded", self.blinds * margin)
            scene.propose(defender, Put(defender.id, blinded))
        else:
            self._hit(scene, defender, margin)

    def _hit(self, scene: Scene, defender: Character, margin: int) -> None:
        parts = list(self.parts)
        manages = margin + sum(part.amount for part in parts) >= _MANOEUVRE_COST
        if self.manoeuvre and manages:
            parts.append(Part(self.manoeuvre, -_MANOEUVRE_COST))
        wound(scene, scene[self.attacker], defender, margin, parts, firearm=self.firearm)
        if self.manoeuvre:
            done, too_weak = _MANOEUVRES[self.manoeuvre]
            scene.announce(declared(done if manages else too_weak, who=defender))


def wound(
    scene: Scene,
    attacker: Character,
    defender: Character,
    margin: int,
    parts: Sequence[Part] = (),
    *,
    firearm: bool = False,
) -> None:
    """Propose a hit's damage. Each viewer gets as much of the sum as their sight allows."""
    stopped = gear.armour(defender, firearm=firearm)
    raw = max(0, margin + sum(part.amount for part in parts))
    damage = max(0, raw - stopped)
    dealt = msg("**Hit**: {sum} = **{raw}** before armour", sum=_sum(margin, parts), raw=raw)
    line = scene.line(dealt, about=attacker, otherwise=msg("**Hit**"))
    line = scene.line("**Hit** for **{hp}** damage", hp=damage, about=defender, otherwise=line)
    scene.say(
        "**Hit**: {sum} = **{hp}** damage · firearms ignore armour"
        if firearm and gear.armour(defender) > stopped
        else "**Hit**: {sum} = **{hp}** damage",
        sum=_sum(margin, [*parts, Part(term("armour"), -stopped)]),
        hp=damage,
        about=[attacker, defender],
        otherwise=line,
    )
    scene.propose(defender, *(GAME.damage(defender, damage) if damage else ()))


def _sum(margin: int, parts: Sequence[Part]) -> Message:
    total = msg("{amount} margin", amount=margin)
    for part in filter(lambda part: part.amount, parts):
        each = msg("{amount} {what}", amount=abs(part.amount), what=declared(part.name))
        total = msg("{a} + {b}" if part.amount > 0 else "{a} − {b}", a=total, b=each)
    return total
