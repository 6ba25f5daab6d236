"""Reads the formula of a value, which is arithmetic and dice but not a whole roll."""

from bot.core.names import (
    name_spans,
)
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.parser import checked, parse_cached
from bot.dice.notation.syntax import Chain
from bot.sheets.vocabulary import Vocabulary


def parse_formula(name: str, formula: str, vocabulary: Vocabulary) -> Chain:
    text = checked(formula)
    roll, *more = parse_cached(text, name_spans(shadow(text), vocabulary.end_of_name))
    side = roll.left
    if roll.words and not side.names:
        raise Refusal(
            "I can't read {words:code} in the formula of {name:code}.",
            words=roll.words,
            name=name,
        )
    if more or roll.right or roll.repeat != 1 or side.style or side.options or side.marks:
        raise Refusal(
            "{formula:code} is a whole roll, so it cannot be the value of {name:code}. Save it "
            "with `/macro save`.",
            formula=formula,
            name=name,
        )
    if roll.words:
        raise Refusal(
            "I can't read {formula:code} as the formula of {name:code}.",
            formula=formula,
            name=name,
        )
    return side.chain
