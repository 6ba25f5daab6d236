"""Ceremonies, enchantments and summoning, and the grimoires that describe them."""

from itertools import count
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.dice.tree import Dice
from bot.games.bodgers import gear
from bot.games.bodgers.advancement import offer_checks
from bot.games.bodgers.casting import paying, require_known
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.rolls import (
    Part,
    ability,
    at_once,
    counted,
    joined,
    proposing,
    require_able,
    roll,
    stress,
    throw,
    told,
    unseen,
)
from bot.games.bodgers.spells import Named, recognised, spell_called
from bot.games.bodgers.values import divided, number
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Append, Change, Put, Raise
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, SPELL, TRACK, VALUE, Entry, Property

Kind: TypeAlias = Literal[
    "ceremony", "armouring", "binding", "mp matrix", "spell matrix", "strengthening", "restore",
    "summoning",
]  # fmt: skip
GRIMOIRE = "Grimoire"
_SKILLS = {"ceremony": "Ceremony", "summoning": "Summoning"}
_SPELLS = {
    "armouring": "Armouring Enchantment",
    "binding": "Binding Enchantment",
    "mp matrix": "Magic Point Matrix",
    "spell matrix": "Spell Matrix",
    "strengthening": "Strengthening Enchantment",
}
_MISHAPS = {"Summoning": "hostile spirits come", "Enchantment": "the thing breaks"}


def skill_for(kind: Kind) -> str:
    return _SKILLS.get(kind, "Enchantment")


def ceremony_hours(bonus: int) -> int:
    return 3 << 2 * (bonus - 1)


def matrix_size(total: int) -> int:
    """The MP that one POW stores."""
    return 1 + divided(total - SUCCESS, 2)


def _level(book: Character) -> int:
    if not book.is_set(GRIMOIRE):
        raise Refusal(f"{escape(book.name)} is no grimoire. Its GM can set `Grimoire 6` on it.")
    return number(book, GRIMOIRE)


def _species(who: Character) -> str:
    rituals = [recognised(entry.name) for entry in who.sheet.all(SPELL)]
    known = [each.subject for each in rituals if each and each.spell.name == "Summon"]
    if len(known) != 1:
        raise Refusal("Name the species as `on`. Each is a ritual of its own: `Summon (Ghost)`.")
    return known[0]


class Ritual(Step, frozen=True, tag="bodgers.ritual"):
    who: int
    kind: Kind
    target: int
    points: int = 1
    on: str = ""
    size: int = 1
    ceremony: int = 0
    grimoire: int = 0
    conditions: bool = False
    area: int = 0

    @property
    def skill(self) -> str:
        return skill_for(self.kind)

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        require_able(who)
        self._vet(scene, who)
        title = say(
            "**{}** performs a ritual: **{}**",
            who.name,
            _SPELLS.get(self.kind, self.kind.title()),
            about=[who],
            otherwise=told("**{}** performs a ritual", who.name),
        )
        report = Report(title, paid=tuple(self._price(who)))
        parts: list[Part] = [ability(who, self.skill), (self.ceremony, "ceremony")]
        books = [scene[self.grimoire]] if self.grimoire else []
        if books:
            parts = [(min(number(who, self.skill), _level(books[0])), f"{self.skill} by the book")]
        if self.ceremony:
            hours = counted(ceremony_hours(self.ceremony), "hour")
            report = joined(report, say("The ceremony takes **{}**.", hours, about=[who]))
        shown = roll(scene, who, parts, label="", target=SUCCESS, reads=books)
        total = shown.result.total
        if total >= SUCCESS:
            outcome = self._outcome(scene, who, total)
        elif total > 0:
            outcome = joined(told("**It fails**, and what was spent is lost."))
        else:
            mishap = _MISHAPS.get(self.skill, "worse follows")
            outcome = joined(
                told("**It goes badly wrong**, and what was spent is lost."),
                say("-# Perhaps {}: the GM decides.", mishap, about=[who]),
            )
        if all(change.sheet == who.id for change in outcome.proposed):
            outcome = at_once(outcome)
        return joined(report, shown, outcome, offer_checks(scene, [(who.id, self.skill)]))

    def _vet(self, scene: Scene, who: Character) -> None:
        if self.ceremony and self.grimoire:
            raise Refusal("Ceremony is no help to someone who follows a grimoire. Leave one out.")
        if self.ceremony:
            skill, days = number(who, "Ceremony"), number(who, "CON")
            if self.ceremony > skill:
                raise Refusal(f"{escape(who.name)} has Ceremony {skill}, so can add at most that.")
            if (hours := ceremony_hours(self.ceremony)) > 24 * days:
                raise Refusal(
                    f"That ceremony takes {hours // 24 or 'under 1'} days, and CON {days} lasts "
                    f"only {days}."
                )
        if (self.conditions or self.area) and self.skill != "Enchantment":
            raise Refusal("Only an enchantment takes `conditions` or an `area`.")
        if self.kind == "summoning" and self.target == self.who:
            raise Refusal("Give the creature as the `target`: an NPC, or just its POW.")
        if self.kind == "spell matrix":
            known = require_known(who, named := self._spell(who))
            if known and self.points > known and named.spell.school != "sorcery":
                raise Refusal(f"{escape(who.name)} knows {escape(named.name)} only up to {known}.")
        if self.kind in ("armouring", "restore") and self.on:
            self._item(scene)
        if self.kind == "armouring" and not unseen(scene, scene[self.target]):
            size = self._size(scene)
            if 2 * self.points < size:
                raise Refusal(f"1 AP on SIZ {size} takes {divided(size, 2)} POW. Raise `points`.")
        if not self.grimoire and self.kind in _SPELLS:
            require_known(who, spell_called(_SPELLS[self.kind], who))
        elif not self.grimoire and self.kind == "summoning" and who.id > 0 and not who.sheet.npc:
            require_known(who, spell_called(f"Summon {self.on or _species(who)}", who))

    def _spell(self, who: Character) -> Named:
        if not self.on:
            raise Refusal("Name the spell to put in the matrix as `on`.")
        return spell_called(self.on, who)

    def _item(self, scene: Scene) -> Entry:
        target = scene[self.target]
        if unseen(scene, target):
            raise Refusal(f"Only its GM can enchant what {escape(target.name)} carries.")
        return target.pick(ITEM, self.on)

    def _price(self, who: Character) -> list[Change]:
        if who.id < 0:
            return []
        if self.kind == "summoning":
            return [paying(who, "", self.points)]
        if self.kind == "ceremony":
            return []
        cost = self.points + self.conditions + self.area
        if cost >= (power := number(who.unaffected, "POW")):
            raise Refusal(f"That takes {cost} POW, and {escape(who.name)} has only {power} in all.")
        return [Raise(who.id, "POW", -cost)]

    def _outcome(self, scene: Scene, who: Character, total: int) -> Report:
        times, target = total // 10, scene[self.target]
        if self.kind == "mp matrix":
            return _store(who, self.points * matrix_size(total))
        report = joined(told("**{} times as effective.**", times)) if times > 1 else Report()
        points = self.points * times
        match self.kind:
            case "summoning":
                comes = number(target, "POW") <= points
                verdict = "**{} appears.**" if comes else "**{} is too strong to be brought.**"
                return joined(report, told(verdict, target.name))
            case "strengthening":
                number(target, "max HP")
                return joined(report, proposing(target, [Raise(target.id, "HP", points)]))
            case "armouring":
                return joined(report, self._armoured(scene, points))
            case "spell matrix":
                name = self._spell(who).name
                return joined(report, self._made(who, "Matrix", {"spell": name, "points": points}))
            case "binding":
                holds = f"{self.on or 'a creature'} of {counted(points, 'stat')}"
                return joined(report, self._made(who, "Binding", {"holds": holds}))
            case "restore" if self.on:
                whole = gear.without(self._item(scene), "broken")
                return joined(report, proposing(target, [Put(target.id, whole)]))
        return report

    def _made(self, who: Character, name: str, data: dict[str, Property]) -> Report:
        data |= {"with": "conditions"} if self.conditions else {}
        data |= {"area": f"{self.area} m"} if self.area else {}
        return proposing(who, [Append(who.id, Entry(ITEM, name, 1, data=data))])

    def _size(self, scene: Scene) -> int:
        return self.size if self.on else max(1, number(scene[self.target], "SIZ"))

    def _armoured(self, scene: Scene, points: int) -> Report:
        target, size = scene[self.target], self._size(scene)
        gain = 2 * points // size
        line = say(
            "2 × {} ÷ SIZ {} gives **{} AP**.", points, size, gain, about=[scene[self.who], target]
        )
        if not self.on:
            return proposing(target, [Raise(target.id, "Armour", gain)] * (gain > 0), line)
        item = self._item(scene)
        key = "parry" if {"parry", "damage"} & set(item.data) else "armour"
        stronger = replace(item, data={**item.data, key: item.number(key) + gain})
        return proposing(target, [Put(target.id, stronger, adds=(key,))], line)


def _store(who: Character, size: int) -> Report:
    """A track of its own, which starts empty."""
    names = (f"MP Store {each}" for each in count(1))
    name = next(name for name in names if not who.vocabulary.exact(name))
    entries = Entry(VALUE, name, text=str(size)), Entry(TRACK, name, -size)
    line = say("It stores **{} MP**. Fill it with `/track`.", size, about=[who])
    return proposing(who, [Put(who.id, entry) for entry in entries], line)


class Study(Step, frozen=True, tag="bodgers.grimoire"):
    """The roll is the GM's alone, so that a wrong guess looks like a right one."""

    who: int
    grimoire: int
    skill: str

    def run(self, scene: Scene, answer: Answer) -> Report:
        who, level = scene[self.who], _level(scene[self.grimoire])
        total = stress(scene, number(who, self.skill))
        guess = None
        if total >= 2 * SUCCESS:
            guess = level
        elif total >= SUCCESS:
            guess = max(0, level + throw(scene, Dice(1, -1, 1, "dF")))
        elif total <= 0:
            guess = -total
        verdict = told("There is no telling how good it is.")
        if guess is not None:
            verdict = told("It seems to be of level **{}**.", guess)
        about = [who, scene[self.grimoire]]
        truth = say(
            "{} rolled {}; it is level {}.", self.skill, total, level, about=about, gm_only=True
        )
        return Report(told("**{}** studies a grimoire", who.name), (verdict, truth))
