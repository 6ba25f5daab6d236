"""An Empyrean pool: typed out, or taken from an Aspect's level."""

from msgspec.structs import replace

from bot.core.message import Message, msg, plural
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.dice.notation.syntax import DiceTerm
from bot.dice.tree import UNBOUNDED, Dice, Exact, Score
from bot.rules.declaration import load
from bot.rules.planning.binding import Binding
from bot.sheets.ruleset import Declared

SIDES = 12


class Level(Declared, frozen=True):
    dice: int
    success: int
    critical: int


LEVELS = load("bot.games.empyrean", "aspects.toml", dict[int, Level])


def _scored(dice: Dice, success: int, critical: int) -> Dice:
    scores = Score((1, 1), -1), Score((success, UNBOUNDED), 1), Score((critical, UNBOUNDED), 1)
    return replace(dice, scores=scores, suffix=f"{dice.suffix} s{success} c{critical}")


def aspect_pool(level: Exact) -> Dice:
    found = LEVELS.get(level) if isinstance(level, int) else None
    if found is None:
        raise Refusal("An Aspect's level is 1 to 5, not {level:raw}.", level=decimal(level))
    return _scored(Dice(found.dice, 1, SIDES, f"d{SIDES}"), found.success, found.critical)


def dice_words(dice: int) -> Message:
    return plural("{count:+} die", "{count:+} dice", dice)


def pool_words(level: int) -> Message:
    pool = LEVELS[level]
    critical = f"{pool.critical}{'+' * (pool.critical < SIDES)}"
    return msg(
        "{dice} dice, success {success}+, critical {critical}",
        dice=pool.dice,
        success=pool.success,
        critical=critical,
    )


def typed_pool(term: DiceTerm, binding: Binding) -> Dice:
    others = tuple(modifier for modifier in term.modifiers if modifier.kind != "POOL")
    binding.tens_from_zero = False
    dice = binding.dice_term(replace(term, modifiers=others))
    if dice.scores or dice.counted_by or dice.low != 1 or not dice.count:
        raise Refusal("A pool is one or more numbered dice with `s` and `c`: `4d12 s6 c10`.")
    numbers: dict[str, int] = {}
    for modifier in term.modifiers:
        if modifier.kind != "POOL":
            continue
        letter, number = modifier.text[0], int(modifier.text[1:].rstrip("+"))
        if letter in numbers:
            raise Refusal(
                "A pool takes one `{letter}`, and {typed:code} is a second.",
                letter=letter,
                typed=modifier.text,
            )
        if not 2 <= number <= dice.high:
            raise Refusal(
                "{typed:code} must be from 2 to {top}: a 1 always botches, and the die stops at "
                "{top}.",
                typed=modifier.text,
                top=dice.high,
            )
        numbers[letter] = number
    if "s" not in numbers:
        raise Refusal("A critical number needs a success number too, as in `4d12 s6 c10`.")
    success, critical = numbers["s"], numbers.get("c", dice.high)
    if critical < success:
        raise Refusal(
            "The critical number is below the success number. Did you mean {swapped:code}?",
            swapped=f"s{critical} c{success}",
        )
    return _scored(dice, success, critical)
