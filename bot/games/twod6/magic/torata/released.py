"""A stored spell that goes off by itself: in a shot that hits, or in a broken pact or a curse."""

from bot.games.twod6.magic.torata import dispelling, effects
from bot.games.twod6.magic.torata.casting import Casting, Terms
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

_ON_A_PERSON = ("armour", "fear", "heal", "harm", "shunt")


def release(casting: Casting, target: Character, spent: Entry | None = None) -> None:
    """Let it fall on the target. `spent` is the pact that held it, which no Dispel need end."""
    use = casting.use
    if use.does in _ON_A_PERSON or (use.does == "linger" and use.effect):
        effects.on_target(casting, target)
    elif use.does == "dispel":
        dispelling.end_latest(casting, target, spent)
    else:
        casting.scene.announce("What {spell} does here is for the GM to say.", spell=use)


class ShotHits(Step, frozen=True, tag="2d6.shot"):
    terms: Terms
    target: int

    def run(self, scene: Scene, answer: Answer) -> None:
        scene.announce("The shot casts **{spell}**.", spell=self.terms.use)
        release(Casting(scene, self.terms), scene[self.target])
