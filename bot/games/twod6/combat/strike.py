"""An attack meeting its defence, and the damage that gets through."""

from collections.abc import Sequence
from typing import Any

from bot.core.frozen import Frozen
from bot.core.message import Message, declared, msg, term
from bot.dice.tree import Check, Side
from bot.games.twod6 import gear, states
from bot.games.twod6.combat import defence
from bot.games.twod6.game import GAME
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step, restore_step
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

_MANOEUVRE_COST = 3
_MANOEUVRES = {
    term("disarm"): (term("{who} is **disarmed**."), term("A disarm takes 3 damage to spare.")),
    term("trip"): (term("{who} is **tripped**."), term("A trip takes 3 damage to spare.")),
    term("shove"): (term("{who} is **shoved**."), term("A shove takes 3 damage to spare.")),
}
_LEAVES = {"disarm": states.DISARMED, "trip": states.TRIPPED}


class Part(Frozen, frozen=True):
    """Something that adds to damage. Its name is a `term`."""

    name: str
    amount: int


def ask_about_gear(scene: Scene, defender: Character, *, ranged: bool) -> None:
    """Ask for whatever the defender's gear lacks, so that no question follows a roll."""
    gear.ask_about_protection(defender)
    defence.usual_defence(scene, defender, ranged=ranged)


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
    dice: tuple[Side, ...] = ()
    """The weapon's own, rolled on a hit."""
    on_hit: dict[str, Any] | None = None
    """A further step, such as the spell in a shot."""

    def begin(self, scene: Scene) -> None:
        defender = scene[self.defender]
        ask_about_gear(scene, defender, ranged=self.ranged)
        usual = msg("Dodge" if self.ranged else "Parry")
        if not defence.offers_deflect(scene, defender, usual, self):
            self._resolve(scene, defence.readied_tier(defender))

    def run(self, scene: Scene, answer: Answer) -> None:
        ask_about_gear(scene, scene[self.defender], ranged=self.ranged)
        self._resolve(scene, defence.chosen_tier(answer))

    def _resolve(self, scene: Scene, deflect_tier: int) -> None:
        attacker, defender = scene[self.attacker], scene[self.defender]
        deflects = defence.deflect(scene, defender, deflect_tier)
        against = deflects or defence.usual_defence(scene, defender, ranged=self.ranged)
        result = scene.show(scene.versus(self.aim, against))
        if deflects:
            defence.note_backfire(scene, defender, result)
        for who, side in ((attacker, self.aim), (defender, against)):
            if (note := states.hindrance(who)) and note in side.notes:
                scene.say("-# {note}", note=note, about=who)
        if GAME.is_helpless(defender) and against.dice:
            scene.say("-# {note}", note=GAME.bare_dice_note(defender), about=defender)
        margin = result.margin or 0
        if not result.succeeded:
            scene.announce("**Miss**" if margin else "**Miss**: a tie goes to the defender")
        elif self.blinds:
            scene.announce("**Hit**: blinded")
            _hinder(scene, defender, states.BLINDED, self.blinds * margin)
        else:
            self._hit(scene, attacker, defender, margin)

    def _hit(self, scene: Scene, attacker: Character, defender: Character, margin: int) -> None:
        parts = list(self.parts)
        for side in self.dice:
            thrown = scene.roller.roll(Check(side))
            if side.dice and not attacker.sheet.hidden:
                scene.show(thrown, msg("Weapon"))
            parts.append(Part(term("weapon"), thrown.total))
        manages = margin + sum(part.amount for part in parts) >= _MANOEUVRE_COST
        if self.manoeuvre and manages:
            parts.append(Part(self.manoeuvre, -_MANOEUVRE_COST))
        wound(scene, attacker, defender, margin, parts, firearm=self.firearm)
        if self.manoeuvre:
            done, too_weak = _MANOEUVRES[self.manoeuvre]
            scene.announce(declared(done if manages else too_weak, who=defender))
        if manages and self.manoeuvre in _LEAVES:
            _hinder(scene, defender, _LEAVES[self.manoeuvre], 1)
        if self.on_hit:
            restore_step(self.on_hit).run(scene, Answer())


def _hinder(scene: Scene, defender: Character, state: str, rounds: int) -> None:
    """Propose an effect, unless the defender has it for longer already."""
    old = defender.sheet.entry(EFFECT, state)
    is_longer = old is None or 0 < old.amount <= rounds
    scene.propose(defender, *[Put(defender.id, Entry(EFFECT, state, rounds))] * is_longer)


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
