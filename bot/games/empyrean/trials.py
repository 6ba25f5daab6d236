"""Tests, contests, and what else Willpower buys."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.tree import Side
from bot.games.empyrean.effort import MODIFIERS, Effort, is_waited_for, require_two, spend_willpower
from bot.games.empyrean.game import ASPECTS, GAME
from bot.games.empyrean.options import Actor, Aspect, Dice, Inspire, Level, actor, by_level
from bot.rules.actions import Numeric, Parameter, Pick, Who, action
from bot.rules.procedures.contest import verdict
from bot.rules.procedures.lines import CANCEL, ROLL, Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

_USES = {
    "inspiration": msg("Inspiration: roll with a die for each Drive"),
    "overcome": msg("Overcome a fear or other impediment"),
    "move": msg("Move up to your Movement"),
    "react": msg("React with a roll"),
}


@action("Roll an Aspect", name="test")
def roll_aspect(
    scene: Scene,
    *,
    aspect: Annotated[Aspect, Parameter("Which Aspect")],
    dice: Dice = 0,
    need: Annotated[int, Numeric("Successes needed, if more than 1", 1, 50)] = 1,
    criticals_only: Annotated[bool, Parameter("Only criticals and botches count")] = False,
    inspire: Inspire = False,
    character: Actor,
    level: Level = None,
) -> None:
    scene.title("**{who}** tests {aspect}", who=character, aspect=aspect)
    effort = Effort(character.id, aspect, dice, inspire)
    scene.show(
        scene.roller.roll(effort.check(scene, need=need, option="critonly" * criticals_only))
    )


@action("Spend 1 Willpower: Inspiration, overcome, move or react")
def willpower(
    scene: Scene,
    *,
    use: Annotated[str, Pick("What it buys", _USES)],
    aspect: Annotated[
        Aspect | None, Parameter("What you roll, for Inspiration or to react")
    ] = None,
    dice: Dice = 0,
    character: Annotated[Character, actor()],
) -> None:
    if use in ("overcome", "move") and (aspect or dice):
        raise Refusal("That use needs no roll, so leave out `aspect` and `dice`.")
    if use in ("inspiration", "react") and aspect is None:
        return WhichAspect(character.id, use, dice).wait(scene)
    if use != "inspiration":
        spend_willpower(scene, character)
    if use == "overcome":
        scene.title("**{who}** overcomes it by force of will", who=character)
    elif use == "move":
        scene.title("**{who}** moves", who=character)
        far = character.whole("Movement")
        scene.subtitle("**{who}** moves up to **{far}**", who=character, far=far)
    elif aspect:
        roll_aspect.run(
            scene, aspect=aspect, dice=dice, inspire=use != "react", character=character
        )
        if use == "react":
            scene.title("**{who}** reacts with {aspect}", who=character, aspect=aspect)
    return None


class WhichAspect(Step, frozen=True, tag="empyrean.willpower"):
    """Asks, in private, what is rolled for a use of Willpower. Nothing is spent until then."""

    sheet: int
    use: str
    dice: int = 0

    def wait(self, scene: Scene) -> None:
        GAME.require_able(scene[self.sheet])
        scene.private = True
        question = msg("Which Aspect does {who} roll?", who=scene[self.sheet])
        scene.ask(question, self, *(Option(each, each) for each in ASPECTS), of=scene[self.sheet])

    def run(self, scene: Scene, answer: Answer) -> None:
        who = scene[self.sheet]
        willpower.run(scene, use=self.use, aspect=answer.key, dice=self.dice, character=who)


@action("Set an Aspect against someone else's, for a winner and a margin")
def contest(
    scene: Scene,
    *,
    aspect: Annotated[Aspect, Parameter("Your Aspect")],
    opponent: Annotated[
        Character,
        Who(
            "A character or NPC; with their_level, any name",
            need="target",
            required=True,
            sheetless=by_level("their_level"),
        ),
    ],
    against: Annotated[Aspect | None, Parameter("Their Aspect, if not the same")] = None,
    dice: Dice = 0,
    inspire: Inspire = False,
    character: Actor,
    level: Level = None,
    their_level: Annotated[int | None, Numeric("For an opponent without a sheet", 1, 5)] = None,
) -> None:
    require_two(character, opponent)
    scene.title("⚖️ **{who}** against **{other}**", who=character, other=opponent)
    first = Effort(character.id, aspect, dice, inspire)
    step = Oppose(first, Effort(opponent.id, against or aspect), first.check(scene).left)
    waits = is_waited_for(opponent, step.second.is_defenceless(scene))
    (step.wait if waits else step.settle)(scene)


class Oppose(Step, frozen=True, tag="empyrean.contest"):
    first: Effort
    second: Effort
    pool: Side
    """The first side's, as it stood when the contest began."""

    def run(self, scene: Scene, answer: Answer) -> None:
        if answer.key == CANCEL.key:
            return self.first.cancel(scene)
        step = replace(self, second=self.second.answered(scene, answer))
        return step.wait(scene) if answer.key == MODIFIERS else step.settle(scene)

    def wait(self, scene: Scene) -> None:
        question = msg(
            "⏳ {who}, roll {own} against their {theirs}.",
            who=scene[self.second.sheet],
            own=self.second.aspect,
            theirs=self.first.aspect,
        )
        self.second.ask(scene, question, self, ROLL)

    def settle(self, scene: Scene) -> None:
        first, second = scene[self.first.sheet].name, scene[self.second.sheet].name
        result = scene.versus(self.pool, self.second.opposing(scene))
        scene.show(result, first, verdict=False)
        scene.announce(verdict(result, first, second, msg("🟡 **Stalemate.**")))
