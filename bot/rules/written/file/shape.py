"""The shape of a game file, as a GM writes it. `docs/games.md` describes each key."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from bot.dice.schemes.outcomes import MAX_DEGREES, MAX_NAME
from bot.sheets.ruleset import Declared

MAX_BYTES = 100_000

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Line: TypeAlias = Annotated[str, Meta(max_length=300)]
Whole: TypeAlias = Annotated[int, Meta(ge=-(10**6), le=10**6)]
Written: TypeAlias = Whole | Annotated[str, Meta(min_length=1, max_length=500)]
"""A number or a formula."""
Names: TypeAlias = Annotated[list[Name], Meta(max_length=150)]
Values: TypeAlias = Annotated[dict[Name, Written], Meta(max_length=150)]
Few = Meta(max_length=12)
Pools: TypeAlias = Annotated[dict[Name, Line], Few]


class CounterFile(Declared, frozen=True):
    max: Written | None = None
    start: Whole | None = None
    min: Annotated[int, Meta(ge=-(10**6), le=0)] = 0
    counts: Literal["down", "up"] = "down"
    refills: Name | None = None
    rolled: bool = False


class SheetFile(Declared, frozen=True):
    stats: Names | Values = []
    skills: Names | Values = []
    skills_by_stat: Annotated[dict[Name, Names], Meta(max_length=30)] = {}
    formulas: Values = {}
    counters: Annotated[dict[Name, CounterFile | Written], Meta(max_length=30)] = {}
    health: Name = "HP"
    fields: Annotated[list[Name], Meta(max_length=30)] = []
    lists: Annotated[list[Name], Few] = []
    items: Annotated[dict[Name, Literal["whole", "number", "roll", "flag", "text"]], Few] = {}
    aliases: Annotated[dict[Name, Name], Meta(max_length=150)] = {}
    stat_range: tuple[Whole, Whole] | None = None
    skill_range: tuple[Whole, Whole] | None = None
    stats_count_as: Line = ""


class OptionFile(Declared, frozen=True):
    default: Written = 0
    range: tuple[Whole, Whole] | None = None
    alone: bool = False


class DegreeFile(Declared, frozen=True):
    success: Name | None = None
    failure: Name | None = None
    tie: Name | None = None
    when: Written | None = None
    times: Written = 1
    mark: Literal["critical", "partial"] | None = None


class FlagFile(Declared, frozen=True):
    flag: Name
    when: Written = 1
    times: Written = 1


class FollowUpFile(Declared, frozen=True):
    label: Name
    when: Written = 1
    reroll: Annotated[list[Line], Few] = []
    keep: Annotated[list[Line], Few] = []
    most: Written | None = None
    adds: Written = 0
    cost: Annotated[dict[Name, Written], Few] = {}
    keeps_better: bool = False
    repeats: bool = False
    opposed: bool = True
    not_for: Annotated[list[Name], Few] = []


class RollFile(Declared, frozen=True):
    about: Line = ""
    roll: Line = ""
    dice: Pools = {}
    total: Written | None = None
    adv: Pools = {}
    dis: Pools = {}
    value: Whole | None = None
    value_is: Literal["number", "die"] = "number"
    value_dice_times: Written = 1
    skill_goes_in: Name | None = None
    options: Annotated[dict[Name, bool | Written | OptionFile], Few] = {}
    instead: Annotated[dict[Name, Annotated[str, Meta(max_length=MAX_NAME)]], Few] = {}
    formulas: Annotated[dict[Name, Written], Meta(max_length=24)] = {}
    target: Written | None = None
    target_range: tuple[Whole, Whole] | None = None
    low_is_good: bool = False
    counts_successes: bool = False
    outcomes: Annotated[str, Meta(max_length=800)] = ""
    degrees: Annotated[list[DegreeFile], Meta(max_length=MAX_DEGREES)] = []
    flags: Annotated[list[FlagFile], Meta(max_length=16)] = []
    follow_ups: Annotated[dict[Name, FollowUpFile], Meta(max_length=3)] = {}
    contest: Written | None = None


class SampleFile(Declared, frozen=True):
    name: Name
    values: Annotated[str, Meta(max_length=2_000)]


class ExampleFile(Declared, frozen=True):
    type: Annotated[str, Meta(min_length=1, max_length=80)]
    does: Annotated[str, Meta(max_length=120)]


class GameFile(Declared, frozen=True):
    key: Name
    title: Annotated[str, Meta(min_length=1, max_length=60)]
    rolls: Annotated[dict[Name, RollFile], Meta(min_length=1, max_length=20)]
    credit: Line = ""
    order: Line = ""
    simultaneous: bool = False
    rest: Name = "8 hours"
    sample: SampleFile | None = None
    examples: Annotated[list[ExampleFile], Meta(max_length=8)] = []
    sheet: SheetFile = SheetFile()
    dice: Annotated[
        dict[Name, Annotated[list[Whole | Line], Meta(min_length=2, max_length=100)]], Few
    ] = {}
    symbols: Annotated[dict[Name, Annotated[str, Meta(max_length=8)]], Meta(max_length=24)] = {}
    tables: Annotated[
        dict[Name, Annotated[list[str], Meta(min_length=1)]], Meta(max_length=30)
    ] = {}
    pages: Annotated[dict[Name, Annotated[str, Meta(max_length=1_500)]], Meta(max_length=30)] = {}
