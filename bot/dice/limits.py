"""What one message or command may ask for."""

from bot.core.refusal import Refusal

MAX_LENGTH = 1_000
MAX_ROLLS = 100
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_DEPTH = 50
MAX_VALUE = 10**15
# Macros and formulas can multiply each other's length.
MAX_TERMS = 5_000
MAX_WRITTEN_BYTES = 16_000_000
"""For the different rolls together, written out in full. A term takes about 100."""
MAX_SHOWN_BYTES = 1_000_000
"""Rolls that take more with their repeats are made, but shown without their working."""


def too_many_dice() -> Refusal:
    return Refusal(f"That takes more than {MAX_DICE:,} dice, the most I throw at once.")


def too_many_rolls() -> Refusal:
    return Refusal(f"That is more than {MAX_ROLLS} rolls, the most I make at once.")


def too_deep() -> Refusal:
    return Refusal(f"That nests brackets, macros or formulas more than {MAX_DEPTH} deep.")


def too_large() -> Refusal:
    return Refusal("That number is too large: I count up to 10^15.")


def too_long_together() -> Refusal:
    return Refusal("Written out in full, those rolls are too long together. Make fewer at once.")


def too_many_terms() -> Refusal:
    return Refusal(f"Written out in full, that has more than {MAX_TERMS:,} terms. Shorten it.")
