"""An opposed roll whose first side stays sealed until the other side rolls."""

from msgspec.structs import replace

from bot.dice.rolling.abridging import abridged
from bot.dice.memo import size_of
from bot.dice.rolling.results import Result, Rolled
from bot.dice.rolling.roller import judge
from bot.dice.tree import Check, Named, Side, walk
from bot.rules.procedures.entrants import VALUE_MENU, Entrant, acting, names_in, standing_in
from bot.rules.planning.planner import macros_used, made_by, opposed, plan_one
from bot.rules.procedures.procedure import (
    Answer,
    Option,
    Prompt,
    Report,
    Say,
    Scene,
    Shown,
    Step,
    say,
)
from bot.core.markup import code
from bot.core.refusal import Refusal

CANCEL = Option("cancel", "Cancel")
_MOST_SEALED_BYTES = 45_000


class Contest(Step, frozen=True, tag="contest"):
    name: str
    side: Side
    against: str
    """What the other side rolls."""
    opponent: Entrant | None = None
    """With none, whoever takes it up."""
    comment: str = ""
    sealed: Rolled | None = None

    @property
    def dictates(self) -> tuple[str, ...]:
        return (self.against,)

    def run(self, scene: Scene, answer: Answer) -> Report:
        if self.sealed is None:
            return self._begin(scene)
        opponent = self.opponent or acting(scene)
        if answer.key == CANCEL.key:
            if self.opponent is None and scene.user != scene.starter and not scene.is_gm:
                raise Refusal("Only whoever began this contest, or the GM, can cancel it.")
            return Report(lines=(say("Cancelled. The sealed roll stays unseen.", about=[]),))
        if not self._runs(scene, opponent):
            raise Refusal("That roll is the other side's to make.")
        right = self._other_side(scene, opponent, answer)
        result = judge(opposed(self.side, right), self.sealed, scene.roller.roll_side(right))
        other = opponent.label(scene)
        lines = (
            Shown(self.name, result, verdict=False),
            verdict(result, self.name, other, "**A tie.**"),
        )
        return Report(self._title(other), lines)

    def _begin(self, scene: Scene) -> Report:
        opponent = self.opponent
        scope = opponent.scope(scene) if opponent else scene.players[scene.user].scope
        character = scope.character if opponent else None
        by_number = False
        # Whether the roll suits a hidden sheet is for those who run it to learn.
        if not (character and character.sheet.hidden) or (opponent and self._runs(scene, opponent)):
            scope = replace(scope, character=character)
            by_number = character is None and bool(names_in(self.against, scope))
            trial = standing_in(scope, self.against, 1) if by_number else scope
            opposed(self.side, side_of(plan_one(self.against, trial), self.against))
        other = opponent.label(scene) if opponent else "anyone"
        question = say(
            "🔒 {}'s roll is sealed.\n⏳ Waiting for {} to roll **{}**",
            self.name,
            other,
            self.against,
            about=[],
        )
        prompt = Prompt(
            question,
            (Option("roll", "Roll", chosen=True), CANCEL),
            (VALUE_MENU,) * by_number,
            owners_of=(opponent.sheet,) if opponent and opponent.sheet else (),
            users=(scene.starter, opponent.user) if opponent else (),
            anyone=opponent is None,
        )
        # The other side should know what the challenger's macros will have them roll.
        used = macros_used(self.dictates, scope).values()
        return Report(
            self._title(other),
            tuple(say("-# {} is {}", each.name, each.text, about=[]) for each in used)[:3],
            prompt=prompt,
            then=self._sealed(scene),
            ping=(opponent.user,) if opponent and opponent.user != scene.user else (),
        )

    def _sealed(self, scene: Scene) -> "Contest":
        """With the first side rolled, and without its working if that is too long to store."""
        result = Result(Check(self.side), scene.roller.roll_side(self.side))
        if size_of(result) > _MOST_SEALED_BYTES:
            (result,) = abridged([result])
        return replace(self, side=result.check.left, sealed=result.left)

    def _title(self, other: str) -> Say:
        template = "⚖️ **{}** against **{}**" + " · {}" * bool(self.comment)
        return replace(say(template, self.name, other, self.comment, about=[]), commented=True)

    def _runs(self, scene: Scene, opponent: Entrant) -> bool:
        """Whether whoever is acting may roll for the other side."""
        if self.opponent is None:
            return scene.user != scene.starter
        if opponent.sheet:
            return scene.controls(scene[opponent.sheet])
        return scene.user == opponent.user or scene.is_gm

    def _other_side(self, scene: Scene, opponent: Entrant, answer: Answer) -> Side:
        scope = opponent.rolling_scope(scene, self.against, answer)
        if scope.character is None and names_in(self.against, scope):
            raise Refusal("With no character here, pick the bonus or level in the menu.")
        check = plan_one(self.against, scope)
        check = made_by(check, scope.character.id) if scope.character else check
        return side_of(check, self.against)


def side_of(check: Check, typed: str) -> Side:
    if check.right and not check.implied:
        raise Refusal(f"{code(typed)} has a target. In a contest the other side's roll is that.")
    stands_for_dice = any(
        isinstance(part, Named) and part.role == "dice" for part in walk(check.left.node)
    )
    if not check.left.dice and not stands_for_dice:
        raise Refusal(f"{code(typed)} rolls no dice. For a fixed target, use `/roll` with `vs`.")
    return check.left


def verdict(result: Result, first: str, second: str, tie: str) -> Say:
    """Names the winner and the margin, which follow from the two totals alone."""
    if not result.margin:
        return say(tie, about=[])
    winner = first if result.margin > 0 else second
    return say("🏆 **{}** wins by **{}**.", winner, abs(result.margin), about=[])
