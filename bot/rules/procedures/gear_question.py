"""Asking for an item's missing property in the middle of a procedure, which then goes on."""

from typing import Any

import msgspec
from msgspec.structs import replace

from bot.core.message import msg
from bot.rules.gear import Unanswered
from bot.rules.procedures.lines import CANCEL, MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step, restore_step
from bot.sheets.changing.changes import Put
from bot.sheets.sheet import ITEM


class Interrupted(Step, frozen=True, tag="interrupted"):
    """A step that could not be run yet, with the answer that it was given, and by whom."""

    state: dict[str, Any]
    given: Answer
    user: int

    @property
    def dictates(self) -> tuple[str, ...]:
        return restore_step(self.state).dictates

    def run(self, scene: Scene, answer: Answer) -> None:
        restore_step(self.state).run(scene, self.given)


class GearQuestion(Step, frozen=True, tag="gear.question"):
    sheet: int
    item: str
    key: str
    values: tuple[int | str, ...]
    waiting: Interrupted

    def run(self, scene: Scene, answer: Answer) -> None:
        if answer.key == CANCEL.key:
            return scene.announce("Cancelled.")
        if item := scene[self.sheet].sheet.entry(ITEM, self.item):
            data = {**item.data, self.key: self.values[int(answer.values[0])]}
            scene.paid.append(Put(self.sheet, replace(item, data=data)))
            # Only a cost is left out of the public message, as a hidden sheet's answer must be.
            scene.is_cost = scene[self.sheet].sheet.hidden
        scene.private = scene[self.sheet].sheet.hidden
        # It goes on with the rights of whoever was interrupted, so it needs their click.
        if scene.user == self.waiting.user:
            return scene.go_on(self.waiting)
        question = msg("⏳ {user:user}, go on when you are ready.", user=self.waiting.user)
        go_on = Option("go", msg("Go on"), chosen=True)
        scene.ask(question, self.waiting, go_on, users=[self.waiting.user])
        return None


def ask_about(scene: Scene, lack: Unanswered, step: Step, given: Answer) -> None:
    """Put the question in place of whatever the step had reported."""
    if not isinstance(step, Interrupted):
        step = Interrupted(msgspec.to_builtins(step, str_keys=True), given, scene.user)
    values = tuple(lack.choices)[:MOST_OPTIONS]
    options = tuple(Option(str(at), lack.choices[value]) for at, value in enumerate(values))
    then = GearQuestion(lack.who.id, lack.item.name, lack.key, values, step)
    question = msg("⏳ {question}", question=lack.question)
    menu = Menu("value", msg("Pick one. It is kept on the item"), options)
    # Giving up halfway would let a defender call an attack off.
    controls = [menu, CANCEL] if step.state["step"] == "opening" else [menu]
    scene.ask(question, then, *controls, of=lack.who)
    scene.private = lack.who.sheet.hidden
