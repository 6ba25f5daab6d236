"""Rolling a new character."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.experience import increase_roll, study
from bot.games.bodgers.advancement.progress import BACKGROUND, IMPROVEMENT_POINTS, Learning
from bot.games.bodgers.game import GAME
from bot.games.bodgers.rolls import throw
from bot.games.bodgers.tables import STATS, TABLES, Birth, Template
from bot.games.bodgers.values import divided
from bot.rules.actions import Numeric, Parameter, Pick, Words, action
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put, Raise
from bot.sheets.character import Character
from bot.sheets.sheet import TRACK, VALUE, Entry, Property, Sheet

Station = Literal["", "commoner", "noble", "priest", "shaman", "wizard"]
AGE = "Age"
SKILL_LIMIT = "skill limit"
POW_AT_JOINING = "_pow"
"""The property of a cult that holds the POW that initiation left."""
GROWN = 14
DERIVED = ("HP", "MP", "Melee", "Missile", "Evade", "DM", "CHA")
_A_YEAR = 30
_CULT_DUES = 4


def rolled_stat(scene: Scene, stat: str, births: Sequence[Birth] = ()) -> tuple[int, str]:
    """The stat, and its working."""
    divisor = next((b.divisors[stat] for b in births if stat in b.divisors), TABLES.divisors[stat])
    bonus = sum(birth.bonus.get(stat, 0) for birth in births)
    first, second = throw(scene), throw(scene)
    working = f"({first} + {second} + 1) ÷ {divisor}"
    working += f" {'+' if bonus > 0 else '−'} {abs(bonus)}" * bool(bonus)
    return max(0, divided(first + second + 1, divisor) + bonus), working


def drafted(name: str, entries: Iterable[Entry], *, npc: bool = False) -> Character:
    blank = GAME.character(Sheet(name, GAME.key, npc=npc))
    return apply(blank, [Put(0, entry) for entry in entries])[0]


def value(name: str, level: int) -> Entry:
    return Entry(VALUE, name, text=str(level))


def tell_levels(scene: Scene, levels: Mapping[str, int]) -> None:
    if row := [msg("{name}\u00a0**{n}**", name=name, n=n) for name, n in levels.items()]:
        scene.say("{row:dots}", row=row)


@action("Roll a new character")
def create(
    scene: Scene,
    *,
    name: Annotated[str, Words("Their name", new_character=True)],
    sex: Annotated[Literal["", "man", "woman"], Parameter("For its stat bonuses")] = "",
    station: Annotated[Station, Parameter("For its stat bonuses")] = "",
    age: Annotated[float, Numeric("30 improvement points a year past 14", 0, 120)] = 0,
    initiate: Annotated[bool, Parameter("Joins a cult at 14")] = False,
    template: Annotated[str, Pick("Instead of an age", {it: it for it in TABLES.templates})] = "",
) -> None:
    if template and (age or initiate):
        raise Refusal("A template has its own age and cult. Leave those out, or leave it out.")
    plan = TABLES.templates[template] if template else _by_age(age, initiate)
    origins = [each for each in (sex, station or plan.station) if each]
    births, entries = [TABLES.births[each] for each in origins], []
    for stat in STATS:
        level, working = rolled_stat(scene, stat, births)
        entries.append(value(stat, level))
        scene.say("{stat} **{level}** · {working}", stat=stat, level=level, working=working)

    limit: dict[str, Property] = {SKILL_LIMIT: plan.limit} if plan.limit else {}
    entries += [Entry(BACKGROUND, each.title()) for each in origins]
    entries += [Entry(BACKGROUND, AGE, plan.age, template, limit)] * bool(plan.age)
    entries += [Entry(TRACK, IMPROVEMENT_POINTS, plan.points)] * bool(plan.points)
    who = drafted(name, entries)
    charisma, paid = sum(b.bonus.get("CHA", 0) for b in births), min(-plan.pow, who.whole("POW"))
    who, _ = apply(who, [Raise(0, it, by) for it, by in (("CHA", charisma), ("POW", -paid)) if by])
    if plan.cult:
        cult = Entry(BACKGROUND, plan.cult, data={POW_AT_JOINING: who.whole("POW")})
        who, _ = apply(who, [Put(0, cult)])
    if paid:
        scene.say("Initiation takes {paid} POW.", paid=paid)
    if plan.pow_rolls:
        power, ceremony = Learning(who, "POW"), Learning(who, "Ceremony")
        _roll_for_power(scene, power, plan.pow_rolls)
        # A template's own skills, Ceremony among them, are in its lost list.
        ceremony.bank(0 if template else plan.pow_rolls)
        who, _ = apply(who, power.changes() + ceremony.changes())
    tell_levels(scene, {each: who.whole(each) for each in DERIVED})
    if plan.points:
        scene.say("**{n}** improvement points to spend with `/bodgers improve`.", n=plan.points)
    else:
        scene.say(
            "**No improvement points**: they come with a `template`, or an `age` over {age}. Undo "
            "to roll again with one, or set skills with `/sheet set`.",
            age=GROWN,
        )
    if template:
        scene.say("-# The template's own skill list is lost: ask the GM for it.")
    scene.title("**{who}** is rolled", who=who)
    scene.creates = who.sheet


def _by_age(age: float, initiate: bool) -> Template:
    if initiate and age < GROWN:
        raise Refusal("Initiation is at {age}. Give an `age` of at least that.", age=GROWN)
    years = max(0, math.ceil(age) - GROWN)
    if not initiate:
        return Template(math.ceil(age), _A_YEAR * years)
    points = (_A_YEAR - _CULT_DUES) * years
    return Template(math.ceil(age), points, pow=-1, pow_rolls=years, cult="Initiate")


def _roll_for_power(scene: Scene, power: Learning, rolls: int) -> None:
    if scene.rule(GAME, "pow_rolls") == "week":
        return study(scene, power, rolls)
    made = [increase_roll(scene, power, whole_point=True) for _ in range(rolls)]
    return scene.say("POW rolls {rolls}: **now {level}**", rolls=made, level=power.level)
