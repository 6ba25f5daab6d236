"""Turning typed names and values into changes to a sheet."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.names import (
    MIN_PREFIX,
    name_key,
    near_misses,
    starting_with,
    strict_key,
    suggestion,
)
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.notation.spelling import spell_name
from bot.sheets.as_typed.fields import (
    PLAIN_WORDS,
    capitalised,
    holds_a_number,
    slip_warning,
    typed_field,
)
from bot.sheets.as_typed.pairs import Pair, read_pairs
from bot.sheets.changing.changes import Change, Put, Remove, SetTrack
from bot.sheets.character import WHOLE, Character, Missing
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import FIELD, TRACK, VALUE, Entry
from bot.sheets.vocabulary import MAXIMUM, stem_of


class Assignment(Frozen, frozen=True):
    changes: tuple[Change, ...]
    warnings: tuple[Message, ...]


def assign(character: Character, line: str) -> Assignment:
    return assign_pairs(character, read_pairs(line, character.vocabulary.end_of_name))


def assign_with_fields(character: Character, pairs: Sequence[Pair]) -> Assignment:
    """As `assign_pairs`, but words after a colon set a text field. A number replaces one."""
    others = {name_key(pair.name) for pair in pairs if not PLAIN_WORDS.fullmatch(pair.value)}
    texts: dict[str, Entry] = {}
    numbers, warnings = [], []
    for pair in pairs:
        if (entry := typed_field(character, pair, others)) is None:
            numbers.append(pair)
        elif texts.setdefault(strict_key(pair.name), entry).text != entry.text:
            raise Refusal("{name:code} is given twice, with different values.", name=pair)
        else:
            warnings += slip_warning(character, pair)
    changes: list[Change] = [Put(character.id, entry) for entry in texts.values()]
    for pair in numbers:
        if strict_key(pair.name) in texts:
            raise Refusal("{name:code} is given twice, with different values.", name=pair)
        if texts and not pair.value:
            raise Refusal(
                "{name:code} needs a value. If it is part of a text, put that whole text in "
                "quotes.",
                name=pair,
            )
        if character.sheet.entry(FIELD, pair.name):
            changes.append(Remove(character.id, FIELD, pair.name))
    assignment = assign_pairs(character, numbers)
    _refuse_unquoted_text(character, numbers, assignment.changes)
    return Assignment((*changes, *assignment.changes), (*warnings, *assignment.warnings))


def _refuse_unquoted_text(
    character: Character, pairs: Iterable[Pair], changes: Iterable[Change]
) -> None:
    """Refuse a new formula that cannot be read and may be text, saying how text is written."""
    new = [pair for pair in pairs if not holds_a_number(character, pair.name)]
    worded = [p for p in new if any(map(str.isalpha, p.value)) and set(p.value).isdisjoint('+*"')]
    if not worded:
        return
    after = supposing(character, (each.entry for each in changes if isinstance(each, Put)))
    for pair in worded:
        try:
            after.named(after.spelling(pair.name))
        except Missing:
            continue
        except Refusal as refusal:
            formula, text = f"{pair.name} = {pair.value}", f'{pair.name}: "{pair.value}"'
            raise Refusal("{formula:code}: {why}", formula=formula, why=refusal.message).plus(
                msg("If it is text, write {text:code}.", text=text)
            ) from None


def refuse_signed(character: Character, pairs: Iterable[Pair]) -> None:
    """Refuse `AGI +1` where adding to the value and setting it would differ."""
    for pair in pairs:
        name = character.vocabulary.same(pair.name) or next(iter(_translated(character, pair)), "")
        if not (name and pair.signed) or pair.separator or pair.maximum:
            continue
        now = character.formula(stem_of(name))
        if now in ("", "0"):
            continue
        by, shown = Decimal(pair.value), quoted_if_need_be(name)
        changed = f"{int(now) + by:f}" if WHOLE.fullmatch(now) else f"{now}{by:+f}"
        raise Refusal(
            "{name:code} is {now:code}, so {typed:code} could change it or replace it. Write "
            "{changed:code300} to change it, or {replaced:code} to replace it.",
            name=name,
            now=now,
            typed=f"{by:+f}",
            changed=f"{shown} = {changed}",
            replaced=f"{shown} = {pair.value}",
        )


def assign_pairs(character: Character, pairs: Iterable[Pair]) -> Assignment:
    given: dict[str, tuple[str, Pair]] = {}
    pairs = with_own_names(character, pairs)
    warnings = translation_note(character, pairs)
    for pair in pairs:
        name = value_name(character, pair)
        if not pair.value:
            raise Refusal(
                "{name:code} needs a value, as in {example:code}.",
                name=pair,
                example=f"{pair.name} 3",
            )
        _, earlier = given.setdefault(strict_key(name), (name, pair))
        if earlier.meaning != pair.meaning:
            raise Refusal("{name:code} is given twice, with different values.", name=name)
        if pair.signed and not pair.maximum and character.is_track(name):
            raise Refusal(
                "{name:code} is a counter. Move it with `/track`, or set it with no sign.",
                name=name,
            )
        warnings += _warnings(character, name, pair)

    entries = []
    tracks = []
    for name, pair in given.values():
        is_declared = name_key(name) in character.rules.track_rules
        has_start = character.rules.track_rule(name).start is not None
        is_new = not character.formula(name) if is_declared else not character.is_track(name)
        is_new_health = name == character.rules.health and is_new and not has_start
        if is_new_health and not pair.maximum and WHOLE.fullmatch(pair.value):
            pair = replace(pair, maximum=pair.value)
        if has_start and not name_key(pair.name).startswith(MAXIMUM):
            tracks.append((name, pair))
            continue
        pair = _with_what_is_left(character, name, pair)
        if pair.maximum or (character.is_track(name) and not character.formula(name)):
            tracks.append((name, pair))
        else:
            entries.append(_entry(character, name, pair))
    changes: list[Change] = [Put(character.id, entry) for entry in entries]
    if tracks:
        changes += _track_changes(supposing(character, entries), tracks)
    return Assignment(tuple(changes), tuple(dict.fromkeys(warnings)))


def _with_what_is_left(character: Character, name: str, pair: Pair) -> Pair:
    """Keep what is left of a counter under a new `max`. A bare number is ambiguous: refuse it."""
    gauge = character.gauges.get(name) if character.is_track(name) else None
    if pair.maximum or not gauge or gauge.maximum in (None, gauge.current):
        return pair
    if not WHOLE.fullmatch(pair.value):
        return pair
    typed, left = int(pair.value), min(gauge.current, int(pair.value))
    if not name_key(pair.name).startswith(MAXIMUM):
        shown = quoted_if_need_be(name)
        raise Refusal(
            "{name:code} is at {left}/{maximum}, so {typed} could be what is left or the maximum. "
            "Write {as_left:code} or {as_maximum:code}.",
            name=name,
            left=gauge.current,
            maximum=gauge.maximum or 0,
            typed=typed,
            as_left=f"{shown} {typed}/{gauge.maximum}",
            as_maximum=f"{shown} {left}/{typed}",
        )
    rule = character.rules.track_rules.get(name_key(name))
    # Wounds keep their size, so what is left follows the maximum.
    return pair if rule and rule.less else replace(pair, value=str(left), maximum=pair.value)


def unsetting(character: Character, name: str) -> list[Change]:
    """The changes that return a value to the game's own, or remove a counter or a text field."""
    is_the_games = name_key(name) in character.rules.track_rules
    kinds = [VALUE, FIELD] if is_the_games else [VALUE, TRACK, FIELD]
    if not any(character.sheet.entry(kind, name) for kind in kinds):
        return []
    # Every kind goes, since after an undo the name may be a counter where it is now a value.
    return [Remove(character.id, kind, name) for kind in kinds]


def supposing(character: Character, entries: Iterable[Entry]) -> Character:
    """The character as it would be with these entries, unchecked."""
    index = character.sheet.index | {entry.address: entry for entry in entries}
    return Character(replace(character.sheet, entries=tuple(index.values())), character.game)


def _translated(character: Character, pair: Pair) -> list[str]:
    return [] if pair.quoted else character.vocabulary.translated(pair.name)


def with_own_names(character: Character, pairs: Iterable[Pair]) -> list[Pair]:
    """Beside `STR 3`, `Force 2` is a value of its own, and not French for the same."""
    pairs = list(pairs)
    named = {character.vocabulary.same(pair.name) for pair in pairs}
    return [
        replace(pair, quoted=True) if named.intersection(_translated(character, pair)) else pair
        for pair in pairs
    ]


def translation_note(character: Character, pairs: Iterable[Pair]) -> list[Message]:
    """Say which names were taken as another language's, in case one was meant as something new."""
    read = {pair.name: meant[0] for pair in pairs if (meant := _translated(character, pair))}
    note = msg(
        "I read {typed:code} as {names:code}. To add something new, put its name in quotes.",
        typed=read,
        names=read.values(),
    )
    return [note] if read else []


def value_name(character: Character, pair: Pair) -> str:
    """The proper name, or the typed one for a new value. A likely slip is refused."""
    vocabulary, rules = character.vocabulary, character.rules
    if name := vocabulary.same(pair.name):
        own = character.is_set(name) or character.is_track(name)
        return name if own else stem_of(name)
    if meant := _translated(character, pair):
        if len(meant) > 1:
            raise Refusal("{typed:code} could be {names:code or}.", typed=pair.name, names=meant)
        return stem_of(meant[0])
    key = name_key(split_subject(pair.name)[0])
    if not pair.quoted and key not in map(name_key, rules.familiar):
        begun = starting_with(key, rules.names) if len(key) >= MIN_PREFIX - 1 else []
        slips = [known for known in near_misses(key, rules.names) if len(key) > 2]
        # `Spear 2` beside `Spear 1` is no slip, nor `Wealth` beside `Health`, nor two short names.
        if len(key) > MIN_PREFIX and not any(letter.isdigit() for letter in key):
            slips += [known for known in near_misses(key, vocabulary.names) if known[0] == key[0]]
        like = [vocabulary.names[known] for known in begun + slips if known != key]
        if like := like or without_accents(character, pair.name):
            quoted = f'"{pair.name}" {pair.value}'
            raise Refusal("There is no {name:code} on this sheet.", name=pair).plus(
                suggestion(like),
                msg("To add it as something new, put it in quotes: {quoted:code}.", quoted=quoted),
            )
    return capitalised(pair.name)


def without_accents(character: Character, typed: str) -> list[str]:
    """The names that this may be, typed on a keyboard that lacks their accents or symbols."""
    key = name_key(typed)
    if strict_key(typed) != key or key not in character.vocabulary.names:
        return []
    return character.vocabulary.candidates(typed, prefixes=False)


def _entry(character: Character, name: str, pair: Pair) -> Entry:
    old = character.sheet.entry(VALUE, name)
    data = dict(old.data) if old else {}
    if pair.stat:
        data["stat"] = character.proper(pair.stat)
        if character.role(str(data["stat"])) != "stat":
            raise Refusal(
                "{stat:code} is not a stat, so it cannot govern {name:code}.",
                stat=pair.stat,
                name=name,
            )
    return Entry(VALUE, name, text=pair.value, data=data)


def _track_changes(character: Character, tracks: list[tuple[str, Pair]]) -> list[Change]:
    """Make and set tracks, storing a maximum only where it differs from what the stats give."""
    # All of them exist before any is moved, since a formula may use one.
    new = [Entry(TRACK, name) for name, _ in tracks if not character.is_track(name)]
    character = supposing(character, new)
    changes: list[Change] = [Put(character.id, entry) for entry in new]
    moves: list[Change] = []
    for name, pair in tracks:
        if not WHOLE.fullmatch(pair.value):
            raise Refusal("{name:code} is a counter, so it takes a whole number.", name=name)
        if pair.maximum and pair.maximum != str(_maximum(character, name)):
            maximum = _entry(character, name, replace(pair, value=pair.maximum))
            changes.append(Put(character.id, maximum))
        moves.append(SetTrack(character.id, name, int(pair.value)))
    return changes + moves


def _maximum(character: Character, name: str) -> int | None:
    try:
        return character.gauge(name).maximum
    except Refusal:  # A faulty formula is met again when the changes are applied.
        return None


def _warnings(character: Character, name: str, pair: Pair) -> list[Message]:
    found = character.rules.rule_for(name)
    usual = found[0].usual if found else None
    if usual and WHOLE.fullmatch(pair.value) and not usual[0] <= int(pair.value) <= usual[1]:
        return [
            msg(
                "{name:code} is usually {least:raw} to {most}.",
                name=name,
                least=str(usual[0]),
                most=usual[1],
            )
        ]
    says_maximum = pair.maximum or name_key(pair.name).startswith(MAXIMUM)
    sets_maximum = character.formula(name) and character.rules.track_rule(name).start is None
    is_new_npc = character.sheet.npc and not character.id
    if character.is_track(name) and sets_maximum and not (says_maximum or is_new_npc):
        return [
            msg("That sets the maximum of {name:code}; `/track` moves what is left.", name=name)
        ]
    return []


def needs_quotes(name: str) -> bool:
    return spell_name(name) != name or name.startswith("and ") or any(map(str.isdigit, name))


def quoted_if_need_be(name: str) -> str:
    return f'"{name}"' if needs_quotes(name) else name


def as_typed(entry: Entry) -> str:
    """A value or a text field, written so that it reads back."""
    name = quoted_if_need_be(entry.name)
    if entry.kind == FIELD:
        is_plain = PLAIN_WORDS.fullmatch(entry.text) and "-" not in entry.text
        doubled = "".join(each * 2 if make_plain(each) == '"' else each for each in entry.text)
        return f"{name}: {entry.text}" if is_plain else f'{name}: "{doubled}"'
    stat = f" [{entry.data['stat']}]" if "stat" in entry.data else ""
    numerator, _, denominator = entry.text.partition("/")
    looks_like_track = numerator.strip(" -").isdecimal() and denominator.strip().isdecimal()
    return f"{name}{stat} = " + (f"({entry.text})" if looks_like_track else entry.text)
