"""Weeks of research, or of lessons from a teacher."""

from collections.abc import Iterable
from typing import Annotated

from msgspec.structs import replace

from bot.core.markup import with_sign
from bot.core.message import Text, msg, plural, term
from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.games.bodgers.advancement import experience
from bot.games.bodgers.advancement.progress import Learning, improvable
from bot.games.bodgers.game import GAME
from bot.games.bodgers.options import Own, a_name, other
from bot.games.bodgers.rolls import plan
from bot.games.bodgers.values import SUCCESS, number
from bot.rules.actions import Numeric, Who, action
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

Skill = Annotated[str, a_name(term("Or a stat"), experience.skill_names)]
Weeks = Annotated[int, Numeric("How long", 1, 104)]
_TEACHER = other(term("A character, or their Teach"), "Teach", term("A teacher"))


@action("Study a skill or stat alone")
def research(scene: Scene, *, skill: Skill, weeks: Weeks = 1, character: Own) -> None:
    GAME.require_able(character)
    time = plural("{count} week", "{count} weeks", weeks)
    scene.title("**{who}** researches for {time}", who=character, time=time)
    scene.confide(character)
    learning = Learning(character, improvable(character, skill))
    experience.study(scene, learning, weeks, in_full=weeks <= experience.MOST_IN_FULL)
    _offer(scene, [learning])


def weeks_taught(total: int) -> int | None:
    """The weeks that a Teach roll gives or takes. None leaves the pupils to roll for themselves."""
    if total <= 0:
        return -1 - -total // 10
    return total // 10 if total >= SUCCESS else None


@action("Learn from a teacher")
def train(
    scene: Scene,
    *,
    skill: Skill,
    teacher: Annotated[Character, _TEACHER],
    weeks: Weeks = 1,
    pupils: Annotated[list[Character], Who("One or several, if not just you", need="see")],
) -> None:
    if teacher in pupils:
        raise Refusal("Nobody is their own pupil. To study alone, use `/bodgers research`.")
    for who in teacher, *pupils:
        GAME.require_able(who)
    diaries = {Learning(who, improvable(who, skill)): list[Text]() for who in pupils}
    crowd, totals = 2 * (len(pupils) - 1), []
    lesson = Check(plan(scene, teacher, "Teach", -crowd))
    for _ in range(weeks):
        totals.append(scene.roller.roll(lesson).total)
        gain = weeks_taught(totals[-1])
        for pupil, diary in diaries.items():
            if gain is None:
                diary.append(msg("rolls {it}", it=experience.increase_roll(scene, pupil)))
            else:
                pupil.bank(gain)
                diary.append(with_sign(gain))
    time = plural("{count} week", "{count} weeks", weeks)
    scene.title("**{who}** teaches for {time}", who=teacher, time=time)
    level = number(teacher, "Teach")
    teach = msg("Teach {n} − {crowd} for the class" if crowd else "Teach {n}", n=level, crowd=crowd)
    plain = msg("Teach, rolled weekly: {totals}", totals=totals)
    scene.say(
        "{it}, rolled weekly: {totals}", it=teach, totals=totals, about=teacher, otherwise=plain
    )
    for pupil, diary in diaries.items():
        story = msg("{who}, {start}: {log:raw}", who=pupil.who, start=pupil.started_at, log=diary)
        experience.tell_standing(scene, pupil, story)
    _offer(scene, diaries)


def _offer(scene: Scene, pupils: Iterable[Learning]) -> None:
    """Offer the weeks for Apply. A hidden NPC always gets one, or its absence would tell."""
    kept = [each for each in pupils if each.changes() or each.who.sheet.hidden]
    Lessons(tuple((it.who.id, it.name, tuple(it.weeks)) for it in kept), scene.private).wait(scene)


class Lessons(Step, frozen=True, tag="bodgers.lessons"):
    """Weeks that wait for an Apply.

    The points that they buy are worked out at the click, since other weeks may be banked first.
    """

    waiting: tuple[tuple[int, str, tuple[int, ...]], ...]
    """A sheet, a skill, and what each week gave or took."""
    private: bool = False

    def wait(self, scene: Scene) -> None:
        if pupils := [scene[id] for id, _, _ in self.waiting]:
            question = msg("> ☐ Weeks to bank: {pupils}", pupils=pupils)
            scene.ask(question, self, Option("apply", msg("Apply"), chosen=True), of=pupils)

    def run(self, scene: Scene, answer: Answer) -> None:
        rest = tuple(lesson for lesson in self.waiting if not scene.controls(scene[lesson[0]]))
        for id, name, weeks in (lesson for lesson in self.waiting if lesson not in rest):
            learning = Learning(scene[id], name)
            for week in weeks:
                learning.bank(week)
            scene.charge(*learning.changes())
        scene.private, scene.is_cost = self.private, False
        replace(self, waiting=rest).wait(scene)
