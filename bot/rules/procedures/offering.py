"""Bookkeeping on other people's characters, as changes that wait for Apply."""

from bot.core.message import Message
from bot.dice.rolling.results import Result
from bot.rules.procedures.lines import Answer, Shown
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Ordered


class Offering(Step, frozen=True, tag="offering"):
    """It asks nothing, so it is never stored. Its cast is those whose sheets would change."""

    title: Message
    changes: tuple[Ordered, ...]
    amounts: tuple[Result, ...]
    notes: tuple[tuple[int, Message], ...]
    secret_options: bool

    def run(self, scene: Scene, answer: Answer) -> None:
        scene.title(self.title)
        scene.secret_options = self.secret_options
        scene.lines += [Shown("", each, repeated=True) for each in self.amounts]
        for sheet, note in self.notes:
            scene.say("-# {note}", note=note, about=scene[sheet])
        for change in self.changes:
            scene.propose(scene[change.sheet], change)
