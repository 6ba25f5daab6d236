"""Saying where a text stops making sense, and how to mend it."""

import re

from lark import UnexpectedInput, UnexpectedToken

from bot.core.refusal import Refusal
from bot.dice.notation.as_typed import habits
from bot.dice.notation.as_typed.comments import advice_on
from bot.dice.notation.as_typed.plain import shadow


def place_of(error: UnexpectedInput, text: str) -> int:
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    return len(text) if ended else error.pos_in_stream or 0


def unreadable(text: str, at: int) -> Refusal:
    before, rest = text[:at].strip(), text[at:].strip()
    if not text:
        return Refusal("There is nothing to roll. Try `2d6+3` or `d20`.")
    if refusal := habits.foreign(shadow(text), at):
        return refusal
    if not before:
        return Refusal("A roll cannot start with {rest:code20}. Try `2d6+3` or `d20`.", rest=rest)
    place = before if len(before) <= 40 else "…" + before[-40:]
    plain = shadow(before)
    unclosed = [pair for pair in ("()", "{}") if plain.count(pair[0]) > plain.count(pair[1])]
    if not rest and unclosed and plain[-1] not in "+-*/(,{":
        return Refusal(
            "{place:code} is missing its closing {bracket:code}.",
            place=place,
            bracket=unclosed[0][1],
        )
    if not rest:
        last = re.findall(r"[a-z]+\.?$|[<>=]+$|.$", plain)[0]
        return Refusal(
            "{place:code} stops short after {last:code}. Add a number or dice there.",
            place=place,
            last=last,
        )
    if rest[0] in ")}" and not unclosed:
        return Refusal(
            "The {bracket:code} after {place:code} closes nothing. Remove it, or open it.",
            bracket=rest[0],
            place=place,
        )
    refusal = Refusal("I can't read {rest:code30} after {place:code}.", rest=rest, place=place)
    return refusal.plus(advice_on(rest))
