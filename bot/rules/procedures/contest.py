"""An opposed roll whose first side stays sealed until the other side rolls."""

from msgspec.structs import replace

from bot.core.message import Message, Text, msg
from bot.core.refusal import MAKE_A_CHARACTER, Refusal
from bot.dice.memo import size_of
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.results import Result, Rolled
from bot.dice.tree import Check, Named, Side, walk
from bot.rules.planning.planner import macros_used, made_by, opposed, plan_one
from bot.rules.procedures.entrants import (
    VALUE_MENU,
    Entrant,
    acting,
    names_in,
    player_of,
    require_undeleted,
    standing_in,
)
from bot.rules.procedures.lines import (
    CANCEL,
    ROLL,
    Answer,
    Prompt,
    Say,
    Shown,
    Thrower,
    with_comment,
)
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

_MOST_SEALED_BYTES = 45_000
TWO_SIDES = msg("A contest needs two sides. Name someone else as the opponent.")


class Contest(Step, frozen=True, tag="contest"):
    outlasts_cast = True

    name: str
    side: Side
    against: str
    """What the other side rolls."""
    opponent: Entrant | None = None
    """With none, whoever takes it up."""
    comment: Text = ""
    sealed: Rolled | None = None
    sheet: int = 0
    """The challenger's. The first release kept only the name."""

    @property
    def dictates(self) -> tuple[str, ...]:
        return (self.against,)

    def run(self, scene: Scene, answer: Answer) -> None:
        if self.sealed is None:
            return self._begin(scene)
        opponent = self.opponent or acting(scene)
        if answer.key == CANCEL.key:
            if self.opponent is None and scene.user != scene.starter and not scene.is_gm:
                raise Refusal("Only whoever began this contest, or the GM, can cancel it.")
            return scene.announce("Cancelled. The sealed roll stays unseen.")
        if not self._runs(scene, opponent):
            raise Refusal("That roll is the other side's to make.")
        challenger = self._challenger(scene)
        require_undeleted(challenger, self.name)
        if self._is_challenger(scene, opponent):
            raise Refusal("{who} cannot be on both sides of a contest.", who=self.name)
        right = self._other_side(scene, opponent, answer)
        result = scene.roller.answer(opposed(self.side, right), self.sealed)
        other = opponent.label(scene)
        self._title(scene, other)
        first = Thrower(player_of(challenger, scene.starter), self.name)
        scene.thrown_for[len(scene.lines)] = first, opponent.thrower(scene)
        shown = Shown(self.name, result, verdict=False, against=other, by=self.name)
        if self.side.scheme and not challenger:
            shown = replace(shown, user=scene.starter)
        if right.scheme and not opponent.scope(scene).character:
            shown = replace(shown, other_user=opponent.user)
        scene.lines.append(shown)
        return scene.announce(verdict(result, self.name, other, msg("🟡 **A tie.**")))

    def _challenger(self, scene: Scene) -> Character | None:
        """The sheet that the first side was rolled for, as against others that it read."""
        read = [scene[id] for id in self.side.sheets if id in scene.cast]
        named = [each for each in read if each.id == self.sheet or each.name == self.name]
        return next(iter(named), None)

    def _is_challenger(self, scene: Scene, opponent: Entrant) -> bool:
        one, other = self._challenger(scene), opponent.scope(scene).character
        return one is not None and other is not None and one.id == other.id

    def _begin(self, scene: Scene) -> None:
        opponent = self.opponent
        if opponent and self._is_challenger(scene, opponent):
            raise Refusal(TWO_SIDES)
        scope = opponent.scope(scene) if opponent else scene.players[scene.user].scope
        character = scope.character if opponent else None
        by_number = False
        # Whether the roll suits a hidden sheet is for those who run it to learn.
        if character is None or scene.sees(character):
            scope = replace(scope, character=character)
            by_number = character is None and bool(names_in(self.against, scope))
            trial = standing_in(scope, self.against, 1) if by_number else scope
            tried = plan_one(self.against, replace(trial, involuntary=True))
            opposed(self.side, side_of(tried, self.against))
        other = opponent.label(scene) if opponent else msg("anyone")
        self._title(scene, other)
        # The other side should know what the challenger's macros will have them roll.
        for macro in list(macros_used(self.dictates, scope).values())[:3]:
            scene.announce("-# {macro} is {roll}", macro=macro, roll=macro.text)
        question = msg(
            "🔒 {who}'s roll is sealed.\n⏳ Waiting for {other} to roll **{roll}**",
            who=self.name,
            other=other,
            roll=self.against,
        )
        scene.prompt = Prompt(
            Say(message=question),
            (ROLL, CANCEL),
            (VALUE_MENU,) if by_number else (),
            owners_of=(opponent.sheet,) if opponent and opponent.sheet else (),
            users=(scene.starter, opponent.user) if opponent else (),
            anyone=opponent is None,
        )
        scene.then = self._sealed(scene)

    def _sealed(self, scene: Scene) -> "Contest":
        """With the first side rolled, and without its working if that is too long to store."""
        result = Result(Check(self.side), scene.roller.roll_side(self.side))
        if size_of(result) > _MOST_SEALED_BYTES:
            (result,) = abridged([result])
            if self.side.second_chance and not result.check.left.can_be_rolled:
                raise Refusal("That roll is too long to seal with its second chance. Shorten it.")
            if self.side.is_scored:
                raise Refusal("That roll is too long to seal. Shorten it.")
        return replace(self, side=result.check.left, sealed=result.left)

    def _title(self, scene: Scene, other: Text) -> None:
        title = msg("⚖️ **{who}** against **{other}**", who=self.name, other=other)
        scene.title(with_comment(title, self.comment))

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
            raise Refusal("With no character here, pick the bonus or level in the menu.").offering(
                MAKE_A_CHARACTER
            )
        check = plan_one(self.against, replace(scope, defending=self.opponent is not None))
        check = made_by(check, scope.character.id) if scope.character else check
        return side_of(check, self.against)


def side_of(check: Check, typed: str) -> Side:
    if check.right and not check.implied:
        raise Refusal(
            "{roll:code} has a target. In a contest the other side's roll is that.", roll=typed
        )
    stands_for_dice = any(
        isinstance(part, Named) and part.role == "dice" for part in walk(check.left.node)
    )
    if not (check.left.dice or check.left.pool or stands_for_dice):
        raise Refusal(
            "{roll:code} rolls no dice. For a fixed target, use `/roll` with `vs`.", roll=typed
        )
    return check.left


def verdict(result: Result, first: str, second: Text, tie: Message) -> Message:
    """Names the winner and the margin, which follow from the two totals alone."""
    if not result.margin:
        return tie
    winner = first if result.margin > 0 else second
    if result.check.left.is_scored:
        return msg("🏆 **{winner}** wins.", winner=winner)
    return msg("🏆 **{winner}** wins by **{margin}**.", winner=winner, margin=abs(result.margin))
