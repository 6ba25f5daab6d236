"""Heat and Cool: meeting them with Resolve or Deflect, and keeping up the touch."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.message import msg, plural
from bot.games.twod6.combat import defence
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.torata import effects
from bot.games.twod6.magic.torata.casting import Casting, Terms
from bot.games.twod6.spells.lingering import TOUCHES
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

_TOUCH_ROUNDS = 2
"""A touch that is not kept up lapses after its caster's next turn."""


def begin(casting: Casting, targets: Sequence[Character]) -> None:
    if effects.gets_under_way(casting, targets):
        MeetHeat(casting.terms, tuple(each.id for each in targets)).go_through(casting.scene)


class MeetHeat(Step, frozen=True, tag="2d6.heat"):
    """Each target in turn. It waits for one who could Deflect."""

    terms: Terms
    waiting: tuple[int, ...]
    touched: tuple[int, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> None:
        self._met(scene, defence.chosen_tier(answer)).go_through(scene)

    def go_through(self, scene: Scene) -> None:
        step, casting = self, Casting(scene, self.terms)
        while step.waiting:
            target = scene[step.waiting[0]]
            defends = casting.is_resisted_by(target)
            if defends and defence.offers_deflect(scene, target, msg("Resist"), step):
                return
            step = step._met(scene, defence.readied_tier(target) if defends else 0)
        goes_on = self.terms.rounds or not casting.is_stored
        if step.touched and casting.amount and goes_on:
            _keep_touching(casting, step.touched)

    def _met(self, scene: Scene, deflect_tier: int) -> "MeetHeat":
        """Cast it on the first who waits."""
        target = scene[self.waiting[0]]
        deflects = defence.deflect(scene, target, deflect_tier)
        is_hit = effects.on_target(Casting(scene, self.terms), target, deflects)
        touched = (target.id,) if is_hit and target.id > 0 else ()
        return replace(self, waiting=self.waiting[1:], touched=self.touched + touched)


def _keep_touching(casting: Casting, touched: tuple[int, ...]) -> None:
    """Note each touch on the caster's sheet, where a Dispel can end it."""
    scene, caster = casting.scene, casting.caster
    for id in touched if caster.id > 0 else ():
        name = f"{casting.use.name}: {scene[id].name}"
        touch = Entry(EFFECT, name, _TOUCH_ROUNDS, data={TOUCHES: id})
        scene.levy(Put(caster.id, casting.marked(touch)))
    KeepTouching(touched, casting.amount, caster=max(0, caster.id)).offer(scene)


class KeepTouching(Step, frozen=True, tag="2d6.touch"):
    """Heat or cold, round after round."""

    targets: tuple[int, ...]
    amount: int
    round: int = 1
    caster: int = 0
    """The sheet that notes the touch, if any does."""

    def offer(self, scene: Scene) -> None:
        buttons = Option("again", msg("Another round")), Option("stop", msg("Let go"))
        scene.ask(msg("-# Round {round} of the touch", round=self.round), self, *buttons)

    def run(self, scene: Scene, answer: Answer) -> None:
        targets = self._kept_up(scene) if answer.key == "again" else ()
        for target in targets:
            scene.propose(scene[target], *GAME.damage(scene[target], self.amount))
        if targets:
            return replace(self, targets=targets, round=self.round + 1).offer(scene)
        scene.charge(*(Remove(self.caster, EFFECT, each.name) for each in self._touches(scene)))
        if answer.key == "again":
            scene.announce("The spell has **ended**, and does no more harm.")
        return scene.announce(
            plural(
                "The touch lasted {count} round.", "The touch lasted {count} rounds.", self.round
            )
        )

    def _touches(self, scene: Scene) -> list[Entry]:
        effects = scene[self.caster].sheet.all(EFFECT) if self.caster else []
        return [each for each in effects if each.number(TOUCHES) in self.targets]

    def _kept_up(self, scene: Scene) -> tuple[int, ...]:
        """Renew the touches that have not been dispelled or run out, and give their targets."""
        if not self.caster:
            return self.targets
        if touches := self._touches(scene):
            GAME.require_able(scene[self.caster])
        for touch in touches:
            if 0 < touch.amount < _TOUCH_ROUNDS:
                scene.charge(Put(self.caster, replace(touch, amount=_TOUCH_ROUNDS)))
        return tuple(dict.fromkeys(each.number(TOUCHES) for each in touches))
