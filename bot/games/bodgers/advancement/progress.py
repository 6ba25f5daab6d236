"""Weeks of learning, banked on the sheet until they buy a point."""

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers.magic.spells import SPELLS
from bot.games.bodgers.tables import STATS, TABLES
from bot.games.bodgers.values import SUCCESS, number, optional
from bot.rules.gear import is_called
from bot.sheets.as_typed.pairs import Pair
from bot.sheets.as_typed.values import value_name
from bot.sheets.changing.changes import Adjust, Change, Raise
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

CHECK = "check"
PROGRESS = "progress"
BACKGROUND = "background"
IMPROVEMENT_POINTS = "Improvement Points"
USUAL_MAXIMUM = 11
_MOST_WEEKS = 10_000
# In a list of changes, a bare `Sword 1` would read as the skill itself.
SUFFIXES = {CHECK: " checks", PROGRESS: " weeks"}


def tally(who: Character, kind: str, skill: str) -> Entry:
    """A skill's checks or weeks, which may be none yet."""
    name = skill + SUFFIXES[kind]
    return who.sheet.entry(kind, name) or who.sheet.entry(kind, skill) or Entry(kind, name)


def add_to_tally(who: Character, kind: str, skill: str, by: int) -> Change:
    return Adjust(who.id, kind, tally(who, kind, skill).name, by)


def can_improve(who: Character, name: str) -> bool:
    found = who.rules.rule_for(name)
    return name in STATS or (found[1].role == "skill" if found else not who.is_track(name))


def improvable(who: Character, typed: str) -> str:
    """The proper name of a stat or skill, which may be new to the sheet."""
    quoted = typed.strip().startswith(('"', "“"))
    typed = typed.strip(' "“”')
    check_name(typed, rolled=True)
    found = [] if quoted else who.vocabulary.meant(typed, True)
    name = found[0] if len(found) == 1 else value_name(who, Pair(typed, "", quoted=quoted))
    is_new = not (found or quoted or is_called(name, TABLES.words["shield"]))
    if is_new and name_key(name) in SPELLS:
        raise Refusal("{it:code} is a spell. For a skill of that name, put it in quotes.", it=name)
    if not can_improve(who, name):
        raise Refusal(
            "{it:code} follows from other numbers. Choose a skill or a rolled stat.", it=name
        )
    return name


def maximum(who: Character, stat: str) -> int:
    """The highest that a stat can be trained to. A sheet may set its own, as `STR Limit`."""
    own = optional(who, f"{stat} Limit")
    if own is not None:
        return own
    maxima = dict(TABLES.maxima)
    for entry in who.sheet.all(BACKGROUND):
        if birth := TABLES.births.get(name_key(entry.name)):
            maxima |= birth.maxima
    return maxima.get(stat, USUAL_MAXIMUM)


class Learning:
    """One skill or stat, followed through some weeks."""

    def __init__(self, who: Character, name: str) -> None:
        self.who, self.name = who, name
        known = name in STATS or who.formula(name)
        self.start = self.level = number(who.unaffected, name) if known else 0
        self._banked_before = self.banked = min(tally(who, PROGRESS, name).amount, _MOST_WEEKS)
        self.maximum = maximum(who, name) if name in STATS else None
        self.started_at = f"{name} {self.start}"
        self.weeks: list[int] = []
        """What each week gave or took."""

    @property
    def needed(self) -> int:
        """The weeks that the next point takes."""
        return self.weeks_for(self.level + 1)

    @property
    def at_maximum(self) -> bool:
        return self.maximum is not None and self.level >= self.maximum

    @property
    def must_roll_under(self) -> int:
        return SUCCESS if self.maximum is None else self.maximum

    def weeks_for(self, level: int) -> int:
        return max(1, level) * (1 if self.maximum is None else 2)

    def bank(self, weeks: int) -> None:
        self.weeks.append(weeks)
        self.banked = max(0, self.banked + weeks)
        while not self.at_maximum and self.banked >= self.needed:
            self.banked -= self.needed
            self.level += 1
        if self.at_maximum:
            self.banked = 0

    def changes(self) -> list[Change]:
        changes: list[Change] = []
        if gained := self.level - self.start:
            changes.append(Raise(self.who.id, self.name, gained))
        if weeks := self.banked - self._banked_before:
            changes.append(add_to_tally(self.who, PROGRESS, self.name, weeks))
        return changes
