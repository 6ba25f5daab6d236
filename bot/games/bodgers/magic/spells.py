"""Every spell as a row of data, and finding one by what was typed."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, declared, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers.values import one_of, optional, stat_called
from bot.rules import gear
from bot.rules.declaration import load
from bot.sheets.character import Character
from bot.sheets.ruleset import Declared, split_subject
from bot.sheets.sheet import BROKEN, EFFECT, ITEM, SPELL, Entry

School: TypeAlias = Literal["spirit", "sorcery", "divine", "ritual"]
Deed: TypeAlias = Literal[
    "last", "nothing", "heal", "heal wound", "heal body", "treat", "regenerate", "disrupt", "blast",
    "lance", "venom", "smother", "palsy", "shapechange", "fly", "skin", "teleport", "dispel",
    "neutralize", "repair", "holdfast", "resurrect",
]  # fmt: skip
Ward: TypeAlias = Literal[
    "", "counter", "absorb", "reflect", "cast back", "spells", "damage", "breath"
]
MOST_POINTS = 30
POINTS = "_points"
"""The property of an effect that holds its spell's points or intensity."""
WIDER = "_wider"
"""The property of a Holdfast that holds the intensity that went into its area."""
SPENT = "spent"
"""The property of a divine spell or matrix that holds the points cast since it was recharged."""
RECHARGE = "recharge"
"""The property that says when those points come back."""
SEASONAL, HIGH, NEVER = term("seasonal"), term("high holy day"), term("never")
_MULTIPLES = {"n": 1, "n2": 2, "n4": 4, "n5": 5}


class Spell(Declared, frozen=True):
    name: str
    school: School = "spirit"
    points: int = 0
    subject: str = ""
    """What must be named with it, as in `Enhance (STR)`."""
    text: str = ""
    does: Deed = "last"
    resist: Literal["", "POW", "MP", "intensity"] = ""
    """What the caster rolls against an unwilling target."""
    each: dict[str, int] = {}  # noqa: RUF012 - msgspec copies it
    fixed: dict[str, int] = {}  # noqa: RUF012
    weapon: Literal["", "held", "natural", "missile"] = ""
    weapon_damage: int = 0
    least_die: int = 0
    missiles: int = 0
    frenzy: float = 0
    """Multiplies combat skill, and rules out parrying."""
    tireless: bool = False
    ward: Ward = ""
    damage: tuple[int, int] = (0, 0)
    """Added to a die: for the first point, and for each further one."""
    touch: bool = False
    active: bool = False
    """It lasts only while its caster concentrates."""
    instant: bool = False
    endless: bool = False
    placed: bool = False
    """It is cast on a thing or a place, so one sheet may have it several times."""
    guards: bool = False
    """What it takes off a foe's roll counts only against the harm that they do."""
    beside: tuple[str, ...] = ()
    """It works only when cast together with one of these."""
    use_of: str = ""
    """Not a spell of its own, but a way to use that one."""
    plain: bool = False
    """Sorcery that takes no manipulation."""

    @property
    def is_manipulable(self) -> bool:
        return self.school == "sorcery" and not self.plain

    @property
    def title(self) -> str:
        return f"{self.name} ({self.subject})" if self.subject else self.name

    def described(self, points: int | None) -> Message | None:
        """Its text, if it has one, for that many points or for any number `n`."""
        sizes = {
            key: f"{times}n".removeprefix("1") if points is None else times * points
            for key, times in _MULTIPLES.items()
        }
        return declared(self.text, **sizes) if self.text else None


class Named(Frozen, frozen=True):
    """A spell with its subject filled in."""

    spell: Spell
    subject: str = ""

    @property
    def name(self) -> str:
        return f"{self.spell.name} ({self.subject})" if self.subject else self.spell.name


class Source(Frozen, frozen=True):
    """A spell that a character has in mind or in a matrix."""

    named: Named
    entry: Entry

    @property
    def points(self) -> int:
        spell, entry = self.named.spell, self.entry
        if entry.kind == ITEM:
            return max(1, entry.number("points") or spell.points)
        if spell.school == "divine":  # It may be had several times over, for several uses.
            return max(1, spell.points, entry.amount)
        return spell.points or max(1, entry.amount)

    @property
    def spent(self) -> int:
        return max(0, self.entry.number(SPENT)) if self.named.spell.school == "divine" else 0

    @property
    def usable(self) -> int:
        """The most points that one casting can take from it now."""
        copies = self.entry.amount if self.entry.kind == ITEM else 1
        return max(0, min(self.points, copies * self.points - self.spent))

    @property
    def is_one_use(self) -> bool:
        return gear.is_called(str(self.entry.data.get(RECHARGE, "")), [NEVER])


_BY_SCHOOL = load("bot.games.bodgers.magic", "spells.toml", dict[School, list[Spell]])
SPELLS = {
    name_key(spell.name): replace(spell, school=school)
    for school, rows in _BY_SCHOOL.items()
    for spell in rows
}
_WITH_SUBJECT = [spell for spell in SPELLS.values() if spell.subject]


def recognised(name: str) -> Named | None:
    """The spell and subject in a full name: `Enhance (STR)`, `enhance str`, `Sight Projection`."""
    if spell := SPELLS.get(name_key(name)):
        return Named(spell)
    words = re.sub(r"[()/]", " ", name).split()
    if words and name_key(words[-1]) == "projection":
        return Named(SPELLS["projection"], " ".join(words[:-1]))
    for spell in _WITH_SUBJECT:
        key = name_key(spell.name)
        size = len(key.split())
        if name_key(" ".join(words[:size])) == key:
            return Named(spell, " ".join(words[size:]))
    return None


def spell_called(typed: str, who: Character) -> Named:
    """The spell that was meant. Part of a name means one on the sheet before any other."""
    own = [each.named for each in sources(who)]
    found = recognised(typed)
    if found is None:
        begun = [each for each in own if name_key(each.name).startswith(name_key(typed) or " ")]
        names = [each.name for each in begun] or [spell.name for spell in SPELLS.values()]
        found = recognised(one_of(typed, names, term("{typed:code} is not a BODGERS spell.")))
        assert found is not None
    spell = found.spell
    if spell.subject and name_key(found.subject) in ("", name_key(spell.subject)):
        alike = [each for each in own if each.spell is spell and each.subject]
        if len(alike) != 1:
            raise Refusal("Fill in the brackets of {spell:code}.", spell=spell.title)
        found = alike[0]
    if spell.subject == "Characteristic":
        return Named(spell, stat_called(who, found.subject))
    return found


def sources(who: Character, *, stowed: bool = False) -> list[Source]:
    """Each spell in mind, then each in a matrix that is in use, or that may be `stowed` too."""
    items = [item for item in who.sheet.all(ITEM) if not item.flag(BROKEN)]
    listed = [(entry.name, entry) for entry in who.sheet.all(SPELL)]
    listed += [
        (str(item.data["spell"]), item)
        for item in items
        if "spell" in item.data and (stowed or gear.is_in_use(who, item))
    ]
    return [Source(named, entry) for name, entry in listed if (named := recognised(name))]


def is_enchanted(item: Entry) -> bool:
    return "spell" in item.data or "holds" in item.data


def knows_all(who: Character) -> bool:
    """Whether it is an NPC or has no sheet, and so may cast any spell."""
    return who.id < 0 or who.sheet.npc


def castable(who: Character) -> list[str]:
    had = [each.named for each in sources(who) if each.named.spell.school != "ritual"]
    uses = [use.name for use in SPELLS.values() for named in had if use.use_of == named.spell.name]
    others = [spell.title for spell in SPELLS.values() if spell.school != "ritual"]
    return [named.name for named in had] + uses + others * knows_all(who)


def sources_of(who: Character, named: Named) -> list[Source]:
    return [each for each in sources(who) if _teaches(who, each.named, named)]


def _teaches(who: Character, had: Named, wanted: Named) -> bool:
    if wanted.spell.use_of:
        return had.spell.name == wanted.spell.use_of
    subjects = {name_key(who.vocabulary.exact(n.subject) or n.subject) for n in (had, wanted)}
    return had.spell is wanted.spell and len(subjects) == 1


def memory(who: Character) -> tuple[int, int | None]:
    """The points held in mind, and the INT that holds them. Divine magic takes none."""
    held = 0
    for entry in who.sheet.all(SPELL):
        named = recognised(entry.name)
        if named is None or named.spell.school != "divine":
            held += (named and named.spell.points) or max(1, entry.amount)
    return held, optional(who.unaffected, "INT")


def spell_of(effect: Entry) -> Spell | None:
    return SPELLS.get(name_key(split_subject(effect.name)[0]))


def sorcery_minutes(duration: int) -> int:
    return 10 << max(0, duration - 1)


def working(who: Character) -> Iterator[tuple[Spell, Entry]]:
    """The spells among a character's effects."""
    for effect in who.sheet.all(EFFECT):
        if spell := spell_of(effect):
            yield spell, effect


def frenzy(who: Character) -> tuple[float, str]:
    """What the strongest frenzy on a character multiplies their skill by, or 0, and its name."""
    return max(((s.frenzy, e.name) for s, e in working(who) if s.frenzy), default=(0, ""))


def warded(who: Character, ward: Ward) -> tuple[int, str]:
    """The points and name of the strongest ward of that sort, or 0. Countermagic adds up."""
    found = [(e.number(POINTS, 1), e.name) for spell, e in working(who) if spell.ward == ward]
    points, name = max(found, default=(0, ""))
    return sum(each for each, _ in found) if ward == "counter" else points, name
