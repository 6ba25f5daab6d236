"""A game file's sheet, as the rules that every sheet is read through."""

from collections.abc import Iterable, Iterator, Mapping

from bot.core.message import term
from bot.core.names import name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.dice.schemes.scheme import Formula
from bot.rules.written.file.faults import at
from bot.rules.written.file.shape import CounterFile, SheetFile, Written
from bot.rules.written.rolls.resolving import Resolver
from bot.sheets.as_typed.belongings import rounds_in
from bot.sheets.changing.validation import check_name
from bot.sheets.character import WHOLE
from bot.sheets.ruleset import SCORE, GroupRule, ListRule, Ruleset, TrackRule, ValueRule
from bot.sheets.sheet import ITEM

FULL_REST = "rest"
MAX_NAMES = 400
MAX_FORMULA_LETTERS = 5_000
"""Of all the sheet's formulas, which every card works out."""
_OWN_KINDS = Ruleset().kinds | {"about"}


def _defaults(values: list[str] | dict[str, Written]) -> Iterator[tuple[str, str]]:
    """Each name with the formula that it has until a sheet gives it another."""
    if isinstance(values, list):
        return ((name, "") for name in values)
    return ((name, str(formula)) for name, formula in values.items())


def counters_of(sheet: SheetFile) -> dict[str, CounterFile]:
    return {
        name: each if isinstance(each, CounterFile) else CounterFile(each)
        for name, each in sheet.counters.items()
    }


class _Names:
    """The sheet's names, each of which may be used once."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        self._taken: dict[str, str] = {}

    def add(self, name: str) -> tuple[str, ...]:
        """Take a name and its aliases. Returns those."""
        aliases = [alias for alias, of in self._aliases.items() if name_key(of) == name_key(name)]
        for each in (name, *aliases):
            check_name(each, rolled=True)
            if name_key(each) in self._taken:
                raise Refusal("{name:code} is on the sheet twice. Rename one.", name=each)
            self._taken[name_key(each)] = name
        return tuple(aliases)

    def proper(self, name: str) -> str:
        if name_key(name) not in self._taken:
            like = (self._taken[key] for key in near_misses(name_key(name), self._taken))
            raise Refusal("The sheet has no {name:code}.", name=name).plus(suggestion(like))
        return self._taken[name_key(name)]


def ruleset_of(sheet: SheetFile) -> Ruleset:
    names = _Names(sheet.aliases)

    def rules(
        key: str,
        values: Iterable[tuple[str, str]],
        usual: tuple[int, int] | None = None,
        stat: str = "",
    ) -> tuple[ValueRule, ...]:
        found = []
        for name, formula in values:
            with at(key, name):
                is_skill = key.startswith("skills")
                found.append(
                    ValueRule(name, names.add(name), formula, None, stat, is_skill, usual=usual)
                )
        return tuple(found)

    stats = rules("stats", _defaults(sheet.stats), sheet.stat_range)
    skills = rules("skills", _defaults(sheet.skills), sheet.skill_range)
    for stat, governed in sheet.skills_by_stat.items():
        with at("skills_by_stat", stat):
            proper = names.proper(stat)
        skills += rules("skills_by_stat", _defaults(governed), sheet.skill_range, proper)
    derived = rules("formulas", _defaults(sheet.formulas))
    tracks, maximums, rolled = [], list[ValueRule](), list[ValueRule]()
    for name, counter in counters_of(sheet).items():
        with at("counters", name):
            tracks.append(_track(name, names.add(name), counter))
        formula = "" if counter.max is None else str(counter.max)
        if formula or counter.rolled:
            (rolled if counter.rolled else maximums).append(ValueRule(name, formula=formula))
    for alias, name in sheet.aliases.items():
        with at("aliases", alias):
            names.proper(name)
    # A game may list its stats as formulas, so that they make no roll by themselves.
    given = tuple(rule for rule in derived if not stats and WHOLE.fullmatch(rule.formula))
    derived = tuple(rule for rule in derived if rule not in given)
    groups = (
        GroupRule(term("Stats"), "stat", stats, counts_as=_counts_as(sheet.stats_count_as)),
        GroupRule(term("Stats"), "stat", tuple(rolled)),
        GroupRule(term("Stats"), "value", given),
        GroupRule(term("Derived"), "value", (*derived, *maximums)),
        GroupRule(term("Skills"), "skill", skills, "when set"),
    )
    _check_extent([rule for group in groups for rule in group.values])
    with at("health"):
        health = sheet.health if sheet.health == "HP" else names.proper(sheet.health)
        if health != "HP" and health not in sheet.counters:
            raise Refusal("`health` names one of the sheet's `counters`.")
    return Ruleset(
        tuple(group for group in groups if group.values),
        tuple(tracks),
        tuple(_lists(sheet.lists)),
        {ITEM: {name_key(name): kind for name, kind in sheet.items.items()}},
        health=health,
        unset_is_zero=True,
        takes_any_list=True,
        fields=tuple(_fields(sheet.fields, names)),
    )


def _check_extent(rules: list[ValueRule]) -> None:
    if len(rules) > MAX_NAMES or sum(len(rule.formula) for rule in rules) > MAX_FORMULA_LETTERS:
        raise Refusal(
            "A sheet may have {most} values, and {letters:,} letters of formulas in all.",
            most=MAX_NAMES,
            letters=MAX_FORMULA_LETTERS,
        )


def _track(name: str, aliases: tuple[str, ...], counter: CounterFile) -> TrackRule:
    rises = counter.counts == "up"
    with at("refills"):
        after = rounds_in(counter.refills) if counter.refills not in (None, FULL_REST) else 0
    start = counter.start if counter.start is not None or not rises else 0
    if start is not None and start < counter.min:
        raise Refusal("{name:code} starts below its `min`.", name=name)
    refills = counter.refills is not None
    return TrackRule(name, aliases, counter.min, refills, start=start, rises=rises, after=after)


def _counts_as(text: str) -> Formula | None:
    with at("stats_count_as"):
        return Resolver([SCORE]).formula(text) if text else None


def _lists(titles: list[str]) -> Iterator[ListRule]:
    kinds = set(_OWN_KINDS)
    for title in titles:
        with at("lists"):
            check_name(title)
            if name_key(title) in kinds:
                raise Refusal("A list cannot be called {name:code}. Rename it.", name=title)
        kinds.add(name_key(title))
        yield ListRule(name_key(title), title)


def _fields(fields: list[str], names: _Names) -> Iterator[str]:
    for name in fields:
        with at("fields"):
            names.add(name)
        yield name
