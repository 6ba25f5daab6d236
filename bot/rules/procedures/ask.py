"""The GM asks for a roll; each player makes it once, and one message collects the results."""

import re
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from bot.core.message import Message, msg, sentences
from bot.core.refusal import MAKE_A_CHARACTER, Refusal
from bot.dice.notation.syntax import RollSyntax
from bot.dice.tree import Check, Number, Side
from bot.rules.game import NamedTarget
from bot.rules.planning.planner import made_by, plan_one, plan_syntax
from bot.rules.planning.scope import Scope
from bot.rules.procedures.entrants import (
    VALUE_MENU,
    Entrant,
    acting,
    can_roll,
    names_in,
    standing_in,
)
from bot.rules.procedures.exerting import exerted
from bot.rules.procedures.lines import ROLL, Answer, Menu, Option, Prompt, Say, Shown, with_comment
from bot.rules.procedures.scene import Scene, Step

MOST_ASKED = 25
_SKILLED = 5
_LEADING_VS = re.compile(r"^(vs\b\.?|versus\b) *", re.IGNORECASE)
_CLOSE, ABSENT, _EXERT = "close", "absent", "exert"


class Ask(Step, frozen=True, tag="ask"):
    outlasts_cast = True

    roll: str
    target: str = ""
    secret: bool = False
    waiting: tuple[Entrant, ...] = ()
    open: bool = False
    """Others may roll too, so it waits for the GM to close it."""
    shared: NamedTarget | None = None
    """A named difficulty, read once for everyone."""
    done: tuple[Entrant, ...] = ()
    successes: int = 0
    judged: bool = False

    @property
    def dictates(self) -> tuple[str, ...]:
        return self.roll, f"0 vs {_LEADING_VS.sub('', self.target) or 0}"

    def run(self, scene: Scene, answer: Answer) -> None:
        if not answer.key:
            return self._begin(scene)
        if answer.key in (_CLOSE, ABSENT) and not scene.is_gm:
            raise Refusal("That is for the GM. To make your own roll, press **Roll**.")
        if answer.key == _CLOSE:
            return self._close(scene)
        if answer.key == ABSENT:
            rollers = [each for each in self.waiting if each.key in answer.values]
        else:
            rollers = self._own(scene)
        if answer.key == ROLL.key and answer.values:
            rollers = [each for each in rollers if each.key in answer.values]
        if not rollers:
            raise Refusal("You have already rolled for this.")
        lines = [self._rolled(scene, each, answer) for each in rollers]
        for roller, line in zip(rollers, lines, strict=True):
            scene.thrown_for[len(scene.lines)] = (roller.thrower(scene),)
            scene.lines.append(line)
        after = replace(
            self,
            waiting=tuple(each for each in self.waiting if each not in rollers),
            done=(*self.done, *rollers),
            successes=self.successes + sum(line.result.succeeded for line in lines),
            judged=any(line.result.outcome for line in lines),
        )
        is_over = not after.waiting and (not self.open or len(after.done) >= MOST_ASKED)
        return after._close(scene) if is_over else after._wait(scene)

    def readings(self, scope: Scope) -> list[Check]:
        """The roll as someone might type it. Typing a hidden target must not confirm it."""
        ways: list[Callable[[], Check]] = [lambda: plan_one(self.roll, scope)]
        if not self.target:
            ways.append(lambda: plan_syntax(RollSyntax(scope.parse(self.roll)[0].left), scope))
        elif not self.secret:
            ways.append(lambda: plan_one(self.roll, scope, _LEADING_VS.sub("", self.target)))
        checks = []
        for way in ways:
            with suppress(Refusal):
                checks.append(way())
        return checks

    def _begin(self, scene: Scene) -> None:
        if self.secret and not self.target:
            raise Refusal("To hide a target, give it in the `target` option, apart from the roll.")
        nobody = replace(scene.players[scene.user].scope, character=None)
        checks = self._trial(scene)
        shared = _shared_target(checks or [self._plan(self._anyone(nobody))], nobody)
        is_personal = not checks and shared is not None and self._follows_bonus(nobody, shared)
        begun = replace(self, shared=None if is_personal else shared)
        roll, _, remark = map(str.strip, self.roll.partition("#"))
        scene.title(with_comment(msg("🎲 Roll **{roll}**", roll=roll), remark))
        begun._tell_target(scene, is_personal)
        begun._wait(scene)
        scene.secret_options = self.secret

    def _trial(self, scene: Scene) -> list[Check]:
        """The roll as each would make it, so that a slip is the GM's to mend and not theirs."""
        checks, refusals, is_known = [], [], False
        for scope in (each.scope(scene) for each in self.waiting):
            # A hidden sheet's bonus must not show through the average.
            if scope.character and not scope.character.sheet.hidden:
                try:
                    checks.append(self._plan(replace(scope, involuntary=True)))
                    known = scope.character.vocabulary.candidates
                    is_known |= all(known(name, True) for name in names_in(self.roll, scope))
                except Refusal as refusal:
                    refusals.append(refusal)
        # A name that some would roll untrained may be a slip for another's skill.
        if refusals and not is_known:
            raise refusals[0]
        return checks

    def _follows_bonus(self, nobody: Scope, untrained: NamedTarget) -> bool:
        """Whether the named difficulty would be read otherwise for someone skilled."""
        skilled = standing_in(nobody, self.roll, _SKILLED)
        if not can_roll(self.roll, skilled):
            return False
        return _shared_target([self._plan(skilled)], nobody) != untrained

    def _anyone(self, scope: Scope) -> Scope:
        """Someone untrained, or at the lowest level where a game has no level 0."""
        untrained = standing_in(scope, self.roll, 0)
        return untrained if can_roll(self.roll, untrained) else standing_in(scope, self.roll, 1)

    def _plan(self, scope: Scope) -> Check:
        check = plan_one(self.roll, scope, _LEADING_VS.sub("", self.target))
        if self.shared and check.difficulty:
            right = Side(Number(self.shared.value), self.shared.reading)
            check = replace(check, right=right, difficulty=self.shared.difficulty)
        return check

    def _tell_target(self, scene: Scene, is_personal: bool) -> None:
        if shared := self.shared:
            line = msg("-# Target: {name}, DC {dc}", name=shared.difficulty, dc=shared.value)
        elif is_personal:
            line = msg(
                "-# Target: {target}, read at each roller's own bonus."
                if self.target
                else "-# The target is read at each roller's own bonus.",
                target=_LEADING_VS.sub("", self.target),
            )
        elif self.target:
            line = msg("-# Target: {target}", target=_LEADING_VS.sub("", self.target))
        else:
            return
        hidden = msg("-# The target is hidden.")
        scene.say(line, about=(), gm_only=self.secret, otherwise=hidden)

    def _own(self, scene: Scene) -> list[Entrant]:
        if own := [each for each in self.waiting if each.user == scene.user]:
            return [
                each for each in own if not (each.sheet and scene[each.sheet].sheet.deleted)
            ] or own
        if any(each.user == scene.user for each in self.done):
            raise Refusal("You have already rolled for this.")
        if not self.open:
            hint = msg("To roll for someone absent, use the menu.") if scene.is_gm else None
            raise Refusal("You were not asked for this roll.").plus(hint)
        return [acting(scene)]

    def _rolled(self, scene: Scene, entrant: Entrant, answer: Answer) -> Shown:
        scope, label = entrant.rolling_scope(scene, self.roll, answer), entrant.label(scene)
        if scope.character is None and names_in(self.roll, scope):
            raise Refusal(
                "{who} has no character here. They can pick their number in the menu, or make one "
                "with `/sheet new`.",
                who=label,
            ).offering(*[MAKE_A_CHARACTER] * (entrant.user == scene.user))
        if scope.character and scope.character.sheet.hidden:
            # Its verdict, beside a target that everyone knows, would give its bonus away.
            raise Refusal("A hidden NPC cannot answer this. Roll for it with `/roll`.")
        try:
            check = self._plan(scope)
        except Refusal:
            if self.secret and not scene.is_gm and can_roll(self.roll, scope):
                raise Refusal("The hidden target does not suit your roll. Tell the GM.") from None
            raise
        if scope.character:
            check = made_by(check, scope.character.id)
        if answer.key == _EXERT:
            check = exerted(scene, check, scope.character)
            # Undoing one player's cost must not withdraw everyone's rolls.
            scene.is_cost = False
        shown = msg("{who} (by the GM)", who=label) if answer.key == ABSENT else label
        is_sheetless = check.left.scheme and not (scope.character and scope.character.id > 0)
        user = entrant.user if is_sheetless else 0
        return Shown(shown, scene.roller.roll(check), secret_target=self.secret, user=user)

    def _wait(self, scene: Scene) -> None:
        scopes = [each.scope(scene) for each in self.waiting]
        lacking = any(
            not (scope.character and scope.character.sheet.hidden)
            and not can_roll(self.roll, scope)
            for scope in scopes
        )
        has_names = names_in(self.roll, replace(scene.players[scene.user].scope, character=None))
        menus = [VALUE_MENU] if has_names and (lacking or self.open) else []
        labels = [each.label(scene) for each in self.waiting]
        if self.waiting:
            options = tuple(map(Option, (each.key for each in self.waiting), labels))
            absent = msg("GM: roll for someone absent")
            menus.append(Menu(ABSENT, absent, options, most=len(options)))
        if labels:
            question = msg("⏳ Waiting for {names}", names=labels)
            if self.open:
                others = msg("-# Anyone else may roll too.")
                question = msg("{lines:lines}", lines=[question, others])
        elif self.done:
            others = msg("⏳ Anyone else may roll, until the GM closes this.")
            question = sentences(self._tally() if self.judged else None, others)
        else:
            question = msg("⏳ Anyone may roll.")
        buttons = (
            ROLL,
            *self._exertions(scene, scopes)[:1],
            Option(_CLOSE, msg("Close it") if self.done else msg("Cancel")),
        )
        scene.prompt = Prompt(
            Say(message=question), buttons, tuple(menus), anyone=True, shared=True
        )
        scene.then = self

    def _exertions(self, scene: Scene, scopes: list[Scope]) -> list[Option]:
        """A button for each player who is waited for and could pay to improve the roll."""
        players = (each.character for each in scopes if each.character)
        offers = (scene.game(who.game.key).exertion(who) for who in players if not who.sheet.hidden)
        return [Option(_EXERT, each.label) for each in offers if each and each.terms]

    def _tally(self) -> Message:
        return msg(
            "**{passed} of {rolled}** succeeded.", passed=self.successes, rolled=len(self.done)
        )

    def _close(self, scene: Scene) -> None:
        if not self.done:
            return scene.announce("Cancelled.")
        missing = [each.label(scene) for each in self.waiting]
        absent = msg("No roll from {names}.", names=missing) if missing else None
        return scene.announce(sentences(self._tally() if self.judged else msg("Done."), absent))


def _shared_target(checks: list[Check], scope: Scope) -> NamedTarget | None:
    first = checks[0]
    if not (first.difficulty and first.right and isinstance(first.right.node, Number)):
        return None
    name = first.right.reading
    for game in scope.games.coded:
        if name in game.target_names():
            return game.shared_target(name, [check.left for check in checks], scope.house)
    # The GM named the column.
    return NamedTarget(first.right.node.numerator, name, first.difficulty)
