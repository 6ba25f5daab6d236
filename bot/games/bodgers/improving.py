"""Spending a new character's improvement points on skills, stats and spells."""

from msgspec.structs import replace

from bot.core.markup import code, escape
from bot.core.refusal import Refusal
from bot.games.bodgers import spells
from bot.games.bodgers.creation import AGE, GROWN, POINTS, SKILL_LIMIT
from bot.games.bodgers.memory import learned, require_room
from bot.games.bodgers.progress import BACKGROUND, Learning, improvable
from bot.games.bodgers.rolls import counted, told
from bot.games.bodgers.values import divided, number
from bot.rules.procedures.lines import Answer, Say
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.applying import apply
from bot.sheets.changes import Change, Put, Raise, Shift
from bot.sheets.character import Character
from bot.sheets.pairs import Pair, read_pairs
from bot.sheets.sheet import SPELL, VALUE, Entry

_BOUGHT = "_bought"
"""The property of a value or spell that holds the points spent on it."""
_A_YEAR = 3
_HIGHEST = 100


def level_of(pair: Pair, highest: int = _HIGHEST) -> int:
    """0 where only the name was typed."""
    text = pair.value or "0"
    if pair.maximum or not (text.isascii() and text.isdecimal()) or int(text[:9]) > highest:
        raise Refusal(f"{code(pair.name)} takes a whole number of up to {highest:,}.")
    return int(text)


class _Basket:
    def __init__(self, who: Character) -> None:
        self.who = who
        self.changes: list[Change] = []
        self.lines: list[Say] = []
        self.cost = 0
        self._age = who.sheet.entry(BACKGROUND, AGE)

    def _take(self, *changes: Change) -> None:
        self.changes += changes
        self.who, _ = apply(self.who, changes)

    def _charge(self, entry: Entry, cost: int) -> None:
        self.cost += cost
        data = {**entry.data, _BOUGHT: entry.number(_BOUGHT) + cost}
        self._take(Put(self.who.id, replace(entry, data=data)))

    def _say(self, template: str, *values: str | int) -> None:
        self.lines.append(say(template, *values, about=[self.who]))

    def _check_years(self, name: str, spent: int) -> None:
        if self._age and spent > (most := _A_YEAR * max(0, self._age.amount - GROWN)):
            self._say("-# {} has had {} points; the rules allow {} by that age.", name, spent, most)

    def add_skill(self, pair: Pair, bank: int) -> None:
        name = improvable(self.who, f'"{pair.name}"' if pair.quoted else pair.name)
        learning = Learning(self.who, name)
        goal = level_of(pair) or learning.level + 1
        if goal <= learning.level:
            raise Refusal(f"{code(name)} is {learning.level} already. Give the level to reach.")
        if learning.maximum is not None and goal > learning.maximum:
            raise Refusal(f"{code(name)} cannot rise above {learning.maximum}.")
        if goal - learning.level > _HIGHEST:
            raise Refusal(f"Raise {code(name)} by up to {_HIGHEST} at a time.")
        levels = range(learning.level + 1, goal + 1)
        cost = bank or max(0, sum(map(learning.weeks_for, levels)) - learning.banked)
        learning.bank(cost)
        self._take(*learning.changes())
        entry = self.who.sheet.entry(VALUE, name) or Entry(
            VALUE, name, text=self.who.formula(name) or "0"
        )
        self._charge(entry, cost)
        self._say("{} to {}: {}", name, learning.level, counted(cost, "point"))
        self._check_years(name, entry.number(_BOUGHT) + cost)
        limit = self._age.number(SKILL_LIMIT) if self._age else 0
        if learning.maximum is None and 0 < limit < learning.level:
            self._say("-# That is over the template's skill limit of {}.", limit)

    def add_spell(self, pair: Pair, half_price: bool) -> None:
        named = spells.spell_called(pair.name, self.who)
        had = self.who.sheet.entry(SPELL, named.name)
        entry = learned(self.who, named, level_of(pair))
        points = range((had.amount if had else 0) + 1, entry.amount + 1)
        if not points:
            raise Refusal(f"{code(named.name)} is known that well already.")
        cost = divided(sum(2 * point for point in points), 2 if half_price else 1)
        if named.spell.school == "divine":
            cost = len(points)
            if cost >= number(self.who.unaffected, "POW"):
                raise Refusal(f"{code(named.name)} takes {cost} POW, which would leave none.")
            self._take(Raise(self.who.id, "POW", -cost))
        self._charge(entry, cost)
        self._say("{} {}: {}", named.name, entry.amount, counted(cost, "point"))

    def check_magic(self) -> None:
        self._check_years("Magic", sum(e.number(_BOUGHT) for e in self.who.sheet.all(SPELL)))


class Improve(Step, frozen=True, tag="bodgers.improve"):
    who: int
    skills: str = ""
    spells: str = ""
    bank: int = 0
    half_price: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        skills = read_pairs(self.skills, who.vocabulary.end_of_name)
        magic = read_pairs(self.spells)
        if not (skills or magic):
            raise Refusal("Give the `skills` or `spells` to reach, as in `Sword 5, STR 7`.")
        if len(skills) + len(magic) > 40:
            raise Refusal("Buy up to 40 things at a time.")
        if self.bank and (len(skills) != 1 or skills[0].value):
            raise Refusal("`bank` puts points into one skill or stat. Give just its name.")
        if not who.is_track(POINTS):
            raise Refusal(
                f"{escape(who.name)} has no improvement points. They come with an `age` or a "
                "`template` in `/bodgers create`, or add some with "
                f"{who.command('track', name=POINTS, change='+10')}."
            )
        basket = _Basket(who)
        for pair in skills:
            basket.add_skill(pair, self.bank)
        for pair in magic:
            basket.add_spell(pair, self.half_price)
        if magic:
            basket.check_magic()
        require_room(who, basket.who)
        paid = (*basket.changes, Shift(who.id, POINTS, -basket.cost, cost=True))
        title = told("**{}** improves", who.name)
        return Report(title, tuple(basket.lines), paid=paid, private=who.sheet.hidden)
