"""Tests, contests, and what else Willpower buys."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from bot.dice.tree import Side
from bot.rules.procedures.contest import CANCEL, verdict
from bot.games.empyrean.effort import MODIFIERS, Effort, willpower_cost
from bot.rules.planning.planner import opposed
from bot.rules.procedures.procedure import (
    Answer,
    Line,
    Option,
    Prompt,
    Report,
    Say,
    Scene,
    Shown,
    Step,
    say,
)
from bot.core.refusal import Refusal


class Test(Step, frozen=True, tag="empyrean.test"):
    effort: Effort
    need: int = 1
    criticals_only: bool = False
    reaction: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        effort, character = self.effort, scene[self.effort.sheet]
        paid = effort.costs(scene) + ((willpower_cost(character),) if self.reaction else ())
        text = effort.text(scene) + " critonly" * self.criticals_only
        result = scene.roll(text + f" vs {self.need}" * (self.need != 1), character)
        verb = "reacts with" if self.reaction else "tests"
        return Report(
            say(f"**{{}}** {verb} {effort.aspect}", character.name, about=[]),
            (*effort.lines(scene), Shown("", result)),
            paid=paid,
        )


class Exert(Step, frozen=True, tag="empyrean.exert"):
    """The uses of Willpower that need no roll."""

    sheet: int
    use: Literal["overcome", "move"]

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.sheet]
        if self.use == "overcome":
            title = say("**{}** overcomes it by force of will", character.name, about=[])
        else:
            moves = say("**{}** moves", character.name, about=[])
            far = character.whole("Movement")
            title = say(
                "**{}** moves up to **{}**", character.name, far, about=[character], otherwise=moves
            )
        return Report(title, paid=(willpower_cost(character),))


def require_answerer(scene: Scene, sheet: int) -> None:
    """The side that began is on the prompt too, but only to cancel it."""
    if not scene.controls(scene[sheet]):
        raise Refusal("That choice is the other side's to make.")


def cancelled(scene: Scene, begun: Effort) -> Report:
    plain = say("Cancelled.", about=[])
    undo = "Cancelled. **Undo** gives the Willpower back."
    line = say(undo, about=[scene[begun.sheet]], otherwise=plain) if begun.inspired else plain
    return Report(lines=(line,))


def waiting_for(
    scene: Scene, other: Effort, question: Say, buttons: Iterable[Option], then: Step
) -> Report:
    prompt = Prompt(
        question,
        (*buttons, CANCEL),
        (other.menu(scene),),
        owners_of=(other.sheet,),
        users=(scene.starter,),
    )
    owner = scene[other.sheet].sheet.owner
    return Report(prompt=prompt, then=then, ping=(owner,) * (owner != scene.user))


class Oppose(Step, frozen=True, tag="empyrean.contest"):
    first: Effort
    second: Effort
    pool: Side | None = None
    """The first side's, as it stood when the contest began."""

    def run(self, scene: Scene, answer: Answer) -> Report:
        first, second = scene[self.first.sheet], scene[self.second.sheet]
        if not answer.key:
            begun = replace(self, pool=scene.plan(self.first.text(scene), first).left)
            title = say("⚖️ **{}** against **{}**", first.name, second.name, about=[])
            report = begun._settled(scene) if second.id < 0 else begun._waiting(scene)
            lines = (*self.first.lines(scene), *report.lines)
            return replace(report, title=title, lines=lines, paid=self.first.costs(scene))
        if answer.key == CANCEL.key:
            return cancelled(scene, self.first)
        require_answerer(scene, second.id)
        if answer.key == MODIFIERS:
            return replace(self, second=self.second.modified(answer))._waiting(scene)
        return self._settled(scene)

    def _waiting(self, scene: Scene) -> Report:
        second = scene[self.second.sheet]
        aspects = self.second.aspect, self.first.aspect
        question = say("⏳ {}, roll {} against their {}.", second.name, *aspects, about=[])
        return waiting_for(
            scene, self.second, question, [Option("roll", "Roll", chosen=True)], self
        )

    def _settled(self, scene: Scene) -> Report:
        first, second = scene[self.first.sheet], scene[self.second.sheet]
        assert self.pool
        theirs = scene.plan(self.second.text(scene), second).left
        result = scene.roller.roll(opposed(self.pool, theirs))
        winner = verdict(result, first.name, second.name, "**Stalemate.**")
        shown = Shown(first.name, result, verdict=False)
        lines: tuple[Line, ...] = (*self.second.lines(scene), shown, winner)
        return Report(lines=lines, paid=self.second.costs(scene))
