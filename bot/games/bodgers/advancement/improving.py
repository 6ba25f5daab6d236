"""Spending a new character's improvement points on skills, stats and spells."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import Message, msg, plural
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.creation import AGE, GROWN, POW_AT_JOINING, SKILL_LIMIT
from bot.games.bodgers.advancement.experience import skill_names
from bot.games.bodgers.advancement.progress import (
    BACKGROUND,
    IMPROVEMENT_POINTS,
    Learning,
    improvable,
)
from bot.games.bodgers.magic.cults import warn_of_layman
from bot.games.bodgers.magic.memory import learnable, learned, require_room
from bot.games.bodgers.magic.spells import Named, spell_called
from bot.games.bodgers.options import Own
from bot.games.bodgers.values import divided, number
from bot.rules.actions import Numeric, Parameter, Words, action
from bot.rules.procedures.scene import Scene
from bot.sheets.as_typed.pairs import Pair, read_pairs
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Put, Raise, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, VALUE, Entry

_BOUGHT = "_bought"
"""The property of a value or spell that holds the points spent on it."""
_A_YEAR = 3
_HIGHEST = 100
_SKILLS = Words("Levels to reach: Sword 5, STR 7", suggest=skill_names, several=True)
_SPELLS = Words("Bladesharp 2, Heal", suggest=learnable, several=True)


def level_of(pair: Pair, highest: int = _HIGHEST) -> int:
    """The whole number typed after a name, or 0 where there is none."""
    text = pair.value or "0"
    if pair.maximum or not (text.isascii() and text.isdecimal()) or int(text[:9]) > highest:
        raise Refusal("{name:code} takes a whole number of up to {n}.", name=pair, n=highest)
    return int(text)


@action("Spend improvement points")
def improve(
    scene: Scene,
    *,
    skills: Annotated[str, _SKILLS] = "",
    spells: Annotated[str, _SPELLS] = "",
    bank: Annotated[int, Numeric("Put just this many into one skill", 1, 1000)] = 0,
    half_price: Annotated[bool, Parameter("The cult needs these spells")] = False,
    character: Own,
) -> None:
    who, basket = character, _Basket(scene, character)
    levels, magic = read_pairs(skills, who.vocabulary.end_of_name), read_pairs(spells)
    if not (levels or magic):
        raise Refusal("Give the `skills` or `spells` to reach, as in `Sword 5, STR 7`.")
    if len(levels) + len(magic) > 40:
        raise Refusal("Buy up to 40 things at a time.")
    if bank and (len(levels) != 1 or levels[0].value):
        raise Refusal("`bank` puts points into one skill or stat. Give just its name.")
    if not who.is_track(IMPROVEMENT_POINTS):
        raise Refusal(
            "{who} has no improvement points. They come with an `age` or a `template` in "
            "`/bodgers create`, or add some with {how}.",
            who=who,
            how=who.command("track", name=IMPROVEMENT_POINTS, change="+10"),
        )
    for pair in levels:
        basket.add_skill(pair, bank)
    for pair in magic:
        basket.add_spell(pair, half_price)
    if magic:
        spent = sum(spell.number(_BOUGHT) for spell in basket.who.sheet.all(SPELL))
        basket.warn_of_age(msg("Magic"), spent)
    require_room(who, basket.who)
    scene.charge(Shift(who.id, IMPROVEMENT_POINTS, -basket.cost, cost=True))
    scene.title("**{who}** improves", who=who)
    scene.confide(who)


def _points(count: int) -> Message:
    return plural("{count} point", "{count} points", count)


class _Basket:
    """What is being bought, and the character as it would leave them."""

    def __init__(self, scene: Scene, who: Character) -> None:
        self.scene, self.who, self.cost = scene, who, 0
        self._age = who.sheet.entry(BACKGROUND, AGE)

    def _take(self, *changes: Change) -> None:
        self.scene.charge(*changes)
        self.who, _ = apply(self.who, changes)

    def _buy(self, entry: Entry, cost: int) -> None:
        self.cost += cost
        data = {**entry.data, _BOUGHT: entry.number(_BOUGHT) + cost}
        self._take(Put(self.who.id, replace(entry, data=data)))

    def warn_of_age(self, what: str | Message, spent: int) -> None:
        if self._age and spent > (most := _A_YEAR * max(0, self._age.amount - GROWN)):
            self.scene.say(
                "-# {what} has had {points}; the rules allow {most} by that age.",
                what=what,
                points=_points(spent),
                most=most,
            )

    def add_skill(self, pair: Pair, bank: int) -> None:
        name = improvable(self.who, f'"{pair.name}"' if pair.quoted else pair.name)
        learning = Learning(self.who, name)
        level, most, goal = learning.level, learning.maximum, level_of(pair) or learning.level + 1
        if goal <= level:
            raise Refusal(
                "{name:code} is {n} already. Give the level to reach.", name=name, n=level
            )
        if most is not None and goal > most:
            raise Refusal("{name:code} cannot rise above {most}.", name=name, most=most)
        if goal - level > _HIGHEST:
            raise Refusal("Raise {name:code} by up to {most} at a time.", name=name, most=_HIGHEST)
        weeks = sum(map(learning.weeks_for, range(level + 1, goal + 1)))
        learning.bank(cost := bank or max(0, weeks - learning.banked))
        self._take(*learning.changes())
        unset = Entry(VALUE, name, text=self.who.formula(name) or "0")
        self._buy(entry := self.who.sheet.entry(VALUE, name) or unset, cost)
        self.scene.say("{name} to {n}: {cost}", name=name, n=learning.level, cost=_points(cost))
        self.warn_of_age(name, entry.number(_BOUGHT) + cost)
        limit = self._age.number(SKILL_LIMIT) if self._age else 0
        if most is None and 0 < limit < learning.level:
            self.scene.say("-# That is over the template's skill limit of {limit}.", limit=limit)

    def add_spell(self, pair: Pair, half_price: bool) -> None:
        named = spell_called(pair.name, self.who)
        had = self.who.sheet.entry(SPELL, named.name)
        entry = learned(self.who, named, level_of(pair))
        points = range((had.amount if had else 0) + 1, entry.amount + 1)
        if not points:
            raise Refusal("{spell:code} is known that well already.", spell=named)
        cost = divided(2 * sum(points), 2 if half_price else 1)
        if named.spell.school == "divine":
            cost = len(points)
            if cost >= number(self.who.unaffected, "POW"):
                raise Refusal("{it:code} takes {n} POW, which would leave none.", it=named, n=cost)
            self._take(Raise(self.who.id, "POW", -cost))
        self._buy(entry, cost)
        self.scene.say("{spell} {n}: {cost}", spell=named, n=entry.amount, cost=_points(cost))
        if named.spell.school == "divine":
            self._warn_of_cult(named)

    def _warn_of_cult(self, named: Named) -> None:
        """Divine magic is for initiates, and is bought with the POW gained since joining."""
        joined = [each.number(POW_AT_JOINING) for each in self.who.sheet.all(BACKGROUND)]
        if warn_of_layman(self.scene, self.who, named):
            return
        if number(self.who.unaffected, "POW") < max(joined, default=0):
            self.scene.say("-# The rules allow only POW gained since initiation to buy that.")
