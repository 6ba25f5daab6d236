"""Rolling a new character."""

import math
from collections.abc import Iterable, Sequence

from bot.core.markup import tidy_name
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement import studied
from bot.games.bodgers.progress import BACKGROUND, Learning
from bot.games.bodgers.rolls import BODGERS, listed, stress, throw, told
from bot.games.bodgers.tables import STATS, TABLES, Birth, Template
from bot.games.bodgers.values import divided
from bot.rules.procedures.lines import Answer, Say
from bot.rules.procedures.procedure import Report
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.applying import apply
from bot.sheets.changes import Change, Put, Raise
from bot.sheets.character import Character
from bot.sheets.sheet import TRACK, VALUE, Entry, Property, Sheet

POINTS = "Improvement Points"
AGE = "Age"
SKILL_LIMIT = "skill limit"
GROWN = 14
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
    blank = BODGERS.character(Sheet(tidy_name(name), BODGERS.key, npc=npc))
    return apply(blank, [Put(0, entry) for entry in entries])[0]


def value(name: str, level: int) -> Entry:
    return Entry(VALUE, name, text=str(level))


def derived_line(who: Character) -> Say:
    names = ("HP", "MP", "Melee", "Missile", "Evade", "DM", "CHA")
    values = [each for name in names for each in (name, who.whole(name))]
    return told(" · ".join(["{}\u00a0**{}**"] * len(names)), *values)


class Create(Step, frozen=True, tag="bodgers.create"):
    name: str
    sex: str = ""
    station: str = ""
    template: str = ""
    age: float = 0
    initiate: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        plan = self._plan()
        origins = [each for each in (self.sex, self.station or plan.station) if each]
        births = [TABLES.births[each] for each in origins]
        stats = {stat: rolled_stat(scene, stat, births) for stat in STATS}
        lines = [told("{} **{}** · {}", stat, *rolled) for stat, rolled in stats.items()]

        limit: dict[str, Property] = {SKILL_LIMIT: plan.limit} if plan.limit else {}
        entries = [value(stat, level) for stat, (level, _) in stats.items()]
        entries += [Entry(BACKGROUND, each.title()) for each in origins]
        entries += [Entry(BACKGROUND, AGE, plan.age, self.template, limit)] * bool(plan.age)
        entries += [Entry(BACKGROUND, plan.cult)] * bool(plan.cult)
        entries += [Entry(TRACK, POINTS, plan.points)] * bool(plan.points)
        who = drafted(self.name, entries)
        changes: list[Change] = []
        if charisma := sum(birth.bonus.get("CHA", 0) for birth in births):
            changes.append(Raise(0, "CHA", charisma))
        if paid := max(plan.pow, -stats["POW"][0]):
            changes.append(Raise(0, "POW", paid))
            lines.append(told("Initiation takes {} POW.", -paid))
        who, _ = apply(who, changes)
        if plan.pow_rolls:
            power = Learning(who, "POW")
            lines.append(_power_rolls(scene, power, plan.pow_rolls))
            ceremony = Learning(who, "Ceremony")
            # A template's own skills, Ceremony among them, are in its lost list.
            ceremony.bank(0 if self.template else plan.pow_rolls)
            who, _ = apply(who, power.changes() + ceremony.changes())
        lines.append(derived_line(who))
        if plan.points:
            lines.append(
                told("**{}** improvement points to spend with `/bodgers improve`.", plan.points)
            )
        if self.template:
            lines.append(told("-# The template's own skill list is lost: ask the GM for it."))
        title = told("**{}** is rolled, and is the one you play here", who.name)
        return Report(title, tuple(lines), creates=who.sheet)

    def _plan(self) -> Template:
        if self.template:
            if self.age or self.initiate:
                raise Refusal(
                    "A template has its own age and cult. Leave those out, or leave it out."
                )
            return TABLES.templates[self.template]
        if self.initiate and self.age < GROWN:
            raise Refusal(f"Initiation is at {GROWN}. Give an `age` of at least that.")
        years = max(0, math.ceil(self.age) - GROWN)
        if not self.initiate:
            return Template(math.ceil(self.age), _A_YEAR * years)
        points = (_A_YEAR - _CULT_DUES) * years
        return Template(math.ceil(self.age), points, pow=-1, pow_rolls=years, cult="Initiate")


def _power_rolls(scene: Scene, power: Learning, rolls: int) -> Say:
    if scene.rule(BODGERS, "pow_rolls") == "week":
        return studied(scene, power, rolls)
    totals = []
    for _ in range(rolls):
        totals.append(stress(scene, power.level))
        power.bank(power.needed * (totals[-1] < power.must_roll_under))
    return told("POW rolls {}: **now {}**", listed(totals), power.level)
