"""Sheets that are copied: making one fresh, and the values that are rolled for each copy.

Such a value holds a number like any other, and remembers the dice that gave it until it is changed.
"""

import math
import re
from collections.abc import Mapping

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Number, Side
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.as_typed.values import assign_with_fields, refuse_signed, supposing
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Put, Remove, SetTrack
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, TRACK, VALUE, Entry

ROLLED = "(rolled)"
"""After any value's dice, it has them rolled once for each copy."""
STAND_IN = "1"
"""What such a value is until it has been rolled."""
_DICE, _CAME_TO = "dice", "came to"
_MARKED = re.compile(r"(.+?) *\(rolled\)", re.IGNORECASE)
_WITH_AVERAGE = re.compile(r"[0-9]+ *\((.+)\)")
"""As printed monsters have it: `15 (2d8+6)`."""
_HAS_DICE = re.compile(r"(?<![^\W\d])d ?[\d%]", re.IGNORECASE)


class Throw(Frozen, frozen=True):
    name: str
    dice: str
    total: int


def dice_of(entry: Entry | None) -> str:
    """The dice that gave a value its present number, if any."""
    is_current = entry and entry.kind == VALUE and entry.data.get(_CAME_TO) == entry.text
    return str(entry.data.get(_DICE, "")) if entry and is_current else ""


def has_maximum(who: Character, name: str) -> bool:
    """Whether a plain number for this name is a counter's maximum."""
    is_health = name_key(name) == name_key(who.rules.health)
    is_counted_down = who.rules.track_rule(name).start is None
    return is_counted_down and (is_health or bool(who.is_track(name) and who.formula(name)))


def to_roll(who: Character, name: str, text: str) -> str:
    """The dice in a typed value, if they are marked or must give a counter its maximum."""
    if marked := _MARKED.fullmatch(text.strip()):
        return marked[1]
    text = printed[1] if (printed := _WITH_AVERAGE.fullmatch(text)) else text
    return text if _HAS_DICE.search(text) and has_maximum(who, who.spelling(name)) else ""


def _plain(entry: Entry) -> Entry:
    return replace(entry, data={k: v for k, v in entry.data.items() if k not in (_DICE, _CAME_TO)})


def _remembering(who: Character, name: str, dice: str, number: str) -> Put:
    entry = who.sheet.entry(VALUE, name) or Entry(VALUE, name)
    data = {**entry.data, _DICE: dice, _CAME_TO: number}
    return Put(who.id, replace(entry, text=number, data=data))


def with_dice(who: Character, dice: Mapping[str, str]) -> Character:
    """Have these values rolled for each copy."""
    puts = [_remembering(who, who.spelling(name), each, STAND_IN) for name, each in dice.items()]
    names = (each.entry.name for each in puts)
    counters = [name for name in names if has_maximum(who, name) and not who.is_track(name)]
    puts += [Put(who.id, Entry(TRACK, name)) for name in counters]
    return apply(who, puts)[0] if puts else who


def with_values(who: Character, line: str) -> tuple[Character, tuple[Message, ...]]:
    """Put typed values over a sheet's own. Also returns what to warn of."""
    pairs, dice = read_pairs(line, who.vocabulary.end_of_name), {}
    for at, pair in enumerate(pairs):
        if found := to_roll(who, pair.name, pair.value):
            dice[pair.name], pairs[at] = found, replace(pair, value=STAND_IN, signed=False)
    assignment = assign_with_fields(who, pairs)
    if who.sheet.entries:
        refuse_signed(who, pairs)
    typed = (who.sheet.entry(VALUE, who.spelling(pair.name)) for pair in pairs)
    who = supposing(who, (_plain(each) for each in typed if each))
    changes = [
        replace(each, entry=_plain(each.entry)) if isinstance(each, Put) else each
        for each in assignment.changes
    ]
    return with_dice(apply(who, changes)[0], dice), assignment.warnings


def dice_maximums(who: Character) -> dict[str, str]:
    """Health that a sheet gives as dice, and so cannot yet count."""
    found = (entry for entry in who.sheet.all(VALUE) if _HAS_DICE.search(entry.text))
    return {entry.name: entry.text for entry in found if has_maximum(who, entry.name)}


def dice_stats(who: Character) -> dict[str, str]:
    """The game's stats that this sheet gives as dice."""
    return {
        entry.name: entry.text
        for entry in who.sheet.all(VALUE)
        if who.rules.rule_for(entry.name) and who.role(entry.name) == "stat"
        if _HAS_DICE.search(entry.text)
    }


def rolled(who: Character, roller: Roller) -> tuple[Character, list[Throw]]:
    """Roll anew each value that remembers its dice. Counters come last, as they may use a stat."""
    throws = []
    for entry in sorted(filter(dice_of, who.sheet.entries), key=lambda it: who.is_track(it.name)):
        name, dice = entry.name, dice_of(entry)
        try:
            node = supposing(who, [replace(entry, text=dice)]).worked_out(name)
            total = node.value if type(node) is Number else roller.roll_side(Side(node, "")).total
        except Refusal as refusal:
            formula = f"{name} = {dice}"
            raise Refusal("{formula:code}: {why}", formula=formula, why=refusal.message) from None
        number = max(1, math.floor(total)) if who.is_track(name) else math.floor(total)
        who = apply(who, [_remembering(who, name, dice, str(number))])[0]
        throws.append(Throw(name, dice, number))
    return who, throws


def fresh(who: Character) -> Character:
    """Unhurt, rested and under no effect. A game's other counters, such as Sanity, stay."""
    rules = who.rules
    passing = {EFFECT, *(rule.less for rule in rules.tracks)}
    changes: list[Change] = []
    for entry in who.sheet.entries:
        if entry.kind in passing:
            changes.append(Remove(who.id, entry.kind, entry.name))
        elif entry.kind in (ITEM, TRACK):
            # What a game notes for itself there is a passing state, such as a dropped weapon.
            kept = {key: value for key, value in entry.data.items() if not key.startswith("_")}
            changes.append(Put(who.id, replace(entry, data=kept)))
    who = apply(who, changes)[0]
    declared = {rule.name for rule in rules.tracks}
    refills = []
    for name, gauge in who.gauges.items():
        rule = rules.track_rule(name)
        is_spent = name == rules.health or who.rests(name) or rule.rises or name not in declared
        if is_spent and (gauge.maximum is not None or rule.start is not None):
            refills.append(SetTrack(who.id, name, rule.start))
    return apply(who, refills)[0]
