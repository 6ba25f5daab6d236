"""Turning typed names and values into changes to a sheet."""

from collections.abc import Iterable
from contextlib import suppress

from bot.dice.names import MIN_PREFIX, did_you_mean, name_key, near_misses, starting_with
from bot.dice.spelling import spell_name
from bot.dice.tree import Frozen
from bot.markup import code
from bot.refusal import Refusal
from bot.sheets.changes import Change, Put, SetTrack, apply
from bot.sheets.character import WHOLE, Character, Missing
from bot.sheets.pairs import Pair, read_pairs
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import VALUE, Entry
from bot.sheets.vocabulary import MAXIMUM


class Assignment(Frozen, frozen=True):
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]
    """Markdown."""


def assign(character: Character, line: str) -> Assignment:
    return assign_pairs(character, read_pairs(line, character.vocabulary.end_of_name))


def assign_pairs(character: Character, pairs: Iterable[Pair]) -> Assignment:
    given: dict[str, tuple[str, Pair]] = {}
    warnings = []
    for pair in pairs:
        name = value_name(character, pair)
        if not pair.value:
            raise Refusal(f"{code(pair.name)} needs a value, as in {code(pair.name + ' 3')}.")
        _, earlier = given.setdefault(name_key(name), (name, pair))
        if (earlier.value, earlier.maximum) != (pair.value, pair.maximum):
            raise Refusal(f"{code(name)} is given twice, with different values.")
        warnings += _warnings(character, name, pair)

    puts: list[Change] = []
    tracks = []
    for name, pair in given.values():
        if pair.maximum or (character.is_track(name) and not character.formula(name)):
            tracks.append((name, pair))
        else:
            puts.append(Put(character.id, _entry(character, name, pair)))
    if tracks:
        puts += _track_changes(character, puts, tracks)
    return Assignment(tuple(puts), tuple(warnings))


def value_name(character: Character, pair: Pair) -> str:
    """The proper name, or the typed one for a new value. A likely slip is refused."""
    vocabulary, rules = character.vocabulary, character.rules
    if name := vocabulary.exact(pair.name):
        own = character.is_set(name) or character.is_track(name)
        return name if own else name.removeprefix(MAXIMUM)
    key = name_key(split_subject(pair.name)[0])
    if not pair.quoted and key not in map(name_key, rules.familiar):
        begun = starting_with(key, rules.names) if len(key) >= MIN_PREFIX - 1 else []
        slips = [known for known in near_misses(key, rules.names) if len(key) > 2]
        # `Spear 2` beside `Spear 1` is no slip, and nor are two short names.
        if len(key) > MIN_PREFIX and not any(letter.isdigit() for letter in key):
            slips += [known for known in near_misses(key, vocabulary.names) if known != key]
        if like := [vocabulary.names[known] for known in begun + slips if known != key]:
            quoted = code(f'"{pair.name}" {pair.value}')
            raise Refusal(
                f"There is no {code(pair.name)} on this sheet.{did_you_mean(like)} To add it as "
                f"something new, put it in quotes: {quoted}."
            )
    return pair.name[0].upper() + pair.name[1:] if pair.name.islower() else pair.name


def _entry(character: Character, name: str, pair: Pair) -> Entry:
    old = character.sheet.entry(VALUE, name)
    data = dict(old.data) if old else {}
    if pair.stat:
        data["stat"] = character.proper(pair.stat)
        if character.role(str(data["stat"])) != "stat":
            raise Refusal(f"{code(pair.stat)} is not a stat, so it cannot govern {code(name)}.")
    return Entry(VALUE, name, text=pair.value, data=data)


def _track_changes(
    character: Character, puts: list[Change], tracks: list[tuple[str, Pair]]
) -> list[Change]:
    """A maximum is only overridden where it differs from what the new stats give."""
    # A formula may use one of these tracks; a real fault is met again when all is applied.
    with suppress(Refusal):
        character, _ = apply(character, puts)
    changes: list[Change] = []
    for name, pair in tracks:
        if not WHOLE.fullmatch(pair.value):
            raise Refusal(f"{code(name)} is a counter, so it takes a whole number.")
        if pair.maximum and pair.maximum != str(_maximum(character, name)):
            changes.append(Put(character.id, Entry(VALUE, name, text=pair.maximum)))
        changes.append(SetTrack(character.id, name, int(pair.value)))
    return changes


def _maximum(character: Character, name: str) -> int | None:
    try:
        return character.gauge(name).maximum
    except Missing:
        return None


def _warnings(character: Character, name: str, pair: Pair) -> list[str]:
    found = character.rules.rule_for(name)
    usual = found[0].usual if found else None
    if usual and WHOLE.fullmatch(pair.value) and not usual[0] <= int(pair.value) <= usual[1]:
        return [f"{code(name)} is usually {usual[0]} to {usual[1]}."]
    if found and character.is_track(name) and not pair.maximum:
        return [f"That sets the maximum of {code(name)}; `/track` moves what is left."]
    return []


def as_typed(entry: Entry) -> str:
    """A value written so that `assign` reads it back."""
    name = spell_name(entry.name)
    if name[0] != '"' and any(letter.isdigit() for letter in name):
        name = f'"{name}"'
    stat = f" [{entry.data['stat']}]" if "stat" in entry.data else ""
    numerator, _, denominator = entry.text.partition("/")
    looks_like_track = numerator.strip(" -").isdecimal() and denominator.strip().isdecimal()
    return f"{name}{stat} = " + (f"({entry.text})" if looks_like_track else entry.text)
