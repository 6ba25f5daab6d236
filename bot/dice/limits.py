"""What one message or command may ask for."""

from bot.core.refusal import Refusal

MAX_LENGTH = 1_000
MAX_ROLLS = 100
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_DEPTH = 50
MAX_VALUE = 10**15
MAX_TERMS = 5_000
"""In one side, with its macros and formulas written out: they multiply each other's length."""
MAX_WRITTEN_BYTES = 16_000_000
"""The size of a command's different rolls together, written out. A term takes about 100 bytes."""
MAX_SHOWN_BYTES = 1_000_000
"""Rolls that take more with their repeats are made, but shown without their working."""


def too_many_dice() -> Refusal:
    return Refusal("That takes more than {most:,} dice, the most I throw at once.", most=MAX_DICE)


def too_many_rolls() -> Refusal:
    return Refusal("That is more than {most} rolls, the most I make at once.", most=MAX_ROLLS)


def too_deep() -> Refusal:
    return Refusal("That nests brackets, macros or formulas more than {most} deep.", most=MAX_DEPTH)


def too_large() -> Refusal:
    return Refusal("That number is too large: I count up to 10^15.")


def too_long_together() -> Refusal:
    return Refusal("Written out in full, those rolls are too long together. Make fewer at once.")


def too_many_terms() -> Refusal:
    return Refusal(
        "Written out in full, that has more than {most:,} terms. Shorten it.", most=MAX_TERMS
    )
