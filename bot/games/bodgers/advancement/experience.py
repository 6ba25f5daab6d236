"""Experience checks and increase rolls."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec.structs import replace

from bot.core.message import Message, msg, plural, term
from bot.core.refusal import Refusal
from bot.dice.tree import UNBOUNDED, Band, Check
from bot.games.bodgers.advancement import progress
from bot.games.bodgers.advancement.progress import CHECK, Learning, add_to_tally, improvable, tally
from bot.games.bodgers.options import Own, a_name, ability_names
from bot.games.bodgers.rolls import plan, stress
from bot.rules.actions import Numeric, Typing, Who, action
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Adjust
from bot.sheets.character import Character

FREE = "Free"
"""The name of the checks that a player may put where they like."""
Use = tuple[int, str]
"""A sheet, and a skill that it rolled."""
_MOST_OFFERED = 5
MOST_IN_FULL = 8
"""More increase rolls than this share a line for each skill."""


def skill_names(typing: Typing) -> list[str]:
    return [name for name in ability_names(typing) if progress.can_improve(typing.who, name)]


def offer_checks(scene: Scene, used: Iterable[Use], *, calm: bool = False) -> None:
    """Give the GM a button for each skill that a player used under stress and has no check in."""
    fresh = tuple(
        (id, skill)
        for id, skill in dict.fromkeys(used)
        if id > 0 and not (calm or scene[id].sheet.npc)
        if progress.can_improve(scene[id], skill) and not tally(scene[id], CHECK, skill).amount
    )[:_MOST_OFFERED]
    several, buttons = len({id for id, _ in fresh}) > 1, []
    for at, (id, skill) in enumerate(fresh):
        label = msg("Award {it} to {who}" if several else "Award {it}", it=skill, who=scene[id])
        buttons.append(Option(str(at), label))
    if fresh:
        question = msg("-# GM: is that worth an experience check?")
        scene.ask(question, Offered(fresh), *buttons, gm_only=True, is_aside=True)


class Offered(Step, frozen=True, tag="bodgers.offered"):
    """Experience checks that the GM may award."""

    used: tuple[Use, ...]

    def run(self, scene: Scene, answer: Answer) -> None:
        id, skill = chosen = self.used[int(answer.key)]
        scene.charge(add_to_tally(scene[id], CHECK, skill, 1))
        scene.is_cost = False
        offer_checks(scene, [use for use in self.used if use != chosen])


@action("GM: give experience checks", gm_only=True)
def award(
    scene: Scene,
    *,
    character: Annotated[list[Character], Who("One or several", required=True)],
    skill: Annotated[str, a_name(term("Leave out to let the player choose"), skill_names)] = "",
    count: Annotated[int, Numeric("How many", 1, 20)] = 1,
) -> None:
    for who in character:
        scene.charge(add_to_tally(who, CHECK, improvable(who, skill) if skill else FREE, count))
    scene.title("**Experience checks**")
    scene.announce("-# Roll for them with `/bodgers increase`.")


def increase_roll(scene: Scene, learning: Learning, *, whole_point: bool = False) -> Message:
    """Roll for one week, and bank it if it counts. Returns its die, total and verdict."""
    die = stress(scene, 0)
    total = die + learning.level
    useful = total < learning.must_roll_under
    learning.bank(useful * (learning.needed if whole_point else 1))
    return msg("[{die}]→{total}✓" if useful else "[{die}]→{total}✗", die=die, total=total)


def _show_increase_roll(scene: Scene, learning: Learning) -> None:
    """As `increase_roll`, on a line of its own. Spells and load have no part in it."""
    under = learning.must_roll_under
    verdicts = (
        Band((-UNBOUNDED, under - 1), term("it counts")),
        Band((under, UNBOUNDED), term("too high")),
    )
    side = plan(scene, learning.who, (learning.level, learning.name))
    made = scene.roller.roll(Check(replace(side, mishap=None, levels=verdicts)))
    scene.show(made, msg("Under {n} to learn:", n=under))
    learning.bank(int(made.total < under))


def study(scene: Scene, learning: Learning, weeks: int, *, in_full: bool = False) -> None:
    """Make an increase roll for each week, and say what was learned."""
    start, under = learning.started_at, learning.must_roll_under
    if in_full:
        for _ in range(weeks):
            _show_increase_roll(scene, learning)
    else:
        rolls = [increase_roll(scene, learning) for _ in range(weeks)]
        line = msg("{start}, to roll under {under}: {rolls}", start=start, under=under, rolls=rolls)
        scene.say(line, about=learning.who)
    gained = sum(learning.weeks)
    story = plural(
        "{it}: **{count} week gained**", "{it}: **{count} weeks gained**", gained, it=start
    )
    tell_standing(scene, learning, story if gained else msg("{it}: **nothing learned**", it=start))


def tell_standing(scene: Scene, learning: Learning, story: Message) -> None:
    """Add a line of what was rolled, followed by the level and the weeks that it leaves."""
    level, banked, needed = learning.level, learning.banked, learning.needed
    risen = [msg("**now {level}**", level=level)] * (level > learning.start)
    weeks = msg("{has} of {needed} weeks towards {next}", has=banked, needed=needed, next=level + 1)
    parts = story, *risen, msg("at its maximum") if learning.at_maximum else weeks
    scene.say("{parts:dots}", parts=parts, about=learning.who)


@action("Roll your experience checks")
def increase(
    scene: Scene,
    *,
    skill: Annotated[str, a_name(term("Where your free checks go"), skill_names)] = "",
    count: Annotated[int, Numeric("How many of them", 1, 100)] = 0,
    character: Own,
) -> None:
    """The checks are spent at once, so that none is rolled twice."""
    who, checks = character, Counter[str]()
    held = {entry.name: max(1, entry.amount) for entry in who.sheet.all(CHECK)}
    free = held.pop(tally(who, CHECK, FREE).name, 0)
    for name, amount in held.items():
        checks[improvable(who, f'"{name.removesuffix(progress.SUFFIXES[CHECK])}"')] += amount
        scene.charge(Adjust(who.id, CHECK, name, -amount))
    if skill:
        name, spent = improvable(who, skill), count or free
        if not 0 < spent <= free:
            lack = Refusal("{who} has {checks} to place.", who=who, checks=_free_checks(free))
            raise lack.plus(msg("Leave `skill` out to roll the others."))
        checks[name] += spent
        scene.charge(add_to_tally(who, CHECK, FREE, -spent))
        free -= spent
    if not checks:
        advice = msg("Name a `skill` for the free ones." if free else "A GM awards them.")
        raise Refusal("{who} has no experience checks on a skill.", who=who).plus(advice)
    for name, amount in checks.items():
        study(
            scene, learning := Learning(who, name), amount, in_full=checks.total() <= MOST_IN_FULL
        )
        scene.charge(*learning.changes())
    if free:
        scene.say("-# {checks} left: name a `skill`.", checks=_free_checks(free))
    scene.title("**{who}** learns from experience", who=who)
    scene.confide(who)


def _free_checks(count: int) -> Message:
    return plural("{count} free check", "{count} free checks", count)
