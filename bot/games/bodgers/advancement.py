"""Experience checks, increase rolls, research and training."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.core.markup import escape, with_sign
from bot.core.refusal import Refusal
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.progress import (
    CHECK,
    SUFFIXES,
    Learning,
    add_to_tally,
    can_improve,
    improvable,
    tally,
)
from bot.games.bodgers.rolls import counted, joined, listed, stress, told
from bot.games.bodgers.values import number
from bot.rules.procedures.lines import Answer, Option, Prompt, Say
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Adjust, Change

FREE = "Free"
"""The checks that a player may put where they like."""
Use = tuple[int, str]
"""A sheet, and a skill that it rolled under stress."""
_MOST_OFFERED = 5


def offer_checks(scene: Scene, used: Iterable[Use]) -> Report:
    """A button for the GM, for each skill of a player's that has no check yet."""
    fresh = tuple(
        (id, skill)
        for id, skill in dict.fromkeys(used)
        if id > 0 and not (scene[id].sheet.npc or scene[id].sheet.hidden)
        if can_improve(scene[id], skill) and not tally(scene[id], CHECK, skill).amount
    )[:_MOST_OFFERED]
    if not fresh:
        return Report()
    several = len({id for id, _ in fresh}) > 1
    buttons = tuple(
        Option(str(at), f"Award {skill}" + f" to {scene[id].name}" * several)
        for at, (id, skill) in enumerate(fresh)
    )
    question = told("-# GM: is that worth an experience check?")
    return Report(prompt=Prompt(question, buttons, gm_only=True), then=Offered(fresh))


class Offered(Step, frozen=True, tag="bodgers.offered"):
    used: tuple[Use, ...]

    def run(self, scene: Scene, answer: Answer) -> Report:
        id, skill = chosen = self.used[int(answer.key)]
        rest = offer_checks(scene, [use for use in self.used if use != chosen])
        return replace(rest, paid=(add_to_tally(scene[id], CHECK, skill, 1),), is_cost=False)


class Award(Step, frozen=True, tag="bodgers.award"):
    to: tuple[int, ...]
    skill: str = ""
    count: int = 1

    def run(self, scene: Scene, answer: Answer) -> Report:
        paid = tuple(
            add_to_tally(
                who, CHECK, improvable(who, self.skill) if self.skill else FREE, self.count
            )
            for who in (scene[id] for id in self.to)
        )
        hint = told("-# Roll for them with `/bodgers increase`.")
        return Report(told("**Experience checks**"), (hint,), paid=paid)


def _study(scene: Scene, learning: Learning) -> str:
    """One increase roll: its total, ticked if the week counts."""
    total = stress(scene, learning.level)
    useful = total < learning.must_roll_under
    learning.bank(int(useful))
    return listed([total]) + "✓" * useful


def studied(scene: Scene, learning: Learning, weeks: int) -> Say:
    under = learning.must_roll_under
    rolls = ", ".join(_study(scene, learning) for _ in range(weeks))
    return _standing(
        "{} {}, to roll under {}: {}", learning, learning.name, learning.start, under, rolls
    )


def _standing(template: str, learning: Learning, *values: str | int) -> Say:
    if learning.level > learning.start:
        template, values = template + " · **now {}**", (*values, learning.level)
    if learning.at_maximum:
        return say(template + " · at its maximum", *values, about=[learning.who])
    banked = learning.banked, learning.needed, learning.level + 1
    return say(template + " · {} of {} weeks towards {}", *values, *banked, about=[learning.who])


class Increase(Step, frozen=True, tag="bodgers.increase"):
    """Rolls every check on the sheet. They are spent at once, so that none is rolled twice."""

    who: int
    free_on: str = ""
    free_count: int = 0

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        held = {entry.name: max(1, entry.amount) for entry in who.sheet.all(CHECK)}
        free = held.pop(tally(who, CHECK, FREE).name, 0)
        paid: list[Change] = [Adjust(who.id, CHECK, name, -count) for name, count in held.items()]
        checks: dict[str, int] = {}
        for name, count in held.items():
            name = improvable(who, f'"{name.removesuffix(SUFFIXES[CHECK])}"')
            checks[name] = checks.get(name, 0) + count
        if self.free_on:
            name, spent = improvable(who, self.free_on), self.free_count or free
            if not 0 < spent <= free:
                raise Refusal(
                    f"{escape(who.name)} has {counted(free, 'free check')} to place. Leave `skill` "
                    "out to roll the others."
                )
            checks[name] = checks.get(name, 0) + spent
            paid.append(add_to_tally(who, CHECK, FREE, -spent))
            free -= spent
        if not checks:
            advice = "Name a `skill` for the free ones." if free else "A GM awards them."
            raise Refusal(f"{escape(who.name)} has no experience checks on a skill. {advice}")
        lines = []
        for name, count in checks.items():
            learning = Learning(who, name)
            lines.append(studied(scene, learning, count))
            paid += learning.changes()
        if free:
            lines.append(
                say("-# {} left: name a `skill`.", counted(free, "free check"), about=[who])
            )
        return Report(
            told("**{}** learns from experience", who.name),
            tuple(lines),
            paid=tuple(paid),
            private=who.sheet.hidden,
        )


Lesson = tuple[int, str, tuple[int, ...]]
"""A sheet, a skill, and what each week gave or took."""


class Lessons(Step, frozen=True, tag="bodgers.lessons"):
    """Weeks that wait for an Apply.

    The points that they buy are worked out at the click, since other weeks may be banked first.
    """

    waiting: tuple[Lesson, ...]
    private: bool = False

    @classmethod
    def of(cls, pupils: Iterable[Learning], private: bool = False) -> "Lessons":
        # A hidden NPC always gets an Apply, or its absence would tell that nothing was learned.
        kept = [each for each in pupils if each.changes() or each.who.sheet.hidden]
        return cls(tuple((each.who.id, each.name, tuple(each.weeks)) for each in kept), private)

    def offered(self, scene: Scene, report: Report) -> Report:
        report = replace(report, private=self.private)
        if not self.waiting:
            return report
        ids = tuple(id for id, _, _ in self.waiting)
        question = told("> ☐ Weeks to bank: {}", ", ".join(scene[id].name for id in ids))
        prompt = Prompt(question, (Option("apply", "Apply", chosen=True),), owners_of=ids)
        return replace(report, prompt=prompt, then=self)

    def run(self, scene: Scene, answer: Answer) -> Report:
        paid: list[Change] = []
        rest = tuple(lesson for lesson in self.waiting if not scene.controls(scene[lesson[0]]))
        for id, name, weeks in (lesson for lesson in self.waiting if lesson not in rest):
            learning = Learning(scene[id], name)
            for week in weeks:
                learning.bank(week)
            paid += learning.changes()
        return replace(self, waiting=rest).offered(scene, Report(paid=tuple(paid), is_cost=False))


class Research(Step, frozen=True, tag="bodgers.research"):
    who: int
    skill: str
    weeks: int = 1

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        learning = Learning(who, improvable(who, self.skill))
        title = told("**{}** researches for {}", who.name, counted(self.weeks, "week"))
        line = studied(scene, learning, self.weeks)
        return Lessons.of([learning], who.sheet.hidden).offered(scene, Report(title, (line,)))


def weeks_taught(total: int) -> int | None:
    """None where the pupils are left to roll for themselves."""
    if total <= 0:
        return -1 - -total // 10
    return total // 10 if total >= SUCCESS else None


class Train(Step, frozen=True, tag="bodgers.train"):
    teacher: int
    pupils: tuple[int, ...]
    skill: str
    weeks: int = 1

    def run(self, scene: Scene, answer: Answer) -> Report:
        teacher = scene[self.teacher]
        if self.teacher in self.pupils:
            raise Refusal("Nobody is their own pupil. To study alone, use `/bodgers research`.")
        pupils = [Learning(scene[id], improvable(scene[id], self.skill)) for id in self.pupils]
        teach, crowd = number(teacher, "Teach"), 2 * (len(pupils) - 1)
        totals = []
        diaries: list[list[str]] = [[] for _ in pupils]
        for _ in range(self.weeks):
            totals.append(stress(scene, teach - crowd))
            weeks = weeks_taught(totals[-1])
            for pupil, diary in zip(pupils, diaries, strict=True):
                if weeks is None:
                    diary.append(f"rolls {_study(scene, pupil)}")
                else:
                    pupil.bank(weeks)
                    diary.append(with_sign(weeks))
        taught = say(
            "Teach {}" + f" − {crowd} for the class" * bool(crowd) + ", rolled weekly: {}",
            teach,
            listed(totals),
            about=[teacher],
            otherwise=told("Teach, rolled weekly: {}", listed(totals)),
        )
        title = told("**{}** teaches for {}", teacher.name, counted(self.weeks, "week"))
        report = joined(Report(title), taught)
        for pupil, diary in zip(pupils, diaries, strict=True):
            values = pupil.who.name, pupil.name, pupil.start, ", ".join(diary)
            report = joined(report, _standing("{}, {} {}: {}", pupil, *values))
        return Lessons.of(pupils).offered(scene, report)
