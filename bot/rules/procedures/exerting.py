"""A typed or asked-for roll that its roller pays to improve, as with Inspiration."""

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.rules.checks import Influence, influenced
from bot.rules.planning.planner import made_by, plan_one
from bot.rules.procedures.lines import Answer, with_comment
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character


def exerted(scene: Scene, check: Check, who: Character | None) -> Check:
    """Pay for the roller's exertion, and return the check with it."""
    game = scene.game(who.game.key) if who and who.id > 0 else None
    exertion = game and who and game.exertion(who)
    if not (game and who and exertion and check.left.pool):
        raise Refusal("There is nothing that you can spend on that roll. Press **Roll**.")
    if not exertion.terms:
        raise Refusal(exertion.price)
    game.require_able(who)
    scene.paid += exertion.costs
    return replace(check, left=influenced(check.left, Influence(exertion.terms)))


class Exerting(Step, frozen=True, tag="exerting"):
    """Its cast is the roller."""

    roll: str
    private: bool

    @property
    def dictates(self) -> tuple[str, ...]:
        return (self.roll,)

    def run(self, scene: Scene, answer: Answer) -> None:
        who = next(iter(scene.cast.values()))
        check = made_by(plan_one(self.roll, scene.scope(who)), who.id)
        scene.title(with_comment(msg("✨ **{who}**", who=who), check.comment))
        scene.show(scene.roller.roll(exerted(scene, check, who)))
        scene.private = self.private
