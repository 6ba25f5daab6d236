"""Costs that others pay for a casting: a circle's EP and a victim's blood.

Nothing is rolled or paid until they have agreed, and then all of it is paid at once.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step, restore_step
from bot.sheets.changing.changes import Shift

_AGREE = Option("agree", msg("Agree"), chosen=True)
_GO_ON = Option("go", msg("Go on"), chosen=True)
_CALL_OFF = Option("off", msg("Call it off"))


class SharedCost(Step, frozen=True, kw_only=True):
    """A step that others may have to pay for."""

    agreed: tuple[Shift, ...] = ()

    def collect(self, scene: Scene, costs: Sequence[Shift], given: str = "") -> bool:
        """Take the costs, or else ask those who have not agreed to theirs and give False.

        Once they have, this step is run again with `given` as its answer.
        """
        agreed = {(each.sheet, each.track): each.by for each in self.agreed}
        others = (each for each in costs if not scene.controls(scene[each.sheet]))
        waiting = [each for each in others if each.by < agreed.get((each.sheet, each.track), 0)]
        if waiting:
            state = msgspec.to_builtins(replace(self, agreed=tuple(costs)), str_keys=True)
            Pledges(state, given, tuple(waiting)).offer(scene)
        else:
            scene.levy(*costs)
        return not waiting


class Pledges(Step, frozen=True, tag="2d6.pledges"):
    then: dict[str, Any]
    given: str
    waiting: tuple[Shift, ...]

    def offer(self, scene: Scene) -> None:
        scene.private = False
        if not self.waiting:
            # The casting goes on with its caster's rights, so it needs their click.
            question = msg("⏳ Agreed. {user:user}, go on when you are ready.", user=scene.starter)
            return scene.ask(question, self, _GO_ON, _CALL_OFF)
        payers = [scene[each.sheet] for each in self.waiting]
        shares = [
            msg("{amount} {track} from {who}", amount=-each.by, track=each.track, who=who)
            for each, who in zip(self.waiting, payers, strict=True)
        ]
        question = msg("⏳ It takes {shares}. Nothing is paid until that is agreed.", shares=shares)
        return scene.ask(question, self, _AGREE, _CALL_OFF, of=payers, users=[scene.starter])

    def run(self, scene: Scene, answer: Answer) -> None:
        if answer.key == _CALL_OFF.key:
            return scene.announce("Called off. Nothing was paid.")
        waiting = tuple(each for each in self.waiting if not scene.controls(scene[each.sheet]))
        if waiting and waiting == self.waiting:
            raise Refusal("That is for whoever pays to agree to.")
        if waiting or (answer.key == _AGREE.key and scene.user != scene.starter):
            return replace(self, waiting=waiting).offer(scene)
        return restore_step(self.then).run(scene, Answer(self.given))
