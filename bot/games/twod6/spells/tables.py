"""The three systems of magic as data: their tables and their spells."""

from typing import Literal, TypeAlias

from bot.core.message import Message, declared, plural, term
from bot.rules.declaration import load
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.ruleset import Declared

System: TypeAlias = Literal["sample", "instant", "torata"]
Does: TypeAlias = Literal[
    "linger",
    "armour",
    "deflect",
    "dispel",
    "fear",
    "shunt",
    "heal",
    "harm",
    "hex",
    "ward",
    "illusion",
    "pact",
]

EP_A_TIER = 3
KESSHO = "Kesshō"
GRAMS_AN_EP = 30


class Pace(Declared, frozen=True):
    key: str
    time: str
    bonus: int
    unless: tuple[str, ...] = ()
    """Talents that cancel the penalty."""
    ritual: bool = False
    """Slow enough for a spell that can only be cast as a ritual."""


class SampleSpell(Declared, frozen=True):
    name: str
    does: str = term("Every figure of the spell is {size}.")
    rounds: int = 0
    attack: Literal["", "blind", "missile"] = ""

    def says(self, level: int) -> Message:
        return declared(self.does, size=magnitude(level))


class Sample(Declared, frozen=True):
    dc: int
    limits: tuple[int, ...]
    paces: tuple[Pace, ...]
    spells: tuple[SampleSpell, ...]


class Range(Declared, frozen=True):
    name: str
    metres: int = 0
    each_level: float = 0


class Area(Declared, frozen=True):
    people: int
    place: str
    radius: int
    time: str


class Strength(Declared, frozen=True):
    damage: int
    healing: int
    other: str
    painful: bool = False


class Instant(Declared, frozen=True):
    off_school: int
    painful_ep: int
    times: tuple[str, ...]
    ranges: tuple[Range, ...]
    most_units: int
    durations: tuple[int, ...]
    areas: tuple[Area, ...]
    effects: tuple[Strength, ...]


class Use(Declared, frozen=True):
    """One way to cast a Torata spell."""

    name: str
    says: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    does: Does = "linger"
    tiers: tuple[int, ...] = ()
    """Its tiers, if it has fewer than its spell."""
    amounts: tuple[int, ...] = (0,)
    effect: str = ""
    """What it leaves on a sheet."""
    rounds: int = 0
    rounds_a_tier: int = 0
    resisted: bool = False
    silk: bool = False
    """Silk helps against it."""
    area: bool = False
    """One casting reaches every target."""
    caster_only: bool = False
    takes: str = ""
    """Its casting time, if that is not a round."""

    def lasts(self, tier: int) -> int:
        return self.rounds + self.rounds_a_tier * tier


class TorataSpell(Declared, frozen=True):
    name: str
    tiers: tuple[int, ...]
    uses: tuple[Use, ...]

    def tiers_of(self, use: Use) -> tuple[int, ...]:
        return use.tiers or self.tiers

    def says(self, use: Use, tier: int) -> Message:
        return declared(use.says[self.tiers_of(use).index(tier) % len(use.says)])

    def amount(self, use: Use, tier: int) -> int:
        return use.amounts[self.tiers_of(use).index(tier) % len(use.amounts)]


SAMPLE = load("bot.games.twod6.spells", "sample.toml", Sample)
INSTANT = load("bot.games.twod6.spells", "instant.toml", Instant)
TORATA = load("bot.games.twod6.spells", "torata.toml", dict[str, tuple[TorataSpell, ...]])["spells"]
USES = {use.name: (spell, use) for spell in TORATA for use in spell.uses}
MAX_LEVEL = 20


def magnitude(level: int) -> int:
    return 1 << (level - 1)


def time_text(rounds: int) -> Message:
    """A length of time in the largest unit that divides it."""
    day, hour, minute = ROUNDS_IN["day"], ROUNDS_IN["hour"], ROUNDS_IN["minute"]
    texts = {
        day: plural("{count} day", "{count} days", rounds // day),
        hour: plural("{count} hour", "{count} hours", rounds // hour),
        minute: plural("{count} minute", "{count} minutes", rounds // minute),
        1: plural("{count} round", "{count} rounds", rounds),
    }
    return next(text for length, text in texts.items() if rounds % length == 0)


def spell_limit(intelligence: int) -> int:
    """How many spells an INT holds. The table goes on doubling past its last row."""
    row = max(0, min(intelligence, MAX_LEVEL))
    last = len(SAMPLE.limits) - 1
    return SAMPLE.limits[min(row, last)] << max(0, row - last)
