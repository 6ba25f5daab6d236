"""Typed effects, gear, spells and the like, as changes to a sheet."""

import re
from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from bot.core import spoken
from bot.core.markup import one_line, tidy_name
from bot.core.message import msg
from bot.core.names import name_key, near_misses, strict_key, suggestion
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.changing.changes import Change, Put, Remove
from bot.sheets.character import WHOLE, Character
from bot.sheets.sheet import EFFECT, ITEM, STOWED, Entry, Property

ROUNDS_IN = {"week": 100_800, "day": 14_400, "hour": 600, "minute": 10, "round": 1}
_DURATION = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,3})?|an?\b) *([a-z]*?)s?\.?")
_IN_ENGLISH = re.compile(r"[0-9]+ *(?:hour|minute|round)?s?")
_THOUSANDS = re.compile(r"[0-9]+\.[0-9]{3}")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9]{1,2}(?![0-9]))")
_UNITS = {"": "round", "turn": "round", "rd": "round", "rnd": "round", "hr": "hour"}
_TIMES = re.compile(r"(.+) [x×] ?(-?[0-9]{1,15})|(-?[0-9]{1,15}) ?[x×] (.+)", re.IGNORECASE)
_NUMBER_FIRST = re.compile(r"(^|[,;]) *([-+][0-9]+) +(?:to +)?([^\d,;]+?) *(?=$|[,;])")
_LISTED = re.compile(r'(?:"[^"]*"|\([^()]*\)|(?<=\d),(?=\d{3}\b)|[^,])+')
_WHOLE_NAME = re.compile(r'(\d+ ?[x×] )?"([^"]+)"( [x×] ?\d+)?', re.IGNORECASE)
_QUOTES = str.maketrans("“”„", '"""')
_MOST_LISTED = 30
_DECIMAL = re.compile(r"[-+]?[0-9]{0,9}\.[0-9]{1,6}")


def rounds_in(typed: str) -> int:
    """`3`, `3 rounds`, `10 min` or `1h` of game time, in rounds of six seconds."""
    plain = make_plain(typed).lower()
    ours = plain if _IN_ENGLISH.fullmatch(plain) else spoken.in_english("time", plain)
    # `1.000 Runden` is a thousand, and so is `1,000 rounds`.
    is_unclear = ours != plain and _THOUSANDS.match(ours)
    found = None if is_unclear else _DURATION.fullmatch(_DECIMAL_COMMA.sub(".", ours))
    if found and not (found[2] == "" and typed.strip()[-1] in "sS"):
        word = _UNITS.get(found[2], found[2])
        number = Fraction(found[1]) if found[1][0].isdigit() else 1
        for unit, rounds in ROUNDS_IN.items():
            if unit.startswith(word) and number * rounds >= 1:
                return int(number * rounds)
    raise Refusal(
        "I can't read {typed:code} as a length of time. Try `3 rounds`, `10 minutes` or `1 hour`.",
        typed=typed,
    )


def _number(text: str) -> int | float | None:
    return int(text) if WHOLE.fullmatch(text) else float(text) if _DECIMAL.fullmatch(text) else None


def split_count(name: str) -> tuple[str, str]:
    """Split `Potion x3` or `3x Potion` into a name and a count, which may be empty."""
    times = _TIMES.fullmatch(name)
    return (times[1] or times[4], times[2] or times[3]) if times else (name, "")


def item_names(character: Character, typed: str) -> list[str]:
    """Split a list of items at its commas. Quotes keep one whole, as does being on the sheet."""
    parts = [part for part in _LISTED.findall(typed.translate(_QUOTES)) if part.strip()]
    if len(parts) > _MOST_LISTED:
        raise Refusal("List up to {most} items at once.", most=_MOST_LISTED)

    def is_owned(name: str) -> bool:
        found = (character.sheet.entry(ITEM, each) for each in (name, split_count(name)[0]))
        return any(entry and "," in entry.name for entry in found)

    names: list[str] = []
    while parts:
        runs = (end for end in range(len(parts), 1, -1) if is_owned(",".join(parts[:end]).strip()))
        end = next(runs, 1)
        name, parts = ",".join(parts[:end]).strip(), parts[end:]
        name = name.removeprefix("and ") if names and not parts else name
        quoted = _WHOLE_NAME.fullmatch(name)
        names.append("".join(quoted.groups("")) if quoted else name)
    return names or [typed]


def _existing(character: Character, kind: str, name: str, amount: int = 0) -> Entry:
    return character.sheet.entry(kind, name) or Entry(kind, tidy_name(name), amount)


def removal(character: Character, kind: str, name: str) -> list[Change]:
    return [Remove(character.id, kind, character.pick(kind, name).name)]


def effect(
    character: Character, name: str, modifiers: str | None, lasts: str | None
) -> list[Change]:
    """Add or alter an effect. What is not given stays as it is."""
    entry = _existing(character, EFFECT, name)
    if modifiers is not None:
        data = {key: value for key, value in entry.data.items() if key.startswith("_")}
        modifiers = _NUMBER_FIRST.sub(r"\1\3 \2", make_plain(modifiers))
        for pair in read_pairs(modifiers, character.vocabulary.end_of_name):
            if (number := _number(pair.value)) is None or pair.maximum:
                raise Refusal(
                    "An effect adds a number to a value, as in {example:code}.",
                    example=f"{pair.name} +2",
                )
            value = character.proper(pair.name)
            if not (character.formula(value) or character.rules.rule_for(value)):
                raise Refusal(
                    "An effect changes values and maximums, and {value:code} has neither.",
                    value=value,
                )
            data[value] = number
        entry = replace(entry, data=data)
    return [Put(character.id, replace(entry, amount=rounds_in(lasts)) if lasts else entry)]


def item(
    character: Character,
    name: str,
    count: str | None,
    properties: str | None,
    note: str | None,
    stock: Iterable[Entry] = (),
) -> list[Change]:
    """Add, alter or drop an item. A count with a sign is added, and one without replaces.

    One that is new to the sheet begins as its namesake in `stock`.
    """
    if not count and not character.sheet.entry(ITEM, name):
        name, count = split_count(name.strip())
        count = count and "+" + count.removeprefix("-")
    entry = _existing(character, ITEM, name)
    if not character.sheet.entry(ITEM, name):
        saved = (each for each in stock if strict_key(each.name) == strict_key(name))
        entry = replace(next(saved, entry), amount=0)
    typed = make_plain(count or "").replace(" ", "").lstrip("x*")
    if typed and not WHOLE.fullmatch(typed):
        raise Refusal("A count is a whole number: `3` sets it, `+5` adds and `-1` uses one.")
    if typed and int(typed) <= 0:
        entry = character.pick(ITEM, name)
    amount = int(typed) + entry.amount * (typed[0] in "+-") if typed else entry.amount or 1
    if amount < 0:
        raise Refusal(
            "{who} has only {count} of {item:code}.", who=character, count=entry.amount, item=entry
        )
    if amount == 0:
        return removal(character, ITEM, entry.name)
    data = _with_properties(character, entry.data, properties or "")
    text = entry.text if note is None else one_line(note)
    return [Put(character.id, replace(entry, amount=amount, text=text, data=data))]


def _with_properties(
    character: Character, data: dict[str, Property], line: str
) -> dict[str, Property]:
    """Add typed properties to an item's. One with no value is a yes; `no` takes one away."""
    rules = character.rules
    known = {name_key(name): name for name in (*rules.item_properties, STOWED, *data)}
    known.setdefault("armor", known.get("armour", "armour"))
    data = dict(data)
    for pair in read_pairs(line):
        words, value = pair.name.split(), pair.value
        # `type melee` has no sign or digit to say where the name ends.
        if not value and len(words) > 1 and name_key(pair.name) not in known:
            cuts = [at for at in range(1, len(words)) if name_key(" ".join(words[:at])) in known]
            words, value = (words[: cuts[-1]], " ".join(words[cuts[-1] :])) if cuts else (words, "")
        key = name_key(" ".join(words))
        if key not in known and not pair.quoted and (like := near_misses(key, known)):
            hint = suggestion(known[each] for each in like)
            raise Refusal("{name:code} is not a property.", name=pair).plus(
                hint, msg("For a new one, use quotes.")
            )
        name = known.get(key, " ".join(words).lower())
        number = _number(value)
        if pair.maximum:
            raise Refusal("{name:code} takes one number or word.", name=name)
        if value.lower() in ("no", "none") or (name == STOWED and number == 0):
            data.pop(name, None)
        else:
            data[name] = number if number is not None else 1 if value in ("", "yes") else value
    return data


def listed(
    character: Character, kind: str, name: str, level: int | None, note: str | None
) -> list[Change]:
    """Add or alter a spell, or an entry of one of the game's own lists."""
    if kind not in character.listed_kinds:
        raise Refusal(
            "{who}'s sheet has no such list. It has {kinds:code}.",
            who=character,
            kinds=character.listed_kinds,
        )
    entry = _existing(character, kind, name)
    entry = entry if level is None else replace(entry, amount=level)
    return [Put(character.id, entry if note is None else replace(entry, text=one_line(note)))]
