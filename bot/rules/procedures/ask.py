"""The GM asks for a roll; each player makes it once, and one message collects the results."""

import re

from msgspec.structs import replace

from bot.dice.tree import Check, Number, Side
from bot.rules.procedures.entrants import (
    VALUE_MENU,
    Entrant,
    acting,
    can_roll,
    names_in,
    standing_in,
)
from bot.rules.game import NamedTarget
from bot.rules.planning.planner import made_by, plan_one
from bot.rules.procedures.procedure import (
    Answer,
    Menu,
    Option,
    Prompt,
    Report,
    Say,
    Scene,
    Shown,
    Step,
    say,
)
from bot.games.shipped import GAMES
from bot.rules.planning.scope import Scope
from bot.core.markup import code, escape
from bot.core.refusal import Refusal

MOST_ASKED = 25
_LEADING_VS = re.compile(r"^(vs\b\.?|versus\b) *", re.IGNORECASE)
_ROLL, _CLOSE, _ABSENT = "roll", "close", "absent"


class Ask(Step, frozen=True, tag="ask"):
    roll: str
    target: str = ""
    secret: bool = False
    waiting: tuple[Entrant, ...] = ()
    open: bool = False
    """Others may roll too."""
    shared: NamedTarget | None = None
    """A named difficulty, read once for everyone."""
    done: tuple[Entrant, ...] = ()
    successes: int = 0
    judged: bool = False

    @property
    def dictates(self) -> tuple[str, ...]:
        return self.roll, f"0 vs {_LEADING_VS.sub('', self.target) or 0}"

    def run(self, scene: Scene, answer: Answer) -> Report:
        if not answer.key:
            return self._begin(scene)
        if answer.key in (_CLOSE, _ABSENT) and not scene.is_gm:
            raise Refusal("That is for the GM. To make your own roll, press **Roll**.")
        if answer.key == _CLOSE:
            return Report(lines=(self._summary(scene),))
        if answer.key == _ABSENT:
            rollers = [each for each in self.waiting if each.key in answer.values]
        else:
            rollers = self._own(scene)
        lines = tuple(self._rolled(scene, each, answer) for each in rollers)
        after = replace(
            self,
            waiting=tuple(each for each in self.waiting if each not in rollers),
            done=(*self.done, *rollers),
            successes=self.successes + sum(line.result.succeeded for line in lines),
            judged=any(line.result.outcome for line in lines),
        )
        if not after.waiting and (self.waiting or len(after.done) >= MOST_ASKED):
            return Report(lines=(*lines, after._summary(scene)))
        return Report(lines=lines, prompt=after._prompt(scene), then=after)

    def _begin(self, scene: Scene) -> Report:
        if self.secret and not self.target:
            raise Refusal("To hide a target, give it in the `target` option, apart from the roll.")
        checks, scope = self._trial(scene)
        begun = replace(self, shared=_shared_target(checks, scope))
        roll, _, remark = self.roll.partition("#")
        template = "🎲 Roll **{}**" + " · {}" * bool(remark.strip())
        return Report(
            replace(say(template, roll.strip(), remark.strip(), about=[]), commented=True),
            begun._target_lines(),
            prompt=begun._prompt(scene),
            then=begun,
            ping=tuple(dict.fromkeys(each.user for each in self.waiting)),
        )

    def _trial(self, scene: Scene) -> tuple[list[Check], Scope]:
        """The roll as each would make it, so that a slip is the GM's to mend and not theirs."""
        nobody = replace(scene.players[scene.user].scope, character=None)
        checks, refusals = [], []
        for scope in (each.scope(scene) for each in self.waiting):
            # A hidden sheet's bonus must not show through the average.
            if scope.character and not scope.character.sheet.hidden:
                try:
                    checks.append(self._plan(scope))
                except Refusal as refusal:
                    refusals.append(refusal)
        if refusals and not checks:
            raise refusals[0]
        if not checks:
            checks.append(self._plan(self._anyone(nobody)))
        return checks, nobody

    def _anyone(self, scope: Scope) -> Scope:
        """Someone untrained, or at the lowest level where a game has no level 0."""
        untrained = standing_in(scope, self.roll, 0)
        return untrained if can_roll(self.roll, untrained) else standing_in(scope, self.roll, 1)

    def _plan(self, scope: Scope) -> Check:
        check = plan_one(self.roll, scope)
        if self.target:
            if check.right and not check.implied:
                raise Refusal(f"{code(self.roll)} has a target already. Give only one.")
            target = _LEADING_VS.sub("", self.target)
            check = plan_one(f"{check.left.reading} vs {target}", scope)
        if self.shared and check.difficulty:
            right = Side(Number(self.shared.value), self.shared.reading)
            check = replace(check, right=right, difficulty=self.shared.difficulty)
        return check

    def _target_lines(self) -> tuple[Say, ...]:
        shared = self.shared
        if not (shared or self.target):
            return ()
        target = f"{shared.difficulty}, DC {shared.value}" if shared else self.target
        line = say("-# Target: {}", _LEADING_VS.sub("", target), about=[])
        hidden = say("-# The target is hidden.", about=[])
        return (replace(line, gm_only=True, otherwise=hidden) if self.secret else line,)

    def _own(self, scene: Scene) -> list[Entrant]:
        if own := [each for each in self.waiting if each.user == scene.user]:
            return own
        if any(each.user == scene.user for each in self.done):
            raise Refusal("You have already rolled for this.")
        if not self.open:
            hint = " To roll for someone absent, use the menu." * scene.is_gm
            raise Refusal(f"You were not asked for this roll.{hint}")
        return [acting(scene)]

    def _rolled(self, scene: Scene, entrant: Entrant, answer: Answer) -> Shown:
        scope, label = entrant.rolling_scope(scene, self.roll, answer), entrant.label(scene)
        if scope.character is None and names_in(self.roll, scope):
            raise Refusal(
                f"{escape(label)} has no character here. They can pick their number in the menu, "
                "or make one with `/sheet new`."
            )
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
        label += " (by the GM)" * (answer.key == _ABSENT)
        return Shown(label, scene.roller.roll(check), secret_target=self.secret)

    def _prompt(self, scene: Scene) -> Prompt:
        scopes = [each.scope(scene) for each in self.waiting]
        lacking = any(
            not (scope.character and scope.character.sheet.hidden)
            and not can_roll(self.roll, scope)
            for scope in scopes
        )
        has_names = names_in(self.roll, replace(scene.players[scene.user].scope, character=None))
        menus = [VALUE_MENU] if has_names and (lacking or not self.waiting) else []
        labels = [each.label(scene) for each in self.waiting]
        if self.waiting:
            options = tuple(map(Option, (each.key for each in self.waiting), labels))
            menus.append(Menu(_ABSENT, "GM: roll for someone absent", options, most=len(options)))
        question = "⏳ Waiting for {}" if labels else "⏳ Anyone may roll."
        return Prompt(
            say(question, ", ".join(labels), about=[]),
            (
                Option(_ROLL, "Roll", chosen=True),
                Option(_CLOSE, "Close" if self.done else "Cancel"),
            ),
            tuple(menus),
            anyone=True,
            shared=True,
        )

    def _summary(self, scene: Scene) -> Say:
        if not self.done:
            return say("Cancelled.", about=[])
        count = len(self.done)
        tally = f"**{self.successes} of {count}** succeeded." if self.judged else "Done."
        missing = ", ".join(each.label(scene) for each in self.waiting)
        return say(tally + " No roll from {}." * bool(missing), missing, about=[])


def _shared_target(checks: list[Check], scope: Scope) -> NamedTarget | None:
    first = checks[0]
    if not (first.difficulty and first.right and isinstance(first.right.node, Number)):
        return None
    name = first.right.reading
    for game in GAMES.values():
        if name in game.target_names():
            return game.shared_target(name, [check.left for check in checks], scope)
    # The GM named the column.
    return NamedTarget(first.right.node.numerator, name, first.difficulty)
